from contextlib import ExitStack

import exams
import pytest
from launching import Campus
from office import WORK
from stand_in_lms import Lms
from still_site import still_site

from autograder.workflows.site.lti.own_side import keys_in


@pytest.fixture(scope="session")
def open_course(tmp_path_factory):
    """`mini` is open. Out of 10, Ada's work has 10, Ben's 6 and Cy's 4. Dot has none."""
    office = exams.new_course(tmp_path_factory.mktemp("campus"))
    for student, code in WORK.items():
        office.write(f"inbox/{student}.py", code)
    office.grade()
    office.run("open", "mini")
    keys_in(office.out)  # They take a while to make.
    return office


@pytest.fixture
def new_campus(open_course, tmp_path):
    """Make a campus, with that course or another. Nothing is registered yet."""
    with ExitStack() as stack:

        def make(vendor=Lms, office=None):
            site = stack.enter_context(still_site(office or exams.copy_of(open_course, tmp_path)))
            lms = vendor(site.address)
            stack.callback(lms.close)
            return Campus(site, lms)

        yield make


@pytest.fixture
def vendor():
    return Lms


@pytest.fixture
def campus(new_campus, vendor):
    """The LMS is registered, its course is linked, and it has the class and a column for `mini`."""
    campus = new_campus(vendor)
    campus.register()
    campus.enrol_class()
    campus.column = campus.lms.add_column()
    return campus

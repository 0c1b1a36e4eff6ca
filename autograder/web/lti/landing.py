"""The page that somebody is shown when they have come from the LMS."""

from werkzeug import Response

from ...gradebook.people.persons import STUDENT
from ...gradebook.site.links import MARKER
from ...gradebook.store.assignments import numbers_by_name
from ..pages import go_to, tell
from ..site import book, grades_of, site


def landing_page(role: str, name: str) -> Response:
    if not name:
        return go_to("entrance.home")
    grades = grades_of(name) if name in numbers_by_name(book()) else None
    if not (grades or name in site().course.names()):
        tell("That link in the LMS is for an assignment which this course does not have.")
        return go_to("entrance.home")
    if role not in (STUDENT, MARKER):
        return go_to("course.assignment", name=name)
    if grades and grades.setup.is_outside:
        return go_to("own_term.standing" if role == STUDENT else "entrance.home")
    if role == MARKER and grades:
        return go_to("marking.assignment", name=name)
    if role == STUDENT and grades and grades.state:
        return go_to("student.assignment", name=name)
    tell("That assignment is not open yet.")
    return go_to("entrance.home")

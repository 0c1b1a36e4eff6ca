"""backup-1/ holds a backup in the first format, with the links that its made-up class was sent.

Ada has 10 and a mark of 2. Ben has 6 and a mark of 1, less 10% for being late.
"""

from pathlib import Path

import pytest
from classes import signs_in
from office import Office
from published import seen
from serving import links_in

SAMPLE = Path(__file__).parent / "backup-1"
FINALS = {"ada": 12, "ben": 6.3}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("restored"))
    office.run("restore", SAMPLE / "backup.zip", ".")
    return office


def test_it_has_the_grades_that_were_published(office):
    assert seen(office) == FINALS


def test_the_same_grades_follow_from_its_work_its_marks_and_its_policy(office):
    assert {who: float(final) for who, final in office.column("final").items()} == FINALS


def test_its_links_sign_nobody_in(office):
    links = links_in((SAMPLE / "links.csv").read_text())
    assert [signs_in(office, link) for link in links.values()] == [None, None]

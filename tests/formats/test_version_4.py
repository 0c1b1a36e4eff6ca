"""v4/ holds a made-up class that used the site, with the links that it was sent.

Ada and Ben are a team. Somebody else handed in under Eve's id. Cy's mark rose after publication.
"""

import csv
import shutil
from pathlib import Path

import pytest
from office import Office
from serving import Server, links_in, pdf

from autograder.gradebook.opening import open_book

V4 = Path(__file__).parent / "v4"
LINKS = links_in((V4 / "written/links.csv").read_text())


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    return Office(shutil.copytree(V4, tmp_path_factory.mktemp("v4") / "course"))


@pytest.fixture(scope="module")
def server(office):
    with Server(office.root) as server:
        yield server


def test_it_opens_with_the_schema_of_a_new_gradebook(office, tmp_path):
    """So a change to the schema needs a new version, and a step that leads to it."""
    schema = "SELECT type, name, tbl_name, sql FROM sqlite_master ORDER BY name"
    office.run("people")
    with open_book(tmp_path, create=True) as new:
        assert office.sql(schema) == list(map(tuple, new.execute(schema)))


def test_the_grades_are_as_they_were_written(office):
    assert "moved" not in office.run("export", "mini", "--to", "csv", status=None)
    with (V4 / "written/mini-grades.csv").open(encoding="utf-8", newline="") as file:
        for row, old in zip(office.rows().values(), csv.DictReader(file), strict=True):
            assert (old | {"flags": row["flags"]}).items() <= row.items()


def test_the_question_of_who_is_who_is_still_open(office):
    said = office.run("people")
    assert "Flo Marsh" in said
    assert "have an id in common" in said


def test_the_unpublished_change_is_still_unpublished(office):
    assert "cy (Cy Reed): 6 -> 7" in office.run("publish", "mini", "--dry-run", status=None)


def test_the_lms_still_has_what_it_accepted(office):
    assert "Course 1: theory-101" in office.run("lms")
    assert "Cy Reed (cy): 6. Accepted. The LMS took 6 of 13." in office.run("lms", "grades", "mini")


@pytest.mark.full
def test_a_link_leads_to_the_feedback_as_it_was_published(server):
    page = server.visitor(LINKS["cy"]).page("/work/mini/feedback")
    assert "Conclude." in page
    assert "You do conclude." not in page


@pytest.mark.full
def test_a_teams_feedback_names_its_members(server):
    assert "Ada Quill, Ben Moss" in server.visitor(LINKS["ada"]).page("/work/mini/feedback")


@pytest.mark.full
def test_a_receipt_has_its_answer_and_its_public_results(server):
    page = server.visitor(LINKS["cy"]).page("/work/mini/attempts/1/")
    assert "Each die adds the same." in page
    assert "Passed" in page


@pytest.mark.full
def test_an_uploaded_document_is_the_same_bytes(server):
    answer = server.visitor(LINKS["dot"]).get("/work/mini/attempts/3/answers/why/0")
    assert answer.content == pdf("A made-up proof")


@pytest.mark.full
def test_a_revoked_link_stays_revoked(server):
    path = "/enter/" + LINKS["ben"].rpartition("/")[2]
    assert server.visitor().get(path).status_code == 401

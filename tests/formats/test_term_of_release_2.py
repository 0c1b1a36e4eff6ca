"""v3-term/ holds a made-up term that release 2 ran, and what it wrote and showed from that.

In `uploads`, Ada and Ben uploaded work of 7 points. A download with no times then brought an empty
file for Ada, and work of 3 points for Ben. Cy's extension is running, and Dot's answer is unmarked.
In `groups`, Cy and Dot handed in late, and the last worksheet listed only Cy.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest
from office import Office
from published import history_by_id
from serving import Server, wait_for

TERM = Path(__file__).parent / "v3-term"
LINKS = json.loads((TERM / "written/links.json").read_text())
SEEN = json.loads((TERM / "written/seen.json").read_text())
STUDENTS = ["ada", "ben", "cy", "dot", "eve"]
NAMES = ["uploads", "pairs", "groups", "best", "withdrawn", "reopened"]


@pytest.fixture
def office(tmp_path):
    return Office(shutil.copytree(TERM, tmp_path / "course"))


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    office = Office(shutil.copytree(TERM, tmp_path_factory.mktemp("term") / "course"))
    office.said = office.run("people")
    return office


@pytest.fixture(scope="module")
def server(upgraded):
    with Server(upgraded.root, "--jobs", "1") as server:
        yield server


@pytest.mark.parametrize("name", [name for name in NAMES if name != "groups"])
def test_every_row_is_the_same_but_for_the_words_of_its_flags(upgraded, name):
    assert "moved" not in upgraded.run("export", name, "--to", "csv", status=None)
    rows = upgraded.rows(name)
    with (TERM / f"written/{name}-grades.csv").open(encoding="utf-8", newline="") as file:
        for old in csv.DictReader(file):
            new = rows[old["student"]]
            assert new | {"flags": ""} == old | {"flags": "", "name": old["name"] or new["name"]}


def test_a_grade_that_a_new_rule_corrects_is_an_unpublished_change(upgraded):
    """Dot now has the team's time, and so loses half of 6 points. Cy's grade stays."""
    said = upgraded.run("publish", "groups", "--dry-run", status=None)
    assert "1 unpublished change:" in said
    assert "(Dot Hazel): 6 -> 3" in said


def test_the_history_has_every_download_and_change_under_its_number(upgraded):
    old = (TERM / "written/uploads-history.txt").read_text().splitlines()
    new = history_by_id(upgraded, "uploads").splitlines()
    assert [line for line in old if line not in new and "rubric of" not in line] == []


def test_the_upgrade_says_whose_displaced_work_could_count_again(upgraded):
    assert "In uploads, work that cannot be read or has no time" in upgraded.said
    assert "In best" not in upgraded.said


def test_undoing_that_change_lets_the_upload_count(office):
    change = office.run("people").partition("ada (change ")[2].partition(")")[0]
    assert "ada: score 0 -> 7" in office.run("undo", "uploads", change)


def test_a_published_grade_stays_when_the_policy_changes_afterwards(office):
    office.run("people")
    office.write("policy.toml", "version = 1\n")
    office.run("export", "pairs", "--to", "csv", status=None)
    assert office.rows("pairs")["ben"]["final"] == "7"
    assert "ben: published as 3.5" in history_by_id(office, "pairs", "ben")


@pytest.mark.full
def test_students_see_the_grades_that_they_saw_and_no_others(server):
    seen = {}
    for student in STUDENTS:
        visitor = server.visitor(LINKS[student])
        for name in NAMES:
            if visitor.get(f"/work/{name}/feedback").status_code == 200:
                seen.setdefault(name, []).append(student)
    assert seen == SEEN


@pytest.mark.full
def test_a_request_for_a_regrade_still_waits(server):
    assert "Please look again." in server.visitor(LINKS["eve"]).page("/work/uploads/feedback")


@pytest.mark.full
def test_an_upload_that_waited_gets_its_public_results(server):
    cy = server.visitor(LINKS["cy"])
    assert wait_for(lambda: "Passed" in cy.page("/work/uploads/attempts/4/"))


@pytest.mark.full
def test_an_instructor_who_became_a_marker_is_only_a_marker(server):
    old = "/enter/" + LINKS["Tam as instructor"].rpartition("/")[2]
    assert server.visitor().get(old).status_code == 401
    assert server.visitor(LINKS["Tam as marker"]).get("/course/").status_code == 403


@pytest.mark.full
@pytest.mark.parametrize(("name", "roster"), [("pairs", "roster.csv"), ("groups", "worksheet.csv")])
def test_grading_a_teams_download_again_adds_no_attempt_and_no_row(office, name, roster):
    shutil.unpack_archive(TERM / "course.zip", office.root)
    office.run("export", name, "--to", "csv", status=None)
    rows = office.rows(name)
    attempts = office.sql("SELECT id FROM attempts")
    office.run("grade", name, f"{name}.zip", "--roster", roster, "--jobs", 1)
    assert office.sql("SELECT id FROM attempts") == attempts
    assert office.rows(name) == rows

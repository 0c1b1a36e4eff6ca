"""v1-people/ holds a made-up class in which release 1 gave one row to two students, twice."""

import shutil
from pathlib import Path

import pytest
from office import Office

SAMPLE = Path(__file__).parent / "v1-people"


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people") / "course"
    return Office(shutil.copytree(SAMPLE, folder))


def test_the_new_holder_of_an_id_does_not_get_the_former_holders_mark(office):
    office.run("export", "reused", "--to", "csv", status=None)
    finals = {row["name"]: row["final"] for row in office.rows("reused").values()}
    assert (finals["Ada Quill"], finals["Eve Hazel"]) == ("10", "4")


def test_staff_are_asked_about_that_id(office):
    assert "have an id in common" in office.run("people")


def test_an_id_overrules_a_join_by_name(office):
    """Canvas's export listed only the second Sam Lee, and release 1 took both for him."""
    totals = office.totals().values()
    sams = [(row["reused"], row["namesakes"]) for row in totals if row["name"] == "Sam Lee"]
    assert sorted(sams) == [("1", ""), ("2", "6")]


@pytest.mark.full
def test_a_download_that_is_graded_again_gives_its_attempt_the_files_that_were_not_kept(tmp_path):
    office = Office(shutil.copytree(SAMPLE, tmp_path / "course"))
    shutil.unpack_archive(SAMPLE / "course.zip", office.root)
    office.run("grade", "reused", "d2.zip", "--jobs", 1, status=None)
    history = office.run("history", "reused", "eve@example.edu")
    assert "Kept with it: why.pdf" in history
    assert "Attempt 2" not in history

"""v2/ holds a made-up term in a gradebook of version 2, and what was written from it."""

import csv
import shutil
import zipfile
from pathlib import Path

import pytest
from office import Office
from published import history_by_id

V2 = Path(__file__).parent / "v2"


@pytest.fixture
def office(tmp_path):
    return Office(shutil.copytree(V2, tmp_path / "course"))


def assert_holds(rows, written):
    """The rows may have more columns than were written."""
    with (V2 / "written" / written).open(encoding="utf-8", newline="") as file:
        for row, old in zip(rows.values(), csv.DictReader(file), strict=True):
            assert old.items() <= row.items()


@pytest.mark.parametrize("name", ["mini", "teams"])
def test_the_grades(office, name):
    assert "moved" not in office.run("export", name, "--to", "csv")
    assert_holds(office.rows(name), f"{name}-grades.csv")


def test_the_totals(office):
    assert_holds(office.totals(), "totals.csv")


def test_the_history(office):
    history = history_by_id(office, "mini")
    for part in ("Download d2 (taken back", "Tam Reed", "s3: final = EX"):
        assert part in history


def test_who_is_who(office):
    said = office.run("people")
    assert "Canvas:4101 (quillada) = s1" in said
    assert "link s2 (Ben Moss) and Canvas:4102" in said


def test_the_files_beside_the_code(office):
    office.run("export", "mini", "--to", "submissions")
    with zipfile.ZipFile(office.folder / "submissions.zip") as archive:
        assert archive.read("s1/attempt-1/proof.pdf") == b"%PDF made up"


def test_a_removed_assignment(office):
    office.run("rename", "given_up~1", "given_up")
    assert office.totals()["s2"]["given_up"] == "6"

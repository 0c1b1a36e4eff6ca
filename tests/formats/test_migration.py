"""v1-term/ holds a made-up term that release 1 graded, and all that release 1 wrote from it."""

import shutil
from pathlib import Path

import pytest
from office import Office, table
from published import history_by_id

TERM = Path(__file__).parent / "v1-term"
UNCHANGED = ["by_name", "worksheet", "new_ids"]


@pytest.fixture
def office(tmp_path):
    return Office(shutil.copytree(TERM, tmp_path / "course"))


@pytest.mark.parametrize("name", UNCHANGED)
def test_the_grades_are_the_same_but_for_the_words_of_their_flags(office, name):
    assert "moved" not in office.run("export", name, "--to", "canvas", "--partial")
    old = table(TERM / "written" / f"{name}-grades.csv")
    new = table(office.out / name / "grades.csv")
    assert [(row[:-1], bool(row[-1])) for row in new] == [(row[:-1], bool(row[-1])) for row in old]


def test_the_canvas_files_are_the_same_but_for_ids_that_canvas_would_not_know(office):
    for name in UNCHANGED:
        office.run("export", name, "--to", "canvas", "--partial")
    for name in ("by_name", "new_ids"):
        old = table(TERM / f"written/{name}-canvas.csv")
        old[0][-1] += " (out of 12)"
        new = table(office.out / name / "canvas.csv")
        # Release 1 sent no logins.
        assert [row[:3] + row[4:] for row in new] == [row[:3] + row[4:] for row in old]
    # Release 1 sent Moodle's numbers as SIS ids. These students are known from another assignment.
    assert [row[1] for row in table(office.out / "worksheet/canvas.csv")[2:]] == [
        "4101",
        "4102",
        "4103",
    ]


def test_the_moodle_worksheet_is_the_same(office):
    office.run("export", "worksheet", "--to", "moodle", "--sheet", "worksheet.csv", "--partial")
    assert table(office.out / "worksheet/moodle.csv") == table(
        TERM / "written/worksheet-moodle.csv"
    )


@pytest.mark.parametrize("name", [*UNCHANGED, "best"])
def test_the_history_is_the_same_below_the_downloads(office, name):
    assert history_by_id(office, name).endswith((TERM / f"written/{name}-history.txt").read_text())


def test_each_corrected_grade_is_listed_and_the_other_totals_are_the_same(office):
    said = office.run("export", "--to", "totals")
    assert "moved in best:\n  eve: final 10 -> 5\n" in said
    assert "moved in namesakes:\n  s1: score 4 -> 10, final 5 -> 10\n" in said
    old, new = (
        {tuple(row[:9]) for row in table(path / "totals.csv")}
        for path in (TERM / "written", office.out)
    )
    assert sorted(row[0] for row in old - new) == ["eve", "s1"]
    assert sorted((row[0], row[7]) for row in new - old) == [
        ("eve", "5"),
        ("s1", "10"),
        ("s2", "5"),
    ]


def test_change_numbers_keep_their_meaning(office):
    assert "00417: final 11.5 -> 10" in office.run("undo", "by_name", 2)

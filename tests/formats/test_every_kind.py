"""v2-kinds/ holds a course with every kind of exercise, a made-up submission, and its grades."""

import csv
import shutil
from pathlib import Path

import pytest
from office import Office

SAMPLE = Path(__file__).parent / "v2-kinds"


@pytest.fixture
def office(tmp_path):
    shutil.unpack_archive(SAMPLE / "course.zip", tmp_path)
    return Office(tmp_path)


def assert_as_written(office):
    with (SAMPLE / "grades.csv").open(encoding="utf-8", newline="") as file:
        (written,) = csv.DictReader(file)
    assert written.items() <= office.rows("week2")["ada"].items()
    page = (office.out / "week2/feedback/ada.html").read_text(encoding="utf-8")
    for part in ("vanishes at the mean.", "Has a slip of sign.", "data:image/png", "The median is"):
        assert part in page


@pytest.mark.full
def test_the_submission_earns_what_it_did(office):
    office.write("inbox/ada.zip", (SAMPLE / "submission.zip").read_bytes())
    office.run("grade", "week2", "inbox", "--jobs", 1)
    office.run("mark", "week2", "ada", "proof", "derivative,sign")
    assert_as_written(office)


def test_the_gradebook_opens_whole(office):
    office.write("grades/gradebook.sqlite", (SAMPLE / "gradebook.sqlite").read_bytes())
    assert "moved" not in office.run("export", "week2", "--to", "csv")
    assert_as_written(office)

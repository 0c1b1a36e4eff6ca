"""Work from an LMS replaces only the parts that it holds. What cannot be read is flagged."""

import base64
from datetime import timedelta

import pytest
from downloads import SUBMITTED, wrap, zip_bytes
from office import AREA, DICE, QUESTION
from serving import pdf, photograph, with_answer

from autograder.reading.pictures import preview

GOOD = {"mini.py": AREA + DICE}
OTHER_WEEK = {"trees.py": b"def variance(values):\n    return 0\n"}
STUBS = b"def area(width, height):\n    raise NotImplementedError\n"
DRAFT = pdf("draft")
FINAL = pdf("final")
PHOTO = photograph()

pytestmark = pytest.mark.full


def hand_in(office, *attempts, together=False):
    """Grade Ada's attempts, which are an hour apart, as Blackboard's downloads or as one."""
    for hours, files in enumerate(attempts):
        folder = office.root / ("all" if together else f"download-{hours}")
        times = {"ada": SUBMITTED + timedelta(hours=hours)}
        path = wrap(
            "blackboard", {"ada": files}, folder, "mini", container="folder", times=times
        ).path
        if not together:
            office.grade(path)
    office.grade(path)  # Reading a download again must change nothing.
    return office.rows()["ada"]


def shows(office, document):
    """A page holds a PDF as it came, and a photograph as its preview."""
    if not document.startswith(b"%PDF"):
        document = preview(document).content
    return base64.b64encode(document).decode() in office.page("ada")


def zipped(document, code=GOOD):
    return {"work.zip": zip_bytes(code | {"why.pdf": document})}


@pytest.mark.parametrize(
    "files",
    [
        {"lt.py": b"import sys\n"},
        {"mini.py": STUBS},
        OTHER_WEEK,
        {"mini.ipynb": b'{"cells": [{"cell_'},
    ],
)
def test_code_that_cannot_be_graded_is_flagged_and_displaces_nothing(new_class, files):
    row = hand_in(new_class, GOOD, files)
    assert row["score"] == "10" and "Later work" in row["flags"]


@pytest.mark.parametrize("together", [False, True])
def test_a_photograph_after_another_weeks_script_joins_the_good_code(new_class, together):
    row = hand_in(new_class, GOOD, OTHER_WEEK, {"why.jpg": PHOTO}, together=together)
    assert row["score"] == "10" and shows(new_class, PHOTO)


def test_a_photograph_beside_another_weeks_script_joins_the_good_code(new_class):
    row = hand_in(new_class, GOOD, OTHER_WEEK | {"why.jpg": PHOTO})
    assert row["score"] == "10" and shows(new_class, PHOTO)
    assert "The code of the attempt before it counts" in row["flags"]


def test_an_answer_typed_into_the_bare_handout_keeps_the_code(new_class):
    row = hand_in(new_class, GOOD, {"mini.py": with_answer(STUBS, "It is linear.")})
    assert row["score"] == "10" and "It is linear." in new_class.page("ada")


def test_the_untouched_handout_displaces_nothing_where_there_is_no_written_question(new_class):
    new_class.edit("assignment.toml", QUESTION, "")
    assert hand_in(new_class, GOOD, {"mini.py": STUBS})["score"] == "10"


def test_an_old_zip_does_not_bring_a_draft_back(new_class):
    row = hand_in(new_class, zipped(DRAFT), {"why.pdf": FINAL}, zipped(DRAFT))
    assert shows(new_class, FINAL) and not shows(new_class, DRAFT)
    assert "why.pdf came again in an archive" in row["flags"]


def test_a_draft_comes_back_when_it_is_sent_by_itself(new_class):
    hand_in(new_class, zipped(DRAFT), {"why.pdf": FINAL}, {"why.pdf": DRAFT})
    assert shows(new_class, DRAFT) and not shows(new_class, FINAL)


@pytest.mark.parametrize(
    ("files", "flag"),
    [
        (GOOD | {"why.pdf": FINAL[:100]}, "why.pdf is damaged"),
        (GOOD | {"why.jpg": PHOTO[:-900]}, "why.jpg is damaged"),
        ({"why.pdf": b""}, "Later work"),
    ],
)
def test_a_damaged_document_is_flagged_and_the_good_one_stays(new_class, files, flag):
    row = hand_in(new_class, GOOD | {"why.pdf": DRAFT}, files)
    assert shows(new_class, DRAFT) and flag in row["flags"]


def test_a_file_named_replaced_raises_no_flag(new_class):
    row = hand_in(new_class, GOOD | {"why.pdf": FINAL, "replaced-x.csv": b"1\n"})
    assert "changed" not in row["flags"]

"""Outside scores on the site: the preview, the item's page, and the pages that meet an item."""

import re

import pytest
from exams import EXAM, confirm, copy_of, give, new_course, words
from still_site import still_site

ITEMS = "/term/scores/"
ITEM = "/term/scores/exam/"

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def exam_once(tmp_path_factory):
    office = new_course(tmp_path_factory.mktemp("exam"))
    give(office, EXAM, "--title", "Paper exam")
    return office


@pytest.fixture
def site(exam_once, tmp_path):
    with still_site(copy_of(exam_once, tmp_path)) as running:
        yield running


def add(site, sheet, title="Quiz 1"):
    return site.staff.post(ITEMS, "add", {"sheet": ("q.csv", sheet)}, title=title, out_of="10")


def items(site):
    return [name for (name,) in site.office.sql("SELECT name FROM assignments")]


def test_a_sheet_is_previewed_and_then_entered_once(site):
    preview = add(site, "student,score\nada,7\nben,\n")
    assert "1 score to enter, out of 10" in words(preview)
    assert "Not in the sheet (2) Cy Reed (cy) Dot Hazel (dot)" in words(preview)
    assert items(site) == ["exam"]
    assert "Entered 1 score" in words(confirm(site.staff, preview))
    assert "Nothing was new." in words(confirm(site.staff, preview))
    assert items(site) == ["exam", "quiz_1"]


def test_the_preview_asks_for_a_column_that_is_not_clear(site):
    asking = add(site, "student,raw,curved\nada,7,11\n")
    assert "Which column has the scores?" in words(asking)
    path = site.staff.path_of(asking)
    refused = site.staff.get(f"{path}?column=curved")
    assert "q.csv, line 2: 11 is out of range" in words(refused)
    assert "Which column has the scores?" in words(refused)
    assert "Ada Quill (ada) 7" in words(confirm(site.staff, site.staff.get(f"{path}?column=raw")))


def test_a_bad_sheet_is_refused_by_its_own_name(site):
    refused = add(site, "student,score\nzed,7\n")
    assert refused.status_code == 422
    assert words(refused).startswith("q.csv, line 2: the course has no student 'zed'.")


def test_a_preview_that_a_correction_has_overtaken_enters_nothing(site):
    preview = site.staff.do(ITEM, "sheet", {"sheet": ("again.csv", "id,score\nada,41\n")})
    site.staff.do(ITEM, "correct", student="Ada Quill", points="45")
    assert "nothing was entered" in words(confirm(site.staff, preview))
    assert "Ada Quill (ada) 45" in words(site.staff.page(ITEM))


def test_an_item_is_renamed_and_removed_and_brought_back(site):
    page = site.staff.do(ITEM, "describe", title="Final", out_of="60", new_name="final_exam")
    assert "Final 3 scores out of 60" in words(page)
    site.staff.do("/term/scores/final_exam/", "remove")
    assert items(site) == ["final_exam~1"]
    assert "Ada Quill (ada) 40" in words(site.staff.do(ITEMS, "restore", kept="final_exam~1"))


def test_the_pages_about_work_lead_staff_to_the_scores(site):
    for path in ("/course/exam/", "/grades/exam/", "/mark/exam/", "/grades/exam/feedback/ada.html"):
        assert site.staff.path_of(site.staff.get(path)) == ITEM
    assert "Paper exam" not in site.staff.page("/mark/")


def test_the_pages_that_it_shares_speak_of_no_work_and_no_command(site):
    site.office.run("publish", "exam")
    site.staff.do(ITEM, "correct", student="ada", points="45")
    paths = (ITEMS, ITEM, "/course/exam/publish", "/grades/exam/history", "/grades/")
    said = " ".join(words(site.staff.page(path)) for path in paths)
    assert not re.findall(
        r"ltgrade [a-z]+|--[a-z]+|hidden tests|hand(?:ed)? in|no longer has", said
    )


def test_a_student_meets_it_only_in_their_term_and_once_it_is_published(site):
    ada = site.as_("ada")
    assert ada.get("/work/exam/feedback").status_code == 404
    assert "Paper exam" not in ada.page("/standing")
    site.office.run("publish", "exam")
    assert "Paper exam Weight 50. 40 / 50" in words(ada.page("/work/exam/feedback"))
    assert "Paper exam" not in ada.page("/work/")


def test_publishing_takes_away_a_score_that_was_undone(site):
    site.office.run("publish", "exam")
    site.office.run("undo", "exam", 1)
    assert "40 / 50" in words(site.as_("ada").page("/standing"))
    assert "Took away 4 grades" in site.office.run("publish", "exam")
    assert "Not yet graded" in words(site.as_("ada").page("/standing"))

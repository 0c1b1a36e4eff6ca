"""An upload replaces only the parts that it holds, and the marker sees what the receipt shows."""

import io
import json
import zipfile
from datetime import datetime, timedelta, timezone

import pytest
from downloads import zip_bytes
from handing_in import Student, enrol, text_of
from office import AREA, DICE, PERIMETER
from serving import pdf, photograph, wait_for, with_answer

from autograder.handed_in.packing import pack
from autograder.handed_in.written import PROMPT

pytestmark = pytest.mark.full

GOOD = AREA + DICE
OTHER_WEEK = b"def variance(values):\n    return 0\n"
DRAFT = pdf("draft")
FINAL = pdf("final")
PHOTO = photograph()
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": GOOD.decode()}]}).encode()
OFFER = "This upload does not count yet"
OUTDATED = "New work since the mark"
DEADLINE = datetime.now(timezone.utc) - timedelta(hours=2)


@pytest.fixture(scope="module")
def ids(shared):
    return enrol(shared, 53)


@pytest.fixture
def student(shared, ids):
    shared.deadline("2999-01-01 00:00:00")
    return Student(shared, next(ids))


def handout(site, name, assignment="mini"):
    """One of the files that students are given."""
    packed = site.as_("ada").get(f"/work/{assignment}/handout.zip").content
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return archive.read(next(path for path in archive.namelist() if path.endswith(f"/{name}")))


def submitted(code, document):
    return {"mini.zip": pack("mini", "mini.py", {"mini.py": code, "why.pdf": document})}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"trees.py": OTHER_WEEK}, "No exercise of mini"),
        ({"mini.ipynb": NOTEBOOK[:-40]}, "mini.ipynb is a damaged notebook"),
        ({"trees.py": OTHER_WEEK, "why.pdf": FINAL}, "No exercise of mini"),
        ({"why.pdf": b""}, "why.pdf is empty"),
        ({"why.pdf": FINAL[:100]}, "why.pdf is damaged"),
        ({"why.jpg": PHOTO[:-900]}, "why.jpg is damaged"),
        ({"mini.py": PERIMETER, "why.pdf": FINAL[:100]}, "why.pdf is damaged"),
    ],
)
def test_what_cannot_be_read_is_refused_and_the_earlier_work_stands(shared, files, cause):
    ada = Student(shared, "ada")
    assert cause in ada.refused(files)
    assert ada.answer() == ["Said ada."]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("lt.py", "no code to grade"), ("mini.py", "untouched"), ("mini.ipynb", "untouched")],
)
def test_a_file_of_the_handout_displaces_nothing(shared, name, cause):
    assert cause in Student(shared, "ben").refused({name: handout(shared, name)})


def test_a_refusal_calls_a_photograph_by_the_students_own_name_for_it(shared):
    said = Student(shared, "cy").refused({"IMG_7.jpg": PHOTO[:-900]}, answering="why")
    assert "IMG_7.jpg is damaged" in said


def test_a_photograph_after_a_refused_script_joins_the_good_code(student):
    student.upload({"mini.py": GOOD})
    student.refused({"trees.py": OTHER_WEEK})
    student.upload({"image.jpg": PHOTO}, answering="why")
    assert student.answer() == [PHOTO]
    assert student.row()["score"] == "10"


def test_an_old_zip_does_not_bring_a_draft_back(student):
    student.upload(submitted(GOOD, DRAFT))
    student.upload({"final.pdf": FINAL}, answering="why")
    receipt = student.upload(submitted(GOOD, DRAFT))
    assert "the copy in this archive is left out" in receipt.text
    assert student.answer() == [FINAL]


def test_a_draft_comes_back_when_it_is_chosen_by_itself(student):
    for document in (DRAFT, FINAL, DRAFT):
        student.upload({"why.pdf": document})
    assert student.answer() == [DRAFT]


@pytest.mark.parametrize("second_page", [photograph(2), PHOTO[:-900]], ids=["replaced", "cut"])
def test_a_page_that_is_left_out_of_a_zip_does_not_take_the_good_one_with_it(student, second_page):
    for page in (photograph(2), photograph(3), second_page):
        files = {"mini.py": GOOD, "why-1.jpg": photograph(1), "why-2.jpg": page}
        student.upload({"work.zip": zip_bytes(files)})
    assert student.answer() == [photograph(1), photograph(3)]


def test_a_zip_of_photographs_answers_the_chosen_question_in_order(student):
    pages = {f"scan {number}.jpg": photograph(number * 20) for number in (1, 2, 10)}
    student.upload({"scans.zip": zip_bytes(pages)}, answering="why")
    assert student.answer() == list(pages.values())


def test_an_answer_typed_into_the_bare_handout_keeps_the_code(student):
    student.upload({"mini.py": GOOD})
    typed = handout(student.site, "mini.ipynb").replace(PROMPT.encode(), b"It is linear.")
    student.upload({"mini.ipynb": typed})
    assert student.answer() == ["It is linear."]
    assert student.row()["score"] == "10"


def test_a_notebook_that_has_lost_the_heading_is_shown_whole(student):
    cells = [
        {"cell_type": "code", "source": GOOD.decode()},
        {"cell_type": "markdown", "source": "It is linear."},
    ]
    receipt = student.upload({"mini.ipynb": json.dumps({"cells": cells}).encode()})
    for page in (receipt, student.marking_page()):
        said = text_of(page.text)
        assert "The heading of this answer is missing" in said and "It is linear." in said


def test_a_file_named_replaced_raises_no_flag(student):
    student.upload({"mini.py": with_answer(GOOD, "So."), "replaced-x.csv": b"1\n"})
    assert "changed" not in student.row()["flags"]


@pytest.mark.parametrize(
    ("button", "answer", "score"),
    [
        pytest.param(0, ["So.", PHOTO], "0", id="code"),
        pytest.param(1, [PHOTO], "10", id="text"),
        pytest.param(2, ["So."], "10", id="photograph"),
    ],
)
def test_each_part_can_be_removed(student, button, answer, score):
    student.upload({"mini.py": with_answer(GOOD, "So."), "why.jpg": PHOTO})
    assert student.remove(student.removals()[button]).ok
    assert student.answer() == answer
    assert student.row()["score"] == score


def test_a_removal_from_a_second_tab_removes_nothing_else(student):
    student.upload({"why-1.jpg": photograph(1), "why-2.jpg": photograph(2)})
    first = student.removals()[0]
    student.remove(first)
    assert "has changed since" in student.remove(first).text
    assert student.answer() == [photograph(2)]


def test_an_upload_that_is_taken_back_leaves_the_work_as_it_was(student):
    student.upload({"mini.py": with_answer(GOOD, "So.")})
    receipt = student.upload({"mini.py": with_answer(PERIMETER, "Not so."), "why.pdf": DRAFT})
    student.press(receipt, "take_back")
    assert student.answer() == ["So."]
    assert student.row()["score"] == "10"


def test_taking_back_twice_takes_back_one_upload(student):
    for document in (DRAFT, FINAL):
        student.upload({"why.pdf": document})
    receipt = student.upload({"why.jpg": PHOTO})
    student.press(receipt, "take_back")
    assert "was taken back" in student.press(receipt, "take_back").text
    assert student.answer() == [FINAL]


def test_the_only_upload_cannot_be_taken_back(student):
    receipt = student.upload({"mini.py": GOOD})
    assert student.press(receipt, "take_back").status_code == 422


def test_a_mark_is_flagged_only_when_its_answer_changes(student):
    student.upload({"mini.py": with_answer(AREA, "So."), "why.pdf": DRAFT})
    student.marker.mark(student.marking_page(), "linear")
    student.upload({"better.py": with_answer(GOOD, "So.")})
    student.upload({"renamed.pdf": DRAFT}, answering="why")
    student.remove(student.removals()[0])
    assert OUTDATED not in student.marking_page().text
    student.upload({"why.pdf": FINAL})
    assert OUTDATED in student.marking_page().text


def on_time_with(student, files, rules=""):
    """Hand in before a deadline that is now two hours past, so that lateness costs 10%."""
    student.site.deadline(f"{DEADLINE:%Y-%m-%dT%H:%M:%S}Z", rules)
    student.upload(files)
    early = DEADLINE - timedelta(hours=1)
    student.site.run("received", student.assignment, student.id, early.isoformat())


@pytest.fixture
def offer(student):
    """The receipt of a late photograph, after code that was on time."""
    on_time_with(student, {"mini.py": GOOD})
    return student.upload({"why.jpg": PHOTO})


def test_a_late_photograph_says_its_cost_and_does_not_count_yet(student, offer):
    assert "up to 1.3 of the 13 points" in text_of(offer.text)
    assert student.answer() == []


def test_a_late_photograph_counts_once_however_often_it_is_confirmed(student, offer):
    assert student.press(offer, "confirm").ok and student.press(offer, "confirm").ok
    assert student.answer() == [PHOTO]
    assert (len(student.attempts()), student.row()["final"]) == (2, "9")


def test_an_offer_that_was_taken_back_cannot_be_confirmed_in_a_second_tab(student, offer):
    student.press(offer, "take_back")
    assert "does not count" in student.press(offer, "confirm").text
    assert student.answer() == []
    assert student.row()["final"] == "10"


def test_a_second_late_upload_takes_the_place_of_the_offer(student, offer):
    second = student.upload({"why.pdf": FINAL})
    assert "does not count" in student.press(offer, "confirm").text
    student.press(second, "confirm")
    assert student.answer() == [FINAL]


def test_removing_the_late_photograph_removes_its_penalty(student, offer):
    student.press(offer, "confirm")
    assert "counts again" in student.remove(student.removals()[1]).text
    assert student.row()["final"] == "10"


@pytest.mark.parametrize("files", [{"mini.py": GOOD}, submitted(GOOD, FINAL), {"why.jpg": PHOTO}])
def test_an_upload_that_is_sent_twice_uses_one_attempt(student, files):
    student.site.deadline("2999-01-01 00:00:00", "max_attempts = 3\n")
    student.upload({"mini.py": AREA})
    first = student.upload(files)
    again = student.upload(files)
    assert again.url == first.url
    assert "used none of your attempts" not in first.text
    assert "used none of your attempts" in again.text
    assert "You have 1 of 3 attempts left" in again.text


def test_an_offer_that_is_sent_twice_uses_one_attempt(student):
    on_time_with(student, {"mini.py": GOOD}, "max_attempts = 3\n")
    offer = student.upload({"why.jpg": PHOTO})
    assert student.upload({"why.jpg": PHOTO}).url == offer.url


@pytest.mark.parametrize("rules", ["", "max_attempts = 3\n"])
def test_the_same_upload_after_the_deadline_makes_nothing_late(student, rules):
    on_time_with(student, {"mini.py": GOOD}, rules)
    student.upload({"mini.py": GOOD})
    assert student.row()["final"] == "10"


def test_an_upload_that_is_repeated_under_a_limit_brings_back_a_dropped_row(student):
    student.site.deadline("2999-01-01 00:00:00", "max_attempts = 3\n")
    student.upload({"mini.py": GOOD})
    student.site.settle()
    student.site.run("drop", "mini", student.id)
    student.upload({"mini.py": GOOD})
    assert student.row()["final"] == "10"


def test_going_back_to_earlier_work_is_a_new_attempt(student):
    student.site.deadline("2999-01-01 00:00:00", "max_attempts = 3\n")
    for code in (GOOD, AREA, GOOD):
        student.upload({"mini.py": code})
    assert (len(student.attempts()), student.row()["final"]) == (3, "10")


def test_a_late_zip_of_the_same_code_is_only_offered(student):
    on_time_with(student, {"mini.zip": pack("mini", "mini.py", {"mini.py": GOOD})})
    assert OFFER in student.upload(submitted(GOOD, FINAL)).text


def test_late_code_counts_at_once(student):
    on_time_with(student, {"mini.py": AREA})
    assert OFFER not in student.upload({"mini.py": GOOD}).text
    assert student.row()["final"] == "9"


def test_an_offer_names_the_slip_day_that_it_would_spend(student):
    on_time_with(student, {"mini.py": GOOD}, "[term]\nslip_days = 2\n")
    assert "that costs 1 slip day" in text_of(student.upload({"why.jpg": PHOTO}).text)


def test_nothing_is_offered_where_the_best_attempt_counts(student):
    on_time_with(student, {"mini.py": GOOD}, 'attempt = "best"\n')
    assert OFFER not in student.upload({"why.jpg": PHOTO}).text
    assert student.row()["final"] == "10"


def test_an_offer_cannot_be_confirmed_once_the_grade_is_published(site):
    dot = Student(site, "dot")
    on_time_with(dot, {"mini.py": with_answer(GOOD, "So.")})
    offered = dot.upload({"why.jpg": PHOTO})
    dot.marker.mark(dot.marking_page(), "linear")
    site.settle()
    site.run("publish", "mini", status=None)
    assert "too late" in dot.press(offered, "confirm").text


@pytest.fixture(scope="module")
def essay(shared):
    """The handout of an assignment that has one written question and no exercise."""
    shared.run("new", "essay", "--kind", "written")
    shared.as_("instructor").do("/course/essay/", "open")
    ada = shared.as_("ada")
    wait_for(lambda: ada.get("/work/essay/").ok)
    return handout(shared, "essay.ipynb", "essay")


def test_with_written_questions_alone_a_text_and_a_photograph_add_up(essay, student):
    writer = Student(student.site, student.id, "essay")
    writer.upload({"essay.ipynb": essay.replace(PROMPT.encode(), b"It is so.")})
    writer.upload({"image.jpg": PHOTO}, answering="unbiased")
    assert writer.answer(["unbiased"]) == ["It is so.", PHOTO]
    assert writer.row()["status"] == "graded"


def test_with_written_questions_alone_a_wrong_file_displaces_nothing(essay, student):
    writer = Student(student.site, student.id, "essay")
    writer.upload({"unbiased.pdf": FINAL})
    for files in ({"essay.ipynb": essay}, {"essay.ipynb": essay[:-40]}, {"trees.py": OTHER_WEEK}):
        writer.refused(files)
    assert writer.answer(["unbiased"]) == [FINAL]

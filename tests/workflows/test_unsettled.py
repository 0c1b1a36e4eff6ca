"""Each reason why a grade is unsettled, what holds it back, and the commands that settle it."""

import shutil
import time
import zipfile
from datetime import datetime

import pytest
from downloads import wrap
from office import POLICY, WORK, Office, as_class, table
from published import PAST, forgive_any_area, last_change, lose_results, seen
from serving import pdf

from autograder.cli import settle
from autograder.gradebook.grades.unsettled import REASONS


def unsettled(office):
    """The students whom `settle` lists, for any reason."""
    lines = [line for line in office.run("settle", "mini").splitlines() if "): " in line]
    return {student for line in lines for student in line.partition("): ")[2].split(", ")}


def test_a_question_with_no_answer_and_no_mark_is_unsettled(office):
    said = office.run("settle", "mini")
    assert "No answer to a written question was found, and it has no mark (3)" in said
    assert "`ltgrade settle mini --accept no-answer`" in said


def test_the_command_has_a_cure_for_every_reason():
    assert settle._CURES.keys() == REASONS.keys()


def test_missing_answers_are_given_0_for_one_student_or_for_all(office):
    office.run("settle", "mini", "ben", "--accept", "no-answer")
    assert unsettled(office) == {"ada", "cy"}
    office.run("settle", "mini", "--accept", "no-answer")
    assert office.run("settle", "mini") == "Every grade is settled.\n"
    assert "Nothing new" in office.run("settle", "mini", "--accept", "no-answer")


@pytest.mark.full
def test_an_answer_that_is_not_marked_is_never_given_0_in_bulk(office):
    office.write("more/ada/mini.py", WORK["ada"])
    office.write("more/ada/why.pdf", pdf("a proof"))
    office.grade("more")
    office.run("settle", "mini", "--accept", "no-answer")
    assert "A written answer is not marked (1): ada" in office.run("publish", "mini")
    assert seen(office) == {"ben": 6, "cy": 4}


@pytest.mark.full
@pytest.mark.parametrize(("points", "left"), [("0", set()), ("2", {"ada"})])
def test_newer_work_with_no_answer_is_given_0_in_bulk_unless_that_takes_points_away(
    office, points, left
):
    office.run("mark", "mini", "ada", "why", points)
    office.write("more/ada/mini.py", WORK["cy"])
    office.grade("more")
    office.run("settle", "mini", "--accept", "no-answer")
    assert unsettled(office) == left


@pytest.mark.parametrize("grade", ["7", "EX"])
def test_a_whole_grade_by_hand_waits_for_no_mark(office, grade):
    office.run("mark", "mini", "ada", "final", grade)
    assert unsettled(office) == {"ben", "cy"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--accept", "unmarked"], "no-answer, late, order"),
        (["--attempt", 1], "one student"),
        (["ada", "--attempt", 2], "has 1 attempt"),
        (["adda", "--accept", "late"], "Did you mean 'ada'?"),
    ],
)
def test_a_slip_in_settling_is_refused_with_its_cause(office, arguments, cause):
    assert cause in office.run("settle", "mini", *arguments, status=1)
    assert last_change(office) is None


@pytest.mark.full
def test_a_student_whose_extension_is_running_is_held_back_until_it_is_undone(office):
    office.deadline(PAST)
    office.run("settle", "mini", "--accept", "no-answer")
    office.run("publish", "mini")
    office.run("extend", "mini", "ben", "2999-01-01")
    extension = last_change(office)
    office.run("mark", "mini", "ben", "why", "2")
    assert "They can still hand in (1): ben" in office.run("publish", "mini")
    assert seen(office)["ben"] == 6
    office.run("undo", "mini", extension)
    office.run("publish", "mini")
    assert seen(office)["ben"] == 8


def test_with_no_site_an_extension_holds_nothing_back(office):
    office.deadline(PAST)
    office.run("settle", "mini", "--accept", "no-answer")
    office.run("extend", "mini", "ben", "2999-01-01")
    assert unsettled(office) == set()


@pytest.fixture
def late(new_class, tmp_path):
    """Canvas has marked the files of Ada, 4101, and Ben, 4102, as late."""
    new_class.deadline(PAST)
    new_class.grade(wrap("canvas", as_class(), tmp_path, "mini", late=["ada", "ben"]).path)
    new_class.run("settle", "mini", "--accept", "no-answer")
    return new_class


def test_a_late_file_with_no_time_is_not_exported(late):
    said = late.run("export", "mini", "--to", "canvas", status=1)
    assert "The LMS says late, and gives no time (2): 4101, 4102" in said
    assert [row[1] for row in table(late.folder / "canvas.csv")[2:]] == ["4103"]


def test_a_time_settles_one_late_file_and_accepting_settles_the_rest(late):
    late.run("received", "mini", "4101", "2020-03-01 13:00")
    assert unsettled(late) == {"4102"}
    late.run("settle", "mini", "--accept", "late")
    late.run("publish", "mini")
    assert seen(late) == {"4101": 9, "4102": 6, "4103": 4}


@pytest.fixture
def out_of_order(office):
    """Ada's work of 10 points came, then work of 4, and then the first again."""
    office.write("second/ada.py", WORK["cy"])
    office.grade("second")
    office.write("third/ada.py", WORK["ada"])
    office.grade("third")
    office.run("settle", "mini", "--accept", "no-answer")
    assert "which work is the latest (1): ada" in office.run("settle", "mini")
    return office


@pytest.mark.full
@pytest.mark.parametrize(
    ("way", "final"), [(["--accept", "order"], 10), (["ada", "--attempt", 1], 4)]
)
def test_a_choice_settles_attempts_whose_order_is_unknown(out_of_order, way, final):
    out_of_order.run("settle", "mini", *way)
    out_of_order.run("settle", "mini", "--accept", "no-answer")
    out_of_order.run("publish", "mini")
    assert seen(out_of_order)["ada"] == final


def moodle_download(folder, who, day):
    times = {"ada": datetime(2020, 3, day, 9)}
    return wrap("moodle-4", as_class({"ada": WORK[who]}), folder, "mini", times=times)


@pytest.fixture
def overtaken(new_class, tmp_path):
    """Ada's work of 4 points is graded, and the worksheet has the time of her next upload."""
    old = moodle_download(tmp_path / "old", "cy", day=1)
    new = moodle_download(tmp_path / "new", "ada", day=3)
    new_class.grade(old.path, "--roster", old.roster)
    new_class.grade(old.path, "--roster", new.roster)
    new_class.run("settle", "mini", "--accept", "no-answer")
    return new_class, new


def test_a_grade_is_not_sent_while_the_lms_has_newer_work(overtaken):
    office, new = overtaken
    office.run("export", "mini", "--to", "moodle", "--sheet", new.roster, status=1)
    assert grades_in(office.folder / "moodle.csv") == []
    assert "Download the submissions again" in office.run("settle", "mini")


@pytest.mark.full
def test_downloading_the_newer_work_settles_the_grade(overtaken):
    office, new = overtaken
    office.grade(new.path)
    office.run("settle", "mini", "--accept", "no-answer")
    office.run("publish", "mini")
    assert seen(office) == {"5501": 10}


@pytest.mark.full
def test_staff_can_keep_the_work_that_they_have_in_place_of_newer(overtaken):
    office, _ = overtaken
    office.run("settle", "mini", "--accept", "order")
    office.run("publish", "mini")
    assert seen(office) == {"5501": 4}


@pytest.fixture(scope="module")
def mended_once(graded_once, tmp_path_factory):
    office = Office(shutil.copytree(graded_once, tmp_path_factory.mktemp("mended") / "course"))
    office.run("settle", "mini", "--accept", "no-answer")
    office.run("mark", "mini", "ben", "area", "1", "--comment", "Close.")
    forgive_any_area(office)
    office.grade()
    return office.root


@pytest.fixture
def mended(mended_once, tmp_path):
    """Ben has 6 for the dice. His area has 1 by hand, and a mended test has taken it to 3."""
    return Office(shutil.copytree(mended_once, tmp_path / "course"))


@pytest.mark.full
def test_staff_are_asked_when_a_mended_test_overtakes_points_by_hand(mended):
    said = mended.run("settle", "mini")
    assert "area has 1 by hand, where the tests gave 0. They now give 3." in said
    mended.run("publish", "mini")
    assert "ben" not in seen(mended)


@pytest.mark.full
@pytest.mark.parametrize(("way", "final"), [("points", 7), ("tests", 9)])
def test_either_the_points_by_hand_or_the_tests_can_stand(mended, way, final):
    mended.run("settle", "mini", "--accept", way)
    mended.run("publish", "mini")
    assert seen(mended)["ben"] == final


def test_staff_are_asked_when_tests_give_more_than_was_set_before_they_ran(office):
    office.run("settle", "mini", "--accept", "no-answer")
    office.sql("CREATE TABLE kept AS SELECT * FROM results")
    lose_results(office)
    office.run("mark", "mini", "ada", "area", "1")
    office.sql("INSERT INTO results SELECT * FROM kept", "UPDATE assignments SET basis = ''")
    assert "where the tests had not run. They now give 4." in office.run("settle", "mini")


@pytest.mark.full
def test_work_whose_owner_is_in_doubt_is_held_back(new_class, tmp_path):
    roster = new_class.write("roster.csv", "student,name\nq1,Ada Quill\nq2,Ada Quill\n")
    download = wrap("moodle-4", as_class({"ada": WORK["ada"]}), tmp_path, "mini")
    new_class.grade(download.path, "--roster", roster)
    new_class.run("settle", "mini", "--accept", "no-answer")
    assert "It is not known whose the work is" in new_class.run("publish", "mini")
    assert seen(new_class) == {}


@pytest.mark.full
def test_a_grader_fault_is_held_back_beside_the_other_reasons(office):
    office.edit("test_hidden.py", "cases = rng", "cases = 1 / 0 * rng")
    office.grade(status=1)
    said = office.run("export", "mini", "--to", "canvas", status=1)
    assert "The grader failed on their work (3)" in said
    assert "ZeroDivisionError" in said


def test_pending_work_is_not_said_to_be_sent(office):
    lose_results(office)
    said = office.run("export", "mini", "--to", "canvas", "--partial", status=1)
    assert "sent as they stand" not in said
    assert "3 students of mini still to be graded" in said


def grades_in(path):
    """The cells of an LMS's file that hold a grade."""
    header, *rows = table(path)
    (column,) = (i for i, name in enumerate(header) if name == "Grade" or name.startswith("mini"))
    return [row[column] for row in rows if row[column] and "Points Possible" not in row[0]]


FORMATS = {"canvas": "canvas", "moodle": "moodle-4", "brightspace": "brightspace-flat"}


def export_with_ben_settled(office, folder, lms, *options, status):
    download = wrap(FORMATS[lms], as_class(), folder, "mini")
    office.grade(download.path, "--roster", download.roster)
    office.run("mark", "mini", download.ids["ben"], "why", "0")
    arguments = ("--to", lms, "--sheet", download.roster, *options)
    return office.run("export", "mini", *arguments, status=status)


@pytest.mark.parametrize("lms", FORMATS)
def test_each_lms_gets_only_the_settled_grades(new_class, tmp_path, lms):
    said = export_with_ben_settled(new_class, tmp_path, lms, status=1)
    assert "2 unsettled grades left out" in said
    assert grades_in(new_class.folder / f"{lms}.csv") == ["5"]  # 6 of 12, on a sheet of 10


@pytest.mark.full
@pytest.mark.parametrize("lms", FORMATS)
def test_a_partial_export_sends_the_unsettled_grades_too(new_class, tmp_path, lms):
    said = export_with_ben_settled(new_class, tmp_path, lms, "--partial", status=0)
    assert "Unsettled, and sent as they stand" in said
    assert len(grades_in(new_class.folder / f"{lms}.csv")) == 3


@pytest.mark.full
def test_moodle_gets_no_feedback_page_of_an_unsettled_grade(new_class, tmp_path):
    export_with_ben_settled(new_class, tmp_path, "moodle", status=1)
    with zipfile.ZipFile(new_class.folder / "moodle-feedback.zip") as pages:
        assert [name.split("_")[0] for name in pages.namelist()] == ["Ben Quill"]


def test_the_csv_has_unsettled_grades_as_they_stand(office):
    office.run("export", "mini", "--to", "csv")
    assert office.column("final") == {"ada": "10", "ben": "6", "cy": "4"}
    assert "goes with" in office.run("export", "mini", "--to", "csv", "--partial", status=1)


@pytest.mark.full
def test_ending_an_extension_settles_the_grade_and_makes_no_work_late(office):
    office.write("policy.toml", POLICY.replace("grace_minutes = 10", "") + f"deadline = {PAST}\n")
    office.run("settle", "mini", "--accept", "no-answer")
    office.run("publish", "mini")
    office.run("extend", "mini", "ben", "2999-01-01")
    office.run("received", "mini", "ben", "2021-01-01 12:00")
    office.run("mark", "mini", "ben", "why", "2")
    office.run("settle", "mini", "--accept", "open")
    time.sleep(1)  # An extension includes its last second.
    office.run("publish", "mini")
    assert seen(office)["ben"] == 8

"""Scores from outside, by command: reading the sheet, and the item among the assignments."""

import pytest
from exams import EXAM, ROSTER, copy_of, give, new_course, scores

ENTERED = {"ada": "40", "ben": "25", "cy": "EX", "dot": "0"}
HOMEWORK_RULES = """version = 1
[term]
drop_lowest = 1
slip_days = 3
[defaults]
timezone = "Europe/London"
deadline = 2099-03-01 23:59:00
penalties = [{ after_hours = 0, percent = 50 }]
droppable = true
weight = 1
"""


@pytest.fixture(scope="module")
def empty_once(tmp_path_factory):
    more = "00417,Sam Lee,sam1@example.edu\n00418,Sam Lee,sam2@example.edu\n"
    return new_course(tmp_path_factory.mktemp("namesakes"), ROSTER + more)


@pytest.fixture
def namesakes(empty_once, tmp_path):
    return copy_of(empty_once, tmp_path)


@pytest.fixture(scope="module")
def exam_once(tmp_path_factory):
    office = new_course(tmp_path_factory.mktemp("exam"))
    give(office, EXAM)
    return office


@pytest.fixture
def exam(exam_once, tmp_path):
    return copy_of(exam_once, tmp_path)


def test_a_sheet_reaches_the_totals(exam):
    totals = exam.totals()
    assert {student: row["exam"] for student, row in totals.items()} == ENTERED
    assert [row["percent"] for row in totals.values()] == ["80", "50", "", "0"]


def test_a_dry_run_says_who_gets_what_and_leaves_nothing(namesakes):
    said = give(namesakes, "student,score\nada,40\nben,\n", "--dry-run")
    assert "ada (Ada Quill): 40" in said
    assert "ben (Ben Moss): no score (the cell is empty)" in said
    assert "Not in the sheet (4): 00417, 00418, cy, dot" in said
    assert namesakes.sql("SELECT * FROM assignments") == []


def test_each_bad_row_is_named_and_nothing_is_entered(namesakes):
    sheet = (
        "id,name,score\nada,,40\nzed,,3\n,Sam Lee,3\nben,,51\ncy,,absent\nada,,41\n,,7\n"
        "dot,Ben Moss,3\ndot,,-1\nbne,Ben Moss,3\n"
    )
    said = give(namesakes, sheet, status=1)
    for problem in (
        "line 3: the course has no student 'zed'",
        "line 4: 'Sam Lee' could be 00417 (Sam Lee) or 00418 (Sam Lee)",
        "line 5: 51 is out of range",
        "line 6: 'absent' is not a number",
        "line 7: line 2 says otherwise for ada",
        "line 8: '7' is nobody's",
        "line 9: 'dot' is the id of Dot Hazel, but the row says Ben Moss",
        "line 10: -1 is out of range",
        "line 11: the course has no student 'bne'. Did you mean ben (Ben Moss)?",
    ):
        assert problem in said
    assert namesakes.sql("SELECT * FROM assignments") == []


def test_an_id_and_an_address_of_two_students_are_refused(namesakes):
    said = give(namesakes, "sid,email,score\n417,sam2@example.edu,3\n", status=1)
    assert "could be 00417 (Sam Lee) or 00418 (Sam Lee)" in said


@pytest.mark.parametrize(
    "sheet",
    [
        pytest.param('Name,Mark\n"Quill, Ada",7.5\n', id="names"),
        pytest.param("Student;Q1;Q2;Total\nAda Quill;3;4,5;7,5\n", id="names as students"),
        pytest.param(
            "First Name,Last Name,SID,Email,Total Score,Max Points,Status\n"
            "Ada,Quill,991,ADA@example.edu,7.5,50.0,Graded\n",
            id="gradescope",
        ),
        pytest.param(
            "Student,ID,SIS User ID,SIS Login ID,Section,Other (1),Exam (2),Final Score\n"
            '    Points Possible,,,,,5,50,(read only)\n"Quill, Ada",417,,ada,A,1,7.5,9\n'
            '"Student, Test",9,,f00,A,,,\n',
            id="canvas, whose number is another student's id",
        ),
    ],
)
def test_the_usual_sheets_need_no_help(namesakes, sheet):
    assert "ada (Ada Quill): 7.5" in give(namesakes, sheet, "--dry-run")


def test_a_column_that_is_not_clear_is_asked_for(namesakes):
    sheet = "student,raw,curved\nada,30,35\n"
    assert "Its columns are: raw; curved. Name one" in give(namesakes, sheet, status=1)
    assert "ada (Ada Quill): 35" in give(namesakes, sheet, "--column", "Curved", "--dry-run")


def test_a_sheet_that_states_other_full_marks_is_pointed_out(namesakes):
    said = give(namesakes, "student,score / 40\nada,30\n", "--dry-run")
    assert "The sheet says that it is out of 40, not 50." in said


@pytest.mark.full
@pytest.mark.parametrize(("way", "percent"), [("no-score", "0"), ("excuse", "")])
def test_an_empty_cell_waits_for_the_word_of_staff(exam, way, percent):
    exam.run("undo", "exam", 1)
    give(exam, "student,score\nada,40\nben,\n")
    assert "exam has no score for 3 students" in exam.run("export", "--to", "totals")
    assert "They have no score (3): ben, cy, dot" in exam.run("publish", "exam")
    exam.run("settle", "exam", "ben", "--accept", way)
    totals = exam.totals()
    assert (totals["ben"]["percent"], totals["ben"]["total"]) == (percent, "0")
    assert (totals["cy"]["percent"], totals["cy"]["total"]) == ("", "")


def test_the_history_gives_each_name_beside_its_id(exam_once):
    assert "Ben Moss (ben): points = 25" in exam_once.run("history", "exam")


def test_the_same_sheet_again_changes_nothing(exam):
    assert "Nothing new to enter." in give(exam, EXAM)


def test_a_correction_outlasts_the_same_sheet_but_not_a_new_score(exam):
    exam.run("mark", "exam", "ben", "final", "27")
    assert "the sheet still says 25, and the correction stands" in give(exam, EXAM)
    assert scores(exam)["ben"] == "27"
    assert "27 -> 28 (in place of a score that was set by hand)" in give(exam, "id,score\nben,28")
    assert scores(exam) == ENTERED | {"ben": "28"}


def test_undoing_a_second_sheet_brings_back_the_first(exam):
    give(exam, "student,score\nada,1\ncy,2\n")
    exam.run("undo", "exam", 2)
    assert scores(exam) == ENTERED


def test_a_sheet_cannot_change_the_scale_of_scores_that_stand(exam):
    assert "has scores out of 50" in give(exam, "id,score\nada,90\n", out_of=100, status=1)
    assert "ada has 40, which is more than 30" in exam.run(
        "scores", "exam", "--out-of", 30, status=1
    )
    exam.run("scores", "exam", "--out-of", 80)
    assert exam.totals()["ada"]["percent"] == "50"


def test_new_full_marks_are_in_the_items_own_file_at_once(exam):
    exam.run("scores", "exam", "--out-of", 80)
    assert exam.rows("exam")["ada"]["max_final"] == "80"


def test_a_sheet_that_states_other_full_marks_needs_the_word_of_staff(exam):
    sheet = exam.write("other.csv", "student,score / 40\nada,30\n")
    assert "add --out-of 50" in exam.run("scores", "exam", sheet, status=1)
    assert scores(exam) == ENTERED
    exam.run("scores", "exam", sheet, "--out-of", 50)
    assert scores(exam)["ada"] == "30"


def test_the_rules_for_homework_do_not_reach_an_exam(exam):
    exam.write("policy.toml", HOMEWORK_RULES)
    said = give(exam, "id,score\nada,10\nben,10\ncy,10\ndot,10\n", name="quiz", out_of=10)
    assert (
        "Its weight is 10, and the rest of the term so far weighs 50. It is never dropped" in said
    )
    assert exam.totals()["dot"]["percent"] == "16.67"  # 10 of 60 points, with nothing dropped
    exam.write("policy.toml", f"{HOMEWORK_RULES}[assignments.exam]\ndroppable = true\n")
    assert exam.totals()["dot"]["dropped"] == "exam"


def test_a_renamed_item_keeps_its_scores_and_its_weight(exam):
    exam.write("policy.toml", "version = 1\n[assignments.exam]\nweight = 3\n")
    assert "has an assignment called mini" in exam.run("rename", "exam", "mini", status=1)
    exam.run("rename", "exam", "midterm")
    assert "Its weight is 3," in give(exam, EXAM, name="midterm")
    assert scores(exam, "midterm") == ENTERED


@pytest.mark.full
def test_an_empty_cell_of_a_student_who_has_left_holds_nothing_up(exam):
    exam.run("roster", exam.write("roster.csv", ROSTER.partition("dot,")[0]))
    give(exam, "student,score\nada,1\nben,2\ncy,3\ndot,\n", name="quiz", out_of=10)
    assert exam.run("publish", "quiz").strip() == "Published 3 grades."
    assert "has no score" not in exam.run("export", "--to", "totals")


def test_the_totals_do_not_take_an_item_for_an_assignment_whose_folder_is_lost(exam):
    assert "no longer has it" not in exam.run("export", "--to", "totals")


@pytest.mark.full
@pytest.mark.parametrize(
    "command",
    [
        "grade exam sheet.csv",
        "open exam",
        "close exam",
        "extend exam ada 2d",
        "drop exam ada",
        "received exam ada 2026-03-01T10:00",
        "similar exam",
        "replay exam ada",
        "rubric exam points a --points 1 --text b",
    ],
)
def test_a_command_about_work_says_that_there_is_none(exam_once, command):
    assert "exam is only scores from outside" in exam_once.run(*command.split(), status=1)


@pytest.mark.parametrize(
    ("name", "out_of", "refusal"),
    [
        ("mini", 5, "has an assignment called mini"),
        ("EXAM", 5, "has outside scores called exam"),
        ("../up", 5, "cannot be an item's name"),
        ("quiz", 0, "cannot be out of 0"),
        ("quiz", "", "say what it is out of"),
    ],
)
def test_a_new_item_needs_a_free_name_and_full_marks(exam_once, name, out_of, refusal):
    assert refusal in give(exam_once, EXAM, name=name, out_of=out_of, status=1)


def test_with_no_roster_those_who_handed_in_work_are_the_class(office):
    assert "Not in the sheet (2): ben, cy" in give(office, "student,score\nada,40\n")
    assert "They have no score (2): ben, cy" in office.run("settle", "exam")
    assert [row["percent"] for row in office.totals().values()] == ["80.65", "", ""]  # 50 of 62

"""Lateness, extensions, overrides and hand marks."""

from datetime import datetime

import openpyxl
import pytest
from downloads import wrap
from office import SCORES, WORK, as_class

NOON = "2026-03-01 12:00:00"


def test_penalties_follow_the_current_policy_and_marks_survive(new_class, tmp_path):
    office = new_class
    times = {"ada": datetime(2026, 3, 1, 12, 9), "cy": datetime(2026, 3, 2, 12, 1)}
    office.deadline(NOON)
    office.grade(wrap("gradescope", as_class(), tmp_path / "d", "mini", times=times).path)
    assert office.column("final") == {"ada": "10", "ben": "5.4", "cy": "2"}
    assert "3 hours 31 minutes after the deadline" in office.page("ben")

    office.run("mark", "mini", "ben", "area", "4", "--comment", "A fair reading.")
    assert "cy: final 2 -> 3.6" in office.run("extend", "mini", "cy", "12h")
    assert office.column("final") == {"ada": "10", "ben": "9", "cy": "3.6"}
    office.run("extend", "mini", "cy", "2026-03-02")
    assert office.column("final")["cy"] == "4"

    office.deadline("2026-02-27 12:00:00")
    office.run("export", "mini", "--to", "csv", "--out", office.out, cwd=tmp_path)
    assert office.column("final") == {"ada": "5", "ben": "5", "cy": "4"}
    assert office.column("score") == SCORES and "A fair reading." in office.page("ben")


def test_an_unknown_time_is_flagged_and_never_guessed(new_class, tmp_path):
    office = new_class
    office.deadline(NOON)
    office.grade(wrap("canvas", as_class(), tmp_path / "a", "mini", late=["ben"]).path)
    rows = office.rows()
    assert "says late" in rows["4102"]["flags"] and rows["4102"]["final"] == "6"
    assert not rows["4101"]["flags"]

    sheet = office.write("times.csv", "student,submitted_at\n4102,2026-03-01 13:00\n4101,\n")
    office.run("received", "mini", "--sheet", sheet)
    assert (office.column("final")["4102"], office.column("flags")["4102"]) == ("5.4", "")

    again = as_class({**WORK, "ben": WORK["ada"]})
    office.grade(wrap("canvas", again, tmp_path / "b", "mini", late=["ben"]).path)
    assert office.column("final")["4102"] == "10" and "says late" in office.column("flags")["4102"]


def test_a_rosters_time_is_local_and_belongs_to_one_attempt(new_class, tmp_path):
    office = new_class
    office.deadline("2026-07-01 12:00:00")
    times = {"ada": datetime(2026, 7, 1, 12, 0), "ben": datetime(2026, 7, 1, 12, 30)}
    wrapped = wrap("moodle-4", as_class(), tmp_path / "d", "mini", times=times)
    office.grade(wrapped.path, "--roster", wrapped.roster)
    assert office.column("final") == {"5501": "10", "5502": "5.4", "5503": "4"}
    assert office.column("submitted_at")["5501"] == "2026-07-01 12:00:00 BST"
    office.grade(office.write("mail/5503/mini.py", WORK["ada"]).parent, "--roster", wrapped.roster)
    assert "No submission time" in office.column("flags")["5503"]


def test_the_latest_attempt_counts_unless_the_policy_says_the_best(new_class, tmp_path):
    office = new_class
    office.deadline(NOON)
    # Graded out of order: 6 on time, 10 halved for lateness, and last of all 4.
    for work, day in (("cy", 5), ("ben", 1), ("ada", 4)):
        students = as_class({"ada": WORK[work]})
        times = {"ada": datetime(2026, 3, day)}
        office.grade(wrap("blackboard", students, tmp_path / work, "mini", times=times).path)
    assert office.column("final") == {"ada": "2"}
    office.deadline(NOON, 'attempt = "best"')
    office.run("export", "mini", "--to", "csv")
    assert office.column("final") == {"ada": "6"}
    assert "Attempt 1 (counts)" in office.run("history", "mini", "ada")


def test_a_policy_given_once_is_remembered_and_never_lost_silently(office):
    office.deadline(NOON)
    rules = (office.root / "policy.toml").rename(office.root / "rules.toml")
    office.run("received", "mini", "ada", "2026-03-01 13:00", "--policy", rules)
    office.grade()
    assert office.column("final")["ada"] == "9"
    rules.unlink()
    assert "rules.toml is missing" in office.run("export", "mini", "--to", "csv", status=1)


def test_changes_are_undone_one_by_one_and_stay_in_the_trail(office):
    assert "change 1" in office.run("mark", "mini", "ben", "why", "1,5")
    office.run("mark", "mini", "ben", "final", "11", "--comment", "Agreed in person.")
    office.run("mark", "mini", "ben", "why", "--comment", "Half of it.")
    assert office.rows()["ben"]["why"] == "1.5" and office.column("final")["ben"] == "11"
    assert "ben: final 11 -> 7.5" in office.run("undo", "mini", 2)
    assert "Agreed" not in office.page("ben") and "Half of it." in office.page("ben")
    history = office.run("history", "mini")
    assert "Change 2 (undone)" in history and "ben: final = 11 'Agreed in person.'" in history
    assert "undo of change 2" in history
    for change, words in ((2, "undone already"), (4, "itself an undo"), (9, "no change 9")):
        assert words in office.run("undo", "mini", change, status=1)


def test_marks_that_no_longer_fit_are_flagged(office):
    office.run("mark", "mini", "cy", "dice_mean", "3")
    office.run("mark", "mini", "ben", "why", "2")
    office.edit("assignment.toml", 'name = "why"', 'name = "how"')
    office.grade(office.write("mail/cy/mini.py", WORK["ada"]).parent)
    rows = office.rows()
    assert rows["cy"]["final"] == "7" and "before the latest work" in rows["cy"]["flags"]
    assert rows["ben"]["final"] == "6" and "no longer has it" in rows["ben"]["flags"]


def test_a_dropped_row_stays_out_until_new_work_arrives(office):
    office.run("drop", "mini", "cy")
    office.grade()
    assert list(office.rows()) == ["ada", "ben"] and "cy.html" not in office.stamps()
    office.grade(office.write("mail/cy/mini.py", WORK["ada"]).parent)
    assert office.column("final")["cy"] == "10"


@pytest.mark.parametrize(
    "sheet",
    [
        "student,item,points,comment\nada,why,1.5,Good\nben,why,0,\ncy,why,,\n",
        "\ufeffMarks\r\n\r\nStudent;Item;Points;Comment\r\nADA ;Why;1,5;Good\r\nben;why;0;\r\n",
        "student,name,why,why comment\nada,Ada,1.5,Good\nben,Ben,0,\ncy,Cy,-,\n",
    ],
)
def test_a_marks_sheet_as_people_save_it(office, sheet):
    path = office.write("marks.csv", sheet)
    assert "Entered 2 values" in office.run("mark", "mini", "--sheet", path)
    assert office.column("why") == {"ada": "1.5", "ben": "0", "cy": ""}
    assert "Good" in office.page("ada")
    assert "Nothing new" in office.run("mark", "mini", "--sheet", path)


def test_a_filled_in_copy_of_grades_csv_overrides_nothing(office):
    book = openpyxl.Workbook()
    book.active.append(list(office.rows()["ada"]))
    for row in office.rows().values():
        book.active.append(list({**row, "why": 2}.values()))
    book.save(office.root / "marks.xlsx")
    assert "Columns not read" in office.run("mark", "mini", "--sheet", "marks.xlsx")
    assert office.column("final") == {"ada": "12", "ben": "8", "cy": "6"}


def test_one_bad_line_refuses_the_whole_sheet(office):
    lines = ["ada,why,2", "zed,why,1", "ben,wy,1", "ben,why,3", "cy,why,nan", "ada,why,1"]
    sheet = office.write("marks.csv", "\n".join(["student,item,points", *lines]))
    said = office.run("mark", "mini", "--sheet", sheet, status=1)
    problems = ("no student 'zed'", "Did you mean why?", "0 to 2", "not a number", "line 2 says")
    named = said.splitlines()[: len(problems)]
    # The first problem is on line 3, below the header and one good line.
    for line, (text, words) in enumerate(zip(named, problems, strict=True), 3):
        assert f"line {line}:" in text and words in text
    assert said.endswith("Nothing was entered.\n") and not office.sql("SELECT * FROM changes")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["mark", "mini"], "Give either"),
        (["mark", "mini", "ada", "why"], "the points, a comment"),
        (["mark", "maxi", "ada", "why", "1"], "it has: mini"),
        (["extend", "mini", "ada", "soon"], "such as 2d"),
        (["extend", "mini", "ada", "01/02/2026"], "day or the month first"),
        (["received", "mini", "ada", "2026-03-01"], "time of day"),
        (["received", "mini", "ada", "0001-01-01 00:00"], "unlikely year"),
        (["extend", "mini", "ada", "--sheet", "x.csv"], "Give either"),
    ],
)
def test_a_bad_command_names_the_fix(office, arguments, words):
    assert words in office.run(*arguments, status=1)
    assert not office.sql("SELECT * FROM changes")


def test_an_id_that_a_spreadsheet_has_shortened_is_found_unless_two_fit(new_class):
    for student in ("00417", "018", "0018"):
        new_class.write(f"inbox/{student}/mini.py", WORK["cy"])
    new_class.grade()
    new_class.run("mark", "mini", "417", "why", "2")
    assert "could be 0018 or 018" in new_class.run("mark", "mini", "18", "why", "2", status=1)
    assert new_class.column("final") == {"00417": "6", "018": "4", "0018": "4"}


def test_an_absurd_time_in_a_download_is_unknown(new_class):
    new_class.deadline(NOON)
    new_class.write("submitted/ada/mini/mini.py", WORK["ada"])
    new_class.write("submitted/ada/mini/timestamp.txt", "9999-12-31 23:59:59 -05:00")
    new_class.grade("submitted")
    assert "No submission time" in new_class.column("flags")["ada"]

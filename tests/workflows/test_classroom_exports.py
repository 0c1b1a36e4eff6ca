"""Grades out."""

import json
import shutil
import zipfile

import pytest
from downloads import wrap, write
from office import WORK, as_class, table

from autograder.result import Result

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (3001),Homework 1 (3007),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,24.00,(read only)
"Quill, Ada",4101,00417,ada,A,5.00,,91.00
"Quill, Ben",4102,00418,ben,A,,3.00,40.00
"Quill, Cy",4103,00419,cy,B,1.00,EX,20.00
"Moss, Dee",4104,00420,dee,B,2.00,7.00,50.00
"""
BRIGHTSPACE_ITEM = "mini Points Grade <Numeric MaxPoints:24 Weight:10>"
BRIGHTSPACE = f"""OrgDefinedId,Username,Quiz Points Grade,{BRIGHTSPACE_ITEM},End-of-Line Indicator
#00417,#ada,5,,#
#,#ben,4,3,#
#00420,#dee,2,7,#
"""


def test_json_holds_the_whole_record(office):
    office.run("mark", "mini", "ben", "why", "1")
    office.run("export", "mini", "--to", "json", "--output", "all.json")
    data = json.loads((office.root / "all.json").read_text())
    ben = data["students"][1]
    assert (data["version"], ben["student"], ben["score"], ben["final"]) == (1, "ben", 6, 7)
    assert "perimeter" in Result.from_dict(ben["result"]).exercises[0].mistake


@pytest.mark.parametrize("format", ["canvas", "plain"])
def test_canvas_gets_only_the_ids_and_our_grades(new_class, tmp_path, format):
    office = new_class
    students = as_class({**WORK, "zed": WORK["cy"]})
    wrapped = wrap(format, students, tmp_path / "d", "mini")
    office.grade(wrapped.path)
    sheet = office.write("export.csv", CANVAS.replace("4104", "4199"))
    command = ("export", "mini", "--to", "canvas", "--partial", "--sheet", sheet)
    assert "Homework 1 (3007). Name one with --column" in office.run(*command, status=1)
    said = office.run(*command, "--column", "Homework 1")
    assert table(office.folder / "canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 1 (3007)"],
        ["    Points Possible", "", "", "", "", "24.00"],
        ["Quill, Ada", "4101", "00417", "ada", "A", "20"],
        ["Quill, Ben", "4102", "00418", "ben", "A", "12"],
    ]
    assert "Scaled from 12" in said and "Excused" in said
    assert f"in the sheet (1): {wrapped.ids['zed']}" in said


def test_canvas_without_a_sheet_leaves_out_students_with_no_grade(new_class, tmp_path):
    wrapped = wrap("canvas", as_class({**WORK, "cy": b""}), tmp_path / "d", "mini")
    new_class.grade(wrapped.path, "--roster", wrapped.roster)
    assert "No grade to give (1): 4103" in new_class.run(
        "export", "mini", "--to", "canvas", "--partial"
    )
    assert table(new_class.folder / "canvas.csv") == [
        [
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            "Rectangles and dice (out of 12)",
        ],
        ["    Points Possible", "", "", "", "", "12"],
        ["Quill, Ada", "4101", "", "", "", "10"],
        ["Quill, Ben", "4102", "", "", "", "6"],
    ]


def test_an_id_that_fits_two_rows_gets_neither(new_class):
    for student in ("ada", "4102"):
        new_class.write(f"inbox/{student}/mini.py", WORK["ada"])
    new_class.grade()
    sheet = new_class.write("export.csv", CANVAS.replace("00420", "4102"))
    new_class.run(
        "export", "mini", "--to", "canvas", "--partial", "--sheet", sheet, "--column", "Homework 1"
    )
    written = table(new_class.folder / "canvas.csv")[2:]
    assert [(row[1], row[-1]) for row in written] == [("4101", "20")]


def test_canvas_gets_its_columns_in_its_own_order(office):
    sheet = office.write("export.csv", "mini (7),SIS Login ID,ID,Student\n,ada,4101,Ada\n")
    office.run("export", "mini", "--to", "canvas", "--partial", "--sheet", sheet)
    assert table(office.folder / "canvas.csv") == [
        ["Student", "ID", "SIS Login ID", "mini (7)"],
        ["Ada", "4101", "ada", "10"],
    ]


def test_a_column_is_not_chosen_by_its_digits_alone(office):
    sheet = office.write("export.csv", CANVAS.replace("Homework 1", "Homework 1.1"))
    command = (
        "export",
        "mini",
        "--to",
        "canvas",
        "--partial",
        "--sheet",
        sheet,
        "--column",
        "Homework 11",
    )
    assert "has no column" in office.run(*command, status=1)


def test_brightspace_gets_only_its_keys_and_our_grades(office):
    sheet = office.write("export.csv", BRIGHTSPACE)
    office.run("export", "mini", "--to", "brightspace", "--partial", "--sheet", sheet)
    assert table(office.folder / "brightspace.csv") == [
        ["OrgDefinedId", "Username", BRIGHTSPACE_ITEM, "End-of-Line Indicator"],
        ["#00417", "#ada", "20", "#"],  # 10 of 12 points, out of 24
        ["", "#ben", "12", "#"],
    ]


def test_a_brightspace_item_that_is_passed_or_failed_is_refused(office):
    sheet = office.write("export.csv", BRIGHTSPACE.replace("Numeric", "PassFail"))
    said = office.run(
        "export", "mini", "--to", "brightspace", "--partial", "--sheet", sheet, status=1
    )
    assert "not graded in points" in said


def worksheet(office, *rows):
    """Save a German worksheet with semicolons. Each row is (number, group, comment)."""
    lines = [
        "ID;Name;Status;Gruppe;Bewertung;Bestwertung;Änderbar;Abgabe;Am;Feedback als Kommentar"
    ]
    lines += [f"Teilnehmer/in{n};;Abgegeben;{group};;120;Ja;-;-;{text}" for n, group, text in rows]
    return office.write("blatt.csv", "\n".join(lines))


def test_a_moodle_comment_reads_as_typed_and_is_no_formula(new_class, tmp_path):
    new_class.grade(wrap("moodle-4", as_class(), tmp_path / "d", "mini").path)
    new_class.run("mark", "mini", "5501", "final", "8", "--comment=-2 for the proof")
    sheet = worksheet(new_class, (5501, "", ""), (5599, "", "+1 for style"))
    sheet.write_text(sheet.read_text().replace("5501;", "5501;Ada Quill"))
    new_class.run("export", "mini", "--to", "moodle", "--partial", "--sheet", sheet)
    comments = [row[-1] for row in table(new_class.folder / "moodle.csv")[1:]]
    assert comments == ["&#45;2 for the proof", "&#43;1 for style"]


@pytest.fixture
def teams(new_class):
    """Team A, numbered 12, has participants 11 and 13. Participant 12 is alone in Team B."""
    folders = {"Team A_12": WORK["ada"], "Team B_7": WORK["ben"]}
    files = {f"{name}_assignsubmission_file/mini.py": work for name, work in folders.items()}
    new_class.grade(write(files, new_class.root / "d", "zip"))
    sheet = worksheet(new_class, (11, "Team A", ""), (12, "Team B", ""), (13, "Team A", ""))
    new_class.run("export", "mini", "--to", "moodle", "--partial", "--sheet", sheet)
    return new_class.folder


def test_every_member_of_a_moodle_group_gets_its_grade(teams):
    assert [row[4] for row in table(teams / "moodle.csv")[1:]] == ["100", "60", "100"]


def test_moodle_feedback_for_groups_goes_by_the_groups_numbers(teams):
    with zipfile.ZipFile(teams / "moodle-feedback.zip") as pages:
        folders = [name.removesuffix("/feedback.html") for name in pages.namelist()]
    assert folders == ["Team A_12_assignsubmission_file", "Team B_7_assignsubmission_file"]


def test_moodle_feedback_for_groups_is_also_written_by_participant(teams):
    with zipfile.ZipFile(teams / "moodle-feedback-by-participant.zip") as pages:
        assert [name.split("_")[1] for name in pages.namelist()] == ["11", "12", "13"]


def test_moodle_keeps_its_rows_and_columns_and_gets_a_feedback_zip(new_class, tmp_path):
    office = new_class
    wrapped = wrap("moodle-4", as_class({**WORK, "cy": b""}), tmp_path / "d", "mini")
    office.grade(wrapped.path)
    office.run("mark", "mini", "5502", "why", "0", "--comment", "Is a < b?")
    lines = wrapped.roster.read_text().splitlines()
    lines[1] += "Seen in class"
    sheet = office.write("worksheet.csv", "\n".join(lines))
    office.run("export", "mini", "--to", "moodle", "--partial", "--sheet", sheet)
    expected = table(sheet)
    expected[1][4] = "8.3333"
    expected[2][4] = "5"
    expected[2][9] = "Why it works: Is a &lt; b?"
    assert table(office.folder / "moodle.csv") == expected
    with zipfile.ZipFile(office.folder / "moodle-feedback.zip") as pages:
        page = pages.read("Ben Quill_5502_assignsubmission_file_/feedback.html")
        assert len(pages.namelist()) == 3 and page.decode() == office.page("5502")

    other = office.write("other.csv", sheet.read_text().replace("Participant 55", "Participant 66"))
    assert "No student" in office.run(
        "export", "mini", "--to", "moodle", "--partial", "--sheet", other, status=1
    )


def test_staff_are_told_how_to_keep_moodle_from_skipping_rows(office):
    sheet = office.write(
        "worksheet.csv",
        "Identifier,Username,Status,Grade,Maximum Grade\nParticipant 5501,ada,Submitted,,12.00\n",
    )
    said = office.run("export", "mini", "--to", "moodle", "--partial", "--sheet", sheet)
    assert "upload moodle.csv first, and the feedback after it" in said
    assert "'Allow updating records that have been modified more recently in Moodle" in said


def test_a_moodle_worksheet_in_another_language(new_class, tmp_path):
    new_class.grade(wrap("moodle-3", as_class(), tmp_path / "d", "mini").path)
    sheet = new_class.write(
        "blatt.csv",
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,"
        "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in5503,Cy Quill,cy@example.edu,Abgegeben,,"7,50",Ja,-,-\n',
    )
    new_class.run("export", "mini", "--to", "moodle", "--partial", "--sheet", sheet)
    assert table(new_class.folder / "moodle.csv")[1][4:6] == ["2,5", "7,50"]


def test_totals_join_students_across_assignments(office):
    second = shutil.copytree(office.solution, office.solution.with_name("maxi"))
    (second / "mini.py").rename(second / "maxi.py")
    office.grade("inbox", "--roster", office.write("a.csv", "id,email\nada,a@example.edu\n"))
    office.write("week2/9001.py", WORK["cy"])
    office.write("week2/ben.py", WORK["ben"])
    roster = office.write("b.csv", "id,email\n9001,A@example.edu\n")
    office.run("grade", "maxi", "week2", "--roster", roster, "--jobs", 1)
    office.run("export", "--to", "totals")
    assert [row[:6] for row in table(office.out / "totals.csv")] == [
        ["student", "name", "mini", "maxi", "total", "max_total"],
        ["ada", "", "10", "4", "14", "24"],
        ["ben", "", "6", "6", "12", "24"],
        ["cy", "", "4", "", "4", "24"],
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["mini", "--to", "paper"], "Use one of: csv"),
        (["--to", "csv"], "Name the assignment"),
        (["mini", "--to", "moodle"], "--sheet"),
        (["mini", "--to", "brightspace"], "--sheet"),
        (["mini", "--to", "moodle", "--sheet", "export.csv"], "not a sheet from Moodle"),
        (["mini", "--to", "csv", "--output", "grades/gradebook.sqlite"], "must end in .csv"),
        (
            ["mini", "--to", "canvas", "--sheet", "export.csv", "--output", "export.csv"],
            "overwrite",
        ),
    ],
)
def test_a_bad_export_names_the_fix(office, arguments, words):
    office.write("export.csv", CANVAS)
    assert words in office.run("export", *arguments, status=1)

"""One export for the whole term, and what each LMS must be told of a file."""

import re

import pytest
from exams import EXAM, copy_of, give, new_course, words
from office import table
from still_site import still_site

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (1),Quiz 1 (2),Exam (3),Final Score
    Points Possible,,,,,5.00,10.00,100.00,(read only)
"Quill, Ada",4101,,ada,A,5.00,,,91.00
"Moss, Ben",4102,,ben,A,,3.00,,40.00
"Reed, Cy",4103,,cy,B,1.00,,,20.00
"Stone, Eve",4109,,eve,B,2.00,7.00,,50.00
"""
QUIZ_ITEM = "Quiz 1 Points Grade <Numeric MaxPoints:20>"
EXAM_ITEM = "Exam Points Grade <Numeric MaxPoints:100>"
BRIGHTSPACE = f"""OrgDefinedId,Username,{QUIZ_ITEM},{EXAM_ITEM},End-of-Line Indicator
#1,#ada,,,#
#2,#ben,6,,#
#3,#cy,,,#
"""
MOODLE_HEADER = ["First name", "Last name", "ID number", "Email address"]
MOODLE_ITEMS = ["Quiz: Quiz 1 (Real)", "Exam (Real)"]
EXPORTED = "Last downloaded from this course"
MOODLE_OTHERS = ["Exam (Percentage)", "Course total (Real)", EXPORTED]
MOODLE = f"""{",".join(MOODLE_HEADER + MOODLE_ITEMS + MOODLE_OTHERS)}
Ada,Quill,,ada@example.edu,-,-,-,-,1790000000
Ben,Moss,,ben@example.edu,3.00,-,-,3.00,1790000000
"""


@pytest.fixture(scope="module")
def term_once(tmp_path_factory):
    """An exam out of 50, and a quiz out of 10 for which only Ada has a score."""
    office = new_course(tmp_path_factory.mktemp("term"))
    give(office, EXAM)
    give(office, "student,score\nada,7.5\n", "--title", "Quiz 1", name="first", out_of=10)
    return office


@pytest.fixture
def term(term_once, tmp_path):
    return copy_of(term_once, tmp_path)


def export(office, lms, sheet, *options, status=1):
    given = office.write("from-lms.csv", sheet)
    said = office.run("export", "--to", lms, "--sheet", given, *options, status=status)
    path = office.out / f"{lms}.csv"
    return said, table(path) if path.exists() else None


def test_canvas_gets_each_column_on_its_own_scale_and_keeps_what_is_held_back(term):
    said, rows = export(term, "canvas", CANVAS)
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz 1 (2)", "Exam (3)"],
        ["    Points Possible", "", "", "", "", "10.00", "100.00"],
        ["Quill, Ada", "4101", "", "ada", "A", "7.5", "80"],
        ["Moss, Ben", "4102", "", "ben", "A", "3.00", "50"],
        ["Reed, Cy", "4103", "", "cy", "B", "", "EX"],
    ]
    assert "exam fills 'Exam (3)', with 3 grades." in said
    assert "3 unsettled grades of first left out" in said
    assert "With no grade to send for 2 cells" in said
    assert "a row of their own in the sheet (1): dot" in said


def test_brightspace_gets_each_column(term):
    said, rows = export(term, "brightspace", BRIGHTSPACE, "--partial", status=0)
    assert rows == [
        ["OrgDefinedId", "Username", QUIZ_ITEM, EXAM_ITEM, "End-of-Line Indicator"],
        ["#1", "#ada", "15", "80", "#"],
        ["#2", "#ben", "6", "50", "#"],
    ]
    assert "do the same in Brightspace by hand (1): cy" in said


def test_moodles_gradebook_keeps_its_date_and_staff_are_told_the_scale(term):
    said, rows = export(term, "moodle", MOODLE)
    assert rows == [
        [*MOODLE_HEADER, *MOODLE_ITEMS, EXPORTED],
        ["Ada", "Quill", "", "ada@example.edu", "7.5", "40", "1790000000"],
        ["Ben", "Moss", "", "ben@example.edu", "3.00", "25", "1790000000"],
    ]
    assert "see that they are these in Moodle: Quiz 1 10; Exam 50." in said
    assert "Map from 'Email address' to 'useremail'" in said


def test_one_item_can_go_into_moodles_gradebook(term):
    term.run("export", "exam", "--to", "moodle", "--sheet", term.write("m.csv", MOODLE))
    assert [row[4] for row in table(term.out / "exam/moodle.csv")] == ["Exam (Real)", "40", "25"]


def test_of_two_columns_with_its_title_an_assignment_gets_neither(term):
    said, rows = export(term, "canvas", CANVAS.replace("Essay", "exam"))
    assert "exam: it could be 'exam (1)' or 'Exam (3)'." in said
    assert rows[0][5:] == ["Quiz 1 (2)"]


def test_of_two_assignments_with_its_title_a_column_gets_neither(term):
    term.run("scores", "first", "--title", "Exam")
    said, rows = export(term, "canvas", CANVAS)
    assert "exam: 'Exam (3)' could also be first." in said
    assert rows is None


def test_a_column_that_staff_choose_is_no_other_assignments(term):
    said, rows = export(term, "canvas", CANVAS, "--column", "exam=Quiz 1", status=0)
    assert [row[5:] for row in rows[:3]] == [["Quiz 1 (2)"], ["10.00"], ["8"]]
    assert "first: no column has its title or its name." in said


def test_a_column_that_takes_no_points_does_not_stop_the_others(term):
    sheet = BRIGHTSPACE.replace("Numeric MaxPoints:20", "PassFail")
    said, rows = export(term, "brightspace", sheet, status=0)
    assert re.search(r"first: .* is not graded in points", said)
    assert rows[0][2:-1] == [EXAM_ITEM]


@pytest.mark.full
@pytest.mark.parametrize(
    ("lms", "sheet", "columns", "refusal"),
    [
        ("canvas", MOODLE, [], "is not a sheet from Canvas"),
        ("moodle", CANVAS, [], "is not an export of Moodle's gradebook"),
        ("canvas", re.sub(r'"\w+, \w+",(\d+),,\w+', r"Zed \1,\1,,z\1", CANVAS), [], "No student"),
        ("canvas", CANVAS, ["Essay"], "bayes=Homework 1"),
        ("canvas", CANVAS, ["exma=Essay"], "Did you mean exam?"),
        ("canvas", CANVAS, ["exam=Essay", "first=Essay"], "cannot both go into"),
    ],
)
def test_a_wrong_sheet_or_choice_writes_nothing(term_once, lms, sheet, columns, refusal):
    said, rows = export(term_once, lms, sheet, *(f"--column={each}" for each in columns))
    assert refusal in said
    assert rows is None


def test_with_a_site_it_says_that_it_sends_the_present_grades(term):
    term.run("publish", "exam")
    term.run("mark", "exam", "ben", "points", 30)
    said, rows = export(term, "canvas", CANVAS)
    assert rows[3][-1] == "60"
    assert "as they stand now, whether or not they are published" in said
    assert "They see another grade on the site, until you publish again (1): ben" in said
    assert "None of these grades is published on the site." in said


@pytest.mark.full
@pytest.mark.parametrize(
    ("roster", "ids"),
    [
        ("student\nada", ["", "ada"]),
        ("student\ns417", ["s417", "s417"]),
        ("student,email\n417,ada@example.edu", ["417", "ada@example.edu"]),
        ("username,sid\nu7,417", ["417", "u7"]),
    ],
)
def test_with_no_sheet_each_id_stands_where_canvas_looks_for_it(tmp_path, roster, ids):
    office = new_course(tmp_path, roster)
    give(office, f"student,score\n{next(iter(office.links))},40\n")
    assert "Choose a new assignment" in office.run("export", "exam", "--to", "canvas")
    header, _, row = table(office.out / "exam/canvas.csv")
    assert header[2:] == ["SIS User ID", "SIS Login ID", "Section", "exam (out of 50)"]
    assert row[2:] == [*ids, "", "40"]


@pytest.mark.full
def test_on_the_site_staff_choose_the_columns_that_were_not_found(term):
    sheet = {"sheet": ("canvas.csv", CANVAS.replace("Exam", "Midterm"))}
    with still_site(term) as site:
        first = site.staff.do("/grades/", "export", sheet, target="canvas")
        chosen = {"column-exam": "Midterm (3)"}
        second = site.staff.do(site.staff.path_of(first), "columns", target="canvas", **chosen)
        file = site.staff.page(f"{site.staff.path_of(second)}canvas.csv")
    assert "Found no column for 1 assignment" in words(first)
    assert not re.findall(r"ltgrade [a-z]+|--[a-z]+|scratch", words(first) + words(second))
    assert '"Quill, Ada",4101,,ada,A,7.5,80' in file


@pytest.mark.full
def test_the_sites_totals_are_the_commands(term):
    with still_site(term) as site:
        downloaded = site.staff.get("/course/totals.csv").content
    term.totals()
    assert downloaded == (term.out / "totals.csv").read_bytes()

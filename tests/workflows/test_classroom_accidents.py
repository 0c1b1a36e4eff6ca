"""What can go wrong on the staff's side, end to end."""

import io
import json
import zipfile

import pytest
from downloads import packed, zip_bytes
from office import AREA, DICE, PERIMETER, SCORES, WORK, table

CRASH = """

@pytest.fixture
def broken():
    raise OSError("the staff's own slip")


@pytest.mark.exercise("area", points=0)
def test_crashes(student, broken):
    student.area(1, 1)
"""
UNPAID = """

@pytest.mark.exercise("area", points=0)
def test_unpaid(student, check):
    \"""A test for no points.\"""
    check.equal(student.area(1, 1), 1)
"""


def test_a_crashing_fixture_is_a_fault_and_nobody_scores_zero(office):
    original = (office.solution / "test_hidden.py").read_text()
    office.append("test_hidden.py", CRASH)
    assert "grader fault left 3 students" in office.grade(status=1)
    for row in office.rows().values():
        assert row["status"] == "grader_fault"
        assert row["score"] == row["area"] == row["dice_mean"] == row["final"] == ""
    assert "Graded 3 new" in office.grade(status=1)

    office.run("export", "mini", "--to", "canvas", status=1)
    assert len(table(office.folder / "canvas.csv")) == 2
    office.run("export", "--to", "totals", status=1)
    assert table(office.out / "totals.csv")[1][:6] == ["ada", "", "", "", "12", ""]
    office.run("export", "mini", "--to", "json", status=1)
    ada = json.loads((office.folder / "grades.json").read_text())["students"][0]
    assert ada["score"] is None and ada["final"] is None
    assert "the staff's own slip" in office.run("replay", "mini", "ada", "area", status=1)

    (office.solution / "test_hidden.py").write_text(original)
    assert "Nothing new to grade" in office.grade()
    assert office.column("score") == SCORES


def test_tests_that_do_not_import_leave_the_published_grades(office):
    office.append("test_hidden.py", "\nimport nothing_of_the_kind\n")
    assert "test_hidden.py" in office.grade(status=1)
    assert office.column("score") == SCORES


TYPOS = {
    "at collection": ("import numpy", "import nunpy"),
    "at run time": ("rng.uniform", "rng.unifrom"),
}


def grade_with_a_typo(office, when):
    right, wrong = TYPOS[when]
    office.edit("test_hidden.py", right, wrong)
    office.grade(status=1)
    office.edit("test_hidden.py", wrong, right)


@pytest.mark.parametrize("when", TYPOS)
def test_the_earlier_results_count_again_once_a_typo_is_taken_back(office, when):
    grade_with_a_typo(office, when)
    assert "Nothing new to grade" in office.grade()
    assert office.column("score") == SCORES


@pytest.mark.full
@pytest.mark.parametrize("when", TYPOS)
def test_only_work_that_came_with_the_typo_is_left_to_grade(office, when):
    office.write("inbox/dee.py", DICE)
    grade_with_a_typo(office, when)
    assert "Graded 1 new" in office.grade()
    assert office.column("score") == {**SCORES, "dee": "6"}


def test_marking_keeps_the_grades_while_the_tests_do_not_import(office):
    office.edit("test_hidden.py", *TYPOS["at collection"])
    office.grade(status=1)
    office.run("mark", "mini", "ada", "why", "1")
    assert office.column("score") == SCORES


def test_marking_says_that_faults_remain(office):
    office.edit("test_hidden.py", *TYPOS["at run time"])
    office.grade(status=1)
    assert "grader fault left 3 students" in office.run("mark", "mini", "ada", "why", "1")


def test_a_test_worth_nothing_runs_and_is_reported(office):
    office.append("test_hidden.py", UNPAID)
    office.grade()
    office.run("export", "mini", "--to", "json")
    students = json.loads((office.folder / "grades.json").read_text())["students"]
    outcomes = [row["result"]["exercises"][0]["tests"][-1]["outcome"] for row in students]
    assert outcomes == ["passed", "failed", "passed"]
    assert "A test for no points." in office.page("ben") and office.column("score") == SCORES


def test_every_kind_of_bad_submission_gets_its_row(office):
    link = io.BytesIO()
    with zipfile.ZipFile(link, "w") as archive:
        entry = zipfile.ZipInfo("mini.py")
        entry.create_system = 3
        entry.external_attr = 0o120777 << 16
        archive.writestr(entry, str(office.solution / "mini.py"))
    files = {
        "empty.py": b"",
        "corrupt.zip": zip_bytes({"mini.py": AREA})[:60],
        "other.zip": zip_bytes(packed({"hw2.py": AREA}, "hw2")),
        "zero.py": PERIMETER,
        "climber.zip": zip_bytes({"../../escaped.py": AREA}),
        "rooted.zip": zip_bytes({f"{office.root}/escaped.py": AREA}),
        "linked.zip": link.getvalue(),
        "bomb.zip": zip_bytes({f"{n}.py": bytes(2**20) for n in range(101)}),
        "two/first.py": AREA + DICE,
        "two/second.py": PERIMETER + DICE,
        "littered/mini.py": WORK["ada"],
        "littered/._mini.py": b"\x00\x05",
        "littered/.ipynb_checkpoints/mini-checkpoint.py": PERIMETER,
        "littered/.git/hook.py": PERIMETER,
        "__MACOSX/._ada.py": b"\x00\x05",
        "notes.txt": b"Mark by Friday.",
    }
    for name, content in files.items():
        office.write(f"inbox/{name}", content)
    said = office.grade("inbox", "--roster", office.write("roster.csv", "student\nada\nabsent\n"))
    assert office.column("status") == {
        **dict.fromkeys([*WORK, "zero", "two", "littered"], "graded"),
        **dict.fromkeys(["climber", "rooted", "linked", "bomb"], "refused"),
        **{"empty": "empty", "corrupt": "corrupt", "other": "wrong_assignment"},
        "absent": "missing",
    }
    rows = office.rows()
    assert rows["zero"]["final"] == "0" and rows["littered"]["final"] == "10"
    assert all(
        row["reason"] and not row["final"] for row in rows.values() if row["status"] != "graded"
    )
    assert "first.py" in rows["two"]["flags"] and "second.py" in rows["two"]["flags"]
    assert (
        "Ignored: notes.txt" in said and "notes.txt" in (office.folder / "report.html").read_text()
    )
    assert not list(office.root.parent.parent.rglob("escaped.py"))


def test_odd_ids_stay_opaque_and_odd_text_stays_text(new_class):
    office = new_class
    ordinary = ["00417", "417", "ab_12", "Quill, Zoë [2]", "ada"]
    hostile = ["ADA", "=cmd|' calc'!A0", "<script>alert(1)", "\x1b[2Jx", "a*", "nul", "-rf"]
    for student in ordinary + hostile:
        office.write(f"inbox/{student}/mini.py", WORK["cy"])
    noisy = b"def area(w, h):\n    print('\\x1b[2J')\n    raise ValueError('<script>\\x1b[2J')\n"
    office.write("inbox/noisy/mini.py", noisy)
    roster = office.write("roster.csv", "student,name\nnoisy,@SUM(A1)<script>alert(2)\n")
    said = office.grade("inbox", "--roster", roster) + office.run("replay", "mini", "noisy", "area")
    said += office.run("mark", "mini", "'=cmd|' calc'!A0", "why", "1", "--comment", "<script>al")
    office.run("mark", "mini", "00417", "why", "2")

    assert "\x1b" not in said and "\\x1b[2J" in said
    finals = office.column("final")
    assert (finals["00417"], finals["417"], finals["'=cmd|' calc'!A0"]) == ("6", "4", "5")
    cells = [cell for row in table(office.folder / "grades.csv") for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@")) or "\x1b" in cell]
    pages = list((office.folder / "feedback").iterdir())
    assert len({page.name.casefold() for page in pages}) == len(ordinary + hostile) + 1
    assert {f"{student}.html" for student in ordinary} < {page.name for page in pages}
    assert not [page for page in pages if "<script>" in page.read_text()]
    assert "<script>al" not in (office.folder / "report.html").read_text()


def test_students_cannot_read_the_gradebook_or_each_other(office):
    spy = "import io\ndef area(w, h):\n    io.FileIO({!r}).read(1)\n    return w * h\n"
    targets = {"book": office.out / "gradebook.sqlite", "peer": office.inbox / "ada.py"}
    for student, path in targets.items():
        office.write(f"inbox/{student}.py", spy.format(str(path)))
    office.grade("inbox", "--isolation", "plain")
    assert [office.column("score")[student] for student in targets] == ["4", "4"]
    office.grade()
    assert [office.column("score")[student] for student in targets] == ["0", "0"]

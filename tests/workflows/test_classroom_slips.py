"""What staff get wrong in their first week."""

import shutil

import pytest
from office import WORK

from autograder.handed_in.packing import pack
from autograder.workflows.grading import standings


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("grade inbox mini", "The assignment comes first: ltgrade grade mini inbox"),
        ("grade solutions/mini/ inbox", "Did you mean mini?"),
        ("grade mnii mini", "Did you mean mini?"),
        ("verify Mini.py", "Did you mean mini?"),
        ("grade week9 inbox", "go to its folder or give --course"),
        ("grade mini inbox/ada.py inbox/ben.py", "Give the folder that holds the files"),
        ("grade mini .", "the course's own solutions"),
        ("grade mini solutions", "the course's own solutions"),
        ("grade mini inbox --out course.toml", "--out takes the folder"),
        ("mark mini ada 3", "`ada final 3`"),
    ],
)
def test_a_slip_gets_its_remedy_and_changes_nothing(office, command, words):
    assert words in office.run(*command.split(), status=1)
    office.run("export", "mini", "--to", "csv")
    assert office.column("final") == {"ada": "10", "ben": "6", "cy": "4"}


def test_every_folder_of_a_course_shares_its_gradebook(office):
    office.run("mark", "mini", "ben", "final", "9", cwd=office.solution)
    assert "Nothing new" in office.run("grade", "mini", ".", cwd=office.inbox)
    assert office.column("final")["ben"] == "9"
    assert not (office.inbox / "grades").exists()
    said = office.run("history", "mini", "--out", "grades", cwd=office.inbox, status=1)
    assert "no gradebook" in said


def test_uploads_that_kept_their_name_are_not_merged_into_one_student(office):
    office.write("up/mini-submission.zip", pack("mini", "mini.py", {"mini.py": WORK["ada"]}))
    second = office.write(
        "up/mini-submission (1).zip", pack("mini", "mini.py", {"mini.py": WORK["ben"]})
    )
    assert "Rename each upload to <student>.zip" in office.grade("up", status=1)
    second.unlink()
    assert "filed under the student id 'up'" in office.grade("up")


def test_a_date_and_time_need_no_quotes(office):
    office.deadline("2026-03-01 23:59:00")
    office.run("received", "mini", "ada", "2026-03-02", "09:00")
    assert office.column("final")["ada"] == "9"
    office.run("extend", "mini", "ada", "2026-03-02", "10:00")
    assert office.column("final")["ada"] == "10"


@pytest.mark.parametrize(("command", "heading"), [("received", "time"), ("extend", "until")])
@pytest.mark.parametrize(("other", "read"), [("14/03", "2026-03-02"), ("03/14", "2026-02-03")])
def test_one_date_settles_the_order_of_a_sheet(office, command, heading, other, read):
    sheet = f"student,{heading}\nada,02/03/2026 09:00\n"
    office.write("sheet.csv", sheet)
    assert "day or the month" in office.run(command, "mini", "--sheet", "sheet.csv", status=1)
    office.write("sheet.csv", f"{sheet}ben,{other}/2026 09:00\n")
    office.run(command, "mini", "--sheet", "sheet.csv")
    assert f"{read} 09:00" in office.run("history", "mini", "ada")


def test_export_takes_a_new_folder_and_a_capital(office):
    office.run("export", "mini", "--to", "Canvas", "--output", "new/folder/", "--partial")
    assert (office.root / "new/folder/canvas.csv").is_file()


def test_short_help(office):
    assert "SUBMISSIONS" in office.run("grade", "-h")


def test_pages_follow_the_templates_and_the_version(office, tmp_path, monkeypatch, request):
    request.addfinalizer(standings.design.cache_clear)

    def rewritten():
        standings.design.cache_clear()
        before = office.stamps()
        office.run("export", "mini", "--to", "csv")
        return len(office.stamps().items() - before.items())

    rewritten()
    monkeypatch.setattr(standings, "PACKAGE", shutil.copytree(standings.PACKAGE, tmp_path / "r"))
    assert rewritten() == 0
    (tmp_path / "r/reports/templates/base.css").write_text("p { color: red }")
    assert rewritten() == 4
    monkeypatch.setattr(standings, "__version__", "1000")
    assert rewritten() == 4

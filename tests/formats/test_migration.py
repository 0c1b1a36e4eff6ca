"""v1-term/ holds a made-up term that release 1 graded, and all that release 1 wrote from it."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from office import Office, table

TERM = Path(__file__).parent / "v1-term"
BACKUP = "gradebook-version-1.sqlite"
UNCHANGED = ["by_name", "worksheet", "new_ids"]


@pytest.fixture
def office(tmp_path):
    return Office(shutil.copytree(TERM, tmp_path / "course"))


def dump(path):
    with closing(sqlite3.connect(path)) as book:
        return list(book.iterdump())


@pytest.mark.parametrize("name", UNCHANGED)
def test_the_grades_and_exports_are_the_same_bytes(office, name):
    assert "moved" not in office.run("export", name, "--to", "canvas", "--partial")
    written = (office.out / name / "grades.csv").read_bytes()
    assert written == (TERM / "written" / f"{name}-grades.csv").read_bytes()


def test_the_canvas_files_are_the_same_but_for_ids_that_canvas_would_not_know(office):
    for name in UNCHANGED:
        office.run("export", name, "--to", "canvas", "--partial")
    for name in ("by_name", "new_ids"):
        assert table(office.out / name / "canvas.csv") == table(TERM / f"written/{name}-canvas.csv")
    # Release 1 sent Moodle's numbers as SIS ids. These students are known from another assignment.
    assert [row[1] for row in table(office.out / "worksheet/canvas.csv")[2:]] == [
        "4101",
        "4102",
        "4103",
    ]


def test_the_moodle_worksheet_is_the_same(office):
    office.run("export", "worksheet", "--to", "moodle", "--sheet", "worksheet.csv", "--partial")
    assert table(office.out / "worksheet/moodle.csv") == table(
        TERM / "written/worksheet-moodle.csv"
    )


@pytest.mark.parametrize("name", [*UNCHANGED, "best"])
def test_the_history_is_the_same_below_the_downloads(office, name):
    assert office.run("history", name).endswith((TERM / f"written/{name}-history.txt").read_text())


def test_each_corrected_grade_is_listed_and_the_other_totals_are_the_same(office):
    said = office.run("export", "--to", "totals")
    assert "moved in best:\n  eve: final 10 -> 5\n" in said
    assert "moved in namesakes:\n  s1: score 4 -> 10, final 5 -> 10\n" in said
    old, new = (
        {tuple(row[:9]) for row in table(path / "totals.csv")}
        for path in (TERM / "written", office.out)
    )
    assert sorted(row[0] for row in old - new) == ["eve", "s1"]
    assert sorted((row[0], row[7]) for row in new - old) == [
        ("eve", "5"),
        ("s1", "10"),
        ("s2", "5"),
    ]


def test_change_numbers_keep_their_meaning(office):
    assert "00417: final 11.5 -> 10" in office.run("undo", "by_name", 2)


def test_the_old_gradebook_is_kept_first_and_in_private(office):
    before = dump(office.out / "gradebook.sqlite")
    assert f"kept as {BACKUP}" in office.run("history", "best")
    assert dump(office.out / BACKUP) == before
    assert (office.out / BACKUP).stat().st_mode & 0o777 == 0o600
    assert "Upgraded" not in office.run("history", "best")


# Kills itself before the nth statement of the migration. With a small cache, pages reach the disk.
KILLED = """
import itertools, os, pathlib, sqlite3, sys
from autograder.gradebook.opening import open_book
numbers, connect = itertools.count(1), sqlite3.connect
def traced(*arguments, **options):
    book = connect(*arguments, **options)
    book.execute("PRAGMA cache_size = 2")
    book.set_trace_callback(lambda _: next(numbers) == int(sys.argv[1]) and os.kill(os.getpid(), 9))
    return book
sqlite3.connect = traced
with open_book(pathlib.Path("grades")):
    print(next(numbers) - 1)
"""


def test_kill_9_during_the_migration_loses_nothing(office, tmp_path):
    def migrate(office, kill_at):
        command = [sys.executable, "-c", KILLED, str(kill_at)]
        return subprocess.run(command, cwd=office.root, capture_output=True, text=True)

    calm = Office(shutil.copytree(TERM, tmp_path / "calm"))
    before, statements = dump(office.out / "gradebook.sqlite"), int(migrate(calm, 0).stdout)
    for kill_at in [*range(3, statements, statements // 12), statements]:
        killed = Office(shutil.copytree(TERM, tmp_path / str(kill_at)))
        assert migrate(killed, kill_at).returncode == -signal.SIGKILL
        if killed.sql("PRAGMA user_version") == [(1,)]:
            assert dump(killed.out / "gradebook.sqlite") == before
        assert killed.totals() == calm.totals()
        assert dump(killed.out / BACKUP) == before

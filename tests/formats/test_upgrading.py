"""An upgrade is made whole or not at all, whatever goes wrong meanwhile."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from office import BIN, Office

from autograder.gradebook import opening
from autograder.gradebook.store.database import connect

SAMPLES = Path(__file__).parent
VERSIONS = {"v1-term": 1, "v2": 2, "v3-term": 3}


def copy_of(sample, folder):
    return Office(shutil.copytree(SAMPLES / sample, folder))


@pytest.fixture
def office(tmp_path):
    return copy_of("v3-term", tmp_path / "course")


def dump(office, file="gradebook.sqlite"):
    with closing(sqlite3.connect(office.out / file)) as book:
        return list(book.iterdump())


def outcome(office):
    """The totals, and the grades that students see."""
    totals = office.totals()
    return totals, office.sql("SELECT change, person, digest FROM published_grades ORDER BY id")


@pytest.mark.parametrize("sample", VERSIONS)
def test_the_old_gradebook_is_kept_first_and_in_private(sample, tmp_path):
    office = copy_of(sample, tmp_path / "course")
    backup = f"gradebook-version-{VERSIONS[sample]}.sqlite"
    before = dump(office)
    assert f"kept as {backup}" in office.run("people")
    assert dump(office, backup) == before
    assert (office.out / backup).stat().st_mode & 0o777 == 0o600
    assert "Upgraded" not in office.run("people")


@pytest.mark.parametrize("sample", VERSIONS)
def test_an_upgraded_gradebook_has_the_schema_of_a_new_one(sample, tmp_path):
    schema = "SELECT type, name, tbl_name, sql FROM sqlite_master ORDER BY name"
    office = copy_of(sample, tmp_path / "course")
    office.run("people")
    with opening.open_book(tmp_path / "new", create=True) as new:
        assert office.sql(schema) == list(map(tuple, new.execute(schema)))


@pytest.mark.parametrize("policy", [None, "version = ", 'version = 1\n[defaults]\natempt = "best"'])
def test_the_upgrade_waits_for_a_policy_that_can_be_read(office, policy):
    before = dump(office)
    (office.root / "policy.toml").unlink()
    if policy:
        office.write("policy.toml", policy)
    said = office.run("people", status=1)
    assert "cannot be upgraded without the policy" in said
    assert "policy.toml" in said
    assert dump(office) == before


def test_a_full_disk_leaves_the_old_gradebook(office, monkeypatch):
    def with_little_room(path):
        book = connect(path)
        (pages,) = book.execute("PRAGMA page_count").fetchone()
        book.execute(f"PRAGMA max_page_count = {pages + 20}")
        return book

    before = dump(office)
    monkeypatch.setattr(opening, "connect", with_little_room)
    assert "Check that the disk has room" in office.run("people", status=1)
    assert dump(office) == before


@pytest.mark.full
def test_commands_that_start_at_once_upgrade_once(office, tmp_path):
    before = dump(office)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    commands = [
        subprocess.Popen([BIN / "ltgrade", "people"], cwd=office.root, **pipes) for _ in range(3)
    ]
    said = "".join(command.communicate()[0] for command in commands)
    assert [command.returncode for command in commands] == [0, 0, 0]
    assert said.count("Upgraded") == 1
    assert dump(office, "gradebook-version-3.sqlite") == before
    assert outcome(office) == outcome(copy_of("v3-term", tmp_path / "calm"))


# Kills itself before the nth statement of the upgrade. With a small cache, pages reach the disk.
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


@pytest.mark.parametrize(
    ("sample", "kills"),
    [
        ("v3-term", 1),
        pytest.param("v1-term", 4, marks=pytest.mark.full),
        pytest.param("v3-term", 4, marks=pytest.mark.full),
    ],
)
def test_kill_9_during_the_upgrade_loses_nothing(sample, kills, tmp_path):
    def upgrade(office, kill_at):
        command = [sys.executable, "-c", KILLED, str(kill_at)]
        return subprocess.run(command, cwd=office.root, capture_output=True, text=True)

    version = VERSIONS[sample]
    calm = copy_of(sample, tmp_path / "calm")
    before = dump(calm)
    commit = int(upgrade(calm, 0).stdout) - 1
    expected = outcome(calm)
    for kill_at in {commit * number // kills for number in range(1, kills + 1)}:
        killed = copy_of(sample, tmp_path / str(kill_at))
        assert upgrade(killed, kill_at).returncode == -signal.SIGKILL
        assert dump(killed) == before
        assert outcome(killed) == expected
        assert dump(killed, f"gradebook-version-{version}.sqlite") == before

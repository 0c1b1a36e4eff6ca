"""`backup` and `restore`, and the backups that the site makes by itself."""

import errno
import json
import shutil
import sqlite3
import stat
import subprocess
import zipfile
from contextlib import closing
from datetime import datetime, timedelta, timezone
from types import SimpleNamespace

import pytest
import time_machine
from classes import enrol, invite, signs_in
from hypothesis import given
from hypothesis import strategies as st
from office import POLICY, Office
from serving import links_in

from autograder.course import find_course
from autograder.course.scaffold import write_git_ignore
from autograder.errors import UserError
from autograder.gradebook.opening import open_book
from autograder.gradebook.site import jobs, mail_server
from autograder.workflows.site.life import archive, backup, daily
from autograder.workflows.site.starting import start_site

RECORD = "ltgrade-backup.json"
BOOK = "grades/gradebook.sqlite"
NOON = datetime(2027, 3, 1, 12, tzinfo=timezone.utc)


def restored(office, file="../b.zip"):
    office.said = office.run("restore", file, "../again")
    return Office(office.root.parent / "again")


def round_trip(office):
    office.run("backup", "../b.zip")
    return restored(office)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def contents(path):
    with zipfile.ZipFile(path) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


@pytest.fixture(scope="module")
def whole(graded_once, tmp_path_factory):
    """The file of a backup."""
    office = Office(shutil.copytree(graded_once, tmp_path_factory.mktemp("whole") / "course"))
    office.run("backup", "../b.zip")
    return office.root.parent / "b.zip"


def altered(whole, folder, files=(), **record):
    found = contents(whole) | dict(files)
    listed = {"files": sorted(found.keys() - {RECORD})}
    found[RECORD] = json.dumps(json.loads(found[RECORD]) | listed | record)
    with zipfile.ZipFile(folder / "altered.zip", "w") as packed:
        for name, content in found.items():
            packed.writestr(name, content)
    return folder / "altered.zip"


def refusal(path, folder):
    """What `restore` says, once it is shown to have left nothing."""
    before = sorted(folder.rglob("*"))
    said = Office(folder).run("restore", path, "new/course", status=1)
    assert sorted(folder.rglob("*")) == before
    return said


def test_a_restored_course_has_the_same_grades_and_pages(office):
    office.run("mark", "mini", "ada", "why", "2", "--comment", "Neat.")
    again = round_trip(office)
    assert again.rows() == office.rows()
    assert again.page("ada") == office.page("ada")
    assert (again.root / ".ltgrade-secret").read_bytes() == find_course(
        office.root
    ).secret() + b"\n"


def test_only_the_owner_can_read_a_backup_and_what_is_private_in_it(whole, tmp_path):
    Office(tmp_path).run("restore", whole, "new")
    private = (whole, tmp_path / "new" / BOOK, tmp_path / "new/.ltgrade-secret")
    assert [*map(mode, private), mode(tmp_path / "new/grades")] == [0o600, 0o600, 0o600, 0o700]


@pytest.mark.full
def test_a_policy_from_outside_the_course_comes_along(office):
    outside = office.write("../rules/late.toml", f"{POLICY}deadline = 2026-03-01 12:00:00\n")
    office.run("export", "mini", "--to", "csv", "--policy", outside)
    office.run("received", "mini", "ada", "2026-03-01 15:00")
    office.run("backup", "../b.zip")
    outside.unlink()
    assert restored(office).column("final")["ada"] == "9"  # 10, less 10%


@pytest.mark.full
def test_the_handouts_and_the_files_of_a_waiting_job_come_along(office):
    kept = ["dist/mini.zip", "dist/.variants/mini/1.zip", "grades/.incoming/a1/download/new.zip"]
    left = ["dist/mini/ada.zip", "grades/.incoming/b2/download/old.zip", "grades/.mail-password"]
    for name in kept + left:
        office.write(name, name)
    with open_book(office.out) as book:
        jobs.add_job(book, "mini", jobs.GRADE, folder="a1")
    again = round_trip(office)
    assert [name for name in kept + left if (again.root / name).exists()] == kept


def test_no_link_works_in_a_restored_course_and_staff_are_told_what_to_do(office):
    enrol(office, "ada,Ada Quill,ada@example.edu")
    links = invite(office) | links_in(office.run("invite", "--staff", "Tam"))
    office.run("backup", "../b.zip")
    office.run("invite", "ada", "--revoke")
    again = restored(office)
    assert [signs_in(again, link) for link in links.values()] == [None, None]
    assert "Ended 2 sign-in links" in office.said
    assert "still on the staff: Tam." in office.said
    assert signs_in(again, invite(again)["ada"])


@pytest.mark.full
def test_a_restored_course_sends_no_mail(office):
    with open_book(office.out) as book:
        mail_server.put_server(book, mail_server.Server("127.0.0.1", 25, "a@example.edu", ""))
    with open_book(round_trip(office).out) as book:
        assert not mail_server.is_on(book)
    assert "Mail is off" in office.said


def test_a_folder_that_is_not_empty_is_refused(whole, tmp_path):
    Office(tmp_path).write("new/course/notes.txt", "Mine.")
    assert "is not empty" in refusal(whole, tmp_path)


@pytest.mark.full
def test_the_current_folder_can_be_restored_into(whole, tmp_path):
    here = Office(tmp_path)
    here.run("restore", whole, ".")
    assert here.column("score") == {"ada": "10", "ben": "6", "cy": "4"}


@pytest.mark.parametrize("name", ["../../out.py", "solutions/../../../out.py", "..\\out.py", "C:x"])
def test_a_path_that_leaves_the_folder_is_refused(whole, tmp_path, name):
    assert "leads out of" in refusal(altered(whole, tmp_path, {name: "x"}), tmp_path)


def test_an_absolute_path_is_refused(whole, tmp_path):
    path = altered(whole, tmp_path, {str(tmp_path / "out.py"): "x"})
    assert "leads out of" in refusal(path, tmp_path)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("UPDATE assignments SET policy = '../../policy.toml'", "leads out of"),
        ("PRAGMA user_version = 99", "newer ltgrade"),
        ("PRAGMA user_version = 0", "is damaged"),
    ],
)
def test_a_gradebook_that_cannot_be_used_is_refused(whole, tmp_path, change, said):
    (file := tmp_path / "book").write_bytes(contents(whole)[BOOK])
    with closing(sqlite3.connect(file, isolation_level=None)) as book:
        book.execute(change)
    assert said in refusal(altered(whole, tmp_path, {BOOK: file.read_bytes()}), tmp_path)


def test_a_newer_format_is_refused(whole, tmp_path):
    assert "newer ltgrade" in refusal(altered(whole, tmp_path, version=2), tmp_path)


def test_a_backup_that_is_cut_short_is_called_damaged(whole, tmp_path):
    (tmp_path / "cut.zip").write_bytes(whole.read_bytes()[:-200])
    assert "is damaged" in refusal("cut.zip", tmp_path)


@pytest.mark.parametrize("content", [b"", b"student,name\n", b"PK\5\6" + bytes(18)])
def test_another_file_is_not_taken_for_a_backup(tmp_path, content):
    (tmp_path / "other.zip").write_bytes(content)
    assert "is not a backup" in refusal("other.zip", tmp_path)


@given(place=st.integers(0, 10_000), bit=st.integers(0, 7))
def test_a_flipped_bit_is_refused_or_changes_no_file(tmp_path_factory, place, bit):
    folder = tmp_path_factory.mktemp("flipped")
    sources = {"course.toml": b"version = 1\n", "solutions/a/a.py": b"x = 1\n"}
    with (path := folder / "b.zip").open("wb") as file:
        archive.write_archive(file, "Title", sources, [])
    content = bytearray(path.read_bytes())
    content[place % len(content)] ^= 1 << bit
    path.write_bytes(content)
    try:
        with archive.open_archive(path) as (packed, record):
            archive.unpack(path, packed, record, folder)
    except UserError:
        return
    assert {name: (folder / name).read_bytes() for name in sources} == sources


def test_a_full_disk_leaves_the_last_backup_and_nothing_else(office, whole, monkeypatch):
    def fill(file, *arguments):
        file.write(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    shutil.copy(whole, office.write("../kept/b.zip", ""))
    monkeypatch.setattr(backup, "write_archive", fill)
    assert "No space left" in office.run("backup", "../kept/b.zip", status=1)
    kept = {path.name: path.read_bytes() for path in (office.root / "../kept").iterdir()}
    assert kept == {"b.zip": whole.read_bytes()}


@pytest.mark.parametrize(
    ("file", "said"),
    [
        (BOOK, "is not a backup"),
        ("solutions/mini/b.zip", "may reach students"),
        ("grades", "is a folder"),
        ("nowhere/b.zip", "There is no folder"),
    ],
)
def test_a_backup_is_not_written_where_it_would_do_harm(office, file, said):
    assert said in office.run("backup", file, status=1)


@pytest.mark.full
def test_git_leaves_out_a_backup_of_any_name_and_no_backup_holds_another(office):
    write_git_ignore(office.root)
    look_at(office, NOON)
    office.run("backup", "week [3].zip")
    shutil.copy(office.root / "week [3].zip", office.solution / "backup.zip")
    office.run("backup", "backup-2.zip")
    subprocess.run(["git", "init", "-q"], cwd=office.root, check=True)
    status = ["git", "status", "--porcelain", "--untracked-files=all"]
    assert b".zip" not in subprocess.check_output(status, cwd=office.root)
    assert [name for name in contents(office.root / "backup-2.zip") if ".zip" in name] == []


@pytest.mark.full
@pytest.mark.parametrize("option", [("--course", "course"), ("--out", "course/grades")])
def test_from_another_folder_either_option_finds_the_whole_course(office, option):
    office.run("backup", "b.zip", *option, cwd=office.root.parent)
    assert {BOOK, "solutions/mini/mini.py"} <= contents(office.root / "../b.zip").keys()


def look_at(office, time):
    """Let the site see whether a backup is due, and list the times of those that it then has."""
    with time_machine.travel(time, tick=False):
        daily.back_up_if_due(find_course(office.root), office.out)
    return [each.made_at for each in daily.kept_backups(office.out)]


def test_the_site_backs_up_once_a_day_and_only_after_a_change(office):
    day = timedelta(days=1)
    assert look_at(office, NOON) == [NOON]
    office.append("mini.py", "# Changed.\n")
    assert look_at(office, NOON + day / 2) == [NOON]
    assert look_at(office, NOON + day) == [NOON + day, NOON]
    assert look_at(office, NOON + 3 * day) == [NOON + day, NOON]


@pytest.mark.full
def test_a_mark_is_a_change_and_a_restart_is_none(office):
    def restart():
        with open_book(office.out) as book:
            start_site(book, "http://127.0.0.1:8000")

    restart()
    look_at(office, NOON)
    restart()
    assert len(look_at(office, NOON + timedelta(days=2))) == 1
    office.run("mark", "mini", "ada", "why", "2")
    assert len(look_at(office, NOON + timedelta(days=3))) == 2


def pretend_to_have(office, times, size=0):
    for time in times:
        office.write(f"grades/site-backups/backup-{time:%Y-%m-%d-%H%M%S}.zip", bytes(size))


def test_many_backups_in_one_day_do_not_displace_those_of_the_days_before(office):
    days = [NOON - timedelta(days=number) for number in range(1, 20)]
    minutes = [NOON - timedelta(minutes=number) for number in range(1, 20)]
    pretend_to_have(office, days + minutes)
    daily.ask_for_backup(office.out)
    assert look_at(office, NOON) == [NOON, *minutes[:2], *days[:6]]


def with_room(monkeypatch, office, size):
    """Pretend that the disk has `size` for the backups and for all that is to come."""

    def usage(path):
        return SimpleNamespace(free=size - sum(b.size for b in daily.kept_backups(office.out)))

    monkeypatch.setattr(shutil, "disk_usage", usage)


def test_a_disk_without_room_is_reported_until_a_backup_is_made(office, monkeypatch):
    old = [NOON - timedelta(days=2), NOON - timedelta(days=3)]
    pretend_to_have(office, old, size=1000)
    with_room(monkeypatch, office, 100_000_000)
    assert look_at(office, NOON) == old
    assert "The last backup failed. A backup needs 20" in daily.backup_problem(office.out)
    monkeypatch.undo()
    assert (look_at(office, NOON), daily.backup_problem(office.out)) == ([NOON, *old], "")


@pytest.mark.full
def test_the_oldest_backup_makes_room_for_a_new_one(office, monkeypatch):
    old = [NOON - timedelta(days=number) for number in (2, 3, 4)]
    pretend_to_have(office, old, size=1_000_000)
    needed = backup.room_needed(find_course(office.root), office.out)
    with_room(monkeypatch, office, needed + 2_500_000)
    assert look_at(office, NOON) == [NOON, *old[:2]]

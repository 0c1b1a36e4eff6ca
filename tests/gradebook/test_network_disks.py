"""A gradebook on a network file system is safe or refused. The table of mounts is made up."""

import shutil
from types import SimpleNamespace

import psutil
import pytest
from office import MINICOURSE, SCORES, WORK, Office

from autograder.gradebook.opening import open_book
from autograder.gradebook.store.database import Busy
from autograder.gradebook.store.journal import network_disk
from autograder.gradebook.store.settings import get_setting, put_setting
from autograder.workflows.site.starting import start_site

ROLLBACK = 1
WRITE_AHEAD = 2


@pytest.fixture
def mount(monkeypatch):
    table = [SimpleNamespace(mountpoint="/", fstype="ext4", opts="rw")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: table)

    def add(folder, kind, options="rw,local_lock=none"):
        table.append(SimpleNamespace(mountpoint=str(folder), fstype=kind, opts=options))
        network_disk.cache_clear()

    yield add
    network_disk.cache_clear()


@pytest.fixture
def home(tmp_path):
    return Office(shutil.copytree(MINICOURSE, tmp_path / "home/course"))


def journal_of(out):
    """SQLite's header says at this byte which journal the file keeps."""
    return (out / "gradebook.sqlite").read_bytes()[18]


def test_grading_from_files_works_in_an_nfs_home_with_no_write_ahead_log(home, mount):
    mount(home.root.parent, "nfs4")
    for student, code in WORK.items():
        home.write(f"inbox/{student}.py", code)
    home.grade()
    assert (home.column("score"), journal_of(home.out)) == (SCORES, ROLLBACK)


def test_a_log_that_a_crash_left_there_is_folded_in(tmp_path, mount):
    with open_book(tmp_path / "local", create=True) as book:
        put_setting(book, "last", "kept")
        crashed = shutil.copytree(tmp_path / "local", tmp_path / "nfs")
    (crashed / "gradebook.sqlite-shm").unlink()
    mount(crashed, "nfs")
    with open_book(crashed) as book:
        assert get_setting(book, "last") == "kept"
    assert [path.name for path in crashed.glob("gradebook*")] == ["gradebook.sqlite"]
    assert journal_of(crashed) == ROLLBACK


def test_two_commands_can_have_it_open_there(tmp_path, mount):
    mount(tmp_path, "nfs")
    with open_book(tmp_path, create=True) as first, open_book(tmp_path) as second:
        put_setting(first, "last", "seen")
        assert get_setting(second, "last") == "seen"


def test_a_command_keeps_out_while_the_file_server_uses_the_log(tmp_path, mount, monkeypatch):
    monkeypatch.setattr("autograder.gradebook.store.database._WAIT_SECONDS", 0)
    with open_book(tmp_path, create=True):
        mount(tmp_path, "nfs")
        with pytest.raises(Busy), open_book(tmp_path):
            pass


def test_the_site_is_refused_there_with_the_reason(home, mount):
    mount(home.root.parent, "nfs4")
    said = home.run("serve", "--port", 0, status=1)
    assert "network file system (nfs4)" in said
    assert "--out" in said
    assert not home.out.exists()


def test_a_gradebook_that_was_moved_to_a_local_disk_is_served_with_the_log(tmp_path, mount):
    mount(tmp_path / "nfs", "nfs")
    with open_book(tmp_path / "nfs", create=True):
        pass
    with open_book(moved := (tmp_path / "nfs").rename(tmp_path / "nfs-no-more")) as book:
        start_site(book, "http://localhost")
    assert journal_of(moved) == WRITE_AHEAD


@pytest.mark.parametrize(
    ("kind", "options"),
    [("nfs", "rw,nolock"), ("nfs4", "local_lock=all"), ("cifs", "nobrl"), ("fuse.sshfs", "rw")],
)
def test_a_disk_whose_locks_stay_on_one_machine_is_refused(home, mount, kind, options):
    mount(home.root, kind, options)
    assert "locks do not reach" in home.run("invite", "--staff", "Tam", status=1)
    assert not home.out.exists()


def test_the_nearest_and_latest_mount_counts(tmp_path, mount):
    mount(tmp_path / "home", "autofs")
    mount(tmp_path / "home", "nfs4")
    mount(tmp_path / "home/scratch", "xfs")
    folders = ("home/ada", "home/scratch/ada", "homework")
    assert [bool(network_disk(tmp_path / each)) for each in folders] == [True, False, False]

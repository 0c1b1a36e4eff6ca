"""A child cannot pass its quota, or leave anything behind. Each guard has a control."""

import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from rig import CONFINED, bundle, script, some_in_full
from serving import wait_for

from autograder.engine import temporary
from autograder.engine.confinement import quota
from autograder.engine.confinement.isolation import PLAIN, Isolation
from autograder.engine.workers.worker import Worker

CALLS = bundle('@exercise("f", points=1)\ndef test_f(student):\n    student.f()', {"f": 1})
IMPORTS = "import ctypes, io, mmap, os, posix, tempfile, time\nKEPT = []\n"
QUARTER = quota.Room().size // 4


@pytest.fixture(scope="module")
def place():
    """A folder on the machine's usual file system, though TMPDIR may be in memory."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o711)
        yield Path(folder)


def worker_in(place, level):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", str(place))
        return Worker(CALLS, Isolation(level))


@pytest.fixture(scope="module", params=[*CONFINED, PLAIN])
def worker(request, place):
    with worker_in(place, request.param) as started:
        yield started


def work(body, top=""):
    return script(f"{IMPORTS}{top}\ndef f():\n    {body}\n")


def result_of(worker, body, top=""):
    return worker.grade(work(body, top)).result.exercises[0].tests[0]


# Each takes a quarter of the quota, `n` times. Sparse files count in full.
QUARTERS = {
    "files": f"[open(str(i), 'w').truncate({QUARTER}) for i in range(n)]",
    "files elsewhere": f"[open(f'/tmp/{{i}}', 'w').truncate({QUARTER}) for i in range(n)]",
    "empty files": f"[open(str(i), 'w').close() for i in range(n * {quota.FILES // 4})]",
    "removed files": (
        "KEPT.extend(tempfile.TemporaryFile() for _ in range(n)); "
        f"[each.truncate({QUARTER}) for each in KEPT]"
    ),
}


@pytest.mark.parametrize("kind", some_in_full(QUARTERS, "empty files"))
def test_passing_the_quota(worker, kind):
    assert result_of(worker, f"n = 1; {QUARTERS[kind]}").outcome == "passed"
    refused = result_of(worker, f"n = 5; {QUARTERS[kind]}")
    assert refused.reason == "Your code wrote more than the limit of 256 MB or 10,000 files."


def test_one_file_cannot_pass_the_quota_for_a_moment(worker):
    grow = "file = open('a', 'w'); file.truncate({}); file.truncate(0)"
    assert result_of(worker, grow.format(3 * QUARTER)).outcome == "passed"
    assert "File too large" in result_of(worker, grow.format(5 * QUARTER)).detail.message


def test_code_that_would_tidy_up_afterwards_is_stopped_meanwhile(worker):
    hold = f"n = {{}}; {QUARTERS['files'].replace('{', '{{')}; time.sleep({{}}); "
    hold += "[os.remove(name) for name in os.listdir()]"
    assert result_of(worker, hold.format(3, 0.3)).outcome == "passed"
    assert quota.EXCEEDED in result_of(worker, hold.format(5, 5)).reason


def test_files_that_only_a_mapping_holds_count_too(worker):
    top = """def hold():
    with tempfile.TemporaryFile() as file:
        file.truncate(4096)
        ctypes.CDLL(None).mmap(0, 4096, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)"""
    assert result_of(worker, "hold(); time.sleep(0.3)", top).outcome == "passed"
    assert (
        quota.EXCEEDED in result_of(worker, "[hold() for _ in 'abcde']; time.sleep(5)", top).reason
    )


def test_the_files_that_it_was_given_are_not_charged(worker):
    given = replace(work(f"open('a', 'w').truncate({4 * QUARTER - 1})"), data={"b": bytes(9999)})
    assert worker.grade(given).result.score == 1


def test_an_experiment_that_passes_the_quota_costs_only_itself(worker):
    top = f"n = int('5')\n{QUARTERS['files']}"
    result = worker.grade(work("open('small', 'w').write(str(n))", top)).result
    assert result.score == 1
    assert result.notes == (f"work.py, line 4 was skipped. It {quota.EXCEEDED}.",)


@pytest.mark.parametrize("path", ["note", "../note", "/tmp/note", "/dev/shm/note", "~/note"])
def test_a_later_child_finds_nothing(worker, path):
    leave, find = f"open({path!r}, 'w').write('7')", f"open({path!r}).read()"
    assert result_of(worker, f"{leave}; {find}").outcome == "passed"
    assert "FileNotFoundError" in result_of(worker, find).reason


def test_a_child_cannot_leave_a_note_beside_its_folder(worker):
    leave = "io.FileIO('../../note', 'w').write(b'7')"
    find = "io.FileIO('../../note').read(); posix.remove('../../note')"
    works = [result_of(worker, each).outcome == "passed" for each in (leave, find)]
    assert works == [worker.level == PLAIN] * 2


def test_a_child_cannot_reach_the_folder_of_one_that_is_running(worker, place):
    """The reader is a child that stays, and this one is even told its folder's name."""
    result_of(worker, "pass")
    (other,) = place.glob("ltgrade-*/*/work")
    (other / "note").write_text("7")
    (other / "note").chmod(0o666)
    for action in (f"io.FileIO('{other}/note').read()", f"io.FileIO('{other}/new', 'w')"):
        assert (result_of(worker, action).outcome == "passed") == (worker.level == PLAIN)


def test_a_folder_that_is_hard_to_remove_goes_all_the_same(worker, place):
    deep = "[(os.mkdir('a'), posix.chdir('a')) for _ in range(40)]"
    result_of(worker, f"os.mkdir('shut', 0); os.symlink({str(place)!r}, 'out'); {deep}")
    assert len(list(place.glob("ltgrade-*/*/work"))) == 1  # the reader's


def test_a_tree_deeper_than_a_path_can_be_is_removed(tmp_path, monkeypatch):
    (top := tmp_path / "top").mkdir()
    monkeypatch.chdir(top)
    for _ in range(3000):
        Path("a").mkdir()
        os.chdir("a")
    assert quota.is_full(str(top), quota.Room())
    temporary.remove_tree(top)
    assert not top.exists()


HOST = """
import sys
from engine.sandbox.test_scratch_folders import CALLS, Isolation, Worker, work
Worker(CALLS, Isolation(sys.argv[1])).grade(work("open('note', 'w'); time.sleep(9)"))
"""


@pytest.mark.parametrize("level", CONFINED)
def test_what_kill_9_leaves_is_removed_by_the_next_grader(level):
    with tempfile.TemporaryDirectory() as folder:
        place = Path(folder)
        place.chmod(0o711)
        environment = os.environ | {"TMPDIR": folder}
        command = [sys.executable, "-c", HOST, level]
        with subprocess.Popen(command, cwd=Path(__file__).parents[2], env=environment) as host:
            wait_for(lambda: list(place.glob("ltgrade-*/*/work/note")))
            family = [psutil.Process(host.pid), *psutil.Process(host.pid).children(recursive=True)]
            for each in (signal.SIGSTOP, signal.SIGKILL):
                for process in family:
                    process.send_signal(each)
        wait_for(lambda: all(map(has_ended, family)))
        assert list(place.glob("ltgrade-*/*/work/note"))
        with worker_in(place, level) as worker:
            assert worker.level == level
            assert not list(place.glob("ltgrade-*/*/work/note"))
        assert not list(place.iterdir())


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_sweep_leaves_a_folder_that_is_in_use():
    folder = temporary.TemporaryFolder()
    temporary.sweep()
    assert folder.path.is_dir()
    folder.remove()
    assert not folder.path.exists()

"""Ctrl-C, kill -9, a full disk, two graders at once, and a gradebook that cannot be read."""

import os
import pty
import random
import resource
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import pytest
from office import BIN, SCORES, WORK, Office, descendants, started

from autograder.course import find_course
from autograder.workflows.grading.grade import Options, grade_class

RESULTS = "SELECT work, bundle, status, score, result FROM results ORDER BY work"


def add_students(office, count):
    for number in range(count):
        source = list(WORK.values())[number % 3] + f"# {number}\n".encode()
        office.write(f"inbox/s{number}.py", source)


def wait_for(condition):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.002)


def run_until_results(office, results):
    """Start a run; return it, and its processes, once it has stored so many new results."""
    wanted = len(office.sql(RESULTS)) + results
    process = office.start()
    wait_for(lambda: len(office.sql(RESULTS)) >= wanted or process.poll() is not None)
    return process, descendants(process.pid)


def published(office):
    return {path.name: path.read_bytes() for path in office.folder.rglob("*") if path.is_file()}


@pytest.mark.full
def test_kill_9_at_random_points_then_a_rerun_equals_an_undisturbed_run(office, tmp_path):
    add_students(office, 18)
    calm = Office(shutil.copytree(office.root, tmp_path / "calm"))
    calm.grade()
    rng = random.Random(5)
    everyone = set()
    kept = []
    for results in (0, rng.randint(3, 6), rng.randint(3, 6)):
        process, seen = run_until_results(office, results)
        time.sleep(rng.uniform(0, 0.02))
        process.kill()
        process.communicate()
        everyone |= seen
        kept.append(len(office.sql(RESULTS)))
    # Once more, while it writes the pages.
    process = office.start()
    wait_for(lambda: (office.folder / "feedback" / "s0.html").exists())
    process.kill()
    process.communicate()
    assert everyone and kept[0] < kept[-1] < len(calm.sql(RESULTS))
    wait_for(lambda: all(started(pid) != when for pid, when in everyone))

    office.grade()
    assert office.sql("PRAGMA integrity_check") == [("ok",)]
    for query in (RESULTS, "SELECT id, sender, work, origin, status, notes, flags FROM attempts"):
        assert office.sql(query) == calm.sql(query)
    assert published(office) == published(calm)


@pytest.mark.full
def test_ctrl_c_keeps_finished_results_and_says_so(office):
    before = len(office.sql(RESULTS))
    add_students(office, 40)
    process, seen = run_until_results(office, 6)
    os.killpg(process.pid, signal.SIGINT)
    said, _ = process.communicate()
    assert process.returncode == 130
    assert "Finished results are kept" in said and "Traceback" not in said
    wait_for(lambda: all(started(pid) != when for pid, when in seen))
    finished = len(office.sql(RESULTS)) - before
    assert seen and 0 < finished < 40
    assert not office.sql("SELECT 1 FROM results WHERE status != 'graded'")
    assert "did not finish" in office.run("export", "mini", "--to", "csv", status=1)
    assert list(office.column("status").values()).count("pending") == 40 - finished
    assert "0" not in office.column("score").values()


def test_a_second_grader_is_refused_while_the_first_runs(office):
    add_students(office, 1)
    refusals = []

    def meanwhile(done, total):
        if done:
            second = office.start()
            refusals.append((second.communicate()[0], second.returncode))

    options = Options(jobs=1)
    grade_class(find_course(office.root), "mini", office.inbox, office.out, options, meanwhile)
    [(said, status)] = refusals
    assert status == 1 and "Another ltgrade command is using" in said
    assert office.column("score") == {**SCORES, "s0": "10"}


def test_a_full_disk_is_a_clear_error_and_loses_nothing(office):
    noise = random.Random(0).randbytes(400_000).hex()
    big = office.write("inbox/big.py", WORK["ada"] + f"# {noise}\n".encode())

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    process = office.start(preexec_fn=small_disk)
    said, _ = process.communicate()
    assert process.returncode == 1 and "disk has room" in said and "Traceback" not in said
    big.unlink()
    assert "Nothing new to grade" in office.grade()
    assert office.column("score") == SCORES


def test_a_full_disk_while_publishing_leaves_the_old_file_whole(office):
    before = office.rows()
    (office.folder / ".grades.csv.part").symlink_to("/dev/full")
    said = office.run("mark", "mini", "ada", "why", "1", status=1)
    assert "grades.csv: No space left on device" in said and office.rows() == before
    office.run("export", "mini", "--to", "csv")
    assert office.column("final")["ada"] == "11"


@pytest.mark.full
def test_a_terminal_gets_a_progress_bar(office):
    add_students(office, 1)
    ours, theirs = pty.openpty()
    process = office.start(
        stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            shown += chunk
    assert process.wait() == 0 and b"Grading" in shown and b"1/1" in shown


def test_a_newer_or_damaged_gradebook_is_refused_and_left_alone(office):
    path = office.out / "gradebook.sqlite"
    office.sql("PRAGMA user_version = 1000")
    before = path.read_bytes()
    assert "newer ltgrade" in office.grade(status=1)
    assert path.read_bytes() == before
    path.write_bytes(b"not a database " * 100)
    assert "is damaged" in office.grade(status=1)
    assert "no gradebook in" in office.run("history", "mini", "--out", "elsewhere", status=1)


@pytest.mark.full
def test_reading_and_marking_go_on_while_a_class_is_graded(office):
    add_students(office, 2)
    said = []

    def meanwhile(done, total):
        if done == 1:
            for command in ("history mini", "mark mini ada why 2"):
                words = [BIN / "ltgrade", *command.split()]
                said.append(subprocess.check_output(words, cwd=office.root, text=True))

    options = Options(jobs=1)
    grade_class(find_course(office.root), "mini", office.inbox, office.out, options, meanwhile)
    assert "Download d" in said[0]
    assert "ada: final 10 -> 12" in said[1]
    assert office.column("final") == {**SCORES, "ada": "12", "s0": "10", "s1": "6"}


def test_marks_entered_at_the_same_moment_are_all_kept_and_published(office):
    marks = [(who, item) for who in WORK for item in ("why", "area")]
    commands = [[BIN / "ltgrade", "mark", "mini", *mark, "1"] for mark in marks]
    running = [subprocess.Popen(c, cwd=office.root, stdout=subprocess.DEVNULL) for c in commands]
    assert [process.wait() for process in running] == [0] * 6
    assert office.sql("SELECT change FROM marks ORDER BY id") == [(n,) for n in range(1, 7)]
    assert office.column("final") == {"ada": "8", "ben": "8", "cy": "2"}


def test_a_gradebook_of_no_bytes_is_not_taken_for_a_new_one(office):
    (office.out / "gradebook.sqlite").write_bytes(b"")
    assert "it is empty). Restore it from a backup" in office.grade(status=1)

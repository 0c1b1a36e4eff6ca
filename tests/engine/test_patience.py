"""A grading that overruns its patience gives no result, and leaves its worker as it was."""

from dataclasses import replace

import psutil
import pytest
from importing import MEAN, Importer, answer_cell, fill, graded_cell, marked, save
from rig import PAIR, POSITIVE, TOTAL, script

from autograder.bundle import Work
from autograder.course import find_course
from autograder.engine.workers.worker import Worker
from autograder.result import Outcome, Status

PATIENCE = 0.1
ENDLESS = ["while True: pass", "import time; time.sleep(600)"]
WRONG = script(TOTAL.replace("sum", "max") + POSITIVE)


def stuck_in_total(line):
    return script(f"def total(values):\n    {line}\n{POSITIVE}")


def processes_of(worker):
    return set(psutil.Process(worker._process.pid).children(recursive=True))


@pytest.fixture(scope="module")
def worker():
    """No test's own limit of 600 s can end a run here."""
    exercises = tuple(replace(each, cpu_seconds=600) for each in PAIR.spec.exercises)
    with Worker(replace(PAIR, spec=replace(PAIR.spec, exercises=exercises))) as worker:
        yield worker


@pytest.mark.parametrize("line", ENDLESS)
def test_an_answer_that_never_ends_is_pending(worker, line):
    result = worker.grade(stuck_in_total(line), patience=PATIENCE).result
    assert (result.status, result.score) == (Status.PENDING, None)


def test_a_statement_that_never_ends_is_pending(worker):
    work = script(
        f"import itertools\nscale = sum(itertools.count())\n{POSITIVE}"
        "def total(values):\n    return scale\n"
    )
    assert worker.grade(work, patience=PATIENCE).result.status is Status.PENDING


def test_an_answer_that_ends_in_time_has_its_usual_result(worker):
    assert worker.grade(WRONG, patience=60).result == worker.grade(WRONG).result


def test_an_overrun_leaves_no_process_and_changes_no_later_result(worker):
    before = worker.grade(WRONG).result
    processes = processes_of(worker)
    worker.grade(stuck_in_total(ENDLESS[0]), patience=PATIENCE)
    assert processes_of(worker) <= processes
    assert worker.grade(WRONG).result == before


@pytest.mark.full
def test_an_overrun_while_the_files_are_read_harms_nobody_elses(worker):
    before = worker.grade(WRONG).result
    long = script(TOTAL + POSITIVE + "".join(f"x{n} = [{n}, {n}]\n" for n in range(20_000)))
    assert worker.grade(long, patience=0).result.status is Status.PENDING
    assert worker.grade(WRONG).result == before


@pytest.mark.full
def test_the_model_answers_time_is_not_the_students():
    slow = "import time\ndef total(values):\n    time.sleep(2)\n    return float(sum(values))\n"
    exercises = tuple(replace(each, cpu_seconds=600) for each in PAIR.spec.exercises)
    spec = replace(PAIR.spec, exercises=exercises)
    with Worker(replace(PAIR, spec=spec, model=script(slow + POSITIVE))) as worker:
        result = worker.grade(WRONG, patience=1).result
    assert result.exercises[0].outcome is Outcome.FAILED


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """A worker for an imported notebook, and a function that fills in the one answer."""
    root = tmp_path_factory.mktemp("imported")
    cells = [answer_cell("mean", marked(MEAN, 1)), graded_cell("one", 1, "assert mean([4]) == 4")]
    save(root / "old/source/hw/hw.ipynb", cells)
    office = Importer(root)
    office.bring(root / "old")
    office.run("release", "hw")
    course = find_course(office.root)

    def answered(source):
        path = fill(office.handout / "hw.ipynb", root / "filled", {"mean": source})
        return Work({"hw.ipynb": path.read_bytes()})

    with Worker(course.assignment("hw").bundle(course.secret())) as worker:
        yield worker, answered


@pytest.mark.full
@pytest.mark.parametrize("source", [*ENDLESS, f"def mean(values):\n    {ENDLESS[0]}"])
def test_an_imported_notebook_that_never_ends_is_pending_and_leaves_nothing(imported, source):
    worker, answered = imported
    wrong = answered("def mean(values):\n    return 0")
    before = worker.grade(wrong).result
    processes = processes_of(worker)
    assert worker.grade(answered(source), patience=PATIENCE).result.status is Status.PENDING
    assert processes_of(worker) <= processes
    assert worker.grade(wrong).result == before

"""Threads, other processes, interrupts, and a worker that cannot start."""

import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from rig import CONFINED, PAIR, POSITIVE, TOTAL, outcomes, script

from autograder.engine.confinement.isolation import OWN_CODE, PLAIN, Isolation
from autograder.engine.workers.pool import grade_all
from autograder.engine.workers.worker import Worker
from autograder.errors import UserError

PROCESSES = [
    "import multiprocessing; multiprocessing.Pool(2).map(abs, [1])",
    "import multiprocessing; multiprocessing.Process(target=print).start()",
    "from concurrent.futures import ProcessPoolExecutor as P; list(P(1).map(abs, [1]))",
    "import subprocess; subprocess.run(['true'])",
]


@pytest.mark.parametrize("level", [*CONFINED, PLAIN])
def test_starting_a_process_gets_one_plain_reason_at_every_level(level):
    with Worker(PAIR, Isolation(level)) as worker:
        for line in PROCESSES:
            work = script(f"def total(v):\n    {line}\n    return sum(v)\n{POSITIVE}")
            result = worker.grade(work).result
            assert outcomes(result) == {"total": "error", "positive": "passed"}
            assert "starts another process" in result.exercises[0].tests[0].reason


IN_A_THREAD = """
import time
from concurrent.futures import ThreadPoolExecutor

def work(values):
    end = time.thread_time() + 0.25
    while time.thread_time() < end: pass
    return sum(values)

def total(values):
    return ThreadPoolExecutor(1).submit(work, values).result()
"""


@pytest.mark.full
def test_waiting_for_ones_own_thread_on_a_busy_machine_is_not_sleep():
    """Nine other processes share the core, so 0.25 s of a 0.5 s limit takes 2.5 s by the clock."""
    cores = os.sched_getaffinity(0)
    with Worker(PAIR) as worker:
        assert worker.grade(script(TOTAL)).result.score == 2
        family = psutil.Process(worker._process.pid).children()
        for process in family:
            process.cpu_affinity([min(cores)])
        spin = "import time\nwhile time.process_time() < 5: pass"
        # Each has a session of its own, as the worker has, since the kernel may share by session.
        load = [
            subprocess.Popen([sys.executable, "-S", "-c", spin], start_new_session=True)
            for _ in range(9)
        ]
        try:
            for process in load:
                os.sched_setaffinity(process.pid, [min(cores)])
            result = worker.grade(replace(script(IN_A_THREAD), exercises=("total",))).result
        finally:
            for process in load:
                process.kill()
                process.wait()
    assert result.score == 2


CHECK = """
import sys
from dataclasses import replace
from rig import PAIR, script
from autograder.engine.workers.worker import Worker
spec = replace(PAIR.spec, exercises=tuple(replace(e, cpu_seconds=300) for e in PAIR.spec.exercises))
with Worker(replace(PAIR, spec=spec)) as worker:
    worker.grade(script(sys.argv[1]))
"""


@pytest.mark.parametrize(
    "loop",
    ["while True: time.sleep(0.01)", pytest.param("sum(range(10**11))", marks=pytest.mark.full)],
)
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_without_fork_no_process_outlives_the_command(tmp_path, loop, ending):
    started = tmp_path / "started"
    answer = f"import io, time\ndef total(v):\n    io.FileIO({str(started)!r}, 'w')\n    {loop}"
    environment = {
        **os.environ,
        "LTGRADE_NO_FORK": "1",
        "PYTHONPATH": str(Path(__file__).parents[1]),
    }
    with subprocess.Popen(
        [sys.executable, "-c", CHECK, answer],
        env=environment,
        stderr=subprocess.DEVNULL,
    ) as command:
        while not started.exists():
            assert command.poll() is None
            time.sleep(0.05)
        family = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(ending)
    for _ in range(200):
        if not (alive := [each for each in family if is_running(each)]):
            break
        time.sleep(0.05)
    for process in alive:
        process.kill()
    assert len(family) == 4  # the worker, the reader, the answer's child and the next one
    assert alive == []


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_worker_that_crashes_at_start_up_tells_the_real_error(tmp_path, monkeypatch):
    (tmp_path / "pytest.py").write_text("raise ImportError('this pytest is broken')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(UserError, match="could not start: ImportError: this pytest is") as caught:
        list(grade_all(PAIR, [(0, script(TOTAL))], isolation=OWN_CODE))
    log = Path(re.search(r"is in (\S+\.log)", str(caught.value))[1])
    assert 'pytest.py", line 1' in log.read_text()

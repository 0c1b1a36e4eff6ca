"""The same grades from one worker, from two, under load, and from a Dask cluster."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import distributed
import psutil
import pytest
from rig import PAIR, POSITIVE, TOTAL, script

from autograder.engine.confinement.isolation import Isolation
from autograder.engine.workers import dask_pool, pool
from autograder.errors import UserError

BUSY = "def total(v):\n    sum(range(3_000_000))\n    return sum(v)\n"
ANSWERS = [TOTAL, BUSY, TOTAL.replace("sum", "max"), "def total(v):\n    1 / 0\n"] * 6
ANSWERS += ["def total(v):\n    while True: pass\n"]
WORKS = [(n, script(f"# {n}\n{answer}{POSITIVE}")) for n, answer in enumerate(ANSWERS)]


def results(runs, after_five=lambda: None):
    found = []
    for key, run in runs:
        found.append((key, run.result))
        if len(found) == 5:
            after_five()
    return sorted(found, key=lambda pair: pair[0])


@pytest.fixture(scope="module")
def alone():
    found = results(pool.grade_all(PAIR, WORKS, isolation=Isolation(), jobs=1))
    assert [result.score for _, result in found] == [3, 3, 1, 1] * 6 + [1]
    return found


@pytest.mark.full
def test_order_workers_and_load_change_nothing(alone):
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 60: pass"]
    load = [subprocess.Popen(spin) for _ in range(pool.cores())]
    try:
        assert results(pool.grade_all(PAIR, WORKS[::-1], isolation=Isolation(), jobs=2)) == alone
    finally:
        for process in load:
            process.kill()
            process.wait()


@pytest.mark.full
@pytest.mark.parametrize("part", ["engine.workers.worker_main", "engine.child.fork_server"])
def test_a_killed_process_costs_no_grade(alone, part):
    before = set(psutil.Process().children(recursive=True))

    def kill():
        ours = (p for p in psutil.Process().children(recursive=True) if p not in before)
        next(p for p in ours if part in p.cmdline()).kill()

    assert results(pool.grade_all(PAIR, WORKS, isolation=Isolation(), jobs=1), kill) == alone


@pytest.fixture(scope="module")
def dask():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **options) as running:
        yield running


def on_cluster(dask, bundle=PAIR, level=None):
    address = dask.scheduler_address
    return dask_pool.grade_all(bundle, WORKS, isolation=Isolation(level), scheduler=address)


@pytest.mark.full
def test_a_cluster_gives_the_same_grades_though_a_worker_is_killed(alone, dask):
    assert results(on_cluster(dask)) == alone
    victim = dask.workers[0].pid
    assert results(on_cluster(dask), lambda: os.kill(victim, signal.SIGKILL)) == alone
    assert dask.workers[0].pid != victim


@pytest.mark.full
def test_a_cluster_finds_the_faulty_line(dask):
    work = replace(script(f"def total(v):\n    return -sum(v)\n{POSITIVE}"), explain=10)
    address = dask.scheduler_address
    ((_, run),) = dask_pool.grade_all(PAIR, [(0, work)], isolation=Isolation(), scheduler=address)
    assert run.result.exercises[0].suspect.edit == "return sum(v)"


@pytest.mark.full
def test_workers_of_another_version_refuse(dask, monkeypatch):
    monkeypatch.setattr(dask_pool, "__version__", "0.0.1")
    with pytest.raises(UserError, match="same version"):
        results(on_cluster(dask))


@pytest.mark.full
def test_workers_that_cannot_confine_refuse(dask):
    with distributed.Client(dask) as client:
        client.wait_for_workers(2)
        client.run(lambda: os.environ.update(LTGRADE_NO_FORK="1"))
        try:
            with pytest.raises(UserError, match="cannot be confined"):
                results(on_cluster(dask))
        finally:
            client.run(lambda: os.environ.pop("LTGRADE_NO_FORK"))


@pytest.mark.full
def test_workers_that_lack_a_package_refuse(dask):
    needy = replace(PAIR, spec=replace(PAIR.spec, packages=("numpy", "not_installed")))
    with pytest.raises(UserError, match="not_installed"):
        results(on_cluster(dask, needy))

"""Share work out among warm workers on this machine's cores."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from typing import Protocol, TypeVar

from ...bundle import Bundle, Run, Work
from ...result import Result, Status
from ..confinement.isolation import OWN_CODE, Isolation
from .worker import Worker, WorkerDied

Key = TypeVar("Key")
Task = TypeVar("Task")
Reply = TypeVar("Reply")

_WAKE_SECONDS = 0.2  # On Windows, Ctrl-C is noticed only between two waits.


class Grades(Protocol):
    """A warm worker, on this machine or on a cluster."""

    bundle: Bundle

    def grade(self, work: Work, *, seconds: float = ..., patience: float = ...) -> Run: ...

    def close(self) -> None: ...


def cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_workers(
    bundle: Bundle,
    run: Callable[[Worker, Task], Reply],
    tasks: Iterable[tuple[Key, Task]],
    *,
    isolation: Isolation = OWN_CODE,
    jobs: int | None = None,
) -> Iterator[tuple[Key, Reply]]:
    """Yield each key with `run(worker, task)` as it finishes. `tasks` is read a little ahead."""
    jobs = jobs or cores()
    waiting = iter(tasks)
    idle: list[Worker] = []
    running: set[Future[tuple[Key, Reply]]] = set()

    def borrow(key: Key, task: Task) -> tuple[Key, Reply]:
        worker = idle.pop()  # There are as many workers as threads.
        try:
            return key, run(worker, task)
        finally:
            idle.append(worker)

    first = list(islice(waiting, jobs))
    with ThreadPoolExecutor(jobs) as threads, ExitStack() as workers:
        idle += [workers.enter_context(Worker(bundle, isolation)) for _ in first]
        ahead = [*first, *islice(waiting, jobs)]
        while ahead or running:
            running |= {threads.submit(borrow, *each) for each in ahead}
            done, running = wait(running, _WAKE_SECONDS, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
            ahead = list(islice(waiting, len(done)))


def grade_all(
    bundle: Bundle,
    works: Iterable[tuple[Key, Work]],
    *,
    isolation: Isolation,
    jobs: int | None = None,
) -> Iterator[tuple[Key, Run]]:
    """Yield each key with its Run as it finishes."""
    return on_workers(bundle, grade_or_fault, works, isolation=isolation, jobs=jobs)


def grade_or_fault(
    worker: Grades, work: Work, seconds: float = math.inf, patience: float = math.inf
) -> Run:
    """Grade one of a class. Work that the grader dies on gets a row, and stops nobody else's."""
    try:
        return worker.grade(work, seconds=seconds, patience=patience)
    except WorkerDied as death:
        return fault(worker.bundle, str(death))


def fault(bundle: Bundle, cause: str) -> Run:
    """The row of a submission that the grader failed on."""
    reason = "The grader failed on this submission. That is not your fault; it will be run again."
    result = Result.ungraded(bundle.spec, Status.GRADER_FAULT, reason)
    return Run(replace(result, flags=(cause,)), {})

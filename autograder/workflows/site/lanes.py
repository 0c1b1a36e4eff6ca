"""The lanes in which the site runs students' code: their room, their limits and their workers.

A job first has a short limit. One that overruns it starts again in a slow lane, whose workers are
few and have the lowest priority. Each lane has room of its own, so none can starve another.
"""

import math
import statistics
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...bundle import Run, Work
from ...engine.workers.pool import Grades, grade_or_fault
from ...engine.workers.worker import BACKGROUND
from ...gradebook.store.database import Book
from ...gradebook.store.stored_files import get_bundle
from ...result import Outcome, Status
from ..grading.workers import Workers

LEAST_WORKERS = 2
"""So that one is free for the class while another finds out that a loop does not end."""

WATCHED_SECONDS = 120
"""The time on the clock that code gets in all, where a student is waiting for it."""

_USUAL_TIMES = 3
# For this long after a check, another is to be expected.
_CHECKING_SECONDS = 600


class Lane(NamedTuple):
    """One kind of job, with the priority of its workers."""

    name: str
    niceness: int
    slow: bool = False


PUBLIC = Lane("public", BACKGROUND)
HIDDEN = Lane("hidden", 12)
CHECK = Lane("check", BACKGROUND)
SLOW_PUBLIC = Lane("public", 19, slow=True)
SLOW_HIDDEN = Lane("hidden", 19, slow=True)
SLOW_CHECK = Lane("check", 19, slow=True)
SEARCH = Lane("search for a faulty line", 15, slow=True)


class Tests(NamedTuple):
    """What a worker can be used again for."""

    lane: Lane
    bundle: str
    round: int = 0  # for hidden runs
    is_full: bool = False  # for checks


@dataclass(eq=False)
class LaneJob:
    """What holds a place in a lane."""

    tests: Tests
    worker: Grades | None = None  # while it has one
    cancelled: bool = False


class Patience:
    """The short limit, which is a few times what the same tests have usually taken.

    It is the code's own time that counts, so the limit does not grow when the machine is busy.
    Until some run has shown what is usual, the limit is `first`.
    """

    def __init__(self, least: float, first: float, most: float) -> None:
        self._least = least
        self._first = first
        self._most = most
        self._times: dict[Hashable, deque[float]] = defaultdict(lambda: deque(maxlen=25))

    def of(self, tests: Hashable) -> float:
        if not (times := list(self._times[tests])):
            return self._first
        return max(min(_USUAL_TIMES * statistics.median_low(times), self._most), self._least)

    def of_all(self, parts: Iterable[Hashable]) -> float:
        """Return the limit for several tests together, of which some may not have run yet."""
        usual = sum(statistics.median_low(list(self._times[each]) or [0]) for each in parts)
        return max(min(_USUAL_TIMES * usual, self._most), self._first)

    def learn(self, tests: Hashable, run: Run) -> None:
        outcomes = {test.outcome for each in run.result.exercises for test in each.tests}
        is_whole = run.result.status is Status.GRADED and not run.reused
        if is_whole and Outcome.TIME_LIMIT not in outcomes:
            self._times[tests].append(run.spent)


@dataclass
class Lanes:
    """Runs each job on a thread of its own, and keeps the workers warm between jobs."""

    out: Path
    workers: Workers
    cores: int
    ended: threading.Event = field(default_factory=threading.Event)  # set whenever a job ends
    _checking_until: float = -math.inf
    _jobs: list[LaneJob] = field(default_factory=list)
    _idle: dict[Grades, Tests] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def jobs(self) -> list[LaneJob]:
        return list(self._jobs)

    @property
    def size(self) -> int:
        return self.workers.cluster_size or self.cores

    @property
    def checking(self) -> bool:
        """Whether checks are to be expected."""
        return time.monotonic() < self._checking_until

    def expect_checks(self) -> None:
        self._checking_until = time.monotonic() + _CHECKING_SECONDS

    def places(self, lane: Lane) -> int:
        """Count the jobs that a lane may have at once."""
        if lane.slow:
            return max(self.size // 2, 1)
        if lane != HIDDEN:
            return max(self.size, LEAST_WORKERS)
        if self.workers.cluster_size and self.checking:
            # A cluster has no priorities, so a check would wait unless some of it were left free.
            slow = sum(job.tests.lane.slow for job in self.jobs)
            return max(self.size - slow - math.ceil(self.size / 4), 1)
        return self.size

    def room(self, lane: Lane) -> int:
        """Count the jobs that a lane can start now. On a cluster, the slow ones share a half."""
        running = [job.tests.lane for job in self.jobs]
        if lane.slow and self.workers.cluster_size:
            return self.places(lane) - sum(each.slow for each in running)
        return self.places(lane) - running.count(lane)

    def start(self, job: LaneJob, make: Callable[[], None]) -> None:
        def hold_place() -> None:
            try:
                make()
            finally:
                if job.worker and not job.cancelled:  # It was given one, and had no use for it.
                    self.keep(job.worker, job.tests)
                self._jobs.remove(job)
                self.ended.set()

        self._jobs.append(job)
        threading.Thread(target=hold_place, daemon=True).start()

    def cancel(self, job: LaneJob) -> None:
        """End a job's worker. One that has none yet, or none any more, is left as it is."""
        with self._lock:  # Or a worker that has just gone on to another job is closed.
            if worker := job.worker:
                job.cancelled = True
                threading.Thread(target=worker.close, daemon=True).start()

    def grade(
        self, book: Book, job: LaneJob, work: Work, seconds: float, patience: float = math.inf
    ) -> Run | None:
        """Grade on the job's worker, else a warm one, else a new one. None if it is cancelled."""
        self.workers.count_cluster()
        worker = job.worker or self.take(job.tests) or self.new_worker(book, job.tests)
        job.worker = worker
        try:
            done = grade_or_fault(worker, work, seconds=seconds, patience=patience)
        except BaseException:
            worker.close()
            raise
        finally:
            with self._lock:
                job.worker = None
        if job.cancelled:
            return None
        if done.result.status is Status.GRADER_FAULT:
            worker.close()  # It remembers that the model answer failed, even once that has passed.
        else:
            self.keep(worker, job.tests)
        return done

    def idle(self, tests: Tests) -> list[Grades]:
        """List the warm workers for some tests, from the one that has been idle longest."""
        with self._lock:
            return [worker for worker, own in self._idle.items() if own == tests]

    def take(self, tests: Tests, among: Callable[[Grades], bool] = lambda _: True) -> Grades | None:
        """Take a warm worker, if there is any.

        Workers take turns, so that each has loaded what answers import before another is held up.
        """
        with self._lock:
            for worker, own in self._idle.items():
                if own == tests and among(worker):
                    del self._idle[worker]
                    return worker
        return None

    def new_worker(self, book: Book, tests: Tests) -> Grades:
        """Start a worker that holds no more of the tests than its lane needs."""
        bundle = get_bundle(book, tests.bundle)
        if tests.lane in (HIDDEN, SLOW_HIDDEN):
            bundle = bundle.for_round(tests.round)
        elif tests.lane in (PUBLIC, SLOW_PUBLIC):
            bundle = bundle.public
        else:
            bundle = bundle.practice(tests.is_full)
        return self.workers.start(bundle, tests.lane.niceness)

    def keep(self, worker: Grades, tests: Tests) -> None:
        """Keep a worker warm, in place of the one that has been idle longest."""
        with self._lock:
            self._idle[worker] = tests
            spare = list(self._idle)[: -(3 * self.size + 6)]
            for each in spare:
                del self._idle[each]
        for each in spare:
            each.close()

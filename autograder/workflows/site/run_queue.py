"""Running the public and the hidden tests on uploads, so that one student's accident is their own.

A run first has a short limit. One that overruns it starts again in a slow lane, whose workers are
few and have the lowest priority. A worker for the public tests holds no hidden one.
"""

import math
import sqlite3
import statistics
import threading
import time
import traceback
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...bundle import Run
from ...course import find_course
from ...engine.confinement.isolation import LEVELS
from ...engine.workers.pool import Grades, cores, grade_or_fault
from ...engine.workers.worker import BACKGROUND
from ...errors import UserError
from ...gradebook.opening import open_book
from ...gradebook.site import runs, uploads
from ...gradebook.site.runs import QueuedRun
from ...gradebook.store.database import Book, lock, single, transaction
from ...gradebook.store.results import is_graded, libraries_now, put_result
from ...gradebook.store.settings import get_setting, put_setting
from ...gradebook.store.stored_files import get_bundle, work_of
from ...result import Outcome, Status
from ...text import warn
from ..grading.grade import Options, is_being_graded
from ..grading.workers import Workers
from .background import RETRY_SECONDS, forever

_POLL_SECONDS = 0.02
_LOOK_SECONDS = 0.5
_PUBLIC_SECONDS = 120
# The short limit is a few times what the tests usually take, and never below the first. It is
# the code's own time that counts, so the limit does not grow when the machine is busy.
_LEAST_PATIENCE = {False: 0.4, True: 3.0}
_MOST_PATIENCE = 20.0
# Until some run has shown what is usual, right answers may well need this long.
_FIRST_PATIENCE = {False: 2.0, True: 10.0}
_USUAL_TIMES = 3
# So one is free for the class while another finds out that a loop does not end.
_LEAST_PUBLIC_WORKERS = 2
_WARM = "tests to warm up"


class Lane(NamedTuple):
    hidden: bool
    slow: bool


_NICENESS = {
    Lane(hidden=False, slow=False): BACKGROUND,
    Lane(hidden=True, slow=False): 12,
    Lane(hidden=False, slow=True): 19,
    Lane(hidden=True, slow=True): 19,
}


class _Tests(NamedTuple):
    """What a worker can be used again for."""

    bundle: str
    round: int
    lane: Lane


@dataclass
class _Running:
    run: QueuedRun
    worker: Grades | None = None
    cancelled: bool = False

    @property
    def lane(self) -> Lane:
        return Lane(bool(self.run.hidden), bool(self.run.slow))


def expect_upload(book: Book, bundle: str) -> None:
    """Have workers start for some tests, while a student chooses their file."""
    # On a full disk, the page that asks for this must still open.
    with suppress(sqlite3.OperationalError), transaction(book, durable=False):
        put_setting(book, _WARM, f"{bundle} {time.time()}")


def serve_runs(root: Path, out: Path, options: Options) -> None:
    with lock(out, "runs"):
        workers = Workers(find_course(root).isolation(options.isolation, out), options.scheduler)
        forever("Testing the uploads", RunQueue(out, workers, options.jobs or cores()).serve)


@dataclass
class RunQueue:
    """Starts each run that is due on a thread of its own, as far as its lane has room."""

    out: Path
    workers: Workers
    jobs: int
    _running: dict[int, _Running] = field(default_factory=dict)  # by the run's id
    _idle: dict[Grades, _Tests] = field(default_factory=dict)
    _times: dict[tuple[str, bool], deque[float]] = field(
        default_factory=lambda: defaultdict(lambda: deque(maxlen=25))
    )
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _ended: threading.Event = field(default_factory=threading.Event)
    _paused_until: dict[str, float] = field(default_factory=dict)  # by bundle
    _problem: str = ""

    def serve(self) -> None:
        with open_book(self.out) as book:
            warmed = get_setting(book, _WARM)
            seen = None
            next_look = 0.0
            while True:
                has_ended = self._ended.wait(_POLL_SECONDS)
                self._ended.clear()
                version = single(book, "PRAGMA data_version")
                now = time.monotonic()
                if has_ended or version != seen or now > next_look:
                    seen = version
                    next_look = now + _LOOK_SECONDS
                    self._cancel_slow_runs(book)
                    self._start_runs(book)
                    if warmed != (warmed := get_setting(book, _WARM)):
                        self._warm(book, warmed.split()[0])

    def _room(self, lane: Lane) -> int:
        """Count the runs that a lane can start now. The slow ones never hold a whole cluster."""
        running = [each.lane for each in list(self._running.values())]
        size = self._size()
        if not lane.slow:
            return max(size, 1 if lane.hidden else _LEAST_PUBLIC_WORKERS) - running.count(lane)
        if self.workers.cluster_size:  # It has no priorities, so the slow lanes share their half.
            return max(size // 2, 1) - sum(each.slow for each in running)
        return max(size // 2, 1) - running.count(lane)

    def _size(self) -> int:
        return self.workers.cluster_size or self.jobs

    def _start_runs(self, book: Book) -> None:
        """Fill the lanes. No hidden run starts while a student waits for a free public worker."""
        for lane in _NICENESS:
            being_graded: dict[str, bool] = {}
            for run in runs.waiting(book, hidden=lane.hidden, slow=lane.slow):
                if self._must_wait(book, run):
                    continue
                if self._room(lane) <= 0:
                    if lane == Lane(hidden=False, slow=False):
                        return
                    break
                if lane.hidden and run.name not in being_graded:
                    being_graded[run.name] = is_being_graded(self.out, run.name)
                if not being_graded.get(run.name):
                    running = self._running[run.id] = _Running(run)
                    threading.Thread(target=self._try, args=(running,), daemon=True).start()

    def _must_wait(self, book: Book, run: QueuedRun) -> bool:
        # A cancelled run may be slow to end, at its priority, and its student need not wait.
        busy = {each.run.person for each in list(self._running.values()) if not each.cancelled}
        if run.id in self._running or run.person in busy or self._is_second_suspect(run):
            return True
        if time.monotonic() < self._paused_until.get(run.bundle, 0):
            return True
        # A student's public run comes first, since it tells which lane the hidden one needs.
        return bool(run.slow or run.hidden) and runs.has_new_upload(book, run.person)

    def _is_second_suspect(self, run: QueuedRun) -> bool:
        """Uploads that are likely to overrun, or that are replaced, share one worker."""
        if run.hidden or run.slow or not run.is_suspect:
            return False
        others = list(self._running.values())
        return any(each.run.is_suspect and not any(each.lane) for each in others)

    def _cancel_slow_runs(self, book: Book) -> None:
        """A slow run gives way to its own student's next upload."""
        for running in list(self._running.values()):
            run = running.run
            if not run.slow or running.cancelled:
                continue
            if not runs.is_queued(book, run) or runs.has_new_upload(book, run.person):
                with self._lock:  # Or a worker that has just gone on to another run is closed.
                    if worker := running.worker:
                        running.cancelled = True
                        threading.Thread(target=worker.close, daemon=True).start()

    def _try(self, running: _Running) -> None:
        run = running.run
        try:
            with open_book(self.out) as book:
                self._make(book, running)
        except Exception as error:
            if not running.cancelled:
                problem = self._pause(run, error)
                with suppress(UserError, OSError), open_book(self.out) as book:
                    runs.try_later(book, run, RETRY_SECONDS, problem)
        finally:
            del self._running[run.id]
            self._ended.set()

    def _pause(self, run: QueuedRun, error: Exception) -> str:
        """Leave an assignment a while after trouble of the site's, such as a missing package."""
        if not isinstance(error, UserError | OSError):
            warn(traceback.format_exc())
            return "ltgrade failed on an upload. The server's terminal has the whole error."
        if self._problem != str(error):
            warn(f"Uploads are kept, but cannot be tested: {error}")
        self._problem = str(error)
        self._paused_until[run.bundle] = time.monotonic() + RETRY_SECONDS
        return self._problem

    def _make(self, book: Book, running: _Running) -> None:
        run = running.run
        if not runs.is_as_read(book, run):
            return None
        if run.hidden and is_graded(book, run.task, run.bundle, LEVELS):
            return runs.finish(book, run)
        self.workers.count_cluster()
        tests = _Tests(run.bundle, run.round if run.hidden else 0, running.lane)
        worker = running.worker = self._take(book, tests)
        try:
            done = grade_or_fault(
                worker,
                work_of(book, run.task),
                seconds=math.inf if run.hidden else _PUBLIC_SECONDS,
                patience=math.inf if run.slow else self._patience(run),
            )
        except BaseException:
            worker.close()
            raise
        with self._lock:
            running.worker = None
        if running.cancelled:
            return None
        if done.result.status is Status.GRADER_FAULT:
            worker.close()  # It remembers that the model answer failed, even once that has passed.
        else:
            self._keep(worker, tests)
        if _ran_to_its_end(done):
            self._times[run.bundle, run.hidden].append(done.spent)
        return _store(book, run, done)

    def _patience(self, run: QueuedRun) -> float:
        if not (times := list(self._times[run.bundle, run.hidden])):
            return _FIRST_PATIENCE[bool(run.hidden)]
        usual = min(_USUAL_TIMES * statistics.median_low(times), _MOST_PATIENCE)
        return max(usual, _LEAST_PATIENCE[bool(run.hidden)])

    def _take(self, book: Book, tests: _Tests) -> Grades:
        """Return a worker for some tests, a warm one if there is any.

        Workers take turns, so that each has loaded what answers import before another is held up.
        """
        with self._lock:
            for worker, own in self._idle.items():
                if own == tests:
                    del self._idle[worker]
                    return worker
        return self._start(book, tests)

    def _start(self, book: Book, tests: _Tests) -> Grades:
        bundle = get_bundle(book, tests.bundle)
        bundle = bundle.for_round(tests.round) if tests.lane.hidden else bundle.public
        return self.workers.start(bundle, _NICENESS[tests.lane])

    def _keep(self, worker: Grades, tests: _Tests) -> None:
        """Keep a worker warm, in place of the one that has been idle longest."""
        with self._lock:
            self._idle[worker] = tests
            spare = list(self._idle)[: -(2 * self._size() + 4)]
            for each in spare:
                del self._idle[each]
        for each in spare:
            each.close()

    def _warm(self, book: Book, bundle: str) -> None:
        tests = _Tests(bundle, 0, Lane(hidden=False, slow=False))
        busy = [
            r for r in list(self._running.values()) if r.run.bundle == bundle and not any(r.lane)
        ]
        ready = list(self._idle.values()).count(tests)
        with suppress(UserError, OSError):  # The first run meets the same, and tells staff.
            for _ in range(_LEAST_PUBLIC_WORKERS - len(busy) - ready):
                self._keep(self._start(book, tests), tests)


def _ran_to_its_end(run: Run) -> bool:
    outcomes = {test.outcome for each in run.result.exercises for test in each.tests}
    return run.result.status is Status.GRADED and Outcome.TIME_LIMIT not in outcomes


def _store(book: Book, run: QueuedRun, done: Run) -> None:
    result = done.result
    libraries = libraries_now() if run.hidden else ""
    # If a public result is lost, the upload is simply tested again.
    with transaction(book, durable=bool(run.hidden)):
        if result.status is Status.PENDING:
            return runs.move_to_slow_lane(book, run)
        if run.hidden:
            put_result(book, run.task, run.bundle, result, libraries)
        else:
            uploads.put_public_result(book, run.attempt, result)
        if result.status is Status.GRADER_FAULT:
            return runs.try_later(book, run, RETRY_SECONDS * 4**run.faults)
        return runs.finish(book, run)

"""Running the public and the hidden tests on uploads, so that one student's accident is their own.

The same process serves the checks of `check_queue`, and the two share the `lanes`.
"""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ...bundle import Run, Work
from ...course import find_course
from ...engine.confinement.isolation import LEVELS
from ...engine.workers.pool import cores
from ...gradebook.opening import open_book
from ...gradebook.site import runs, uploads
from ...gradebook.site.runs import QueuedRun
from ...gradebook.store.database import Book, lock, single, transaction
from ...gradebook.store.results import is_graded, last_grading, libraries_now, put_result
from ...gradebook.store.stored_files import work_of
from ...result import Status
from ..grading.grade import Options
from ..grading.lock import is_being_graded
from ..grading.workers import Workers
from .background import RETRY_SECONDS, forever
from .check_queue import CheckQueue
from .lanes import (
    HIDDEN,
    LEAST_WORKERS,
    PUBLIC,
    SLOW_HIDDEN,
    SLOW_PUBLIC,
    WATCHED_SECONDS,
    LaneJob,
    Lanes,
    Patience,
    Tests,
)
from .trouble import EXPECTED, Trouble
from .warm_requests import FOR_UPLOADS, WarmRequests

_POLL_SECONDS = 0.02
# While students are checking, this wait is a part of each one's.
_QUICK_POLL_SECONDS = 0.004
_LOOK_SECONDS = 0.5
# By whether a run is hidden, and whether it is slow.
_LANES = {
    (False, False): PUBLIC,
    (True, False): HIDDEN,
    (False, True): SLOW_PUBLIC,
    (True, True): SLOW_HIDDEN,
}


@dataclass(eq=False, kw_only=True)
class _Running(LaneJob):
    run: QueuedRun


def serve_runs(root: Path, out: Path, options: Options) -> None:
    with lock(out, "runs"):
        workers = Workers(find_course(root).isolation(options.isolation, out), options.scheduler)
        lanes = Lanes(out, workers, options.jobs or cores())
        forever("Testing the uploads", partial(_serve, lanes, RunQueue(lanes), CheckQueue(lanes)))


def _serve(lanes: Lanes, of_uploads: "RunQueue", of_checks: CheckQueue) -> None:
    """Let each queue start what it can, whenever the gradebook has changed or a job has ended."""
    with open_book(lanes.out) as book:
        seen = None
        next_look = 0.0
        while True:
            has_ended = lanes.ended.wait(_QUICK_POLL_SECONDS if lanes.checking else _POLL_SECONDS)
            lanes.ended.clear()
            version = single(book, "PRAGMA data_version")
            now = time.monotonic()
            if has_ended or version != seen or now > next_look:
                seen = version
                next_look = now + _LOOK_SECONDS
                # Uploads come first to the room that a cluster's slow lanes share.
                of_uploads.advance(book)
                of_checks.advance(book)


@dataclass
class RunQueue:
    """Starts each run of an upload that is due, as far as its lane has room."""

    lanes: Lanes
    _patience: dict[bool, Patience] = field(  # by whether the tests are hidden
        default_factory=lambda: {
            False: Patience(least=0.4, first=2.0, most=20.0),
            True: Patience(least=3.0, first=10.0, most=20.0),
        }
    )
    _paused_until: dict[str, float] = field(default_factory=dict)  # by bundle
    _trouble: Trouble = field(
        default_factory=lambda: Trouble(
            effect="Uploads are kept, but cannot be tested",
            after_a_bug="ltgrade failed on an upload. The server's terminal has the whole error.",
        )
    )
    _requests: WarmRequests = field(default_factory=lambda: WarmRequests(FOR_UPLOADS))

    def advance(self, book: Book) -> None:
        self._cancel_slow_runs(book)
        self._start_runs(book)
        if words := self._requests.take(book):
            self._warm(book, bundle=words[0])

    @property
    def _running(self) -> list[_Running]:
        return [job for job in self.lanes.jobs if isinstance(job, _Running)]

    def _start_runs(self, book: Book) -> None:
        """Fill the lanes. No hidden run starts while a student waits for a free public worker."""
        for (hidden, slow), lane in _LANES.items():
            being_graded: dict[str, bool] = {}
            for run in runs.waiting(book, hidden=hidden, slow=slow):
                if self._must_wait(book, run):
                    continue
                if self.lanes.room(lane) <= 0:
                    if lane == PUBLIC:
                        return
                    break
                if hidden and run.name not in being_graded:
                    being_graded[run.name] = is_being_graded(self.lanes.out, run.name)
                if not being_graded.get(run.name):
                    running = _Running(Tests(lane, run.bundle, run.round if hidden else 0), run=run)
                    self.lanes.start(running, partial(self._try, running))

    def _must_wait(self, book: Book, run: QueuedRun) -> bool:
        for other in self._running:
            # A cancelled run may be slow to end, at its priority, and its student need not wait.
            if other.run.id == run.id or (other.run.person == run.person and not other.cancelled):
                return True
        if self._is_second_suspect(run):
            return True
        if time.monotonic() < self._paused_until.get(run.bundle, 0):
            return True
        # A student's public run comes first, since it tells which lane the hidden one needs.
        return bool(run.slow or run.hidden) and runs.has_new_upload(book, run.person)

    def _is_second_suspect(self, run: QueuedRun) -> bool:
        """Uploads that are likely to overrun, or that are replaced, share one worker."""
        if run.hidden or run.slow or not run.is_suspect:
            return False
        return any(each.run.is_suspect and each.tests.lane == PUBLIC for each in self._running)

    def _cancel_slow_runs(self, book: Book) -> None:
        """A slow run gives way to its own student's next upload."""
        for running in self._running:
            run = running.run
            if not run.slow or running.cancelled:
                continue
            if not runs.is_queued(book, run) or runs.has_new_upload(book, run.person):
                self.lanes.cancel(running)

    def _try(self, running: _Running) -> None:
        run = running.run
        try:
            with open_book(self.lanes.out) as book:
                self._make(book, running)
        except Exception as error:
            if not running.cancelled:
                problem = self._trouble.report(error)
                if isinstance(error, EXPECTED):  # The assignment's other runs would meet it too.
                    self._paused_until[run.bundle] = time.monotonic() + RETRY_SECONDS
                with suppress(*EXPECTED), open_book(self.lanes.out) as book:
                    runs.try_later(book, run, RETRY_SECONDS, problem)

    def _make(self, book: Book, running: _Running) -> None:
        run = running.run
        if not runs.is_as_read(book, run):
            return
        if run.hidden and is_graded(book, run.task, run.bundle, LEVELS):
            runs.finish(book, run)
            return
        patience = self._patience[bool(run.hidden)]
        done = self.lanes.grade(
            book,
            running,
            _work_for(book, run),
            seconds=math.inf if run.hidden else WATCHED_SECONDS,
            patience=math.inf if run.slow else patience.of(run.bundle),
        )
        if done:
            patience.learn(run.bundle, done)
            _store(book, run, done)

    def _warm(self, book: Book, bundle: str) -> None:
        tests = Tests(PUBLIC, bundle)
        busy = sum(each.tests == tests for each in self._running)
        with suppress(*EXPECTED):  # The first run meets the same, and tells staff.
            for _ in range(LEAST_WORKERS - busy - len(self.lanes.idle(tests))):
                self.lanes.keep(self.lanes.new_worker(book, tests), tests)


def _work_for(book: Book, run: QueuedRun) -> Work:
    """Return an upload's work, with all that earlier runs can spare this one."""
    work = replace(work_of(book, run.task), draws=True)
    if not run.hidden:
        return replace(work, earlier=uploads.last_public_grading(book, run.attempt))
    drawn = uploads.public_pictures(book, run.attempt, run.variant, run.bundle)
    return replace(work, drawn=drawn, earlier=last_grading(book, run.task, run.bundle))


def _store(book: Book, run: QueuedRun, done: Run) -> None:
    result = done.result
    libraries = libraries_now() if run.hidden else ""
    # If a public result is lost, the upload is simply tested again.
    with transaction(book, durable=bool(run.hidden)):
        if not runs.has_its_work(book, run):
            return None
        if result.status is Status.PENDING:
            return runs.move_to_slow_lane(book, run)
        if run.hidden:
            put_result(book, run.task, run.bundle, done, libraries)
        else:
            uploads.put_public_result(book, run.attempt, result, done.footprints, run.bundle)
        if result.status is Status.GRADER_FAULT:
            return runs.try_later(book, run, RETRY_SECONDS * 4**run.faults)
        return runs.finish(book, run)

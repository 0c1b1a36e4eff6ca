"""Making workers ready for checks before anybody waits for one.

The first wrong answer to an exercise has a worker run the model and every named mistake. So while
no check waits, one worker at a time does that ahead, for one exercise at a time.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakKeyDictionary

from ...bundle import Bundle, Run, Work
from ...engine.workers.pool import Grades, grade_or_fault
from ...gradebook.opening import open_book
from ...gradebook.store.database import Book
from ...result import Status
from .background import RETRY_SECONDS
from .lanes import CHECK, LEAST_WORKERS, WATCHED_SECONDS, LaneJob, Lanes, Patience, Tests
from .trouble import EXPECTED
from .warm_requests import FOR_CHECKS, WarmRequests


class _Start(LaneJob):
    """The start of a new worker."""


@dataclass
class Warming:
    """Knows how warm the workers for checks are. `patience` learns how long the model takes."""

    lanes: Lanes
    patience: Patience
    _wanted: dict[Tests, int] = field(default_factory=dict)  # how many workers, the newest last
    # The exercises that each worker has been through.
    _done: WeakKeyDictionary[Grades, set[str]] = field(default_factory=WeakKeyDictionary)
    _paused_until: dict[Tests, float] = field(default_factory=dict)
    _requests: WarmRequests = field(default_factory=lambda: WarmRequests(FOR_CHECKS))

    def take(self, tests: Tests, exercises: tuple[str, ...]) -> Grades | None:
        """Take an idle worker, if possible one that has been through these exercises."""
        ready = self.lanes.take(tests, lambda worker: self._done.get(worker, set()) >= {*exercises})
        return ready or self.lanes.take(tests)

    def is_worth_a_wait(self, tests: Tests) -> bool:
        """Tell whether a busy worker will serve sooner than a new one, and have one more start."""
        busy = sum(job.tests == tests for job in self.lanes.jobs)
        if not busy or self._is_paused(tests):
            return False
        self._wanted[tests] = busy + 1
        return True

    def advance(self, book: Book, is_awaited: bool) -> None:
        """Start a worker that is wanted. Else, unless a check waits, warm one up a step further."""
        self._read_request(book)
        jobs = self.lanes.jobs
        if self.lanes.room(CHECK) <= 0 or any(isinstance(job, _Start) for job in jobs):
            return
        newest_first = list(reversed(self._wanted))
        for tests in newest_first:
            present = len(self.lanes.idle(tests)) + sum(job.tests == tests for job in jobs)
            wanted = min(self._wanted[tests], self.lanes.places(CHECK))
            if present < wanted and not self._is_paused(tests):
                self._start(_Start(tests))
                return
            self._wanted[tests] = 0
        if is_awaited or any(job.tests.lane == CHECK for job in jobs):
            return
        for tests in newest_first:
            if worker := self.lanes.take(tests, lambda each: bool(self._next_exercise(each))):
                self._start(LaneJob(tests, worker))
                return
            del self._wanted[tests]

    def _read_request(self, book: Book) -> None:
        if words := self._requests.take(book):
            bundle, is_full = words
            tests = Tests(CHECK, bundle, is_full=is_full == "1")
            self._wanted[tests] = max(self._wanted.pop(tests, 0), LEAST_WORKERS)
            self.lanes.expect_checks()

    def _is_paused(self, tests: Tests) -> bool:
        return time.monotonic() < self._paused_until.get(tests, 0)

    def _next_exercise(self, worker: Grades) -> str:
        done = self._done.get(worker, set())
        return next((e.name for e in worker.bundle.spec.exercises if e.name not in done), "")

    def _start(self, job: LaneJob) -> None:
        self.lanes.start(job, partial(self._try, job))

    def _try(self, job: LaneJob) -> None:
        """After any trouble, leave it to the first check, which meets the same and says so."""
        done = None
        try:
            with suppress(*EXPECTED), open_book(self.lanes.out) as book:
                done = self._step(book, job)
        finally:
            if not done or done.result.status is Status.GRADER_FAULT:
                self._paused_until[job.tests] = time.monotonic() + RETRY_SECONDS

    def _step(self, book: Book, job: LaneJob) -> Run | None:
        if not (worker := job.worker):
            job.worker = self.lanes.new_worker(book, job.tests)
            # It is ready once it has answered anything.
            return self.lanes.grade(book, job, Work({}, exercises=()), WATCHED_SECONDS)
        exercise = self._next_exercise(worker)
        self._done.setdefault(worker, set()).add(exercise)
        model, mistake = _answers(worker.bundle, exercise)
        if mistake:
            grade_or_fault(worker, mistake, WATCHED_SECONDS)
        if done := self.lanes.grade(book, job, model, WATCHED_SECONDS):
            self.patience.learn((job.tests.bundle, job.tests.is_full, exercise), done)
        return done


def _answers(bundle: Bundle, exercise: str) -> tuple[Work, Work | None]:
    """Return the model answer to an exercise, and one of its named mistakes if it has any."""
    model = replace(bundle.model or Work({}), exercises=(exercise,))
    mistakes = (each.work for each in bundle.mistakes if each.exercise == exercise)
    return model, next((replace(work, exercises=(exercise,)) for work in mistakes), None)

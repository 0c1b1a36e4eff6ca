"""Running the checks that people ask for in the workspace, and the cells that they run.

A person has one at a time. It does not wait for the runs of their uploads, nor do those for it.
"""

import math
import time
from dataclasses import dataclass, field, replace
from functools import partial

from ...bundle import Run, Work
from ...gradebook.opening import open_book
from ...gradebook.site import checks
from ...gradebook.site.checks import DONE, EXPLAINING, SLOW, WAITING, Check, CheckedCode
from ...gradebook.store.database import Book, transaction
from ...result import Outcome, Status
from .lanes import CHECK, SEARCH, SLOW_CHECK, WATCHED_SECONDS, LaneJob, Lanes, Patience, Tests
from .stuck import finding_of
from .trouble import EXPECTED, Trouble
from .warming import Warming
from .workspace.desk import OWN

_LANES = {WAITING: CHECK, SLOW: SLOW_CHECK, EXPLAINING: SEARCH}
# The CPU time for the faulty lines of one check, of which each wrong answer has an equal part.
_SEARCH_SECONDS = 6.0
_RETRY_SECONDS = 2


@dataclass(eq=False, kw_only=True)
class _Running(LaneJob):
    check: Check


@dataclass
class CheckQueue:
    """Starts each check that is due, as far as its lane has room."""

    lanes: Lanes
    _of_exercises: Patience = field(default_factory=lambda: Patience(0.4, first=2, most=10))
    _of_cells: Patience = field(default_factory=lambda: Patience(2, first=5, most=10))
    _warming: Warming = field(init=False)
    _trouble: Trouble = field(
        default_factory=lambda: Trouble(
            effect="Students cannot check their work",
            after_a_bug="The server's terminal has the whole error.",
        )
    )

    def __post_init__(self) -> None:
        self._warming = Warming(self.lanes, self._of_exercises)

    @property
    def _running(self) -> list[_Running]:
        return [job for job in self.lanes.jobs if isinstance(job, _Running)]

    def advance(self, book: Book) -> None:
        # The jobs are listed first, or one that ends meanwhile would seem never to have begun.
        running = self._running
        due = {}
        for check in checks.unfinished_checks(book):
            if check.is_overdue:
                checks.move_check(book, check, DONE)
            else:
                due[check.id] = check
        for job in running:
            is_over = due.pop(job.check.id, None) is None
            if is_over and job.tests.lane.slow and not job.cancelled:
                self.lanes.cancel(job)
        is_awaited = False
        for check in due.values():
            if check.state != EXPLAINING and not self._start(check):
                is_awaited |= check.state == WAITING
        # Where there are more lines to seek than time, the newest are those still being awaited.
        for check in reversed(due.values()):
            if check.state == EXPLAINING:
                self._start(check)
        self._warming.advance(book, is_awaited)

    def _start(self, check: Check) -> bool:
        lane = _LANES[check.state]
        if self.lanes.room(lane) <= 0 or (lane == CHECK and self._must_wait(check)):
            return False
        job = _Running(Tests(lane, check.basis.bundle, is_full=check.basis.is_full), check=check)
        if lane == CHECK:
            self.lanes.expect_checks()
            job.worker = self._warming.take(job.tests, check.exercises)
            if not job.worker and self._warming.is_worth_a_wait(job.tests):
                return False
        self.lanes.start(job, partial(self._try, job))
        return True

    def _must_wait(self, check: Check) -> bool:
        """Suspects share one worker, and jobs that take long leave one for those that do not."""
        others = [job.check for job in self._running if job.tests.lane == CHECK]
        if any(other.person == check.person for other in others):
            return True
        if check.suspect and any(other.suspect for other in others):
            return True
        places = self.lanes.places(CHECK)
        return _is_long(check) and sum(map(_is_long, others)) >= places - 1

    def _try(self, job: _Running) -> None:
        try:
            with open_book(self.lanes.out) as book:
                self._make(book, job)
        except Exception as error:
            if not job.cancelled:
                self._give_up(job.check, error)

    def _give_up(self, check: Check, error: Exception) -> None:
        """End a check after trouble of the site's. Its person can ask again, and loses nothing."""
        problem = self._trouble.report(error)
        try:
            with open_book(self.lanes.out) as book:
                checks.move_check(book, check, DONE, problem)
        except EXPECTED:  # It is still due, and must not be tried again at once.
            time.sleep(_RETRY_SECONDS)

    def _make(self, book: Book, job: _Running) -> None:
        check = job.check
        if not (draft := checks.claim_check(book, check)):
            return
        work = _work_of(check, draft)
        if check.state == EXPLAINING:
            self._search(book, job, work)
            return
        patience = self._of_cells if check.cell else self._of_exercises
        first, *more = _subjects(check)
        limit = patience.of_all([first, *more]) if more else patience.of(first)
        limit = limit if check.state == WAITING else math.inf
        if done := self.lanes.grade(book, job, work, WATCHED_SECONDS, limit):
            if not more and _shows_what_is_usual(done):
                patience.learn(first, done)
            _store(book, check, draft, done)

    def _search(self, book: Book, job: _Running, work: Work) -> None:
        check = job.check
        results = (verdict.result for verdict in checks.verdicts_of(book, check))
        wrong = {each.name: each for each in results if each.behaviour}
        seconds = _SEARCH_SECONDS / max(len(wrong), 1)
        work = replace(work, exercises=tuple(wrong), explain=seconds, draws=False)
        done = self.lanes.grade(book, job, work, WATCHED_SECONDS) if wrong else None
        with transaction(book, durable=False):
            for again in done.result.exercises if done else ():
                if again.suspect:
                    with_line = replace(wrong[again.name], suspect=again.suspect)
                    checks.amend_verdict(book, check, with_line)
            checks.move_check(book, check, DONE)


def _is_long(check: Check) -> bool:
    return check.suspect or len(check.exercises) != 1


def _subjects(check: Check) -> list[tuple[str, bool, str]]:
    """List the parts of a check that have usual times. Everybody's own cells count as one."""
    if check.cell:
        kind = check.cell.partition(":")[0]
        return [(check.basis.bundle, False, "" if kind == OWN else check.cell)]
    return [(check.basis.bundle, check.basis.is_full, each) for each in check.exercises]


def _shows_what_is_usual(done: Run) -> bool:
    """Most wrong answers end at once, and a limit that suited them would be too short."""
    if shown := done.result.shown:
        return not shown.error
    return all(each.outcome is Outcome.PASSED for each in done.result.exercises if each.tests)


def _work_of(check: Check, draft: CheckedCode) -> Work:
    keys = [editor.key for editor in draft.editors]
    return Work(
        files={f"{check.name}.ipynb": draft.notebook.encode()},
        exercises=check.exercises,
        variant=check.basis.variant,
        shows_cell=keys.index(check.cell) + 1 if check.cell else 0,
        draws=True,
    )


def _store(book: Book, check: Check, draft: CheckedCode, done: Run) -> None:
    result = done.result
    overran = result.status is Status.PENDING
    is_quick = check.state == WAITING
    # A search runs the code many times, which a slow answer would make everybody wait for.
    may_search = check.basis.is_full and is_quick and any(e.behaviour for e in result.exercises)
    with transaction(book, durable=False):
        if is_quick:
            checks.put_suspicion(book, check.person, overran)
        state = SLOW if overran else EXPLAINING if may_search else DONE
        if not checks.move_check(book, check, state) or overran:
            return
        checks.put_ending(book, check, result)
        for each in result.exercises:
            if each.name in draft.sources and (each.tests or result.status is Status.GRADED):
                checks.put_verdict(book, check, each, draft.sources[each.name], finding_of(each))

"""Find an answer's faulty line, by trying small edits of its code until one passes the tests."""

import time
from collections.abc import Sequence
from contextlib import closing
from itertools import islice

from ...bundle import TestInfo
from ...result import Location, Outcome, Suspect
from ...spec import Exercise
from ..answers import reading
from ..answers.program import Program
from ..answers.session import Session
from ..checks.failure import Failure
from ..edits.expressions import ADD
from ..edits.listing import Edit
from ..sandbox.connection import CallFailed
from ..sandbox.sandbox import Sandbox
from ..trials.observe import Observation
from ..trials.passes import Passes, Trial
from .failed_calls import FailedCall, failed_calls

# An edit may make a test this much slower than the answer or the model does, and no less than this.
_SLOWER = 6
_LEAST_SECONDS = 0.1
_MOST_LINES = 3
_SCREENS = 4


class Search:
    """One answer's search, which may take `seconds` of CPU time here and in the sandbox.

    `model` is the model answer's run.
    """

    def __init__(
        self,
        passes: Passes,
        exercise: Exercise,
        trial: Trial,
        model: Sequence[Observation],
        seconds: float,
    ) -> None:
        self._passes = passes
        self._exercise = exercise
        self._trial = trial
        self._reached = passes.answer(exercise)["reached"]
        self._seconds = seconds
        self._in_child = 0.0
        self._started = time.process_time(), time.monotonic()
        self._limits = {
            ours.result.id: _LEAST_SECONDS
            + _SLOWER * max(ours.usage.cpu_seconds, theirs.usage.cpu_seconds)
            for ours, theirs in zip(trial.seen, model, strict=True)
        }
        self._load_seconds = max(1.0, seconds / 10)

    def run(self, sandbox: Sandbox, right: set[str], thorough: bool) -> Suspect | None:
        """Return the line that an edit mends, if there are few such lines.

        The answers `right` are left as they are. Unless `thorough`, only likely edits are tried.
        """
        steps = self._passes.plan["steps"]
        own = [i for i in self._reached if not (steps[i]["error"] or right & {*steps[i]["binds"]})]
        has_numpy = any("np" in steps[i]["binds"] and "numpy" in steps[i]["imports"] for i in own)
        try:
            edits = reading.edits(
                sandbox, {index: steps[index]["source"] for index in own}, has_numpy
            )
        except CallFailed:
            return None
        mending = self._mending([edit for edit in edits if thorough or edit.rank <= ADD])
        if not 0 < len(mending) <= _MOST_LINES:
            return None
        first, *others = sorted(mending, key=lambda place: (mending[place].step, place.line))
        edit = mending[first]
        if edit.beside and (target := self._trial.program.locate((edit.step, edit.beside))):
            others = [target, *(place for place in others if place != target)]
        return Suspect(first, edit.show(steps[edit.step]["source"])[:300], tuple(others))

    def _mending(self, edits: list[Edit]) -> dict[Location, Edit]:
        """The first edit that passes on each line, among those of the lowest rank that has any."""
        found: dict[Location, Edit] = {}
        with closing(self._passes.session(self._edited(None, quick=True))) as session:
            tests = self._cheapest_first(session)
            screen = self._screen(session)
            for edit in edits if tests else ():
                if self._is_over() or any(edit.rank > each.rank for each in found.values()):
                    break
                place = self._trial.program.locate((edit.step, edit.line))
                if place and place not in found:
                    session.switch(self._edited(edit, quick=True))
                    if screen and not self._replay(session, screen):
                        continue
                    if self._passes_all(session, tests) and self._holds(edit, tests):
                        found[place] = edit
        return found

    def _screen(self, session: Session) -> FailedCall | None:
        """Choose the cheapest call that fails. Most edits fail it too, and need no whole test."""
        # An object of the test's is no longer as it was when the call was made.
        tests = (seen for seen in self._trial.seen if not seen.transcript.sent_object)
        calls = (each for seen in tests for each in islice(failed_calls(seen), _SCREENS))
        costs = {}
        for each in (each for each in calls if not any(map(callable, each.call.arguments))):
            before = self._used()
            if not self._replay(session, each):
                costs[each] = self._used() - before
        return min(costs, key=costs.__getitem__, default=None)

    def _replay(self, session: Session, failed: FailedCall) -> bool:
        """Whether a call that failed is right now."""
        limit = self._limit(session, failed.test)
        try:
            got = failed.repeat(session, self._exercise)
        except Failure as failure:
            timed_out = failure.outcome is Outcome.TIME_LIMIT
            self._in_child += limit if timed_out else session.transcript.cpu_seconds
            return False
        self._in_child += session.transcript.cpu_seconds
        return failed.is_right(got)

    def _limit(self, session: Session, test: str) -> float:
        limit = min(self._limits[test], self._exercise.cpu_seconds)
        session.time_share = limit / self._exercise.cpu_seconds
        return limit

    def _cheapest_first(self, session: Session) -> list[TestInfo]:
        """The tests, those that fail first. If none does here, no edit could show anything."""
        costs = {}
        for info in self._passes.tests(self._exercise):
            before = self._used()
            costs[info] = self._passes_all(session, [info]), self._used() - before
        if all(passed for passed, _ in costs.values()):
            return []
        return sorted(costs, key=costs.__getitem__)

    def _holds(self, edit: Edit, tests: list[TestInfo]) -> bool:
        """Try it again with the whole file, in a new child and on other seeds."""
        with closing(self._passes.session(self._edited(edit, quick=False))) as session:
            return self._passes_all(session, tests, b"edit")

    def _edited(self, edit: Edit | None, quick: bool) -> Program:
        steps = self._passes.plan["steps"]
        program = self._trial.program
        sources = {edit.step: edit.apply(steps[edit.step]["source"])} if edit else {}
        if quick:
            return program.edited(sources, self._load_seconds, self._reached)
        return program.edited(sources, self._seconds)

    def _passes_all(self, session: Session, tests: list[TestInfo], salt: bytes = b"") -> bool:
        for info in tests:
            limit = self._limit(session, info.id)
            seen = self._passes.try_out(session, self._exercise, info, salt)
            timed_out = seen.result.outcome is Outcome.TIME_LIMIT
            self._in_child += limit if timed_out else seen.usage.cpu_seconds
            if seen.result.outcome is not Outcome.PASSED:
                return False
        return True

    def _used(self) -> float:
        return time.process_time() - self._started[0] + self._in_child

    def _is_over(self) -> bool:
        """Whether the time is up. Loading is not counted, so the clock sets a distant limit too."""
        return max(self._used(), (time.monotonic() - self._started[1]) / 5) > self._seconds

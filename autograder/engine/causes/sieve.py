"""Tell which edits of an answer pass its tests, by putting the cheapest obstacles first."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from ...bundle import TestInfo
from ...result import Outcome
from ...spec import FUNCTION, Exercise
from ..answers.program import Program
from ..answers.session import Session
from ..checks.evidence import Call
from ..checks.failure import Misuse
from ..edits.listing import Edit
from ..source.plan import MAIN
from ..trials.observe import Observation
from ..trials.passes import Passes, Trial
from ..trials.suite import Overtime, own_time_limited
from .probes import Probe, probes_of

# An edit may make a test or a call this much slower than it was, and always has the least time.
_SLOWER = 5
_LEAST_FOR_TEST = 0.05
_LEAST_FOR_CALL = 0.015
# Guesses at the CPU time that no child reports: of a test's own code, a load and a new child.
_TEST_OVERHEAD = 0.002
_LOAD = 0.002
_NEW_CHILD = 0.02
_MOST_PROBES = 10
_PROBES_A_TEST = 2
_OTHER_SEEDS = (b"edit", b"edit again")


@dataclass
class _Tally:
    """What a probe or a test has cost and achieved. It starts from a guess, as of one edit."""

    limit: float  # the time that one edit may take
    seconds: float
    refused: float

    @property
    def price(self) -> float:
        """The time that it takes to refuse one edit."""
        return self.seconds / self.refused


class Sieve:
    """The probes and tests of one wrong answer, which may take `seconds` of CPU time in all.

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
        self._seconds = seconds
        self._in_child = 0.0
        self._started = time.process_time(), time.monotonic()
        self._failed: list[TestInfo] = []
        self._tests: dict[TestInfo, _Tally] = {}
        self.is_statistical = False  # whether a test that failed leaves room for chance
        for info, ours, theirs in zip(passes.tests(exercise), trial.seen, model, strict=True):
            has_failed = ours.result.outcome is not Outcome.PASSED
            cost = max(ours.usage.cpu_seconds, theirs.usage.cpu_seconds)
            self._tests[info] = _Tally(
                limit=min(_LEAST_FOR_TEST + _SLOWER * cost, exercise.cpu_seconds),
                seconds=_TEST_OVERHEAD + cost,
                refused=1.0 if has_failed else 0.5,
            )
            if has_failed:
                self._failed.append(info)
                self.is_statistical |= bool(theirs.usage.statistical_checks)
        self._probes: dict[Probe, _Tally] = {}
        self._loaded: Edit | None = None
        self._session = passes.session(self._quick(None))
        self._fails_afresh: dict[bytes, bool] = {}

    def close(self) -> None:
        self._session.close()

    @property
    def used(self) -> float:
        """The time so far. Some of it is guessed, so the clock sets a distant limit too."""
        return max(self._cpu(), (time.monotonic() - self._started[1]) / 10)

    def prepare(self) -> None:
        """Choose the first probes: some that failed in each test, and the smallest of the rest."""
        found = [self._usable(seen) for seen in self._trial.seen]
        failed = [each for own in found for each in own[:_PROBES_A_TEST] if each.failed]
        others = [each for own in found for each in own if not each.failed]
        failed.sort(key=lambda each: each.size)
        others.sort(key=lambda each: (each.comparison is None, each.size))
        for probe in (*failed[:3], *others[:1]):
            self._adopt(probe, None)

    def passing(self, edits: list[Edit], is_wanted: Callable[[Edit], bool]) -> Iterator[Edit]:
        """Yield the edits that pass every test. None is begun that `is_wanted` no longer."""
        done: set[Probe] = set()
        while edits := list(filter(is_wanted, edits)):
            if due := [probe for probe in self._worthwhile() if probe not in done]:
                done.add(due[0])
                edits = self._sifted(due[0], edits, is_wanted)
                continue
            edit, *edits = edits
            if self._passes_all(edit):
                yield edit

    def _worthwhile(self) -> list[Probe]:
        """The probes that refuse an edit for less than any test does, the best first."""
        least = min(tally.price for tally in self._tests.values())
        cheap = [probe for probe, tally in self._probes.items() if tally.price < least]
        return sorted(cheap, key=lambda probe: self._probes[probe].price)

    def _usable(self, seen: Observation) -> list[Probe]:
        if self._exercise.kind != FUNCTION:
            return []
        # In a practice check, a test's functions answer only while their gate is watching.
        is_gated = seen.result.hidden and self._passes.is_practice
        return [each for each in probes_of(seen) if not (is_gated and each.calls_back)]

    def _adopt(self, probe: Probe, edit: Edit | None) -> None:
        """Take up a probe, once it has been timed on the code from whose run it came."""
        limit = next(tally.limit for info, tally in self._tests.items() if info.id == probe.test)
        version = self._version(edit)
        self._results(probe, [], limit)  # Loading is no part of its cost.
        before = self._cpu()
        results = self._results(probe, [version], limit)
        cost = self._cpu() - before
        if results and results[0]:
            probe = probe.given_repeat(results[0][0])
            limit = min(limit, _LEAST_FOR_CALL + _SLOWER * cost)
        elif probe.comparison or not probe.failed:  # Only a call that raised may raise again.
            return
        self._probes[probe] = _Tally(limit=limit, seconds=cost, refused=1 if probe.failed else 0.6)

    def _sifted(
        self, probe: Probe, edits: list[Edit], is_wanted: Callable[[Edit], bool]
    ) -> list[Edit]:
        """The edits that a probe does not refuse."""
        tally = self._probes[probe]
        waiting = list(filter(self._can_probe, edits))
        refused = set()
        most = len(waiting)
        while waiting and any(map(is_wanted, waiting)):
            before = self._cpu()
            results = self._results(probe, list(map(self._version, waiting[:most])), tally.limit)
            if not results and min(most, len(waiting)) > 1:  # One of them has ended the child.
                most = 1
                continue
            for result in results or [[]]:
                edit = waiting.pop(0)
                if not (result and probe.accepts(result[0])):
                    tally.refused += 1
                    refused.add(id(edit))
            tally.seconds += self._cpu() - before
        return [edit for edit in edits if id(edit) not in refused]

    def _can_probe(self, edit: Edit) -> bool:
        """Whether the edit takes effect when its step alone runs again."""
        step = self._passes.plan["steps"][edit.step]
        return step["module"] == MAIN and step["source"].startswith("def ")

    def _version(self, edit: Edit | None) -> tuple[int, str]:
        if edit is None:
            return 0, ""
        return edit.step, edit.apply(self._passes.plan["steps"][edit.step]["source"])

    def _results(self, probe: Probe, versions: list[tuple[int, str]], limit: float) -> list[Any]:
        """What the first few versions return, as `try_versions` has it; none if the child ends."""
        session = self._switched(None)
        session.time_share = 2 * limit / self._exercise.cpu_seconds
        entry = session.program.entries[self._exercise]
        call = probe.call
        request = (entry, json.dumps(versions), limit, probe.times, call.args, call.keywords)
        try:
            session.begin(self._exercise, 0)
            with own_time_limited(1 + 10 * limit):
                (reply,) = session.ask([Call("edits")], 1, "versions", *request)
        except (AssertionError, Misuse, Overtime):  # A Failure is the first of these.
            reply = []
        match reply:
            case [float(seconds), list(results)] if all(type(each) is list for each in results):
                self._in_child += max(0.0, seconds)
                return results[: len(versions)]
        session.close()
        self._in_child += 2 * limit + _NEW_CHILD
        return []

    def _passes_all(self, edit: Edit) -> bool:
        session = self._switched(edit)
        for info, tally in sorted(self._tests.items(), key=lambda item: item[1].price):
            before = self._cpu()
            seen = self._run(session, info)
            tally.seconds += self._cpu() - before
            if seen.result.outcome is not Outcome.PASSED:
                tally.refused += 1
                self._learn(seen, edit)
                return False
        return True

    def _learn(self, seen: Observation, edit: Edit) -> None:
        """Make a probe of the call that an edit failed, since others like it will follow."""
        has_room = len(self._probes) < _MOST_PROBES
        if not (has_room and self._can_probe(edit) and seen.result.outcome is Outcome.FAILED):
            return
        # An edit may ignore what the test's functions give, so its repeat does not vouch for them.
        vouched = {probe.test for probe in self._probes if probe.may_hold_once}
        for probe in self._usable(seen)[:1]:
            if probe.failed and (probe.test in vouched or not probe.may_hold_once):
                self._adopt(probe, edit)

    def holds(self, edit: Edit) -> bool:
        """Try an edit again with the whole file, in a new child and on other seeds.

        An answer that is only a little wrong passes a statistical test now and then, and so does
        any idle edit of it. So such a test must tell the two apart on each of two more seeds.
        """
        first, second = _OTHER_SEEDS
        if not self._passes_afresh(edit, list(self._tests), first):
            return False
        if not self.is_statistical:
            return True
        return all(map(self._still_fails, _OTHER_SEEDS)) and self._passes_afresh(
            edit, self._failed, second
        )

    def _still_fails(self, salt: bytes) -> bool:
        if salt not in self._fails_afresh:
            tests = sorted(self._failed, key=lambda info: self._tests[info].limit)
            self._fails_afresh[salt] = not self._passes_afresh(None, tests, salt)
        return self._fails_afresh[salt]

    def _passes_afresh(self, edit: Edit | None, tests: list[TestInfo], salt: bytes) -> bool:
        program = self._trial.program.edited(self._sources(edit), self._seconds)
        with closing(self._passes.session(program)) as session:
            runs = (self._run(session, info, salt) for info in tests)
            return all(seen.result.outcome is Outcome.PASSED for seen in runs)

    def _run(self, session: Session, info: TestInfo, salt: bytes = b"") -> Observation:
        limit = self._tests[info].limit
        session.time_share = limit / self._exercise.cpu_seconds
        seen = self._passes.try_out(session, self._exercise, info, salt)
        timed_out = seen.result.outcome is Outcome.TIME_LIMIT
        self._in_child += limit + _NEW_CHILD if timed_out else seen.usage.cpu_seconds
        return seen

    def _switched(self, edit: Edit | None) -> Session:
        if edit is not self._loaded:
            self._session.switch(self._quick(edit))
            self._loaded = edit
            self._in_child += _LOAD
        return self._session

    def _quick(self, edit: Edit | None) -> Program:
        """Only the steps that the answer reaches."""
        reached = self._passes.answer(self._exercise)["reached"]
        return self._trial.program.edited(
            self._sources(edit), max(1.0, self._seconds / 10), reached
        )

    def _sources(self, edit: Edit | None) -> dict[int, str]:
        return dict([self._version(edit)]) if edit else {}

    def _cpu(self) -> float:
        return time.process_time() - self._started[0] + self._in_child

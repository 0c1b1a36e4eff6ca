"""Choose the hidden tests that a practice check may run, from what the model answer receives.

Student code can pass on all that it is given, if only through its verdicts. So nothing may reach
it that the grading will send too, and no verdict may depend on the answer to a variable.
"""

import math
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...bundle import ANSWERED, TestInfo
from ...result import Outcome
from ...spec import VARIABLE, Exercise, spelling
from ..answers.gates import Barrier
from ..answers.marks import leaves, mark, numbers_in
from ..answers.session import Session
from .observe import Observation
from .passes import Passes
from .received import Record, barrier_for
from .staff import StaffRuns
from .worker_state import WorkerState

_OTHER_KEY = b"other"
# An expected value this close to a variable's answer gives it away.
_CLOSE = 0.02


class Chooser:
    """Decides once for each exercise."""

    def __init__(self, state: WorkerState, staff: StaffRuns) -> None:
        self._state = state
        self._model_of = staff.model_passes
        self._variables = [e for e in state.bundle.spec.exercises if e.kind == VARIABLE]
        self._needs_variable: dict[Exercise, bool] = {}

    def choose(self, exercise: Exercise, variant: int) -> None:
        """Enter the exercise's hidden tests that may run into the worker's `barriers`."""
        slot = self._state.slot(exercise, variant)
        if slot in self._state.barriers:
            return
        tests = [t for t in self._state.suite.tests if t.exercise == exercise.name]
        hidden = [t for t in tests if t.hidden and not t.reads_hidden_data]
        chosen = {}
        if hidden and self._state.bundle.model and not self.needs_variable(exercise):
            with self._state.sandbox.watchdog.patient_for(math.inf):
                passes = self._model_of(exercise, slot[1])
                with closing(passes.session(passes.whole([exercise]))) as session:
                    model = _Model(passes, session, exercise)
                    public = [model.record(t)[0] for t in tests if not t.hidden]
                    chosen = {t.id: b for t in hidden if (b := self._barrier(model, t, public))}
        self._state.barriers[slot] = chosen

    def needs_variable(self, exercise: Exercise) -> bool:
        """Whether it is a variable, or is right only if some variable is."""
        if exercise not in self._needs_variable:
            self._needs_variable[exercise] = bool(self._variables) and self._reads_any(exercise)
        return self._needs_variable[exercise]

    def _reads_any(self, exercise: Exercise) -> bool:
        bundle = self._state.bundle
        if any(each in self._variables for each in (exercise, *bundle.spec.built_on(exercise))):
            return True
        if not bundle.model:
            return False
        with self._state.sandbox.watchdog.patient_for(math.inf):
            passes = self._model_of(exercise, 1)
        return not passes.names_reached(exercise).isdisjoint(e.name for e in self._variables)

    def _barrier(self, model: "_Model", info: TestInfo, public: list[Record]) -> Barrier | None:
        """What to keep back of a test; None if it is to be left out."""
        ours, seen = model.record(info)
        other, seen_other = model.record(info, _OTHER_KEY)
        if not (_passed(seen) and _passed(seen_other)):
            return None
        barrier = barrier_for(ours, other, public, is_rate=seen.result.rate is not None)
        if barrier is None:
            return None
        if not barrier.is_open:
            seen = model.run(info, barrier)
            if not (_passed(seen) and seen.compared):
                return None
        # A right answer that no seed changes could be learnt by heart, or be that to a variable.
        theirs = {mark(each.expected) for each in seen_other.compared}
        expected = [each.expected for each in seen.compared if each.expected is not None]
        is_all_exact = len(expected) == len(seen.compared)
        if expected and is_all_exact and all(mark(each) in theirs for each in expected):
            return None
        return None if self._variables and self._tells_variable(seen, seen_other) else barrier

    def _tells_variable(self, seen: Observation, other: Observation) -> bool:
        """Whether something that the test shows under every key is part of a variable's answer."""
        ours, theirs = ([c.expected for c in each.compared] for each in (seen, other))
        fixed = np.intersect1d(numbers_in(ours), numbers_in(theirs))
        # An array's zeros and ones are not what a test is about.
        single = numbers_in(each for each in leaves(ours) if np.size(each) == 1)
        fixed = fixed[np.isin(fixed, single) | ~np.isin(fixed, (-1, 0, 1))]
        if rate := seen.result.rate:
            fixed = np.append(fixed, rate.exponent)
        words = _words(ours) & _words(theirs)
        if not (fixed.size or words):
            return False
        answers = self._answers
        return bool(words & _words(answers)) or _any_close(fixed, numbers_in(answers))

    @cached_property
    def _answers(self) -> list[Any]:
        """The model's value of each variable, in every variant."""
        values = []
        for variant in range(1, max(len(self._state.bundle.variants), 1) + 1):
            for exercise in self._variables:
                passes = self._model_of(exercise, variant)
                with closing(passes.session(passes.whole([exercise]))) as session:
                    for info in passes.tests(exercise):
                        if info.id.endswith(ANSWERED):
                            values += passes.try_out(session, exercise, info).transcript.returned
        return values


class _Model:
    """The model answer to one exercise, in one child."""

    def __init__(self, passes: Passes, session: Session, exercise: Exercise) -> None:
        self._passes = passes
        self._session = session
        self._exercise = exercise

    def record(self, info: TestInfo, salt: bytes = b"") -> tuple[Record, Observation]:
        record = Record()
        return record, self.run(info, record, salt)

    def run(self, info: TestInfo, gate: Record | Barrier, salt: bytes = b"") -> Observation:
        return self._passes.try_out(self._session, self._exercise, info, salt, gate=gate)


def _passed(seen: Observation) -> bool:
    return seen.result.outcome is Outcome.PASSED


def _words(values: list[Any]) -> set[str]:
    return {spelling(each) for each in leaves(values) if isinstance(each, str)}


def _any_close(shown: NDArray[np.float64], answers: NDArray[np.float64]) -> bool:
    return any(np.isclose(shown, each, rtol=_CLOSE, atol=0).any() for each in answers)

"""Run the model answer and the named mistakes, as far as a student's result needs them."""

import math
from dataclasses import replace

from ...bundle import StaffAnswer, Work
from ...result import Outcome, Status, TestResult
from ...spec import Exercise
from ..sandbox.processes import SandboxFault
from ..sandbox.sandbox import ReaderFailed
from .observe import Observation, fault_of
from .passes import Passes
from .worker_state import WorkerState


class StaffRuns:
    """What the staff's answers do. Each is run when it is first needed, and remembered."""

    def __init__(self, state: WorkerState) -> None:
        self._state = state
        self._bundle = state.bundle
        self._runs: dict[tuple[str, str, bytes, int], list[Observation]] = {}

    def of_model(self, exercise: Exercise, variant: int) -> list[Observation]:
        """Return the model answer's run, which is empty if the worker holds no model."""
        model = self._bundle.model
        return self._run("", model, exercise, self._bundle.key, variant) if model else []

    def of_mistake(
        self, mistake: StaffAnswer, exercise: Exercise, variant: int
    ) -> list[Observation]:
        return self._run(mistake.name, mistake.work, exercise, self._bundle.key, variant)

    def confirm(
        self, exercise: Exercise, index: int, result: TestResult, key: bytes, variant: int
    ) -> TestResult:
        """A test costs points only if the model answer, here and now, earns them."""
        model = self._bundle.model
        if not model or result.outcome in (Outcome.PASSED, Outcome.GRADER_FAULT):
            return result
        control = self._run("", model, exercise, key, variant)[index].result
        return result if control.outcome is Outcome.PASSED else fault_of(result, control)

    def model_passes(self, exercise: Exercise, variant: int) -> Passes:
        assert self._bundle.model
        model = replace(self._bundle.model, variant=variant)
        return self._passes(model, exercise, self._bundle.key)

    def _run(
        self, name: str, work: Work, exercise: Exercise, key: bytes, variant: int
    ) -> list[Observation]:
        variant = self._state.slot(exercise, variant)[1]
        slot = (exercise.name, name, key, variant)
        if slot not in self._runs:
            work = replace(work, variant=variant)
            with self._state.sandbox.watchdog.patient_for(math.inf):
                trials = self._passes(work, exercise, key).best([exercise])
            self._runs[slot] = trials[exercise.name].seen
        return self._runs[slot]

    def _passes(self, work: Work, exercise: Exercise, key: bytes) -> Passes:
        spec = self._bundle.spec
        try:
            passes = Passes(self._state, spec.parts[exercise.notebook or spec.name], work, key)
        except ReaderFailed as error:  # It must not be put down to the student's files.
            raise SandboxFault(f"a staff answer cannot be read: {error.kind}") from error
        if passes.plan["status"] != Status.GRADED:
            raise SandboxFault(f"a staff answer cannot be read: {passes.plan['reason']}")
        return passes

"""Grading the mutants of a model answer, to find the holes in the tests."""

from dataclasses import dataclass, replace

from ...bundle import Work
from ...engine.workers.pool import on_workers
from ...engine.workers.worker import Worker
from ...errors import UserError
from ...result import Outcome, Status
from ...spec import Exercise
from .. import Assignment
from .mutants import Mutant, make_mutants
from .verify import Verification, why_ungraded

# A mutant that loops gets this many times the model answer's time, and at least this long.
_PATIENCE = 10
_LEAST_SECONDS = 0.5


@dataclass(frozen=True)
class Mutation:
    """How the mutants did. `timed_out` counts the killed that ran into the shortened limit."""

    total: int
    timed_out: int
    survivors: tuple[Mutant, ...]

    @property
    def killed(self) -> int:
        return self.total - len(self.survivors)


def mutate(
    assignment: Assignment, secret: bytes, verdict: Verification, *, jobs: int | None = None
) -> Mutation:
    """Grade each mutant until a test fails it. `verdict` is the gate's, and has no defect."""
    if assignment.is_imported:
        raise UserError("--mutate changes scripts, and an imported assignment has none. Drop it.")

    def shortened(exercise: Exercise) -> Exercise:
        tests = (test for test in verdict.tests if test.exercise == exercise.name)
        slowest = max(verdict.usage[test.id].cpu_seconds for test in tests)
        limit = max(_PATIENCE * slowest, _LEAST_SECONDS)
        return replace(exercise, cpu_seconds=min(exercise.cpu_seconds, limit))

    def outcome(worker: Worker, mutant: Mutant) -> Outcome:
        name = mutant.script.name
        work = Work({name: mutant.source.encode()}, mutant.exercises, main=name)
        run = worker.grade(work, fail_fast=True)
        if run.result.status is not Status.GRADED:
            raise UserError(
                f"{mutant.script.path}, line {mutant.line}: with "
                f"`{mutant.after}` the answer could not be graded. {why_ungraded(run)} "
                "Make the test cope with such an answer."
            )
        outcomes = (exercise.outcome for exercise in run.result.exercises)
        return next((each for each in outcomes if each is not Outcome.PASSED), Outcome.PASSED)

    spec = replace(assignment.spec, exercises=tuple(map(shortened, assignment.spec.exercises)))
    bundle = replace(assignment.bundle(secret), spec=spec, mistakes=())
    mutants = make_mutants(assignment)
    outcomes = [
        each for _, each in sorted(on_workers(bundle, outcome, enumerate(mutants), jobs=jobs))
    ]
    survivors = (m for m, each in zip(mutants, outcomes, strict=True) if each is Outcome.PASSED)
    return Mutation(len(mutants), outcomes.count(Outcome.TIME_LIMIT), tuple(survivors))

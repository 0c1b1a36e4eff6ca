"""Grading the mutants of a model answer, to find the holes in the tests."""

from dataclasses import dataclass, replace

from ...engine.workers.pool import on_workers
from ...engine.workers.worker import Worker
from ...errors import UserError
from ...result import Outcome, Status
from ...spec import Exercise
from ...text import shorten
from .. import Assignment
from .findings import described
from .judging import placed, why_ungraded
from .mutants import Mutant, model_mutants
from .progress import Progress, Tally, tell_nobody
from .verify import Verification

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


def patience(seconds: float) -> float:
    """Return how long a mutant may take over what the model answer does in `seconds`."""
    return max(_PATIENCE * seconds, _LEAST_SECONDS)


def mutate(
    assignment: Assignment,
    secret: bytes,
    verification: Verification,
    *,
    jobs: int | None = None,
    progress: Progress = tell_nobody,
) -> Mutation:
    """Grade each mutant until a test fails it. `verification` is the gate's, and has no defect.

    A mutant survives only if it passes in every variant.
    """
    if assignment.is_imported:
        raise UserError("--mutate changes scripts, and an imported assignment has none. Drop it.")

    checked = verification.checked
    # A change in a shared helper meets the tests of all who use it, even where one was chosen.
    mutants = [each for each in model_mutants(assignment) if checked.intersection(each.exercises)]
    tally = Tally(progress, len(mutants))

    def shortened(exercise: Exercise) -> Exercise:
        if exercise.name not in checked:
            return exercise
        limit = patience(max(verification.seconds_of(exercise.name)))
        return replace(exercise, cpu_seconds=min(exercise.cpu_seconds, limit))

    def outcome(worker: Worker, mutant: Mutant) -> Outcome:
        varied = tuple(name for name in mutant.exercises if name in verification.varied)
        cases = [(mutant.exercises, 1)]
        cases += [(varied, number) for number in range(2, len(assignment.variants) + 1) if varied]
        with tally.running(f"the mutant `{shorten(mutant.after, 40)}` of {mutant.exercises[0]}"):
            outcomes = (_outcome(assignment, worker, mutant, *case) for case in cases)
            return next((each for each in outcomes if each is not Outcome.PASSED), Outcome.PASSED)

    spec = replace(assignment.spec, exercises=tuple(map(shortened, assignment.spec.exercises)))
    bundle = replace(assignment.bundle(secret), spec=spec, mistakes=())
    outcomes = [
        each for _, each in sorted(on_workers(bundle, outcome, enumerate(mutants), jobs=jobs))
    ]
    survivors = (m for m, each in zip(mutants, outcomes, strict=True) if each is Outcome.PASSED)
    return Mutation(len(mutants), outcomes.count(Outcome.TIME_LIMIT), tuple(survivors))


def _outcome(
    assignment: Assignment, worker: Worker, mutant: Mutant, exercises: tuple[str, ...], variant: int
) -> Outcome:
    run = worker.grade(mutant.work(exercises, variant), fail_fast=True)
    if run.result.status is not Status.GRADED:
        where = f" in {described(variant, assignment.variants)}" if assignment.variants else ""
        raise UserError(
            f"{mutant.place}: with `{mutant.after}` the answer could not be "
            f"graded{where}. {placed(why_ungraded(run), assignment)} "
            "Make the test cope with such an answer."
        )
    outcomes = (exercise.outcome for exercise in run.result.exercises)
    return next((each for each in outcomes if each is not Outcome.PASSED), Outcome.PASSED)

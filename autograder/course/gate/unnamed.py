"""The likely mistakes that have no name yet, found by grading the mutants of right answers."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...engine.workers.pool import on_workers
from ...engine.workers.worker import Worker
from ...result import ExerciseResult, Outcome, Status
from ...text import shorten
from .. import Assignment
from .judging import exercise_result
from .mutants import Mutant, alternative_mutants, model_mutants
from .mutation import patience
from .progress import Progress, Tally, tell_nobody
from .verify import Verification

_MOST_SHOWN = 3  # for each exercise


@dataclass(frozen=True)
class Unnamed:
    """A way of failing an exercise's tests for which a student would be told no cause."""

    exercise: str
    mutants: tuple[Mutant, ...]  # all that fail in this way, those of the model answer first
    score: float  # what the first of them earns


def find_unnamed(
    assignment: Assignment,
    secret: bytes,
    verification: Verification,
    *,
    jobs: int | None = None,
    progress: Progress = tell_nobody,
) -> list[Unnamed]:
    """List the likeliest few for each exercise that was checked, in the first variant.

    `verification` is the gate's, and has no defect.
    """
    checked = verification.checked
    mutants = model_mutants(assignment)
    for alternative in assignment.alternatives:
        mutants += alternative_mutants(assignment, alternative)
    mutants = [each for each in mutants if each.exercises[0] in checked]
    tally = Tally(progress, len(mutants))

    def unexplained(worker: Worker, mutant: Mutant) -> ExerciseResult | None:
        name = mutant.exercises[0]
        # A shorter time limit would hold for the named mistakes too, and could hide a match.
        seconds = patience(sum(verification.seconds_of(name)))
        with tally.running(f"the cause of `{shorten(mutant.after, 40)}` in {name}"):
            run = worker.grade(mutant.work((name,), variant=1), patience=seconds)
        if run.result.status is not Status.GRADED:
            return None
        result = exercise_result(run, name)
        return result if _is_unexplained(result) else None

    results = dict(
        on_workers(assignment.bundle(secret), unexplained, enumerate(mutants), jobs=jobs)
    )
    failures = [(mutant, result) for n, mutant in enumerate(mutants) if (result := results[n])]
    return [
        unnamed
        for exercise in assignment.spec.exercises
        for unnamed in _likeliest(each for each in failures if each[1].name == exercise.name)
    ]


def _is_unexplained(result: ExerciseResult) -> bool:
    """Tell whether an answer ran through every test and lost points, but got no cause."""
    ran = all(test.outcome in (Outcome.PASSED, Outcome.FAILED) for test in result.tests)
    return ran and result.score < result.points and not result.diagnosis


def _likeliest(failures: Iterable[tuple[Mutant, ExerciseResult]]) -> list[Unnamed]:
    """Group one exercise's mutants by their behaviour, and keep the likeliest groups.

    A way of failing is likelier if more slips lead to it. Of two that tie, the one that earns more
    is the harder for a student to notice.
    """
    groups: dict[str, list[tuple[Mutant, ExerciseResult]]] = {}
    for mutant, result in failures:
        groups.setdefault(result.behaviour, []).append((mutant, result))
    found = []
    for group in groups.values():
        _, first = group[0]
        found.append(Unnamed(first.name, tuple(mutant for mutant, _ in group), first.score))
    found.sort(key=lambda each: (len(each.mutants), each.score), reverse=True)
    return found[:_MOST_SHOWN]

"""How the tests do under other secrets than the course's."""

import hmac
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ...bundle import Run, StaffAnswer, Work
from ...engine.workers.pool import on_workers
from ...engine.workers.worker import Worker
from ...errors import UserError
from ...result import Status
from .. import Assignment
from .findings import described
from .inputs import Inputs
from .judging import MODEL, exercise_result, failed_tests, function_of, placed, why_ungraded
from .progress import Progress, Tally, tell_nobody


@dataclass(frozen=True)
class Detection:
    """How often one named mistake lost points, over many seeds."""

    exercise: str
    name: str
    caught: int  # the number of seeds on which it did, in every variant
    statistical: bool  # whether no exact test catches it


@dataclass(frozen=True)
class Reliability:
    """What all the seeds showed. `check_runs` counts the right answers' statistical checks."""

    seeds: int
    check_runs: int
    false_failures: tuple[str, ...]
    detections: tuple[Detection, ...]


@dataclass(frozen=True)
class _Round:
    """What one seed showed."""

    check_runs: int
    false_failures: list[str]
    caught: list[bool]  # for each mistake, whether it lost points in every variant
    caught_exactly: list[bool]  # and whether it lost them in a test with no statistical check


@dataclass(frozen=True)
class _Grading:
    """Grades the staff's answers under one seed."""

    assignment: Assignment
    worker: Worker
    varied: set[str]  # the exercises that differ between variants
    seed: int
    key: bytes

    def runs(self, work: Work, who: str, fail_fast: bool = False) -> Iterator[tuple[str, Run]]:
        """Yield a run for each variant that can differ, with the words that name the two."""
        variants = self.assignment.variants
        names = work.exercises or [each.name for each in self.assignment.spec.exercises]
        varied = tuple(name for name in names if name in self.varied)
        for number in range(1, len(variants) + 1) if varied else [0]:
            own = replace(work, variant=number, exercises=varied if number > 1 else work.exercises)
            run = self.worker.grade(own, key=self.key, fail_fast=fail_fast)
            which = f"seed {self.seed}" + (f", {described(number, variants)}" if number else "")
            if run.result.status is not Status.GRADED:
                why = placed(why_ungraded(run), self.assignment, work)
                raise UserError(
                    f"With {which}, {who} could not be graded. {why} "
                    "Make the tests hold for whatever `rng` draws."
                )
            yield which, run


def try_seeds(
    assignment: Assignment,
    secret: bytes,
    seeds: int,
    *,
    jobs: int | None = None,
    only: Sequence[str] = (),
    progress: Progress = tell_nobody,
) -> Reliability:
    """Grade every right answer and every mistake under `seeds` keys derived from the secret.

    With `only`, those of these exercises. An exercise that varies is graded in every variant.
    """
    bundle = assignment.bundle(secret)
    mistakes = [each for each in assignment.mistakes if not only or each.exercise in only]
    tally = Tally(progress, seeds)
    varied = cache(Inputs(assignment, bundle).varied)

    def one_round(worker: Worker, seed: int) -> _Round:
        with tally.running(f"seed {seed}"):
            key = hmac.digest(bundle.key, b"%d" % seed, "sha256")
            grading = _Grading(
                assignment=assignment,
                worker=worker,
                varied=varied(worker.tests),
                seed=seed,
                key=key,
            )
            return _round(grading, only, mistakes)

    numbered = enumerate(range(1, seeds + 1))
    rounds = [each for _, each in sorted(on_workers(bundle, one_round, numbered, jobs=jobs))]
    detections = (
        Detection(
            exercise=mistake.exercise,
            name=mistake.name,
            caught=sum(each.caught[index] for each in rounds),
            statistical=not rounds[0].caught_exactly[index],
        )
        for index, mistake in enumerate(mistakes)
    )
    return Reliability(
        seeds=seeds,
        check_runs=sum(each.check_runs for each in rounds),
        false_failures=tuple(failure for each in rounds for failure in each.false_failures),
        detections=tuple(detections),
    )


def _round(grading: _Grading, only: Sequence[str], mistakes: list[StaffAnswer]) -> _Round:
    assignment = grading.assignment
    right = {MODEL: replace(assignment.model, exercises=tuple(only) or None)}
    alternatives = (each for each in assignment.alternatives if not only or each.exercise in only)
    right |= {function_of(each): each.work for each in alternatives}
    check_runs = 0
    false_failures = []
    for who, work in right.items():
        for which, run in grading.runs(work, who):
            check_runs += sum(usage.statistical_checks for usage in run.usage.values())
            false_failures += [
                f"{which}: {test.id} fails {who}. {test.reason}"
                for test in failed_tests(run, assignment)
            ]
    catches = [list(_catches(grading, mistake)) for mistake in mistakes]
    return _Round(
        check_runs=check_runs,
        false_failures=false_failures,
        caught=[all(variants) for variants in catches],
        caught_exactly=[all(0 in checks for checks in variants) for variants in catches],
    )


def _catches(grading: _Grading, mistake: StaffAnswer) -> Iterator[list[int]]:
    """In each variant, how many statistical checks each test ran that costs the mistake points."""
    # Stopping early hides later tests: the first seed needs them all, and so does a free test.
    free = any(not t.points for t in grading.worker.tests if t.exercise == mistake.exercise)
    fail_fast = grading.seed > 1 and not free
    for _, run in grading.runs(mistake.work, function_of(mistake), fail_fast):
        yield [
            run.usage[test.id].statistical_checks
            for test in exercise_result(run, mistake.exercise).tests
            if test.score < test.points and test.id in run.usage
        ]

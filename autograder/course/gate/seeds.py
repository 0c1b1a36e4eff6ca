"""How the tests do under other secrets than the course's."""

import hmac
from dataclasses import dataclass

from ...bundle import Run, StaffAnswer
from ...engine.workers.pool import on_workers
from ...engine.workers.worker import Worker
from ...errors import UserError
from ...result import Status
from .. import Assignment
from .verify import exercise_result, failed_tests, why_ungraded


@dataclass(frozen=True)
class Detection:
    """How often one named mistake lost points, over many seeds."""

    exercise: str
    name: str
    caught: int  # the number of seeds on which it did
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
    check_runs: int
    false_failures: list[str]
    caught: list[bool]
    caught_exactly: list[bool]


def try_seeds(
    assignment: Assignment, secret: bytes, seeds: int, *, jobs: int | None = None
) -> Reliability:
    """Grade every right answer and every mistake under `seeds` keys derived from the secret."""
    bundle = assignment.bundle(secret)

    def one_round(worker: Worker, seed: int) -> _Round:
        return _round(assignment, worker, seed, hmac.digest(bundle.key, b"%d" % seed, "sha256"))

    numbered = enumerate(range(1, seeds + 1))
    rounds = [each for _, each in sorted(on_workers(bundle, one_round, numbered, jobs=jobs))]
    detections = (
        Detection(
            exercise=mistake.exercise,
            name=mistake.name,
            caught=sum(each.caught[index] for each in rounds),
            statistical=not rounds[0].caught_exactly[index],
        )
        for index, mistake in enumerate(assignment.mistakes)
    )
    return Reliability(
        seeds=seeds,
        check_runs=sum(each.check_runs for each in rounds),
        false_failures=tuple(failure for each in rounds for failure in each.false_failures),
        detections=tuple(detections),
    )


def _round(assignment: Assignment, worker: Worker, seed: int, key: bytes) -> _Round:
    right = {"the model answer": assignment.model}
    right |= {f"{v.exercise}__{v.name}": v.work for v in assignment.alternatives}
    check_runs = 0
    false_failures = []
    for who, work in right.items():
        run = _graded(worker.grade(work, key=key), who, seed)
        check_runs += sum(usage.statistical_checks for usage in run.usage.values())
        false_failures += [
            f"seed {seed}: {test.id} fails {who}. {test.reason}"
            for test in failed_tests(run, assignment)
        ]
    catches = [_catches(worker, mistake, seed, key) for mistake in assignment.mistakes]
    return _Round(
        check_runs=check_runs,
        false_failures=false_failures,
        caught=list(map(bool, catches)),
        caught_exactly=[0 in c for c in catches],
    )


def _catches(worker: Worker, mistake: StaffAnswer, seed: int, key: bytes) -> list[int]:
    """For each test that costs the mistake points, how many statistical checks it ran."""
    # Stopping early hides later tests: the first seed needs them all, and so does a free test.
    free = any(not test.points for test in worker.tests if test.exercise == mistake.exercise)
    run = worker.grade(mistake.work, key=key, fail_fast=seed > 1 and not free)
    _graded(run, f"{mistake.exercise}__{mistake.name}", seed)
    return [
        run.usage[test.id].statistical_checks
        for test in exercise_result(run, mistake.exercise).tests
        if test.score < test.points and test.id in run.usage
    ]


def _graded(run: Run, who: str, seed: int) -> Run:
    if run.result.status is not Status.GRADED:
        raise UserError(
            f"With seed {seed}, {who} could not be graded. {why_ungraded(run)} "
            "Make the tests hold for whatever `rng` draws."
        )
    return run

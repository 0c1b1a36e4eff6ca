"""Settling a dispute: running a student's stored work again, under the stored tests and seeds."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from textwrap import indent

from ...bundle import Run
from ...engine.confinement.isolation import Isolation
from ...engine.fingerprint import bundle_digest
from ...errors import UserError
from ...formulas import plain
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.scoring import counted
from ...gradebook.store.attempts import Attempt
from ...gradebook.store.stored_files import get_bundle, work_of
from ...rendering.as_text import failure_facts
from ...result import Result, Status, TestResult
from ...text import points, suggest
from .workers import Workers


@dataclass(frozen=True)
class Replay:
    """A stored result beside a new run of the same work."""

    student: str
    attempt: Attempt
    recorded: Result
    run: Run
    same_grader: bool  # false once the engine or the reference library has changed

    @property
    def differences(self) -> list[str]:
        """List the tests whose outcome or points differ from those in the gradebook."""
        before = {t.id: (t.outcome, t.score) for e in self.recorded.exercises for t in e.tests}
        tests = (test for exercise in self.run.result.exercises for test in exercise.tests)
        return [test.id for test in tests if before.get(test.id) != (test.outcome, test.score)]


def replay(
    grades: AssignmentGrades,
    who: str,
    exercise: str | None,
    isolation: Isolation,
    scheduler: str | None = None,
) -> Replay:
    """Run the attempt that counts. The gradebook is left as it is."""
    book = grades.book
    setup = grades.setup
    setup.refuse_outside("has no work to run")
    student = grades.find(who)
    names = [each.name for each in setup.spec.exercises]
    if exercise is not None and exercise not in names:
        raise UserError(f"{setup.name} has no exercise {exercise!r}. {suggest(exercise, names)}")
    scored = counted(grades.policy, grades.scored(student))
    attempt = scored.attempt
    recorded = scored.result
    if attempt is None or attempt.status:
        raise UserError(f"{student.id} has no work to run ({recorded.status}). {recorded.reason}")
    bundle = get_bundle(book, setup.bundle)
    work = replace(work_of(book, scored.task), exercises=(exercise,) if exercise else None)
    with closing(Workers(isolation, scheduler)) as workers:
        run = workers.run_once(bundle.for_round(attempt.round), work)
    return Replay(
        student=student.id,
        attempt=attempt,
        recorded=recorded,
        run=run,
        same_grader=bundle_digest(bundle) == setup.bundle,
    )


def describe(again: Replay) -> Iterator[str]:
    """Yield all that a replay showed, hidden inputs included, as lines to read."""
    result = again.run.result
    yield f"{again.student}: {result.file or again.attempt.origin} ({result.status})"
    yield from filter(None, (result.reason, *result.notes, *result.flags))
    tested = [exercise for exercise in result.exercises if exercise.tests]
    for exercise in tested:
        yield f"\n{exercise.name}: {points(exercise.score)} of {points(exercise.points)}"
        for test in exercise.tests:
            yield f"  {test.outcome}, {points(test.score)} of {points(test.points)}: {test.id}"
            for label, text in _facts(test):
                if text:
                    yield indent(f"{label}: {text}", "    ")
        if exercise.diagnosis:
            cause = f"Known mistake {exercise.mistake}" if exercise.mistake else "Cause"
            yield f"  {cause}: {plain(exercise.diagnosis)}"
    yield ""
    if not again.same_grader:
        yield "ltgrade or the reference library has changed since this was graded."
    if not tested:
        yield "No test ran, so there is nothing to compare."
    elif again.recorded.status is Status.PENDING:
        yield "This work is waiting to be graded, so there is nothing to compare."
    elif again.differences:
        yield f"These ended otherwise than in the gradebook: {', '.join(again.differences)}"
    else:
        yield "Every test ended as it did in the gradebook."


def _facts(test: TestResult) -> Iterator[tuple[str, str]]:
    yield "test", plain(test.label)
    yield "reason", plain(test.reason)
    yield from failure_facts(test).items()
    if rate := test.rate:
        slope = "none" if rate.slope is None else f"{rate.slope:.3f}"
        yield "slope", f"{slope}, against {rate.exponent:g}"
        for size, seen, low, high in zip(
            rate.sizes, rate.observed, rate.low, rate.high, strict=True
        ):
            yield f"{rate.x_label} = {size:g}", f"{seen:.6g}, allowed {low:.6g} to {high:.6g}"

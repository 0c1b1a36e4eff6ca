"""Scoring each of a student's attempts with its marks and its penalty, and which one counts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from ...result import Result, Status
from ..people.students import Student
from ..store.assignments import FINAL, Setup
from ..store.attempts import Attempt
from ..store.database import Book
from ..store.entries import EXCUSED, EXTENSION, MARK, Entry
from ..store.results import get_result
from .attempt_times import in_order
from .late_policy import BEST, Lateness, Policy, judge, with_slip_days

_UNFINISHED = (
    "Not graded yet. If neither `ltgrade grade` nor the site is grading now, the last run did not "
    "finish: grade again."
)


@dataclass(frozen=True)
class ScoredAttempt:
    """One attempt with the marks that hold for it, by item.

    `earned` is before the penalty, and None with no grade to give.
    """

    attempt: Attempt | None
    result: Result
    time: datetime | None
    lateness: Lateness
    marks: dict[str, Entry]
    earned: float | None

    @property
    def id(self) -> int | None:
        return self.attempt.id if self.attempt else None

    @property
    def penalty(self) -> float:
        return round((self.earned or 0) * self.lateness.percent / 100, 4)

    @property
    def final(self) -> float | None:
        return None if self.earned is None else round(self.earned - self.penalty, 4)


def max_final(setup: Setup, policy: Policy) -> float:
    """Return what the assignment is out of. Bonus items count on top of that."""
    return round(sum(i.points for i in setup.items.values() if i.name not in policy.bonus_items), 6)


def score_attempts(
    book: Book, setup: Setup, policy: Policy, student: Student, slip_days_left: Callable[[], int]
) -> list[ScoredAttempt]:
    """Score each of a student's attempts, the latest last, or a stand-in where there is none."""
    extension = student.entry(EXTENSION)
    ordered = in_order(student, policy.zone)
    if not ordered:
        result = Result.ungraded(setup.spec, Status.MISSING, "Nothing was handed in.")
        marks = _marks(student, [], set())
        earned = _earned(setup, policy, result, marks)
        return [
            ScoredAttempt(
                attempt=None,
                result=result,
                time=None,
                lateness=Lateness(),
                marks=marks,
                earned=earned,
            )
        ]
    until = extension.value if extension else ""
    ids = [each.attempt.id for each in ordered]
    judged = [judge(policy, each.time, each.attempt.late, until) for each in ordered]
    scored = []
    for index, (timed, lateness) in enumerate(zip(ordered, judged, strict=True)):
        attempt = timed.attempt
        time = timed.time
        as_late = {
            n for n, other in zip(ids, judged, strict=True) if other.percent == lateness.percent
        }
        result = _result(book, setup, attempt)
        marks = _marks(student, ids[: index + 1], as_late)
        earned = _earned(setup, policy, result, marks)
        if lateness.percent and earned and policy.term.slip_days:
            lateness = with_slip_days(policy, time, attempt.late, until, slip_days_left())
        if timed.doubted:
            flag = (
                f"The worksheet has an upload of {policy.show(timed.doubted)}, which is newer than "
                "this work and costs it nothing. Download the submissions again."
            )
            lateness = replace(lateness, flag=flag)
        scored.append(
            ScoredAttempt(
                attempt=attempt,
                result=result,
                time=time,
                lateness=lateness,
                marks=marks,
                earned=earned,
            )
        )
    return scored


def latest(scored: list[ScoredAttempt]) -> ScoredAttempt:
    """Return the last attempt. Work for another assignment never displaces any that was graded."""
    ours = [each for each in scored if each.result.status is not Status.WRONG_ASSIGNMENT]
    return (ours or scored)[-1]


def counted(policy: Policy, scored: list[ScoredAttempt]) -> ScoredAttempt:
    """Return the attempt that counts. The best is unknown while any of them has a grader fault."""
    if policy.attempt != BEST:
        return latest(scored)
    return max(
        reversed(scored),
        key=lambda s: (s.result.status is Status.GRADER_FAULT, s.final is not None, s.final or 0),
    )


def _result(book: Book, setup: Setup, attempt: Attempt) -> Result:
    if attempt.status:
        return Result.ungraded(setup.spec, Status(attempt.status), attempt.reason)
    result = get_result(book, attempt.work, setup.bundle)
    return result or Result.ungraded(setup.spec, Status.GRADER_FAULT, _UNFINISHED)


def is_the_students(mark: Entry) -> bool:
    """Tell whether a mark holds whichever attempt counts."""
    return mark.item == FINAL or mark.value == EXCUSED or mark.attempt is None


def _marks(student: Student, attempts: list[int], as_late: set[int]) -> dict[str, Entry]:
    """Find the marks that hold for the last of `attempts`, which are in order of time.

    A mark carries forward to later work until that gets its own, and never goes back to earlier
    work. In version 1 it held for every attempt, which stands for those that are `as_late` as its
    own.
    """
    marks: dict[str, Entry] = {}
    for mark in (entry for entry in student.entries if entry.kind == MARK):
        old = marks.get(mark.item)
        if is_the_students(mark) or (mark.from_version_1 and mark.attempt in as_late):
            marks[mark.item] = mark
        elif mark.attempt in attempts:
            place = attempts.index(mark.attempt)
            if old is None or is_the_students(old) or old.attempt in attempts[: place + 1]:
                marks[mark.item] = mark
    return marks


def _earned(setup: Setup, policy: Policy, result: Result, marks: dict[str, Entry]) -> float | None:
    """Add the points up. An excused item is left out, and the others make up its share."""
    values = {name: marks[name].value for name in setup.items if name in marks}
    given = {n: setup.points_of(marks[n]) for n in values if values[n] not in ("", EXCUSED)}
    if result.status is Status.GRADER_FAULT or (result.status is not Status.GRADED and not given):
        return None
    scores = {exercise.name: exercise.score for exercise in result.exercises} | given
    counts = [item for item in setup.items.values() if values.get(item.name) != EXCUSED]
    usual = [item for item in counts if item.name not in policy.bonus_items]
    earned = sum(scores.get(item.name, 0) for item in usual)
    if possible := round(sum(item.points for item in usual), 6):
        earned *= max_final(setup, policy) / possible
    return earned + sum(scores.get(item.name, 0) for item in counts if item not in usual)

"""Why a grade is not settled yet. Such a grade is held back from students and from an LMS."""

from collections.abc import Iterator

from ...result import Status
from ..people.students import Student
from ..store.entries import FINAL
from .assignment_grades import AssignmentGrades
from .scoring import ScoredAttempt, counted, order_in_doubt
from .to_mark import MARKED, to_read

OPEN = "open"
DRAFT = "draft"
PENDING = "pending"
FAULT = "fault"
WHO = "who"
VARIANT = "variant"
TO_MARK = "unmarked"
NO_ANSWER = "no-answer"
LATE = "late"
ORDER = "order"
POINTS = "points"
NO_SCORE = "no-score"

REASONS = {
    OPEN: "They can still hand in",
    DRAFT: "Their draft is yet to be handed in, at the deadline",
    PENDING: "Their work is waiting to be graded",
    FAULT: "The grader failed on their work",
    WHO: "It is not known whose the work is",
    VARIANT: "It is not known which variant is theirs",
    TO_MARK: "A written answer is not marked",
    NO_ANSWER: "No answer to a written question was found, and it has no mark",
    LATE: "The LMS says late, and gives no time",
    ORDER: "It is not known which work is the latest",
    POINTS: "The tests give another score than when points were set by hand",
    NO_SCORE: "They have no score",
}


def doubts(grades: AssignmentGrades, student: Student, scored: list[ScoredAttempt]) -> list[str]:
    """List the reasons that do not depend on the clock. OPEN and DRAFT do."""
    return list(dict.fromkeys(_doubts(grades, student, scored)))


def _doubts(
    grades: AssignmentGrades, student: Student, scored: list[ScoredAttempt]
) -> Iterator[str]:
    chosen = counted(grades.policy, scored)
    status = chosen.result.status
    if student.questions:
        yield WHO
    if status is Status.PENDING:
        yield PENDING
    if grades.setup.is_outside and status is Status.MISSING and not student.has_left:
        yield NO_SCORE
    if chosen.timed is None or (FINAL in chosen.marks and chosen.marks[FINAL].has_value):
        return
    if status is Status.GRADER_FAULT:
        yield FAULT
    if chosen.variant.is_in_doubt:
        yield VARIANT
    yield from unmarked(grades, student, scored).values()
    if (
        chosen.timed.said_late
        and not chosen.time
        and grades.policy.deadline
        and grades.policy.steps
    ):
        yield LATE
    if order_in_doubt(student, scored, chosen):
        yield ORDER
    if any(chosen.tests_now_give(mark) is not None for mark in chosen.marks.values()):
        yield POINTS


def unmarked(
    grades: AssignmentGrades, student: Student, scored: list[ScoredAttempt]
) -> dict[str, str]:
    """Give TO_MARK or NO_ANSWER for each question that the grade waits for."""
    found = {}
    for question in (each for each in grades.setup.questions if each.points):
        shown, state = to_read(grades, student, scored, question.name)
        if state == MARKED or shown.attempt is None:
            continue
        earlier = shown.marks.get(question.name)
        has_points = earlier and grades.setup.points_of(earlier)  # Giving 0 would take those away.
        if shown.attempt.answers.get(question.name) != "" or has_points:
            found[question.name] = TO_MARK
        elif shown.result.status is Status.GRADED:  # Other work has no grade to give anyway.
            found[question.name] = NO_ANSWER
    return found

"""What an LMS is to have of a published grade."""

from datetime import datetime, timezone

from ....gradebook.grades.assignment_grades import AssignmentGrades
from ....gradebook.grades.attempt_times import in_order
from ....gradebook.grades.feedback import Feedback
from ....gradebook.grades.final_grade import FinalGrade
from ....gradebook.grades.late_policy import Policy, due, readings
from ....gradebook.store.published import PublishedGrade, published_feedback
from ....lti.columns import Score
from ....result import Status


def points_of(grades: AssignmentGrades, grade: PublishedGrade | None) -> float | None:
    """Return a cell's points. Missing work is 0, since an LMS's total may skip an empty cell."""
    if grade is None or grade.final is not None:
        return grade.final if grade else None
    seen = _as_seen(grades, grade)
    is_missing = seen.result.status is Status.MISSING and not grades.setup.is_outside
    return 0.0 if is_missing and not seen.excused else None


def score_of(grades: AssignmentGrades, grade: PublishedGrade | None) -> Score:
    if grade is None or (points := points_of(grades, grade)) is None:
        return Score()
    out_of = _as_seen(grades, grade).max_final
    return Score(points=points, out_of=out_of, handed_in=_handed_in(grades, grade))


def _as_seen(grades: AssignmentGrades, grade: PublishedGrade) -> FinalGrade:
    return Feedback.read(published_feedback(grades.book, grade), "", "").grade


def _handed_in(grades: AssignmentGrades, grade: PublishedGrade) -> str:
    """Canvas refuses a grade whose time is in the future, as a mistyped one may be."""
    zone = grades.policy.zone
    for student in grades.students(grade.person):
        for each in in_order(student, zone):
            if each.attempt.id == grade.attempt and each.time:
                time = _never_late(grades.policy, readings(each.time, zone)[0])
                is_past = time <= datetime.now(timezone.utc)
                return time.isoformat(timespec="milliseconds") if is_past else ""
    return ""


def _never_late(policy: Policy, time: datetime) -> datetime:
    """Date late work at the deadline if the policy has penalties, so that the LMS adds none.

    To send no time would be no cure, since the work would then count from when its grade came.
    """
    deadline = due(policy, "")
    return min(time, deadline) if deadline and policy.steps else time

"""What handing in at some time would cost a student, in terms that give no hidden result away."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial

from ...text import count, points
from ..people.students import Student
from .assignment_grades import AssignmentGrades
from .late_policy import BEST, Lateness, judge, with_slip_days
from .own_time import extension_of
from .scoring import latest, less_joined_documents


@dataclass(frozen=True)
class LateCost:
    lateness: Lateness
    extra: str  # what it costs beyond the attempt before it, if anything

    @property
    def sentence(self) -> str:
        """Say how late it is, and what the policy takes for that."""
        return self.lateness.sentence

    @property
    def is_extra(self) -> bool:
        return bool(self.extra)


def cost_of_uploading(
    grades: AssignmentGrades, student: Student, time: datetime | None, attempt: int | None = None
) -> LateCost:
    """Compare work at `time` with what counted before. `attempt` is that work, once it is one."""
    left = cache(partial(grades.slip_days_left, student.person))
    new = lateness_at(grades, student, time, left)
    scored = grades.scored(student) if student.attempts else []
    ids = [each.id for each in scored]
    before = scored[: ids.index(attempt)] if attempt in ids else scored
    has_own = any(
        each.attempt and not each.attempt.automatic for each in less_joined_documents(before)
    )
    if not before or (grades.policy.attempt == BEST and has_own):
        return LateCost(new, "")
    old = lateness_at(grades, student, latest(before).time, left)
    costs = []
    if (percent := new.percent - old.percent) > 0:
        most = points(grades.max_final * percent / 100)
        costs.append(f"up to {most} of the {points(grades.max_final)} points")
    if new.slip_days > old.slip_days:
        costs.append(count(new.slip_days - old.slip_days, "slip day"))
    extra = (
        "The lateness holds for all of your work, also what you handed in before. "
        f"Compared with your earlier attempt, that costs {' and '.join(costs)}."
    )
    return LateCost(new, extra if costs else "")


def lateness_at(
    grades: AssignmentGrades,
    student: Student,
    time: datetime | None,
    slip_days_left: Callable[[], int],
) -> Lateness:
    facts = (grades.policy, time, None, extension_of(grades.policy, student))
    lateness = judge(*facts)
    if lateness.calls_for_slip_days and grades.policy.term.slip_days:
        return with_slip_days(*facts, slip_days_left())
    return lateness

"""Telling a student beforehand what late work would cost them, and how long it is taken."""

from collections.abc import Iterator
from datetime import timedelta

from ...text import count, points
from ..people.students import Student
from .assignment_grades import AssignmentGrades
from .late_cost import lateness_at
from .late_policy import Policy, most_slip_days, span
from .scoring import latest


def penalties(policy: Policy) -> Iterator[str]:
    """Yield a sentence for each step of the penalty."""
    if policy.grace and policy.steps:
        yield f"Work that is up to {span(policy.grace)} late loses nothing."
    for hours, percent in policy.steps:
        after = max(timedelta(hours=hours), policy.grace)
        how_late = f"more than {span(after)} late" if after else "late"
        yield f"Work that is {how_late} loses {points(percent)}% of its points."


def slip_days(grades: AssignmentGrades, student: Student) -> Iterator[str]:
    """Yield sentences on the slip days that a student has, if the course has any."""
    policy = grades.policy
    if not policy.term.slip_days:
        return
    if policy.max_slip_days == 0:
        yield "Slip days cannot be used for this assignment."
        return
    left = grades.slip_days_left(student.person)
    time = latest(grades.scored(student)).time
    used = lateness_at(grades, student, time, lambda: left).slip_days if time else 0
    balance = f"You have {left - used} of your {count(policy.term.slip_days, 'slip day')} left"
    yield f"{balance}, after the {used} that your last attempt takes." if used else f"{balance}."
    if not left:
        return
    yield "Each moves your deadline by a day. They are spent for you, and only where they help."
    if (most := most_slip_days(policy, left)) < left:
        yield f"At most {most} can be used for this assignment."

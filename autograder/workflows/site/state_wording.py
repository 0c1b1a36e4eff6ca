"""Saying what students can do with an assignment, and what the clock will change about that."""

from datetime import datetime, timezone

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.late_policy import most_slip_days
from ...gradebook.store.states import OPEN


def takes_slip_days(grades: AssignmentGrades) -> bool:
    """Tell whether slip days reach past the closing, as they do until staff close it themselves."""
    policy = grades.policy
    has_any = most_slip_days(policy, policy.term.slip_days)
    return bool(has_any and policy.deadline and grades.schedule.closes)


def who_can_hand_in(grades: AssignmentGrades) -> str:
    """Say who can hand in while an assignment is not open."""
    if grades.policy.deadline is None:
        return "Students cannot hand in. An extension lets them only once there is a deadline."
    if takes_slip_days(grades):
        return "Students can hand in only under an extension, or as far as their slip days reach."
    return "Students can hand in only under an extension."


def what_students_can_do(grades: AssignmentGrades) -> str:
    if not grades.state:
        return "Students cannot open this assignment yet."
    if grades.state == OPEN:
        return "Students can read the handout, check their work and hand in."
    return who_can_hand_in(grades)


def what_comes_next(grades: AssignmentGrades) -> str:
    """Say what the clock will do, or why it will not do what the policy says."""
    schedule = grades.schedule
    show = grades.policy.show
    if not schedule.given:
        if schedule.opens is None:
            return ""
        if schedule.opens <= datetime.now(timezone.utc):
            return f"It should have opened on {show(schedule.opens)}, but is not released."
        return f"It will open on {show(schedule.opens)} only if it is released by then."
    if not grades.state:
        if schedule.opens:
            return f"It opens on {show(schedule.opens)}."
        return "It has no opening time, so it waits until you open it."
    if grades.state != OPEN:
        return ""
    if schedule.closes:
        return f"It closes on {show(schedule.closes)}."
    if grades.policy.closes:
        return "It was opened after its closing time, so it stays open until you close it."
    return ""

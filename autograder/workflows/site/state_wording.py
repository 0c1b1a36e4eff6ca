"""Saying what students can do with an assignment, and what the clock will change about that."""

from datetime import datetime, timezone

from ...gradebook.grades.late_policy import due
from ...gradebook.grades.schedule import Schedule
from ...gradebook.store.states import OPEN


def who_can_hand_in(schedule: Schedule) -> str:
    """Say who can hand in while an assignment is not open."""
    if schedule.policy.minutes:
        return (
            "Whoever has started can write until their time ends. "
            "Others can start only if they have been given more time."
        )
    if schedule.policy.deadline is None:
        return "Students cannot hand in. An extension lets them only once there is a deadline."
    if schedule.takes_slip_days:
        return "Students can hand in only under an extension, or as far as their slip days reach."
    return "Students can hand in only under an extension."


def what_students_can_do(schedule: Schedule, state: str) -> str:
    if not state:
        return "Students cannot open this assignment yet."
    if state == OPEN and schedule.policy.minutes:
        deadline = due(schedule.policy, "")
        if deadline and deadline <= datetime.now(timezone.utc):
            return f"The deadline has passed. {who_can_hand_in(schedule)}"
        return "Students can start the quiz, and see its questions once they have."
    if state == OPEN:
        return "Students can read the handout, check their work and hand in."
    return who_can_hand_in(schedule)


def what_comes_next(schedule: Schedule, state: str) -> str:
    """Say what the clock will do, or why it will not do what the policy says."""
    show = schedule.policy.when
    if not schedule.given:
        if schedule.opens is None:
            return ""
        if schedule.opens <= datetime.now(timezone.utc):
            return f"It should have opened on {show(schedule.opens)}, but is not released."
        return f"It is to open on {show(schedule.opens)}, but is not released yet."
    if not state:
        if schedule.opens:
            return f"It is released, and opens on {show(schedule.opens)}."
        return "It is released, and has no opening time, so it waits until you open it."
    if state == OPEN and schedule.closes:
        return f"It closes on {show(schedule.closes)}."
    if state == OPEN and schedule.policy.closes:
        return "It was opened after its closing time, so it stays open until you close it."
    if state != OPEN and schedule.policy.closes and not schedule.closes:
        return "Staff closed it, so it no longer follows its closing time."
    return ""

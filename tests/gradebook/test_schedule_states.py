"""The state that the clock and staff give an assignment, and the slip days that closing costs."""

from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.gradebook.grades.late_policy import Policy, with_slip_days
from autograder.gradebook.grades.policy_file import read_policy
from autograder.gradebook.grades.schedule import Schedule
from autograder.gradebook.store.entries import StateChange

LONDON = ZoneInfo("Europe/London")  # Its clocks go forward on 28 March 2027.
WEEK = {
    "opens": datetime(2027, 3, 20, 9),
    "deadline": datetime(2027, 3, 27, 12),
    "closes": datetime(2027, 3, 29, 12),
}
POLICY = Policy(zone=LONDON, **WEEK)


def at(text):
    return datetime.fromisoformat(f"2027-03-{text}").replace(tzinfo=timezone.utc)


def schedule(*states, policy=POLICY):
    return Schedule(policy, [StateChange(state=each) for each in states])


@pytest.mark.parametrize(
    ("states", "time", "expected"),
    [
        ((), "22 12:00", ""),
        (("ready",), "20 08:59:59", ""),
        (("ready",), "20 09:00", "open"),
        (("ready",), "29 11:00:00.9", "open"),
        (("ready",), "29 11:00:01", "closed"),
        (("ready", "open"), "10 09:00", "open"),
        (("ready", "open"), "29 11:00:01", "closed"),
        (("ready", "closed"), "22 12:00", "closed"),
        (("ready", "published"), "22 12:00", "published"),
    ],
)
def test_the_clock_gives_the_state_unless_staff_have(states, time, expected):
    assert schedule(*states).state(at(time)) == expected


def test_opening_after_the_closing_time_holds_until_that_time_is_changed():
    opened = [schedule("ready").opening(at("30 10:00"))]
    assert Schedule(POLICY, opened).state(at("31 10:00")) == "open"
    moved = Policy(zone=LONDON, **WEEK | {"closes": datetime(2027, 3, 30, 9)})
    assert Schedule(moved, opened).state(at("31 10:00")) == "closed"


def test_closing_at_the_deadline_waits_for_its_grace():
    times = WEEK | {"closes": WEEK["deadline"]}
    graceful = schedule("ready", policy=Policy(zone=LONDON, grace=timedelta(minutes=10), **times))
    assert [graceful.state(at(t)) for t in ("27 12:10", "27 12:10:01")] == ["open", "closed"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(hours=st.integers(1, 24 * 6), left=st.integers(0, 6))
def test_work_after_closing_spends_the_slip_days_that_let_it_in(hours, left):
    handed_in = at("27 12:00") + timedelta(hours=hours)
    on_the_wall = handed_in.astimezone(LONDON).replace(tzinfo=None) - WEEK["deadline"]
    needed = -(-on_the_wall // timedelta(days=1))
    spent = with_slip_days(POLICY, handed_in, None, "", left).slip_days
    assert spent == (needed if 2 < needed <= left else 0)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("opens = 2027-03-02\ndeadline = 2027-03-01", "`deadline` at 2027-03-01 23:59:59"),
        ("closes = 2027-03-01\ndeadline = 2027-03-02", "before `deadline`"),
        ("opens = 2027-10-31 01:30:00", "the clocks change"),
        ('code = "owl"', "Give it `minutes`"),
        ("max_attempts = 0", "max_attempts is 0"),
    ],
)
def test_a_schedule_that_cannot_be_kept_is_refused(tmp_path, keys, message):
    path = tmp_path / "policy.toml"
    path.write_text(f'version = 1\n[assignments.a]\ntimezone = "Europe/London"\n{keys}\n')
    with pytest.raises(UserError, match=message):
        read_policy(path, ["a"], None)

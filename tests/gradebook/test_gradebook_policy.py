from dataclasses import replace
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.gradebook.grades.late_policy import Policy, due, judge
from autograder.gradebook.grades.policy_file import read_policy

UTC = timezone.utc
LONDON = ZoneInfo("Europe/London")
STEPS = ((0, 10), (24, 50))

zones = st.sampled_from(["Europe/London", "America/New_York", "Australia/Lord_Howe"]).map(ZoneInfo)
instants = st.datetimes(datetime(2026, 1, 1), datetime(2027, 1, 1), timezones=st.just(UTC))
delays = st.timedeltas(timedelta(days=-2), timedelta(days=6))


@st.composite
def policies(draw):
    hours = sorted(draw(st.sets(st.integers(0, 100), min_size=1, max_size=4)))
    percents = sorted(draw(st.integers(1, 100)) for _ in hours)
    grace = timedelta(minutes=draw(st.integers(0, 120)))
    deadline = draw(instants).replace(microsecond=0)
    return Policy(deadline, draw(zones), grace, tuple(zip(hours, percents, strict=True)))


@given(policies(), delays, delays)
def test_later_work_never_loses_less(policy, first, second):
    early, late = (judge(policy, policy.deadline + d).percent for d in sorted([first, second]))
    assert 0 <= early <= late <= 100


@given(policies())
def test_each_step_starts_just_after_its_hour_and_the_grace(policy):
    assert judge(policy, policy.deadline + policy.grace).percent == 0
    for hours, percent in policy.steps:
        edge = policy.deadline + max(timedelta(hours=hours), policy.grace)
        assert judge(policy, edge + timedelta(seconds=1)).percent >= percent
        assert judge(policy, edge).percent <= percent


@given(policies(), delays, delays | st.sampled_from(["1d", "36h", "0.5 days"]))
def test_an_extension_never_costs_anything(policy, delay, length):
    """It is given as a length, or as a time, which may even lie before the deadline."""
    until = length if isinstance(length, str) else (policy.deadline + length).isoformat()
    time = policy.deadline + delay
    assert judge(policy, time, extension=until).percent <= judge(policy, time).percent


@given(policies(), delays, zones)
def test_only_the_instant_matters(policy, delay, zone):
    time = policy.deadline + delay
    elsewhere = replace(policy, deadline=policy.deadline.astimezone(zone))
    assert judge(elsewhere, time.astimezone(zone)) == judge(policy, time)
    local = judge(policy, time.astimezone(policy.zone).replace(tzinfo=None))
    assert local.flag or local.percent == judge(policy, time).percent


@given(policies(), st.sampled_from([None, True, False]))
def test_an_unknown_time_costs_nothing(policy, said_late):
    lateness = judge(policy, None, said_late)
    assert lateness.percent == 0 and bool(lateness.flag) == (said_late is not False)


def test_hours_late_are_real_hours_and_days_of_extension_are_calendar_days():
    policy = Policy(datetime(2026, 3, 28, 12), LONDON, steps=STEPS)
    assert judge(policy, datetime(2026, 3, 29, 12, 30)).percent == 10
    assert judge(policy, datetime(2026, 3, 29, 13, 1)).percent == 50
    assert due(policy, "1d") == datetime(2026, 3, 29, 11, tzinfo=UTC)
    assert due(policy, "24h") == datetime(2026, 3, 29, 12, tzinfo=UTC)


def test_a_time_in_the_repeated_hour_is_flagged_where_it_matters():
    policy = Policy(datetime(2026, 10, 25, 1, tzinfo=UTC), LONDON, steps=STEPS)
    lateness = judge(policy, datetime(2026, 10, 25, 1, 30))
    assert lateness.percent == 0 and "clocks changed" in lateness.flag
    earlier = replace(policy, deadline=datetime(2026, 10, 24, 23, 59))
    assert not judge(earlier, datetime(2026, 10, 25, 1, 30)).flag


HEAD = 'version = 1\n[defaults]\ntimezone = "Europe/London"\n[assignments.mini]\n'


def read(tmp_path, text, name="mini"):
    (path := tmp_path / "policy.toml").write_bytes(text.encode())
    return read_policy(path, [name], ["mini", "maxi"], ["area", "why"])


@pytest.mark.parametrize(
    "deadline",
    ["2026-07-01 23:59:59", '"2026-07-01 23:59:59"', "2026-07-01", "2026-07-01T22:59:59Z"],
)
def test_a_deadline_as_people_write_it(tmp_path, deadline):
    text = "\ufeff" + f"{HEAD}deadline = {deadline}\n".replace("\n", "\r\n")
    assert due(read(tmp_path, text), "") == datetime(2026, 7, 1, 22, 59, 59, tzinfo=UTC)
    assert read(tmp_path, text, "maxi") == Policy(zone=LONDON)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("[defaults]", 1, "version = 1"),
        ("version = 2", 1, "Upgrade"),
        ("version = 1\ngrace_minutes = 5", 2, "under [defaults]"),
        ("version = 1\n[assignments.mini]\ndeadline = 2026-03-01", 3, "needs a zone"),
        (HEAD.replace("London", "Londn"), 3, "Did you mean Europe/London?"),
        (HEAD.replace("mini", "mnii"), 4, "Did you mean mini?"),
        (HEAD + "dealine = 2026-03-01", 5, "Did you mean deadline?"),
        (HEAD + "deadline = 2026-03-01 23:59\n", 5, "23:59:00"),
        (HEAD + 'deadline = "01/03/2026"', 5, "not a date"),
        (HEAD + "deadline = 2026-10-25 01:30:00", 5, "clocks change"),
        (HEAD + "deadline = 2026-03-29 01:30:00", 5, "clocks change"),
        (HEAD + "grace_minutes = -1", 5, "from 0"),
        (HEAD + "grace_minutes = nan", 5, "from 0"),
        (HEAD + 'attempt = "first"', 5, '"best"'),
        (HEAD + "penalties = [{after_hour = 0, percent = 1}]", 5, "Did you mean after_hours?"),
        (HEAD + "slip_days = 3", 5, "under [term]"),
        (HEAD + "bonus = 2", 5, "bonus = true"),
        (HEAD + 'bonus = ["wy"]', 5, "Did you mean why?"),
        (HEAD + "weight = -1", 5, "from 0"),
        ("version = 1\n[term]\ndrop_lowest = 1.5", 3, "whole number"),
        (HEAD + "penalties = 10", 5, "list in brackets"),
        ("version = 1\ndefaults = 5", 2, "where a table should be"),
        ("version = 1\nassignments = 5", 2, "table's heading"),
        (HEAD + "penalties = [10, 20]", 5, "after_hours"),
        (HEAD + "penalties = [{after_hours = 0, percent = 110}]", 5, "0 to 100"),
        (
            HEAD + "penalties = [{after_hours=0, percent=20}, {after_hours=9, percent=5}]",
            5,
            "whole penalty",
        ),
    ],
)
def test_a_bad_policy_names_the_line_and_the_fix(tmp_path, text, line, words):
    with pytest.raises(UserError) as caught:
        read(tmp_path, text)
    assert f"line {line}:" in str(caught.value) and words in str(caught.value)

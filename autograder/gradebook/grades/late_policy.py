"""The late policy, as arithmetic on times."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone, tzinfo

from ...text import count, points

LATEST = "latest"
BEST = "best"
PUBLIC = "public"
FULL = "full"
YEARS = range(1971, 3000)
"""A time outside these is a slip or a clock that was never set."""

_DURATION = re.compile(r"\+?(\d{1,4}(?:\.\d+)?) ?(d|days?|h|hours?)", re.IGNORECASE)


@dataclass(frozen=True)
class Term:
    """The rules for the whole course. A percentage below `behind_below` needs attention."""

    drop_lowest: int = 0
    slip_days: int = 0
    behind_below: float = 50.0


@dataclass(frozen=True)
class Policy:
    """One assignment's rules."""

    deadline: datetime | None = None
    zone: tzinfo = timezone.utc
    grace: timedelta = timedelta(0)
    # Each is the hours late beyond which it holds, and the percent that is lost.
    steps: tuple[tuple[float, float], ...] = ()
    attempt: str = LATEST
    weight: float | None = None  # if None, the assignment weighs as much as its points
    droppable: bool = True
    max_slip_days: int | None = None
    bonus: bool = False  # whether the whole assignment is one
    bonus_items: tuple[str, ...] = ()  # otherwise, the items that are
    feedback: str = PUBLIC  # what a check in the workspace shows
    opens: datetime | None = None
    closes: datetime | None = None
    max_attempts: int | None = None
    team_size: int = 1
    minutes: float | None = None  # how long each student has, if it is timed
    code: str = ""  # what a student must type to start a timed one
    term: Term = Term()

    def show(self, time: datetime) -> str:
        """Write a time as people read it: in the policy's zone, where it has any time."""
        if self.opens or self.deadline or self.closes:
            time = readings(time, self.zone)[0].astimezone(self.zone)
        return time.strftime("%Y-%m-%d %H:%M:%S %Z").strip()

    def when(self, time: datetime) -> str:
        """Write a time that people plan by, with its weekday and to the minute."""
        return time.astimezone(self.zone).strftime("%a %d %b %Y, %H:%M %Z")


@dataclass(frozen=True)
class Lateness:
    """What lateness costs an attempt. `sentence` is for the student and `flag` for staff."""

    percent: float = 0.0
    sentence: str = ""
    flag: str = ""
    slip_days: int = 0
    is_after_closing: bool = False  # and after the student's own deadline

    @property
    def calls_for_slip_days(self) -> bool:
        return bool(self.percent or self.is_after_closing)


def readings(time: datetime, zone: tzinfo) -> list[datetime]:
    """Find the instants that `time` can mean, in UTC: two for a local time as the clocks change."""
    if time.tzinfo:
        return [time.astimezone(timezone.utc)]
    folds = (time.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    return sorted({each.astimezone(timezone.utc) for each in folds})


def instant(policy: Policy, time: datetime | None) -> datetime | None:
    """Return one of the policy's times in UTC."""
    return time and readings(time, policy.zone)[-1]


def is_duration(text: str) -> bool:
    return bool(_DURATION.fullmatch(text))


def due(policy: Policy, extension: str) -> datetime | None:
    """Return a student's deadline in UTC.

    An extension, an ISO time or a duration, never shortens it.
    """
    deadline = instant(policy, policy.deadline)
    if deadline is None or not extension:
        return deadline
    if not (match := _DURATION.fullmatch(extension)):
        until = datetime.fromisoformat(extension)
    elif match[2][0] in "hH":
        until = deadline + timedelta(hours=float(match[1]))
    else:  # Days keep the time of day, even where the clocks change in between.
        local = deadline.astimezone(policy.zone).replace(tzinfo=None)
        until = local + timedelta(days=float(match[1]))
    return max(deadline, readings(until, policy.zone)[-1])


def latest_extension(policy: Policy, extensions: Sequence[str]) -> str:
    """Choose the one of a team's extensions that runs longest."""
    never = datetime.min.replace(tzinfo=timezone.utc)
    return max(extensions, key=lambda each: due(policy, each) or never, default="")


def days_after(policy: Policy, deadline: datetime, days: int) -> datetime:
    later = due(replace(policy, deadline=deadline), f"{days}d")
    assert later
    return later


def most_slip_days(policy: Policy, left: int) -> int:
    return left if policy.max_slip_days is None else min(left, policy.max_slip_days)


def to_the_end_of_the_day(time: datetime, typed: str) -> datetime:
    """Let a deadline or an extension that was typed as 23:59 include that minute."""
    has_seconds = re.search(r"\d[:.]59:\d\d", typed)
    is_last_minute = (time.hour, time.minute) == (23, 59) and not has_seconds
    return time.replace(second=59) if is_last_minute else time


def judge(
    policy: Policy, submitted: datetime | None, said_late: bool | None = None, extension: str = ""
) -> Lateness:
    """Work out what an attempt loses.

    `said_late` is the LMS's word, used where the time is unknown.
    """
    deadline = due(policy, extension)
    if deadline is None:
        if extension:
            return Lateness(flag="Has an extension, but the policy sets no deadline.")
        if said_late:
            return Lateness(flag="The LMS says late, but the policy sets no deadline.")
        return Lateness()
    if submitted is None:
        if said_late is False:
            return Lateness()
        what = "The LMS says late, but gives no time" if said_late else "No submission time"
        return Lateness(flag=f"{what}: no penalty until staff enter one.")
    delays = [t.replace(microsecond=0) - deadline for t in readings(submitted, policy.zone)]
    percent = _percent(policy, delays[0])
    flag = ""
    if percent != _percent(policy, delays[-1]):
        flag = (
            "Submitted as the clocks changed, and the penalty depends on which hour is meant. The "
            "earlier counts, until staff enter the time with its UTC offset."
        )
    closes = instant(policy, policy.closes)
    return Lateness(
        percent=percent,
        sentence=_sentence(policy, deadline, delays[0], percent, bool(extension)),
        flag=flag,
        is_after_closing=bool(closes and delays[0] > max(closes - deadline, policy.grace)),
    )


def with_slip_days(
    policy: Policy, submitted: datetime | None, said_late: bool | None, extension: str, left: int
) -> Lateness:
    """Spend the fewest slip days that give the smallest penalty. Each moves the deadline a day.

    Work that came after the closing time also spends those that let it in.
    """
    best = judge(policy, submitted, said_late, extension)
    deadline = due(policy, extension)
    assert deadline
    for days in range(1, most_slip_days(policy, left) + 1):
        tried = judge(policy, submitted, said_late, days_after(policy, deadline, days).isoformat())
        if tried.percent < best.percent or tried.is_after_closing < best.is_after_closing:
            spent = f"Used {count(days, 'slip day')}, which leaves {left - days}."
            best = replace(tried, sentence=f"{spent} {tried.sentence}", slip_days=days)
    return best


def _percent(policy: Policy, delay: timedelta) -> float:
    if delay <= policy.grace:
        return 0.0
    reached = (percent for hours, percent in policy.steps if delay > timedelta(hours=hours))
    return max(reached, default=0.0)


def _sentence(
    policy: Policy, deadline: datetime, delay: timedelta, percent: float, extended: bool
) -> str:
    which = f"the {'extended ' if extended else ''}deadline, {policy.show(deadline)}"
    if delay <= timedelta(0):
        return f"On time for {which}." if extended else ""
    cost = f"{points(percent)}% off" if percent else "no penalty"
    return f"Submitted {span(delay)} after {which}: {cost}."


def span(delay: timedelta) -> str:
    """Write a length of time, rounded up to a minute."""
    hours, minutes = divmod(math.ceil(delay / timedelta(minutes=1)), 60)
    days, hours = divmod(hours, 24)
    parts = ((days, "day"), (hours, "hour"), (minutes, "minute"))
    return " ".join(count(n, unit) for n, unit in parts if n)

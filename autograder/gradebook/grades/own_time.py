"""How long one student has: their extension, and the start and the end of their timed quiz."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ...text import count
from ..people.students import Student
from ..store.accommodations import Accommodation, most_of
from ..store.database import Book, single
from ..store.entries import ExtraMinutes, QuizStart
from ..store.states import OPEN, READY
from .late_policy import Policy, due, instant, latest_extension, span
from .schedule import FOREVER, Schedule

LAST_SAVES = timedelta(seconds=5)
"""For this long after a quiz has ended, the server takes the text that was on its way."""


def accommodation_of(student: Student) -> Accommodation:
    """Return a student's, or in a team the most that any member has."""
    return most_of([student.accommodation, *(mate.accommodation for mate in student.mates)])


def extension_of(policy: Policy, student: Student) -> str:
    """Return all that moves a student's deadline, as one extension. It is "" if nothing does."""
    deadline = due(policy, "")
    if policy.minutes:
        limit = QuizClock(policy, deadline).limit_of(student)
        return limit.isoformat() if limit and limit != deadline else ""
    days = accommodation_of(student).days if deadline else 0
    return latest_extension(policy, [*student.extensions, *([f"{days}d"] if days else [])])


def idle_extension(policy: Policy, student: Student, until: str) -> str:
    """Say so, if an accommodation gives a student all that an extension would."""
    days = 0 if policy.minutes else accommodation_of(student).days
    given = due(policy, f"{days}d") if days else None
    if given is None or given < (due(policy, until) or given):
        return ""
    return (
        f"The extension has no effect, since an accommodation already lets {student.id} hand in "
        f"until {policy.show(given)}. The later of the two holds."
    )


def started_at(student: Student) -> datetime | None:
    """Return when a student started a quiz. The first start in a team is the team's."""
    times = [each.time for each in student.all_of(QuizStart)]
    times += [mate.started for mate in student.mates if mate.started]
    return min(map(datetime.fromisoformat, times), default=None)


@dataclass(frozen=True)
class QuizClock:
    """The times of one timed assignment. Nothing is stored when one of them passes."""

    policy: Policy
    limit: datetime | None  # when it ends at the latest, for a student with no more time
    is_stopped: bool = False  # whether staff closed it before that

    @property
    def usual_length(self) -> timedelta:
        return _minutes(self.policy.minutes or 0)

    @property
    def ending(self) -> Policy:
        """Return the policy with the limit as its deadline, which is what an extension moves."""
        return replace(self.policy, deadline=self.limit)

    def extra_of(self, student: Student) -> timedelta:
        return sum((_minutes(each.minutes) for each in student.all_of(ExtraMinutes)), timedelta())

    def length_of(self, student: Student) -> timedelta:
        """Return the policy's minutes times the student's factor."""
        return _minutes((self.policy.minutes or 0) * accommodation_of(student).factor)

    def limit_of(self, student: Student) -> datetime | None:
        """Return when a student's quiz ends at the latest, whenever they start."""
        limit = self._moved_limit(student)
        return limit and _with_extra_minutes(student, limit)

    def end_of(self, student: Student) -> datetime | None:
        """Return when a student's quiz ends, if they have started it."""
        start = started_at(student)
        return start and self.end_if_started(student, start)

    def end_if_started(self, student: Student, start: datetime) -> datetime:
        end = min(start + self.length_of(student), self._moved_limit(student) or FOREVER)
        return max(start, _with_extra_minutes(student, end))

    def open_until(self, student: Student, once_closed: bool = False) -> datetime | None:
        """Tell how long a student can write or start. Closing cuts off nobody who is writing."""
        if end := self.end_of(student):
            return end + LAST_SAVES
        if not (once_closed or self.is_stopped):
            return self.limit_of(student) or FOREVER
        is_let_in = self.extended_limit(student) != self.limit or student.last(ExtraMinutes)
        return self.limit_of(student) if is_let_in else None

    def extended_limit(self, student: Student) -> datetime | None:
        """Return the limit as a student's extension moves it."""
        return due(self.ending, latest_extension(self.ending, student.extensions))

    def takes_starts(self, time: datetime) -> bool:
        """Tell whether a student with no more time than the others could start."""
        return not self.is_stopped and time < (self.limit or FOREVER)

    def _moved_limit(self, student: Student) -> datetime | None:
        limit = self.extended_limit(student)
        return limit and limit + self.length_of(student) - self.usual_length


def quiz_clock(book: Book, schedule: Schedule) -> QuizClock:
    policy = schedule.policy
    closes = instant(policy, policy.closes)
    if closes and any(each.despite == closes.isoformat() for each in schedule.changes):
        closes = None
    limit = due(policy, "") or closes
    openings = [each.change for each in schedule.changes if each.state in (READY, OPEN)]
    if not openings:
        return QuizClock(policy, limit, is_stopped=True)
    closing = next((each for each in schedule.changes if each.change > openings[-1]), None)
    at = closing and single(book, "SELECT at FROM changes WHERE id = ?", closing.change)
    return QuizClock(policy, limit, bool(at and datetime.fromisoformat(at) < (limit or FOREVER)))


def _with_extra_minutes(student: Student, end: datetime) -> datetime:
    """Minutes that are given once the time is over count from then, or they would be of no use."""
    for extra in student.all_of(ExtraMinutes):
        end = max(end, datetime.fromisoformat(extra.given_at)) + _minutes(extra.minutes)
    return end


def exact_span(length: timedelta) -> str:
    """Write a quiz's length, which a factor may leave with odd seconds."""
    seconds = length.seconds % 60
    odd = count(seconds, "second") if seconds else ""
    return f"{span(length - timedelta(seconds=seconds))} {odd}".strip()


def _minutes(number: float) -> timedelta:
    return timedelta(seconds=round(number * 60))

"""When each of a student's attempts was handed in, and so in which order they stand."""

from dataclasses import dataclass
from datetime import datetime, timezone, tzinfo

from ...intake.submission import MOODLE
from ..people.students import Student
from ..store.attempts import Attempt
from ..store.entries import ReceivedTime
from .late_policy import YEARS, readings


@dataclass(frozen=True)
class TimedAttempt:
    """An attempt and its time, if known."""

    attempt: Attempt
    time: datetime | None
    doubted: datetime | None  # a worksheet's time that may be of newer work than this
    said_late: bool | None  # the word of the LMS, or of staff, where there is no time


def in_order(student: Student, zone: tzinfo, entered: bool = True) -> list[TimedAttempt]:
    """List a student's attempts, the latest last.

    A time is the one that staff `entered`, else the download's, else a roster's. An attempt with
    none follows the downloads that came before it, and never overtakes an upload on the site.
    """
    given = {entry.attempt: entry.time for entry in student.all_of(ReceivedTime)}
    listed, doubted = _listed_times(student, zone)
    floor = datetime.min.replace(tzinfo=timezone.utc)
    is_placed = any(given.values())
    keyed = []
    # Once staff have placed some work in time, a copy of older work cannot overtake it.
    for attempt in sorted(student.attempts, key=lambda a: a.id) if is_placed else student.attempts:
        own = given.get(attempt.id, "") if entered else ""
        time = _read(own or attempt.submitted_at or listed[attempt.id])
        instant = readings(time, zone)[0] if time else floor
        floor = floor if attempt.uploaded else max(floor, instant)
        timed = TimedAttempt(
            attempt=attempt,
            time=time,
            doubted=None if own else doubted.get(attempt.id),
            said_late=False if given.get(attempt.id) == "" else attempt.late,
        )
        keyed.append((instant, timed))
    return [timed for _, timed in sorted(keyed, key=lambda pair: pair[0])]


def _listed_times(student: Student, zone: tzinfo) -> tuple[dict[int, str], dict[int, datetime]]:
    """Give each roster's time to the work that was newest then, unless other work has it already.

    Moodle's worksheet has the time of the last upload, which the zip may not hold. So that time is
    in doubt if the work was downloaded before it, or has an earlier time and has not come again.
    """
    listed = {attempt.id: "" for attempt in student.attempts}
    doubted: dict[int, datetime] = {}
    timed_in: dict[int, int] = {}
    for row in student.listed_times:
        then = [attempt for attempt in student.attempts if attempt.arrived_in[0] <= row.download]
        then = [attempt for attempt in then if attempt.holder == row.holder]
        then = [a for a in then if a.system == row.system == MOODLE] or then
        if not (then and (time := _read(row.time))):
            continue
        arrived = {a.id: max(d for d in a.arrived_in if d <= row.download) for a in then}
        newest = max(reversed(then), key=lambda attempt: arrived[attempt.id])
        if any(a is not newest and row.time in (listed[a.id], a.submitted_at) for a in then):
            continue
        came_again = arrived[newest.id] > timed_in.get(newest.id, newest.arrived_in[0])
        bound = None if came_again else _read(listed[newest.id] or newest.downloaded_at)
        if row.system == MOODLE and bound and readings(time, zone)[0] > readings(bound, zone)[0]:
            doubted[newest.id] = time
        else:
            listed[newest.id] = row.time
            timed_in[newest.id] = row.download
            doubted.pop(newest.id, None)
    return listed, doubted


def _read(text: str) -> datetime | None:
    time = datetime.fromisoformat(text) if text else None
    return time if time and time.year in YEARS else None

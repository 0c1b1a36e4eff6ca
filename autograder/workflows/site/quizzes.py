"""Starting a timed quiz, and what staff can see and do while it runs."""

import hmac
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone

from ...errors import TwoWayError, UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.own_time import QuizClock, exact_span, started_at
from ...gradebook.grades.sitting import is_writing, may_start
from ...gradebook.people.persons import update_people
from ...gradebook.people.students import Student, read_students
from ...gradebook.store.changes import SITE, record, undo
from ...gradebook.store.database import in_utc, transaction
from ...gradebook.store.entries import ExtraMinutes, OwnEntry, QuizStart
from ...intake.cell_values import parse_number
from ...text import points
from .own_attempts import afresh

WRITING = "Still writing"
FINISHED = "Finished"
MAY_START = "Can still start"
ABSENT = "Did not start"
STAGES = (WRITING, MAY_START, FINISHED, ABSENT)

_MOST_MINUTES = 1440


@dataclass(frozen=True)
class Sitting:
    """How far one student is with a quiz."""

    student: Student
    stage: str
    start: datetime | None
    end: datetime | None
    time_given: str  # how long they have, if that is not the policy's minutes


def start(grades: AssignmentGrades, student: Student, code: str, time: datetime) -> None:
    """Start a student's time, and their team's. Once it runs, this changes nothing."""
    _clock(grades)
    time = time.replace(microsecond=0)
    with transaction(grades.book):
        student = afresh(grades, student)
        if started_at(student):
            return
        if not may_start(grades, student, time):
            raise UserError("This quiz can no longer be started. Ask the course's staff.")
        if grades.policy.code and not hmac.compare_digest(_plain(code), _plain(grades.policy.code)):
            raise UserError("That is not the code, so your time has not started. Type it again.")
        team = _with_mates(grades, student)
        entries = [QuizStart(identity=each.identity, time=in_utc(time)) for each in team]
        _record(grades, student, entries, SITE, author="the student")


def _plain(code: str) -> bytes:
    folded = unicodedata.normalize("NFKC", code).casefold()
    return "".join(folded.split()).encode(errors="replace")


def undo_start(grades: AssignmentGrades, who: str, origin: str) -> str:
    """Let a student start again, with all of their time."""
    _clock(grades)
    with transaction(grades.book):
        student = grades.find(who)
        team = _with_mates(grades, student)
        changes = {entry.change for each in team for entry in each.all_of(QuizStart)}
        if not changes:
            raise UserError(f"{student} has not started, so there is no start to undo.")
        for change in sorted(changes):
            undo(grades.book, grades.number, grades.setup.name, change, origin)
        student = afresh(grades, student)
    said = f"The start of {_named(student)} is undone. Their draft and any attempts stay."
    if may_start(grades, student, datetime.now(timezone.utc)):
        return f"{said} They can start again."
    return f"{said} The quiz is closed for them, so they need an extension to start again."


def give_minutes(
    grades: AssignmentGrades, who: str, typed: str, origin: str, seen: int | None = None
) -> str:
    """Add to a student's time, and their team's.

    `seen` counts the times that they had been given minutes, when a form was shown.
    """
    clock = _clock(grades)
    minutes = _minutes(typed)
    now = datetime.now(timezone.utc).replace(microsecond=0)
    with transaction(grades.book):
        student = grades.find(who)
        if seen not in (None, len(student.all_of(ExtraMinutes))):
            raise UserError(
                f"{student} has just been given more minutes, so these were not added. "
                "Look at their end, and add more if you mean to."
            )
        entries = [
            ExtraMinutes(identity=each.identity, minutes=minutes, given_at=in_utc(now))
            for each in _with_mates(grades, student)
        ]
        _record(grades, student, entries, origin)
        student = afresh(grades, student)
    unit = "minute" if minutes == 1 else "minutes"
    said = f"Gave {points(minutes)} more {unit} to {_named(student)}."
    if end := clock.end_of(student):
        return f"{said} Their time ends at {grades.policy.show(end)}."
    if grades.state and not may_start(grades, student, now):
        return f"{said} They have not started, and cannot while the quiz is closed for them."
    if limit := clock.limit_of(student):
        return f"{said} They have not started, and must end by {grades.policy.show(limit)}."
    return f"{said} They have not started."


def _minutes(typed: str) -> float:
    try:
        minutes = parse_number(typed)
    except UserError:
        minutes = 0
    if not 1 <= minutes <= _MOST_MINUTES:
        raise UserError(
            f"{typed!r} is not a number of minutes from 1 to {_MOST_MINUTES:,}. "
            "To take minutes back, undo their change in the history."
        )
    return minutes


def sittings(grades: AssignmentGrades, students: list[Student]) -> dict[str, list[Sitting]]:
    """Group students by how far they are."""
    clock = _clock(grades)
    now = datetime.now(timezone.utc).replace(microsecond=0)
    found: dict[str, list[Sitting]] = {stage: [] for stage in STAGES}
    for student in students:
        end = clock.end_of(student)
        if end:
            stage = WRITING if is_writing(grades, student, now) and now <= end else FINISHED
        else:
            until = grades.open_until(student) if grades.state else clock.limit_of(student)
            is_to_come = until > now if until else not grades.state
            stage = MAY_START if is_to_come else ABSENT
        sitting = Sitting(
            student=student,
            stage=stage,
            start=started_at(student),
            end=end,
            time_given=_time_given(clock, student),
        )
        if end or not student.has_left:
            found[stage].append(sitting)
    return found


def _time_given(clock: QuizClock, student: Student) -> str:
    length = clock.length_of(student) + clock.extra_of(student)
    return "" if length == clock.usual_length else exact_span(length)


def _clock(grades: AssignmentGrades) -> QuizClock:
    if grades.quiz is None:
        raise TwoWayError(
            f"{grades.setup.name} is not timed.",
            by_command="Give it `minutes` in the policy.",
            on_site="Give it minutes on the Schedule page.",
        )
    return grades.quiz


def _with_mates(grades: AssignmentGrades, student: Student) -> list[Student]:
    mates = (read_students(grades.book, grades.number, mate.person) for mate in student.mates)
    return [student, *(each for found in mates for each in found)]


def _named(student: Student) -> str:
    return f"the team of {student}" if student.mates else str(student)


def _record(
    grades: AssignmentGrades,
    student: Student,
    entries: Sequence[OwnEntry],
    origin: str,
    author: str = "",
) -> None:
    record(grades.book, grades.number, entries, origin, author)
    if not student.page:  # They have their first row here.
        update_people(grades.book)

"""Keeping the grades of an erased student's team mates, which may rest on that student's rows.

A team has its members' extensions, accommodations, start, variant and time. Whichever of those
would go with the student is entered for those who stay.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ...errors import UserError
from ..grades.assignment_grades import AssignmentGrades
from ..grades.feedback import Feedback, say_the_same
from ..grades.own_time import started_at
from ..grades.publishing import current_feedback, last_feedback
from ..people.students import Student
from ..store.changes import record
from ..store.entries import (
    Entry,
    Extension,
    ExtraMinutes,
    QuizStart,
    ReceivedTime,
    VariantChoice,
)
from ..store.published import last_published, rewrite_published

_ORIGIN = "erasure"
_COMMENT = "Kept from a team mate."


@dataclass(frozen=True)
class Held:
    """What one student has in one assignment."""

    grades: AssignmentGrades
    student: Student
    feedback: Feedback
    is_published: bool  # whether that feedback is just what they see
    deadline: datetime | None
    variant: int
    times: dict[int | None, datetime | None]  # of each attempt

    def again(self) -> "Held":
        for held in read_held([self.grades], [self.student.person]):
            return held
        raise _would_change(self)


def read_held(everything: Iterable[AssignmentGrades], people: Collection[int]) -> Iterator[Held]:
    for grades in everything:
        for student in (each for person in people for each in grades.students(person)):
            feedback = current_feedback(grades, student)
            seen = last_published(grades.book, grades.number, student.person).get(student.person)
            yield Held(
                grades=grades,
                student=student,
                feedback=feedback,
                is_published=bool(seen and say_the_same(seen.digest, feedback.digest)),
                deadline=grades.deadline_of(student),
                variant=feedback.grade.variant,
                times={each.id: each.time for each in grades.scored(student)},
            )


def keep_grades(before: Collection[Held]) -> None:
    """Give each student what they held, or else refuse. Their feedback stays published."""
    for old in before:
        for lost in (_quiz_time, _deadline, _times, _teams_variant, _own_variant):
            if entries := list(lost(old, old.again())):
                record(old.grades.book, old.grades.number, entries, _ORIGIN)
    for old in before:
        new = old.again()
        if _grade(new.feedback) != _grade(old.feedback):
            raise _would_change(old)
        if old.is_published:
            _publish_in_place(new)


def _grade(feedback: Feedback) -> tuple[object, ...]:
    grade = feedback.grade
    return feedback.attempt, grade.status, grade.final, grade.slip_days


def _would_change(held: Held) -> UserError:
    return UserError(
        f"Nothing was erased, since the grade of {held.student} in {held.grades.setup.name} rests "
        "on this student's rows, and would change. First take them out of that team, or answer "
        "any question of who is who, and see that the grade is right."
    )


def _quiz_time(old: Held, new: Held) -> Iterator[Entry]:
    clock = old.grades.quiz
    start = started_at(old.student)
    if not (clock and start):
        return
    identity = new.student.identity
    if started_at(new.student) != start:
        yield QuizStart(identity=identity, time=start.isoformat())
    lost = clock.length_of(old.student) - clock.length_of(new.student)
    if (minutes := lost / timedelta(minutes=1)) > 0:
        yield ExtraMinutes(identity=identity, minutes=minutes, given_at=start.isoformat())


def _deadline(old: Held, new: Held) -> Iterator[Entry]:
    if old.deadline and new.deadline and new.deadline < old.deadline:
        until = old.deadline.isoformat()
        yield Extension(identity=new.student.identity, until=until, comment=_COMMENT)


def _times(old: Held, new: Held) -> Iterator[Entry]:
    for attempt, time in old.times.items():
        if time and new.times.get(attempt, time) != time:
            yield ReceivedTime(
                identity=new.student.identity,
                attempt=attempt,
                time=time.isoformat(),
                comment=_COMMENT,
            )


def _teams_variant(old: Held, new: Held) -> Iterator[Entry]:
    if old.variant not in (0, new.variant) and new.student.team:
        yield VariantChoice(identity=new.student.team, variant=old.variant)


def _own_variant(old: Held, new: Held) -> Iterator[Entry]:
    """One who is left alone with a team's work is graded on their own variant."""
    if old.variant not in (0, new.variant):
        yield VariantChoice(identity=new.student.identity, variant=old.variant)


def _publish_in_place(held: Held) -> None:
    """Rewrite a team mate's published feedback without the erased student.

    Only its words about the team differ. The balance of slip days stays as it was told.
    """
    grades = held.grades
    person = held.student.person
    given = last_published(grades.book, grades.number, person).get(person)
    seen = last_feedback(grades, held.student)
    if given is None or seen is None:
        raise _would_change(held)
    grade = held.feedback.grade
    if grade.slip_days:
        grade = replace(grade, lateness=seen.grade.lateness)
    feedback = replace(held.feedback, grade=grade)
    if feedback.digest != given.digest:
        rewrite_published(grades.book, given.id, feedback.digest, feedback.text)

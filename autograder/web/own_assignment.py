"""An assignment as the student who is signed in has it."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from flask import abort

from ..gradebook.grades import sitting
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.attempt_limit import attempts_left, attempts_sentence
from ..gradebook.grades.attempt_times import TimedAttempt, in_order
from ..gradebook.grades.final_grade import team_notes
from ..gradebook.grades.late_cost import LateCost, cost_of_uploading
from ..gradebook.grades.late_policy import due
from ..gradebook.grades.own_time import started_at
from ..gradebook.grades.own_variant import variant_of
from ..gradebook.grades.regrades import Regrade, regrades
from ..gradebook.people.class_list import as_student
from ..gradebook.people.students import Student
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.entries import Extension
from ..gradebook.store.published import last_published
from ..workflows.site.workspace.desk import Desk
from ..workflows.site.workspace.places import student_desk
from .site import arrived, book, grades_of, user

_HAS_LEFT = (
    "You are no longer on the course's roster, so you cannot work on this assignment, and nothing "
    "more is saved. If that is a mistake, tell the course's staff."
)


@dataclass(frozen=True)
class StudentAssignment:
    """One assignment as it stands for the student, at the `time` of their request.

    `student` lacks any attempt from a download that no publication has shown them.
    """

    grades: AssignmentGrades
    student: Student
    time: datetime
    has_unseen_work: bool = False  # whether `student` does lack one

    @property
    def name(self) -> str:
        return self.grades.setup.name

    @property
    def may_upload(self) -> bool:
        return self.grades.may_hand_in(self.student, self.time)

    @cached_property
    def attempts_left(self) -> int | None:
        return attempts_left(self.grades, self.student)

    @property
    def attempts_sentence(self) -> str:
        return attempts_sentence(self.grades, self.student)

    @property
    def started(self) -> datetime | None:
        return started_at(self.student) if self.grades.quiz else None

    @property
    def may_start(self) -> bool:
        return sitting.may_start(self.grades, self.student, self.time)

    @cached_property
    def may_read(self) -> bool:
        return sitting.may_read(self.grades, self.student, self.time)

    @property
    def why_hidden(self) -> str:
        """Say why the student cannot see the questions of a quiz."""
        if self.student.has_left:
            return _HAS_LEFT
        if self.started:
            return "Your time is over. The questions are hidden while others can sit the quiz."
        if self.may_start:
            return "You see the questions once you have pressed Start on the quiz's page."
        return (
            "You did not start this quiz, and it is closed. You see its questions once its grades "
            "are published, and nobody can still sit it."
        )

    def require_reading(self) -> None:
        if not self.may_read:
            abort(403, self.why_hidden)

    @property
    def may_confirm(self) -> bool:
        """Whether an offered upload can still count, as it can until the grade is out."""
        return self.may_upload or not (self.has_feedback or self.student.has_left)

    @cached_property
    def has_feedback(self) -> bool:
        return bool(last_published(book(), self.grades.number, self.student.person))

    @property
    def is_visible(self) -> bool:
        """Whether they see it. One who has left the course sees only what they took part in."""
        return not self.student.has_left or bool(self.student.attempts) or self.has_feedback

    @property
    def deadline(self) -> datetime | None:
        return due(self.grades.policy, "")

    @property
    def extended(self) -> datetime | None:
        return self.grades.extended_until(self.student)

    @property
    def why_extended(self) -> str:
        """Say why they have more time. A team is not told whose that is, nor of what kind."""
        own = self.student.last(Extension)
        is_by_own = own is not None and due(self.grades.policy, own.until) == self.extended
        if own and is_by_own and (own.alone or not self.student.mates):
            return "by your extension"
        if self.student.mates:
            return "since your team has more time"
        return "since you have more time" if self.grades.quiz else "by your accommodation"

    @property
    def regrades(self) -> list[Regrade]:
        return regrades(self.student) if self.has_feedback else []

    @cached_property
    def attempts(self) -> list[TimedAttempt]:
        return in_order(self.student, self.grades.policy.zone)

    @property
    def team_notes(self) -> list[str]:
        notes = list(team_notes(self.student))
        if self.student.is_seated:  # The line about their team names it, and its variant.
            return notes[1:]
        if self.student.mates and self.student.attempts:
            last = self.student.attempts[-1]
            notes.append(variant_of(book(), self.grades.setup, self.student, last).note)
        return list(filter(None, notes))

    @cached_property
    def desk(self) -> Desk | None:
        if not self.may_read:
            return None
        return student_desk(self.grades, self.student, user().identity, self.time)

    def cost(self, time: datetime | None, attempt: int | None = None) -> LateCost:
        return cost_of_uploading(self.grades, self.student, time, attempt)


def find_own(name: str) -> StudentAssignment | None:
    own = _as_it_stands(name)
    return own if own and own.is_visible else None


def _as_it_stands(name: str) -> StudentAssignment | None:
    number = numbers_by_name(book()).get(name)
    if number is None or not (grades := grades_of(name)).state or grades.setup.is_outside:
        return None
    student = as_student(book(), number, user().person)
    assert student
    shown = replace(student, attempts=tuple(each for each in student.attempts if each.shown))
    return StudentAssignment(
        grades=grades,
        student=shown,
        time=arrived(),
        has_unseen_work=len(shown.attempts) < len(student.attempts),
    )


def own_assignment(name: str) -> StudentAssignment:
    own = _as_it_stands(name) or abort(404)
    return own if own.is_visible else abort(404, _HAS_LEFT)

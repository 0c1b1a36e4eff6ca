"""An assignment as the student who is signed in has it."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from flask import abort

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.attempt_times import TimedAttempt, in_order
from ..gradebook.grades.final_grade import team_notes
from ..gradebook.grades.late_cost import LateCost, cost_of_uploading
from ..gradebook.grades.late_policy import due
from ..gradebook.grades.own_variant import variant_of
from ..gradebook.people.class_list import as_student
from ..gradebook.people.students import Student
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.published import last_published
from ..workflows.site.workspace.desk import Desk
from ..workflows.site.workspace.places import student_desk
from .site import arrived, book, grades_of, user


@dataclass(frozen=True)
class StudentAssignment:
    """One assignment as it stands for the student, at the `time` of their request.

    `student` lacks any attempt from a download that no publication has shown them.
    """

    grades: AssignmentGrades
    student: Student
    time: datetime

    @property
    def name(self) -> str:
        return self.grades.setup.name

    @property
    def may_upload(self) -> bool:
        return self.grades.may_hand_in(self.student, self.time)

    @property
    def may_confirm(self) -> bool:
        """An upload that came while the assignment was open can count until the grade is out."""
        return self.may_upload or not (self.has_feedback or self.student.has_left)

    @cached_property
    def has_feedback(self) -> bool:
        return bool(last_published(book(), self.grades.number, self.student.person))

    @property
    def is_visible(self) -> bool:
        """One who has left the course sees only what they took part in."""
        return not self.student.has_left or bool(self.student.attempts) or self.has_feedback

    @property
    def deadline(self) -> datetime | None:
        return due(self.grades.policy, "")

    @property
    def extended(self) -> datetime | None:
        return self.grades.extended_until(self.student)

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
        return student_desk(self.grades, self.student, user().identity, self.time)

    def cost(self, time: datetime | None, attempt: int | None = None) -> LateCost:
        return cost_of_uploading(self.grades, self.student, time, attempt)


def find_own(name: str) -> StudentAssignment | None:
    number = numbers_by_name(book()).get(name)
    if number is None or not (grades := grades_of(name)).state or grades.setup.is_outside:
        return None
    student = as_student(book(), number, user().person)
    assert student
    shown = replace(student, attempts=tuple(each for each in student.attempts if each.shown))
    own = StudentAssignment(grades=grades, student=shown, time=arrived())
    return own if own.is_visible else None


def own_assignment(name: str) -> StudentAssignment:
    return find_own(name) or abort(404)

"""A student's draft, and the drafts that wait to be handed in."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.own_time import LAST_SAVES
from ...gradebook.people.class_list import as_student
from ...gradebook.people.students import Student
from ...gradebook.people.teams import people_behind
from ...gradebook.site.drafts import Drafts, identities_of, owners_with_no_code_in
from ...gradebook.site.ended_drafts import dealt_with, owners_with_new_edits
from ...gradebook.store.database import in_utc
from ...gradebook.store.entries import Drop


@dataclass(frozen=True)
class DueDraft:
    """A draft as it stood at its student's deadline, or at the end of their quiz."""

    student: Student
    deadline: datetime
    revision: int


def drafts_of(grades: AssignmentGrades, student: Student) -> Drafts:
    owners = [student.team] if student.team else identities_of(grades.book, student.person)
    return Drafts(grades.book, grades.setup.name, owners)


def writers(grades: AssignmentGrades, owners: list[int], only: int | None) -> Iterator[Student]:
    """Yield the students behind some drafts' owners, less any who are out of the class."""
    book = grades.book
    for person in dict.fromkeys(p for owner in owners for p in people_behind(book, owner)):
        student = as_student(book, grades.number, person) if only in (None, person) else None
        if student and not (student.has_left or student.last(Drop)):
            yield student


def with_only_a_draft(grades: AssignmentGrades, only: int | None = None) -> Iterator[Student]:
    """Yield the students who have changed their draft, and handed in at most some documents."""
    owners = owners_with_no_code_in(grades.book, grades.number, grades.setup.name)
    for student in writers(grades, owners, only):
        has_own = any(each.keeps_the_draft_out for each in grades.scored(student))
        if not has_own and drafts_of(grades, student).revision():
            yield student


def due_quiz_drafts(
    grades: AssignmentGrades, now: datetime, only: int | None = None
) -> Iterator[DueDraft]:
    """Yield the draft of each student whose time is over, unless that has been dealt with."""
    assert grades.quiz
    owners = owners_with_new_edits(grades.book, grades.number, grades.setup.name)
    for student in writers(grades, owners, only):
        end = grades.quiz.end_of(student)
        if end and now.replace(microsecond=0) > end + LAST_SAVES:
            drafts = drafts_of(grades, student)
            revision = drafts.revision(until=in_utc(end))
            if revision > dealt_with(drafts, grades.number):
                yield DueDraft(student, end, revision)

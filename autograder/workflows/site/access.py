"""What students may do with an assignment on the site: hand it in, or read their results."""

from datetime import datetime

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.late_policy import due
from ...gradebook.people.students import Student
from ...gradebook.store.database import Book, transaction
from ...gradebook.store.entries import EXTENSION, SITE, STATE, Entry, for_everyone, record

OPEN, CLOSED, PUBLISHED = "open", "closed", "published"


def state_of(book: Book, assignment: int) -> str:
    """Return an assignment's state. It is "" while students cannot see the assignment at all."""
    entries = for_everyone(book, assignment, STATE)
    return entries[-1].value if entries else ""


def set_state(book: Book, assignment: int, state: str) -> None:
    with transaction(book):
        if state != state_of(book, assignment):
            record(book, assignment, [Entry(0, STATE, "", state)], SITE)


def extended_until(grades: AssignmentGrades, student: Student) -> datetime | None:
    """Return a student's own deadline, if they have an extension and there is one to extend."""
    extension = student.entry(EXTENSION)
    return due(grades.policy, extension.value) if extension else None


def may_upload(grades: AssignmentGrades, student: Student, time: datetime) -> bool:
    """Tell whether a student can hand in: while it is open, or later under an extension."""
    state, until = state_of(grades.book, grades.number), extended_until(grades, student)
    extended = until is not None and time.replace(microsecond=0) <= until + grades.policy.grace
    return state == OPEN or (bool(state) and extended)


def may_see_results(grades: AssignmentGrades, student: Student, time: datetime) -> bool:
    """Tell whether the grades are published, and this student can no longer hand in."""
    published = state_of(grades.book, grades.number) == PUBLISHED
    return published and not may_upload(grades, student, time)

"""What students may do with an assignment on the site: hand it in, or read their results."""

from datetime import datetime

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.late_policy import due
from ...gradebook.people.students import Student
from ...gradebook.site.states import CLOSED, OPEN, PUBLISHED, set_state, state_of
from ...gradebook.store.entries import EXTENSION


def close(grades: AssignmentGrades) -> None:
    """Let students hand in only under an extension, and hide their grades."""
    set_state(grades.book, grades.number, CLOSED)


def publish(grades: AssignmentGrades) -> None:
    """Show each student their grade, as soon as they can no longer hand in."""
    set_state(grades.book, grades.number, PUBLISHED)


def extended_until(grades: AssignmentGrades, student: Student) -> datetime | None:
    """Return a student's own deadline, if they have an extension and there is one to extend."""
    extension = student.entry(EXTENSION)
    return due(grades.policy, extension.value) if extension else None


def may_upload(grades: AssignmentGrades, student: Student, time: datetime) -> bool:
    """Tell whether a student can hand in: while it is open, or later under an extension."""
    state = state_of(grades.book, grades.number)
    until = extended_until(grades, student)
    extended = until is not None and time.replace(microsecond=0) <= until + grades.policy.grace
    return state == OPEN or (bool(state) and extended)


def may_see_results(grades: AssignmentGrades, student: Student, time: datetime) -> bool:
    """Tell whether the grades are published, and this student can no longer hand in."""
    published = state_of(grades.book, grades.number) == PUBLISHED
    return published and not may_upload(grades, student, time)

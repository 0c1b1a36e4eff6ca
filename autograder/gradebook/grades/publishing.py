"""Giving a student their grade, and reading the one that they were last given."""

from ..people.students import Student
from ..store.attempts import show_attempts
from ..store.published import PublishedGrade, last_published, published_feedback, put_published
from .assignment_grades import AssignmentGrades
from .feedback import Feedback, feedback_of


def current_feedback(grades: AssignmentGrades, student: Student) -> Feedback:
    return feedback_of(grades.setup, grades.policy, grades.row(student))


def last_feedback(grades: AssignmentGrades, student: Student) -> Feedback | None:
    """Return what a student sees of their grade, if anything."""
    found = last_published(grades.book, grades.number, student.person).get(student.person)
    if found is None:
        return None
    return Feedback.read(published_feedback(grades.book, found), student.id, student.name)


def give(grades: AssignmentGrades, change: int, student: Student, feedback: Feedback) -> None:
    grade = PublishedGrade(
        person=student.person,
        identity=student.identity,
        attempt=feedback.attempt,
        final=feedback.grade.final,
        slip_days=feedback.grade.slip_days,
        digest=feedback.digest,
    )
    put_published(grades.book, grades.number, change, grade, feedback.text)


def give_all(grades: AssignmentGrades, change: int, student: Student, feedback: Feedback) -> None:
    """Give a whole grade, and let the student see the attempts that it was worked out from."""
    give(grades, change, student, feedback)
    show_attempts(grades.book, [attempt.id for attempt in student.attempts if not attempt.shown])

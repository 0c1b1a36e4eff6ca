"""Who can sit a timed quiz at some time, and so who may read its questions."""

from datetime import datetime, timedelta

from ..people.class_list import as_student
from ..people.students import Student
from ..store.database import now
from ..store.states import is_published
from .assignment_grades import AssignmentGrades
from .own_time import LAST_SAVES, started_at

# Anybody else's time is over once that of the class is.
_MAY_HAVE_TIME = """SELECT DISTINCT person FROM (
        SELECT change, identity FROM extensions
        UNION ALL SELECT change, identity FROM extra_minutes
        UNION ALL SELECT change, identity FROM quiz_starts WHERE time >= ?2)
    CROSS JOIN standing_changes c ON c.id = change CROSS JOIN owners o USING (identity)
    WHERE c.assignment = ?1 AND o.assignment = ?1
    UNION SELECT person FROM accommodations CROSS JOIN identities i ON i.id = identity
    WHERE factor > 1 AND person IS NOT NULL"""


def may_start(grades: AssignmentGrades, student: Student, time: datetime) -> bool:
    if not grades.quiz or started_at(student) or not grades.schedule.state(time):
        return False
    until = grades.open_until(student)
    return until is not None and time < until


def is_writing(grades: AssignmentGrades, student: Student, time: datetime) -> bool:
    """Tell whether a student's quiz is running, or has only just ended."""
    until = grades.open_until(student) if grades.quiz and started_at(student) else None
    return until is not None and time.replace(microsecond=0) <= until


def may_read(grades: AssignmentGrades, student: Student, time: datetime) -> bool:
    """Tell whether anything of an assignment's content may reach a student."""
    if not grades.quiz or is_writing(grades, student, time):
        return True
    if not (started_at(student) or is_published(grades.book, grades.number)):
        return False
    return not _can_still_be_sat(grades, time)


def _can_still_be_sat(grades: AssignmentGrades, time: datetime) -> bool:
    assert grades.quiz
    if grades.quiz.takes_starts(time):
        return True
    usual = timedelta(minutes=(grades.policy.minutes or 0) + 1) + LAST_SAVES
    rows = grades.book.execute(_MAY_HAVE_TIME, (grades.number, now(-usual.total_seconds())))
    students = (as_student(grades.book, grades.number, person) for (person,) in rows.fetchall())
    return any(
        may_start(grades, each, time) or is_writing(grades, each, time)
        for each in filter(None, students)
    )

"""Working out what follows from an upgraded gradebook's rows, in the upgrade's own transaction."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from ..course import Course
from ..errors import UserError, site_wording
from ..result import Status
from ..text import points
from .grades.assignment_grades import AssignmentGrades, open_grades, policy_path
from .grades.publishing import current_feedback, give
from .people.persons import store_upgraded_people
from .people.students import Student
from .store.assignments import get_setup, numbers_by_name
from .store.database import Book
from .store.entries import Choice
from .store.states import PUBLISHED, last_change

_LAST_WRITTEN = "SELECT person, told_final FROM standings WHERE assignment = ? AND told"
_LISTED_IN = """SELECT download FROM owners o CROSS JOIN standing_rosters r USING (assignment)
    CROSS JOIN listings l ON (l.roster, l.identity) = (r.id, o.identity)
    WHERE o.assignment = ? AND person = ?"""


def finish_upgrade(book: Book, out: Path) -> list[str]:
    """Store each assignment's rows, and the grades that students saw. Return what to tell staff."""
    directory = store_upgraded_people(book)
    notices: list[str] = []
    for name, number in numbers_by_name(book).items():
        grades = _opened(book, out, name)
        students = grades.students()
        notices += _kept_attempts(name, students)
        if grades.state == PUBLISHED:
            if not directory.classes[number].listed:  # The course's roster gave nobody a row.
                students = [each for each in students if each.attempts or each.entries]
            notices += _publish_what_was_seen(grades, students)
    return notices


def _opened(book: Book, out: Path, name: str) -> AssignmentGrades:
    """The policy decides which attempt counted and what students saw, so it must be read."""
    course = Course(out.resolve().parent, title="")
    beside_policy = Course(policy_path(out, course, get_setup(book, name)).parent, title="")
    try:
        return open_grades(
            book, out, name, beside_policy if beside_policy.folder_names() else course
        )
    except UserError as error:
        raise UserError(
            f"The gradebook in {out} is of an older version, and cannot be upgraded without the "
            f"policy that {name} was graded under. It is unchanged.\n{site_wording(error)}"
        ) from error


def _kept_attempts(name: str, students: list[Student]) -> Iterator[str]:
    """Only the upgrade can have chosen an attempt so far."""
    kept = [f"{each.id} (change {own.change})" for each in students if (own := each.last(Choice))]
    if kept:
        yield (
            f"In {name}, work that cannot be read or has no time had displaced other work, and "
            f"goes on counting for {', '.join(kept)}. `ltgrade undo {name} CHANGE` ends that."
        )


def _publish_what_was_seen(grades: AssignmentGrades, students: list[Student]) -> list[str]:
    """Students saw their grade as it stood, settled or not, unless they could still hand in."""
    change = last_change(grades.book, grades.number)
    written = dict(map(tuple, grades.book.execute(_LAST_WRITTEN, (grades.number,))))
    now = datetime.now(timezone.utc)
    notices = []
    for student in students:
        feedback = current_feedback(grades, _with_only_own_times(grades, student))
        final = feedback.grade.final
        if feedback.grade.result.status is Status.PENDING or grades.may_hand_in(student, now):
            continue
        give(grades, change, student, feedback)
        if written.get(student.person, final) != final:
            notices.append(
                f"In {grades.setup.name}, {student.id} sees {_grade(final)}, "
                f"and grades.csv last had {_grade(written[student.person])}."
            )
    return notices


def _with_only_own_times(grades: AssignmentGrades, student: Student) -> Student:
    """Return a student with only the listed times that they had before the upgrade.

    A member whom a worksheet lacked did not have their team's time, so that is a change.
    """
    if student.team is None:
        return student
    rows = grades.book.execute(_LISTED_IN, (grades.number, student.person))
    own = {download for (download,) in rows}
    times = tuple(each for each in student.listed_times if each.download in own)
    return replace(student, listed_times=times)


def _grade(final: float | None) -> str:
    return "no grade" if final is None else points(final)

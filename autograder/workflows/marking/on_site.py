"""Recording what is entered on the site, where one marker must not overwrite another's mark."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.line_comments import line_comments
from ...gradebook.people.students import Student
from ...gradebook.store.changes import SITE, record
from ...gradebook.store.database import author_name, transaction
from ...gradebook.store.entries import GivenMark, LineNote
from ...result import Location
from ...text import points, printable
from .marks import CheckedEntry, enter, mark


class Overtaken(UserError):
    """Somebody changed a mark between a marker's reading it and saving their own."""


def version(student: Student, item: str) -> int:
    """Count a student's marks for an item, so that a form can tell whether one came after it."""
    return sum(mark.item == item for mark in student.all_of(GivenMark))


def unchanged(grades: AssignmentGrades, person: int, item: str, seen: int) -> Student:
    """Read a student afresh, provided that their mark still has the version that was `seen`."""
    (student,) = grades.students(person)
    if version(student, item) != seen:
        raise Overtaken(
            "This mark was changed while you were reading, so yours is not saved yet. "
            "Compare the two, and save again to replace it."
        )
    return student


def entry_for(
    grades: AssignmentGrades,
    student: Student,
    attempt: int,
    item: str,
    given: str,
    comment: str,
    bonus: bool = False,
) -> CheckedEntry:
    """Make a mark for the attempt that the marker saw, whatever has been handed in since."""
    attempts = [scored.id for scored in grades.scored(student)]
    if attempt not in attempts:
        raise UserError("That work is no longer this student's. Load the page again.")
    number = attempts.index(attempt) + 1
    return mark(grades, student.id, item, given, comment, attempt=number, bonus=bonus)


def save_mark(
    grades: AssignmentGrades,
    person: int,
    attempt: int,
    item: str,
    given: str,
    comment: str,
    seen: int,
) -> None:
    """Record a mark in place of the `version` that its marker has `seen`, and of no other.

    The form showed the old points and the old comment, so what is blank was deleted.
    """
    with transaction(grades.book):
        student = unchanged(grades, person, item, seen)
        old = next((s.marks.get(item) for s in grades.scored(student) if s.id == attempt), None)
        if not (old or given or comment):
            return
        # Points above the maximum, which only an instructor can give, may stay as they are.
        stay = bool(old and old.points is not None and given == points(old.points))
        checked = entry_for(grades, student, attempt, item, given or "0", comment, bonus=stay)
        assert isinstance(checked.entry, GivenMark)
        entry = replace(checked.entry, comment=printable(comment))
        if not given:
            entry = replace(entry, points=None, out_of=None, tests_gave=None)
        enter_on_site(grades, [replace(checked, entry=entry)])


def save_line_comment(
    grades: AssignmentGrades,
    person: int,
    attempt: int,
    line: Location,
    comment: str,
    seen: str | None,
    origin: str = SITE,
) -> int:
    """Record a marker's comment in place of the one of theirs that they have `seen` on a line.

    With None, it replaces whichever they have there. Return the change's number, or 0 for none.
    """
    with transaction(grades.book):
        (student,) = grades.students(person)
        shown = next(each for each in student.attempts if each.id == attempt)
        own = (
            each.comment
            for each in line_comments(student, shown)
            if (each.location, each.author, each.other_work) == (line, author_name(), False)
        )
        stored = next(own, "")
        if stored == printable(comment):
            return 0
        if seen not in (stored, None):
            raise Overtaken(
                "You have changed your comment on this line in another tab, so this one is not "
                "saved yet. Compare the two, and save again to replace it."
            )
        note = LineNote(
            identity=shown.sender,
            attempt=attempt,
            file=line.file,
            cell=line.cell,
            line=line.line,
            code=line.text,
            comment=printable(comment),
        )
        return record(grades.book, grades.number, [note], origin)


@contextmanager
def all_or_nothing(grades: AssignmentGrades) -> Iterator[None]:
    """Record all that one form holds or, if a part of it is refused, none."""
    with transaction(grades.book):
        yield


def enter_on_site(grades: AssignmentGrades, entries: list[CheckedEntry]) -> int:
    """Record entries as one change, and return how many were new."""
    return enter(grades, entries, SITE)[0]

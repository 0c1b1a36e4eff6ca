"""Recording what is entered on the site, where one marker must not overwrite another's mark."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.people.students import Student
from ...gradebook.site import jobs
from ...gradebook.store.assignments import get_setup
from ...gradebook.store.database import transaction
from ...gradebook.store.entries import MARK, SITE, Entry, record, undo
from ...spec import Question
from ...text import printable
from . import rubric
from .marks import CheckedEntry, enter, mark


class Overtaken(UserError):
    """Somebody changed a mark between a marker's reading it and saving their own."""


@dataclass(frozen=True)
class RubricEdit:
    """What a marker typed for one item of a rubric. A blank field stays as it is."""

    id: str  # blank for a new item
    worth: str
    text: str


def version(student: Student, item: str) -> int:
    """Count a student's marks for an item, so that a form can tell whether one came after it."""
    return sum((entry.kind, entry.item) == (MARK, item) for entry in student.entries)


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
    grades: AssignmentGrades, student: Student, attempt: int, item: str, given: str, comment: str
) -> CheckedEntry:
    """Make a mark for the attempt that the marker saw, whatever has been handed in since."""
    attempts = [scored.id for scored in grades.scored(student)]
    if attempt not in attempts:
        raise UserError("That work is no longer this student's. Load the page again.")
    return mark(grades, student.id, item, given, comment, attempt=attempts.index(attempt) + 1)


def save_mark(
    grades: AssignmentGrades,
    person: int,
    attempt: int,
    item: str,
    given: str,
    comment: str,
    seen: int,
) -> None:
    """Record a mark in place of the `version` that its marker has `seen`, and of no other."""
    with transaction(grades.book):
        student = unchanged(grades, person, item, seen)
        checked = entry_for(grades, student, attempt, item, given, comment)
        # The form showed the old comment, so a blank one means that it was deleted.
        entry = replace(checked.entry, comment=printable(comment))
        enter_on_site(grades, [replace(checked, entry=entry)])


def enter_on_site(grades: AssignmentGrades, entries: list[CheckedEntry]) -> int:
    """Record entries as one change, and have the reports rewritten. Return how many were new."""
    with _changing(grades):
        new, _ = enter(grades, entries, SITE)
    return new


def add_on_site(grades: AssignmentGrades, entry: Entry) -> None:
    """Record an entry that is no mark, and have the reports rewritten."""
    with _changing(grades):
        record(grades.book, grades.number, [entry], SITE)


def undo_on_site(grades: AssignmentGrades, change: int) -> None:
    """Take a change back, and have the reports rewritten."""
    with _changing(grades):
        undo(grades.book, grades.number, grades.setup.name, change, SITE)


def change_rubric(
    grades: AssignmentGrades, question: Question, edits: Sequence[RubricEdit]
) -> None:
    """Make all of a marker's edits to a rubric, or none."""
    with _changing(grades):
        for edit in edits:
            # Each edit builds on the last, and on any that another marker has made meanwhile.
            grades = replace(grades, setup=get_setup(grades.book, grades.setup.name))
            current = grades.setup.question(question.name) or question
            key = edit.id or rubric.new_id(current, edit.text)
            rubric.change(grades, question.name, key, edit.worth, edit.text, SITE)


@contextmanager
def _changing(grades: AssignmentGrades) -> Iterator[None]:
    """Make a change and queue the rewriting of the reports, in one transaction."""
    with transaction(grades.book):
        yield
        jobs.add_job(grades.book, grades.setup.name, jobs.UPDATE)

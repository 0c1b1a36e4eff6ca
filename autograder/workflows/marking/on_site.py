"""Recording what is entered on the site, where one marker must not overwrite another's mark."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.people.students import Student
from ...gradebook.store.assignments import get_setup
from ...gradebook.store.changes import SITE, record
from ...gradebook.store.database import transaction
from ...gradebook.store.entries import Entry, GivenMark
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
        assert isinstance(checked.entry, GivenMark)
        entry = replace(checked.entry, comment=printable(comment))
        enter_on_site(grades, [replace(checked, entry=entry)])


def enter_on_site(grades: AssignmentGrades, entries: list[CheckedEntry]) -> int:
    """Record entries as one change, and return how many were new."""
    return enter(grades, entries, SITE)[0]


def add_on_site(grades: AssignmentGrades, entry: Entry) -> None:
    """Record an entry that needs no check."""
    record(grades.book, grades.number, [entry], SITE)


def change_rubric(
    grades: AssignmentGrades, question: Question, edits: Sequence[RubricEdit]
) -> None:
    """Make all of a marker's edits to a rubric, or none."""
    with transaction(grades.book):
        for edit in edits:
            # Each edit builds on the last, and on any that another marker has made meanwhile.
            grades = replace(grades, setup=get_setup(grades.book, grades.setup.name))
            current = grades.setup.question(question.name) or question
            key = edit.id or rubric.new_id(grades, current, edit.text)
            rubric.change(grades, question.name, key, edit.worth, edit.text, SITE)

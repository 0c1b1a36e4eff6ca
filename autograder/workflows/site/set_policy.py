"""Setting an assignment's keys in policy.toml, and leaving the rest of that file as it is."""

from datetime import datetime
from pathlib import Path

import tomlkit

from ...course import Course
from ...course.source import read_text
from ...errors import UserError
from ...files import replacing
from ...gradebook.grades.assignment_grades import AssignmentGrades, find_policy, policy_path
from ...gradebook.grades.policy_file import VERSION
from ...gradebook.store.assignments import Setup, numbers_by_name
from ...gradebook.store.database import Book, lock
from ...gradebook.store.entries import Note
from ..grading.opened import opened_on_site
from ..marking.on_site import add_on_site


def set_deadline(grades: AssignmentGrades, deadline: datetime, zone: str) -> None:
    if grades.policy_problem:
        raise UserError("The deadline is not saved, as the policy cannot be read. Mend that first.")
    _set(grades.book, grades.out, grades.course, grades.setup, deadline=deadline, timezone=zone)
    add_on_site(grades, Note(text=f"deadline {deadline:%Y-%m-%d %H:%M:%S} {zone}"))


def feedback_of(book: Book, out: Path, course: Course, setup: Setup) -> str:
    """Tell what a check shows of an assignment, which the gradebook may not have yet."""
    if setup.name in numbers_by_name(book):
        return opened_on_site(book, out, setup.name, course).policy.feedback
    return find_policy(book, out, course, setup, None).policy.feedback


def set_feedback(book: Book, out: Path, course: Course, setup: Setup, feedback: str) -> None:
    find_policy(book, out, course, setup, None)  # A file with a fault is mended first.
    _set(book, out, course, setup, feedback=feedback)
    if setup.name in numbers_by_name(book):
        grades = opened_on_site(book, out, setup.name, course)
        add_on_site(grades, Note(text=f"feedback {feedback}"))


def _set(book: Book, out: Path, course: Course, setup: Setup, **keys: object) -> None:
    """Write some keys into the assignment's table, provided that the policy is valid afterwards."""
    path = policy_path(out, course, setup)
    with lock(out, "policy"), replacing(path) as draft:
        policy = tomlkit.parse(
            read_text(path, only_utf_8=False) if path.exists() else f"version = {VERSION}\n"
        )
        tables = policy.setdefault("assignments", tomlkit.table(is_super_table=True))
        # The table of a renamed assignment may still have its old name.
        names = [name for name in (setup.name, *reversed(setup.former_names)) if name in tables]
        name = next(iter(names), setup.name)
        tables.setdefault(name, {})
        tables[name].update(keys)
        draft.write_text(tomlkit.dumps(policy), encoding="utf-8")
        try:
            find_policy(book, out, course, setup, draft)
        except UserError as error:
            raise UserError(str(error).replace(str(draft), path.name)) from None

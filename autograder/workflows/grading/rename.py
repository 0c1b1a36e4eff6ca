"""Renaming an assignment in the gradebook, and removing one, which only renames it too."""

import re
from collections.abc import Collection
from itertools import count
from pathlib import Path

from ...course import Course
from ...errors import UserError
from ...gradebook.people.persons import update_people
from ...gradebook.store import assignments
from ...gradebook.store.assignments import REMOVED, get_setup, numbers_by_name, require_known
from ...gradebook.store.database import Book, transaction
from ...gradebook.store.variants import draw_of
from .lock import grading_lock
from .outside_items import check_name


def rename_assignment(book: Book, out: Path, course: Course, old: str, new: str) -> None:
    """Rename an assignment in the gradebook, with its folder of reports."""
    if old in numbers_by_name(book, removed=True) and get_setup(book, old, removed=True).is_outside:
        check_name(book, course, new, in_place_of=old)
    if not re.fullmatch(r"[A-Za-z_]\w*", new, re.ASCII):
        raise UserError(f"{new!r} cannot be an assignment's name. Use its folder's in solutions/.")
    require_known(book, old, removed=True)
    move_records(book, out, old, new)


def remove_assignment(book: Book, out: Path, name: str, taken: Collection[str] = ()) -> str:
    """Take an assignment out of the totals. Return the name under which all of it is kept."""
    require_known(book, name)
    kept = name_to_keep_under(book, name, taken)
    move_records(book, out, name, kept)
    return kept


def name_to_keep_under(book: Book, name: str, taken: Collection[str]) -> str:
    taken = {*taken, *numbers_by_name(book, removed=True)}
    choices = (f"{name}{REMOVED}{n}" for n in count(1))
    return next(each for each in choices if each not in taken and not draw_of(book, each))


def move_records(book: Book, out: Path, old: str, new: str) -> None:
    """Give another name to whatever the gradebook has under one, which may be nothing."""
    with grading_lock(out, old), transaction(book):
        assignments.rename(book, old, new)
        update_people(book)
        if (out / old).is_dir() and not (out / new).exists():
            (out / old).rename(out / new)

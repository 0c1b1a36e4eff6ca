"""Renaming an assignment in the gradebook, and removing one, which only renames it too."""

import re
from itertools import count
from pathlib import Path

from ...errors import UserError
from ...gradebook.people.persons import update_people
from ...gradebook.store import assignments
from ...gradebook.store.assignments import REMOVED, get_setup, numbers_by_name
from ...gradebook.store.database import Book, transaction
from .grade import grading_lock


def rename_assignment(book: Book, out: Path, old: str, new: str) -> None:
    """Rename an assignment in the gradebook, with its folder of reports."""
    if not re.fullmatch(r"[A-Za-z_]\w*", new, re.ASCII):
        raise UserError(f"{new!r} cannot be an assignment's name. Use its folder's in solutions/.")
    _move(book, out, old, new)


def remove_assignment(book: Book, out: Path, name: str) -> str:
    """Take an assignment out of the totals. Return the name under which all of it is kept."""
    get_setup(book, name)
    taken = numbers_by_name(book, removed=True)
    kept = next(f"{name}{REMOVED}{n}" for n in count(1) if f"{name}{REMOVED}{n}" not in taken)
    _move(book, out, name, kept)
    return kept


def _move(book: Book, out: Path, old: str, new: str) -> None:
    get_setup(book, old, removed=True)
    with grading_lock(out, old), transaction(book):
        assignments.rename(book, old, new)
        update_people(book)
        if (out / old).is_dir() and not (out / new).exists():
            (out / old).rename(out / new)

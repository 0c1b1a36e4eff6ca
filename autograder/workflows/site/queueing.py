"""Asking for the site's slow jobs. `job_runner` does them."""

import os
import secrets
from pathlib import Path

from ...gradebook.site import jobs
from ...gradebook.store.assignments import numbers_by_name
from ...gradebook.store.database import Book
from ...gradebook.store.entries import STATE, for_everyone

INCOMING = ".incoming"
"""The folder, in the gradebook's, where an instructor's files wait for their job."""

NO_FILES = "none"


def queue_opening(book: Book, name: str) -> None:
    jobs.add_job(book, name, jobs.OPEN, after=state_changes(book, name))


def state_changes(book: Book, name: str) -> int:
    """Count the changes of an assignment's state, so that a job can tell if one overtook it."""
    number = numbers_by_name(book).get(name)
    return len(for_everyone(book, number, STATE)) if number else 0


def incoming_folder(out: Path) -> Path:
    """Name a new folder for a grading's files: `download/` and `roster/` each hold at most one."""
    return out / INCOMING / secrets.token_hex(8)


def queue_grading(book: Book, name: str, folder: Path, explain: bool) -> None:
    """Queue a grading, once the files in its `incoming_folder` are on disk for good."""
    for path in folder.glob("*/*"):
        with path.open("ab") as file:
            os.fsync(file.fileno())
    waiting = folder.name if folder.exists() else NO_FILES  # So a second click queues nothing.
    jobs.add_job(book, name, jobs.GRADE, folder=waiting, explain=explain)


def queue_comparison(book: Book, name: str) -> None:
    jobs.add_job(book, name, jobs.SIMILAR)

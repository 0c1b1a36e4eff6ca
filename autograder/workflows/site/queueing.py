"""Asking for the site's slow jobs. `job_runner` does them."""

import os
import secrets
from pathlib import Path

from ...course import Course
from ...gradebook.site import jobs
from ...gradebook.store.database import Book
from .opening import last_state_change, refuse_unless_meant

INCOMING = ".incoming"
"""The folder, in the gradebook's, where an instructor's files wait for their job."""


def queue_release(book: Book, name: str) -> None:
    jobs.add_job(book, name, jobs.RELEASE)


def queue_redraw(book: Book, name: str) -> None:
    jobs.add_job(book, name, jobs.RELEASE, redraws=True)


def queue_opening(book: Book, out: Path, course: Course, name: str, again: bool = False) -> None:
    refuse_unless_meant(book, out, course, name, again)
    jobs.add_job(book, name, jobs.OPEN, after_change=last_state_change(book, name))


def incoming_folder(out: Path) -> Path:
    """Name a new folder for a grading's files: `download/` and `roster/` each hold at most one."""
    return out / INCOMING / secrets.token_hex(8)


def queue_grading(book: Book, name: str, folder: Path, explain: bool) -> None:
    """Queue a grading, once the files in its `incoming_folder` are on disk for good."""
    for path in folder.glob("*/*"):
        with path.open("ab") as file:
            os.fsync(file.fileno())
    waiting = folder.name if folder.exists() else ""  # So a second click queues nothing.
    jobs.add_job(book, name, jobs.GRADE, folder=waiting, explains=explain)


def queue_comparison(book: Book, name: str) -> None:
    jobs.add_job(book, name, jobs.SIMILAR)


def queue_packing(book: Book, name: str) -> None:
    jobs.add_job(book, name, jobs.PACK)

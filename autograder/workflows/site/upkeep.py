"""Keeping the standings and the reports up to date while the site runs."""

import sqlite3
import time
import traceback
from contextlib import suppress
from pathlib import Path

from ...course import Course
from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.opening import open_book
from ...gradebook.store import standings
from ...gradebook.store.assignments import numbers_by_name
from ...gradebook.store.database import Book
from ...gradebook.store.touches import last_touch, revision, touched_after
from ...text import warn
from ..grading.lock import is_being_graded
from ..grading.opened import opened_on_site
from ..grading.standings import refresh
from ..grading.write_reports import write_class_page, write_students_files
from .released import queue_those_released
from .workspace.at_deadline import hand_in_due

_POLL_SECONDS = 0.2
# This often, every assignment is looked at, since a file such as the policy may have changed.
_ROUND_SECONDS = 4


def update(grades: AssignmentGrades) -> None:
    """Do all that one upload or one mark calls for. Its cost does not grow with the class."""
    grades = refresh(grades)
    write_students_files(grades)
    if not is_being_graded(grades.out, grades.setup.name):  # A grading lists the moves itself.
        standings.take_moves(grades.book, grades.number)


class Upkeep:
    """Updates each assignment as it changes. A class page waits until its changes pause."""

    def __init__(self, course: Course, out: Path) -> None:
        self._course = course
        self._out = out
        self._seen: dict[int, tuple[int, int]] = {}  # each assignment's revision and last touch
        self._editions: dict[int, int] = {}
        self._problems: dict[str, str] = {}

    def serve(self) -> None:
        with open_book(self._out) as book:
            next_round = 0.0
            while True:
                self._course = self._course.as_now()
                is_round = time.monotonic() >= next_round
                for name, number in numbers_by_name(book).items():
                    if self._has_changed(book, number) or is_round:
                        self._try(book, name, is_round)
                if is_round:
                    with suppress(UserError):  # A fault in the policy has been told above.
                        queue_those_released(book, self._out, self._course)
                    next_round = time.monotonic() + _ROUND_SECONDS
                time.sleep(_POLL_SECONDS)

    def _has_changed(self, book: Book, number: int) -> bool:
        old_revision, old_touch = self._seen.get(number, (-1, 0))
        self._seen[number] = revision(book, number), last_touch(book)
        return old_revision != self._seen[number][0] or bool(
            touched_after(book, [number], old_touch)
        )

    def _try(self, book: Book, name: str, is_round: bool) -> None:
        """One assignment's trouble holds up no other, and is told once."""
        problem = ""
        try:
            grades = opened_on_site(book, self._out, name, self._course)
            problem = grades.policy_problem
            update(grades)
            if is_round:
                hand_in_due(grades)
                edition = standings.get_progress(book, grades.number).edition
                if self._editions.get(grades.number) == edition:
                    write_class_page(grades)
                self._editions[grades.number] = edition
        except (UserError, OSError) as error:
            problem = str(error)
        except sqlite3.OperationalError as error:
            problem = f"The grades of {name} cannot be brought up to date for now: {error}."
        except Exception:
            problem = traceback.format_exc()
        if problem and problem not in self._problems.values():
            warn(f"Warning: {problem}")
        self._problems[name] = problem

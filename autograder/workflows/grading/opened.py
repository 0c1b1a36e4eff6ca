"""Opening one assignment's grades for a command. Importing this costs next to nothing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...course import Course
    from ...gradebook.grades.assignment_grades import AssignmentGrades
    from ...gradebook.store.database import Book


@contextmanager
def opened(
    name: str, out: Path, course: Path | None, policy: Path | None = None
) -> Iterator[AssignmentGrades]:
    from ...course import find_course
    from ...gradebook.grades.assignment_grades import open_grades
    from ...gradebook.opening import open_book

    with open_book(out) as book:
        yield open_grades(book, out, name, find_course(course), policy)


def opened_in(book: Book, out: Path, name: str, course: Course) -> AssignmentGrades:
    """Open the grades for a command that has the gradebook open already."""
    from ...gradebook.grades.assignment_grades import open_grades

    return open_grades(book, out, name, course)


def opened_on_site(book: Book, out: Path, name: str, course: Course) -> AssignmentGrades:
    """Open the grades under the last good policy, since nobody is there to mend a fault in it."""
    from ...gradebook.grades.assignment_grades import open_grades

    return open_grades(book, out, name, course, forgiving=True)


def refuse_outside(out: Path, name: str) -> None:
    """Keep tests and work away from an item that is only scores, whatever the course's folders."""
    from ...gradebook.opening import open_book
    from ...gradebook.store.assignments import get_setup, outside_names
    from ...gradebook.store.database import FILE_NAME

    if (out / FILE_NAME).exists():
        with open_book(out) as book:
            if name in outside_names(book):
                get_setup(book, name).refuse_outside(
                    "has nothing to release, open or grade. If an assignment is to have that "
                    "name, rename the scores first"
                )

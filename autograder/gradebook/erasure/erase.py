"""Erasing a student's rows in one transaction, and then clearing the file of what was deleted."""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import TwoWayError, UserError
from ..grades.assignment_grades import AssignmentGrades
from ..people.persons import update_people
from ..store.assignments import REMOVED
from ..store.database import Book, single, transaction
from ..store.settings import get_setting, put_setting
from .content import delete_unused
from .mates import keep_grades, read_held
from .mentions import remove_mentions
from .rows import delete_rows, people_near, teams_of
from .whom import Whom, whom_like

_UNFINISHED = "erasure unfinished"
_REMOVED = f"(SELECT id FROM assignments WHERE instr(name, '{REMOVED}'))"
_FORGETTING = (
    # These say something of other students, such as who has a variant, and are worked out again.
    "UPDATE standings SET unwritten = 1, stamp = ''",
    "UPDATE assignments SET basis = '', written = '', report = '', revision = revision + 1",
    f"UPDATE standings SET csv = '', line = '' WHERE assignment IN {_REMOVED}",
    f"UPDATE students SET questions = '' WHERE assignment IN {_REMOVED}",
)


def erase_rows(
    book: Book,
    whom: Whom,
    everything: Collection[AssignmentGrades],
    before_commit: Callable[[], None],
) -> None:
    """Erase a student, unless that would change another's grade in one of `everything`."""
    with _checked_at_the_end(book):
        near = people_near(book, whom)
        teams = [team for team, is_shared in teams_of(book, whom).items() if is_shared]
        before = list(read_held(everything, near))
        others = _count_others(book, whom)
        delete_rows(book, whom)
        if _count_others(book, whom) != others:
            raise UserError("Nothing was erased, since another student would have gone too.")
        remove_mentions(book, whom, teams, near)
        update_people(book)
        keep_grades(before)
        for statement in _FORGETTING:
            book.execute(statement)
        delete_unused(book)
        put_setting(book, _UNFINISHED, "yes")
        before_commit()


def erase_from_a_copy(book: Book, whom: Whom, target: Path) -> None:
    """Write another term's gradebook without a student. Only its work is ever read."""
    while found := whom_like(book, whom):
        erase_rows(book, found[0], (), before_commit=lambda: None)
    book.execute("DELETE FROM standings")
    book.execute("DELETE FROM settings WHERE name = ?", (_UNFINISHED,))
    book.execute("VACUUM INTO ?", (str(target),))


def _count_others(book: Book, whom: Whom) -> int:
    query = "SELECT count(*) FROM identities WHERE person IS NOT NULL AND person IS NOT ?"
    return int(single(book, query, whom.person))


@contextmanager
def _checked_at_the_end(book: Book) -> Iterator[None]:
    book.execute("PRAGMA foreign_keys = OFF")
    book.execute("PRAGMA secure_delete = ON")
    try:
        with transaction(book):
            yield
            if table := single(book, "PRAGMA foreign_key_check"):
                raise UserError(
                    f"Nothing was erased: a row of {table} would have been left astray."
                )
    finally:
        book.execute("PRAGMA foreign_keys = ON")


def is_unfinished(book: Book) -> bool:
    """Tell whether rows were erased, and the file may still hold their bytes."""
    return bool(get_setting(book, _UNFINISHED))


def clear_the_file(book: Book) -> None:
    """Write the file afresh, which leaves no free page, and empty its write-ahead log."""
    try:
        book.execute("VACUUM")
        is_read = single(book, "PRAGMA wal_checkpoint(TRUNCATE)")
        problem = "another program is reading it" if is_read else ""
    except sqlite3.OperationalError as error:
        problem = str(error)
    if problem:
        raise TwoWayError(
            "The student is erased from the gradebook's tables, but its file may still hold "
            f"traces of them, as it could not be written afresh: {problem}.",
            by_command="Put that right, and run this command again.",
            on_site="Put that right, and finish the erasure under Settings.",
        )
    book.execute("DELETE FROM settings WHERE name = ?", (_UNFINISHED,))

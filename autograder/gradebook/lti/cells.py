"""Each cell of an LMS's columns: what is published for it, and what the LMS has taken.

Only the newest grade of a cell ever waits, so an older one cannot overtake it.
"""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from ...lti.columns import Score
from ..store.assignments import numbers_by_name
from ..store.database import Book
from ..store.published import PublishedGrade, last_published
from ..store.settings import get_setting, put_setting
from .courses import Column, linked_courses
from .platforms import end_invitations

ACCEPTED = "accepted"
REFUSED = "refused"
UNANSWERED = "unanswered"
"""A try is noted as this before it is made, so that one which a crash cuts short is in doubt."""

_PAUSED = "lms paused"
_CELLS = """SELECT m.account AS member, subject, is_listed, person, s.* FROM lms_members m
    JOIN lms_accounts a ON a.identity = m.account JOIN identities i ON i.id = m.account
    LEFT JOIN lms_scores s ON (s.column_id, s.account) = (?1, m.account)
    WHERE m.course = ?2 AND person IS NOT NULL"""


@dataclass(frozen=True)
class Try:
    """The last try to fill a cell, and what is known of the LMS's side."""

    published: int = 0  # the number of the grade, or 0 to empty the cell
    state: str = ACCEPTED
    stamp: str = ""
    accepted: Score = Score()  # noqa: RUF009
    accepted_at: str = ""
    is_in_doubt: bool = False  # whether something later than `accepted` may have reached the LMS
    tries: int = 0
    not_before: str = ""
    problem: str = ""

    def has_left(self, score: Score) -> bool:
        """Tell whether the cell surely holds this, as far as the site has filled it."""
        return self.accepted == score and not self.is_in_doubt


@dataclass(frozen=True)
class Cell:
    """One student's place in one column."""

    column: Column
    account: int
    subject: str
    is_listed: bool  # whether the LMS's roster had them when it was last read
    person: int
    grade: PublishedGrade | None
    last: Try

    @property
    def wanted(self) -> int:
        """Return the number of the grade that belongs in it, or 0 if there is none."""
        return self.grade.id if self.grade else 0

    @property
    def is_up_to_date(self) -> bool:
        if not self.wanted:  # An empty cell is left be, with anything that staff typed into it.
            return self.last.has_left(Score())
        return (self.last.published, self.last.state) == (self.wanted, ACCEPTED)

    @property
    def failure(self) -> Try | None:
        """Return the last try if it was for what is wanted now, and failed."""
        is_for_this = self.last.published == self.wanted and self.last.state != ACCEPTED
        return self.last if is_for_this and not self.is_up_to_date else None


def cells_of(book: Book, column: Column) -> list[Cell]:
    """List a column's cells. An assignment that was removed has none."""
    if (assignment := numbers_by_name(book).get(column.name)) is None:
        return []
    return cells_with(book, column, last_published(book, assignment))


def cells_with(book: Book, column: Column, grades: Mapping[int, PublishedGrade]) -> list[Cell]:
    """List a column's cells, given its assignment's published grades by person."""
    rows = book.execute(_CELLS, (column.id, column.course))
    return [_cell(column, row, grades) for row in rows]


def afresh(book: Book, cell: Cell) -> Cell | None:
    """Read a cell again, unless its account or its assignment has gone."""
    column = cell.column
    query = f"{_CELLS} AND m.account = ?3"
    row = book.execute(query, (column.id, column.course, cell.account)).fetchone()
    if row is None or (assignment := numbers_by_name(book).get(column.name)) is None:
        return None
    return _cell(column, row, last_published(book, assignment, row["person"]))


def _cell(column: Column, row: sqlite3.Row, grades: Mapping[int, PublishedGrade]) -> Cell:
    return Cell(
        column=column,
        account=row["member"],
        subject=row["subject"],
        is_listed=bool(row["is_listed"]),
        person=row["person"],
        grade=grades.get(row["person"]),
        last=_try(row) if row["state"] else Try(),
    )


def _try(row: sqlite3.Row) -> Try:
    columns = {name: row[name] for name in vars(Try())}
    columns["accepted"] = Score(**json.loads(row["accepted"]))
    return Try(**columns)


def put_try(book: Book, cell: Cell, last: Try) -> None:
    """Store a try, unless its student has been erased meanwhile."""
    columns = asdict(last) | {"accepted": json.dumps(asdict(last.accepted))}
    columns |= {"column_id": cell.column.id, "account": cell.account}
    book.execute(
        f"INSERT OR REPLACE INTO lms_scores ({', '.join(columns)}) "
        f"SELECT {', '.join(f':{name}' for name in columns)} "
        "WHERE EXISTS (SELECT 1 FROM lms_accounts WHERE identity = :account)",
        columns,
    )


def end_waits(book: Book) -> None:
    book.execute("UPDATE lms_scores SET not_before = '' WHERE not_before != ''")
    book.execute("UPDATE lms_courses SET not_before = '', columns_due = ''")


def is_paused(book: Book) -> bool:
    return bool(get_setting(book, _PAUSED))


def resume(book: Book) -> None:
    put_setting(book, _PAUSED, "")


def after_restore(book: Book) -> str:
    """Keep a restored copy from sending, and return a sentence on that, or "".

    The LMS may have newer grades than the backup, so what it holds is no longer known.
    """
    end_invitations(book)
    book.execute("UPDATE lms_scores SET state = ?, is_in_doubt = 1, problem = ''", (UNANSWERED,))
    if not linked_courses(book):
        return ""
    put_setting(book, _PAUSED, "yes")
    return "This copy sends no grade to the LMS until you say so, since that may have newer ones."

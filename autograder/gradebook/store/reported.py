"""What was last written for an assignment, so that the next run writes only what has changed."""

import json
from typing import Any, NamedTuple

from .database import Book


class ReportedRow(NamedTuple):
    """What was last written for a student."""

    score: float | None
    final: float | None
    page: str  # the file name of their feedback page
    stamp: str  # tells whether that file is as it was left
    digest: str  # of all that the row was made from
    csv: str  # their line of grades.csv
    line: str  # their StudentLine, as JSON


def get_state(book: Book, assignment: int) -> dict[str, Any]:
    """Return what the last run noted of the whole assignment, which is empty before the first."""
    query = "SELECT published FROM assignments WHERE id = ?"
    return dict(json.loads(book.execute(query, (assignment,)).fetchone()[0]))


def put_state(book: Book, assignment: int, state: dict[str, Any]) -> None:
    update = "UPDATE assignments SET published = ? WHERE id = ?"
    book.execute(update, (json.dumps(state), assignment))


def get_rows(book: Book, assignment: int) -> dict[str, ReportedRow]:
    """Return the rows by student id."""
    rows = book.execute("SELECT * FROM published WHERE assignment = ?", (assignment,))
    return {student: ReportedRow(*row) for _, student, *row in rows}


def replace_rows(
    book: Book, assignment: int, old: dict[str, ReportedRow], new: dict[str, ReportedRow]
) -> None:
    """Store only the difference, so that one mark does not rewrite the whole class."""
    gone = ((assignment, student) for student in old.keys() - new.keys())
    book.executemany("DELETE FROM published WHERE assignment = ? AND student = ?", gone)
    changed = ((assignment, key, *row) for key, row in new.items() if old.get(key) != row)
    book.executemany("INSERT OR REPLACE INTO published VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", changed)

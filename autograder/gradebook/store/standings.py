"""Each student's grade as it now stands, kept so that the class need not be worked out again."""

import sqlite3
from dataclasses import asdict, dataclass
from typing import NamedTuple

from .database import Book, single, transaction, update_row

Grade = tuple[float | None, float | None]
"""A score and a final grade."""


@dataclass(frozen=True)
class Standing:
    person: int
    label: str
    name: str
    page: str
    score: float | None
    final: float | None
    pending: bool
    digest: str  # of their feedback
    csv: str  # their line of grades.csv
    line: str  # their StudentLine, as JSON


class Move(NamedTuple):
    """A grade that differs from the one that staff last heard of."""

    student: str
    before: Grade
    after: Grade


class Progress(NamedTuple):
    """How far an assignment's standings and files are up to date."""

    basis: str
    touch_seen: int
    edition: int
    written: str
    report: str


def get_progress(book: Book, assignment: int) -> Progress:
    query = f"SELECT {', '.join(Progress._fields)} FROM assignments WHERE id = ?"
    return Progress(*book.execute(query, (assignment,)).fetchone())


def put_progress(book: Book, assignment: int, **columns: object) -> None:
    update_row(book, "assignments", assignment, **columns)


def put_standing(book: Book, assignment: int, standing: Standing) -> None:
    columns = asdict(standing)
    names = ", ".join(columns)
    values = ", ".join(f":{name}" for name in columns)
    changed = book.execute(
        f"INSERT INTO standings (assignment, {names}) VALUES (:assignment, {values}) "
        f"ON CONFLICT DO UPDATE SET ({names}, unwritten) = ({values}, 1) "
        f"WHERE ({names}) IS NOT ({values})",
        columns | {"assignment": assignment},
    ).rowcount
    _count_edition(book, assignment, changed)


def clear_standing(book: Book, assignment: int, person: int) -> None:
    """Note that somebody has lost their row. It stays until staff have heard of that."""
    changed = book.execute(
        "UPDATE standings SET score = NULL, final = NULL, pending = 0, digest = '', csv = '', "
        "line = '', page = '', unwritten = 1 WHERE (assignment, person) = (?, ?) AND digest != ''",
        (assignment, person),
    ).rowcount
    _count_edition(book, assignment, changed)


def _count_edition(book: Book, assignment: int, changed: int) -> None:
    if changed:
        book.execute("UPDATE assignments SET edition = edition + 1 WHERE id = ?", (assignment,))


def people_with_standings(book: Book, assignment: int) -> set[int]:
    rows = book.execute("SELECT person FROM standings WHERE assignment = ?", (assignment,))
    return {person for (person,) in rows}


def stored_lines(book: Book, assignment: int) -> list[str]:
    query = "SELECT line FROM standings WHERE assignment = ? AND line != '' ORDER BY label"
    return [line for (line,) in book.execute(query, (assignment,))]


def feedback_digests(book: Book, assignment: int) -> dict[int, str]:
    query = "SELECT person, digest FROM standings WHERE assignment = ? AND digest != ''"
    return dict(map(tuple, book.execute(query, (assignment,))))


def csv_text(book: Book, assignment: int) -> str:
    query = "SELECT csv FROM standings WHERE assignment = ? ORDER BY label"
    return str(single(book, f"SELECT group_concat(csv, '') FROM ({query})", assignment) or "")


def page_files(book: Book, assignment: int, everyone: bool) -> list[sqlite3.Row]:
    """List the feedback pages that are out of date, or all of them, with how each was left."""
    query = "SELECT person, label, name, page, digest, file, stamp FROM standings"
    query += "" if everyone else " INDEXED BY standings_unwritten"
    condition = "" if everyone else "AND unwritten"
    return book.execute(f"{query} WHERE assignment = ? {condition}", (assignment,)).fetchall()


def put_page_file(book: Book, assignment: int, row: sqlite3.Row, stamp: str) -> None:
    """Note that one of `page_files` is written. It may be out of date again already."""
    book.execute(
        "UPDATE standings SET file = :page, stamp = :stamp, "
        "unwritten = (page, digest, label, name) != (:page, :digest, :label, :name) "
        "WHERE (assignment, person) = (:assignment, :person)",
        dict(row) | {"stamp": stamp, "assignment": assignment},
    )


_UNTOLD = """standings INDEXED BY standings_untold WHERE assignment = ?
    AND (NOT told OR score IS NOT told_score OR final IS NOT told_final)
    AND NOT pending"""


def take_moves(book: Book, assignment: int) -> list[Move]:
    """List the grades that have moved since this was last asked. One that is pending has not."""
    if not single(book, f"SELECT 1 FROM {_UNTOLD}", assignment):
        return []
    with transaction(book, durable=False):
        rows = book.execute(f"SELECT * FROM {_UNTOLD}", (assignment,)).fetchall()
        book.executemany(
            "UPDATE standings SET told = digest != '', told_score = score, told_final = final "
            "WHERE (assignment, person) = (?, ?)",
            ((assignment, row["person"]) for row in rows),
        )
        gone = "digest = '' AND file = '' AND assignment = ? AND person = ?"
        book.executemany(
            f"DELETE FROM standings WHERE {gone}", ((assignment, row["person"]) for row in rows)
        )
    moves = (
        Move(row["label"], (row["told_score"], row["told_final"]), (row["score"], row["final"]))
        for row in rows
        if row["told"] and (row["digest"] or row["told_final"] is not None)
    )
    return sorted(moves, key=lambda move: move.student)

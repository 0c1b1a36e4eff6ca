"""Results, by the work and the tests that gave them. None is ever changed or removed."""

import json
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ... import __version__
from ...result import Result, Status
from .database import Book, now, transaction

# In place of a version, this marks a row that repeats the one before it and is no new grading.
_EXPLAINED = "explained"


@dataclass(frozen=True)
class Grading:
    """When and how a result came about."""

    bundle: str
    graded_at: str
    grader: str
    isolation: str
    libraries: str
    status: str
    score: float | None
    max_score: float


def put_result(book: Book, work: str, bundle: str, result: Result, libraries: str) -> None:
    """Commit one result, so that it outlives whatever happens to the run."""
    how = (now(), __version__, result.isolation, libraries)
    what = (str(result.status), result.score, result.max_score, packed(result))
    with transaction(book):
        book.execute(
            "INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (work, bundle, *how, *what),
        )


def put_explanation(book: Book, work: str, bundle: str, result: Result) -> None:
    """Store the latest result again, with its faulty lines."""
    book.execute(
        "INSERT INTO results SELECT NULL, work, bundle, graded_at, ?, isolation, libraries, "
        "status, score, max_score, ? FROM results WHERE work = ? AND bundle = ? "
        "ORDER BY id DESC LIMIT 1",
        (_EXPLAINED, packed(result), work, bundle),
    )


def packed(result: Result) -> bytes:
    return zlib.compress(json.dumps(result.to_dict()).encode())


def unpacked(stored: bytes) -> Result:
    return Result.from_dict(json.loads(zlib.decompress(stored)))


def get_result(book: Book, work: str, bundle: str) -> Result | None:
    found = book.execute(
        "SELECT result FROM results WHERE work = ? AND bundle = ? ORDER BY id DESC LIMIT 1",
        (work, bundle),
    ).fetchone()
    return unpacked(found[0]) if found else None


def last_result(book: Book) -> int:
    """Return the number of the newest result, which changes whenever anything is graded."""
    return int(book.execute("SELECT max(id) FROM results").fetchone()[0] or 0)


def gradings(book: Book, work: str, names: Collection[str]) -> Iterator[Grading]:
    """Yield every time that `work` was graded for an assignment of these `names`, oldest first."""
    rows = book.execute(
        "SELECT r.bundle, graded_at, grader, isolation, libraries, status, score, max_score "
        "FROM results r JOIN bundles b ON b.digest = r.bundle "
        f"WHERE work = ? AND grader != '{_EXPLAINED}' AND json_extract(b.bundle, '$.spec.name') IN "
        "(SELECT value FROM json_each(?)) ORDER BY r.id",
        (work, json.dumps(list(names))),
    )
    return (Grading(*row) for row in rows)


def works_to_grade(book: Book, assignment: int, bundle: str, levels: Collection[str]) -> list[str]:
    """List the distinct works with no result under these tests at one of these isolation levels.

    A grader fault is no result: it is tried again on every run.
    """
    return [
        work
        for work, status, level, _, _ in _latest(book, assignment, bundle)
        if status in (None, Status.GRADER_FAULT) or (level and level not in levels)
    ]


def works_never_graded(book: Book, assignment: int, bundle: str) -> list[str]:
    """List the distinct works with no result at all under these tests, not even a fault."""
    return [work for work, status, *_ in _latest(book, assignment, bundle) if status is None]


def works_to_explain(book: Book, assignment: int, bundle: str) -> list[str]:
    """List the distinct works that lost points, and whose faulty lines have not been looked for."""
    return [
        work
        for work, status, _, grader, lost in _latest(book, assignment, bundle)
        if status == Status.GRADED and lost and grader != _EXPLAINED
    ]


def _latest(book: Book, assignment: int, bundle: str) -> sqlite3.Cursor:
    """Select each distinct work with its latest result under some tests, if it has one.

    Everyone's newest work comes first, so that one student's many attempts delay nobody.
    """
    return book.execute(
        "SELECT a.work, r.status, r.isolation, r.grader, r.score < r.max_score FROM "
        "(SELECT id, work, row_number() OVER (PARTITION BY sender ORDER BY id DESC) AS age "
        "FROM attempts WHERE assignment = ?2 AND status = '' "
        "AND EXISTS (SELECT 1 FROM standing_sightings WHERE attempt = attempts.id)) a "
        "LEFT JOIN results r ON r.id = "
        "(SELECT max(id) FROM results WHERE work = a.work AND bundle = ?1) "
        "GROUP BY a.work ORDER BY min(age), min(a.id)",
        (bundle, assignment),
    )


def libraries_used(book: Book, bundle: str) -> dict[str, int]:
    """Count the latest results under some tests, by the libraries that gave them."""
    query = """SELECT libraries, count(*) FROM results
        WHERE id IN (SELECT max(id) FROM results WHERE bundle = ? GROUP BY work)
        GROUP BY libraries"""
    return dict(book.execute(query, (bundle,)))

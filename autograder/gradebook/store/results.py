"""Results, by the work and the tests that gave them. None is ever changed or removed."""

import json
import platform
import sqlite3
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ... import __version__
from ...bundle import Earlier, Footprint, Run
from ...result import Result, Status
from .database import Book, insert, now, single, transaction
from .touches import touch


class Task(NamedTuple):
    """A work to grade, the round whose seeds it meets, and its variant if there are any."""

    work: str
    round: int
    variant: int = 0


@dataclass(frozen=True)
class Grading:
    """When and how a result came about."""

    bundle: str
    variant: int
    graded_at: str
    grader: str
    isolation: str
    libraries: str
    status: str
    score: float | None
    max_score: float


# The keys beside those of a stored result.
_FOOTPRINTS = "footprints"
_BUNDLE = "bundle"
_NEWEST = """FROM results WHERE (work, round, variant, bundle) = (?, ?, ?, ?)
    ORDER BY id DESC LIMIT 1"""


def put_result(book: Book, task: Task, bundle: str, run: Run, libraries: str) -> None:
    """Commit one result, so that it outlives whatever happens to the run."""
    result = run.result
    with transaction(book):
        insert(
            book,
            "results",
            work=task.work,
            round=task.round,
            variant=task.variant,
            bundle=bundle,
            graded_at=now(),
            grader=__version__,
            isolation=result.isolation,
            libraries=libraries,
            status=str(result.status),
            score=result.score,
            max_score=result.max_score,
            explained=False,
            result=packed(result, run.footprints),
        )
        _touch_senders(book, task.work)


def put_explanation(book: Book, task: Task, bundle: str, result: Result) -> None:
    """Store the latest result again, with its faulty lines."""
    with transaction(book):
        last = dict(book.execute(f"SELECT * {_NEWEST}", (*task, bundle)).fetchone())
        stored = packed(result, as_earlier(last["result"]).footprints)
        insert(book, "results", **last | {"id": None, "explained": True, "result": stored})
        _touch_senders(book, task.work)


def _touch_senders(book: Book, work: str) -> None:
    query = "SELECT assignment, json_group_array(sender) FROM attempts WHERE work = ? GROUP BY 1"
    for assignment, senders in book.execute(query, (work,)).fetchall():
        touch(book, assignment, json.loads(senders))


class Stored(NamedTuple):
    """A result, with what later gradings need to know of it."""

    result: Result
    footprints: tuple[Footprint, ...]
    bundle: str  # the tests that gave it, where its table has no column for them


def packed(result: Result, footprints: Sequence[Footprint] = (), bundle: str = "") -> bytes:
    beside = {_FOOTPRINTS: list(map(vars, footprints)), _BUNDLE: bundle}
    data = result.to_dict() | {key: value for key, value in beside.items() if value}
    return zlib.compress(json.dumps(data).encode())


def as_stored(stored: bytes) -> Stored:
    data = json.loads(zlib.decompress(stored))
    footprints = tuple(map(Footprint.from_dict, data.pop(_FOOTPRINTS, ())))
    bundle = data.pop(_BUNDLE, "")
    return Stored(Result.from_dict(data), footprints, bundle)


def unpacked(stored: bytes) -> Result:
    return as_stored(stored).result


def as_earlier(stored: bytes | None) -> Earlier:
    """Unpack a result, if there is one, with what the next grading needs to build on it."""
    if not stored:
        return Earlier()
    found = as_stored(stored)
    return Earlier(found.result, found.footprints)


def last_grading(book: Book, task: Task, bundle: str) -> Earlier:
    """Return the newest result, under the same tests, of any work from this one's senders."""
    query = """SELECT result FROM results WHERE id = (SELECT max(r.id) FROM attempts own
        CROSS JOIN attempts a ON (a.assignment, a.sender) = (own.assignment, own.sender)
        CROSS JOIN results r ON r.work = a.work
        WHERE (own.work, r.round, r.variant, r.bundle, r.status) = (?, ?, ?, ?, ?))"""
    return as_earlier(single(book, query, *task, bundle, str(Status.GRADED)))


def get_result(book: Book, task: Task, bundle: str) -> Result | None:
    found = single(book, f"SELECT result {_NEWEST}", *task, bundle)
    return unpacked(found) if found else None


def gradings(book: Book, work: str, names: Collection[str]) -> Iterator[Grading]:
    """Yield every time that `work` was graded for an assignment of these `names`, oldest first."""
    rows = book.execute(
        "SELECT bundle, variant, graded_at, grader, isolation, libraries, status, score, max_score "
        "FROM results r JOIN bundles b ON b.digest = r.bundle "
        "WHERE work = ? AND NOT explained AND json_extract(manifest, '$.spec.name') IN "
        "(SELECT value FROM json_each(?)) ORDER BY r.id",
        (work, json.dumps(list(names))),
    )
    return (Grading(**row) for row in rows)


def downloaded_tasks(book: Book, assignment: int) -> list[Task]:
    """List the distinct works that downloads hold, with everyone's newest first."""
    rows = book.execute(
        "SELECT work, round FROM "
        "(SELECT id, work, round, row_number() OVER (PARTITION BY sender ORDER BY id DESC) AS age "
        "FROM attempts WHERE assignment = ? AND status = '' "
        "AND EXISTS (SELECT 1 FROM standing_sightings WHERE attempt = attempts.id)) "
        "GROUP BY work, round ORDER BY min(age), min(id)",
        (assignment,),
    )
    return [Task(*row) for row in rows]


def is_graded(book: Book, task: Task, bundle: str, levels: Collection[str]) -> bool:
    """Tell whether a work has a result from one of these isolation levels. A fault is none."""
    row = _newest(book, task, bundle)
    return bool(row and row["status"] != Status.GRADER_FAULT and row["isolation"] in ("", *levels))


def is_unexplained(book: Book, task: Task, bundle: str) -> bool:
    """Tell whether a work lost points, and its faulty lines have not been looked for."""
    row = _newest(book, task, bundle)
    if row is None or row["status"] != Status.GRADED:
        return False
    return bool(row["score"] < row["max_score"] and not row["explained"])


def _newest(book: Book, task: Task, bundle: str) -> sqlite3.Row | None:
    query = f"SELECT status, isolation, score, max_score, explained {_NEWEST}"
    row: sqlite3.Row | None = book.execute(query, (*task, bundle)).fetchone()
    return row


def libraries_used(book: Book, bundle: str) -> dict[str, int]:
    """Count the latest results under some tests, by the libraries that gave them."""
    query = """SELECT libraries, count(*) FROM results
        WHERE id IN (SELECT max(id) FROM results WHERE bundle = ? GROUP BY work, variant)
        GROUP BY libraries"""
    return dict(map(tuple, book.execute(query, (bundle,))))


@cache
def libraries_now() -> str:
    from importlib.metadata import version

    versions = {name: version(name) for name in ("numpy", "scipy", "pytest")}
    return json.dumps({"python": platform.python_version(), **versions})

"""The queue of students' code that waits for the public or the hidden tests."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from ..store.assignments import REMOVED
from ..store.database import Book, now, single
from ..store.results import Task

MOST_FAULTS = 3
"""A run that ends in a grader fault this often waits for staff to grade again, or for a restart."""

# A student's newest upload comes before anybody's older ones, and those whose last upload overran
# come after the others.
_FIRST = 0
_SUSPECT = 1
_SUPERSEDED = 2


@dataclass(frozen=True)
class QueuedRun:
    id: int
    attempt: int
    person: int
    hidden: bool
    slow: bool  # whether it has overrun the short limit
    rank: int
    faults: int
    name: str  # the assignment's
    bundle: str
    work: str
    round: int
    variant: int

    @property
    def task(self) -> Task:
        return Task(self.work, self.round, self.variant)

    @property
    def is_suspect(self) -> bool:
        return self.rank != _FIRST


def queue_public(book: Book, attempt: int, person: int, variant: int, earlier: list[int]) -> None:
    """Queue a new upload. Of the student's `earlier` attempts, the slow ones are run no more."""
    older = "attempt IN (SELECT value FROM json_each(?))"
    values = (json.dumps(earlier),)
    book.execute(f"DELETE FROM runs WHERE {older} AND slow AND NOT hidden", values)
    book.execute(f"UPDATE runs SET rank = {_SUPERSEDED} WHERE {older} AND NOT hidden", values)
    last_run = (
        f"SELECT overran FROM uploads WHERE {older} AND (overran OR public_result IS NOT NULL) "
        "ORDER BY attempt DESC"
    )
    rank = _SUSPECT if single(book, last_run, *values) else _FIRST
    add = "INSERT INTO runs (attempt, person, hidden, rank, variant) VALUES (?, ?, 0, ?, ?)"
    book.execute(add, (attempt, person, rank, variant))


def queue_hidden(book: Book, assignment: int, person: int, attempts: dict[int, int]) -> None:
    """Make `attempts`, each with its variant, all that waits of a student's for hidden tests."""
    book.execute(
        "DELETE FROM runs WHERE person = ? AND hidden "
        "AND attempt NOT IN (SELECT value FROM json_each(?)) "
        "AND (SELECT assignment FROM attempts WHERE id = attempt) = ?",
        (person, json.dumps(list(attempts)), assignment),
    )
    book.executemany(
        "DELETE FROM runs WHERE attempt = ? AND hidden AND variant != ?", attempts.items()
    )
    book.executemany(
        "INSERT OR IGNORE INTO runs (attempt, person, hidden, rank, variant, slow) VALUES "
        "(?1, ?2, 1, ?3, ?4, coalesce((SELECT overran FROM uploads WHERE attempt = ?1), 0))",
        (
            (each, person, _SUPERSEDED if place else _FIRST, variant)
            for place, (each, variant) in enumerate(attempts.items())
        ),
    )


def waiting(book: Book, hidden: bool, slow: bool) -> Iterator[QueuedRun]:
    """Yield the runs of one lane that are due, in their order."""
    rows = book.execute(
        "SELECT r.id, attempt, person, hidden, slow, rank, faults, name, bundle, work, round, "
        "variant FROM runs r CROSS JOIN attempts a ON a.id = attempt "
        "CROSS JOIN assignments s ON s.id = assignment "
        f"WHERE slow = ? AND hidden = ? AND faults < {MOST_FAULTS} AND not_before <= ? "
        f"AND NOT instr(name, '{REMOVED}') ORDER BY rank, r.id",
        (slow, hidden, now()),
    )
    return (QueuedRun(**row) for row in rows)


def is_queued(book: Book, run: QueuedRun) -> bool:
    return bool(single(book, "SELECT 1 FROM runs WHERE id = ?", run.id))


def has_its_work(book: Book, run: QueuedRun) -> bool:
    """Tell whether its attempt is still there. An erased one's number is given to another."""
    query = "SELECT 1 FROM attempts WHERE (id, work) = (?, ?)"
    return bool(single(book, query, run.attempt, run.task.work))


def is_as_read(book: Book, run: QueuedRun) -> bool:
    """Tell whether a run is still due, in the lane that it was in when it was read."""
    query = "SELECT 1 FROM runs WHERE (id, slow) = (?, ?) AND not_before <= ?"
    return bool(single(book, query, run.id, run.slow, now()))


def has_new_upload(book: Book, person: int) -> bool:
    query = "SELECT 1 FROM runs WHERE person = ? AND NOT hidden AND NOT slow AND NOT faults"
    return bool(single(book, query, person))


def is_waiting(book: Book, attempt: int) -> bool:
    """Tell whether an upload's public results are still to come."""
    query = "SELECT 1 FROM runs WHERE attempt = ? AND NOT hidden AND NOT faults"
    return bool(single(book, query, attempt))


def is_slow(book: Book, attempt: int) -> bool:
    return bool(single(book, "SELECT overran FROM uploads WHERE attempt = ?", attempt))


def slow_works(book: Book) -> set[str]:
    """List the code that has needed the slow lane."""
    rows = book.execute(
        "SELECT work FROM uploads JOIN attempts a ON a.id = attempt WHERE overran "
        "UNION SELECT work FROM runs JOIN attempts a ON a.id = attempt WHERE slow"
    )
    return {work for (work,) in rows}


def finish(book: Book, run: QueuedRun) -> None:
    book.execute("DELETE FROM runs WHERE id = ?", (run.id,))


def move_to_slow_lane(book: Book, run: QueuedRun) -> None:
    if run.hidden:
        book.execute("UPDATE runs SET slow = 1 WHERE id = ?", (run.id,))
        return
    book.execute("UPDATE uploads SET overran = 1 WHERE attempt = ?", (run.attempt,))
    book.execute("UPDATE runs SET slow = 1 WHERE attempt = ?", (run.attempt,))
    book.execute(f"DELETE FROM runs WHERE id = ? AND rank = {_SUPERSEDED}", (run.id,))


def try_later(book: Book, run: QueuedRun, seconds: float, problem: str = "") -> None:
    """Put a run off. With no `problem` of the site's own, it has ended in a grader fault."""
    book.execute(
        "UPDATE runs SET faults = faults + (?1 = ''), problem = ?1, not_before = ?2 WHERE id = ?3",
        (problem, now(later_by=seconds), run.id),
    )


def try_all_now(book: Book) -> None:
    """Make every run that was put off due, and give one that had used up its tries another."""
    book.execute(
        f"UPDATE runs SET not_before = '', problem = '', faults = min(faults, {MOST_FAULTS - 1}) "
        "WHERE not_before != ''"
    )


def problems(book: Book) -> list[str]:
    """Say why runs cannot be made, for as long as that is so."""
    return [row[0] for row in book.execute("SELECT DISTINCT problem FROM runs WHERE problem != ''")]

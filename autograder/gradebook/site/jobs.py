"""The queue of the site's slow jobs. One that a crash cuts short is still in it afterwards."""

import json
from dataclasses import dataclass
from typing import Any

from ..store.database import Book, author_name, now, transaction

OPEN = "open"
GRADE = "grade"
SIMILAR = "similar"
UPDATE = "update"
"""The job that grades new uploads and rewrites the reports. Nobody asks for it."""
WAITING = "waiting"
RUNNING = "running"
DONE = "done"
FAILED = "failed"


@dataclass(frozen=True)
class Job:
    """A slow piece of work that the site does in the background."""

    id: int
    name: str  # the assignment's
    kind: str
    details: dict[str, Any]
    at: str
    author: str
    state: str
    starts: int  # how often it has been begun
    done: int  # how many of its `total` steps are finished
    total: int
    said: str  # how it went, in words for staff

    @property
    def finished(self) -> bool:
        return self.state in (DONE, FAILED)


def add_job(book: Book, name: str, kind: str, **details: object) -> None:
    """Queue a job, unless the same one is waiting already."""
    what = (name, kind, json.dumps(details))
    book.execute(
        "INSERT INTO jobs (name, kind, details, at, author, state) SELECT ?1, ?2, ?3, ?4, ?5, ?6 "
        "WHERE NOT EXISTS "
        "(SELECT 1 FROM jobs WHERE (name, kind, details, state) = (?1, ?2, ?3, ?6))",
        (*what, now(), author_name(), WAITING),
    )


def _read(book: Book, condition: str, *values: object) -> list[Job]:
    rows = book.execute(f"SELECT * FROM jobs WHERE {condition}", values)
    return [Job(n, name, kind, json.loads(text), *rest) for n, name, kind, text, *rest in rows]


def unfinished(book: Book) -> list[Job]:
    return _read(book, "state IN (?, ?) ORDER BY id", WAITING, RUNNING)


def recent(book: Book, name: str) -> list[Job]:
    """List an assignment's last few jobs, the newest first."""
    return _read(book, "name = ? ORDER BY id DESC LIMIT 5", name)


def failed_updates(book: Book) -> list[Job]:
    return _read(book, "kind = ? AND state = ?", UPDATE, FAILED)


def start(book: Book, job: Job) -> None:
    book.execute("UPDATE jobs SET state = ?, starts = starts + 1 WHERE id = ?", (RUNNING, job.id))


def put_progress(book: Book, job: Job, done: int, total: int) -> None:
    """Note how far a job is. One that gets on is not the cause of a crash, so it starts afresh."""
    with transaction(book, durable=False):
        update = "UPDATE jobs SET done = ?1, total = ?2, starts = iif(?1, 1, starts) WHERE id = ?3"
        book.execute(update, (done, total, job.id))


def put_back(book: Book, job: Job) -> None:
    book.execute("UPDATE jobs SET state = ?, starts = 0 WHERE id = ?", (WAITING, job.id))


def finish(book: Book, job: Job, state: str, said: str) -> None:
    """End a job. Of an assignment's updates, only the last is kept, and only if it failed."""
    with transaction(book):
        book.execute("UPDATE jobs SET state = ?, said = ? WHERE id = ?", (state, said, job.id))
        if job.kind == UPDATE:
            book.execute(
                "DELETE FROM jobs WHERE name = ? AND kind = ? AND id <= ?",
                (job.name, UPDATE, job.id if state == DONE else job.id - 1),
            )

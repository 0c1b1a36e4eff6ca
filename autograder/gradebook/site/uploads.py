"""What students upload on the site: the receipts, and the queue for their public results."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from ...result import Result
from ..people.persons import refresh_people
from ..store.assignments import REMOVED, touch
from ..store.database import Book, transaction
from ..store.downloads import StoredSubmission, add_attempt, add_download, last_arrival
from ..store.results import packed, unpacked

# Whoever was served longest ago is next, so a student who uploads often delays only themselves.
_NEXT = f"""SELECT u.id, u.identity, a.work, json_extract(setup, '$.bundle') FROM uploads u
    CROSS JOIN attempts a ON a.id = u.attempt CROSS JOIN assignments s ON s.id = a.assignment
    WHERE turn IS NULL AND NOT instr(s.name, '{REMOVED}')
    AND u.identity NOT IN (SELECT value FROM json_each(?))
    ORDER BY (SELECT max(turn) FROM uploads WHERE identity = u.identity), u.id LIMIT 1"""


@dataclass(frozen=True)
class Waiting:
    """An upload with no public results yet. `bundle` is the digest of its assignment's tests."""

    id: int
    identity: int
    work: str
    bundle: str


def put_upload(book: Book, assignment: int, identity: int, stored: StoredSubmission) -> int:
    """Make an upload an attempt of `identity`, with no matching of names. Return the attempt."""
    arrived = stored.submission.submitted_at
    assert arrived
    with transaction(book):
        attempt = add_attempt(book, assignment, identity, stored, arrived)
        arrival = {attempt: last_arrival(book) + 1}
        download = add_download(book, assignment, "the site", arrival, {})
        turn = 0 if stored.status else None  # With no code, there is nothing to wait for.
        insert = "INSERT INTO uploads VALUES (NULL, ?, ?, ?, ?, NULL)"
        book.execute(insert, (download, attempt, identity, turn))
        query = "SELECT 1 FROM owners WHERE identity = ? AND assignment = ?"
        if not book.execute(query, (identity, assignment)).fetchone():
            refresh_people(book)
        touch(book, assignment)
    return attempt


def next_to_check(book: Book, busy: Collection[int]) -> Waiting | None:
    """Choose the next upload, from a student whose identity is not `busy`."""
    found = book.execute(_NEXT, (json.dumps(list(busy)),)).fetchone()
    return Waiting(*found) if found else None


def put_public_result(book: Book, upload: int, result: Result) -> None:
    with transaction(book, durable=False):  # If it is lost, the upload is simply checked again.
        book.execute(
            "UPDATE uploads SET result = ?, turn = (SELECT coalesce(max(turn), 0) + 1 FROM uploads)"
            " WHERE id = ?",
            (packed(result), upload),
        )


def is_waiting(book: Book, attempt: int) -> bool:
    query = "SELECT 1 FROM uploads WHERE attempt = ? AND turn IS NULL"
    return bool(book.execute(query, (attempt,)).fetchone())


def public_result(book: Book, attempt: int) -> Result | None:
    """Return what the public tests made of an attempt, if it was an upload and they have run."""
    found = book.execute("SELECT result FROM uploads WHERE attempt = ?", (attempt,)).fetchone()
    return unpacked(found[0]) if found and found[0] else None


def count_uploads(book: Book, assignment: int) -> int:
    query = "SELECT count(*) FROM uploads JOIN attempts a ON a.id = attempt WHERE assignment = ?"
    return int(book.execute(query, (assignment,)).fetchone()[0])


def last_upload(book: Book) -> datetime | None:
    """Return when the newest upload arrived, for any assignment."""
    query = "SELECT submitted_at FROM attempts WHERE id = (SELECT max(attempt) FROM uploads)"
    found = book.execute(query).fetchone()
    return datetime.fromisoformat(found[0]) if found else None

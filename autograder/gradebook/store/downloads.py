"""The rows that record a download: its files, its attempts and its roster."""

import json
from dataclasses import dataclass, replace
from datetime import datetime

from ...bundle import Work
from ...intake import Submission
from .database import Book, author_name, now, transaction
from .stored_files import put_files, put_work


@dataclass(frozen=True)
class StoredSubmission:
    """A submission whose files are in the gradebook, though it is nobody's attempt yet.

    `code` is the digest that `work` would have without its data.
    """

    submission: Submission
    work: str
    code: str
    attachments: dict[str, str]
    status: str
    details: str


@dataclass(frozen=True)
class StoredDownload:
    """One reading of a file or folder. `taken_back` says when and by whom, if it was."""

    id: int
    place: str
    at: str
    author: str
    taken_back: str
    attempts: int
    listed: int


def store_files(book: Book, submission: Submission, work: Work) -> StoredSubmission:
    """Keep a submission's files, in a transaction so short that marking goes on meanwhile."""
    details = {key: getattr(work, key) for key in ("checksum", "reason", "notes", "flags")}
    with transaction(book, durable=False):
        return StoredSubmission(
            submission=submission,
            work=put_work(book, work),
            code=put_work(book, replace(work, data={})),
            attachments=put_files(book, work.attachments),
            status=str(work.status or ""),
            details=json.dumps({"origin": submission.origin, **details}),
        )


def add_download(
    book: Book, assignment: int, place: str, arrivals: dict[int, int], listing: dict[int, str]
) -> int:
    """Record a download, and return its number.

    `arrivals` numbers each attempt's arrival, and `listing` has a time for each identity.
    """
    row = (assignment, place, now(), author_name())
    number = book.execute("INSERT INTO downloads VALUES (NULL, ?, ?, ?, ?, '')", row).lastrowid
    book.executemany(
        "INSERT INTO sightings VALUES (?, ?, ?)", ((number, *a) for a in arrivals.items())
    )
    insert = "INSERT INTO listings VALUES (?, ?, ?)"
    book.executemany(insert, ((number, *each) for each in listing.items()))
    return int(number or 0)


def last_arrival(book: Book) -> int:
    return int(book.execute("SELECT coalesce(max(arrival), 0) FROM sightings").fetchone()[0])


def add_attempt(
    book: Book, assignment: int, sender: int, stored: StoredSubmission, downloaded_at: datetime
) -> int:
    sent = stored.submission
    files = json.dumps(stored.attachments, sort_keys=True)
    what = (assignment, sender, sent.student, stored.work, files)
    how = (stored_time(sent.submitted_at), sent.late, stored.status, stored.details)
    insert = "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '')"
    return int(book.execute(insert, (*what, *how, downloaded_at.isoformat())).lastrowid or 0)


def stored_time(time: datetime | None) -> str:
    return time.isoformat() if time else ""


def list_downloads(book: Book, assignment: int) -> list[StoredDownload]:
    """List the downloads and rosters, without the students' own uploads."""
    rows = book.execute(
        "SELECT id, place, at, author, taken_back, "
        "(SELECT count(*) FROM sightings WHERE download = d.id), "
        "(SELECT count(*) FROM listings WHERE download = d.id) "
        "FROM downloads d WHERE assignment = ? "
        "AND id NOT IN (SELECT download FROM uploads) ORDER BY id",
        (assignment,),
    )
    return [StoredDownload(*row) for row in rows]

"""Taking a download and its roster into the gradebook, and taking them back."""

import json
from collections.abc import Iterable
from datetime import datetime

from ...errors import UserError
from ...intake.roster import Roster
from ...intake.submission import CANVAS
from ..store.assignments import touch
from ..store.attempts import REPLACED, read_attempts
from ..store.database import Book, author_name, now, transaction
from ..store.downloads import (
    StoredDownload,
    StoredSubmission,
    add_attempt,
    add_download,
    last_arrival,
    list_downloads,
    stored_time,
)
from .identity import of_roster, of_sender, put_identity
from .persons import refresh_people


def take_in(
    book: Book,
    assignment: int,
    place: str,
    downloaded_at: datetime,
    handed_in: Iterable[StoredSubmission],
    roster: Roster | None,
) -> None:
    """Record what the file or folder `place` holds now, and the roster that came with it.

    Work arrives when it appears at a place. Reading an unchanged download again changes nothing,
    so it does not displace a late file that was graded in between.
    """
    with transaction(book):
        changes = book.total_changes
        before = _last_seen_at(book, assignment, place)
        arrivals = _arrivals(book, assignment, handed_in, before, downloaded_at)
        listing = _listing(book, assignment, roster) if roster else {}
        if arrivals.keys() != before.keys() or listing not in ({}, _last_listing(book, assignment)):
            add_download(book, assignment, place, arrivals, listing)
            refresh_people(book)
        if book.total_changes != changes:
            touch(book, assignment)


def _last_seen_at(book: Book, assignment: int, place: str) -> dict[int, int]:
    query = """SELECT attempt, arrival FROM sightings WHERE download =
        (SELECT max(id) FROM standing_downloads WHERE assignment = ? AND place = ?)"""
    return dict(book.execute(query, (assignment, place)))


def _arrivals(
    book: Book,
    assignment: int,
    handed_in: Iterable[StoredSubmission],
    before: dict[int, int],
    downloaded_at: datetime,
) -> dict[int, int]:
    """Store the attempts, and number their arrivals.

    Known work arrives again only where it may be a student's return to it: other work of theirs
    came in between, and neither a time nor Canvas's number of the upload shows it to be the same.
    """
    everyone = read_attempts(book, assignment).values()
    known = {attempt.id: attempt for own in everyone for attempt in own}
    newest = {own[-1].id for own in everyone}
    arrivals = {}
    count = last_arrival(book)
    for stored in handed_in:
        number = _put_attempt(book, assignment, stored, downloaded_at)
        sent = stored.submission
        old = known.get(number)
        same_upload = old and (old.submitted_at or (sent.lms, sent.origin) == (CANVAS, old.origin))
        if number in before:
            arrivals[number] = before[number]
        elif old and (same_upload or number in newest):
            arrivals[number] = old.arrival
        else:
            count += 1
            arrivals[number] = count
    return arrivals


def _put_attempt(
    book: Book, assignment: int, stored: StoredSubmission, downloaded_at: datetime
) -> int:
    sent = stored.submission
    time = stored_time(stored.submission.submitted_at)
    if stored.code != stored.work:
        # The same upload as was read before without its data, which version 1 did not keep.
        book.execute(
            "UPDATE attempts SET work = ? WHERE assignment = ? AND source = ? AND work = ? "
            "AND submitted_at = ? AND late IS ? AND attachments = '{}'",
            (stored.work, assignment, sent.student, stored.code, time, sent.late),
        )
    known = book.execute(
        "SELECT id, submitted_at, late, attachments FROM attempts "
        "WHERE assignment = ? AND source = ? AND work = ? ORDER BY id DESC",
        (assignment, sent.student, stored.work),
    ).fetchall()
    # A bare copy must not wipe out what is known of the work's lateness.
    bare = known if not time and sent.late is None else []
    same = [row for row in known if row[1:3] == (time, sent.late)]
    if same or bare:
        number, _, _, kept = (same or bare)[0]
        files = json.dumps(_with_new_files(json.loads(kept), stored.attachments), sort_keys=True)
        update = "UPDATE attempts SET {0} = ?1 WHERE id = ?2 AND {0} != ?1"
        book.execute(update.format("attachments"), (files, number))
        if same:
            book.execute(update.format("status"), (stored.status, number))
            book.execute(update.format("details"), (stored.details, number))
        return int(number)
    sender = put_identity(book, of_sender(sent, assignment))
    return add_attempt(book, assignment, sender, stored, downloaded_at)


def _with_new_files(kept: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """Add to an attempt's other files, which alone make no new attempt. Each version is kept."""
    new = {
        path: digest for path, digest in new.items() if f"{REPLACED}{digest[:8]}/{path}" not in kept
    }
    old = {f"{REPLACED}{d[:8]}/{path}": d for path, d in kept.items() if new.get(path, d) != d}
    return kept | old | new


def _listing(book: Book, assignment: int, roster: Roster) -> dict[int, str]:
    times = (stored_time(row.submitted_at) for row in roster.people)
    numbers = [put_identity(book, identity) for identity in of_roster(roster, assignment)]
    return dict(zip(numbers, times, strict=True))


def _last_listing(book: Book, assignment: int) -> dict[int, str]:
    """Return the roster that came with the last download, if one did."""
    query = """SELECT identity, time FROM listings WHERE download =
        (SELECT max(id) FROM standing_downloads WHERE assignment = ?)"""
    return dict(book.execute(query, (assignment,)))


def take_back(book: Book, assignment: int, name: str, number: int) -> StoredDownload:
    """Let a download and its roster count no longer. Work that another one holds as well stays."""
    with transaction(book):
        download = next((d for d in list_downloads(book, assignment) if d.id == number), None)
        if download is None:
            raise UserError(
                f"{name} has no download d{number}. `ltgrade history {name}` lists them."
            )
        if download.taken_back:
            raise UserError(f"Download d{number} is taken back already. Grade it to have it again.")
        update = "UPDATE downloads SET taken_back = ? WHERE id = ?"
        book.execute(update, (f"{now()}, {author_name()}", number))
        refresh_people(book)
        touch(book, assignment)
    return download

"""What each student handed in, and in which order."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import dataclass, replace

from ...bundle import Work
from .database import Book
from .stored_files import get_files, get_work

REPLACED = "replaced-"
"""An attempt's file that a later download changed is kept in a folder whose name starts so."""


@dataclass(frozen=True, slots=True)
class Attempt:
    """One piece of work that was handed in, as it is stored."""

    id: int
    sender: int  # an identity
    system: str  # the kind of the sender's id
    source: str  # the sender's id in the download
    work: str
    submitted_at: str
    late: bool | None
    status: str  # "" for work that can be graded
    downloaded_at: str
    listed_in_version_1: str
    arrival: int  # orders the attempts
    arrived_in: tuple[int, int]  # the download that brought it, first and most recently
    origin: str
    checksum: str
    reason: str
    notes: tuple[str, ...]
    flags: tuple[str, ...]
    uploaded: bool = False  # whether it came through the site


@dataclass(frozen=True, slots=True)
class ListedTime:
    """A time of submission that the roster of one download gave a student."""

    download: int
    time: str
    system: str


_CHANGED = "A file beside the code changed in a later download. Both versions are kept."
_SYSTEM = "coalesce(json_extract(i.identity, '$[0][0][0]'), '')"
_ATTEMPTS = f"""SELECT o.person, a.id, sender, {_SYSTEM} AS system, source, work, submitted_at,
        late, status, downloaded_at, listed_in_version_1, details,
        instr(attachments, '"{REPLACED}') AS replaced,
        EXISTS (SELECT 1 FROM uploads WHERE attempt = a.id) AS uploaded,
        (SELECT json_group_array(json_array(arrival, download))
            FROM standing_sightings WHERE attempt = a.id) AS arrivals
    FROM owners o CROSS JOIN attempts a ON (a.assignment, a.sender) = (o.assignment, o.identity)
    CROSS JOIN identities i ON i.id = a.sender
    WHERE o.assignment = ? AND o.person BETWEEN ? AND ?"""
_TIMES = f"""SELECT o.person, download, time, {_SYSTEM}
    FROM owners o CROSS JOIN standing_listings l USING (assignment, identity)
    CROSS JOIN identities i ON i.id = o.identity
    WHERE o.assignment = ? AND o.person BETWEEN ? AND ? AND time != '' ORDER BY download"""


def people_between(person: int | None) -> tuple[int, int]:
    """Return the bounds for a query of one person, or of everyone."""
    return (0, 2**62) if person is None else (person, person)


def read_attempts(
    book: Book, assignment: int, person: int | None = None
) -> dict[int, list[Attempt]]:
    """List everyone's attempts, or one person's, by person and in order of arrival."""
    found: dict[int, list[Attempt]] = defaultdict(list)
    cursor = book.execute(_ATTEMPTS, (assignment, *people_between(person)))
    cursor.row_factory = sqlite3.Row
    for row in cursor:
        # It has no arrival if every download that held it has been taken back.
        if arrivals := json.loads(row["arrivals"]):
            found[row["person"]].append(_attempt(row, arrivals))
    return {owner: sorted(own, key=lambda a: a.arrival) for owner, own in found.items()}


def _attempt(row: sqlite3.Row, arrivals: list[list[int]]) -> Attempt:
    """Build an attempt from its row, and from the (arrival, download) of each time it was seen."""
    arrival = max(arrivals)[0]
    details = json.loads(row["details"])
    first = min(download for _, download in arrivals)
    last = min(download for number, download in arrivals if number == arrival)
    return Attempt(
        id=row["id"],
        sender=row["sender"],
        system=row["system"],
        source=row["source"],
        work=row["work"],
        submitted_at=row["submitted_at"],
        late=None if row["late"] is None else bool(row["late"]),
        status=row["status"],
        downloaded_at=row["downloaded_at"],
        listed_in_version_1=row["listed_in_version_1"],
        arrival=arrival,
        arrived_in=(first, last),
        origin=details["origin"],
        checksum=details["checksum"],
        reason=details["reason"],
        notes=tuple(details["notes"]),
        flags=(*details["flags"], _CHANGED) if row["replaced"] else tuple(details["flags"]),
        uploaded=bool(row["uploaded"]),
    )


def read_listed_times(
    book: Book, assignment: int, person: int | None = None
) -> dict[int, list[ListedTime]]:
    found: dict[int, list[ListedTime]] = defaultdict(list)
    for owner, *fields in book.execute(_TIMES, (assignment, *people_between(person))):
        found[owner].append(ListedTime(*fields))
    return dict(found)


def attachments(book: Book, attempt: Attempt) -> dict[str, str]:
    """Return the digest of each file that came with the code, by its path."""
    query = "SELECT attachments FROM attempts WHERE id = ?"
    found: dict[str, str] = json.loads(book.execute(query, (attempt.id,)).fetchone()[0])
    return found


def whole_work(book: Book, attempt: Attempt) -> Work:
    """Read an attempt's code with the files that came beside it."""
    others = get_files(book, attachments(book, attempt))
    return replace(get_work(book, attempt.work), attachments=others)

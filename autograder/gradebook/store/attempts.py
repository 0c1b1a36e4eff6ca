"""What each student handed in, and in which order."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from ...handed_in.written import page_order
from .database import Book, insert, people_between, single, update_row
from .stored_files import Digests, get_code
from .touches import touch

COUNTS = "counts"
OFFERED = "offered"
"""An upload that would cost its student points, and waits for their word."""
TAKEN_BACK = "taken back"


@dataclass(frozen=True, slots=True)
class Attempt:
    """A student's code and written answers, as they stood at one time."""

    id: int
    sender: int  # an identity, which may be a team's
    system: str  # the kind of the sender's id
    source: str  # the sender's id in the download
    work: str
    round: int
    submitted_at: str
    late: bool | None
    status: str  # "" for code that can be graded
    downloaded_at: str
    arrival: int  # orders the attempts
    arrived_in: tuple[int, int]  # the download that brought it, first and most recently
    origin: str
    checksum: str
    reason: str
    notes: tuple[str, ...]
    flags: tuple[str, ...]
    # The digest of each answer, which is "" where there is none. One not yet read is absent.
    answers: dict[str, str] = field(hash=False)
    uploaded: bool = False  # whether it came through the site
    offered: bool = False
    automatic: bool = False  # whether it is a draft that was handed in for them at the deadline
    only_documents: bool = False  # whether it is an upload with no script or notebook
    shown: bool = True  # whether its student sees it on the site
    # Where a formed team has it from a member: the identity that sent it, and that member.
    sent_by: int = 0
    holder: int = 0


@dataclass(frozen=True)
class StoredCode:
    """Code whose files are in the gradebook. The fields from `status` on are as in a Work."""

    work: str
    files: Digests  # those beside it
    round: int = 0
    status: str = ""
    reason: str = ""
    checksum: str = ""
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ListedTime:
    """A time of submission that the roster of one download gave a student."""

    download: int
    time: str
    system: str
    holder: int = 0  # in a formed team, the member whose it is


_CHANGED = "A file beside the code changed in a later download. Both versions are kept."
_SYSTEM = "coalesce((SELECT system FROM ids WHERE (identity, position) = (o.identity, 0)), '')"
HAS_NO_CODE = "(SELECT json_extract(manifest, '$.files') = '{}' FROM works WHERE digest = a.work)"
"""The condition that the attempt `a` has no script or notebook."""
_ATTEMPTS = f"""SELECT o.person, a.*, {_SYSTEM} AS system, u.state, u.arrival, u.next_download,
        u.automatic, CASE WHEN u.state NOTNULL THEN {HAS_NO_CODE} END AS only_documents,
        EXISTS (SELECT 1 FROM attempt_files WHERE attempt = a.id AND replaced) AS replaced,
        (SELECT json_group_object(question, digest) FROM answers WHERE attempt = a.id) AS answers,
        (SELECT json_group_array(json_array(arrival, download))
            FROM standing_sightings WHERE attempt = a.id) AS arrivals
    FROM owners o CROSS JOIN attempts a ON (a.assignment, a.sender) = (o.assignment, o.identity)
    LEFT JOIN uploads u ON u.attempt = a.id
    WHERE o.assignment = ? AND o.person BETWEEN ? AND ?"""
# A member of a team whom a worksheet lacks has the time of the others, as the work is one.
_TIMES = f"""SELECT o.person, download, time, {_SYSTEM}
    FROM owners o CROSS JOIN listings l USING (identity)
    CROSS JOIN standing_rosters r ON (r.id, r.assignment) = (l.roster, o.assignment)
    WHERE o.assignment = ?1 AND o.person BETWEEN ?2 AND ?3 AND time != ''
    UNION ALL SELECT o.person, download, max(time), {_SYSTEM}
    FROM owners o CROSS JOIN team_members m ON m.team = o.identity
    CROSS JOIN listings l ON l.identity = m.identity
    CROSS JOIN standing_rosters r ON (r.id, r.assignment) = (l.roster, o.assignment)
    WHERE o.assignment = ?1 AND o.person BETWEEN ?2 AND ?3 AND time != '' AND NOT EXISTS (
        SELECT 1 FROM owners own CROSS JOIN listings USING (identity)
        WHERE (own.assignment, own.person, roster) = (o.assignment, o.person, r.id))
    AND m.team NOT IN (SELECT team FROM formed_teams)
    GROUP BY o.person, r.id ORDER BY download"""


def read_attempts(
    book: Book, assignment: int, person: int | None = None
) -> dict[int, list[Attempt]]:
    """List everyone's attempts, or one person's, by person and in order of arrival."""
    found: dict[int, list[Attempt]] = defaultdict(list)
    for row in book.execute(_ATTEMPTS, (assignment, *people_between(person))):
        if row["state"] in (COUNTS, OFFERED):
            found[row["person"]].append(_attempt(row, [[row["arrival"], row["next_download"]]]))
        elif arrivals := json.loads(row["arrivals"]):  # It has none once it is taken back.
            found[row["person"]].append(_attempt(row, arrivals))
    return {owner: sorted(own, key=lambda a: a.arrival) for owner, own in found.items()}


def _attempt(row: sqlite3.Row, arrivals: list[list[int]]) -> Attempt:
    """Build an attempt from its row, and from the (arrival, download) of each time it was seen."""
    arrival = max(arrivals)[0]
    first = min(download for _, download in arrivals)
    last = min(download for number, download in arrivals if number == arrival)
    flags = _lines(row["flags"])
    return Attempt(
        id=row["id"],
        sender=row["sender"],
        system=row["system"],
        source=row["source"],
        work=row["work"],
        round=row["round"],
        submitted_at=row["submitted_at"],
        late=None if row["late"] is None else bool(row["late"]),
        status=row["status"],
        downloaded_at=row["downloaded_at"],
        arrival=arrival,
        arrived_in=(first, last),
        origin=row["origin"],
        checksum=row["checksum"],
        reason=row["reason"],
        notes=_lines(row["notes"]),
        flags=(*flags, _CHANGED) if row["replaced"] else flags,
        answers=json.loads(row["answers"]),
        uploaded=row["state"] is not None,
        offered=row["state"] == OFFERED,
        automatic=bool(row["automatic"]),
        only_documents=bool(row["only_documents"]),
        shown=bool(row["shown"]),
    )


def _lines(text: str) -> tuple[str, ...]:
    return () if text == "[]" else tuple(json.loads(text))


def read_listed_times(
    book: Book, assignment: int, person: int | None = None
) -> dict[int, list[ListedTime]]:
    found: dict[int, list[ListedTime]] = defaultdict(list)
    for owner, *fields in book.execute(_TIMES, (assignment, *people_between(person))):
        found[owner].append(ListedTime(*fields))
    return dict(found)


def stored_time(time: datetime | None) -> str:
    return time.isoformat() if time else ""


def add_attempt(book: Book, assignment: int, sender: int, code: StoredCode, **how: object) -> int:
    """Store an attempt, and return its number. `how` has the columns that say how it came."""
    columns = {**how, **_columns(code), "assignment": assignment, "sender": sender}
    number = insert(book, "attempts", **columns, sent_work=code.work)
    put_attachments(book, number, code.files)
    touch(book, assignment, [sender])
    return number


def put_code_of(book: Book, attempt: int, code: StoredCode) -> None:
    """Give an attempt other code and files than those that came with it."""
    update_row(book, "attempts", attempt, **_columns(code))
    put_attachments(book, attempt, code.files)
    touch_attempt(book, attempt)


def _columns(code: StoredCode) -> dict[str, object]:
    return {
        "work": code.work,
        "round": code.round,
        "status": code.status,
        "reason": code.reason,
        "checksum": code.checksum,
        "notes": json.dumps(code.notes),
        "flags": json.dumps(code.flags),
    }


def touch_attempt(book: Book, attempt: int) -> None:
    row = book.execute(
        "SELECT assignment, sender FROM attempts WHERE id = ?", (attempt,)
    ).fetchone()
    touch(book, row["assignment"], [row["sender"]])


def put_attachments(book: Book, attempt: int, files: Digests) -> bool:
    """Add files to an attempt, and keep any other version. Tell whether one was new."""
    changes = book.total_changes
    for path, blob in files.items():
        row = (attempt, path, blob)
        add = "INSERT OR IGNORE INTO attempt_files (attempt, path, blob) VALUES (?, ?, ?)"
        if book.execute(add, row).rowcount:
            update = "UPDATE attempt_files SET replaced = 1 WHERE (attempt, path) = (?, ?)"
            book.execute(f"{update} AND blob != ?", row)
    return book.total_changes != changes


def attachments(book: Book, attempt: int) -> Digests:
    """Return the files that came with the code."""
    query = "SELECT path, blob FROM attempt_files WHERE attempt = ? AND NOT replaced ORDER BY path"
    return dict(map(tuple, book.execute(query, (attempt,))))


def code_of(book: Book, attempt: Attempt) -> StoredCode:
    return StoredCode(
        work=attempt.work,
        files=attachments(book, attempt.id),
        round=attempt.round,
        status=attempt.status,
        reason=attempt.reason,
        checksum=attempt.checksum,
        notes=attempt.notes,
        flags=tuple(flag for flag in attempt.flags if flag != _CHANGED),
    )


def all_files(book: Book, attempt: Attempt) -> Digests:
    """Return an attempt's code and other files in order, with each replaced one in a folder."""
    query = "SELECT path, blob FROM attempt_files WHERE attempt = ? AND replaced"
    rows = book.execute(query, (attempt.id,))
    files = {f"replaced-{blob[:8]}/{path}": blob for path, blob in rows}
    files |= attachments(book, attempt.id) | get_code(book, attempt.work).files
    return {path: files[path] for path in sorted(files, key=page_order)}


def show_attempts(book: Book, attempts: list[int]) -> None:
    """Let their students see attempts that came in a download."""
    book.executemany("UPDATE attempts SET shown = 1 WHERE id = ?", ((each,) for each in attempts))


def next_arrival(book: Book) -> int:
    seen = single(book, "SELECT max(arrival) FROM sightings") or 0
    return int(max(seen, single(book, "SELECT max(arrival) FROM uploads") or 0)) + 1


def has_work(book: Book, assignment: int) -> bool:
    uploaded = "SELECT 1 FROM attempts JOIN uploads ON attempt = id WHERE assignment = ?"
    downloaded = "SELECT 1 FROM standing_sightings WHERE assignment = ?"
    return bool(single(book, uploaded, assignment) or single(book, downloaded, assignment))

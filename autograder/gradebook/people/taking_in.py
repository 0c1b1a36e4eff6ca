"""Taking a download and its roster into the gradebook, and taking them back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from ...errors import TwoWayError, UserError
from ...intake import Submission
from ...intake.roster import Roster
from ...intake.submission import CANVAS
from ..store.answers import forget_answers
from ..store.attempts import (
    StoredCode,
    add_attempt,
    next_arrival,
    put_attachments,
    read_attempts,
    stored_time,
    touch_attempt,
)
from ..store.database import Book, signature, single, transaction
from ..store.downloads import StoredDownload, add_download, last_seen_at, list_downloads
from ..store.touches import touch_everyone
from .identity import FILE, add_identity, find_identity, of_sender, person_with, put_identity
from .persons import update_people
from .rosters import APPLIED, add_roster, listings_of, stored_listings
from .teams import team_of


@dataclass(frozen=True)
class Sent:
    """A submission whose files are in the gradebook, though it is nobody's attempt yet."""

    submissions: Sequence[Submission]  # one for each of the students who handed it in together
    code: StoredCode
    documents: frozenset[str]  # the digests of the files that are named after a question


def by_team(submissions: Sequence[Submission]) -> Iterator[list[Submission]]:
    """Put the submissions of those who handed in one work together side by side."""
    teams = defaultdict(list)
    for number, submission in enumerate(submissions):
        teams[submission.team or number].append(submission)
    return iter(teams.values())


def take_in(
    book: Book,
    assignment: int,
    place: str,
    downloaded_at: datetime,
    handed_in: Sequence[Sent],
    roster: Roster | None,
) -> dict[int, Sent]:
    """Record what the file or folder `place` holds now, and the roster that came with it.

    Work arrives when it appears at a place. Reading an unchanged download again changes nothing,
    so it does not displace a late file that was graded in between. Return the new attempts.
    """
    with transaction(book):
        new = {}
        attempts = {}
        for sent in handed_in:
            if (number := known_attempt(book, assignment, sent)) is None:
                number = _add(book, assignment, sent, downloaded_at)
                new[number] = sent
            else:
                if _lacks_its_files(book, number, sent):
                    forget_answers(book, number)
                _read_again(book, number, sent.code)
            attempts[number] = sent.submissions[0]
        before = last_seen_at(book, assignment, place)
        arrivals = _arrivals(book, assignment, attempts, before)
        listings = listings_of(book, roster, assignment) if roster else {}
        is_new_roster = listings not in ({}, stored_listings(book, _last_roster(book, assignment)))
        if arrivals.keys() != before.keys() or is_new_roster:
            download = add_download(book, assignment, place, arrivals)
            if listings:
                add_roster(book, place, listings, APPLIED, download)
            update_people(book)
            touch_everyone(book, assignment)
    return new


def _read_again(book: Book, attempt: int, code: StoredCode) -> None:
    """Give a known attempt any further files, and the latest word on why it has no code."""
    reworded = book.execute(
        "UPDATE attempts SET status = ?1, reason = ?2 "
        "WHERE id = ?3 AND work = sent_work AND (status, reason) != (?1, ?2)",
        (code.status, code.reason, attempt),
    ).rowcount
    if put_attachments(book, attempt, code.files) or reworded:
        touch_attempt(book, attempt)


def known_attempt(book: Book, assignment: int, sent: Sent) -> int | None:
    """Find the attempt that has this code and these answers from this sender at this time."""
    for number in same_code(book, assignment, sent):
        files = book.execute("SELECT blob FROM attempt_files WHERE attempt = ?", (number,))
        if sent.documents <= {blob for (blob,) in files} or _lacks_its_files(book, number, sent):
            return number
    return None


def _lacks_its_files(book: Book, attempt: int, sent: Sent) -> bool:
    """Tell whether an attempt came just as `sent` has, when only its code was kept."""
    query = """SELECT 1 FROM attempts a WHERE (id, origin, downloaded_at) = (?, ?, '')
        AND NOT EXISTS (SELECT 1 FROM attempt_files WHERE attempt = a.id)"""
    return bool(sent.documents and single(book, query, attempt, sent.submissions[0].origin))


def same_code(book: Book, assignment: int, sent: Sent) -> list[int]:
    """List the attempts that came with this code from this sender at this time, newest first."""
    first = sent.submissions[0]
    when = (stored_time(first.submitted_at), first.late)
    rows = book.execute(
        "SELECT id, submitted_at, late FROM attempts WHERE (assignment, source, sent_work) = "
        "(?, ?, ?) AND id NOT IN (SELECT attempt FROM uploads) ORDER BY id DESC",
        (assignment, _source(sent), sent.code.work),
    ).fetchall()
    same = [row["id"] for row in rows if row[1:] == when]
    # A bare copy must not wipe out what is known of the work's lateness.
    return same or [row["id"] for row in rows if when == ("", None)]


def _source(sent: Sent) -> str:
    return ", ".join(sorted(submission.student for submission in sent.submissions))


def _add(book: Book, assignment: int, sent: Sent, downloaded_at: datetime) -> int:
    first = sent.submissions[0]
    senders = [_sender(book, assignment, submission) for submission in sent.submissions]
    return add_attempt(
        book,
        assignment,
        team_of(book, assignment, senders) if senders[1:] else senders[0],
        sent.code,
        source=_source(sent),
        origin=first.origin,
        submitted_at=stored_time(first.submitted_at),
        late=first.late,
        downloaded_at=downloaded_at.isoformat(),
        shown=False,
    )


def _sender(book: Book, assignment: int, submission: Submission) -> int:
    """Store who sent new work. A file is matched afresh if its name has since changed hands."""
    identity = of_sender(submission, assignment)
    if identity.system == FILE and (known := find_identity(book, identity)):
        query = "SELECT person FROM students WHERE assignment = ? AND label = ? AND enrolled"
        holder = single(book, query, assignment, identity.id)
        if holder and person_with(book, known) not in (None, holder):
            return add_identity(book, identity)
    return put_identity(book, identity)


def _arrivals(
    book: Book, assignment: int, attempts: dict[int, Submission], before: dict[int, int]
) -> dict[int, int]:
    """Number the arrivals of a download's attempts.

    Known work arrives again only where it may be a student's return to it: other work of theirs
    came in between, and neither a time nor Canvas's number of the upload shows it to be the same.
    """
    everyone = read_attempts(book, assignment).values()
    known = {attempt.id: attempt for own in everyone for attempt in own}
    newest = {own[-1].id for own in everyone}
    arrivals = {}
    count = next_arrival(book)
    for number, sent in attempts.items():
        old = known.get(number)
        same_upload = old and (old.submitted_at or (sent.lms, sent.origin) == (CANVAS, old.origin))
        if number in before:
            arrivals[number] = before[number]
        elif old and (same_upload or number in newest):
            arrivals[number] = old.arrival
        else:
            arrivals[number] = count
            count += 1
    return arrivals


def _last_roster(book: Book, assignment: int) -> int | None:
    """Return the roster that came with the last download, unless the course's is newer."""
    last: int | None = single(
        book,
        """SELECT id FROM rosters r WHERE download =
            (SELECT max(id) FROM downloads WHERE assignment = ? AND taken_back = '')
        AND NOT EXISTS (SELECT 1 FROM standing_rosters WHERE download IS NULL AND id > r.id)""",
        assignment,
    )
    return last


def take_back(book: Book, assignment: int, name: str, number: int) -> StoredDownload:
    """Let a download and its roster count no longer. Work that another one holds as well stays."""
    with transaction(book):
        download = next((d for d in list_downloads(book, assignment) if d.id == number), None)
        if download is None:
            raise TwoWayError(
                f"{name} has no download d{number}.",
                by_command=f"`ltgrade history {name}` lists them.",
                on_site="Load the page again.",
            )
        if download.taken_back:
            raise UserError(f"Download d{number} is taken back already. Grade it to have it again.")
        book.execute("UPDATE downloads SET taken_back = ? WHERE id = ?", (signature(), number))
        update_people(book)
        touch_everyone(book, assignment)
    return download

"""What students upload on the site, and what the public tests made of it."""

from collections.abc import Sequence

from ...bundle import Earlier, Footprint
from ...result import Result, TestResult
from ..store.attempts import (
    TAKEN_BACK,
    StoredCode,
    add_attempt,
    next_arrival,
    touch_attempt,
)
from ..store.database import Book, insert, single
from ..store.results import as_earlier, as_stored, packed, unpacked


def put_upload(
    book: Book, assignment: int, sender: int, code: StoredCode, state: str, **how: object
) -> int:
    """Make an upload an attempt of the identity `sender`, and return that.

    `how` is as for `add_attempt`.
    """
    attempt = add_attempt(book, assignment, sender, code, shown=True, **how)
    insert(
        book,
        "uploads",
        attempt=attempt,
        arrival=next_arrival(book),
        next_download=1 + (single(book, "SELECT max(id) FROM downloads") or 0),
        state=state,
    )
    return attempt


def put_state(book: Book, attempt: int, state: str) -> None:
    book.execute("UPDATE uploads SET state = ? WHERE attempt = ?", (state, attempt))
    touch_attempt(book, attempt)


def put_kind(
    book: Book, attempt: int, *, is_automatic: bool, is_removal: bool, last_edit: int | None
) -> None:
    """Note how an upload was made. With no `last_edit`, it is newer than every draft's edits."""
    book.execute(
        "UPDATE uploads SET automatic = ?, is_removal = ?, "
        "last_edit = coalesce(?, (SELECT max(id) FROM draft_edits), 0) WHERE attempt = ?",
        (is_automatic, is_removal, last_edit, attempt),
    )


def last_edit(book: Book, attempt: int) -> int:
    """Return the number of the last edit to a draft that is older than an attempt."""
    return int(single(book, "SELECT last_edit FROM uploads WHERE attempt = ?", attempt) or 0)


def put_time(book: Book, attempt: int, time: str) -> None:
    query = "UPDATE attempts SET submitted_at = ?, downloaded_at = ? WHERE id = ?"
    book.execute(query, (time, time, attempt))
    touch_attempt(book, attempt)


def is_taken_back(book: Book, assignment: int, person: int, attempt: int) -> bool:
    """Tell whether this is an upload of the person's that no longer counts."""
    query = """SELECT 1 FROM uploads u CROSS JOIN attempts a ON a.id = u.attempt
        CROSS JOIN owners o ON (o.identity, o.assignment) = (a.sender, a.assignment)
        WHERE (u.attempt, u.state, a.assignment, o.person) = (?, ?, ?, ?)"""
    return bool(single(book, query, attempt, TAKEN_BACK, assignment, person))


def put_public_variant(book: Book, attempt: int, variant: int) -> None:
    book.execute("UPDATE uploads SET variant = ? WHERE attempt = ?", (variant, attempt))


def public_variant(book: Book, attempt: int) -> int:
    """Return the variant that an upload had when it came, and that its public tests have."""
    return int(single(book, "SELECT variant FROM uploads WHERE attempt = ?", attempt) or 0)


def put_public_result(
    book: Book, attempt: int, result: Result, footprints: Sequence[Footprint] = (), bundle: str = ""
) -> None:
    stored = packed(result, footprints, bundle)
    book.execute("UPDATE uploads SET public_result = ? WHERE attempt = ?", (stored, attempt))


def last_public_grading(book: Book, attempt: int) -> Earlier:
    """Return what the public tests made of the last upload from this one's sender that had them."""
    query = """SELECT public_result FROM uploads WHERE attempt = (SELECT max(a.id) FROM attempts own
        CROSS JOIN attempts a ON (a.assignment, a.sender) = (own.assignment, own.sender)
        CROSS JOIN uploads u ON u.attempt = a.id
        WHERE own.id = ? AND u.public_result IS NOT NULL)"""
    return as_earlier(single(book, query, attempt))


def public_result(book: Book, attempt: int) -> Result | None:
    """Return what the public tests made of an attempt, if it was an upload and they have run."""
    found = single(book, "SELECT public_result FROM uploads WHERE attempt = ?", attempt)
    return unpacked(found) if found else None


def public_pictures(book: Book, attempt: int, variant: int, bundle: str) -> tuple[TestResult, ...]:
    """List an upload's public tests that have a picture, for the hidden run that follows them.

    Another variant or other tests draw other figures. So may the code that grades a work again.
    """
    query = """SELECT public_result FROM uploads u CROSS JOIN attempts a ON a.id = u.attempt
        WHERE (u.attempt, u.variant) = (?, ?)
        AND NOT EXISTS (SELECT 1 FROM results WHERE work = a.work)"""
    found = single(book, query, attempt, variant)
    stored = as_stored(found) if found else None
    exercises = stored.result.exercises if stored and stored.bundle == bundle else ()
    return tuple(test for each in exercises for test in each.tests if test.picture)


def count_uploads(book: Book, assignment: int) -> int:
    query = "SELECT count(*) FROM uploads JOIN attempts a ON a.id = attempt WHERE assignment = ?"
    return int(single(book, query, assignment))

"""The queue of mail. A row says what happened and to whom; its text is written when it is sent."""

from dataclasses import dataclass

from ..store.database import Book, insert, now, single, transaction
from ..store.states import WITHDRAWN, last_change
from . import mail_server
from .addresses import recipient

LINK = "link"
ASKED_LINK = "asked link"
RECEIPT = "receipt"
GRADE = "grade"
CHANGED_GRADE = "changed grade"
REGRADE = "regrade"

WAITING = "waiting"
SENT = "sent"
FAILED = "failed"

_OF_PERSON = "identity IN (SELECT id FROM identities WHERE person = ?)"


@dataclass(frozen=True)
class Mail:
    """One message to one person."""

    id: int
    kind: str
    identity: int  # it goes to whoever has this one
    attempt: int | None  # a receipt's
    change: int | None  # the publication, or the answer to a request for a regrade
    at: str  # when it was queued, or when staff last had it tried again
    state: str
    tries: int
    not_before: str
    problem: str  # why its last try failed
    sent_at: str


def queue(
    book: Book, kind: str, identity: int, attempt: int | None = None, change: int | None = None
) -> None:
    """Queue a message, if mail is on and its person has an address.

    It takes the place of the same one that has not been sent.
    """
    if not mail_server.is_on(book):
        return
    to = recipient(book, identity)
    if to is None or not to.can_be_mailed:
        return
    with transaction(book):
        book.execute(
            f"DELETE FROM mail WHERE {_OF_PERSON} "
            "AND kind = ? AND attempt IS ? AND change IS ? AND state != ?",
            (to.person, kind, attempt, change, SENT),
        )
        about = {"kind": kind, "identity": identity, "attempt": attempt, "change": change}
        insert(book, "mail", **about, at=now(), state=WAITING)


def queue_receipts(book: Book, attempt: int) -> None:
    """Queue a receipt for each student whose an attempt is."""
    rows = book.execute(
        "SELECT s.identity FROM attempts a "
        "CROSS JOIN owners o ON (o.identity, o.assignment) = (a.sender, a.assignment) "
        "CROSS JOIN students s ON (s.assignment, s.person) = (o.assignment, o.person) "
        "WHERE a.id = ?",
        (attempt,),
    )
    for (identity,) in rows.fetchall():
        queue(book, RECEIPT, identity, attempt=attempt)


_ANSWERED = """SELECT s.person, s.identity FROM regrade_messages m
    CROSS JOIN owners o ON o.identity = m.identity
    CROSS JOIN students s ON (s.assignment, s.person) = (o.assignment, o.person)
    WHERE m.change = ? AND is_answer AND o.assignment = ?"""
_GIVEN_BEFORE = """SELECT final, slip_days, digest FROM identities i
    CROSS JOIN published_grades p ON p.identity = i.id
    CROSS JOIN standing_changes c ON c.id = p.change
    WHERE i.person = ? AND c.assignment = ? AND c.id > ? AND c.id < ? ORDER BY p.id DESC"""


def queue_news(book: Book, change: int) -> None:
    """Tell those whose request a change answered, and the others whose grade it gave or moved."""
    if not mail_server.is_on(book):
        return
    assignment = single(book, "SELECT assignment FROM changes WHERE id = ?", change)
    answered = dict(map(tuple, book.execute(_ANSWERED, (change, assignment))))
    for identity in answered.values():
        queue(book, REGRADE, identity, change=change)
    since = last_change(book, assignment, WITHDRAWN)
    given = """SELECT person, identity, final, slip_days FROM published_grades
        WHERE change = ? AND digest != ''"""
    for person, identity, *grade in book.execute(given, (change,)).fetchall():
        if person in answered:
            continue
        old = book.execute(_GIVEN_BEFORE, (person, assignment, since, change)).fetchone()
        if old is None or not old["digest"]:
            queue(book, GRADE, identity, change=change)
        elif [old["final"], old["slip_days"]] != grade:
            queue(book, CHANGED_GRADE, identity, change=change)


def _read(book: Book, condition: str, *values: object) -> list[Mail]:
    return [Mail(**row) for row in book.execute(f"SELECT * FROM mail WHERE {condition}", values)]


def next_due(book: Book, asked_links_too: bool) -> Mail | None:
    """Find the message whose turn it is. Somebody is waiting for a link that they asked for."""
    found = _read(
        book,
        f"state = '{WAITING}' AND not_before <= ?1 AND (kind != ?2 OR ?3) "
        "ORDER BY tries, kind != ?2, id LIMIT 1",
        now(),
        ASKED_LINK,
        asked_links_too,
    )
    return found[0] if found else None


def in_state(book: Book, state: str, most: int) -> list[Mail]:
    """List the first few, beginning with those that have met a problem."""
    return _read(book, "state = ? ORDER BY problem = '', id LIMIT ?", state, most)


def count_in(book: Book, state: str) -> int:
    return int(single(book, "SELECT count(*) FROM mail WHERE state = ?", state))


def count_stuck(book: Book, tries: int) -> int:
    """Count what still waits after so many tries."""
    query = "SELECT count(*) FROM mail WHERE state = ? AND tries >= ? AND problem != ''"
    return int(single(book, query, WAITING, tries))


def begin_try(book: Book, mail: Mail, seconds: float) -> bool:
    """Count a try before it is made, so that one which ends in a crash is put off as well.

    Tell whether the message still waits.
    """
    update = "UPDATE mail SET tries = tries + 1, not_before = ? WHERE id = ? AND state = ?"
    return bool(book.execute(update, (now(later_by=seconds), mail.id, WAITING)).rowcount)


def put_sent(book: Book, mail: Mail) -> None:
    update = "UPDATE mail SET state = ?, problem = '', sent_at = ? WHERE id = ?"
    book.execute(update, (SENT, now(), mail.id))


def put_problem(book: Book, mail: Mail, problem: str, is_lasting: bool) -> None:
    update = "UPDATE mail SET state = ?, problem = ? WHERE id = ?"
    book.execute(update, (FAILED if is_lasting else WAITING, problem, mail.id))


def give_up(book: Book, seconds: float, problem: str) -> None:
    """Fail what has waited so long. It gets `problem` unless it has one of its own."""
    too_old = f"state = '{WAITING}' AND at < ?"
    since = now(later_by=-seconds)
    if single(book, f"SELECT 1 FROM mail WHERE {too_old}", since):
        book.execute(
            f"UPDATE mail SET state = ?, problem = iif(problem = '', ?, problem) WHERE {too_old}",
            (FAILED, problem, since),
        )


def try_all_now(book: Book) -> int:
    """Start afresh with all that waits or has failed, and return how many that is."""
    with transaction(book):
        mail_server.put_trouble(book, None)
        return book.execute(
            "UPDATE mail SET state = ?, at = ?, tries = 0, not_before = '', problem = '' "
            "WHERE state != ?",
            (WAITING, now(), SENT),
        ).rowcount


def drop(book: Book, mail: Mail) -> None:
    book.execute("DELETE FROM mail WHERE id = ?", (mail.id,))


def drop_failed(book: Book) -> int:
    return book.execute("DELETE FROM mail WHERE state = ?", (FAILED,)).rowcount


def drop_links(book: Book, person: int) -> None:
    """Send somebody none of the links that have yet to be made for them."""
    book.execute(
        f"DELETE FROM mail WHERE {_OF_PERSON} AND kind IN (?, ?) AND state != ?",
        (person, LINK, ASKED_LINK, SENT),
    )
    book.execute(f"DELETE FROM link_requests WHERE {_OF_PERSON}", (person,))


def put_request(book: Book, identity: int | None) -> None:
    """Note that a link was asked for. All who are not in the course share one row."""
    with transaction(book, durable=False):
        add = "INSERT OR REPLACE INTO link_requests (slot, identity) VALUES (?, ?)"
        book.execute(add, (identity or 0, identity))


def has_requests(book: Book) -> bool:
    return bool(single(book, "SELECT 1 FROM link_requests"))


def take_requests(book: Book) -> list[int]:
    """Return the identities for which a link was asked, and forget that."""
    rows = book.execute("SELECT identity FROM link_requests WHERE identity IS NOT NULL").fetchall()
    book.execute("DELETE FROM link_requests")
    return [identity for (identity,) in rows]


def asked_links(book: Book, person: int) -> list[Mail]:
    return _read(book, f"{_OF_PERSON} AND kind = ? ORDER BY id", person, ASKED_LINK)


def asked_links_sent(book: Book, seconds: float) -> int:
    """Count those of the whole course that went out in the last `seconds`."""
    query = f"SELECT count(*) FROM mail WHERE state = '{SENT}' AND sent_at > ? AND kind = ?"
    return int(single(book, query, now(later_by=-seconds), ASKED_LINK))


def forget_asked_links(book: Book, person: int, seconds: float) -> None:
    """Forget those that were sent so long ago that no limit counts them."""
    book.execute(
        f"DELETE FROM mail WHERE {_OF_PERSON} AND kind = ? AND state = ? AND sent_at < ?",
        (person, ASKED_LINK, SENT, now(later_by=-seconds)),
    )


def turn_off(book: Book, why: str) -> int:
    """Queue no more mail and drop all that was not sent. Return how many messages that was."""
    with transaction(book):
        if mail_server.is_on(book):
            mail_server.put_off(book, why)
        book.execute("DELETE FROM link_requests")
        return book.execute("DELETE FROM mail WHERE state != ?", (SENT,)).rowcount


def after_restore(book: Book) -> str:
    """Keep a restored copy from mailing anybody, and return a sentence on that, or "".

    The original may have sent what waited in the backup, and may still be running.
    """
    was_on = mail_server.is_on(book)
    turn_off(book, mail_server.BY_RESTORE)
    said = "Mail is off in this copy until you turn it on, and what waited in it will not be sent."
    return said if was_on else ""

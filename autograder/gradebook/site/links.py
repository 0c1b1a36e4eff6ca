"""Personal sign-in links. Only their hashes are stored, so the gradebook signs nobody in."""

import hashlib
import secrets
from dataclasses import dataclass

from ..people.identity import STAFF, Identity, find_identity, person_with, put_identity
from ..people.persons import STUDENT
from ..store.database import Book, author_name, insert, now, signature, single, transaction
from . import mail
from .addresses import WITH_ACCESS

MARKER = "marker"
INSTRUCTOR = "instructor"
OWNER = "owner"
"""The role of the link that `serve` prints. It is an instructor's until the next start."""

MOST_UNOPENED = 3
MOST_OPENED = 20
"""How many of the links that somebody has asked for go on working."""
MOST_LAUNCHES = 50

_ASKED = "asked AND revoked = '' AND identity IN (SELECT id FROM identities WHERE person = ?)"
_HOLDERS = f"""SELECT role, p.id AS person, l.identity,
        iif(role = '{STUDENT}',
            coalesce((SELECT value FROM ids WHERE (identity, position) = (p.identity, 0)), n.name),
            n.name) AS name
    FROM links l JOIN identities i ON i.id = l.identity JOIN people p ON p.id = i.person
    JOIN identities n ON n.id = p.identity WHERE revoked = ''"""


@dataclass(frozen=True)
class User:
    """Somebody who is signed in."""

    role: str
    person: int
    identity: int  # the one that they signed in under
    name: str  # under which their changes are recorded


def staff_member(book: Book, name: str, role: str) -> User:
    """Find the member of staff of this name, or add them, and give them `role`."""
    identity = put_identity(book, _staff_identity(name, role))
    if (person := person_with(book, identity)) is None:
        person = insert(book, "people", role=role, first_identity=identity, identity=identity)
        book.execute("UPDATE identities SET person = ? WHERE id = ?", (person, identity))
    book.execute("UPDATE people SET role = ? WHERE id = ?", (role, person))
    return User(role=role, person=person, identity=identity, name=name)


def _staff_identity(name: str, role: str) -> Identity:
    key = f"{OWNER} {name}" if role == OWNER else f"{STAFF} {name}"
    return Identity(ids=((STAFF, key),), name=name)


def was_ever_staff(book: Book, name: str) -> bool:
    return find_identity(book, _staff_identity(name, MARKER)) is not None


def issue(book: Book, identity: int, asked: bool = False, lms_course: int | None = None) -> str:
    """Return the secret part of a new link."""
    token = secrets.token_urlsafe(24)
    insert(
        book,
        "links",
        digest=token_digest(token),
        identity=identity,
        at=now(),
        author=author_name(),
        asked=asked,
        lms_course=lms_course,
    )
    return token


def issue_for_launch(book: Book, identity: int, lms_course: int) -> str:
    """Return a link that only a browser's session will hold. Their oldest such ones end."""
    token = issue(book, identity, lms_course=lms_course)
    book.execute(
        "DELETE FROM links WHERE id IN (SELECT id FROM links WHERE identity = ? "
        "AND lms_course IS NOT NULL ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (identity, MOST_LAUNCHES),
    )
    return token


def end_launches(book: Book, lms_course: int, identity: int | None = None) -> None:
    """End the sessions that began in an LMS's course, or one identity's."""
    book.execute(
        "UPDATE links SET revoked = ?1 WHERE revoked = '' AND lms_course = ?2 "
        "AND identity = coalesce(?3, identity)",
        (signature(), lms_course, identity),
    )


def forget(book: Book, token: str) -> None:
    """Delete a link that reached nobody."""
    book.execute("DELETE FROM links WHERE digest = ?", (token_digest(token),))


def forget_unopened(book: Book, person: int) -> None:
    """Delete the older links that were asked for and never opened. No session holds those."""
    _keep_newest(book, person, "opened = ''", MOST_UNOPENED)


def note_opened(book: Book, token: str) -> None:
    """Note the use of a link that was asked for, and delete any that was long unused."""
    query = """SELECT person FROM links JOIN identities i ON i.id = identity
        WHERE digest = ? AND asked"""
    if person := single(book, query, token_digest(token)):
        with transaction(book):
            book.execute(
                "UPDATE links SET opened = ? WHERE digest = ?", (now(), token_digest(token))
            )
            _keep_newest(book, person, "opened != ''", MOST_OPENED)


def _keep_newest(book: Book, person: int, condition: str, most: int) -> None:
    book.execute(
        f"DELETE FROM links WHERE id IN (SELECT id FROM links WHERE {_ASKED} AND {condition} "
        "ORDER BY opened DESC, id DESC LIMIT -1 OFFSET ?)",
        (person, most),
    )


def holder(book: Book, token: str) -> User | None:
    """Return whom a link signs in, unless it is unknown or revoked."""
    found = book.execute(f"{_HOLDERS} AND digest = ?", (token_digest(token),)).fetchone()
    return User(**found) if found else None


def holders(book: Book) -> list[User]:
    """List everyone who has a link that works."""
    rows = book.execute(f"{_HOLDERS} ORDER BY 4")
    return list({row["person"]: User(**row) for row in rows}.values())


def staff(book: Book) -> list[User]:
    """List the markers and instructors who have a link, or whose link has yet to be mailed."""
    rows = book.execute(
        "SELECT role, p.id AS person, p.identity, name FROM people p "
        "JOIN identities i ON i.id = p.identity WHERE role IN (?, ?) "
        f"AND p.identity IN ({WITH_ACCESS}) ORDER BY name",
        (MARKER, INSTRUCTOR),
    )
    return [User(**row) for row in rows]


def revoke(book: Book, person: int) -> int:
    """End all of somebody's links, and so their sessions. Return how many.

    Any that were to be mailed are not.
    """
    mail.drop_links(book, person)
    return book.execute(
        "UPDATE links SET revoked = ? WHERE revoked = '' "
        "AND identity IN (SELECT id FROM identities WHERE person = ?)",
        (signature(), person),
    ).rowcount


def revoke_all(book: Book) -> int:
    """End everybody's links, and return how many."""
    return book.execute("UPDATE links SET revoked = ? WHERE revoked = ''", (signature(),)).rowcount


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()

"""Personal sign-in links. Only their hashes are stored, so the gradebook signs nobody in."""

import hashlib
import secrets
from dataclasses import dataclass

from ..store.database import Book, author_name, now

STUDENT = "student"
MARKER = "marker"
INSTRUCTOR = "instructor"
OWNER = "owner"
"""The role of the link that `serve` prints. It is an instructor's until the next start."""

_HOLDERS = """SELECT role, name, l.identity, person FROM links l
    LEFT JOIN identities i ON i.id = l.identity WHERE revoked = ''"""


@dataclass(frozen=True)
class User:
    """Somebody whom a link signs in."""

    role: str
    name: str
    identity: int | None = None  # set for a student
    person: int | None = None  # whoever has that identity now


def issue(book: Book, user: User) -> str:
    """Return the secret part of a new link."""
    token = secrets.token_urlsafe(24)
    row = (_digest(token), user.role, user.name, user.identity, now(), author_name())
    book.execute("INSERT INTO links VALUES (NULL, ?, ?, ?, ?, ?, ?, '')", row)
    return token


def holder(book: Book, token: str) -> User | None:
    """Return whom a link signs in, unless it is unknown or revoked."""
    found = book.execute(f"{_HOLDERS} AND digest = ?", (_digest(token),)).fetchone()
    return User(*found) if found else None


def holders(book: Book) -> list[User]:
    """List everyone who has a link that works."""
    return list(dict.fromkeys(User(*row) for row in book.execute(f"{_HOLDERS} ORDER BY name")))


def revoke(book: Book, user: User) -> int:
    """End all of somebody's links in one role, and so their sessions. Return how many."""
    return book.execute(
        "UPDATE links SET revoked = ? WHERE revoked = '' AND role = ? AND "
        "iif(identity, identity IN (SELECT id FROM identities WHERE person = ?), name = ?)",
        (f"{now()}, {author_name()}", user.role, user.person, user.name),
    ).rowcount


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()

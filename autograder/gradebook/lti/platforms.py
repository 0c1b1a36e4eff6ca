"""The registered LMSs, the hosts that each may use, and the invitations to register."""

import json
import secrets
from collections.abc import Iterable
from typing import NamedTuple

from ...lti.platform import SETTINGS, Platform
from ..site.links import token_digest
from ..store.database import Book, insert, now, signature, single

_MOST_HOSTS = 50


class NamedHost(NamedTuple):
    """A host that a platform's launch has named, and that staff have not allowed."""

    platform: int
    origin: str
    is_refused: bool


def platforms(book: Book) -> list[Platform]:
    allowed = "SELECT origin FROM lms_hosts WHERE platform = ? AND allowed ORDER BY origin"
    rows = book.execute("SELECT * FROM lms_platforms WHERE removed = '' ORDER BY id").fetchall()
    return [
        Platform(
            **{name: row[name] for name in SETTINGS},
            deployments=tuple(json.loads(row["deployments"])),
            more_hosts=tuple(origin for (origin,) in book.execute(allowed, (row["id"],))),
            id=row["id"],
        )
        for row in rows
    ]


def get_platform(book: Book, number: int) -> Platform | None:
    return next((each for each in platforms(book) if each.id == number), None)


def find_platform(book: Book, issuer: str, client_id: str) -> Platform | None:
    wanted = (issuer, client_id)
    return next((each for each in platforms(book) if (each.issuer, each.client_id) == wanted), None)


def put_platform(book: Book, platform: Platform) -> int:
    """Store a registration, in place of any with its issuer and client id. Return its number."""
    columns = {name: getattr(platform, name) for name in SETTINGS}
    columns |= {"deployments": json.dumps(platform.deployments), "removed": ""}
    names = ", ".join(columns)
    values = ", ".join(f":{name}" for name in columns)
    book.execute(
        f"INSERT INTO lms_platforms ({names}) VALUES ({values}) "
        f"ON CONFLICT DO UPDATE SET ({names}) = ({values})",
        columns,
    )
    query = "SELECT id FROM lms_platforms WHERE (issuer, client_id) = (?, ?)"
    number = int(single(book, query, platform.issuer, platform.client_id))
    for origin in platform.more_hosts:
        put_host(book, number, origin, is_allowed=True)
    return number


def put_removed(book: Book, number: int) -> None:
    book.execute("UPDATE lms_platforms SET removed = ? WHERE id = ?", (signature(), number))
    book.execute("DELETE FROM lms_hosts WHERE platform = ?", (number,))


def put_host(book: Book, platform: int, origin: str, is_allowed: bool) -> None:
    add = "INSERT OR REPLACE INTO lms_hosts (platform, origin, allowed) VALUES (?, ?, ?)"
    book.execute(add, (platform, origin, is_allowed))


def note_hosts(book: Book, platform: int, origins: Iterable[str]) -> None:
    """Put some hosts before staff, unless they have had their say on those."""
    book.executemany(
        "INSERT OR IGNORE INTO lms_hosts (platform, origin) SELECT ?1, ?2 "
        "WHERE (SELECT count(*) FROM lms_hosts WHERE platform = ?1) < ?3",
        ((platform, origin, _MOST_HOSTS) for origin in origins),
    )


def named_hosts(book: Book) -> list[NamedHost]:
    query = "SELECT platform, origin, allowed IS 0 FROM lms_hosts WHERE allowed IS NOT 1"
    return [NamedHost(*row) for row in book.execute(query)]


def put_invitation(book: Book, seconds: float) -> str:
    """Return the secret part of an invitation, which takes the place of any earlier one."""
    token = secrets.token_urlsafe(24)
    end_invitations(book)
    insert(book, "lms_invitations", digest=token_digest(token), until=now(later_by=seconds))
    return token


def is_invited(book: Book, token: str) -> bool:
    query = "SELECT 1 FROM lms_invitations WHERE digest = ? AND until > ?"
    return bool(single(book, query, token_digest(token), now()))


def end_invitations(book: Book) -> None:
    book.execute("DELETE FROM lms_invitations")


def use_nonce(book: Book, nonce: str, seconds: float) -> bool:
    """Tell whether a nonce is new. It is remembered for as long as a launch with it could come."""
    book.execute("DELETE FROM lms_nonces WHERE until < ?", (now(),))
    add = "INSERT OR IGNORE INTO lms_nonces (nonce, until) VALUES (?, ?)"
    return bool(book.execute(add, (nonce, now(later_by=seconds))).rowcount)

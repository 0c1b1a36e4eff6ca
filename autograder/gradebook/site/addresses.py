"""Whose mail goes where: a student's to the roster's address, and staff's to the one given."""

from dataclasses import dataclass

from ..people.identity import get_identity, loose
from ..people.persons import STUDENT
from ..store.database import Book, single

WITH_ACCESS = """SELECT identity FROM links WHERE revoked = '' UNION ALL
    SELECT identity FROM mail WHERE state IN ('waiting', 'failed') AND kind = 'link'"""
"""Selects the identities that have a link, or whose link from staff has yet to be mailed."""

# An identity whose person it names, and who is enrolled, is a row of the roster in force.
_KNOWN_BY = f"""SELECT a.identity FROM aliases a CROSS JOIN identities i ON i.id = a.identity
    CROSS JOIN people p ON (p.id, p.identity) = (i.person, i.id)
    WHERE alias = ?1 AND role = '{STUDENT}' AND enrolled AND listed
    UNION SELECT identity FROM staff_addresses s WHERE alias = ?1
    AND EXISTS (SELECT 1 FROM ({WITH_ACCESS}) WHERE identity = s.identity)"""
_OF_PERSON = "identity IN (SELECT id FROM identities WHERE person = ?)"


@dataclass(frozen=True)
class Recipient:
    """Somebody who is in the course now."""

    person: int
    identity: int  # the one that names them
    role: str
    name: str
    address: str  # "" if they have none
    is_shared: bool  # whether somebody else in the course has that address too

    @property
    def can_be_mailed(self) -> bool:
        return bool(self.address) and not self.is_shared


def recipient(book: Book, identity: int) -> Recipient | None:
    """Find whoever has an identity now, unless they are a student who is not on the roster."""
    row = book.execute(
        "SELECT p.* FROM identities i JOIN people p ON p.id = i.person WHERE i.id = ?", (identity,)
    ).fetchone()
    if row is None:
        return None
    named = get_identity(book, row["identity"])
    if row["role"] != STUDENT:
        address = staff_address(book, row["identity"])
    elif row["enrolled"] and named.listed:
        address = named.contact
    else:
        return None
    return Recipient(
        person=row["id"],
        identity=row["identity"],
        role=row["role"],
        name=named.name or named.id,
        address=address,
        is_shared=bool(address and set(known_by(book, address)) - {row["identity"]}),
    )


def known_by(book: Book, address: str) -> list[int]:
    """List the identities of those in the course who have this address."""
    return [identity for (identity,) in book.execute(_KNOWN_BY, (loose(address),))]


def staff_address(book: Book, identity: int) -> str:
    query = "SELECT address FROM staff_addresses WHERE identity = ?"
    return str(single(book, query, identity) or "")


def put_staff_address(book: Book, identity: int, address: str) -> None:
    """Give a member of staff an address, or with "" take theirs away."""
    book.execute("DELETE FROM staff_addresses WHERE identity = ?", (identity,))
    if address:
        add = "INSERT INTO staff_addresses (identity, address, alias) VALUES (?, ?, ?)"
        book.execute(add, (identity, address, loose(address)))


def bar(book: Book, person: int) -> None:
    """Keep a student from getting a link by asking. It holds for each of their identities."""
    book.execute(
        "INSERT INTO barred (identity) SELECT id FROM identities "
        "WHERE person = ? AND id NOT IN (SELECT identity FROM barred)",
        (person,),
    )


def lift_bar(book: Book, person: int) -> None:
    book.execute(f"DELETE FROM barred WHERE {_OF_PERSON}", (person,))


def barred_people(book: Book) -> set[int]:
    rows = book.execute("SELECT person FROM barred JOIN identities i ON i.id = identity")
    return {person for (person,) in rows}


def is_barred(book: Book, person: int) -> bool:
    return bool(single(book, f"SELECT 1 FROM barred WHERE {_OF_PERSON}", person))

"""Accommodations: more time for one person, in every assignment of the term."""

from collections.abc import Iterable
from dataclasses import dataclass

from .database import Book, author_name, insert, now, single
from .touches import touch, touch_people


@dataclass(frozen=True, slots=True)
class Accommodation:
    """How much more time somebody has. It holds no reason, so that no grade's page can show one."""

    days: int = 0  # move the deadline of an assignment that is not timed
    factor: float = 1.0  # on the minutes of one that is

    def __bool__(self) -> bool:
        return self.days > 0 or self.factor > 1


@dataclass(frozen=True)
class AccommodationChange:
    """One row. It replaces its identity's earlier ones, and removes them if it gives nothing."""

    identity: int
    person: int
    given: Accommodation
    reason: str  # for instructors alone
    at: str
    author: str


_IN_FORCE = """FROM accommodations a CROSS JOIN identities i ON i.id = a.identity
    WHERE a.id IN (SELECT max(id) FROM accommodations GROUP BY identity)
    AND person IS NOT NULL AND (days > 0 OR factor > 1)"""


def most_of(several: Iterable[Accommodation]) -> Accommodation:
    found = [Accommodation(), *several]
    return Accommodation(max(each.days for each in found), max(each.factor for each in found))


def accommodations_by_person(book: Book) -> dict[int, Accommodation]:
    """Give each person's. Of two who have been linked, nothing that either had is lost."""
    rows = book.execute(f"SELECT person, max(days), max(factor) {_IN_FORCE} GROUP BY person")
    return {person: Accommodation(days, factor) for person, days, factor in rows}


def changes_in_force(book: Book) -> list[AccommodationChange]:
    return _read(book, _IN_FORCE)


def all_changes(book: Book) -> list[AccommodationChange]:
    """List every change to anybody's accommodation, oldest first."""
    return _read(
        book,
        "FROM accommodations a JOIN identities i ON i.id = a.identity WHERE person IS NOT NULL",
    )


def _read(book: Book, source: str) -> list[AccommodationChange]:
    return [
        AccommodationChange(
            identity=row["identity"],
            person=row["person"],
            given=Accommodation(row["days"], row["factor"]),
            reason=row["reason"],
            at=row["at"],
            author=row["author"],
        )
        for row in book.execute(f"SELECT a.*, person {source} ORDER BY a.id")
    ]


def put_accommodation(book: Book, identity: int, given: Accommodation, reason: str) -> None:
    insert(
        book,
        "accommodations",
        identity=identity,
        days=given.days,
        factor=given.factor,
        reason=reason,
        at=now(),
        author=author_name(),
    )
    touch_in_every_assignment(
        book, single(book, "SELECT person FROM identities WHERE id = ?", identity)
    )


def touch_in_every_assignment(book: Book, person: int) -> None:
    """Note a change for a person, and for the team mates that they have anywhere."""
    rows = book.execute("SELECT assignment, identity FROM students WHERE person = ?", (person,))
    for assignment, identity in rows.fetchall():
        touch_people(book, assignment, [person])
        touch(book, assignment, [identity])

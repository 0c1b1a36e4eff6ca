"""The one record of whose grade may have changed. Each function that writes a fact adds to it."""

import json
from collections.abc import Collection, Iterable

from .database import Book, single


def touch(book: Book, assignment: int, identities: Iterable[int]) -> None:
    """Note a change for whoever has these identities, and for their team mates."""
    book.execute(
        """WITH own AS (
            SELECT person, team FROM json_each(?2)
            CROSS JOIN owners o ON (o.identity, o.assignment) = (value, ?1)
            CROSS JOIN students USING (assignment, person))
        INSERT OR REPLACE INTO touches (assignment, person)
        SELECT ?1, person FROM own
        UNION SELECT ?1, s.person FROM own CROSS JOIN students s USING (team)""",
        (assignment, json.dumps(list(identities))),
    )


def touch_people(book: Book, assignment: int, people: Iterable[int]) -> None:
    add = "INSERT OR REPLACE INTO touches (assignment, person) VALUES (?, ?)"
    book.executemany(add, ((assignment, person) for person in people))


def touch_everyone(book: Book, assignment: int) -> None:
    book.execute("UPDATE assignments SET revision = revision + 1 WHERE id = ?", (assignment,))


def revision(book: Book, assignment: int) -> int:
    """Count the changes that were for everyone."""
    return int(single(book, "SELECT revision FROM assignments WHERE id = ?", assignment))


def last_touch(book: Book) -> int:
    return int(single(book, "SELECT max(id) FROM touches") or 0)


def touched_after(book: Book, assignments: Collection[int], number: int) -> set[int]:
    """List the people who were touched in any of `assignments` since `last_touch` was `number`."""
    marks = ", ".join("?" * len(assignments))
    # The plus sign keeps SQLite from the index by assignment, which would read the whole class.
    query = f"SELECT person FROM touches WHERE id > ? AND +assignment IN ({marks})"
    return {person for (person,) in book.execute(query, (number, *assignments))}

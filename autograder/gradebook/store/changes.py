"""Recording entries, reading them and undoing them. A change is all that one command entered."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Any, TypeVar

from ...errors import TwoWayError, UserError
from ...text import printable
from .database import Book, author_name, insert, now, people_between, single, transaction
from .entries import ATTEMPT_KINDS, KINDS, OWN_KINDS, Entry, Note, OwnEntry, VariantChoice
from .touches import touch, touch_everyone

COMMAND = "command"
SITE = "site"
"""Where a change was entered, unless it came from a sheet."""
SHEET = "sheet "
"""Stands before the name of that sheet."""

Kind = TypeVar("Kind", bound=Entry)


@dataclass(frozen=True)
class Change:
    """A change in the audit trail. An undo has the entries of the change that it `undoes`."""

    number: int
    at: str
    author: str
    origin: str
    undoes: int | None
    undone: bool
    entries: list[Entry]


def record(
    book: Book, assignment: int, entries: Iterable[Entry], origin: str, author: str = ""
) -> int:
    """Commit all of `entries` or none, as one change, and return its number."""
    entries = list(entries)
    with transaction(book):
        change = _begin(book, assignment, entries, origin, author)
        for entry in entries:
            columns = asdict(entry) | {"change": change}
            del columns["author"]
            insert(book, entry.TABLE, **columns)
    return change


def undo(book: Book, assignment: int, name: str, number: int, origin: str = COMMAND) -> None:
    """Take a change back, so that whatever it replaced holds again."""
    with transaction(book):
        change = next((each for each in trail(book, assignment) if each.number == number), None)
        if change is None:
            raise TwoWayError(
                f"{name} has no change {number}.",
                by_command=f"`ltgrade history {name}` lists them.",
                on_site="Load the page again.",
            )
        if change.undone:
            raise UserError(f"Change {number} is undone already.")
        if change.undoes:
            raise UserError(f"Change {number} is itself an undo. Enter the value again instead.")
        if any(isinstance(entry, Note) for entry in change.entries):
            raise UserError(f"Change {number} changed a setting. Set that again instead.")
        _begin(book, assignment, change.entries, origin, "", undoes=number)


def _begin(
    book: Book,
    assignment: int,
    entries: list[Entry],
    origin: str,
    author: str,
    undoes: int | None = None,
) -> int:
    touch(book, assignment, (entry.identity for entry in entries if isinstance(entry, OwnEntry)))
    # Other students' flags say who has a variant.
    if any(isinstance(e, VariantChoice) or not isinstance(e, OwnEntry | Note) for e in entries):
        touch_everyone(book, assignment)
    return insert(
        book,
        "changes",
        assignment=assignment,
        at=now(),
        author=printable(author) or author_name(),
        origin=printable(origin),
        undoes=undoes,
    )


def in_force(book: Book, assignment: int, person: int | None = None) -> dict[int, list[OwnEntry]]:
    """List everyone's entries that are not undone, or one person's, by person and oldest first."""
    found: dict[int, list[OwnEntry]] = defaultdict(list)
    for kind in OWN_KINDS:
        rows = book.execute(
            f"SELECT o.person, author, e.* FROM owners o "
            f"CROSS JOIN {kind.TABLE} e USING (identity) "
            "CROSS JOIN standing_changes c ON (c.id, c.assignment) = (e.change, o.assignment) "
            "WHERE o.assignment = ? AND o.person BETWEEN ? AND ? ORDER BY e.id",
            (assignment, *people_between(person)),
        )
        for row in rows:
            found[row["person"]].append(_entry(kind, row))
    return {owner: sorted(own, key=lambda entry: entry.change) for owner, own in found.items()}


def about_attempts(book: Book, attempts: Iterable[int]) -> list[tuple[int, OwnEntry]]:
    """List the entries that stand for some attempts, whoever's they are, each with its attempt."""
    numbers = json.dumps(list(attempts))
    return [
        (row["attempt"], _entry(kind, row))
        for kind in ATTEMPT_KINDS
        for row in book.execute(
            f"SELECT author, e.* FROM json_each(?) j CROSS JOIN {kind.TABLE} e "
            "ON e.attempt = j.value CROSS JOIN standing_changes c ON c.id = e.change ORDER BY e.id",
            (numbers,),
        )
    ]


def of_kind(book: Book, assignment: int, kind: type[Kind], undone_too: bool = False) -> list[Kind]:
    """List an assignment's entries of one kind, oldest first."""
    rows = book.execute(
        f"SELECT author, e.* FROM {kind.TABLE} e "
        f"CROSS JOIN {'changes' if undone_too else 'standing_changes'} c ON c.id = e.change "
        "WHERE assignment = ? ORDER BY e.id",
        (assignment,),
    )
    return [_entry(kind, row) for row in rows]


def trail(book: Book, assignment: int) -> list[Change]:
    """List an assignment's changes, oldest first."""
    entries: dict[int, list[Entry]] = defaultdict(list)
    for kind in KINDS:
        for entry in of_kind(book, assignment, kind, undone_too=True):
            entries[entry.change].append(entry)
    rows = book.execute("SELECT * FROM changes WHERE assignment = ?", (assignment,)).fetchall()
    undone = {row["undoes"] for row in rows}
    return [
        Change(
            number=row["id"],
            at=row["at"],
            author=row["author"],
            origin=row["origin"],
            undoes=row["undoes"],
            undone=row["id"] in undone,
            entries=entries[row["undoes"] or row["id"]],
        )
        for row in rows
    ]


def identities_with_entries(book: Book) -> list[tuple[int, int]]:
    """List each (assignment, identity) that anything was ever entered for, oldest first."""
    every_kind = " UNION ALL ".join(f"SELECT change, identity FROM {k.TABLE}" for k in OWN_KINDS)
    rows = book.execute(
        f"SELECT assignment, identity FROM ({every_kind}) CROSS JOIN changes ON id = change "
        "GROUP BY assignment, identity ORDER BY min(change)"
    )
    return [(assignment, identity) for assignment, identity in rows]


def changes_from_sheets(book: Book, assignment: int) -> set[int]:
    query = "SELECT id FROM changes WHERE assignment = ? AND instr(origin, ?) = 1"
    return {number for (number,) in book.execute(query, (assignment, SHEET))}


def has_marks(book: Book, assignment: int) -> bool:
    query = "SELECT 1 FROM standing_changes c JOIN marks ON change = c.id WHERE assignment = ?"
    return bool(single(book, query, assignment))


def _entry(kind: type[Kind], row: sqlite3.Row) -> Kind:
    values: dict[str, Any] = {
        each.name: bool(row[each.name]) if each.type is bool else row[each.name]
        for each in fields(kind)
    }
    return kind(**values)

"""What staff enter by hand. The table is only ever added to, so it is its own audit trail."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass, field, replace

from ...errors import UserError
from ...text import printable
from .attempts import people_between
from .database import Book, author_name, now, transaction

MARK = "mark"
EXTENSION = "extension"
TIME = "time"
DROP = "drop"
UNDO = "undo"
LINE = "line"
REGRADE = "regrade"
"""The kinds of a comment on a line of code, and of a request for a regrade or its answer."""
RUBRIC = "rubric"
STATE = "state"
NOTE = "note"
"""The kinds that are nobody's, and so have the identity 0.

They change a rubric, change what students may do on the site, and tell of a changed course file.
"""
COMMAND = "command"
SITE = "site"
"""Where a change was entered, unless it came from a sheet."""
EXCUSED = "EX"
"""The value of a mark that excuses a student from its item."""


@dataclass(frozen=True)
class Entry:
    """One value that staff entered, such as a mark or an extension."""

    identity: int  # the entry is for whoever has this one
    kind: str
    item: str
    value: str  # for an undo, the number of the undone change
    comment: str = ""
    # The work that it was given for; a time is that work's alone, and a drop lapses after it.
    attempt: int | None = None
    out_of: float | None = None  # what a mark's item was worth then
    author: str = field(default="", compare=False)
    from_version_1: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class LoggedEntry:
    """An entry in the trail. A change is all that one command entered."""

    change: int
    at: str
    origin: str
    entry: Entry
    undone: bool


_ENTRY = "e.identity, kind, item, value, comment, attempt, out_of, author, from_version_1"
_UNDONE = f"EXISTS (SELECT 1 FROM entries WHERE kind = '{UNDO}' AND value = CAST(e.change AS TEXT))"


def record(
    book: Book, assignment: int, entries: Iterable[Entry], origin: str, author: str = ""
) -> int:
    """Commit all of `entries` or none, as one change, and return its number."""
    author = printable(author) or author_name()
    with transaction(book):
        (change,) = book.execute("SELECT coalesce(max(change), 0) + 1 FROM entries").fetchone()
        head = (assignment, change, now(), printable(origin))
        book.executemany(
            "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (head + astuple(replace(entry, author=author)) for entry in entries),
        )
    return int(change)


def in_force(book: Book, assignment: int, person: int | None = None) -> dict[int, list[Entry]]:
    """List everyone's entries that are not undone, or one person's, by person and oldest first."""
    rows = book.execute(
        f"SELECT person, {_ENTRY} FROM owners o CROSS JOIN entries e USING (assignment, identity) "
        f"WHERE assignment = ? AND person BETWEEN ? AND ? AND kind != ? AND NOT {_UNDONE} "
        "ORDER BY e.id",
        (assignment, *people_between(person), UNDO),
    )
    found: dict[int, list[Entry]] = defaultdict(list)
    for owner, *entry in rows:
        found[owner].append(Entry(*entry))
    return dict(found)


def for_everyone(book: Book, assignment: int, kind: str) -> tuple[Entry, ...]:
    """List the entries of a kind that is nobody's, if they are not undone, oldest first."""
    rows = book.execute(
        f"SELECT {_ENTRY} FROM entries e "
        f"WHERE assignment = ? AND identity = 0 AND kind = ? AND NOT {_UNDONE} ORDER BY id",
        (assignment, kind),
    )
    return tuple(Entry(*row) for row in rows)


def trail(book: Book, assignment: int) -> list[LoggedEntry]:
    rows = book.execute(
        f"SELECT change, at, origin, {_UNDONE}, {_ENTRY} FROM entries e "
        "WHERE assignment = ? ORDER BY id",
        (assignment,),
    )
    return [
        LoggedEntry(change=change, at=at, origin=origin, entry=Entry(*entry), undone=bool(undone))
        for change, at, origin, undone, *entry in rows
    ]


def undo(book: Book, assignment: int, name: str, change: int, origin: str = COMMAND) -> int:
    """Take a change back, so that whatever it replaced holds again."""
    with transaction(book):
        logged = [line for line in trail(book, assignment) if line.change == change]
        if not logged:
            raise UserError(f"{name} has no change {change}. `ltgrade history {name}` lists them.")
        if logged[0].undone:
            raise UserError(f"Change {change} is undone already.")
        if logged[0].entry.kind == UNDO:
            raise UserError(f"Change {change} is itself an undo. Enter the value again instead.")
        if logged[0].entry.kind == NOTE:
            raise UserError(f"Change {change} was made in a file of the course. Change it there.")
        identities = dict.fromkeys(line.entry.identity for line in logged)
        undos = (
            Entry(identity=identity, kind=UNDO, item="", value=str(change))
            for identity in identities
        )
        return record(book, assignment, undos, origin)


def last_entry(book: Book) -> int:
    """Return the number of the newest entry in the whole gradebook."""
    return int(book.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()[0])


def people_with_entries_after(book: Book, assignment: int, entry: int) -> set[int]:
    rows = book.execute(
        "SELECT person FROM entries e NOT INDEXED CROSS JOIN owners USING (assignment, identity) "
        "WHERE e.id > ? AND assignment = ?",
        (entry, assignment),
    )
    return {person for (person,) in rows}

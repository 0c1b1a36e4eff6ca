"""The gradebook's SQLite file: connections, transactions, locks, and who is writing."""

import getpass
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from ...errors import UserError
from ...text import printable

FILE_NAME = "gradebook.sqlite"
LOCKS = ".locks"
# Every transaction is short, so a longer wait than this means that something is stuck.
_WAIT_SECONDS = 120

Book = sqlite3.Connection

_author = ContextVar("author", default="")


class Busy(UserError):
    """Another command holds a lock. The same request may well succeed later."""


class Unwritable(UserError):
    """The gradebook cannot be written, as on a full disk. That too may pass."""


def in_utc(time: datetime) -> str:
    """Write a time as the gradebook's own are stored, so that they can be compared as text."""
    return time.astimezone(timezone.utc).isoformat(sep=" ", timespec="seconds")


def now(later_by: float = 0) -> str:
    return in_utc(datetime.now(timezone.utc) + timedelta(seconds=later_by))


def signature() -> str:
    """Say when and by whom something is taken back."""
    return f"{now()}, {author_name()}"


def author_name() -> str:
    """Return whom a change is recorded under: the login name, unless `acting_as` gave another."""
    try:
        return printable(_author.get() or getpass.getuser())
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"


@contextmanager
def acting_as(name: str) -> Iterator[None]:
    """Record all that this thread changes inside under `name`."""
    token = _author.set(name)
    try:
        yield
    finally:
        _author.reset(token)


def connect(path: Path) -> Book:
    book = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
    book.row_factory = sqlite3.Row
    book.execute("PRAGMA foreign_keys = ON")
    return book


def insert(book: Book, table: str, **columns: object) -> int:
    """Add a row, and return its number."""
    values = ", ".join("?" * len(columns))
    statement = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({values})"
    return int(book.execute(statement, tuple(columns.values())).lastrowid or 0)


def update_row(book: Book, table: str, number: int, **columns: object) -> None:
    """Set some columns of the row whose id is `number`."""
    settings = ", ".join(f"{name} = ?" for name in columns)
    book.execute(f"UPDATE {table} SET {settings} WHERE id = ?", (*columns.values(), number))


def single(book: Book, query: str, *values: object) -> Any:
    """Return the first value that a query gives, or None."""
    row = book.execute(query, values).fetchone()
    return row[0] if row else None


def people_between(person: int | None) -> tuple[int, int]:
    """Return the bounds for a query of one person, or of everyone."""
    return (0, 2**62) if person is None else (person, person)


@contextmanager
def transaction(book: Book, *, durable: bool = True) -> Iterator[None]:
    """Make all of the writes inside, or none. Inside another transaction, this is part of that.

    One that is not `durable` does not wait for the disk, and is safe once a later one has.
    """
    if book.in_transaction:
        yield
        return
    book.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    book.execute("BEGIN IMMEDIATE")
    with book:
        yield


@contextmanager
def rehearsal(book: Book) -> Iterator[None]:
    """Take back all of the writes inside, which only show what would come of them."""
    book.execute("BEGIN IMMEDIATE")
    try:
        yield
    finally:
        book.rollback()


@contextmanager
def snapshot(book: Book) -> Iterator[None]:
    """Read one state of the gradebook, whatever others write meanwhile. Write nothing inside."""
    if book.in_transaction:
        yield
        return
    book.execute("BEGIN")
    with book:
        yield


@contextmanager
def lock(out: Path, purpose: str, refusal: str = "", seconds: float = 1) -> Iterator[None]:
    """Keep other processes from the same `purpose`. With a `refusal`, they wait `seconds`.

    The lock is SQLite's on an empty file, so it ends with its process, however that ends.
    """
    (out / LOCKS).mkdir(exist_ok=True)
    with closing(connect(out / LOCKS / purpose)) as holder:
        if refusal:
            holder.execute(f"PRAGMA busy_timeout = {1000 * seconds:.0f}")
        try:
            holder.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if refusal and "locked" in str(error):
                raise Busy(refusal) from None
            raise
        yield

"""The gradebook's SQLite file: opening it, transactions, locks and its failures."""

import getpass
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from datetime import datetime, timezone
from pathlib import Path

from ...errors import UserError
from ...files import replacing
from ...text import printable
from . import schema

FILE_NAME = "gradebook.sqlite"
# Every transaction is short, so a longer wait than this means that something is stuck.
_WAIT_SECONDS = 120

Book = sqlite3.Connection

_author = ContextVar("author", default="")


class Busy(UserError):
    """Another command holds a lock. The same request may well succeed later."""


def now() -> str:
    return datetime.now(timezone.utc).isoformat(sep=" ", timespec="seconds")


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


@contextmanager
def open_book(out: Path, *, create: bool = False) -> Iterator[Book]:
    """Open the gradebook in `out`, and bring an older one up to date. Others may have it open."""
    path = out / FILE_NAME
    if not (create or path.exists()):
        raise UserError(
            f"There is no gradebook in {out}. Run `ltgrade grade` first, "
            "or name its folder with --out."
        )
    try:
        if not path.exists():
            _create(path)
        with closing(_connect(path)) as book:
            _upgrade(book, path)
            yield book
    except sqlite3.DatabaseError as error:
        if "locked" in str(error):
            raise Busy(
                f"Another ltgrade command is using {path}. "
                "Run this one again when that has finished."
            ) from error
        if type(error) is sqlite3.OperationalError:
            raise UserError(
                f"Cannot write {path}: {error}. Check that the disk has room and that the folder "
                "is writable, then run the command again. Finished results are kept."
            ) from error
        if type(error) is sqlite3.DatabaseError:
            raise _damaged(path, str(error)) from error
        raise


def _damaged(path: Path, how: str) -> UserError:
    return UserError(
        f"{path} is damaged or is not a gradebook ({how}). "
        "Restore it from a backup, or grade into another --out."
    )


def _connect(path: Path) -> Book:
    return sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)


def _create(path: Path) -> None:
    """Put a whole gradebook in place, so that an empty file can only mean a lost one."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with lock(path.parent, "create"):
        if not path.exists():
            with replacing(path) as draft:
                draft.unlink(missing_ok=True)
                draft.touch(0o600)
                with closing(_connect(draft)) as book:
                    with transaction(book):
                        parts = (schema.CONTENT, schema.FACTS, schema.DERIVED, schema.SITE)
                        for sql in schema.statements(*parts):
                            book.execute(sql)
                    book.execute("PRAGMA journal_mode = WAL")


def _upgrade(book: Book, path: Path) -> None:
    (version,) = book.execute("PRAGMA user_version").fetchone()
    if version == 0:
        raise _damaged(path, "it is empty")
    if version > schema.SCHEMA_VERSION:
        raise UserError(f"{path} was written by a newer ltgrade. Upgrade ltgrade.")
    if version == 1:
        from ..migration import migrate

        migrate(book, path)
    if version == 2:
        with transaction(book):
            if book.execute("PRAGMA user_version").fetchone()[0] == 2:  # Another may be first.
                for sql in schema.statements(schema.SITE):
                    book.execute(sql)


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
def snapshot(book: Book) -> Iterator[None]:
    """Read one state of the gradebook, whatever others write meanwhile. Write nothing inside."""
    if book.in_transaction:
        yield
        return
    book.execute("BEGIN")
    with book:
        yield


@contextmanager
def lock(out: Path, purpose: str, refusal: str = "") -> Iterator[None]:
    """Keep other processes from the same `purpose`. They wait, unless there is a `refusal`.

    The lock is SQLite's on an empty file, so it ends with its process, however that ends.
    """
    (out / ".locks").mkdir(exist_ok=True)
    with closing(_connect(out / ".locks" / purpose)) as holder:
        if refusal:
            holder.execute("PRAGMA busy_timeout = 1000")
        try:
            holder.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if refusal and "locked" in str(error):
                raise Busy(refusal) from None
            raise
        yield

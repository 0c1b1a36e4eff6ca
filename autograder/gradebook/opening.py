"""Opening a gradebook: making a new one, upgrading an older one, and explaining a failure."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import UserError
from ..files import replacing
from ..text import warn
from .after_upgrade import finish_upgrade
from .migrations import SCHEMA_VERSION, create_tables, migrating
from .store.database import FILE_NAME, Book, Busy, Unwritable, connect, lock
from .store.journal import is_on_a_network, use_rollback_journal, use_write_ahead_log


@contextmanager
def open_book(out: Path, *, create: bool = False) -> Iterator[Book]:
    """Open the gradebook in `out`, and bring an older one up to date. Others may have it open."""
    path = out / FILE_NAME
    if not (create or path.exists()):
        raise UserError(
            f"There is no gradebook in {out}. Run `ltgrade grade` first, "
            "or name its folder with --out."
        )
    on_a_network = is_on_a_network(out)
    try:
        if not path.exists():
            _create(path, on_a_network)
        if on_a_network:
            use_rollback_journal(path)
        with closing(connect(path)) as book:
            _upgrade(book, path)
            yield book
    except sqlite3.DatabaseError as error:
        if "locked" in str(error):
            raise Busy(
                f"Another ltgrade command is using {path}. Try again when that has finished."
            ) from error
        if type(error) is sqlite3.OperationalError:
            raise Unwritable(
                f"Cannot write {path}: {error}. Check that the disk has room and that the folder "
                "is writable, then try again. Finished results are kept."
            ) from error
        if type(error) is sqlite3.DatabaseError:
            raise _damaged(path, str(error)) from error
        raise


def _damaged(path: Path, how: str) -> UserError:
    return UserError(
        f"{path} is damaged or is not a gradebook ({how}). "
        "Restore it from a backup, or grade into another --out."
    )


def _create(path: Path, on_a_network: bool) -> None:
    """Put a whole gradebook in place, so that an empty file can only mean a lost one."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with lock(path.parent, "create"):
        if not path.exists():
            with replacing(path) as draft:
                draft.unlink(missing_ok=True)
                draft.touch(0o600)
                with closing(connect(draft)) as book:
                    create_tables(book)
                    if not on_a_network:
                        use_write_ahead_log(book)


def _upgrade(book: Book, path: Path) -> None:
    (version,) = book.execute("PRAGMA user_version").fetchone()
    if version == 0:
        raise _damaged(path, "it is empty")
    if version > SCHEMA_VERSION:
        raise UserError(f"{path} was written by a newer ltgrade. Upgrade ltgrade.")
    if version == SCHEMA_VERSION:
        return
    with migrating(book, path) as backup:
        if backup is None:
            return
        notices = finish_upgrade(book, path.parent)
    warn(
        f"Upgraded {path} to version {SCHEMA_VERSION}. The old one is kept as {backup.name}. "
        "`ltgrade export --to totals` lists any grade that this corrects."
    )
    for notice in notices:
        warn(notice)

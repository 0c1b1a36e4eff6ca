"""Bringing an older gradebook up to date, after a backup and in one transaction.

Each step is frozen once it is released. It imports nothing from outside this folder, so no later
change to ltgrade can alter what an upgrade does.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ...files import replacing
from ..store.database import Book, single, transaction
from . import version_2, version_3, version_4

_STEPS = {2: version_2.upgrade, 3: version_3.upgrade, 4: version_4.upgrade}
SCHEMA_VERSION = max(_STEPS)


def create_tables(book: Book) -> None:
    """Give an empty file the newest schema."""
    with transaction(book):
        version_4.create_tables(book)
        book.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


@contextmanager
def migrating(book: Book, path: Path) -> Iterator[Path | None]:
    """Upgrade the gradebook at `path`, and yield its backup, unless another command was first.

    The upgrade is committed together with all that is written inside, or not at all.
    """
    book.execute("PRAGMA foreign_keys = OFF")  # They are checked once all the rows are in place.
    with transaction(book):
        if (version := single(book, "PRAGMA user_version")) >= SCHEMA_VERSION:
            yield None
        else:
            backup = path.with_name(f"gradebook-version-{version}.sqlite")
            _back_up(path, backup)
            for number in range(version + 1, SCHEMA_VERSION + 1):
                _STEPS[number](book, path.parent)
            yield backup
            if table := single(book, "PRAGMA foreign_key_check"):
                raise sqlite3.DatabaseError(f"a row of {table} refers to one that is missing")
            book.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
    book.execute("PRAGMA foreign_keys = ON")


def _back_up(path: Path, backup: Path) -> None:
    """Copy through a second connection, while the first keeps other writers out."""
    with replacing(backup) as draft:
        for leftover in (draft, *draft.parent.glob(f"{draft.name}-*")):
            leftover.unlink(missing_ok=True)
        draft.touch(0o600)
        with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(draft)) as copy:
            old.backup(copy)

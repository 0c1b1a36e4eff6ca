"""Keeping an erasure apart from all who are storing files.

A file is stored before the row that refers to it, and an erasure deletes what nothing refers to.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from contextvars import ContextVar
from pathlib import Path

from .database import LOCKS, Busy, connect, lock

_PURPOSE = "storing"
_WAIT_SECONDS = 30

_is_inside = ContextVar("is_inside", default=False)


@contextmanager
def storing(out: Path) -> Iterator[None]:
    """Have any erasure wait. Many can do this at once."""
    if _is_inside.get():  # A second hold would wait for an erasure that waits for the first.
        yield
        return
    (out / LOCKS).mkdir(exist_ok=True)
    with closing(connect(out / LOCKS / _PURPOSE)) as holder:
        try:
            holder.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
        except sqlite3.OperationalError as error:
            if "locked" in str(error):
                raise Busy("A student is being erased. Try again in a minute.") from None
            raise
        token = _is_inside.set(True)
        try:
            yield
        finally:
            _is_inside.reset(token)


def nobody_storing(out: Path) -> AbstractContextManager[None]:
    refusal = "Nothing was erased, as work keeps coming in. Try again when the site is quieter."
    return lock(out, _PURPOSE, refusal, _WAIT_SECONDS)

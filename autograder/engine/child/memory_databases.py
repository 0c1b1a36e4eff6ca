"""Let a notebook open the SQLite files beside it. SQLite itself would look for them on disk."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from .memory_files import files

_connect = sqlite3.connect
# A database in memory lives as long as one connection to it does.
_kept: dict[str, tuple[str, sqlite3.Connection]] = {}
_WRITE_AHEAD, _PLAIN = slice(18, 20), b"\x01\x01"  # the bytes of the header that tell the two apart


def install() -> None:
    vars(sqlite3).update(connect=connect)
    vars(sqlite3.dbapi2).update(connect=connect)


def connect(database: Any, *args: Any, **options: Any) -> Any:
    """Changes last for the rest of the notebook, but do not reach the file's own bytes."""
    name = os.fsdecode(database)
    if options.get("uri"):
        name = name.removeprefix("file:").partition("?")[0]
    if name not in ("", ":memory:"):
        database, options["uri"] = _address(name), True
    connection = _connect(database, *args, **options)
    connection.execute("PRAGMA temp_store = MEMORY")
    return connection


def _address(name: str) -> str:
    if files.holds(name) not in _kept:
        with Path(name).open("a+b") as file:
            file.seek(0)
            content = bytearray(file.read())
        address = f"file:/{os.urandom(8).hex()}{len(_kept)}?vfs=memdb"
        kept = _connect(address, uri=True, check_same_thread=False)
        if content:
            content[_WRITE_AHEAD] = _PLAIN
            with closing(_connect(":memory:")) as source:
                source.deserialize(content)
                source.backup(kept)
        _kept[files.holds(name)] = address, kept
    return _kept[files.holds(name)][0]

"""Finding bytes anywhere in a course's folder, packed or not. It shares no code with `erase`."""

import io
import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress

SQLITE = b"SQLite format 3\0"


def holders(root, *needles, but=()):
    """The files below `root` that hold any of `needles`, in any case, other than those in `but`."""
    wanted = [(each.encode() if isinstance(each, str) else each).lower() for each in needles]
    paths = (path for path in root.rglob("*") if path.is_file())
    named = {path.relative_to(root).as_posix(): path for path in paths}
    return sorted(
        name
        for name, path in named.items()
        if not name.startswith(tuple(but))
        and any(each in text.lower() for text in _texts(name, path) for each in wanted)
    )


def _texts(name, path):
    yield name.encode()
    with suppress(FileNotFoundError):  # A running site replaces its reports.
        content = path.read_bytes()
        yield from _unpacked(content)
        if content.startswith(SQLITE):
            yield from _stored_values(path)


def _unpacked(content):
    yield content
    if zipfile.is_zipfile(io.BytesIO(content)) and not content.startswith(SQLITE):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from _unpacked(archive.read(name))
    # A deleted row in a free page or in the log begins as any other stream of zlib's does.
    for header in (b"\x78\x01", b"\x78\x9c"):
        start = -1
        while (start := content.find(header, start + 1)) >= 0:
            with suppress(zlib.error):
                yield zlib.decompressobj().decompress(content[start : start + 2000])


def _stored_values(path):
    """A long value lies on several pages, so only SQLite can put it together."""
    with closing(sqlite3.connect(path)) as book:
        tables = book.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        for (table,) in tables:
            for value in (v for row in book.execute(f"SELECT * FROM {table}") for v in row):
                if isinstance(value, str):
                    yield value.encode()
                elif isinstance(value, bytes):
                    yield from _unpacked(zlib.decompress(value))

"""Deleting the stored files, works and results that nothing needs any more.

Refused uploads and replaced photographs are among them, and nothing says whose those were.
"""

import json
import re
from collections.abc import Iterator

from ..store.contents import table_names
from ..store.database import Book
from ..store.stored_files import get_blob
from .tables import CONTENT, text_columns
from .whom import Whom

_DIGEST = re.compile(r"[0-9a-f]{64}")


def delete_unused(book: Book) -> None:
    """Delete the files, works and results that no row names.

    The caller keeps out all who store files, since theirs are unused until they commit.
    """
    used = _in_use(book)
    for table, column in (
        ("results", "work"),
        ("works", "digest"),
        ("previews", "original"),
        ("chunks", "blob"),
        ("blobs", "digest"),
    ):
        stored = {each for (each,) in book.execute(f"SELECT DISTINCT {column} FROM {table}")}
        delete = f"DELETE FROM {table} WHERE {column} = ?"
        book.executemany(delete, ((each,) for each in stored - used))


def _in_use(book: Book) -> set[str]:
    """Keep whatever any row names. A draft and a bundle do so in JSON, with no foreign key."""
    used: set[str] = set()
    for table in (name for name in table_names(book) if name not in CONTENT):
        for column in text_columns(book, table):
            query = f"SELECT {column} FROM {table} WHERE length({column}) >= 64"
            used.update(_digests(book, query))
    for (draft,) in book.execute("SELECT DISTINCT draft FROM attempt_drafts").fetchall():
        used.update(_DIGEST.findall(get_blob(book, draft).decode()))
    for work, manifest, listing in book.execute("SELECT digest, manifest, listing FROM works"):
        if work in used:
            used.update(_DIGEST.findall(f"{manifest} {listing}"))
    previews = book.execute("SELECT original, preview FROM previews").fetchall()
    while more := {preview for original, preview in previews if original in used} - used:
        used |= more
    return used


def _digests(book: Book, query: str, *values: object) -> Iterator[str]:
    for (text,) in book.execute(query, values):
        yield from _DIGEST.findall(str(text))


_FILES = """WITH chosen AS
        (SELECT * FROM attempts WHERE (sender IN (SELECT value FROM json_each(?))) = ?)
    SELECT manifest FROM works
    WHERE digest IN (SELECT work FROM chosen UNION SELECT sent_work FROM chosen)
    UNION ALL SELECT blob FROM attempt_files WHERE attempt IN (SELECT id FROM chosen)"""


def files_of_theirs_alone(book: Book, whom: Whom) -> set[str]:
    """Return the digests of the files that they handed in, and that nobody else did."""
    own = set(_digests(book, _FILES, whom.numbers, True))
    own -= set(_digests(book, _FILES, whom.numbers, False))
    for (manifest,) in book.execute("SELECT manifest FROM bundles"):
        own -= set(_DIGEST.findall(manifest))
        model = json.loads(manifest).get("model")
        own -= set(_digests(book, "SELECT manifest FROM works WHERE digest = ?", model))
    return own

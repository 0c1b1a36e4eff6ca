"""The gradebook as a whole: its tables, and whether anything in them has changed."""

import hashlib

from .database import Book, snapshot

# A restored gradebook has no use for its links, and the others follow from the rest.
_UNIMPORTANT = ("links", "chunks", "touches", "standings", "marking")
_ROWS = {
    "settings": "SELECT * FROM settings WHERE name NOT LIKE '% to warm up' ORDER BY name",
    "assignments": "SELECT id, name, bundle, spec, questions, policy FROM assignments",
}


def table_names(book: Book) -> list[str]:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in book.execute(query)]


def digest_of_contents(book: Book) -> str:
    """Return a digest that starting the site, or looking at its pages, does not change."""
    hashed = hashlib.sha256()
    with snapshot(book):
        for table in (name for name in table_names(book) if name not in _UNIMPORTANT):
            hashed.update(table.encode())
            for row in book.execute(_ROWS.get(table, f"SELECT * FROM {table}")):
                hashed.update(ascii(tuple(row)).encode())
    return hashed.hexdigest()

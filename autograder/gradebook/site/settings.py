"""The few values that the course site keeps between its runs."""

import secrets

from ..store.database import Book, transaction

DEFAULT_PORT = 8000


def site_address(book: Book) -> str:
    """Return the address under which the site last ran. Sign-in links start with it."""
    found = book.execute("SELECT value FROM settings WHERE name = 'address'").fetchone()
    return str(found[0]) if found else f"http://127.0.0.1:{DEFAULT_PORT}"


def put_site_address(book: Book, address: str) -> None:
    book.execute("INSERT OR REPLACE INTO settings VALUES ('address', ?)", (address,))


def site_key(book: Book) -> str:
    """Return the key that signs the site's cookies and forms. It alone signs nobody in."""
    with transaction(book):
        book.execute("INSERT OR IGNORE INTO settings VALUES ('key', ?)", (secrets.token_hex(32),))
        return str(book.execute("SELECT value FROM settings WHERE name = 'key'").fetchone()[0])

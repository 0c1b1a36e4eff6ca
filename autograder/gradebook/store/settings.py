"""The few values that a gradebook keeps for the whole course."""

import secrets

from .database import Book, single, transaction

DEFAULT_PORT = 8000


def get_setting(book: Book, name: str) -> str:
    return str(single(book, "SELECT value FROM settings WHERE name = ?", name) or "")


def put_setting(book: Book, name: str, value: str) -> None:
    book.execute("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)", (name, value))


def site_address(book: Book) -> str:
    """Return the address under which the site last ran. Sign-in links start with it."""
    return get_setting(book, "address") or f"http://127.0.0.1:{DEFAULT_PORT}"


def site_key(book: Book) -> str:
    """Return the key that signs the site's cookies and forms. It alone signs nobody in."""
    with transaction(book):
        if not get_setting(book, "key"):
            put_setting(book, "key", secrets.token_hex(32))
        return get_setting(book, "key")

"""How a page asks the run queue's process to start workers before anybody waits for one."""

import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass

from ...gradebook.store.database import Book, transaction
from ...gradebook.store.settings import get_setting, put_setting
from .background import RETRY_SECONDS

# The settings that hold the last request of each kind.
FOR_UPLOADS = "tests to warm up"
FOR_CHECKS = "checks to warm up"


def expect_upload(book: Book, bundle: str) -> None:
    """Have workers start for some tests, while a student chooses their file."""
    _request(book, FOR_UPLOADS, bundle)


def expect_checks(book: Book, bundle: str, is_full: bool) -> None:
    """Have workers start for some tests, while a student reads the page."""
    _request(book, FOR_CHECKS, f"{bundle} {is_full:d}")


def _request(book: Book, setting: str, words: str) -> None:
    # On a full disk, the page that asks for this must still open.
    with suppress(sqlite3.OperationalError), transaction(book, durable=False):
        put_setting(book, setting, f"{words} {time.time()}")


@dataclass
class WarmRequests:
    """Reads each request of one kind once."""

    setting: str
    _last: str = ""

    def take(self, book: Book) -> list[str]:
        """Return the words of a new request, or none. An old one is from the site's last run."""
        request = get_setting(book, self.setting)
        if not request or request == self._last:
            return []
        self._last = request
        *words, at = request.split()
        return words if time.time() < float(at) + RETRY_SECONDS else []

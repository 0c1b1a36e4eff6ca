"""The site's side of the connection: its addresses and its keys."""

from functools import partial
from pathlib import Path

from ....course import Course
from ....gradebook.store.database import Book, lock
from ....gradebook.store.settings import site_address
from ....lti.keys import Keys, current_keys
from ....lti.platform import Platform
from ....lti.services import Services
from ....lti.tool import Tool
from ....lti.transport import REPLY_SECONDS

KEYS_FILE = ".lti-keys"
"""It lies beside the gradebook, so that no copy of that can sign for the site."""


def tool_of(book: Book, course: Course) -> Tool:
    return Tool(site_address(book), course.title)


def keys_in(out: Path) -> Keys:
    with lock(out, "lti-keys"):
        return current_keys(out / KEYS_FILE)


def services_of(out: Path, platform: Platform, reply_seconds: float = REPLY_SECONDS) -> Services:
    return Services(platform, partial(keys_in, out), reply_seconds)

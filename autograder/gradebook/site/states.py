"""An assignment's state on the site, which is the last that staff gave it."""

from ..store.database import Book, transaction
from ..store.entries import SITE, STATE, Entry, for_everyone, record

OPEN = "open"
CLOSED = "closed"
PUBLISHED = "published"


def state_of(book: Book, assignment: int) -> str:
    """Return an assignment's state. It is "" while students cannot see the assignment at all."""
    entries = for_everyone(book, assignment, STATE)
    return entries[-1].value if entries else ""


def set_state(book: Book, assignment: int, state: str) -> None:
    with transaction(book):
        if state != state_of(book, assignment):
            record(book, assignment, [Entry(identity=0, kind=STATE, item="", value=state)], SITE)

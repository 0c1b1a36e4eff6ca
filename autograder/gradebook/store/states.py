"""The states that staff have given an assignment. `grades/schedule.py` adds the clock."""

from .changes import COMMAND, of_kind, record
from .database import Book, single, transaction
from .entries import Note, StateChange
from .settings import get_setting, put_setting

READY = "ready"
"""Released, so that it can open by the clock."""
OPEN = "open"
CLOSED = "closed"
PUBLISHED = "published"
WITHDRAWN = "withdrawn"
"""Closed, with every publication so far hidden from students."""

_SHOWN = "round after the hidden inputs of assignment {}"


def state_of(book: Book, assignment: int) -> str:
    """Return the last state that staff gave. It is "" if the site has never had the assignment."""
    entries = of_kind(book, assignment, StateChange)
    return entries[-1].state if entries else ""


def set_state(book: Book, assignment: int, state: str, origin: str) -> None:
    with transaction(book):
        if state != state_of(book, assignment):
            record(book, assignment, [StateChange(state=state)], origin)


def last_change(book: Book, assignment: int, *states: str, undone_too: bool = False) -> int:
    """Return the number of the last change to one of `states`, or to any. It is 0 with none."""
    entries = of_kind(book, assignment, StateChange, undone_too)
    return max((each.change for each in entries if not states or each.state in states), default=0)


def is_published(book: Book, assignment: int) -> bool:
    """Tell whether students see a publication, as they still do once it is opened again."""
    return last_change(book, assignment, PUBLISHED) > last_change(book, assignment, WITHDRAWN)


def last_publication(book: Book, assignment: int) -> int:
    """Return the number of the last change that published, even if it was undone, or else 0."""
    return last_change(book, assignment, PUBLISHED, undone_too=True)


def current_round(book: Book, assignment: int) -> int:
    """Return the round of code that comes now. Each round has other seeds.

    It is the number of the change that began it: a publication, or `end_shown_round`.
    """
    shown = int(get_setting(book, _SHOWN.format(assignment)) or 0)
    return max(last_publication(book, assignment), shown)


def end_shown_round(book: Book, assignment: int) -> None:
    """Begin a round because pages show the hidden inputs, unless no work has met those yet."""
    with transaction(book):
        query = "SELECT 1 FROM attempts WHERE (assignment, round) = (?, ?)"
        if single(book, query, assignment, current_round(book, assignment)):
            note = Note(text="pages show the hidden tests' inputs, so later work meets others")
            change = record(book, assignment, [note], COMMAND)
            put_setting(book, _SHOWN.format(assignment), str(change))

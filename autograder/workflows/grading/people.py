"""Who is who across the course: what staff should know of it, and what they decide."""

from ...gradebook.people.matching import LINK, SEPARATE
from ...gradebook.people.persons import decide, describe_people
from ...gradebook.store.database import Book, snapshot


def doubts(book: Book) -> list[tuple[str, list[str]]]:
    """List the open questions, the guesses and the staff's decisions, each under its heading."""
    with snapshot(book):
        return [(heading, lines) for heading, lines in describe_people(book) if lines]


def link(book: Book, first: str, second: str) -> str:
    """Make two ids one person, and return a sentence that says so."""
    one, other = decide(book, LINK, first, second)
    return f"{one} and {other} are one person."


def separate(book: Book, first: str, second: str) -> str:
    """Make two ids two people, and return a sentence that says so."""
    one, other = decide(book, SEPARATE, first, second)
    return f"{one} and {other} are two people."

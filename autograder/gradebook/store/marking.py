"""The markers' queue: how far each answer is marked. It is kept up to date with the standings."""

from collections.abc import Collection
from typing import NamedTuple

from .database import Book, insert, single


class ToMark(NamedTuple):
    """One student's answer to one question, and how far it is marked."""

    question: str
    key: str
    person: int
    attempt: int
    state: str


def put_marking(book: Book, assignment: int, person: int, answers: Collection[ToMark]) -> None:
    book.execute("DELETE FROM marking WHERE (assignment, person) = (?, ?)", (assignment, person))
    for answer in answers:
        insert(book, "marking", assignment=assignment, **answer._asdict())


_ANSWERS = "SELECT question, key, person, attempt, state FROM marking"

_OF = "WHERE (assignment, question) = (?, ?)"


def answers_to(book: Book, assignment: int, question: str) -> list[ToMark]:
    return [ToMark(*row) for row in book.execute(f"{_ANSWERS} {_OF}", (assignment, question))]


def count_marked(book: Book, assignment: int, question: str) -> tuple[int, int]:
    """Count the answers that need no marker any more, and all of them."""
    total = single(book, f"SELECT count(*) FROM marking {_OF}", assignment, question)
    to_do = f"SELECT count(*) FROM marking INDEXED BY marking_to_do {_OF} AND state != 'marked'"
    return total - single(book, to_do, assignment, question), total


def next_to_mark(book: Book, assignment: int, question: str, after: str, most: int) -> list[ToMark]:
    """List some of the other answers that need a marker, going round from the key `after`."""
    query = f"{_ANSWERS} INDEXED BY marking_to_do {_OF} AND state != 'marked' AND key"
    return [
        ToMark(*row)
        for side in "><"
        for row in book.execute(
            f"{query} {side} ? ORDER BY key LIMIT ?", (assignment, question, after, most)
        )
    ]


def neighbours(book: Book, assignment: int, question: str, key: str) -> tuple[str, str]:
    """Return the keys of the answers before and after one, going round at either end."""

    def nearest(end: str, side: str) -> str:
        query = f"SELECT {end}(key) FROM marking {_OF}"
        found = single(book, f"{query} AND key {side} ?", assignment, question, key)
        return str(found or single(book, query, assignment, question) or key)

    return nearest("max", "<"), nearest("min", ">")

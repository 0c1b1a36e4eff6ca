"""A student's requests to have one item looked at again, with the answers to them."""

from dataclasses import dataclass, replace

from ..people.students import Student
from ..store.entries import RegradeMessage


@dataclass(frozen=True)
class Regrade:
    item: str
    reason: str
    answer: str = ""  # blank while the request is open
    author: str = ""  # the answer's
    change: int = 0  # the one that made the request


def regrades(student: Student) -> list[Regrade]:
    """List a student's requests, oldest first."""
    found: list[Regrade] = []
    last: dict[str, int] = {}
    for message in student.all_of(RegradeMessage):
        if not message.is_answer:
            last[message.item] = len(found)
            found.append(Regrade(message.item, message.text, change=message.change))
        elif (place := last.get(message.item)) is not None:
            found[place] = replace(found[place], answer=message.text, author=message.author)
    return found

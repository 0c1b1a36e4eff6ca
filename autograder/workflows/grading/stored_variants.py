"""An assignment with the values that its students were given, in place of those drawn now."""

from dataclasses import replace
from pathlib import Path

from ...course import Assignment
from ...gradebook.opening import open_book
from ...gradebook.store.database import FILE_NAME, Book
from ...gradebook.store.variants import stored_values


def as_given_out(book: Book, assignment: Assignment) -> Assignment:
    """Keep every stored variant. A variant or a parameter that is new has the value now drawn."""
    stored = stored_values(book, assignment.spec.name)
    drawn = assignment.variants
    if not drawn:
        return replace(assignment, variants=stored)
    kept = (
        {name: values.get(name, new) for name, new in drawn[index % len(drawn)].items()}
        for index, values in enumerate(stored)
    )
    return replace(assignment, variants=(*kept, *drawn[len(stored) :]))


def as_given_out_in(out: Path, assignment: Assignment) -> Assignment:
    """Do the same for a command that needs no gradebook, if there is one in `out`."""
    if not (assignment.variants and (out / FILE_NAME).exists()):
        return assignment
    with open_book(out) as book:
        return as_given_out(book, assignment)

"""Rubrics: the items that a mark ticks, and what those are worth.

A mark stores the items and not their sum, so that a change to an item moves every mark that has it.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from ...errors import UserError
from ...spec import Question, RubricItem
from ...text import suggest
from .changes import of_kind
from .database import Book
from .entries import GivenMark, RubricEdit

NONE = "none"


def read_ticks(question: Question, text: str) -> str:
    """Turn what a marker typed, such as `convex, unique` or `none`, into the ticks of a mark."""
    ids = {item.id.casefold(): item.id for item in question.rubric}
    words = set(re.findall(r"[^\s,;+]+", text.casefold()))
    if words != {NONE} and (unknown := words - ids.keys()):
        word = min(unknown)
        advice = suggest(word, [*ids.values(), NONE])
        raise UserError(f"The rubric of {question.name} has no item {word!r}. {advice}")
    return " ".join(ids[word] for word in ids if word in words)


def deducts(question: Question) -> bool:
    """Tell whether a rubric is one of deductions, and so starts from the question's points."""
    return all(item.points <= 0 for item in question.rubric)


def price(question: Question, ids: list[str]) -> float:
    """Add the items up, within the question's points."""
    ticks = sum(item.points for item in question.rubric if item.id in ids)
    total = question.points + ticks if deducts(question) else ticks
    return round(min(max(total, 0.0), question.points), 6)


def with_edits(question: Question, edits: Iterable[RubricEdit]) -> Question:
    items = {item.id: item for item in question.rubric}
    for edit in (each for each in edits if each.question == question.name):
        if edit.removed:
            items.pop(edit.item, None)
        elif old := items.get(edit.item):
            points = old.points if edit.points is None else edit.points
            items[edit.item] = RubricItem(old.id, points, edit.text or old.text)
        elif edit.points is not None and edit.text:
            items[edit.item] = RubricItem(edit.item, edit.points, edit.text)
    return replace(question, rubric=tuple(items.values()))


def ticked_questions(book: Book, assignment: int) -> set[str]:
    return {mark.item for mark in of_kind(book, assignment, GivenMark) if mark.ticks is not None}


def in_use(book: Book, assignment: int) -> set[str]:
    """Name the questions whose rubric has been ticked or edited. The gradebook owns those."""
    edited = {edit.question for edit in of_kind(book, assignment, RubricEdit)}
    return edited | ticked_questions(book, assignment)


def counts_down(book: Book, assignment: int, question: Question, seeded: Question) -> bool | None:
    """Tell whether a question's ticked marks start from its points. None if it has no such mark."""
    if question.name not in ticked_questions(book, assignment):
        return None
    if not question.rubric:  # Its items are all gone, and the marks come back with the next.
        edits = of_kind(book, assignment, RubricEdit, undone_too=True)
        question = with_edits(seeded, (edit for edit in edits if not edit.removed))
    return deducts(question)


def former_ids(book: Book, assignment: int, question: Question) -> set[str]:
    """List the ids of the items that a question had once. Marks may still have those."""
    edits = of_kind(book, assignment, RubricEdit, undone_too=True)
    ever = {edit.item.casefold() for edit in edits if edit.question == question.name}
    return ever - {item.id.casefold() for item in question.rubric}

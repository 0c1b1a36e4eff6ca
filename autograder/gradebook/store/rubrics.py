"""Rubrics: the items that a mark ticks, and what those are worth.

A mark stores the items and not their sum, so that a change to an item moves every mark that has it.
"""

import json
import re
from dataclasses import asdict, replace

from ...errors import UserError
from ...spec import Question, RubricItem
from ...text import suggest
from .database import Book
from .entries import MARK, RUBRIC, Entry, trail

_TICKS = "ticks "
NONE = "none"


def ticked(value: str) -> list[str] | None:
    """Return the ids in the value of a mark, or None if it was not given by rubric."""
    return value.removeprefix(_TICKS).split() if value.startswith(_TICKS) else None


def read_ticks(question: Question, text: str) -> str:
    """Turn what a marker typed, such as `convex, unique` or `none`, into the value of a mark."""
    ids = {item.id.casefold(): item.id for item in question.rubric}
    words = set(re.findall(r"[^\s,;+]+", text.casefold()))
    if words != {NONE} and (unknown := words - ids.keys()):
        word = min(unknown)
        advice = suggest(word, [*ids.values(), NONE])
        raise UserError(f"The rubric of {question.name} has no item {word!r}. {advice}")
    return _TICKS + " ".join(ids[word] for word in ids if word in words)


def deducts(question: Question) -> bool:
    """Tell whether a rubric is one of deductions, and so starts from the question's points."""
    return all(item.points <= 0 for item in question.rubric)


def price(question: Question, ids: list[str]) -> float:
    """Add the items up, within the question's points."""
    ticks = sum(item.points for item in question.rubric if item.id in ids)
    total = question.points + ticks if deducts(question) else ticks
    return round(min(max(total, 0.0), question.points), 6)


def edit(question: str, item: RubricItem) -> Entry:
    """Make the entry that adds an item, or changes the one of that id."""
    return Entry(identity=0, kind=RUBRIC, item=question, value=json.dumps(asdict(item)))


def edited_item(entry: Entry) -> RubricItem:
    return RubricItem(**json.loads(entry.value))


def with_edits(question: Question, edits: tuple[Entry, ...]) -> Question:
    items = [*question.rubric, *(edited_item(e) for e in edits if e.item == question.name)]
    return replace(question, rubric=tuple({item.id: item for item in items}.values()))


def in_use(book: Book, assignment: int) -> set[str]:
    """Name the questions whose rubric has been ticked or edited. The gradebook owns those."""
    entries = (line.entry for line in trail(book, assignment) if not line.undone)
    return {
        entry.item
        for entry in entries
        if entry.kind == RUBRIC or (entry.kind == MARK and ticked(entry.value) is not None)
    }

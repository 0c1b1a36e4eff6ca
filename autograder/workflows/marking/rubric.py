"""Showing and changing the rubrics that the gradebook holds."""

import re
from collections.abc import Iterator
from itertools import chain, count

from ...course.config import rubric_id_problem
from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store import rubrics
from ...gradebook.store.entries import COMMAND, MARK, record, trail
from ...intake.cell_values import parse_number
from ...spec import Question, RubricItem
from ...text import points, printable, suggest


def show(grades: AssignmentGrades, name: str) -> Iterator[str]:
    """Yield the lines of one question's rubric or, with no `name`, of every question's."""
    names = [name] if name else [question.name for question in grades.setup.questions]
    for question in (_find(grades, each) for each in names or [name]):
        yield f"{question.name}: {question.title} ({points(question.points)} points)"
        for item in question.rubric:
            yield f"  {item.id} ({points(item.points)}): {item.text}"
        if not question.rubric:
            yield "  It has no rubric."


def change(
    grades: AssignmentGrades, name: str, key: str, worth: str, text: str, origin: str = COMMAND
) -> int:
    """Add an item, or change its points or its text. Return the number of the change."""
    question = _find(grades, name)
    old = next((item for item in question.rubric if item.id.casefold() == key.casefold()), None)
    if problem := rubric_id_problem(key):
        raise UserError(problem)
    is_enough = (worth or text) if old else (worth and text)
    if not is_enough:
        what = "--points, --text or both" if old else f"--points and --text to add {key}"
        raise UserError(f"Give {what}. `ltgrade rubric {grades.setup.name}` lists the items.")
    old = old or RubricItem(key, 0, "")
    item = RubricItem(
        old.id, parse_number(worth) if worth else old.points, printable(text) or old.text
    )
    entry = rubrics.edit(question.name, item)
    turned = rubrics.deducts(rubrics.with_edits(question, (entry,))) != rubrics.deducts(question)
    if turned and question.rubric and _is_ticked(grades, question):
        start = "the full points" if rubrics.deducts(question) else "0"
        raise UserError(
            f"The marks for {question.name} count from {start}, and with this item they would "
            "count from the other end. A rubric starts from 0 only while it has a positive item, "
            "so give this one the other sign."
        )
    return record(grades.book, grades.number, [entry], origin)


def new_id(question: Question, text: str) -> str:
    """Make an id for an item from its first long word. The same text keeps the same id."""
    taken = {item.id.casefold() for item in question.rubric if item.text != text}
    words = (
        word for word in re.findall(r"[a-z]{4,12}", text.lower()) if not rubric_id_problem(word)
    )
    stem = next(words, "item")
    choices = chain([stem], (f"{stem}{number}" for number in count(2)))
    return next(choice for choice in choices if choice not in taken)


def _is_ticked(grades: AssignmentGrades, question: Question) -> bool:
    entries = (line.entry for line in trail(grades.book, grades.number) if not line.undone)
    return any(
        (entry.kind, entry.item) == (MARK, question.name)
        and rubrics.ticked(entry.value) is not None
        for entry in entries
    )


def _find(grades: AssignmentGrades, name: str) -> Question:
    if question := grades.setup.question(name):
        return question
    if not (names := [question.name for question in grades.setup.questions]):
        raise UserError(f"{grades.setup.name} has no written questions. Add one, and grade again.")
    raise UserError(f"{grades.setup.name} has no written question {name!r}. {suggest(name, names)}")

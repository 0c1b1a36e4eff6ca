"""Showing and changing the rubrics that the gradebook holds."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count

from ...course.config import rubric_id_problem
from ...errors import TwoWayError, UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store import rubrics
from ...gradebook.store.changes import COMMAND, record
from ...gradebook.store.entries import RubricEdit
from ...intake.cell_values import parse_number
from ...spec import Question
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
    """Add an item, or change its points or its text. Return the change's number, if any."""
    question = _find(grades, name)
    old = next((item for item in question.rubric if item.id.casefold() == key.casefold()), None)
    if problem := rubric_id_problem(key):
        raise UserError(problem)
    is_enough = (worth or text) if old else (worth and text)
    if not is_enough:
        what = "--points, --text or both" if old else f"--points and --text to add {key}"
        raise TwoWayError(
            f"{question.name} has {'the' if old else 'no'} item {key}.",
            by_command=f"Give {what}. `ltgrade rubric {grades.setup.name}` lists the items.",
            on_site="It may have been undone meanwhile. Load the page again.",
        )
    if key.casefold() in rubrics.former_ids(grades.book, grades.number, question):
        raise UserError(
            f"{question.name} had an item {key} that was undone, and old marks may still have it. "
            "Give the new item another id."
        )
    entry = RubricEdit(
        question=question.name,
        item=old.id if old else key,
        points=parse_number(worth) if worth else None,
        text=printable(text) or None,
    )
    if old:  # A value that is given again would outlive the undoing of the change that set it.
        entry = replace(
            entry,
            points=None if entry.points == old.points else entry.points,
            text=None if entry.text == old.text else entry.text,
        )
    if entry.points is None and entry.text is None:
        return 0
    counts_down = rubrics.counts_down(grades.book, grades.number, question)
    if counts_down not in (None, rubrics.deducts(rubrics.with_edits(question, (entry,)))):
        start = "the full points" if counts_down else "0"
        raise UserError(
            f"The marks for {question.name} count from {start}, and with this item they would "
            "count from the other end. A rubric starts from 0 only while it has a positive item, "
            "so give this one the other sign."
        )
    return record(grades.book, grades.number, [entry], origin)


def new_id(grades: AssignmentGrades, question: Question, text: str) -> str:
    """Make an id for an item from its first long word. The same text keeps the same id."""
    taken = {item.id.casefold() for item in question.rubric if item.text != text}
    taken |= rubrics.former_ids(grades.book, grades.number, question)
    words = (
        word for word in re.findall(r"[a-z]{4,12}", text.lower()) if not rubric_id_problem(word)
    )
    stem = next(words, "item")
    choices = chain([stem], (f"{stem}{number}" for number in count(2)))
    return next(choice for choice in choices if choice not in taken)


def _find(grades: AssignmentGrades, name: str) -> Question:
    if question := grades.setup.question(name):
        return question
    if not (names := [question.name for question in grades.setup.questions]):
        raise UserError(f"{grades.setup.name} has no written questions. Add one, and grade again.")
    raise UserError(f"{grades.setup.name} has no written question {name!r}. {suggest(name, names)}")

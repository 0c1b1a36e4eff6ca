"""Showing and changing the rubrics that the gradebook holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from ...course.config import rubric_id_problem
from ...errors import TwoWayError, UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store import rubrics
from ...gradebook.store.assignments import get_setup
from ...gradebook.store.changes import COMMAND, record
from ...gradebook.store.database import transaction
from ...gradebook.store.entries import RubricEdit
from ...intake.cell_values import parse_number
from ...spec import Question
from ...text import points, printable, suggest


@dataclass(frozen=True, kw_only=True)
class ItemEdit:
    """What was typed for one item of a rubric. A blank field stays as it is."""

    id: str  # blank for a new item, which gets one from its text
    worth: str = ""
    text: str = ""
    remove: bool = False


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
    grades: AssignmentGrades, name: str, edits: Sequence[ItemEdit], origin: str = COMMAND
) -> int:
    """Make all of some edits as one change, or none. Return its number, or 0 if none is new."""
    grades.setup.refuse_outside("has no rubric")
    book = grades.book
    with transaction(book):
        # Another marker may have changed the rubric meanwhile.
        grades = replace(grades, setup=get_setup(book, grades.setup.name))
        before = _find(grades, name)
        former = rubrics.former_ids(book, grades.number, before)
        after = before
        entries = []
        for edit in edits:
            if entry := _entry(grades, after, edit, former):
                entries.append(entry)
                after = rubrics.with_edits(after, [entry])
            if edit.remove:
                former.add(edit.id.casefold())
        if not entries:
            return 0
        _refuse_a_turn(grades, before, after, any(entry.removed for entry in entries))
        return record(book, grades.number, entries, origin)


def read_worth(question: Question, worth: str) -> float:
    value = parse_number(worth)
    if abs(value) > question.points:
        most = points(question.points)
        raise UserError(
            f"{worth} is out of range: {question.name} is worth {most}, so an item can add or "
            f"take off at most {most}."
        )
    return value


def _entry(
    grades: AssignmentGrades, question: Question, edit: ItemEdit, former: set[str]
) -> RubricEdit | None:
    key = edit.id or _new_id(question, edit.text, former)
    old = next((item for item in question.rubric if item.id.casefold() == key.casefold()), None)
    if problem := rubric_id_problem(key):
        raise UserError(problem)
    if old and edit.remove:
        return RubricEdit(question=question.name, item=old.id, removed=True)
    if not ((edit.worth or edit.text) if old else (edit.worth and edit.text)):
        what = "--points, --text or --remove" if old else f"--points and --text to add {key}"
        advice = "" if edit.remove else f"Give {what}. "
        raise TwoWayError(
            f"{question.name} has {'the' if old else 'no'} item {key}.",
            by_command=f"{advice}`ltgrade rubric {grades.setup.name}` lists the items.",
            on_site="It may have been removed meanwhile. Save again without it.",
        )
    if key.casefold() in former:
        raise UserError(
            f"{question.name} had an item {key} that was undone or removed, and old marks may "
            "still have it. Give the new item another id."
        )
    worth = read_worth(question, edit.worth) if edit.worth else None
    text = printable(edit.text) or None
    if old:  # A value that is given again would outlive the undoing of the change that set it.
        worth = None if worth == old.points else worth
        text = None if text == old.text else text
    if worth is None and text is None:
        return None
    return RubricEdit(question=question.name, item=old.id if old else key, points=worth, text=text)


def _refuse_a_turn(
    grades: AssignmentGrades, before: Question, after: Question, removes: bool
) -> None:
    seeded = next(each for each in grades.setup.questions if each.name == before.name)
    counts_down = rubrics.counts_down(grades.book, grades.number, before, seeded)
    if not after.rubric or counts_down in (None, rubrics.deducts(after)):
        return
    advice = "give this one the other sign"
    if removes and not counts_down:
        advice = "add another positive item before you remove the last"
    raise UserError(
        f"The marks for {before.name} count from {'the full points' if counts_down else '0'}, and "
        "after this they would count from the other end. A rubric starts from 0 only while it has "
        f"a positive item, so {advice}."
    )


def _new_id(question: Question, text: str, former: set[str]) -> str:
    """Make an id for an item from its first long word. The same text keeps the same id."""
    if same := next((item for item in question.rubric if item.text == text), None):
        return same.id
    taken = former | {item.id.casefold() for item in question.rubric}
    words = (
        word for word in re.findall(r"[a-z]{4,12}", text.lower()) if not rubric_id_problem(word)
    )
    stem = next(words, "item")
    choices = chain([stem], (f"{stem}{number}" for number in count(2)))
    return next(choice for choice in choices if choice not in taken)


def after_removal(grades: AssignmentGrades, name: str) -> str:
    """Say what has become of the marks, once an item is removed."""
    question = get_setup(grades.book, grades.setup.name).question(name)
    if question and question.rubric:
        return "Marks that had a removed item now count without it."
    return "It has no items now, so the answers that were marked by it wait for a mark again."


def _find(grades: AssignmentGrades, name: str) -> Question:
    if question := grades.setup.question(name):
        return question
    if not (names := [question.name for question in grades.setup.questions]):
        raise UserError(f"{grades.setup.name} has no written questions. Add one, and grade again.")
    raise UserError(f"{grades.setup.name} has no written question {name!r}. {suggest(name, names)}")

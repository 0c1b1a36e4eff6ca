"""The marker's page for a group of wrong answers that behave alike."""

from flask import Blueprint, abort, request

from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..reading.code_blocks import Block, definition
from ..reports.student_line import describe_failure
from ..text import count
from ..workflows.marking import on_site
from ..workflows.marking.name_mistake import name_mistake
from ..workflows.marking.wrong_answers import (
    WrongAnswer,
    WrongGroup,
    graded_code,
    mark_group,
    wrong_groups,
)
from .labels import as_markers_see, label_of, shown_attempt
from .pages import Page, act, at_field, render, typed
from .site import grades_of, site

routes = Blueprint("groups", __name__, url_prefix="/mark/<name>/groups")

_WITH_CODE = 40


@routes.route("/<exercise>/<kind>", methods=["GET", "POST"])
def group(name: str, exercise: str, kind: str) -> Page:
    grades = grades_of(name)
    matching = (
        each for each in wrong_groups(grades) if (each.exercise, each.kind) == (exercise, kind)
    )
    found = next(matching, None) or abort(404)

    def name_it() -> str:
        name_mistake(grades, found, typed("label"), typed("sentence"), site().isolation)
        return "It is now in mistakes.py. Students get its sentence when they are next graded."

    return act(mark=lambda: _mark_all(grades, found), name=name_it) or render(
        "marking/group.html",
        name=name,
        setup=grades.setup,
        group=found,
        description=description_of(found),
        rows=[
            {
                "answer": answer,
                "value": _value(answer),
                "key": answer.student.key,
                "label": label_of(answer.student),
                "mark": next((each for each in answer.row.marks if each.item == exercise), None),
                "code": _code(grades, answer) if place < _WITH_CODE else None,
            }
            for place, answer in enumerate(found.answers)
        ],
    )


def description_of(group: WrongGroup) -> str:
    row = group.answers[0].row
    assert row.attempt
    exercises = as_markers_see(row.result, row.attempt).exercises
    return describe_failure(next(each for each in exercises if each.name == group.exercise))


def _value(answer: WrongAnswer) -> str:
    """Stand for an answer as the marker saw it: whose, which attempt, and with which mark."""
    assert answer.row.attempt
    seen = on_site.version(answer.student, answer.result.name)
    key = answer.student.key
    return f"{key}-{shown_attempt(key, answer.row.attempt.id)}-{seen}"


def _code(grades: AssignmentGrades, answer: WrongAnswer) -> Block | None:
    return definition(graded_code(grades, answer), answer.result.name)


def _mark_all(grades: AssignmentGrades, found: WrongGroup) -> str:
    chosen = set(request.form.getlist("answers"))
    if not chosen:
        raise UserError("Tick the answers that this is for.")
    answers = [answer for answer in found.answers if _value(answer) in chosen]
    if len(answers) < len(chosen):
        raise UserError(
            "Some of these have a new attempt or a new mark since you loaded the page, so nothing "
            "is saved yet. They are unticked now: look at them, and save again."
        )
    with at_field("points"):
        mark_group(grades, answers, typed("points"), typed("comment"))
    return f"Saved for {count(len(answers), 'student')}, as one change."

"""The marker's pages for written questions: one question at a time, across the class."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from flask import Blueprint, abort, g, make_response, request, session
from markupsafe import Markup
from werkzeug import Response

from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.attempt_times import in_order
from ..gradebook.grades.late_policy import BEST
from ..gradebook.grades.scoring import ScoredAttempt, counted
from ..gradebook.people.students import Student
from ..gradebook.store import rubrics
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.attempts import whole_work
from ..gradebook.store.entries import Entry
from ..reports.markup import markdown
from ..reports.written_answers import answer_parts
from ..spec import Question
from ..text import points
from ..workflows.marking import on_site, to_mark
from ..workflows.marking.on_site import RubricEdit
from ..workflows.marking.wrong_answers import wrong_groups
from .labels import file_labels, key_of, label_of, student_with
from .pages import Page, act, go_to, hidden_number, render, tell, typed
from .site import book, grades_of, site, user

routes = Blueprint("marking", __name__, url_prefix="/mark")


@dataclass(frozen=True)
class MarkForm:
    """What stands in the form: the mark as it is stored, or what the marker has typed over it."""

    ticks: list[str]
    points: str
    comment: str


def _handed_in(grades: AssignmentGrades) -> dict[str, Student]:
    """Return the students who have work, by their keys and in the order of those."""
    students = {key_of(grades, each.person): each for each in grades.students() if each.attempts}
    return dict(sorted(students.items()))


def _marker() -> tuple[str, str]:
    """Identify a marker by name and browser, since two people may share one link."""
    if "browser" not in session:
        session["browser"] = secrets.token_hex(8)
    return user().name, session["browser"]


@routes.get("/")
def assignments() -> Page:
    rows = []
    for grades in map(grades_of, reversed(numbers_by_name(book()))):
        students = _handed_in(grades).values()
        marked = to_mark.count_marked(grades, students).values()
        rows.append((grades.setup, len(students), sum(marked), len(students) * len(marked)))
    return render("marking/assignments.html", rows=rows)


@routes.get("/<name>/")
def assignment(name: str) -> Page:
    grades = grades_of(name)
    students = _handed_in(grades)
    return render(
        "marking/assignment.html",
        name=name,
        setup=grades.setup,
        marked=to_mark.count_marked(grades, students.values()),
        labels={key: label_of(grades, each) for key, each in students.items()},
        outdated={
            key: found
            for key, each in students.items()
            if (found := to_mark.outdated_points(grades, each))
        },
        groups=[group for group in wrong_groups(grades) if group.answers[1:]],
    )


@routes.route("/<name>/questions/<item>/", methods=["GET", "POST"])
def question(name: str, item: str) -> Page:
    grades = grades_of(name)
    asked = grades.setup.question(item) or abort(404)
    if response := act(next=lambda: _next_unmarked(grades, item, after="")):
        return response
    rows = []
    for key, student in _handed_in(grades).items():
        found = counted(grades.policy, grades.scored(student)).marks.get(item)
        state = to_mark.progress(grades, student, item)
        rows.append((key, label_of(grades, student), state, found, _worth(grades, found)))
    return render(
        "marking/question.html",
        name=name,
        setup=grades.setup,
        question=asked,
        rows=sorted(rows, key=lambda row: row[1]),
        holders=site().claims.holders(),
    )


def _worth(grades: AssignmentGrades, mark: Entry | None) -> str:
    if mark is None:
        return ""
    if rubrics.ticked(mark.value) is None:
        return mark.value
    return points(grades.setup.points_of(mark))


def _next_unmarked(grades: AssignmentGrades, item: str, after: str) -> Response:
    def waiting() -> Iterator[tuple[str, str, str]]:
        # This runs while other markers wait, so that it sees every mark that they have saved.
        students = _handed_in(grades)
        for key in sorted(students, key=lambda key: key <= after):
            if key != after and to_mark.progress(grades, students[key], item) != to_mark.MARKED:
                yield grades.setup.name, item, key

    if found := site().claims.take(_marker(), waiting()):
        return go_to(".answer", name=found[0], item=item, key=found[2])
    tell("No other answer is waiting for you.")
    return go_to(".question", name=grades.setup.name, item=item)


@routes.route("/<name>/questions/<item>/<key>", methods=["GET", "POST"])
def answer(name: str, item: str, key: str) -> Page:
    grades = grades_of(name)
    asked = grades.setup.question(item) or abort(404)
    person = student_with(grades, key).person

    def save() -> Response:
        attempt = hidden_number("attempt")
        seen = hidden_number("seen")
        try:
            on_site.save_mark(grades, person, attempt, item, _given(), typed("comment"), seen)
        except on_site.Overtaken:
            g.overtaken = True
            raise
        if to_mark.progress(grades, student_with(grades, key), item) != to_mark.MARKED:
            tell("That is saved. Another attempt of this student's may count, so mark it too.")
            return go_to(".answer", name=name, item=item, key=key)
        return _next_unmarked(grades, item, after=key)

    def change_rubric() -> Response:
        on_site.change_rubric(grades, asked, _rubric_edits(asked))
        g.notice = "The rubric is saved, for every mark that uses it."
        return make_response(_answer_page(grades_of(name), item, key))  # The marker's ticks stay.

    response = act(save=save, skip=lambda: _next_unmarked(grades, item, key), rubric=change_rubric)
    return response or _answer_page(grades_of(name) if request.form else grades, item, key)


def _given() -> str:
    """Read the form as `ltgrade mark` would be told it."""
    ticks = request.form.getlist("ticks")
    given = typed("points")
    if bool(ticks) == bool(given):
        raise UserError(
            "Either tick the items that apply, or the last one for none, or give points."
        )
    if rubrics.NONE in ticks and ticks[1:]:
        raise UserError("You have ticked an item, and also that none applies. Untick one.")
    return ",".join(ticks) or given


def _rubric_edits(asked: Question) -> list[RubricEdit]:
    """Read only what this marker has changed, so that another's change meanwhile stands."""
    new = RubricEdit("", typed("new-worth"), typed("new-text"))
    if bool(new.worth) != bool(new.text):
        raise UserError("Give the new item both its points and its text.")
    edits = [
        RubricEdit(item.id, _changed(f"worth-{item.id}"), _changed(f"text-{item.id}"))
        for item in asked.rubric
    ]
    return [edit for edit in (*edits, new) if edit.worth or edit.text]


def _changed(field: str) -> str:
    return typed(field) if typed(field) != typed(f"was-{field}") else ""


def _answer_page(grades: AssignmentGrades, item: str, key: str) -> str:
    name = grades.setup.name
    students = _handed_in(grades)
    student = students[key]
    keys = list(students)
    asked = grades.setup.question(item)
    scored = _attempt_shown(grades, student, item)
    assert asked and scored.attempt
    work = whole_work(grades.book, scored.attempt)
    stored = scored.marks.get(item)
    states = {each: to_mark.progress(grades, students[each], item) for each in keys}
    attempts = [timed.attempt for timed in in_order(student, grades.policy.zone)]
    mine = site().claims.take(_marker(), [(name, item, key)])
    # A form that comes back keeps the version that it began with, until a conflict is shown.
    keeps_version = request.form and not g.get("overtaken")
    return render(
        "marking/answer.html",
        name=name,
        setup=grades.setup,
        question=asked,
        deducts=rubrics.deducts(asked),
        key=key,
        label=label_of(grades, student),
        attempt=scored.id,
        number=attempts.index(scored.attempt) + 1,
        attempts=len(attempts),
        best_counts=grades.policy.attempt == BEST,
        parts=answer_parts([asked], work)[item],
        outputs=[each for each in scored.result.outputs if each.question == item],
        files=file_labels(work),
        model=_model_answer(name, item),
        stored=stored,
        worth=_worth(grades, stored),
        state=states[key],
        draft=_draft(stored),
        seen=hidden_number("seen") if keeps_version else on_site.version(student, item),
        holder=None if mine else site().claims.holders().get((name, item, key)),
        marked=list(states.values()).count(to_mark.MARKED),
        total=len(keys),
        previous=keys[keys.index(key) - 1],
        following=keys[(keys.index(key) + 1) % len(keys)],
    )


def _attempt_shown(grades: AssignmentGrades, student: Student, item: str) -> ScoredAttempt:
    """Choose the attempt to show. A form that comes back keeps the one that its ticks were for."""
    everything = grades.scored(student)
    posted = request.form.get("attempt", type=int)
    same = (scored for scored in everything if scored.id == posted)
    return next(same, None) or to_mark.attempt_to_read(grades, student, item)


def _draft(stored: Entry | None) -> MarkForm:
    if form := request.form:
        return MarkForm(form.getlist("ticks"), form.get("points", ""), form.get("comment", ""))
    if stored is None:
        return MarkForm([], "", "")
    if (ticks := rubrics.ticked(stored.value)) is None:
        return MarkForm([], stored.value, stored.comment)
    return MarkForm(ticks or [rubrics.NONE], "", stored.comment)


def _model_answer(name: str, item: str) -> Markup:
    with suppress(UserError):  # Marking goes on while a TA has the assignment half edited.
        return markdown(site().assignment(name).model_answer(item), lambda link: "")
    return Markup()

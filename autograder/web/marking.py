"""The marker's pages for written questions: one question at a time, across the class."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from flask import Blueprint, abort, g, make_response, request, session, url_for
from markupsafe import Markup
from werkzeug import Response

from ..course.handout.markdown import as_html
from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.late_policy import BEST
from ..gradebook.grades.to_mark import MARKED, to_read
from ..gradebook.people.students import Student
from ..gradebook.store import rubrics, standings
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.attempts import all_files
from ..gradebook.store.entries import EXCUSED, GivenMark
from ..reports.written_answers import answer_parts
from ..spec import Question
from ..text import points
from ..typesetting.macros import macros_in
from ..typesetting.typesetter import Typesetter
from ..variants import Values, fill
from ..workflows.grading.history import value_of
from ..workflows.grading.standings import lines_of
from ..workflows.marking import on_site
from ..workflows.marking.on_site import RubricEdit
from ..workflows.marking.to_read import answers_to, count_marked, next_to_mark
from ..workflows.marking.wrong_answers import wrong_groups
from .labels import file_labels, label_of, student_with
from .pages import Page, act, go_to, hidden_number, render, tell, typed
from .site import book, grades_of, site, user

routes = Blueprint("marking", __name__, url_prefix="/mark")


@dataclass(frozen=True)
class MarkForm:
    """What stands in the form: the mark as it is stored, or what the marker has typed over it."""

    ticks: list[str]
    points: str
    comment: str


def _handed_in(grades: AssignmentGrades) -> dict[int, Student]:
    return {each.person: each for each in grades.students() if each.attempts}


def _marker() -> tuple[str, str]:
    """Identify a marker by name and browser, since two people may share one link."""
    if "browser" not in session:
        session["browser"] = secrets.token_hex(8)
    return user().name, session["browser"]


@routes.get("/")
def assignments() -> Page:
    rows = []
    for grades in map(grades_of, reversed(numbers_by_name(book()))):
        counts = count_marked(grades).values()
        handed_in = sum(line.handed_in for line in lines_of(grades))
        rows.append((grades.setup, handed_in, *(sum(each[n] for each in counts) for n in (0, 1))))
    return render("marking/assignments.html", rows=rows)


@routes.get("/<name>/")
def assignment(name: str) -> Page:
    grades = grades_of(name)
    students = _handed_in(grades)
    lines = (line for line in lines_of(grades) if line.outdated and line.person in students)
    return render(
        "marking/assignment.html",
        name=name,
        setup=grades.setup,
        marked=count_marked(grades),
        labels={each.key: label_of(each) for each in students.values()},
        outdated={students[line.person].key: line.outdated for line in lines},
        groups=[group for group in wrong_groups(grades) if group.answers[1:]],
    )


@routes.route("/<name>/questions/<item>/", methods=["GET", "POST"])
def question(name: str, item: str) -> Page:
    grades = grades_of(name)
    asked = grades.setup.question(item) or abort(404)
    if response := act(next=lambda: _next_unmarked(grades, item, after="")):
        return response
    rows = []
    students = _handed_in(grades)
    for each in answers_to(grades, item):
        if student := students.get(each.person):
            found = grades.counted(student).marks.get(item)
            rows.append((each, label_of(student), found, _worth(grades, found)))
    return render(
        "marking/question.html",
        name=name,
        setup=grades.setup,
        question=asked,
        rows=sorted(rows, key=lambda row: row[1]),
        holders=site().claims.holders(),
    )


def _worth(grades: AssignmentGrades, mark: GivenMark | None) -> str:
    if mark is None or not mark.has_value:
        return ""
    return EXCUSED if mark.excused else points(grades.setup.points_of(mark) or 0)


def _next_unmarked(grades: AssignmentGrades, item: str, after: str) -> Response:
    name = grades.setup.name
    keys = {}

    def waiting() -> Iterator[tuple[str, str, int]]:
        # This runs while other markers wait, so that it sees every mark that they have saved.
        # A claim is on an attempt, which is one for all of a team.
        for each in next_to_mark(grades, item, after):
            keys[each.attempt] = each.key
            yield name, item, each.attempt

    if found := site().claims.take(_marker(), waiting()):
        return go_to(".answer", name=name, item=item, key=keys[found[2]])
    tell("No other answer is waiting for you.")
    return go_to(".question", name=grades.setup.name, item=item)


@routes.route("/<name>/questions/<item>/<key>", methods=["GET", "POST"])
def answer(name: str, item: str, key: str) -> Page:
    grades = grades_of(name)
    asked = grades.setup.question(item) or abort(404)
    student = student_with(grades, key)

    def save() -> Response:
        attempt = hidden_number("attempt")
        seen = hidden_number("seen")
        try:
            on_site.save_mark(
                grades, student.person, attempt, item, _given(), typed("comment"), seen
            )
        except on_site.Overtaken:
            g.overtaken = True
            raise
        saved = student_with(grades, key)
        if to_read(grades, saved, grades.scored(saved), item)[1] != MARKED:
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
    marked, total = count_marked(grades)[next(q for q in grades.setup.questions if q.name == item)]
    student = student_with(grades, key)
    asked = grades.setup.question(item)
    everything = grades.scored(student)
    scored, state = to_read(grades, student, everything, item)
    # A form that comes back keeps the attempt that its ticks were for.
    posted = request.form.get("attempt", type=int)
    scored = next((each for each in everything if each.id == posted), scored)
    assert asked and scored.attempt
    claim = (name, item, scored.attempt.id)
    mine = site().claims.take(_marker(), [claim])
    stored = scored.marks.get(item)
    values = grades.setup.values(scored.variant.number)
    previous, following = standings.neighbours(book(), grades.number, item, key)

    def address(question: str, position: int) -> str:
        where = {"attempt": scored.id, "question": question, "position": position}
        return url_for("code.part", name=name, key=key, **where)  # type: ignore[arg-type]

    # A form that comes back keeps the version that it began with, until a conflict is shown.
    keeps_version = request.form and not g.get("overtaken")
    return render(
        "marking/answer.html",
        name=name,
        setup=grades.setup,
        question=asked,
        rubric=asked.filled(values).rubric,
        variant=scored.variant,
        values=values,
        deducts=rubrics.deducts(asked),
        key=key,
        label=label_of(student),
        attempt=scored.id,
        number=scored.place + 1,
        attempts=len(everything),
        best_counts=grades.policy.attempt == BEST,
        parts=answer_parts(book(), scored.attempt.id, grades.setup.questions, address)[item],
        outputs=[each for each in scored.result.outputs if each.question == item],
        files=file_labels(all_files(book(), scored.attempt)),
        model=_model_answer(name, item, values),
        stored=stored,
        worth=_worth(grades, stored),
        state=state,
        value=value_of(stored) if stored else "",
        draft=_draft(stored),
        seen=hidden_number("seen") if keeps_version else on_site.version(student, item),
        holder=None if mine else site().claims.holders().get(claim),
        marked=marked,
        total=total,
        previous=previous,
        following=following,
    )


def _draft(stored: GivenMark | None) -> MarkForm:
    if form := request.form:
        return MarkForm(form.getlist("ticks"), form.get("points", ""), form.get("comment", ""))
    if stored is None:
        return MarkForm([], "", "")
    if stored.ticks is None or stored.points is not None:
        return MarkForm([], value_of(stored), stored.comment)
    return MarkForm(stored.ticks.split() or [rubrics.NONE], "", stored.comment)


def _model_answer(name: str, item: str, values: Values) -> Markup:
    with suppress(UserError):  # Marking goes on while a TA has the assignment half edited.
        assignment = site().assignment(name)
        earlier = takewhile(lambda question: question.name != item, assignment.questions)
        own = macros_in(assignment.model_answer(question.name) for question in earlier)
        typesetter = Typesetter(fill(f"{assignment.spec.macros}\n{own}", values))
        text = fill(assignment.model_answer(item), values)
        return as_html(text, assignment.public.handed_out, typesetter)
    return Markup()

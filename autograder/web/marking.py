"""The marker's pages for written questions: one question at a time, across the class."""

import secrets
from collections.abc import Iterator

from flask import Blueprint, abort, g, request, session, url_for
from werkzeug import Response

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.late_policy import BEST
from ..gradebook.grades.to_mark import MARKED, is_marked, to_read
from ..gradebook.people.students import Student
from ..gradebook.store import rubrics
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.attempts import all_files
from ..gradebook.store.changes import SITE
from ..gradebook.store.entries import EXCUSED, GivenMark
from ..reports.written_answers import answer_parts
from ..text import points
from ..workflows.grading.history import value_of
from ..workflows.grading.standings import lines_of
from ..workflows.marking import on_site, rubric
from ..workflows.marking.wrong_answers import wrong_groups
from .labels import file_labels, label_of, real_attempt, shown_attempt, student_with
from .mark_form import MarkForm, given_in, posted_mark, rubric_edits, rubric_is_touched, stored_mark
from .marking_queue import answers_to, count_marked, is_queued, neighbours, next_to_mark
from .pages import (
    Page,
    act,
    at_field,
    come_back_with,
    forget_kept,
    go_to,
    kept,
    render,
    tell,
    typed,
)
from .sections import queue_limit
from .site import book, grades_of, site, user
from .staff_text import asked_html, model_html
from .wrong_answers import description_of

routes = Blueprint("marking", __name__, url_prefix="/mark")


def _handed_in(grades: AssignmentGrades) -> dict[int, Student]:
    queued = (each for each in grades.students() if is_queued(grades, each.person))
    return {each.person: each for each in queued if each.attempts}


def _marker() -> tuple[str, str]:
    """Identify a marker by name and browser, since two people may share one link."""
    if "browser" not in session:
        session["browser"] = secrets.token_hex(8)
    return user().name, session["browser"]


@routes.get("/")
def assignments() -> Page:
    rows = []
    for grades in map(grades_of, reversed(numbers_by_name(book()))):
        if grades.setup.is_outside:
            continue
        counts = count_marked(grades).values()
        lines = [line for line in lines_of(grades) if line.handed_in]
        row = {
            "setup": grades.setup,
            "students": sum(is_queued(grades, line.person) for line in lines),
            "marked": sum(marked for marked, _ in counts),
            "total": sum(total for _, total in counts),
            "requests": sum(line.requests for line in lines),
        }
        rows.append(row)
    return render("marking/assignments.html", rows=rows, limit=queue_limit())


@routes.get("/<name>/")
def assignment(name: str) -> Page:
    grades = grades_of(name)
    students = _handed_in(grades)
    lines = [line for line in lines_of(grades) if line.person in students]
    return render(
        "marking/assignment.html",
        name=name,
        setup=grades.setup,
        marked=count_marked(grades),
        labels={each.key: label_of(each) for each in students.values()},
        outdated={students[line.person].key: line.outdated for line in lines if line.outdated},
        requests=sum(line.requests for line in lines_of(grades) if line.handed_in),
        limit=queue_limit(),
        description_of=description_of,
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
        limit=queue_limit(),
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
    if request.form:  # The page that sent the form is gone, or about to be.
        site().claims.give_up(_marker(), typed("page"))

    def save() -> Response:
        form = posted_mark()
        edits = rubric_edits(asked)
        # A new item may be meant for this very answer, and could not be ticked until now.
        adds = any(not edit.id for edit in edits)
        if adds and not (form.ticks or form.points):
            return change_rubric()
        removed = {edit.id for edit in edits if edit.remove}
        with on_site.all_or_nothing(grades):
            # The mark comes first, since it may tick an item that is being removed.
            with at_field("points" if form.points or not asked.rubric else ""):
                _save_mark(grades, student, item, form, given_in(form, asked))
            changed = edits and rubric.change(grades, item, edits, SITE)
        forget_kept()
        now = grades_of(name) if changed else grades
        if changed:
            tell(_rubric_notice(now, item, bool(removed)))
        if adds:
            tell("Your mark is saved too. Tick the new item if it applies here, and go on.")
            return go_to(".answer", name=name, item=item, key=key, attempt=form.attempt)
        if request.args.get("back") == "regrades":
            tell("The mark is saved. The student sees it once you have answered their request.")
            return go_to("regrades.requests", name=name)
        saved = student_with(now, key)
        is_done = to_read(now, saved, now.scored(saved), item)[1] == MARKED
        if not is_done and not removed:
            tell("That is saved. Another attempt of this student's may count, so mark it too.")
        if not is_done:
            return go_to(".answer", name=name, item=item, key=key)
        return _next_unmarked(now, item, after=key)

    def change_rubric() -> Response:
        edits = rubric_edits(asked)
        if rubric.change(grades, item, edits, SITE):
            tell(_rubric_notice(grades, item, any(edit.remove for edit in edits)))
        else:
            tell("The rubric is as it was.")
        forget_kept()
        return come_back_with(posted_mark())

    response = act(
        save=save,
        skip=lambda: _next_unmarked(grades, item, key),
        rubric=change_rubric,
        leave=lambda: Response(status=204),
    )
    return response or _answer_page(grades_of(name) if request.form else grades, item, key)


def _save_mark(
    grades: AssignmentGrades, student: Student, item: str, form: MarkForm, given: str
) -> None:
    attempt = real_attempt(student.key, form.attempt)
    try:
        on_site.save_mark(grades, student.person, attempt, item, given, typed("comment"), form.seen)
    except on_site.Overtaken:
        g.overtaken = True
        raise


def _rubric_notice(grades: AssignmentGrades, item: str, has_removed: bool) -> str:
    if has_removed:
        return f"The rubric is saved. {rubric.after_removal(grades, item)}"
    return "The rubric is saved, for every mark that uses it."


def _answer_page(grades: AssignmentGrades, item: str, key: str) -> str:
    name = grades.setup.name
    marked, total = count_marked(grades)[next(q for q in grades.setup.questions if q.name == item)]
    student = student_with(grades, key)
    asked = grades.setup.question(item)
    everything = grades.scored(student)
    # A form that comes back keeps the attempt that its ticks were for.
    draft: MarkForm | None = posted_mark() if request.form else kept()
    wanted = real_attempt(key, draft.attempt if draft else request.args.get("attempt", 0, int))
    scored = next((each for each in everything if each.id == wanted), None)
    scored = scored or to_read(grades, student, everything, item)[0]
    assert asked and scored.attempt
    claim = (name, item, scored.attempt.id)
    page = secrets.token_hex(6)
    mine = site().claims.take(_marker(), [claim], page)
    stored = scored.marks.get(item)
    shown = shown_attempt(key, scored.attempt.id)
    as_stored = stored_mark(asked, stored, shown, on_site.version(student, item))
    values = grades.setup.values(scored.variant.number)
    previous, following = neighbours(grades, item, key)

    def address(question: str, position: int) -> str:
        where = {"attempt": scored.id, "question": question, "position": position}
        return url_for("code.part", name=name, key=key, **where)  # type: ignore[arg-type]

    return render(
        "marking/answer.html",
        name=name,
        setup=grades.setup,
        question=asked,
        asked=asked_html(name, item, values),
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
        model=model_html(name, item, values),
        stored=stored,
        worth=_worth(grades, stored),
        is_outdated=stored and stored.has_value and not is_marked(scored, item),
        value=value_of(stored) if stored else "",
        draft=draft or as_stored,
        is_unsaved=bool(request.form) or draft not in (None, as_stored),
        # A form that comes back keeps the version that it began with, until a conflict is shown.
        seen=draft.seen if draft and not g.get("overtaken") else as_stored.seen,
        page=page,
        rubric_is_touched=rubric_is_touched,
        holder=None if mine else site().claims.holders().get(claim),
        marked=marked,
        total=total,
        previous=previous,
        following=following,
        limit=queue_limit(),
    )

"""The instructor's view of the grades: the term, the class, one student, and the history.

The addresses are those of the report files, so that the links within the reports hold here too.
"""

from dataclasses import replace

from flask import Blueprint, abort, request, url_for
from werkzeug import Response

from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.feedback import say_the_same
from ..gradebook.grades.publishing import current_feedback, last_feedback
from ..gradebook.people.students import Student, person_with_page
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.changes import SITE
from ..gradebook.store.downloads import list_downloads
from ..gradebook.store.states import is_published
from ..reports.feedback_page import student_page
from ..reports.term_page import term_page
from ..text import count
from ..workflows.grading import history
from ..workflows.grading.replay import describe, replay
from ..workflows.grading.term import totals_on_site
from ..workflows.grading.undo import undo_change, undo_download
from ..workflows.grading.write_reports import report
from ..workflows.marking import marks, settle
from ..workflows.marking.on_site import enter_on_site
from ..workflows.site.publish import preview
from ..workflows.site.stuck import RECENT_HOURS, recent_progress
from .exports import export_the_term
from .pages import (
    Page,
    act,
    at_field,
    come_back_with,
    go_to,
    hidden_number,
    kept,
    render,
    tell,
    typed,
    within,
)
from .sections import page_limit
from .site import book, grades_of, site

routes = Blueprint("grades", __name__, url_prefix="/grades")

_MOST_CHANGES = 200


@routes.route("/", methods=["GET", "POST"])
def term() -> Page:
    if response := act(export=export_the_term):
        return response
    if not numbers_by_name(book()):
        return render("refused.html", title="The term", text="Open or grade an assignment first.")
    totals = totals_on_site(book(), site().out, site().course)
    title = site().course.title
    limit = page_limit()
    page = within("course/term.html", limit=limit)
    lines = [line for line in totals.lines if limit.has(line.person)]
    scope = "" if limit.sections is None else "In the whole class: "
    notices = [scope + notice for notice in totals.notices]
    return term_page(title, totals.parts, totals.term, lines, notices, page)


@routes.get("/<name>/")
def whole_class(name: str) -> Page:
    grades = grades_of(name)
    unpublished = len(preview(grades).changes) if is_published(book(), grades.number) else 0
    limit = page_limit()
    page = within(
        "course/class.html",
        name=name,
        unpublished=unpublished,
        limit=limit,
        progress=recent_progress(grades, limit.people),
        recent_hours=RECENT_HOURS,
    )
    return report(grades, limit.people, render=page)


@routes.route("/<name>/feedback/<page>", methods=["GET", "POST"])
def submission(name: str, page: str) -> Page:
    grades = grades_of(name)
    person = person_with_page(book(), grades.number, page) or abort(404)
    student = next(iter(grades.students(person)), None) or abort(404)

    def enter(entry: marks.CheckedEntry) -> str:
        if not enter_on_site(grades, [entry]):
            return "Nothing changed."
        return " ".join(filter(None, ["Saved.", entry.remark, entry.warning]))

    def set_mark() -> str:
        item = typed("item")
        given = typed("points")
        comment = typed("comment")
        bonus = "bonus" in request.form
        return enter(
            marks.mark(
                grades, student.id, item, given, comment, bonus=bonus, alone="alone" in request.form
            )
        )

    def extend() -> str:
        alone = "alone" in request.form
        return enter(marks.extension(grades, student.id, typed("until"), typed("why"), alone=alone))

    def attempt_number() -> int:
        attempts = [scored.id for scored in grades.scored(student)]
        if (attempt := hidden_number("attempt")) not in attempts:
            abort(409, "That work is no longer this student's. Load the page again.")
        return attempts.index(attempt) + 1

    def choose() -> str:
        return enter(marks.choice(grades, student.id, attempt_number()))

    def set_time() -> str:
        number = attempt_number()
        with at_field("time"):
            entry = marks.received(grades, student.id, typed("time"), typed("note"), attempt=number)
        return enter(entry)

    def drop() -> Response:
        if hidden_number("newest") != (student.newest or 0):
            raise UserError(f"{student} has handed in since you loaded the page. Look at it first.")
        enter_on_site(grades, [marks.drop(grades, student.id, typed("cause"))])
        tell(f"{student} is left out of {name} until new work arrives. History can undo that.")
        return go_to(".whole_class", name=name)

    def set_variant() -> str:
        return enter(settle.variant_choice(grades, student, typed("variant")))

    def run_again() -> Response:
        lines = list(describe(replay(grades, student.id, None, site().isolation, site().scheduler)))
        return come_back_with(lines, anchor="replayed")

    response = act(
        mark=set_mark,
        extend=extend,
        choose=choose,
        time=set_time,
        drop=drop,
        variant=set_variant,
        replay=run_again,
    )
    return response or _submission_page(grades, student, kept() or [])


def _submission_page(grades: AssignmentGrades, student: Student, replayed: list[str]) -> str:
    row = grades.row(student)
    seen = last_feedback(grades, student)
    page = within(
        "course/submission.html",
        name=grades.setup.name,
        grades=grades,
        staff_row=row,
        student=student,
        key=student.key,
        seen=seen,
        is_current=seen and say_the_same(seen.digest, current_feedback(grades, student).digest),
        attempts=grades.scored(student) if student.attempts else [],
        extended=grades.extended_until(student),
        changes=history.changes(grades, student),
        replayed=replayed,
    )

    def address(question: str, position: int) -> str:
        assert row.attempt
        return url_for(
            "code.part",
            name=grades.setup.name,
            key=student.key,
            attempt=row.attempt.id,
            question=question,
            position=position,
        )

    with_hidden = replace(grades, setup=replace(grades.setup, show_hidden=True))
    return student_page(with_hidden, row, page, address)


@routes.route("/<name>/history", methods=["GET", "POST"])
def changes(name: str) -> Page:
    grades = grades_of(name)

    def undo() -> str:
        return undo_change(grades, hidden_number("change"), SITE)

    def take_back() -> str:
        download = undo_download(grades, hidden_number("download"))
        return f"{download.place} is taken back, with its {count(download.attempts, 'submission')}."

    if response := act(undo=undo, take_back=take_back):
        return response
    found = history.changes(grades)[::-1]
    shown = found if "all" in request.args else found[:_MOST_CHANGES]
    return render(
        "course/history.html",
        name=name,
        setup=grades.setup,
        downloads=list_downloads(book(), grades.number)[::-1],
        held_by=history.contents_of,
        changes=shown,
        more=len(found) - len(shown),
    )

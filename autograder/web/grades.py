"""The instructor's view of the grades: the term, the class, one student, and what needs an answer.

The addresses are those of the report files, so that the links within the reports hold here too.
"""

from dataclasses import replace

from flask import Blueprint, abort, make_response, request
from werkzeug import Response

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.people.students import Student
from ..gradebook.site import jobs, states
from ..gradebook.store.assignments import numbers_by_name
from ..reports.feedback_page import student_page
from ..reports.term_page import term_page
from ..workflows.grading import history
from ..workflows.grading.replay import describe, replay
from ..workflows.grading.term import read_totals
from ..workflows.grading.write_reports import report, write_own_reports
from ..workflows.marking import marks, on_site, regrades
from ..workflows.marking.on_site import Overtaken, enter_on_site
from ..workflows.site import access
from ..workflows.site.queueing import queue_comparison
from .labels import key_of
from .pages import Page, act, hidden_number, render, typed, within
from .site import book, grades_of, site

routes = Blueprint("grades", __name__, url_prefix="/grades")

_MOST_PAIRS = 50
_MOST_CHANGES = 200


@routes.get("/")
def term() -> Page:
    if not numbers_by_name(book()):
        return render("refused.html", title="The term", text="Open or grade an assignment first.")
    totals = read_totals(book(), site().out, site().course)
    title = site().course.title
    page = within("course/term.html")
    return term_page(title, totals.parts, totals.term, totals.lines, totals.notices, page)


@routes.get("/<name>/")
def whole_class(name: str) -> Page:
    grades = grades_of(name)
    lines = write_own_reports(grades, check_all=False).lines
    return report(grades, lines, render=within("course/class.html", name=name))


@routes.route("/<name>/feedback/<page>", methods=["GET", "POST"])
def submission(name: str, page: str) -> Page:
    grades = grades_of(name)
    student = next((each for each in grades.students() if each.page == page), None) or abort(404)

    def enter(entry: marks.CheckedEntry) -> str:
        return f"Saved. {entry.warning}" if enter_on_site(grades, [entry]) else "Nothing changed."

    def set_mark() -> str:
        item = typed("item")
        given = typed("points")
        comment = typed("comment")
        bonus = "bonus" in request.form
        return enter(marks.mark(grades, student.id, item, given, comment, bonus=bonus))

    def extend() -> str:
        return enter(marks.extension(grades, student.id, typed("until"), typed("why")))

    def run_again() -> Response:
        lines = list(describe(replay(grades, student.id, None, site().isolation)))
        return make_response(_submission_page(grades, student, lines))

    response = act(mark=set_mark, extend=extend, replay=run_again)
    return response or _submission_page(grades, student, [])


def _submission_page(grades: AssignmentGrades, student: Student, replayed: list[str]) -> str:
    row = grades.row(student)
    page = within(
        "course/submission.html",
        name=grades.setup.name,
        grades=grades,
        staff_row=row,
        key=key_of(grades, student.person),
        attempts=grades.scored(student) if student.attempts else [],
        extended=access.extended_until(grades, student),
        state=states.state_of(book(), grades.number),
        changes=history.changes(grades, student),
        replayed=replayed,
    )
    return student_page(replace(grades, setup=replace(grades.setup, show_hidden=True)), row, page)


@routes.route("/<name>/regrades", methods=["GET", "POST"])
def requests(name: str) -> Page:
    grades = grades_of(name)

    def answer() -> str:
        student = next(iter(grades.students(hidden_number("person"))), None) or abort(400)
        try:
            regrades.answer(grades, student, typed("item"), typed("answer"), typed("points"))
        except Overtaken as error:  # Its form is gone from the page.
            abort(409, str(error))
        return f"Your answer is on the feedback page of {student.name or student.id}."

    if response := act(answer=answer):
        return response
    rows = [
        (student, key_of(grades, student.person), each, _points_now(grades, student, each.item))
        for student in grades.students()
        for each in regrades.regrades(student)
    ]
    rows.sort(key=lambda row: bool(row[2].answer))
    return render("course/regrades.html", name=name, setup=grades.setup, rows=rows)


def _points_now(grades: AssignmentGrades, student: Student, item: str) -> float | None:
    row = grades.row(student)
    by_hand = {each.item: each.points for each in row.marks if each.points is not None}
    return by_hand.get(item, {e.name: e.score for e in row.result.exercises if e.tests}.get(item))


@routes.route("/<name>/similar/", methods=["GET", "POST"])
def similar(name: str) -> Page:
    from ..workflows.grading.similar import read_similar  # Its libraries are slow to import.

    grades = grades_of(name)
    return act(compare=lambda: queue_comparison(book(), name)) or render(
        "course/similar.html",
        name=name,
        setup=grades.setup,
        pairs=read_similar(grades, _MOST_PAIRS),
        jobs=[job for job in jobs.recent(book(), name) if job.kind == jobs.SIMILAR][:1],
    )


@routes.get("/<name>/similar/<int:first>/<int:second>")
def pair(name: str, first: int, second: int) -> Page:
    from ..workflows.grading.similar import side_by_side

    grades = grades_of(name)
    by_person = {student.person: student for student in grades.students()}
    students = [by_person.get(person) or abort(404) for person in (first, second)]
    rows = side_by_side(grades, *students)
    return render("course/pair.html", name=name, setup=grades.setup, students=students, rows=rows)


@routes.route("/<name>/history", methods=["GET", "POST"])
def changes(name: str) -> Page:
    grades = grades_of(name)

    def undo() -> str:
        change = hidden_number("change")
        on_site.undo_on_site(grades, change)
        return f"Change {change} is undone."

    if response := act(undo=undo):
        return response
    found = history.changes(grades)[::-1]
    return render(
        "course/history.html",
        name=name,
        setup=grades.setup,
        changes=found[:_MOST_CHANGES],
        more=len(found[_MOST_CHANGES:]),
    )

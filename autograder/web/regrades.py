"""The requests for a regrade, which a marker can answer wherever they could mark."""

from dataclasses import dataclass

from flask import Blueprint, abort

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.publishing import current_feedback, last_feedback
from ..gradebook.grades.regrades import Regrade, regrades
from ..gradebook.grades.scoring import ScoredAttempt
from ..gradebook.people.students import Student, person_with_key
from ..gradebook.site.links import MARKER
from ..text import name_and_id
from ..workflows.marking import regrades as regrading
from ..workflows.marking.on_site import Overtaken
from .labels import label_of
from .pages import Page, act, at_field, render, typed
from .site import book, grades_of, user

routes = Blueprint("regrades", __name__, url_prefix="/grades")


@dataclass(frozen=True)
class _Row:
    student: Student
    label: str
    request: Regrade
    points: float | None  # those that the request is about, which newer work does not change
    points_now: float | None  # those that the same work has since been given
    attempt: int | None  # the work that they were given for


@routes.route("/<name>/regrades", methods=["GET", "POST"])
def requests(name: str) -> Page:
    grades = grades_of(name)
    is_marker = user().role == MARKER

    def answer() -> str:
        person = person_with_key(book(), grades.number, typed("key")) or abort(400)
        student = next(iter(grades.students(person)), None) or abort(400)
        if is_marker and not student.attempts:
            abort(403)
        try:
            with at_field("points" if typed("answer") else "answer"):
                return regrading.answer(
                    grades,
                    student,
                    typed("item"),
                    typed("answer"),
                    typed("points"),
                    by_marker=is_marker,
                )
        except Overtaken as error:  # Its form is gone from the page.
            abort(409, str(error))

    if response := act(answer=answer):
        return response
    rows = [
        _row(grades, student, each, is_marker)
        for student in grades.students()
        if student.attempts or not is_marker
        for each in regrades(student)
    ]
    rows.sort(key=lambda row: (bool(row.request.answer), row.request.change))
    return render(
        "marking/regrades.html", name=name, setup=grades.setup, rows=rows, is_marker=is_marker
    )


def _row(grades: AssignmentGrades, student: Student, request: Regrade, is_marker: bool) -> _Row:
    feedback = last_feedback(grades, student) or current_feedback(grades, student)
    scored = next((each for each in grades.scored(student) if each.id == feedback.attempt), None)
    return _Row(
        student=student,
        label=label_of(student) if is_marker else name_and_id(student.name, student.id),
        request=request,
        points=regrading.points_in(feedback, request.item),
        points_now=_points_of(grades, scored, request.item) if scored else None,
        attempt=scored.id if scored else None,
    )


def _points_of(grades: AssignmentGrades, scored: ScoredAttempt, item: str) -> float | None:
    mark = scored.marks.get(item)
    return grades.setup.points_of(mark) if mark and mark.has_value else scored.score_of(item)

"""The instructor's pages for how long students have: accommodations, and a timed quiz."""

from flask import Blueprint, abort, g, request

from ..errors import UserError
from ..gradebook.people.class_list import Member, members_ever
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.changes import SITE
from ..gradebook.store.entries import ExtraMinutes
from ..workflows.site import accommodations, quizzes
from .pages import Page, act, hidden_number, render, templates, typed
from .site import arrived, book, grades_of
from .student_field import chosen_student

routes = Blueprint("more_time", __name__)


def _is_timed(name: str) -> bool:
    try:
        return "book" in g and name in numbers_by_name(book()) and bool(grades_of(name).quiz)
    except (UserError, OSError):  # The page may be the one that says so.
        return False


@routes.record_once
def _offer_to_templates(_: object) -> None:
    templates().globals["is_timed"] = _is_timed


@routes.route("/people/more-time", methods=["GET", "POST"])
def accommodate() -> Page:
    def save() -> str:
        fields = (typed("days"), typed("factor"), typed("reason"))
        return accommodations.accommodate(book(), _member(), *fields)

    response = act(accommodate=save, remove=lambda: accommodations.remove(book(), _member()))
    return response or render(
        "course/more_time.html",
        listed=accommodations.in_force(book()),
        changes=accommodations.changes(book())[::-1],
        extensions=accommodations.extensions(map(grades_of, numbers_by_name(book()))),
    )


def _member() -> Member:
    if "person" not in request.form:
        if not typed("student"):
            raise UserError("Choose the student.")
        return accommodations.find(book(), chosen_student())
    person = hidden_number("person")
    found = next((each for each in members_ever(book()) if each.person == person), None)
    return found or abort(409, "That student has been linked to another. Load the page again.")


@routes.route("/course/<name>/quiz", methods=["GET", "POST"])
def quiz(name: str) -> Page:
    grades = grades_of(name)

    def give_minutes() -> str:
        seen = request.form.get("seen", type=int)
        return quizzes.give_minutes(grades, typed("student"), typed("minutes"), SITE, seen)

    response = act(
        minutes=give_minutes, undo_start=lambda: quizzes.undo_start(grades, typed("student"), SITE)
    )
    return response or render(
        "course/quiz.html",
        name=name,
        grades=grades,
        now=arrived(),
        stages=quizzes.sittings(grades, grades.students()) if grades.quiz else {},
        times_given=lambda student: len(student.all_of(ExtraMinutes)),
    )

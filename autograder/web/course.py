"""The instructor's pages for running assignments: opening, grading, publishing and exporting."""

from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from flask import Blueprint, abort, request

from ..course import Course
from ..course.config import MANIFEST, read_manifest
from ..course.course import SOLUTIONS
from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.late_policy import FULL, PUBLIC, due, to_the_end_of_the_day
from ..gradebook.people.class_list import members
from ..gradebook.people.decisions import open_questions
from ..gradebook.site import jobs, runs
from ..gradebook.store.assignments import Setup, get_setup, numbers_by_name
from ..gradebook.store.changes import SITE
from ..gradebook.store.database import Book
from ..gradebook.store.states import is_published
from ..intake.cell_values import parse_time
from ..workflows.grading.grade import grader_changed
from ..workflows.grading.standings import lines_of
from ..workflows.grading.term import counts
from ..workflows.marking import marks, on_site
from ..workflows.site import opening, publish
from ..workflows.site.queueing import incoming_folder, queue_grading, queue_opening
from ..workflows.site.set_policy import feedback_of, set_rules
from ..workflows.site.state_wording import who_can_hand_in
from .exports import export
from .pages import Page, act, render, save_upload, typed
from .publishing import publish_now
from .site import book, grades_of, site
from .student_field import chosen_student

routes = Blueprint("course", __name__, url_prefix="/course")


def _place() -> tuple[Book, Path, Course]:
    return book(), site().out, site().course


def _names() -> list[str]:
    """List the course's assignments, and then any that only the gradebook has."""
    return list(dict.fromkeys([*site().course.names(), *numbers_by_name(book())]))


def _title(name: str) -> str:
    if name in numbers_by_name(book()):
        return get_setup(book(), name).spec.title
    with suppress(UserError):
        return read_manifest(site().course.root / SOLUTIONS / name / MANIFEST).title
    return name


def _summary(name: str) -> dict[str, Any]:
    """Gather what both pages say of an assignment, which the gradebook may not have yet."""
    grades = grades_of(name) if name in numbers_by_name(book()) else None
    lines = lines_of(grades) if grades else []
    published = bool(grades and is_published(book(), grades.number))
    deadline = grades and due(grades.policy, "")
    return {
        "name": name,
        "title": _title(name),
        "grades": grades,
        "state": grades.state if grades else "",
        "deadline": deadline.astimezone(grades.policy.zone) if grades and deadline else None,
        "lines": lines,
        "handed_in": sum(line.handed_in for line in lines),
        "requests": sum(line.requests for line in lines),
        "published": published,
        "found": publish.preview(grades) if grades else None,
    }


@routes.get("/")
def assignments() -> Page:
    return render(
        "course/assignments.html",
        rows=list(map(_summary, _names())),
        has_students=bool(members(book())),
        questions=len(open_questions(book())),
        problems=runs.problems(book()),
    )


@routes.route("/<name>/", methods=["GET", "POST"])
def assignment(name: str) -> Page:
    if name not in (*numbers_by_name(book()), *site().course.folder_names()):
        abort(404)
    response = act(
        open=lambda: queue_opening(*_place(), name, again="again" in request.form),
        close=lambda: opening.close(grades_of(name), SITE),
        publish=lambda: publish_now(grades_of(name)),
        withdraw=lambda: publish.withdraw(grades_of(name), SITE),
        deadline=partial(_set_deadline, name),
        feedback=partial(_set_feedback, name),
        extend=partial(_extend, name),
        grade=partial(_grade, name),
        export=partial(export, name),
    )
    if response:
        return response
    summary = _summary(name)
    grades = summary["grades"]
    return render(
        "course/assignment.html",
        **summary,
        jobs=jobs.recent(book(), name),
        once_closed=who_can_hand_in(grades) if grades else "",
        has_begun=bool(grades and counts(grades)),
        opens_again=opening.would_open_again(*_place(), name),
        grader_changed=bool(grades and summary["handed_in"] and grader_changed(grades)),
        outdated=sum(len(line.outdated) for line in summary["lines"]),
        zones=sorted(_zones()),
        feedback=_feedback(name, grades),
    )


@cache
def _zones() -> set[str]:
    return available_timezones()


def _set_deadline(name: str) -> str:
    text = typed("deadline").replace("T", " ")
    time = to_the_end_of_the_day(parse_time(text), text)
    set_rules(*_place(), name, deadline=time, timezone=typed("zone"))
    return "The deadline is saved in the policy."


def _setup(name: str) -> Setup:
    """An assignment has a policy before the gradebook has the assignment."""
    if name in numbers_by_name(book()):
        return get_setup(book(), name)
    assignment = site().assignment(name)
    return Setup(assignment.spec, assignment.questions, bundle="")


def _feedback(name: str, grades: AssignmentGrades | None) -> str:
    """Tell what a check shows, or nothing if the assignment has no checks or cannot be read."""
    with suppress(UserError):
        if not site().assignment(name).is_imported:
            place = (book(), site().out, site().course)
            return grades.policy.feedback if grades else feedback_of(*place, _setup(name))
    return ""


def _set_feedback(name: str) -> str:
    if (feedback := typed("feedback")) not in (PUBLIC, FULL):
        abort(400)
    set_rules(*_place(), name, feedback=feedback)
    return "It is saved in the policy, and holds from the next check on."


def _extend(name: str) -> str:
    """Grant an extension by id, which reaches a student who joined late and has no page yet."""
    grades = grades_of(name)
    entry = marks.extension(grades, chosen_student(), typed("until"), "")
    on_site.enter_on_site(grades, [entry])
    said = f"{entry.student} has the extension."
    return " ".join(filter(None, [said, entry.remark, entry.warning]))


def _grade(name: str) -> None:
    folder = incoming_folder(site().out)
    for part in ("download", "roster"):
        save_upload(part, folder / part)
    queue_grading(book(), name, folder, explain="explain" in request.form)

"""The instructor's pages for running assignments: opening, grading, publishing and exporting."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from flask import Blueprint, abort, request

from ..course import Course
from ..errors import UserError
from ..gradebook.grades.late_policy import FULL, PUBLIC
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.changes import SITE
from ..gradebook.store.database import Book
from ..workflows.grading.grade import grader_changed
from ..workflows.marking import marks, on_site
from ..workflows.site import opening, publish
from ..workflows.site.queueing import incoming_folder, queue_grading, queue_opening, queue_release
from ..workflows.site.set_policy import set_rules
from .exports import export
from .listed import Listed, everything_listed
from .pages import Page, act, render, save_upload, typed
from .publishing import publish_now
from .site import book, grades_of, site
from .student_field import chosen_student
from .today import needs

routes = Blueprint("course", __name__, url_prefix="/course")


def _place() -> tuple[Book, Path, Course]:
    return book(), site().out, site().course


@routes.get("/")
def assignments() -> Page:
    listed = everything_listed()
    return render("course/assignments.html", listed=listed, needs=needs(listed))


@routes.route("/<name>/", methods=["GET", "POST"])
def assignment(name: str) -> Page:
    if name not in (*numbers_by_name(book()), *site().course.folder_names()):
        abort(404)
    response = act(
        open=lambda: queue_opening(*_place(), name, again="again" in request.form),
        release=lambda: queue_release(book(), name),
        close=lambda: opening.close(grades_of(name), SITE),
        publish=lambda: publish_now(grades_of(name)),
        withdraw=lambda: publish.withdraw(grades_of(name), SITE),
        feedback=partial(_set_feedback, name),
        extend=partial(_extend, name),
        grade=partial(_grade, name),
        export=partial(export, name),
    )
    if response:
        return response
    listed = Listed(name)
    grades = listed.grades
    return render(
        "course/assignment.html",
        name=name,
        listed=listed,
        grades=grades,
        opens_again=opening.would_open_again(*_place(), name),
        grader_changed=bool(grades and listed.handed_in and grader_changed(grades)),
        outdated=sum(len(line.outdated) for line in listed.lines),
        has_checks=_has_checks(name),
    )


def _has_checks(name: str) -> bool:
    with suppress(UserError):
        return not site().assignment(name).is_imported
    return False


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

"""The instructor's pages that list the assignments, and that manage one."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from flask import Blueprint, abort, request

from ..course import Course
from ..errors import UserError
from ..gradebook.grades.late_policy import FULL, PUBLIC
from ..gradebook.store.assignments import REMOVED, numbers_by_name
from ..gradebook.store.attempts import has_work
from ..gradebook.store.changes import SITE
from ..gradebook.store.database import Book
from ..gradebook.store.variants import draw_of
from ..workflows.grading.versions import grader_changed
from ..workflows.marking import marks, on_site
from ..workflows.site import opening, publish, removing, renaming
from ..workflows.site.course_settings import LONGEST_TITLE
from ..workflows.site.hidden_inputs import show_hidden_inputs
from ..workflows.site.queueing import (
    incoming_folder,
    queue_grading,
    queue_opening,
    queue_redraw,
    queue_release,
)
from ..workflows.site.set_policy import set_rules
from .exports import export
from .form_files import save_upload
from .listed import Listed, everything_listed
from .pages import Page, act, at_field, go_to, render, tell, typed
from .publishing import publish_now
from .sheets import blank_sheet, enter_sheet
from .site import book, grades_of, site
from .student_field import chosen_student
from .today import needs

routes = Blueprint("course", __name__, url_prefix="/course")


def _place() -> tuple[Book, Path, Course]:
    return book(), site().out, site().course


@routes.route("/", methods=["GET", "POST"])
def assignments() -> Page:
    if response := act(restore=_bring_back):
        return response
    listed = everything_listed()
    removed = removing.removed(book(), site().course)
    return render("course/assignments.html", listed=listed, needs=needs(listed), removed=removed)


def _bring_back() -> Page:
    name = typed("kept").partition(REMOVED)[0]
    removing.bring_back(*_place(), typed("kept"), name)
    tell(f"{name} is back.")
    return go_to(".assignment", name=name)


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
        sheet=lambda: enter_sheet(grades_of(name)),
        hidden=partial(_show_hidden, name),
        redraw=lambda: queue_redraw(book(), name),
        title=partial(_set_title, name),
        rename=partial(_rename, name),
        remove=partial(_remove, name),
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
        may_redraw=draw_of(book(), name) and not (grades and has_work(book(), grades.number)),
        has_folder=name in site().course.folder_names(),
        name_stays=renaming.why_name_stays(*_place(), name),
        longest_title=LONGEST_TITLE,
    )


@routes.get("/<name>/marks.csv")
def blank_marks(name: str) -> Page:
    return blank_sheet(grades_of(name))


def _show_hidden(name: str) -> str:
    show_hidden_inputs(grades_of(name), "shown" in request.form)
    return "It is saved, and holds for students once you next publish."


def _set_title(name: str) -> str:
    with at_field("title"):
        return renaming.set_title(*_place(), name, typed("title"))


def _rename(name: str) -> Page:
    with at_field("new_name"):
        if (new := typed("new_name")) == name:
            return "Nothing changed."
        renaming.set_name(*_place(), name, new)
    tell(f"{name} is now {new}.")
    return go_to(".assignment", name=new)


def _remove(name: str) -> Page:
    tell(removing.remove_from_course(*_place(), name))
    return go_to(".assignments")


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

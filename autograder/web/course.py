"""The instructor's pages for running assignments: opening, grading, publishing and exporting."""

import os
import shutil
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from zoneinfo import available_timezones

from flask import Blueprint, abort, make_response, request, send_from_directory
from werkzeug import Response

from ..course.config import MANIFEST, read_manifest
from ..course.course import SOLUTIONS
from ..engine.confinement.isolation import LEVELS
from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.late_policy import due
from ..gradebook.people.class_list import members
from ..gradebook.people.students import Student
from ..gradebook.site import jobs, states
from ..gradebook.store.assignments import get_setup, numbers_by_name
from ..gradebook.store.results import works_to_grade
from ..intake.cell_values import parse_time
from ..workflows.grading.export import GRADE_TARGETS, SHEET_TARGETS, ExportRequest
from ..workflows.marking import marks, on_site, regrades, to_mark
from ..workflows.site import access
from ..workflows.site.deadline import set_deadline
from ..workflows.site.queueing import (
    incoming_folder,
    queue_grading,
    queue_opening,
)
from .pages import Page, act, render, save_upload, typed
from .site import book, grades_of, site

routes = Blueprint("course", __name__, url_prefix="/course")

_KEPT_EXPORTS = 10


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
    students = grades.students() if grades else []
    deadline = grades and due(grades.policy, "")
    return {
        "name": name,
        "title": _title(name),
        "grades": grades,
        "state": states.state_of(book(), grades.number) if grades else "",
        "deadline": deadline.astimezone(grades.policy.zone) if grades and deadline else None,
        "students": students,
        "handed_in": sum(bool(student.attempts) for student in students),
        "requests": sum(not each.answer for s in students for each in regrades.regrades(s)),
    }


@routes.get("/")
def assignments() -> Page:
    return render(
        "course/assignments.html",
        rows=list(map(_summary, _names())),
        has_students=bool(members(book())),
        failed=jobs.failed_updates(book()),
    )


@routes.route("/<name>/", methods=["GET", "POST"])
def assignment(name: str) -> Page:
    if name not in (*numbers_by_name(book()), *site().course.folder_names()):
        abort(404)
    response = act(
        open=lambda: queue_opening(book(), name),
        close=partial(_close, name),
        publish=partial(_publish, name),
        deadline=partial(_set_deadline, name),
        extend=partial(_extend, name),
        grade=partial(_grade, name),
        export=partial(_export, name),
    )
    if response:
        return response
    summary = _summary(name)
    grades = summary["grades"]
    students = summary["students"]
    ungraded = works_to_grade(book(), grades.number, grades.setup.bundle, LEVELS) if grades else []
    return render(
        "course/assignment.html",
        **summary,
        jobs=jobs.recent(book(), name),
        unmarked=_unmarked(grades, students) if grades else 0,
        ungraded=len(ungraded),
        outdated=sum(len(to_mark.outdated_points(grades, each)) for each in students),
        zones=sorted(_zones()),
    )


def _unmarked(grades: AssignmentGrades, students: list[Student]) -> int:
    handed_in = [student for student in students if student.attempts]
    return sum(len(handed_in) - done for done in to_mark.count_marked(grades, handed_in).values())


@cache
def _zones() -> set[str]:
    return available_timezones()


def _close(name: str) -> str:
    access.close(grades_of(name))
    return "Students can hand in only under an extension, and cannot see their grades."


def _publish(name: str) -> str:
    access.publish(grades_of(name))
    return "Students can read their feedback now, unless an extension still lets them hand in."


def _set_deadline(name: str) -> str:
    time = parse_time(typed("deadline").replace("T", " "))
    # A deadline of 23:59 includes that minute, as a date alone does in the policy.
    time = time.replace(second=59) if (time.hour, time.minute) == (23, 59) else time
    set_deadline(grades_of(name), time, typed("zone"))
    return "The deadline is saved in the policy."


def _extend(name: str) -> str:
    """Grant an extension by id, which reaches a student who joined late and has no page yet."""
    grades = grades_of(name)
    entry = marks.extension(grades, typed("student"), typed("until"), "")
    on_site.enter_on_site(grades, [entry])
    return f"{entry.student.name or entry.student.id} has the extension."


def _grade(name: str) -> None:
    folder = incoming_folder(site().out)
    for part in ("download", "roster"):
        save_upload(part, folder / part)
    queue_grading(book(), name, folder, explain="explain" in request.form)


def _export(name: str) -> Response:
    """Export into a folder of its own, so that a download is never an earlier export's."""
    target = typed("target")
    said = list[str]()
    if target not in GRADE_TARGETS:
        abort(400)
    for old in sorted(site().scratch.iterdir(), key=os.path.getmtime)[:-_KEPT_EXPORTS]:
        shutil.rmtree(old, ignore_errors=True)
    folder = Path(mkdtemp(dir=site().scratch))
    sheet = save_upload("sheet", folder / "sheet") if target in SHEET_TARGETS else None
    if not sheet and target in ("moodle", "brightspace"):
        raise UserError(f"{target.title()} takes back only its own sheet. Choose that file too.")
    column = typed("column") if sheet else ""
    asked = ExportRequest(
        name=name,
        out=site().out,
        course=site().course.root,
        tell=said.append,
        output=folder,
        sheet=sheet,
        column=column or None,
    )
    problem = ""
    try:
        GRADE_TARGETS[target](asked)
    except UserError as error:  # After a grader fault, the file is written all the same.
        problem = str(error).replace(f"{folder / 'sheet'}{os.sep}", "")
    if not (files := sorted(path.name for path in folder.iterdir() if path.is_file())):
        raise UserError(problem)
    lines = [line.replace(f"{folder}{os.sep}", "") for line in said]
    values = {"folder": folder.name, "files": files, "said": lines, "problem": problem}
    return make_response(render("course/export.html", name=name, title=_title(name), **values))


@routes.get("/exports/<folder>/<file>")
def exported(folder: str, file: str) -> Page:
    return send_from_directory(site().scratch, f"{folder}/{file}", as_attachment=True)

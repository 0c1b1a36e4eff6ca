"""The marker's view of one student's code and files, with comments on single lines."""

from flask import Blueprint, abort, request

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.line_comments import line_comments
from ..gradebook.grades.scoring import ScoredAttempt
from ..gradebook.people.students import Student
from ..gradebook.store.attempts import all_files
from ..gradebook.store.entries import LineNote
from ..gradebook.store.stored_files import get_code
from ..reading.code_blocks import MOST_LINES, definition
from ..reports.feedback_page import section_of
from ..result import Location, Result
from ..text import printable
from ..workflows.grading.history import value_of
from ..workflows.marking.on_site import add_on_site, save_mark, version
from ..workflows.marking.to_read import listing_of
from .downloads import send_own_file, send_part
from .labels import as_markers_see, file_labels, label_of, student_with
from .pages import Page, act, go_to, hidden_number, render, typed
from .site import book, grades_of

routes = Blueprint("code", __name__, url_prefix="/mark/<name>/work/<key>")


def _scored(grades: AssignmentGrades, student: Student, attempt: int) -> ScoredAttempt:
    return next((each for each in grades.scored(student) if each.id == attempt), None) or abort(404)


@routes.get("/")
def latest(name: str, key: str) -> Page:
    grades = grades_of(name)
    attempt = grades.counted(student_with(grades, key)).id
    return go_to(".listing", name=name, key=key, attempt=attempt)


@routes.route("/<int:attempt>/", methods=["GET", "POST"])
def listing(name: str, key: str, attempt: int) -> Page:
    grades = grades_of(name)
    student = student_with(grades, key)
    scored = _scored(grades, student, attempt)
    shown = scored.attempt
    assert shown
    code = listing_of(grades, shown)
    lines = [line for block in code for line in block.lines()]

    def comment() -> Page:
        if (place := hidden_number("line")) >= len(lines):
            abort(400)
        location = lines[place][0]
        note = LineNote(
            identity=shown.sender,
            attempt=attempt,
            file=location.file,
            cell=location.cell,
            line=location.line,
            code=location.text,
            comment=printable(typed("comment")),
        )
        add_on_site(grades, note)
        return go_to(".listing", name=name, key=key, attempt=attempt, _anchor=f"line-{place}")

    def set_points() -> str:
        if (item := typed("item")) not in (each.name for each in grades.setup.spec.exercises):
            abort(400)
        given = typed("points")
        seen = hidden_number("seen")
        save_mark(grades, student.person, attempt, item, given, typed("reason"), seen)
        return f"The mark for {item} is saved."

    if response := act(comment=comment, points=set_points):
        return response
    files = file_labels(all_files(book(), shown))
    result = as_markers_see(scored.result, shown)
    places = {_place(location): place for place, (location, _) in enumerate(lines)}
    starts = {each.name: definition(code, each.name) for each in grades.setup.spec.exercises}
    return render(
        "marking/code.html",
        name=name,
        setup=grades.setup,
        key=key,
        attempt=attempt,
        label=label_of(student),
        files=files,
        lines=lines,
        most_lines=MOST_LINES,
        starts={n: places[b.file, b.cell, b.line] for n, b in starts.items() if b},
        suspects={places.get(_place(each)) for each in _suspects(scored.result)},
        comments=[each for each in line_comments(student, shown) if not each.other_work],
        scored=scored,
        value_of=value_of,
        versions={name: version(student, name) for name in starts},
        chosen=request.values.get("line", type=int),
        result=result,
        sections=[section_of(each) for each in result.exercises if each.tests],
    )


def _place(location: Location) -> tuple[str, int | None, int]:
    return location.file, location.cell, location.line


def _suspects(result: Result) -> list[Location]:
    found = (exercise.suspect for exercise in result.exercises if exercise.suspect)
    return [location for suspect in found for location in (suspect.location, *suspect.others)]


@routes.get("/<int:attempt>/<int:place>")
def file(name: str, key: str, attempt: int, place: int) -> Page:
    grades = grades_of(name)
    found = _scored(grades, student_with(grades, key), attempt).attempt
    assert found
    return send_own_file(found, place, for_marker=True)


@routes.get("/<int:attempt>/answers/<question>/<int:position>")
def part(name: str, key: str, attempt: int, question: str, position: int) -> Page:
    grades = grades_of(name)
    _scored(grades, student_with(grades, key), attempt)
    return send_part(attempt, question, position)

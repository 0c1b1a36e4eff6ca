"""The marker's view of one student's code and files, with comments on single lines."""

from flask import Blueprint, abort, request

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.line_comments import comment_entry, line_comments
from ..gradebook.grades.scoring import ScoredAttempt, counted
from ..gradebook.people.students import Student
from ..gradebook.store.attempts import whole_work
from ..reports.code_blocks import MOST_LINES, blocks, definition
from ..reports.feedback_page import section_of
from ..result import Location, Result
from ..text import printable
from ..workflows.marking.marks import marked_identity
from ..workflows.marking.on_site import add_on_site, save_mark, version
from .labels import file_labels, label_of, student_with, with_labels
from .pages import Page, act, go_to, hidden_number, render, send_own_file, typed
from .site import grades_of

routes = Blueprint("code", __name__, url_prefix="/mark/<name>/work/<key>")


def _scored(grades: AssignmentGrades, student: Student, attempt: int) -> ScoredAttempt:
    return next((each for each in grades.scored(student) if each.id == attempt), None) or abort(404)


@routes.get("/")
def latest(name: str, key: str) -> Page:
    grades = grades_of(name)
    attempt = counted(grades.policy, grades.scored(student_with(grades, key))).id
    return go_to(".listing", name=name, key=key, attempt=attempt)


@routes.route("/<int:attempt>/", methods=["GET", "POST"])
def listing(name: str, key: str, attempt: int) -> Page:
    grades = grades_of(name)
    student = student_with(grades, key)
    scored = _scored(grades, student, attempt)
    assert scored.attempt
    work = whole_work(grades.book, scored.attempt)
    code = blocks(work.files)
    identity = marked_identity(grades, student, scored.attempt.sender)
    lines = [line for block in code for line in block.lines()]

    def comment() -> Page:
        if (place := hidden_number("line")) >= len(lines):
            abort(400)
        text = printable(typed("comment"))
        add_on_site(grades, comment_entry(identity, attempt, lines[place][0], text))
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
    result = with_labels(scored.result, work)
    places = {_place(location): place for place, (location, _) in enumerate(lines)}
    starts = {each.name: definition(code, each.name) for each in grades.setup.spec.exercises}
    return render(
        "marking/code.html",
        name=name,
        setup=grades.setup,
        key=key,
        attempt=attempt,
        label=label_of(grades, student),
        files=file_labels(work),
        lines=lines,
        most_lines=MOST_LINES,
        starts={n: places[b.file, b.cell, b.line] for n, b in starts.items() if b},
        suspects={places.get(_place(each)) for each in _suspects(scored.result)},
        comments=[each for each in line_comments(student, attempt) if not each.other_work],
        marks=scored.marks,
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
    work = whole_work(grades.book, found)
    return send_own_file(work, place, list(file_labels(work).values()))

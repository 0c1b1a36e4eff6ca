"""The marker's view of one student's code and files, with comments on single lines."""

from collections import defaultdict
from typing import Any

from flask import Blueprint, abort, g, request

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.line_comments import LineComment, line_comments
from ..gradebook.grades.scoring import ScoredAttempt
from ..gradebook.people.students import Student
from ..gradebook.store.attempts import all_files
from ..reading.code_blocks import MOST_LINES, definition
from ..reports.feedback_page import section_of
from ..result import Location, Result
from ..text import count
from ..workflows.grading.history import value_of
from ..workflows.marking import on_site
from ..workflows.marking.to_read import graded_part, listing_of
from .downloads import send_own_file, send_part
from .labels import as_markers_see, file_labels, label_of, real_attempt, shown_attempt, student_with
from .pages import Page, act, at_field, go_to, hidden_number, render, tell, typed
from .site import book, grades_of

routes = Blueprint("code", __name__, url_prefix="/mark/<name>/work/<key>")


@routes.url_defaults
def _hide_the_attempt(endpoint: str, values: dict[str, Any]) -> None:
    if values.get("attempt"):
        values["attempt"] = shown_attempt(values["key"], values["attempt"])


@routes.url_value_preprocessor
def _find_the_attempt(endpoint: str | None, values: dict[str, Any] | None) -> None:
    if values and "attempt" in values:
        values["attempt"] = real_attempt(values["key"], values["attempt"])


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
    locations = [location for location, _ in lines]

    def save() -> Page:
        with on_site.all_or_nothing(grades):
            saved = _save_marks(grades, student, attempt)
            if comments := _save_comments(grades, student, attempt, locations):
                saved.append(f"{count(comments, 'comment')} on the code")
        tell(f"Saved: {', '.join(saved)}." if saved else "Nothing has changed.")
        return go_to(".listing", name=name, key=key, attempt=attempt, _anchor=typed("at") or None)

    if response := act(save=save):
        return response
    result = as_markers_see(scored.result, shown)
    places = {_place(location): place for place, location in enumerate(locations)}
    graded = graded_part(code, scored.result)
    exercises = [each.name for each in grades.setup.spec.exercises]
    starts = {item: definition(graded, item) for item in exercises}
    return render(
        "marking/code.html",
        name=name,
        setup=grades.setup,
        key=key,
        attempt=attempt,
        attempts=grades.scored(student),
        counts=grades.counted(student).id,
        label=label_of(student),
        files=file_labels(all_files(book(), shown)),
        graded=scored.result.file if len(graded) < len(code) else "",
        lines=lines,
        most_lines=MOST_LINES,
        starts={n: places[b.file, b.cell, b.line] for n, b in starts.items() if b},
        suspects={places.get(_place(each)) for each in _suspects(scored.result)},
        comments=_by_line(line_comments(student, shown), locations),
        scored=scored,
        value_of=value_of,
        versions={item: on_site.version(student, item) for item in exercises},
        touched=[item for item in exercises if _is_touched(item)],
        chosen=request.args.get("line", type=int),
        result=result,
        sections=[section_of(each) for each in result.exercises if each.name in exercises],
    )


def _is_touched(item: str) -> bool:
    """Tell whether an exercise's fields were changed, or its own button was pressed.

    The button alone confirms points that were set for earlier code.
    """
    fields = (f"points-{item}", f"reason-{item}")
    is_changed = any(_text(field) != _text(f"was-{field}") for field in fields)
    return is_changed or _text("at") == f"exercise-{item}"


def _text(field: str) -> str:
    return request.form.get(field, "").replace("\r\n", "\n").strip()


def _save_marks(grades: AssignmentGrades, student: Student, attempt: int) -> list[str]:
    """Save each exercise's points and comment that were touched, and say what now counts."""
    saved = []
    for item in filter(_is_touched, (each.name for each in grades.setup.spec.exercises)):
        with at_field(f"reason-{item}"):
            comment = typed(f"reason-{item}")
        with at_field(f"points-{item}"):
            given = typed(f"points-{item}")
            seen = hidden_number(f"seen-{item}")
            try:
                on_site.save_mark(grades, student.person, attempt, item, given, comment, seen)
            except on_site.Overtaken:
                g.overtaken = item
                raise
        if given:
            saved.append(f"{given} for {item}")
        elif typed(f"was-points-{item}"):
            saved.append(f"the tests' points for {item}")
        elif comment or typed(f"was-reason-{item}"):
            saved.append(f"the comment on {item}")
    return saved


def _save_comments(
    grades: AssignmentGrades, student: Student, attempt: int, lines: list[Location]
) -> int:
    saved = 0
    for place, line in enumerate(lines):
        field = f"comment-{place}"
        if field in request.form and _text(field) != (seen := _text(f"was-{field}")):
            with at_field(field):
                on_site.save_line_comment(grades, student.person, attempt, line, typed(field), seen)
            saved += 1
    return saved


def _by_line(
    comments: list[LineComment], lines: list[Location]
) -> dict[int | None, list[LineComment]]:
    """Place each comment. One on another attempt goes with its line, if that is unchanged."""
    found = defaultdict(list)
    for each in comments:
        same = [place for place, line in enumerate(lines) if line == each.location]
        same = same or [n for n, line in enumerate(lines) if line.text == each.location.text]
        found[same[0] if len(same) == 1 else None].append(each)
    return dict(found)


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

"""The instructor's pages of outside scores: a sheet, its preview, and one item's scores."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from flask import Blueprint, abort, g, request
from werkzeug import Response

from ..errors import UserError, site_wording
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.sheet_students import whole_class
from ..gradebook.people.persons import STUDENT
from ..gradebook.site.links import MARKER
from ..gradebook.store.assignments import POINTS, REMOVED, get_setup, numbers_by_name, outside_names
from ..gradebook.store.changes import SITE
from ..gradebook.store.states import is_published
from ..intake.score_sheet import UnclearColumn
from ..text import count
from ..workflows.grading.history import value_of
from ..workflows.grading.outside_items import check_name, describe_item, name_for, part_in_the_term
from ..workflows.grading.rename import remove_assignment, rename_assignment
from ..workflows.grading.standings import lines_of
from ..workflows.marking import marks, outside_scores
from ..workflows.marking.on_site import enter_on_site
from ..workflows.marking.outside_scores import BadColumn, Plan, ScoresRequest
from ..workflows.site import publish
from .exports import export
from .form_files import save_upload, without_folder
from .pages import Page, act, at_field, go_to, render, tell, typed
from .scratch import kept_folder, new_folder
from .site import book, grades_of, site, user
from .student_field import chosen_student

routes = Blueprint("scores", __name__, url_prefix="/term")

_SHEETS = "scores"
_ASKED = "asked.json"
# An item of outside scores has no work, so of an assignment's pages it has only these.
_SHARED_PAGES = ("scores.", "publishing.", "exports.", "lms.", "grades.changes")


def divert() -> Response | None:
    """Lead from a page that an item of outside scores lacks to the page that has its scores."""
    name = (request.view_args or {}).get("name")
    if name is None or name not in outside_names(book()):
        return None
    g.is_outside = True
    if (request.endpoint or "").startswith(_SHARED_PAGES):
        return None
    if user().role == STUDENT and grades_of(name).state:
        return go_to("own_term.standing")
    return abort(404) if user().role in (STUDENT, MARKER) else go_to("scores.item", name=name)


@routes.route("/scores/", methods=["GET", "POST"])
def items() -> Page:
    def add() -> Response:
        with at_field("title"):
            name = name_for(typed("title"))
            check_name(book(), site().course, name)
        return _keep_sheet(name, title=typed("title"), out_of=typed("out_of"))

    def restore() -> Response:
        name = _removed().get(typed("kept")) or abort(409, "Those scores are back already.")
        rename_assignment(book(), site().out, site().course, typed("kept"), name)
        return go_to(".item", name=name)

    if response := act(add=add, restore=restore):
        return response
    rows = [_summary(grades_of(name)) for name in outside_names(book())]
    return render("scores/items.html", rows=rows, removed=_removed())


def _removed() -> dict[str, str]:
    """Give the name that each removed item had, by that under which it is kept."""
    kept = (name for name in numbers_by_name(book(), removed=True) if REMOVED in name)
    setups = (get_setup(book(), name, removed=True) for name in kept)
    return {each.name: each.name.partition(REMOVED)[0] for each in setups if each.is_outside}


def _summary(grades: AssignmentGrades) -> dict[str, Any]:
    lines = lines_of(grades)
    finals = [line.final for line in lines if line.final is not None]
    return {
        "grades": grades,
        "scored": len(finals),
        "excused": sum(line.status == "excused" for line in lines),
        "median": statistics.median(finals) if finals else None,
        "published": is_published(book(), grades.number),
        "found": publish.preview(grades),
    }


def _keep_sheet(name: str, title: str = "", out_of: str = "") -> Response:
    """Keep the form's sheet for its preview. One that no column can mend is refused at once."""
    folder = new_folder(_SHEETS)
    if (sheet := save_upload("sheet", folder / "sheet")) is None:
        raise UserError("Choose the sheet that has the scores.")
    asked = ScoresRequest(name=name, sheet=sheet, out_of=out_of, title=title)
    shown = _previewed(asked)
    if shown.problem and not shown.choices[1:]:
        raise UserError(shown.problem)
    text = json.dumps(vars(asked) | {"sheet": sheet.name})
    (folder / _ASKED).write_text(text, encoding="utf-8")
    return go_to(".preview", folder=folder.name)


@dataclass(frozen=True)
class _Previewed:
    """What a sheet would do, or why it cannot be entered, and the columns to choose from."""

    plan: Plan | None = None
    problem: str = ""
    choices: Sequence[str] = ()


def _previewed(asked: ScoresRequest) -> _Previewed:
    try:
        plan = outside_scores.preview(book(), site().out, site().course, asked)
    except UnclearColumn as error:
        return _Previewed(choices=error.choices)
    except UserError as error:
        choices = error.choices if isinstance(error, BadColumn) else ()
        problem = without_folder(site_wording(error), asked.sheet.parent)
        return _Previewed(problem=problem, choices=choices)
    return _Previewed(plan=plan, choices=plan.sheet.choices)


@routes.route("/sheets/<folder>", methods=["GET", "POST"])
def preview(folder: str) -> Page:
    kept = kept_folder(_SHEETS, folder, _ASKED, "That sheet is no longer kept. Give it again.")
    values = json.loads((kept / _ASKED).read_text(encoding="utf-8"))
    asked = ScoresRequest(**values | {"sheet": kept / "sheet" / values["sheet"]})
    asked = replace(asked, column=request.values.get("column", ""))

    def confirm() -> Response:
        seen = typed("seen") or abort(400)
        plan, change = outside_scores.enter_scores(book(), site().out, site().course, asked, seen)
        entered = f"Entered {count(len(plan.changing), 'score')} as change {change}."
        tell(f"{entered} Students see them once you publish." if change else "Nothing was new.")
        return go_to(".item", name=asked.name)

    if response := act(confirm=confirm):
        return response
    shown = _previewed(asked)
    g.error = shown.problem or g.get("error")
    return render("scores/preview.html", asked=asked, plan=shown.plan, choices=shown.choices)


@routes.route("/scores/<name>/", methods=["GET", "POST"])
def item(name: str) -> Page:
    grades = grades_of(name) if name in outside_names(book()) else abort(404)
    response = act(
        correct=partial(_correct, grades),
        sheet=partial(_keep_sheet, name),
        describe=partial(_describe, grades),
        remove=partial(_remove, name),
        withdraw=partial(publish.withdraw, grades, SITE),
        export=partial(export, name),
    )
    if response:
        return response
    students = [(each, grades.counted(each).marks.get(POINTS)) for each in whole_class(grades)]
    return render(
        "scores/item.html",
        name=name,
        **_summary(grades),
        part=part_in_the_term(grades),
        students=students,
        value_of=value_of,
    )


def _correct(grades: AssignmentGrades) -> str:
    with at_field("student"):
        student = grades.find(chosen_student())
    with at_field("points"):
        bonus = "bonus" in request.form
        entry = marks.mark(
            grades, student.id, POINTS, typed("points"), typed("comment"), bonus=bonus
        )
    if not enter_on_site(grades, [entry]):
        return "Nothing changed."
    return f"The score of {student} is saved. They see it once you publish."


def _describe(grades: AssignmentGrades) -> Response:
    name = typed("new_name") or grades.setup.name
    if name != grades.setup.name:
        check_name(book(), site().course, name, in_place_of=grades.setup.name)
    said = describe_item(grades, typed("title"), typed("out_of"), SITE)
    if name != grades.setup.name:
        rename_assignment(book(), site().out, site().course, grades.setup.name, name)
        said.append(f"Its name is {name}.")
    tell(" ".join(said) or "Nothing changed.")
    return go_to(".item", name=name)


def _remove(name: str) -> Response:
    remove_assignment(book(), site().out, name)
    tell(f"{name} no longer counts, and students do not see it. You can bring it back below.")
    return go_to(".items")

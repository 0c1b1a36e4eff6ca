"""The instructor's page for an assignment's teams."""

import json
from dataclasses import asdict, replace

from flask import Blueprint, g, request
from werkzeug import Response

from ..errors import UserError, site_wording
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.people.seats import has_teams
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.changes import SITE
from ..workflows.site.teams import by_staff, wishes
from ..workflows.site.teams.listing import everyone, teams_of, without_team
from ..workflows.site.teams.wishes import Wishes
from .form_files import chosen_file, without_folder
from .pages import Page, act, go_to, hidden_number, render, templates, typed
from .scratch import kept_folder, new_folder
from .site import book, grades_of
from .student_field import chosen_student

routes = Blueprint("teams", __name__, url_prefix="/course")

_PREVIEWS = "teams"


def _has_tab(name: str) -> bool:
    number = numbers_by_name(book()).get(name) if "book" in g else None
    try:
        return bool(number and (has_teams(book(), number) or grades_of(name).policy.team_size > 1))
    except (UserError, OSError):  # The page may be the one that says so.
        return False


@routes.record_once
def _offer_to_templates(_: object) -> None:
    templates().globals["has_teams_tab"] = _has_tab


@routes.route("/<name>/teams", methods=["GET", "POST"])
def teams(name: str) -> Page:
    grades = grades_of(name)

    def move() -> Page:
        if not typed("team"):
            raise UserError("Give the name of the team. It may be a new one.")
        return _do_or_ask(grades, wishes.for_one(grades, chosen_student(), typed("team")))

    def reuse() -> Page:
        return _ask(grades, wishes.from_assignment(grades, grades_of(typed("other"))))

    response = act(
        sheet=lambda: _ask(grades, _from_sheet(grades)),
        reuse=reuse,
        move=move,
        remove=lambda: _do_or_ask(grades, Wishes({hidden_number("student"): ""})),
        apply=lambda: by_staff.apply(grades, _waiting(grades), SITE, typed("seen") or "-").said,
    )
    return response or _page(grades)


def _from_sheet(grades: AssignmentGrades) -> Wishes:
    with chosen_file("sheet", "Choose the sheet's file, as CSV or a workbook.") as path:
        found = wishes.from_sheet(grades, path)
    return replace(found, notices=[without_folder(each, path.parent) for each in found.notices])


def _do_or_ask(grades: AssignmentGrades, wished: Wishes) -> Page:
    """A move that touches nobody's work needs no second press."""
    outcome = by_staff.preview(grades, wished)
    if outcome.effects:
        return _ask(grades, wished)
    done = by_staff.apply(grades, wished, SITE, outcome.token)
    return " ".join(done.moves) or done.said


def _ask(grades: AssignmentGrades, wished: Wishes) -> Response:
    folder = new_folder(_PREVIEWS)
    (folder / _file_of(grades)).write_text(json.dumps(asdict(wished)), encoding="utf-8")
    return go_to(".teams", name=grades.setup.name, preview=folder.name)


def _file_of(grades: AssignmentGrades) -> str:
    return f"{grades.number}.json"


def _waiting(grades: AssignmentGrades) -> Wishes:
    token = request.values.get("preview", "")
    file = _file_of(grades)
    folder = kept_folder(_PREVIEWS, token, file, "That preview is no longer kept. Start again.")
    kept = json.loads((folder / file).read_text(encoding="utf-8"))
    by_person = {int(person): team for person, team in kept["teams"].items()}
    return Wishes(by_person, kept["source"], kept["notices"])


def _page(grades: AssignmentGrades) -> str:
    wished = None
    outcome = None
    if "preview" in request.values:
        try:
            wished = _waiting(grades)
            outcome = by_staff.preview(grades, wished)
        except UserError as error:
            g.error = site_wording(error)
    students = everyone(grades)
    others = numbers_by_name(book()).items()
    return render(
        "teams/staff.html",
        name=grades.setup.name,
        grades=grades,
        teams=teams_of(grades, students),
        alone=without_team(students),
        others=[name for name, n in others if n != grades.number and has_teams(book(), n)],
        wished=wished,
        outcome=outcome,
    )

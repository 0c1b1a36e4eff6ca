"""The instructor's pages for backups, for erasing a student, and for starting the next term."""

import io

from flask import Blueprint, abort, current_app, request, send_file
from werkzeug import Response

from ..errors import UserError, site_wording
from ..gradebook.erasure.whom import NoSuchStudent, find_whom
from ..workflows.site.life import daily, erase, next_term
from ..workflows.site.life.archive import megabytes
from .pages import Page, act, go_to, render, tell, typed
from .site import book, site, user

routes = Blueprint("life", __name__, url_prefix="/settings")

ERASING = ("life.erasure", "life.confirm_erasure")
"""The pages whose forms wait for all others, and so must not count among those."""


@routes.route("/backups", methods=["GET", "POST"])
def backups() -> Page:
    out = site().out

    def delete() -> str:
        daily.delete_backup(out, typed("backup"))
        return "That backup is deleted."

    return act(back_up=lambda: daily.ask_for_backup(out), delete=delete) or render(
        "course/backups.html",
        is_asked_for=daily.is_asked_for(out),
        backups=daily.kept_backups(out),
        problem=daily.backup_problem(out),
        days=daily.DAYS_KEPT,
        newest=daily.NEWEST_KEPT,
        megabytes=megabytes,
    )


@routes.get("/backups/<file>")
def backup(file: str) -> Page:
    for kept in daily.kept_backups(site().out):
        if kept.path.name == file:
            return send_file(kept.path.resolve(), "application/zip", as_attachment=True)
    abort(404)


@routes.route("/next-term", methods=["GET", "POST"])
def next_terms_course() -> Page:
    where = (book(), site().course, site().out)

    def planned() -> next_term.NextTerm:
        given = request.values
        weeks = given.get("weeks", "").strip()
        if weeks and not (weeks.isdecimal() and len(weeks) < 9):
            raise UserError("Write the number of weeks as a whole number, such as 52.")
        day = next_term.read_day(given.get("first_day", ""))
        return next_term.plan_next_term(*where, day, int(weeks) if weeks else None)

    def look() -> Response:
        planned()
        asked = {name: typed(name) or None for name in ("first_day", "weeks")}
        return go_to("life.next_terms_course", look="yes", **asked)

    if response := act(look=look):
        return response
    plan = None
    first = None
    problem = ""
    try:
        first = next_term.first_date(*where)
        plan = planned() if "look" in request.args and request.method == "GET" else None
    except UserError as error:
        problem = site_wording(error)
    if plan and "download" in request.args:
        packed = io.BytesIO(plan.packed())
        return send_file(packed, as_attachment=True, download_name="backup-next-term.zip")
    return render("course/next_term.html", first=first, plan=plan, problem=problem)


def _last_erasures() -> dict[int, erase.Survey]:
    """Return what each instructor's last erasure left. It names files, so it is never stored."""
    found: dict[int, erase.Survey] = current_app.extensions.setdefault("erasures", {})
    return found


@routes.route("/erase", methods=["GET", "POST"])
def erasure() -> Page:
    def find() -> Response:
        identity = find_whom(book(), typed("student")).identity
        return go_to("life.confirm_erasure", identity=identity)

    def finish() -> str:
        erase.finish_erasure(book(), site().course, site().out)
        return "The erasure is finished."

    done = _last_erasures().get(user().person) if "done" in request.args else None
    return act(find=find, finish=finish) or render(
        "course/erase.html", found=None, done=done, problem=erase.erasure_problem(book())
    )


@routes.route("/erase/<int:identity>", methods=["GET", "POST"])
def confirm_erasure(identity: int) -> Page:
    asked = (book(), site().course, site().out, f"@{identity}")
    try:
        own_id = find_whom(book(), f"@{identity}").named.id
    except NoSuchStudent:
        tell("The gradebook does not have that student any more.")
        return go_to("life.erasure")

    def confirm() -> Response:
        if typed("id") != own_id:
            raise UserError(f"Nothing was erased. To confirm, type {own_id} exactly.")
        _last_erasures()[user().person] = erase.erase(*asked)
        return go_to("life.erasure", done="yes")

    if response := act(erase=confirm):
        return response
    try:
        return render("course/erase.html", found=erase.survey(*asked), done=None, problem="")
    except NoSuchStudent:  # The rows are gone, and something held up the rest.
        problem = erase.erasure_problem(book())
        return render("course/erase.html", found=None, done=None, problem=problem)

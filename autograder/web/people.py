"""The instructor's page for the roster, and for everyone's sign-in links."""

from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, abort, g, make_response
from werkzeug import Response

from ..errors import UserError
from ..gradebook.people.class_list import Member, members
from ..gradebook.site import links
from ..gradebook.site.links import INSTRUCTOR, MARKER
from ..text import count
from ..workflows.grading.people import doubts
from ..workflows.site import invite
from .pages import Page, act, hidden_number, render, save_upload, typed
from .site import book

routes = Blueprint("people", __name__)


@routes.route("/people", methods=["GET", "POST"])
def people() -> Page:
    response = act(
        roster=_load_roster,
        invite_all=_invite_all,
        reissue=_reissue,
        revoke=_revoke,
        invite_staff=_invite_staff,
        revoke_staff=_revoke_staff,
    )
    return response or _page()


def _page(new: list[str] | None = None) -> str:
    """Render the page. `new` is the row of a link that was just made, and is shown this once."""
    holders = links.holders(book())
    return render(
        "course/people.html",
        students=members(book()),
        former=invite.former_members(book()),
        linked={each.person for each in holders},
        staff=[each for each in holders if each.role in (MARKER, INSTRUCTOR)],
        doubts=doubts(book()),
        new=new,
    )


def _load_roster() -> Page:
    with TemporaryDirectory() as folder:
        if not (path := save_upload("roster", Path(folder))):
            raise UserError("Choose the roster's file, as CSV or a workbook.")
        try:
            roster = invite.load_roster(book(), path)
        except UserError as error:
            raise UserError(str(error).replace(str(path), path.name)) from None
    g.notice = " ".join(
        [f"The roster has {count(len(roster.people), 'student')}.", *roster.notices]
    )
    # A redirect would carry the notices in a cookie, which holds too little of them.
    return make_response(_page()) if roster.notices else g.notice


def _invite_all() -> Response:
    rows = invite.invite_students(book(), invite.chosen_members(book(), []))
    headers = {"Content-Disposition": "attachment; filename=links.csv"}
    return Response("".join(invite.as_csv(rows)), headers=headers, mimetype="text/csv")


def _member() -> Member:
    everyone = members(book()) + invite.former_members(book())
    identity = hidden_number("student")
    return next((each for each in everyone if each.identity == identity), None) or abort(400)


def _reissue() -> Response:
    return make_response(_page(invite.replace_link(book(), _member())))


def _revoke() -> str:
    member = _member()
    invite.revoke_student(book(), member)
    return f"{member.name or member.id} can no longer sign in by a link."


def _invite_staff() -> Response:
    (row,) = invite.invite_staff(book(), typed("name"), typed("role") == INSTRUCTOR)
    return make_response(_page(row))


def _revoke_staff() -> str:
    invite.revoke_staff(book(), typed("staff"))
    return f"{typed('staff')} can no longer sign in."

"""The instructor's page for the roster, for who is who, and for everyone's sign-in links."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, abort, g, make_response
from werkzeug import Response

from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.people.class_list import Member, former_members, members
from ..gradebook.site import links
from ..gradebook.site.links import INSTRUCTOR
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.changes import SITE
from ..workflows.grading import people as who
from ..workflows.site import invite, joiners
from .pages import Page, act, hidden_number, render, save_upload, typed
from .site import book, grades_of

routes = Blueprint("people", __name__)


@routes.route("/people", methods=["GET", "POST"])
def people() -> Page:
    response = act(
        roster=_propose_roster,
        apply=lambda: who.apply_roster(book(), hidden_number("roster")),
        discard=partial(who.discard_roster, book()),
        take_back=lambda: who.take_back_roster(book(), hidden_number("roster"))[1],
        link=lambda: who.link(book(), *_pair()),
        separate=lambda: who.separate(book(), *_pair()),
        undo=lambda: who.undo_decision(book(), hidden_number("decision")),
        excuse=lambda: joiners.excuse(book(), _everything(), _member(), SITE),
        invite_all=_invite_all,
        reissue=_reissue,
        revoke=_revoke,
        invite_staff=_invite_staff,
        revoke_staff=_revoke_staff,
    )
    return response or _page()


def _everything() -> list[AssignmentGrades]:
    return list(map(grades_of, numbers_by_name(book())))


def _page(new: list[str] | None = None) -> str:
    """Render the page. `new` is the row of a link that was just made, and is shown this once."""
    proposed = who.proposed_roster(book())
    doubts = who.doubts(book())
    return render(
        "course/people.html",
        students=members(book()),
        former=former_members(book()),
        linked={each.person for each in links.holders(book())},
        staff=invite.staff(book()),
        roster=who.current_roster(book()),
        proposed=proposed,
        roster_changes=list(who.roster_changes(proposed)) if proposed else [],
        questions=doubts.pop(who.QUESTIONS, []),
        doubts=doubts,
        to_excuse=joiners.to_excuse(book(), _everything()),
        new=new,
    )


def _pair() -> tuple[str, str]:
    return f"@{hidden_number('first')}", f"@{hidden_number('second')}"


def _propose_roster() -> Page:
    """A first roster can displace nobody, so it is applied at once."""
    with TemporaryDirectory() as folder:
        if not (path := save_upload("roster", Path(folder))):
            raise UserError("Choose the roster's file, as CSV or a workbook.")
        try:
            proposed, notices = who.propose_roster(book(), path)
        except UserError as error:
            raise UserError(str(error).replace(str(path), path.name)) from None
    said = "Nothing has changed yet. Read what this roster would change, and then apply it."
    if not (members(book()) or proposed.questions):
        said = who.apply_roster(book(), proposed.id)
    g.notice = " ".join([said, *notices]).replace(str(path), path.name)
    # A redirect would carry the notices in a cookie, which holds too little of them.
    return make_response(_page()) if notices else g.notice


def _invite_all() -> Response:
    rows = invite.invite_students(book(), invite.chosen_members(book(), []), replacing=False)
    headers = {"Content-Disposition": "attachment; filename=links.csv"}
    return Response("".join(invite.as_csv(rows)), headers=headers, mimetype="text/csv")


def _member() -> Member:
    everyone = members(book()) + former_members(book())
    person = hidden_number("student")
    return next((each for each in everyone if each.person == person), None) or abort(400)


def _reissue() -> Response:
    (row,) = invite.invite_students(book(), [_member()], replacing=True)
    return make_response(_page(row))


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

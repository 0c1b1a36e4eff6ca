"""The instructor's page for the roster, for who is who, and for everyone's sign-in links."""

from functools import partial

from flask import Blueprint, abort, g, make_response, request, session
from werkzeug import Response

from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.lti import users
from ..gradebook.people.class_list import Member, leavers_with_links, members
from ..gradebook.people.sections import people_by_section, sections_of_markers
from ..gradebook.site import addresses, links, mail_server
from ..gradebook.site.links import INSTRUCTOR
from ..gradebook.store.assignments import numbers_by_name
from ..gradebook.store.changes import SITE
from ..text import shorten
from ..workflows.grading import people as who
from ..workflows.site import invite, joiners, sections
from ..workflows.site.mail import sending_links
from .form_files import chosen_file, without_folder
from .pages import Page, act, hidden_number, render, typed
from .site import book, grades_of
from .student_field import chosen_student

routes = Blueprint("people", __name__)

_NEW_LINK = "new link"


@routes.route("/people", methods=["GET", "POST"])
def people() -> Page:
    response = act(
        roster=_propose_roster,
        apply=lambda: who.apply_roster(book(), hidden_number("roster")),
        likely=lambda: who.link_likely(book(), hidden_number("roster"), hidden_number("pairs")),
        discard=partial(who.discard_roster, book()),
        take_back=lambda: who.take_back_roster(book(), hidden_number("roster"))[1],
        link=lambda: who.link(book(), *_pair()),
        separate=lambda: who.separate(book(), *_pair()),
        decide=_decide,
        undo=lambda: who.undo_decision(book(), hidden_number("decision")),
        excuse=lambda: joiners.excuse(book(), _everything(), _member(), SITE),
        invite_all=_invite_all,
        mail_all=partial(sending_links.mail_everyone, book()),
        mail=lambda: sending_links.mail_students(book(), [_member()]),
        mail_staff=_mail_staff,
        reissue=_reissue,
        revoke=_revoke,
        invite_staff=_invite_staff,
        revoke_staff=_revoke_staff,
        section=_move_to_section,
        staff_sections=lambda: sections.give_to_marker(book(), typed("staff"), _sections()),
    )
    return response or _page()


def _everything() -> list[AssignmentGrades]:
    return list(map(grades_of, numbers_by_name(book())))


def _page() -> str:
    proposed = who.proposed_roster(book())
    doubts = who.doubts(book())
    return render(
        "course/people.html",
        students=members(book()),
        former=leavers_with_links(book()),
        linked={each.person for each in links.holders(book())},
        from_the_lms=users.people_in_courses(book()),
        staff=links.staff(book()),
        sections=list(filter(None, people_by_section(book()))),
        marker_sections=sections_of_markers(book()),
        unstaffed=sections.unstaffed(book()),
        staff_address=partial(addresses.staff_address, book()),
        has_mail=mail_server.is_on(book()),
        barred=addresses.barred_people(book()),
        roster=who.current_roster(book()),
        proposed=proposed,
        roster_changes=list(who.roster_changes(proposed)) if proposed else [],
        questions=doubts.pop(who.QUESTIONS, []),
        doubts=doubts,
        to_excuse=joiners.to_excuse(book(), _everything()),
        new=session.pop(_NEW_LINK, None),
    )


def _pair() -> tuple[str, str]:
    return f"@{hidden_number('first')}", f"@{hidden_number('second')}"


def _decide() -> str:
    if not (typed("one") and typed("other")):
        raise UserError("Give an id or an address of each of the two.")
    decide = who.link if typed("verdict") == "link" else who.separate
    return decide(book(), typed("one"), typed("other"))


def _propose_roster() -> Page:
    """A first roster can displace nobody, so it is applied at once."""
    with chosen_file("roster", "Choose the roster's file, as CSV or a workbook.") as path:
        proposed, notices = who.propose_roster(book(), path)
    said = "Nothing has changed yet. Read what this roster would change, and then apply it."
    if proposed.questions:
        said = "Nothing has changed yet. Say who is who, and then apply the roster."
    elif not members(book()):
        said = who.apply_roster(book(), proposed.id)
    g.notice = without_folder(" ".join([said, *notices]), path.parent)
    # A redirect would carry the notices in a cookie, which holds too little of them.
    return make_response(_page()) if notices else g.notice


def _invite_all() -> Response:
    rows, _ = invite.invite_everyone(book())  # The page marks those who are left out.
    headers = {"Content-Disposition": "attachment; filename=links.csv"}
    return Response("".join(invite.as_csv(rows)), headers=headers, mimetype="text/csv")


def _member() -> Member:
    everyone = members(book()) + leavers_with_links(book())
    person = hidden_number("student")
    return next((each for each in everyone if each.person == person), None) or abort(400)


def _show_once(rows: list[list[str]]) -> None:
    """Show a link after a redirect, since a reload of the post would end it for another."""
    ((student, name, _, link),) = rows
    session[_NEW_LINK] = {"who": shorten(name or student), "link": link}


def _reissue() -> None:
    _show_once(invite.invite_students(book(), [_member()]))


def _revoke() -> str:
    member = _member()
    invite.revoke_student(book(), member)
    return f"{member.name or member.id} can no longer sign in by a link."


def _sections() -> list[str]:
    return request.form.getlist("sections")


def _move_to_section() -> str:
    (member,) = invite.chosen_members(book(), [chosen_student("who")])
    return sections.move_student(book(), member, typed("section"))


def _invite_staff() -> str | None:
    name = typed("name")
    is_instructor = typed("role") == INSTRUCTOR
    with sections.inviting(book(), name, _sections()):
        if typed("by") == "mail":
            return sending_links.mail_staff(book(), name, is_instructor, typed("email"))
        rows = invite.invite_staff(book(), name, is_instructor, typed("email"))
    _show_once(rows)
    return None


def _mail_staff() -> str:
    """The role is the one that they have now, and not the one that an old page showed."""
    for each in links.staff(book()):
        if each.name == typed("staff"):
            return sending_links.mail_staff(book(), each.name, each.role == INSTRUCTOR, "")
    raise UserError(f"{typed('staff')} is no longer on the staff, so nothing was sent.")


def _revoke_staff() -> str:
    caveat = invite.way_back(book(), typed("staff"))
    invite.revoke_staff(book(), typed("staff"))
    return f"{typed('staff')} {caveat or 'can no longer sign in'}."

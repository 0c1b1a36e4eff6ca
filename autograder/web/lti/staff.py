"""The instructor's pages for the LMS: registering it, linking a course, and sending grades."""

from functools import partial

from flask import Blueprint, abort, session

from ...errors import UserError
from ...gradebook.lti.courses import linked_courses
from ...lti.messages import CUSTOM_PARAMETERS
from ...lti.platform import SETTINGS, checked_platform
from ...workflows.site.lti import entering, grade_controls, roster, set_up, status
from ..pages import (
    Page,
    act,
    come_back_with,
    go_to,
    hidden_number,
    kept,
    render,
    tell,
    templates,
    typed,
)
from ..site import book, grades_of, site
from .public import TO_LINK, tool
from .waiting import waiting

routes = Blueprint("lms", __name__)


@routes.record_once
def _offer_to_templates(_: object) -> None:
    templates().globals["has_lms"] = lambda: bool(linked_courses(book()))


@routes.route("/settings/lms", methods=["GET", "POST"])
def settings() -> Page:
    response = act(
        invite=lambda: come_back_with(set_up.invite_platform(book(), tool()), "invitation"),
        add=_add,
        remove=lambda: set_up.remove_platform(book(), hidden_number("platform")),
        unlink=lambda: set_up.unlink_course(book(), hidden_number("course")),
        allow=partial(_decide_on_host, True),
        refuse=partial(_decide_on_host, False),
        roster=read_roster,
        send=partial(grade_controls.send_now, book()),
    )
    return response or render(
        "lti/settings.html",
        lms=status.connection(book()),
        tool=tool(),
        parameters=CUSTOM_PARAMETERS,
        invitation=kept(),
        days=set_up.INVITATION_DAYS,
    )


def _add() -> str:
    platform = checked_platform(**{name: typed(name) for name in SETTINGS})
    return set_up.add_platform(book(), platform, typed("deployment"), typed("context"))


def _decide_on_host(is_allowed: bool) -> str:
    return set_up.decide_on_host(book(), hidden_number("platform"), typed("origin"), is_allowed)


def read_roster() -> Page:
    if roster.read_roster(book(), site().out):
        tell("Nothing has changed yet. Read what the LMS's roster would change, and then apply it.")
    else:
        tell("The roster here is now as the LMS has it.")
    return go_to("people.people")


@routes.route("/settings/lms/link", methods=["GET", "POST"])
def link() -> Page:
    """Only a launch that came to this very browser can be linked."""
    ticket = session.get(TO_LINK, "")
    try:
        arrival = waiting().get(ticket)
    except UserError as error:
        abort(404, str(error))

    def confirm() -> Page:
        if typed("ticket") != ticket:
            raise UserError("Another course was opened since, so nothing was linked. Look again.")
        tell(set_up.link_course(book(), arrival.platform.id, arrival.launch))
        return go_to("lms.settings")

    return act(link=confirm) or render(
        "lti/link.html",
        platform=arrival.platform,
        launch=arrival.launch,
        ticket=ticket,
        hosts=entering.new_hosts(arrival.platform, arrival.launch),
        others=linked_courses(book()),
    )


@routes.route("/course/<name>/lms", methods=["GET", "POST"])
def delivery(name: str) -> Page:
    grades = grades_of(name)
    if not linked_courses(book()):
        abort(404, "No course of an LMS is linked to this one.")
    response = act(
        include=partial(grade_controls.set_sending, book(), name, True),
        exclude=partial(grade_controls.set_sending, book(), name, False),
        send=partial(grade_controls.send_now, book()),
    )
    return response or render(
        "lti/delivery.html",
        name=name,
        grades=grades,
        delivery=status.delivery(grades),
        State=status.State,
    )

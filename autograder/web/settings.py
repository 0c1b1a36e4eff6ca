"""The instructor's page for the course's title and anonymous marking."""

from flask import Blueprint, request

from ..course import find_course
from ..errors import UserError, site_wording
from ..workflows.site.course_settings import LONGEST_TITLE, checked_title, set_course
from .pages import Page, act, at_field, render, typed
from .site import site

routes = Blueprint("settings", __name__)


@routes.route("/settings/course", methods=["GET", "POST"])
def course() -> Page:
    return act(title=_set_title, anonymous=_set_anonymous) or render(
        "course/settings.html", longest=LONGEST_TITLE, problem=_problem()
    )


def _problem() -> str:
    try:
        find_course(site().course.root)
    except UserError as error:
        return site_wording(error)
    return ""


def _set_title() -> str:
    with at_field("title"):
        set_course(site().course, site().out, title=checked_title(typed("title")))
    return "The title is saved."


def _set_anonymous() -> str:
    is_on = "anonymous" in request.form
    set_course(site().course, site().out, anonymous_marking=is_on)
    return f"Markers now see {'a code in place of each name' if is_on else 'the names'}."

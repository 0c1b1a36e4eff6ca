"""The page on which anyone can ask for their link. It answers everyone alike."""

from contextlib import suppress

from flask import Blueprint, abort

from ..errors import UserError
from ..gradebook.opening import open_book
from ..gradebook.site.mail_server import is_on
from ..workflows.site.mail.asking import ask_for_link
from .pages import Page, act, render, typed
from .site import book, site

routes = Blueprint("my_link", __name__)


def is_offered() -> bool:
    """Tell whether a link can be asked for. A page of refusal has no gradebook open."""
    with suppress(UserError, OSError), open_book(site().out) as own:
        return is_on(own)
    return False


@routes.route("/my-link", methods=["GET", "POST"])
def ask() -> Page:
    if not is_on(book()):
        abort(404)
    return act(ask=_ask) or render("mail/my_link.html")


def _ask() -> str:
    ask_for_link(book(), typed("address"))
    return (
        "If the course has that address for you, a link should reach it within a few minutes. "
        "If none comes, look for an earlier one and in your spam, and then ask the instructor."
    )

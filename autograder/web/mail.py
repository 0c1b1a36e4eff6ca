"""The instructor's page for the mail server, and for what waits or has failed."""

from functools import partial

from flask import Blueprint, request

from ..gradebook.site.mail_server import password_for
from ..workflows.site.mail import set_up
from ..workflows.site.mail.status import status
from .pages import Page, act, render, typed
from .site import book, site

routes = Blueprint("mail", __name__)


@routes.route("/settings/mail", methods=["GET", "POST"])
def settings() -> Page:
    out = site().out
    response = act(
        save=_save,
        test=lambda: set_up.send_test(book(), out, site().course.title, typed("to")),
        retry=partial(set_up.try_again, book()),
        discard=partial(set_up.discard_failed, book()),
        off=partial(set_up.turn_off, book(), out),
    )
    if response:
        return response
    found = status(book())
    has_password = bool(found.server and password_for(out, found.server))
    return render("mail/settings.html", mail=found, has_password=has_password)


def _save() -> str:
    server = set_up.checked_server(typed("host"), typed("port"), typed("sender"), typed("user"))
    said = set_up.set_server(book(), site().out, server, request.form.get("password", ""))
    return f"{said} Send a test message to see that it works."

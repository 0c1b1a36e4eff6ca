"""Signing in and out. A link or a proxy's header says who somebody is; there are no passwords."""

import hashlib
from functools import cache

from flask import Blueprint, abort, request, session
from jinja2 import TemplateNotFound
from werkzeug import Response

from ..errors import UserError
from ..gradebook.people.persons import STUDENT
from ..gradebook.site.links import MARKER, User, holder
from ..workflows.site.invite import signed_on
from .pages import Page, go_to, render, templates
from .site import book, site

routes = Blueprint("entrance", __name__)

_NO_LINK = "Open your personal link to sign in. If you have none, ask the instructor for one."
_DEAD_LINK = "That link does not work any more, or was cut short. Ask the instructor for a new one."


def signed_in() -> User:
    """Find who sent the request. The session holds the link itself, and so ends with it."""
    if "link" in session:
        return _holder(session["link"])
    if (header := site().user_header) and (login := request.headers.get(header)):
        try:
            return signed_on(book(), login)
        except UserError as error:
            abort(401, str(error))
    abort(401, _NO_LINK)


def _holder(token: str) -> User:
    found = holder(book(), token)
    if found is None:
        if session.get("link") == token:
            session.clear()
        abort(401, _DEAD_LINK)
    return found


@routes.get("/")
def home() -> Page:
    first = {STUDENT: "student.assignments", MARKER: "marking.assignments"}
    return go_to(first.get(signed_in().role, "course.assignments"))


@routes.get("/enter/<token>")
def enter(token: str) -> Page:
    _holder(token)
    if session.get("link") != token:  # Forms in other tabs stay valid.
        session.clear()
        session["link"] = token
    return go_to("entrance.home")


@routes.post("/leave")
def leave() -> Page:
    session.clear()
    return render("refused.html", title="You are signed out", text=_NO_LINK)


@routes.get("/assets/<name>.<any(css, js):kind>")
def asset(name: str, kind: str) -> Page:
    content = _asset(f"{name}.{kind}")
    response = Response(content, mimetype={"css": "text/css", "js": "text/javascript"}[kind])
    response.set_etag(hashlib.sha256(content.encode()).hexdigest())
    response.cache_control.max_age = 600
    return response.make_conditional(request)


@cache
def _asset(name: str) -> str:
    loader = templates().loader
    assert loader
    try:
        return loader.get_source(templates(), name)[0]
    except TemplateNotFound:
        abort(404)

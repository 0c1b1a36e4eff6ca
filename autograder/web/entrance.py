"""Signing in and out. A link, an LMS or a proxy says who somebody is; there are no passwords."""

from typing import Any

from flask import Blueprint, abort, request, session
from werkzeug import Response

from ..errors import UserError
from ..gradebook.people.persons import STUDENT
from ..gradebook.site.links import MARKER, User, holder
from ..workflows.site.invite import signed_on
from ..workflows.site.mail.asking import note_opened
from .assets import find_asset
from .my_link import is_offered
from .pages import Page, go_to, render
from .site import book, site

routes = Blueprint("entrance", __name__)

_YEAR = 365 * 24 * 3600
_NO_LINK = "Open your personal link to sign in. If you have none, ask {} for one."
_DEAD_LINK = "That link does not work any more, or was cut short. Ask {} for a new one."


def signed_in() -> User:
    """Find who sent the request. The session holds the link itself, and so ends with it."""
    if "link" in session:
        return _holder(session["link"])
    if (header := site().user_header) and (login := request.headers.get(header)):
        try:
            return signed_on(book(), _as_text(login))
        except UserError as error:
            abort(401, str(error))
    abort(401, _advice(_NO_LINK))


def _as_text(header: str) -> str:
    """Read a header as UTF-8 if it is that. WSGI gives each byte as a letter of Latin-1."""
    try:
        return header.encode("latin-1").decode()
    except UnicodeError:
        return header


def _advice(text: str) -> str:
    return text.format("this site" if is_offered() else "the instructor")


def _holder(token: str) -> User:
    found = holder(book(), token)
    if found is None:
        if session.get("link") == token:
            session.clear()
        abort(401, _advice(_DEAD_LINK))
    return found


@routes.get("/")
def home() -> Page:
    first = {STUDENT: "student.assignments", MARKER: "marking.assignments"}
    return go_to(first.get(signed_in().role, "course.assignments"))


@routes.get("/enter/<token>")
def enter(token: str) -> Page:
    _holder(token)
    note_opened(book(), token)
    begin_session(token)
    return go_to("entrance.home")


def begin_session(token: str) -> None:
    if session.get("link") != token:  # Forms in other tabs stay valid.
        session.clear()
        session["link"] = token


@routes.post("/leave")
def leave() -> Page:
    session.clear()
    text = _advice(_NO_LINK)
    return render("refused.html", title="You are signed out", text=text, asks=is_offered())


@routes.get("/assets/<path:name>.<any(css, js, woff2):kind>")
def asset(name: str, kind: str) -> Page:
    found = find_asset(f"{name}.{kind}") or abort(404)
    response = Response(found.content, mimetype=found.media_type)
    response.vary.add("Accept-Encoding")
    if found.compressed and request.accept_encodings["gzip"]:
        response.set_data(found.compressed)
        response.content_encoding = "gzip"
    response.set_etag(found.version, weak=True)
    # An address is kept for good only if it names the content. The build names the fonts so.
    if request.args.get("v") == found.version or kind == "woff2":
        response.cache_control.max_age = _YEAR
        response.cache_control.immutable = True
    else:
        response.cache_control.no_cache = True
    return response.make_conditional(request)


@routes.url_defaults
def _add_version(endpoint: str, values: dict[str, Any]) -> None:
    """Give each version of an asset its own address, so that no page gets an older script."""
    if endpoint == "entrance.asset" and (found := find_asset(f"{values['name']}.{values['kind']}")):
        values["v"] = found.version

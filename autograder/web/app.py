"""The site as a WSGI application, with the guards that every request passes."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import nullcontext
from urllib.parse import urlsplit

from flask import Blueprint, Flask, abort, g, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug import Response
from werkzeug.exceptions import HTTPException, SecurityError

from ..errors import UserError, site_wording
from ..gradebook.opening import open_book
from ..gradebook.people.persons import STUDENT
from ..gradebook.site.links import INSTRUCTOR, MARKER, OWNER
from ..gradebook.store.database import Busy, Unwritable, acting_as
from ..gradebook.store.storing import storing
from ..intake.limits import FILE_BYTES, MB
from ..text import warn
from ..workflows.site.workspace.arranging import LARGEST_PAGE
from . import (
    adding,
    code,
    course,
    entrance,
    exports,
    grades,
    life,
    mail,
    marking,
    more_time,
    my_link,
    own_team,
    own_term,
    people,
    publishing,
    regrades,
    schedule,
    scores,
    settings,
    similar,
    student,
    teams,
    wrong_answers,
)
from .lti import public as lti
from .lti import staff as lms
from .pages import LONGEST_TEXT, render
from .site import Site, site
from .workspace import checks, draft, earlier, trial
from .workspace import pages as draft_pages

LARGEST_REQUEST = 500 * MB
_INSTRUCTORS = (INSTRUCTOR, OWNER)
_STAFF = (MARKER, *_INSTRUCTORS)
_EVERYONE = (STUDENT, *_STAFF)
# Each part of the site, with the roles that may use it and the largest request that it takes.
_PARTS: dict[Blueprint, tuple[tuple[str, ...] | None, int]] = {
    entrance.routes: (None, MB),
    my_link.routes: (None, MB),
    lti.routes: (None, MB),
    student.routes: ((STUDENT,), FILE_BYTES + MB // 2),
    own_team.routes: ((STUDENT,), MB),
    teams.routes: (_INSTRUCTORS, LARGEST_REQUEST),
    own_term.routes: ((STUDENT,), MB),
    draft.routes: (_EVERYONE, 4 * MB),
    checks.routes: (_EVERYONE, 4 * MB),
    earlier.routes: (_EVERYONE, FILE_BYTES + MB // 2),
    draft_pages.routes: (_EVERYONE, LARGEST_PAGE + MB // 2),
    trial.routes: (_STAFF, MB),
    marking.routes: (_STAFF, MB),
    code.routes: (_STAFF, MB),
    wrong_answers.routes: (_STAFF, MB),
    regrades.routes: (_STAFF, MB),
    course.routes: (_INSTRUCTORS, LARGEST_REQUEST),
    adding.routes: (_INSTRUCTORS, MB),
    schedule.routes: (_INSTRUCTORS, MB),
    exports.routes: (_INSTRUCTORS, MB),
    scores.routes: (_INSTRUCTORS, LARGEST_REQUEST),
    grades.routes: (_INSTRUCTORS, LARGEST_REQUEST),
    similar.routes: (_INSTRUCTORS, LARGEST_REQUEST),
    publishing.routes: (_INSTRUCTORS, MB),
    life.routes: (_INSTRUCTORS, MB),
    people.routes: (_INSTRUCTORS, LARGEST_REQUEST),
    more_time.routes: (_INSTRUCTORS, MB),
    mail.routes: (_INSTRUCTORS, MB),
    lms.routes: (_INSTRUCTORS, MB),
    settings.routes: (_INSTRUCTORS, MB),
}
# The bars and plots of the reports are sized by style attributes, which can load nothing.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{nonce}; "
    "style-src-attr 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; frame-src 'self'; form-action {forms}; "
    "font-src 'self'; base-uri 'none'; frame-ancestors {frames}"
)
_PDF_POLICY = "frame-ancestors 'self'"  # A stricter one stops the browser's own viewer.
_LONG_TEXTS = ("comment", "reason", "answer", "sentence")
_ADVICE = {
    400: "The form was incomplete. Go back, load the page again, and send it once more.",
    403: "This page is for somebody with another role in the course.",
    404: "There is no such page. It may have been withdrawn; start again from the first page.",
    405: "This page takes no form. Start again from the first page.",
    500: "ltgrade failed on this page. The server's terminal has the error; tell the instructor.",
}


class _GuardedApp(Flask):
    """An application that checks the role, the size limit and the form's token before a view."""

    def dispatch_request(self, *context: object) -> ResponseReturnValue:
        if _host_name() not in site().hosts:
            raise SecurityError
        if request.routing_exception:
            raise request.routing_exception
        (rules,) = (rules for part, rules in _PARTS.items() if part.name == request.blueprint)
        roles, request.max_content_length = rules
        site().read_settings()
        may_store = request.method == "POST" and request.endpoint not in life.ERASING
        with open_book(site().out) as g.book, storing(site().out) if may_store else nullcontext():
            if roles:
                g.user = entrance.signed_in()
                if g.user.role not in roles:
                    abort(403)
            if not _is_for_an_lms():
                self.extensions["csrf"].protect()
            with acting_as(g.user.name if roles else ""):
                return (roles and scores.divert()) or super().dispatch_request(*context)


def _is_for_an_lms() -> bool:
    return request.blueprint == lti.routes.name


def _host_name() -> str:
    """Return the name that the request was sent to. Flask's own check fails for IPv6."""
    name = re.sub(r":\d*$", "", request.headers.get("Host", ""))
    return name.strip("[]").lower()


def create_app(served: Site) -> Flask:
    app = _GuardedApp(__name__, static_folder=None)
    address = urlsplit(served.address)
    app.config.update(
        SECRET_KEY=served.key,
        # Cookies ignore the port, so two courses on one host need two names.
        SESSION_COOKIE_NAME=f"ltgrade-{hashlib.sha256(served.key.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_PATH=address.path or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=address.scheme == "https",
        MAX_FORM_PARTS=10_000,
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,  # A marker may leave a page open overnight.
        WTF_CSRF_SSL_STRICT=False,  # It compares the referrer with a host that a proxy may change.
    )
    app.extensions["site"] = served
    CSRFProtect(app)
    for routes in _PARTS:
        app.register_blueprint(routes)
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, _refused)
    for kind in (UserError, OSError):
        app.register_error_handler(kind, _unavailable)
    return app


def largest_body(app: Flask, headers: Mapping[str, str]) -> int:
    """Return the most that any page takes from the sender of `headers`, as waitress names them."""
    given = {name.replace("_", "-"): value for name, value in headers.items()}
    wanted = ("COOKIE", (app.extensions["site"].user_header or "").upper())
    with app.test_request_context(headers={name: given[name] for name in wanted if name in given}):
        try:
            with open_book(site().out) as g.book:
                role = entrance.signed_in().role
        except (HTTPException, UserError, OSError):
            return MB
    return max(limit for roles, limit in _PARTS.values() if roles is None or role in roles)


def _with_headers(response: Response) -> Response:
    if g.get("error") and response.status_code == 200:
        response.status_code = 422
    is_pdf = response.mimetype == "application/pdf"
    nonce = f" 'nonce-{g.style_nonce}'" if "style_nonce" in g else ""
    forms = g.get("form_target", "'self'")
    frames = "*" if _is_for_an_lms() else "'none'"  # An LMS's pages may be on any host of its own.
    policy = _PDF_POLICY if is_pdf else _POLICY.format(nonce=nonce, forms=forms, frames=frames)
    response.headers["Content-Security-Policy"] = policy
    response.headers["X-Content-Type-Options"] = "nosniff"
    # The address of a sign-in link is a secret, also on the page that refuses it.
    is_link = "/enter/" in request.path
    response.headers["Referrer-Policy"] = "no-referrer" if is_link else "same-origin"
    if _is_for_an_lms():  # Its addresses hold secrets too, and its forms must name their origin.
        response.headers["Referrer-Policy"] = "strict-origin"
    if response.location and response.location.startswith(request.host_url):
        # A proxy may have put its own name for the site in place of the public one.
        response.location = "/" + response.location.removeprefix(request.host_url).lstrip("/")
    if request.endpoint != "entrance.asset" or response.status_code >= 400:
        response.headers["Cache-Control"] = "no-store"
    return response


def _refused(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    if isinstance(error, SecurityError):
        text = "This site does not answer to that name. Start it with `ltgrade serve --url`."
        return Response(text, status, mimetype="text/plain")
    text = _ADVICE.get(status, error.description or "")
    if status in (403, 404) and error.description != type(error).description:
        text = error.description or text
    if isinstance(error, CSRFError):
        text = "That form is not from your present session. Go back, and load its page again."
    elif status == 413:
        limit = (request.max_content_length or 0) // MB
        text = f"That is too large, so nothing was taken. This page takes up to {limit} MB."
    return _refusal("You are not signed in" if status == 401 else error.name, text, status)


def _unavailable(error: Exception) -> ResponseReturnValue:
    """Say that the course cannot be read. Only an instructor is told why: it may name students."""
    if _wants_json() and isinstance(error, UserError) and not isinstance(error, Busy | Unwritable):
        return _refusal("", site_wording(error), 422)
    warn(f"Error: {error}")
    text = "The course cannot be read or written just now, so nothing was saved. Tell its staff."
    if "user" in g and g.user.role in _INSTRUCTORS:
        text = str(error)
    return _refusal("This page is not available", text, 503)


def _wants_json() -> bool:
    return request.accept_mimetypes.best == "application/json"


def _refusal(title: str, text: str, status: int) -> ResponseReturnValue:
    if _wants_json():
        return {"error": text}, status
    if _is_for_an_lms():
        return lti.refusal(text), status
    asks = status == 401 and my_link.is_offered()
    return render("refused.html", title=title, text=text, unsaved=_unsaved(), asks=asks), status


def _unsaved() -> list[str]:
    """Return the long texts of a form that was not taken, so that they can be copied."""
    if request.content_length is None or request.content_length > 20 * LONGEST_TEXT:
        return []
    form = request.form
    long = (name for name in form if name.partition("-")[0] in _LONG_TEXTS)
    changed = (form[name] for name in long if form[name] != form.get(f"was-{name}"))
    return [text.strip() for text in changed if text.strip()]

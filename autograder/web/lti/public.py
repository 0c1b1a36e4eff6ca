"""The addresses that an LMS sends a browser to. These alone may be framed, and take no CSRF token.

None of them acts in the name of whoever is signed in. A launch comes by a POST from another site,
which brings no cookie, so it goes on to a GET, which does.
"""

import hmac
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

from flask import Blueprint, abort, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import Unauthorized

from ...errors import UserError, site_wording
from ...gradebook.site.links import INSTRUCTOR, OWNER
from ...gradebook.store.database import Busy, Unwritable
from ...hosts import host_of, origin_of
from ...lti.launching import BadLaunch, sign_in_address
from ...lti.roles import Role
from ...lti.tool import Tool
from ...text import printable, shorten
from ...workflows.site.lti import choosing, entering, logins, set_up
from ...workflows.site.lti.logins import LOGIN_SECONDS, Arrival, Login
from ...workflows.site.lti.own_side import keys_in
from ..entrance import begin_session, signed_in
from ..pages import Page, go_to, render
from ..site import book, site
from .landing import landing_page
from .waiting import waiting

routes = Blueprint("lti", __name__, url_prefix="/lti")

TO_LINK = "course to link"
"""Where the session has the ticket of a launch whose course an instructor may link."""

_HINTS = ("login_hint", "lti_message_hint")
_LOGIN_FIELDS = ("iss", "client_id", "lti_deployment_id", "target_link_uri", *_HINTS)
_LONGEST_FIELD = 8000
_NOT_BY_HAND = "This address is for the LMS to use. Open the course's link in the LMS."
_NO_COOKIE = (
    "This browser did not keep the site's cookie while it came from the LMS, so it is not signed "
    "in. Allow cookies for this site, and open the link in the LMS again, in a new tab."
)


def tool() -> Tool:
    return Tool(site().address, site().course.title)


@routes.errorhandler(UserError)
def _refuse(error: UserError) -> ResponseReturnValue:
    if isinstance(error, Busy | Unwritable):
        text = "The course cannot be written just now. Try again in a moment, or tell its staff."
        return refusal(text), 503
    return refusal(site_wording(error)), 403


def refusal(text: str) -> str:
    return render("lti/refused.html", text=text)


def _is_framed() -> bool:
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")


def _require_own(target: str) -> None:
    """The site never goes to a target. It only refuses to take part in a way that leads off it."""
    if target and host_of(target) not in site().hosts:
        raise BadLaunch("it asks to go on to another site")


@routes.route("/login", methods=["GET", "POST"])
def login() -> Page:
    given = {name: request.values[name] for name in _LOGIN_FIELDS if name in request.values}
    if not {"iss", "login_hint"} <= given.keys() or max(map(len, given.values())) > _LONGEST_FIELD:
        raise UserError(_NOT_BY_HAND)
    names = (given.get(each, "") for each in ("iss", "client_id", "lti_deployment_id"))
    platform = logins.platform_asking(book(), *names)
    _require_own(target := given.get("target_link_uri", ""))
    if _is_framed() and not urlsplit(target).path.endswith(url_for(".choose")):
        # A frame may keep no cookie, and the site's own pages cannot be shown in one.
        return render("lti/new_tab.html", address=f"{tool().login_url}?{urlencode(given)}")
    begun = logins.new_login(platform)
    hints = {name: given[name] for name in _HINTS if name in given}
    state = begun.state(site().key)
    address = sign_in_address(platform, hints, tool().launch_url, state, begun.nonce)
    return _with_proof(redirect(address), begun)


def _cookie_name(begun: Login) -> str:
    return f"ltgrade-login-{begun.nonce[:12]}"


def _with_proof(response: Response, begun: Login) -> Response:
    response.set_cookie(
        _cookie_name(begun),
        begun.proof(site().key),
        max_age=LOGIN_SECONDS,
        path=url_for(".open_site"),
        secure=site().address.startswith("https:"),
        httponly=True,
        samesite="Lax",
    )
    return response


@routes.route("/launch", methods=["GET", "POST"])
def launch() -> Page:
    form = request.form
    if "error" in form:
        said = printable(shorten(form.get("error_description") or form["error"], 200))
        raise UserError(
            f"The LMS did not say who you are, and gave this reason: {said!r}. Sign in to the LMS, "
            "load its page again, and open the link once more."
        )
    if "id_token" not in form:
        raise UserError(_NOT_BY_HAND)
    keys = waiting().keys
    arrival = logins.arrive(book(), site().key, keys, form.get("state", ""), form["id_token"])
    _require_own(arrival.launch.target)
    is_linked = entering.course_of(book(), arrival) is not None
    if not (is_linked or arrival.launch.role is Role.INSTRUCTOR):
        raise UserError(entering.NOT_LINKED)
    if is_linked and arrival.launch.is_choosing:
        choosing.begin_choosing(book(), arrival)
        return _choices(arrival, waiting().put(arrival))
    if is_linked and _is_framed():
        raise UserError(_NO_COOKIE)
    ticket = waiting().put(arrival)
    if _is_framed():
        return render("lti/not_linked.html", launch=arrival.launch, ticket=ticket)
    return go_to(".open_site", ticket=ticket)


@routes.post("/leave-frame")
def leave_frame() -> Page:
    """Take the launch of a course that is not linked to a new tab, where a session can be seen."""
    if request.origin != origin_of(site().address):
        abort(403, "That form is not from this site.")
    arrival = waiting().get(ticket := request.form.get("ticket", ""))
    if entering.course_of(book(), arrival):
        raise UserError("That course is linked already. Open the tool from the LMS again.")
    return _with_proof(go_to(".open_site", ticket=ticket), arrival.login)


@routes.get("/open")
def open_site() -> Page:
    arrival = waiting().get(ticket := request.args.get("ticket", ""))
    proof = request.cookies.get(_cookie_name(arrival.login), "")
    if not hmac.compare_digest(proof.encode(), arrival.login.proof(site().key).encode()):
        raise UserError(_NO_COOKIE)
    if entering.course_of(book(), arrival) is None and arrival.launch.role is Role.INSTRUCTOR:
        _require_an_instructor()
        session[TO_LINK] = ticket
        response = go_to("lms.link")
    else:
        waiting().forget(ticket)
        entrance = entering.enter(book(), arrival, session.get("link", ""))
        begin_session(entrance.link)
        response = landing_page(signed_in().role, entrance.assignment)
    response.delete_cookie(_cookie_name(arrival.login), path=url_for(".open_site"))
    return response


def _require_an_instructor() -> None:
    with suppress(Unauthorized):
        if signed_in().role in (INSTRUCTOR, OWNER):
            return
    raise UserError(entering.NOT_LINKED)


def _choices(arrival: Arrival, ticket: str) -> str:
    offers = choosing.offers(book(), site().out, site().course)
    return render("lti/choose.html", launch=arrival.launch, offers=offers, ticket=ticket)


@routes.post("/choose")
def choose() -> Page:
    arrival = waiting().get(ticket := request.form.get("ticket", ""))
    names = request.form.getlist("names")
    try:
        answer = choosing.choose(book(), site().out, site().course, arrival, names)
    except choosing.BadChoice as error:
        g.error = site_wording(error)
        return _choices(arrival, ticket)
    g.form_target = origin_of(arrival.launch.return_url)
    return render("lti/chosen.html", address=arrival.launch.return_url, answer=answer)


@routes.get("/jwks")
def jwks() -> ResponseReturnValue:
    return keys_in(site().out).public


@routes.route("/register", methods=["GET", "POST"])
def register() -> Page:
    """Canvas registers on another host than it describes itself on, so a person sees them first."""
    invitation = request.values.get("invitation", "")
    url = request.values.get("openid_configuration", "")
    token = request.values.get("registration_token", "")
    applicant = set_up.read_applicant(book(), tool(), invitation, url, token)
    hosts = sorted(applicant.platform.hosts)
    if request.form.getlist("hosts") != hosts:
        given = {"invitation": invitation, "openid_configuration": url, "registration_token": token}
        return render("lti/register.html", platform=applicant.platform, hosts=hosts, given=given)
    platform = set_up.register_applicant(book(), site().out, tool(), invitation, applicant)
    return render("lti/registered.html", platform=platform)

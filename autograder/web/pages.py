"""Rendering a page, and acting on the form that was posted to it."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any
from urllib.parse import quote

from flask import abort, flash, g, get_flashed_messages, redirect, request, url_for
from flask_wtf.csrf import generate_csrf
from jinja2 import Environment
from werkzeug import Response

from ..course import steps
from ..course.handout.general_text import rules
from ..errors import UserError, site_wording
from ..gradebook.opening import open_book
from ..gradebook.store.assignments import get_setup, numbers_by_name
from ..reading.code_blocks import Block
from ..reports.templating import Render, macros_from, new_environment
from ..spec import Spec
from ..text import name_and_id, shorten
from ..workflows.grading.wording import with_names
from ..workflows.site.workspace.arranging import LARGEST_PAGE
from .labels import shown_attempt
from .site import site, user
from .student_field import student_choices

LONGEST_TEXT = 10_000
Page = str | Response
Action = Callable[[], Page | None]
"""Does what a form asks, and returns a sentence that says so, or else a response of its own."""


@cache
def templates() -> Environment:
    environment = new_environment("site.html", __package__)
    environment.globals.update(g=g, request=request, url_for=url_for, site=site)
    environment.globals.update(csrf_token=generate_csrf, messages=get_flashed_messages)
    environment.globals.update(LONGEST_TEXT=LONGEST_TEXT, LARGEST_FILE=LARGEST_PAGE)
    environment.globals.update(RULE_OF_STEPS=steps.RULE)
    environment.globals.update(rules=rules, code_block=_code_block, style_nonce=_style_nonce)
    environment.globals.update(student_choices=student_choices, name_and_id=name_and_id)
    environment.globals.update(shown_attempt=shown_attempt, with_names=with_names)
    return environment


def _code_block(source: str) -> Block:
    return Block(file="", cell=None, line=1, text=source)


def _style_nonce() -> str:
    """Return the word with which this page's script may add a style sheet, as the editor does."""
    nonce: str = g.setdefault("style_nonce", secrets.token_urlsafe(16))
    return nonce


def render(template: str, **values: Any) -> str:
    with macros_from(cache(lambda: _macros(values))):
        return templates().get_template(template).render(values)


def _macros(values: dict[str, Any]) -> str:
    """Return the macros of the assignment that a page is about, if it is about one."""
    spec = values["desk"].spec if values.get("desk") else values.get("spec")
    if isinstance(spec, Spec):
        return spec.macros
    name = (request.view_args or {}).get("name")
    if not (name and "user" in g):
        return ""
    # The page may be the one that says that the gradebook or the assignment cannot be read.
    with suppress(UserError, OSError), open_book(site().out) as book:
        if name in numbers_by_name(book):
            return get_setup(book, name).spec.macros
        return site().assignment(name).spec.macros
    return ""


def within(template: str, **more: Any) -> Render:
    """Have a report rendered by a template of the site's, which extends the report's own."""
    return lambda _, **values: render(template, **values, **more)


def act(**actions: Action) -> Response | None:
    """Run the action that a posted form names, and return where the browser goes next.

    If it is refused, the view goes on to render its page, with the reason and all that was typed.
    """
    if request.method != "POST":
        return None
    try:
        done = (actions.get(request.form.get("action", "")) or abort(400))()
    except UserError as error:
        g.error = site_wording(error)
        return None
    if isinstance(done, Response):
        return done
    if done:
        tell(done)
    return redirect(request.script_root + request.path, 303)


@contextmanager
def at_field(name: str) -> Iterator[None]:
    """Have a refusal shown beside one field of the form too, and put the cursor there."""
    try:
        yield
    except UserError:
        g.setdefault("error_at", name)
        raise


def come_back_with(value: object, anchor: str = "") -> Response:
    """Redirect to the page that was posted to, where `kept` returns the value."""
    token = site().kept.put(user().name, (request.path, value))
    fragment = f"#{anchor}" if anchor else ""
    return redirect(f"{request.script_root}{quote(request.path)}?kept={token}{fragment}", 303)


def kept() -> Any:
    """Return what `come_back_with` left for this page, or None."""
    found = site().kept.get(user().name, request.args.get("kept", ""))
    return found[1] if isinstance(found, tuple) and found[0] == request.path else None


def forget_kept() -> None:
    site().kept.forget(user().name, request.args.get("kept", ""))


def tell(message: str) -> None:
    """Show a sentence on the next page. It travels in a cookie, which holds little."""
    flash(shorten(message, 400))


def go_to(endpoint: str, **values: Any) -> Response:
    return redirect(url_for(endpoint, **values), 303)


def typed(name: str) -> str:
    text = request.form.get(name, "").replace("\r\n", "\n").strip()
    if len(text) > LONGEST_TEXT:
        raise UserError(f"That text is longer than {LONGEST_TEXT:,} characters. Shorten it.")
    return text


def hidden_number(name: str) -> int:
    """Read a number that the page itself put into its form."""
    number = request.form.get(name, type=int)
    return number if number is not None and 0 <= number < 2**62 else abort(400)

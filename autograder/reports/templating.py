"""What the pages share: the templates, and the words for outcomes."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ..formulas import plain
from ..rendering.as_html import prose
from ..rendering.as_text import second_grading
from ..rendering.rate_plot import rate_svg
from ..result import Outcome, Rate
from ..text import count, points, printable
from ..typesetting.style import with_formulas_style
from ..typesetting.typesetter import Typed, Typesetter
from .student_line import STATUSES, TONES

OUTCOMES = {
    Outcome.PASSED: "Passed",
    Outcome.FAILED: "Failed",
    Outcome.NOT_ATTEMPTED: "Not attempted",
    Outcome.ERROR: "Error",
    Outcome.TIME_LIMIT: "Time limit",
    Outcome.MEMORY_LIMIT: "Memory limit",
    Outcome.GRADER_FAULT: "Not graded",
}

# Templates' own macros see none of a page's values, so these reach the filter this way.
_find_macros: ContextVar[Callable[[], str]] = ContextVar("find_macros", default=str)
_SPARE_ROOM = 2000  # what macros may add to the formulas of one short text

Render = Callable[..., str]
"""Turns a template's name and its values into a page: a file of its own, or one of the site's."""


def render_file(template: str, **values: Any) -> str:
    macros = values["spec"].macros if "spec" in values else ""
    with macros_from(lambda: macros):
        return with_formulas_style(_environment().get_template(template).render(values))


@contextmanager
def macros_from(find: Callable[[], str]) -> Iterator[None]:
    """Have an assignment's macros hold in the titles, hints, rubrics and comments of a page."""
    token = _find_macros.set(find)
    try:
        yield
    finally:
        _find_macros.reset(token)


@cache
def _environment() -> Environment:
    return new_environment("base.html")


def new_environment(layout: str, *packages: str) -> Environment:
    """Make the templates stand in `layout`, with those of further `packages` beside them."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(each) for each in (*packages, __package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(points=points, sha256=_sha256, count_of=count, prose=_prose)
    environment.filters.update(breakable=_breakable, plain=plain)
    environment.globals.update(asset=_asset, OUTCOMES=OUTCOMES, STATUSES=STATUSES, TONES=TONES)
    environment.globals.update(layout=layout, second_grading=second_grading, plot=_plot)
    return environment


def _harmless(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _asset(name: str) -> Markup:
    """Load a style sheet or script of ours, to be placed inside the page."""
    environment = _environment()
    assert environment.loader is not None
    return Markup(environment.loader.get_source(environment, name)[0])


def _prose(text: str) -> Markup:
    return _typeset(text, _find_macros.get()() if "\\" in text else "")


@lru_cache(maxsize=1024)
def _typeset(text: str, macros: str) -> Markup:
    typesetter = Typesetter(macros, room=len(text) + _SPARE_ROOM)

    def formula(latex: str, source: str) -> str:
        return typesetter.typeset([Typed(latex, False, source)])[0]

    return Markup(prose(text, formula))


def _plot(rate: Rate) -> Markup:
    return Markup(rate_svg(rate))


def _breakable(name: str) -> Markup:
    """Let a long name in a table's heading wrap after its underscores."""
    return escape(printable(name)).replace("_", Markup("_<wbr>"))


def _sha256(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

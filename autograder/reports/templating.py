"""What the pages share: the templates, and the words for outcomes."""

import base64
import hashlib
from collections.abc import Callable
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


Render = Callable[..., str]
"""Turns a template's name and its values into a page: a file of its own, or one of the site's."""


def render_file(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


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


@lru_cache(maxsize=1024)
def _prose(text: str) -> Markup:
    return Markup(prose(text, _typeset))


def _typeset(latex: str) -> str:
    from ..typesetting.mathml import (
        mathml,  # Its libraries are slow to import, and many pages need none.
    )

    return mathml(latex)


def _plot(rate: Rate) -> Markup:
    return Markup(rate_svg(rate))


def _breakable(name: str) -> Markup:
    """Let a long name in a table's heading wrap after its underscores."""
    return escape(printable(name)).replace("_", Markup("_<wbr>"))


def _sha256(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

"""The parts of a result as HTML, for a notebook or for a page."""

from collections.abc import Callable
from html import escape

from ..formulas import MARKUP
from ..result import ExerciseResult, Outcome
from ..text import printable
from .as_text import HIDDEN_TOO, also_noticed, fact_lines, failures, more_like_it, tally, verdict
from .rate_plot import rate_svg

_COLOURS = {Outcome.PASSED: "#2e9e5b", Outcome.NOT_ATTEMPTED: "#8a8f98"}
_FAILING = "#d6402b"


def card(exercise: ExerciseResult, hints: tuple[str, ...], unfolded: bool) -> str:
    """Show one exercise as a notebook does. Its hints are left out once it passes."""
    colour = _COLOURS.get(exercise.outcome, _FAILING)
    passed = exercise.outcome is Outcome.PASSED
    counted = f" ({tally(exercise)} public tests). {HIDDEN_TOO if passed else ''}"
    parts = [f"<div>{tag('b', f'{exercise.name}: {verdict(exercise)}')}{counted}</div>"]
    causes = [exercise.likely_cause, *also_noticed(exercise)]
    parts += [f"<p>{prose(each)}</p>" for each in causes if each]
    for test, more in failures(exercise):
        label = f"<b>{prose(test.label)}</b>{more_like_it(more)}"
        parts.append(f'<p style="margin:.6em 0 .2em">{label}<br>{prose(test.reason)}</p>')
        facts = "\n".join(fact_lines(test))
        parts.append(tag("pre", facts, ' style="white-space:pre-wrap;margin:0"'))
    parts.append(figures_html(exercise))
    for number, hint in enumerate(() if passed else hints, 1):
        opening = "<details open>" if unfolded else "<details>"
        parts.append(f"{opening}<summary>Hint {number}</summary><p>{prose(hint)}</p></details>")
    style = f"border-left:4px solid {colour};padding:.3em .8em;margin:.4em 0"
    return f'<div style="{style}">{"".join(parts)}</div>'


def figures_html(exercise: ExerciseResult) -> str:
    """Show the plot of each rate, and each different figure that the answer drew."""
    pictures = dict.fromkeys(test.picture for test in exercise.tests if test.picture)
    parts = [rate_svg(test.rate) for test in exercise.tests if test.rate]
    parts += [f'<img alt="Your figure" src="data:image/png;base64,{each}">' for each in pictures]
    return "".join(f"<div>{part}</div>" for part in parts)


def prose(text: str, typeset: Callable[[str, str], str] | None = None) -> str:
    """Escape an author's text as HTML, with its code and its formulas marked up.

    Unless there is a function to `typeset` them, formulas are left to the notebook's MathJax.
    It is given the LaTeX, and the same with its dollars or brackets.
    """
    text = printable(text)
    pieces = []
    position = 0
    for found in MARKUP.finditer(text):
        pieces.append(escape(text[position : found.start()]))
        position = found.end()
        if found["code"]:
            pieces.append(tag("code", found["code"]))
        elif typeset:
            pieces.append(typeset(found["math"], found[0]))
        else:
            latex = escape(found["math"])
            pieces.append(f'<span class="tex2jax_process mathjax_process">\\({latex}\\)</span>')
    return "".join([*pieces, escape(text[position:])])


def tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(printable(text))}</{name}>"

"""A document's formulas as HTML, each with MathML for screen readers."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..text import printable, shorten
from .katex import Reply, Request, render_all
from .macros import BadFormula, Expansion, Macro, define

_ROOM = 100_000  # characters of LaTeX in one document, with its macros expanded
_LEAST_COST = 10
_LONGEST_FORMULA = 10_000
# A line cannot break inside brackets or a fraction, and this many symbols may fill a phone's.
_LONG = 20

# What MathJax or a common package has, and KaTeX lacks.
_LENT = r"""
\def\label#1{} \def\nonumber{} \def\notag{} \def\require#1{} \def\global{} \def\qedhere{}
\def\ref#1{\mathrm{#1}} \def\eqref#1{(\mathrm{#1})} \def\ensuremath#1{#1}
\def\mbox{\text} \def\textsc{\text} \def\mathbbm{\mathbb} \def\mathds{\mathbb} \def\scr{\mathscr}
\def\qed{\quad\square} \def\hfill{\quad} \def\hdots{\dots} \def\strut{\mathstrut}
\def\nicefrac#1#2{{}^{#1}\!/_{#2}} \def\href#1#2{#2} \def\url{\texttt}
\def\matrix#1{\begin{matrix}#1\end{matrix}} \def\pmatrix#1{\begin{pmatrix}#1\end{pmatrix}}
\def\eqalign#1{\begin{aligned}#1\end{aligned}} \def\cases#1{\begin{cases}#1\end{cases}}
\def\displaylines#1{\begin{gathered}#1\end{gathered}}
"""
# As in Jupyter, only `\tag` numbers a formula.
_ENVIRONMENTS = {
    **dict.fromkeys(("equation", "displaymath", "math"), "equation*"),
    **dict.fromkeys(("align", "flalign"), "align*"),
    **dict.fromkeys(("gather", "multline"), "gather*"),
    "alignat": "alignat*",
    "split": "aligned",
    "eqnarray": "darray",
}
_ENVIRONMENT = re.compile(rf"\\(begin|end)\s*\{{({'|'.join(_ENVIRONMENTS)})\*?\}}")
_ONLY_DISPLAYED = re.compile(r"\\tag\b|\\begin\{(?:(?:equation|align|alignat|gather)\*|CD)\}")
# KaTeX makes as many columns as it is told to, so it is told in a way that can be checked.
_BEGIN = re.compile(r"\\begin(?![A-Za-z])(?:\s*\{([A-Za-z]+)\*?\}(\s*\{\d\d?\})?)?")
_INDICATOR = re.compile(r"\\mathbb\s*(?:1|\{1\})")  # The font has no such digit.
_WORDS = re.compile(r"\\text(?:bf|it|rm|sf|tt)?\s*\{[^{}$\\]*\}")
_TAG = re.compile(r"<[^>]*>|[\s\u200b]")
_PLAIN_WORDS = {
    r"Undefined control sequence: (.*)": r"\1 is not a known command",
    r"No such environment: (.*)": r"\1 is not a known environment",
    r"Expected '\\right', got .*": r"A \\left has no \\right",
    r"Expected '.*', got '\\right'": r"A \\right has no \\left",
    r"Expected '.*', got '&'": r"An & belongs inside an environment such as align*",
    r"Expected 'EOF', got '\}'|Extra \}": "A } has no {",
    r"Expected '\}', got 'EOF'|Unexpected end of input in a macro argument.*": (
        "A } or an argument is missing"
    ),
    r"Expected group after '(.)'": r"Something must follow \1",
    r"Double (su\w+script)": r"There are two \1s in a row, so one needs braces",
    r"Can't use function '\$' in math mode": r"A $ stands inside the formula",
}


@dataclass(frozen=True)
class Typed:
    """A formula as its author gave it."""

    latex: str
    is_displayed: bool
    source: str  # with its dollars or brackets


class Typesetter:
    """Typesets the formulas of one document in order, so that a definition holds from then on.

    `macros` has the definitions that hold from the start, as `macros_in` gives them. `room` bounds
    the work: once that many characters of LaTeX are used up, formulas are shown as typed.
    """

    def __init__(self, macros: str = "", room: int = _ROOM) -> None:
        self._macros = dict(_defined(macros))
        self._room = room

    def typeset(self, formulas: Sequence[Typed]) -> list[str]:
        """Return the HTML of each. One that cannot be read is shown as typed, with the reason."""
        prepared = [self._prepared(formula) for formula in formulas]
        replies = iter(render_all([each for each in prepared if isinstance(each, Request)]))
        return [
            _shown(formula, next(replies) if isinstance(each, Request) else each)
            for formula, each in zip(formulas, prepared, strict=True)
        ]

    def _prepared(self, formula: Typed) -> Request | Reply:
        """Return what to ask KaTeX, or else the reply that needs no asking."""
        if self._room < 0:
            return Reply("", "There are too many formulas before it")
        expansion = Expansion(formula.latex, self._macros)
        try:
            latex = _in_katex_dialect(expansion.result())
        except BadFormula as error:
            self._room -= _LEAST_COST + expansion.cost
            return Reply("", str(error))
        self._room -= _LEAST_COST + max(expansion.cost, len(latex))
        if not latex.strip():
            return Reply("", "")
        return Request(latex, formula.is_displayed or bool(_ONLY_DISPLAYED.search(latex)))


@lru_cache(maxsize=16)
def _defined(macros: str) -> dict[str, Macro]:
    defined: dict[str, Macro] = {}
    define(_LENT + macros, defined)
    return defined


def _in_katex_dialect(latex: str) -> str:
    if len(latex) > _LONGEST_FORMULA:
        raise BadFormula("It is too long")
    for name, columns in _BEGIN.findall(latex):
        if not name:
            raise BadFormula("\\begin needs the name of an environment, in braces")
        if name in ("alignat", "alignedat") and not columns:
            raise BadFormula(f"{name} needs the number of its columns, in braces")
    latex = _WORDS.sub(lambda words: re.sub("[_#&]", r"\\\g<0>", words[0]), latex)
    return _INDICATOR.sub(r"\\mathbf{1}", _ENVIRONMENT.sub(_renamed, latex))


def _renamed(found: re.Match[str]) -> str:
    end, name = found.groups()
    columns = "{rcl}" if (end, name) == ("begin", "eqnarray") else ""
    return f"\\{end}{{{_ENVIRONMENTS[name]}}}{columns}"


def _shown(formula: Typed, reply: Reply) -> str:
    if reply.fault:
        typed = f"<code>{html.escape(formula.source)}</code>"
        why = f"<small>(Not typeset. {html.escape(_in_plain_words(reply.fault))}.)</small>"
        return f'<bdi class="formula unread">{typed} {why}</bdi>'
    if not reply.html:
        return ""
    # KaTeX's own rules do not use this class, and those of our pages do.
    typeset = re.sub(r'(<span class="[^"]*) text(?=[ "])', r"\1", printable(reply.html))
    # What may scroll must be within a keyboard's reach.
    if typeset.startswith('<span class="katex-display'):
        is_tagged = '"katex-tag"' in typeset and "katex-newline" not in typeset
        attributes = f'class="formula displayed{" tagged" * is_tagged}" tabindex="0"'
    elif _is_long(typeset):
        attributes = 'class="formula long" tabindex="0"'
    else:
        attributes = 'class="formula"'
    return f'<bdi {attributes} dir="ltr">{typeset}</bdi>'


def _is_long(typeset: str) -> bool:
    unbroken = typeset.split('<span class="katex-base">')[1:]
    return any(len(html.unescape(_TAG.sub("", each))) > _LONG for each in unbroken)


def _in_plain_words(fault: str) -> str:
    for pattern, words in _PLAIN_WORDS.items():
        if found := re.fullmatch(pattern, fault):
            fault = found.expand(words)
            break
    return shorten(printable(fault), 150).rstrip(".")

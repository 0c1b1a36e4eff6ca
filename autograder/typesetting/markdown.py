"""Markdown with formulas, as Jupyter shows it, in HTML that runs nothing and loads nothing."""

import html
import re
import secrets
from collections.abc import Callable
from functools import cache

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

from ..formulas import plain
from ..text import printable
from .finding import Formula, find_formulas, with_gaps
from .typesetter import Typed, Typesetter

Picture = Callable[[str], str]
"""Gives the picture that a link names as a `data:` address, or nothing."""

_LONGEST_TEXT = 100_000  # of a student's
_TAG = r'<(?:[^<>"]|"[^"]*")*>'
_IMAGE = re.compile(r'<img\b(?:[^<>"]|"[^"]*")*? src="([^"]*)"(?:[^<>"]|"[^"]*")*>')
# A formula that is all of a heading or a link, from that one's tag to its own LaTeX.
_WHOLE_NAME = re.compile(
    r'(<(?:th|h\d|a)\b[^<>]*><bdi class="formula[^<>]*>(?:<span [^<>]*>)+<math)'
    r'(?=(?:(?!x-tex">).)*x-tex">([^<]*)<(?:(?!</bdi>).)*</bdi></)',
    re.DOTALL,
)
_ESCAPED_DOLLAR = re.compile(r"\\(?=\$)")


def markdown(
    text: str,
    picture: Picture = lambda link: "",
    typesetter: Typesetter | None = None,
    *,
    by_staff: bool = False,
) -> Markup:
    """Render a text. Those of one document share a `typesetter`, and so their macros.

    HTML in a student's text stays text. Staff's keeps the tags that are harmless.
    """
    text = printable(re.sub(r"\r\n?", "\n", text))
    if len(text) > _LONGEST_TEXT and not by_staff:
        return Markup("<pre>%s</pre>") % text
    gaps = _Gaps(text)
    rendered = _parser(by_staff).render(gaps.text)
    if by_staff:
        rendered = _cleaner().clean(rendered)
    pieces = gaps.split(rendered)
    formulas = [each for each in pieces if isinstance(each, Formula)]
    typed = [Typed(each.latex, each.is_displayed, gaps.source(each)) for each in formulas]
    typeset = iter((typesetter or Typesetter()).typeset(typed))
    shown = []
    for piece in pieces:
        if isinstance(piece, str):
            shown.append(_IMAGE.sub(lambda tag: _with_picture(tag, picture, by_staff), piece))
        elif (formula := next(typeset)) or not piece.is_bare:
            shown.append(formula)
        else:
            shown.append(f"<code>{html.escape(gaps.source(piece))}</code>")
    return Markup(_WHOLE_NAME.sub(_labelled, "".join(shown).replace("<p></p>\n", "")))


class _Gaps:
    """A text with a word in place of each formula, which Markdown leaves alone."""

    def __init__(self, text: str) -> None:
        self._whole = text
        self._formulas = list(find_formulas(text))
        # Nobody can type it, an address keeps it, and the digit keeps it from naming a tag.
        word = f"0x{secrets.token_hex(6)}x"
        self._gap = re.compile(rf"{word}(\d+)x")
        self._pieces = re.compile(rf"({_TAG}|{word}\d+x)")
        self.text = with_gaps(text, self._formulas, lambda number: f"{word}{number}x")

    def source(self, formula: Formula) -> str:
        return self._whole[formula.start : formula.end]

    def split(self, rendered: str) -> list[str | Formula]:
        """Cut HTML into tags, texts and formulas. In code or in a tag, a formula is as typed."""
        pieces: list[str | Formula] = []
        code_depth = 0
        for piece in self._pieces.split(rendered):
            if tag := re.match(r"<(/?)(?:code|pre)\b", piece):
                code_depth += -1 if tag[1] else 1
            if code_depth or piece.startswith("<"):
                pieces.append(self._gap.sub(self._as_typed, piece))
            elif gap := self._gap.fullmatch(piece):
                pieces.append(self._formulas[int(gap[1])])
            else:
                # Jupyter's users write `\\$`, of which Markdown and MathJax each take a backslash.
                pieces.append(_ESCAPED_DOLLAR.sub("", piece))
        return pieces

    def _as_typed(self, gap: re.Match[str]) -> str:
        return html.escape(self.source(self._formulas[int(gap[1])]))


@cache
def _parser(with_html: bool) -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": with_html}).enable(["table", "strikethrough"])


@cache
def _cleaner() -> nh3.Cleaner:
    attributes = {tag: {*nh3.ALLOWED_ATTRIBUTES[tag], "style"} for tag in ("td", "th")}
    return nh3.Cleaner(
        attributes={**nh3.ALLOWED_ATTRIBUTES, **attributes},
        filter_style_properties={"text-align"},
        url_schemes={"http", "https", "mailto", "attachment", "data"},
    )


def _labelled(found: re.Match[str]) -> str:
    """Give a formula words, since MathML adds nothing to the name of what holds it."""
    latex = " ".join(html.unescape(found[2]).split())
    return f'{found[1]} aria-label="{html.escape(plain(f"${latex}$"))}"'


def _with_picture(tag: re.Match[str], picture: Picture, by_staff: bool) -> str:
    """Put a picture's data into its tag. One that staff take from the web becomes a link."""
    link = html.unescape(tag[1])
    if data := picture(link):
        before = tag.string[tag.start() : tag.start(1)]
        return before + html.escape(data) + tag.string[tag.end(1) : tag.end()]
    if by_staff and link.startswith("data:"):
        return tag[0]
    if by_staff:
        return f'<a href="{tag[1]}">Picture: {tag[1]}</a>'
    return f'<span class="tag idle">A picture that is not shown: {html.escape(link[:100])}</span>'

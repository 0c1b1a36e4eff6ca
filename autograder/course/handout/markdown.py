"""A handout's Markdown as HTML that loads nothing."""

import base64
import html
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt

from ...files import Files
from ...typesetting.mathml import mathml

# As in Jupyter, formulas are taken out before the Markdown is read, so `|` and `+` are safe there.
_IN_PARAGRAPH = r"(?:(?!\n[ \t]*\n).)"
_IN_FORMULA = r"(?:\\.|(?!\n[ \t]*\n)[^`$\\])"
_PIECES = re.compile(
    r"^[ \t]*(?P<fence>```+|~~~+)[^`\n]*\n.*?^[ \t]*(?P=fence)"
    rf"|(?P<ticks>`+){_IN_PARAGRAPH}+?(?P=ticks)"
    r"|\\\$"
    rf"|\$\$(?P<display>{_IN_PARAGRAPH}+?)\$\$"
    rf"|\$(?P<inline>{_IN_FORMULA}+)\$"
    rf"|\\\\?\[(?P<brackets>{_IN_PARAGRAPH}+?)\\\\?\]"
    rf"|\\\\?\((?P<parentheses>{_IN_PARAGRAPH}+?)\\\\?\)"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}.*?\\end\{(?P=name)\})",
    re.DOTALL | re.MULTILINE,
)
_BLOCKS = ("display", "brackets", "environment")
_INLINE = ("inline", "parentheses")
_GAP = re.compile("\ue000(\\d+)\ue001")  # Stands for a formula, in characters for private use.
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|DeclareMathOperator|def)\*?\s*\{?(\\[A-Za-z]+)\}?[^{}]*\{"
)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_TAG = re.compile(r'<(?:[^<>"]|"[^"]*")*>')
_SOURCE = re.compile(r'^<img\b.*? src="([^"]*)"', re.DOTALL)
_PICTURES = {
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".gif": "gif",
    ".svg": "svg+xml",
    ".webp": "webp",
}


def macros_in(texts: Iterable[str]) -> dict[str, str]:
    """Find the definition of each LaTeX command that the texts' formulas define."""
    formulas = (_formula(found) for text in texts for found in _PIECES.finditer(text))
    return {name: text for latex in formulas for name, text in _definitions(latex)}


def as_html(text: str, files: Files, macros: dict[str, str]) -> str:
    """Render Markdown, with the pictures that it takes from `files` inside it."""
    formulas: list[re.Match[str]] = []

    def take_out(found: re.Match[str]) -> str:
        if not _formula(found):
            return found[0]
        formulas.append(found)
        return f"\ue000{len(formulas) - 1}\ue001"

    def as_typed(gap: re.Match[str]) -> str:
        return html.escape(formulas[int(gap[1])][0])

    def finish_tag(tag: re.Match[str]) -> str:
        return _with_picture(_GAP.sub(as_typed, tag[0]), files)

    marked = _PIECES.sub(take_out, text.replace("\ue000", ""))
    safe = _TAG.sub(finish_tag, _cleaner().clean(_parser().render(marked)))
    safe = re.sub(r"(?s)<code>.*?</code>", lambda code: _GAP.sub(as_typed, code[0]), safe)
    return _GAP.sub(lambda gap: _typeset(formulas[int(gap[1])], macros), safe)


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


@cache
def _cleaner() -> nh3.Cleaner:
    attributes = {tag: {*nh3.ALLOWED_ATTRIBUTES[tag], "style"} for tag in ("td", "th")}
    return nh3.Cleaner(
        attributes={**nh3.ALLOWED_ATTRIBUTES, **attributes},
        filter_style_properties={"text-align"},
        url_schemes={"http", "https", "mailto", "attachment", "data"},
    )


def _formula(found: re.Match[str]) -> str:
    return next(filter(None, found.group(*_BLOCKS, *_INLINE)), "")


def _definitions(latex: str) -> Iterator[tuple[str, str]]:
    for found in _DEFINITION.finditer(latex):
        depth = 1
        for brace in re.finditer(r"\\.|[{}]", latex[found.end() :]):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                yield found[1], latex[found.start() : found.end() + brace.end()]
                break


def _typeset(found: re.Match[str], macros: dict[str, str]) -> str:
    latex = _formula(found)
    for _, definition in list(_definitions(latex)):
        latex = latex.replace(definition, "")
    if not latex.strip():
        return ""
    used = _COMMAND.findall(latex)
    for name in used:  # The list grows, as one macro may use another.
        used += [each for each in _COMMAND.findall(macros.get(name, "")) if each not in used]
    preamble = "".join(text for name, text in macros.items() if name in used)
    return mathml(preamble + latex, block=any(found.group(*_BLOCKS)))


def _with_picture(tag: str, files: Files) -> str:
    """Put a picture's file into its tag. One from the web becomes a link."""
    source = _SOURCE.match(tag)
    if not source or source[1].startswith("data:"):
        return tag
    path = posixpath.normpath(re.split("[#?]", unquote(html.unescape(source[1])))[0])
    kind = _PICTURES.get(posixpath.splitext(path)[1].lower())
    if not (kind and path in files):
        return f'<a href="{source[1]}">Picture: {source[1]}</a>'
    data = f"data:image/{kind};base64,{base64.b64encode(files[path]).decode()}"
    return tag[: source.start(1)] + data + tag[source.end(1) :]

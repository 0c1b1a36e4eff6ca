"""The rules and the letters that a saved page needs for its formulas, and no others.

The site links the whole style sheet. With its fonts, that would add 350 kB to each saved page.
"""

import base64
import html
import io
import logging
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from .built import read_built

_NOTICE = (
    "/* From KaTeX (MIT licence), by Khan Academy and others. "
    "Its fonts are by Design Science and Khan Academy (SIL Open Font Licence 1.1). */"
)
_FORMULA = re.compile(r'<bdi class="formula.*?</bdi>', re.DOTALL)
_CLASSES = re.compile(r' class="([^"]*)"')
_LETTERS = re.compile(r'<span(?: class="([^"]*)")?[^>]*>(?:<span>)?([^<]+)')
_RULE = re.compile(r"(?P<selectors>[^{}]+)\{(?P<body>[^{}]*)\}|[^{}]+\{|\}")
_CLASS = re.compile(r"(?<!\()\.([\w-]+)")  # One in `:not(...)` need not be there.


@dataclass(frozen=True, order=True)
class _Face:
    family: str = "KaTeX_Main"
    is_bold: bool = False
    is_italic: bool = False


@dataclass(frozen=True)
class _Needs:
    classes: frozenset[str]
    letters: frozenset[tuple[_Face, str]]


def with_formulas_style(page: str) -> str:
    """Add to the end of a page's style sheet what its formulas need, if it has any."""
    needs = [_needs(formula) for formula in set(_FORMULA.findall(page))]
    if not needs:
        return page
    classes = frozenset(name for each in needs for name in each.classes)
    letters = defaultdict(set)
    for face, letter in (pair for each in needs for pair in each.letters):
        letters[face].add(letter)
    fonts = [_font(face, frozenset(letters[face])) for face in sorted(letters)]
    style = "\n".join([_NOTICE, *fonts, _rules(classes)])
    return page.replace("</style>", f"{style}\n</style>", 1)


@lru_cache(maxsize=2048)
def _needs(formula: str) -> _Needs:
    visible = formula.partition('<span class="katex-html"')[2]
    letters = {
        (_face(classes), letter)
        for classes, text in _LETTERS.findall(visible)
        for letter in html.unescape(text)
    }
    if visible:
        letters.add((_Face(), "("))  # The height of a line is that of this font.
    return _Needs(frozenset(" ".join(_CLASSES.findall(formula)).split()), frozenset(letters))


@cache
def _sheet() -> list[re.Match[str]]:
    """Return the built sheet's rules, and each beginning and end of a block such as `@media`."""
    return list(_RULE.finditer(read_built("formulas.css").decode().strip()))


@cache
def _selectors(rule: re.Match[str]) -> list[tuple[str, frozenset[str]]]:
    return [(each, frozenset(_CLASS.findall(each))) for each in rule["selectors"].split(",")]


@lru_cache(maxsize=256)
def _rules(classes: frozenset[str]) -> str:
    kept = []
    for rule in _sheet():
        if not rule["selectors"]:
            kept.append(rule[0])
        elif used := [text for text, own in _selectors(rule) if own and own <= classes]:
            kept.append(f"{','.join(used)}{{{rule['body']}}}")
    return "".join(kept)


@lru_cache(maxsize=1024)
def _face(classes: str) -> _Face:
    """Work out the font of an element from the rules for its own classes."""
    own = set(classes.split())
    face = _Face()
    for rule in (each for each in _sheet() if "font-" in (each["body"] or "")):
        innermost = (set(_CLASS.findall(text.split()[-1])) for text, _ in _selectors(rule))
        if any(each and each <= own for each in innermost):
            face = _changed(face, rule["body"])
    # Where the family has no such font, a browser thickens or slants the nearest.
    nearest = (face, replace(face, is_bold=False), _Face(face.family))
    return next((each for each in nearest if each in _files()), _Face())


def _changed(face: _Face, declarations: str) -> _Face:
    if family := re.search(r"font-family:\W*(\w+)", declarations):
        face = replace(face, family=family[1])
    if weight := re.search(r"font-weight:(\w+)", declarations):
        face = replace(face, is_bold=weight[1] in ("bold", "700"))
    if slant := re.search(r"font-style:(\w+)", declarations):
        face = replace(face, is_italic=slant[1] == "italic")
    return face


@cache
def _files() -> dict[_Face, str]:
    return {
        _changed(_Face(), rule["body"]): re.findall(r"[\w-]+\.woff\b", rule["body"])[0]
        for rule in _sheet()
        if rule["selectors"] == "@font-face"
    }


@lru_cache(maxsize=1024)
def _font(face: _Face, letters: frozenset[str]) -> str:
    """Return the rule that holds some letters of a font."""
    from fontTools import subset  # It is slow to import.

    logging.getLogger("fontTools").setLevel(logging.ERROR)  # It remarks on these fonts' dates.
    options = subset.Options(hinting=False, name_IDs=[1, 2], flavor="woff")
    font = subset.load_font(io.BytesIO(read_built(_files()[face])), options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(letters) + " ")  # A font with no space sets no line's height.
    subsetter.subset(font)
    subset.save_font(font, file := io.BytesIO(), options)
    return (
        f"@font-face{{font-family:{face.family};font-weight:{700 if face.is_bold else 400};"
        f"font-style:{'italic' if face.is_italic else 'normal'};"
        f"src:url(data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()})}}"
    )

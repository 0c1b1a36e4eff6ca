"""A formula as MathML, which needs no script and no network."""

import html
import re
import unicodedata
from functools import cache, lru_cache

import nh3
from latex2mathml.converter import convert

_LONGEST_FORMULA = 5000
_MATH_TAGS = """math mrow mi mn mo ms mtext mspace mfrac msqrt mroot mstyle mpadded mphantom
    menclose msub msup msubsup munder mover munderover mtable mtr mtd"""
_MATH_ATTRIBUTES = """display displaystyle scriptlevel mathvariant stretchy fence form accent
    linethickness columnalign movablelimits minsize maxsize lspace rspace width notation"""
_BAR = re.compile(r'<mo((?: (?:stretchy|fence)="false")*>\|</mo>)')
_FUNCTION = re.compile(r"<mi>(log|ln|exp|sin|cos|tan|tanh)</mi>")
_STYLED = re.compile(r'<(m[in]) mathvariant="(?!normal)([a-z-]+)">([^<&]+)</\1>')


@lru_cache(maxsize=1024)  # The model answer comes with every answer that is marked.
def mathml(latex: str, block: bool = False) -> str:
    """Typeset a formula. One that cannot be read is shown as it was typed."""
    typed = f"<code>{html.escape(latex)}</code>"
    if len(latex) > _LONGEST_FORMULA:
        return typed
    # The converter knows the starred environment, and would print the `&` of the others.
    # It also lacks `\arg` and `\label`.
    for name in ("aligned", "align", "eqnarray"):
        latex = latex.replace(f"{{{name}}}", "{align*}")
    latex = re.sub(r"\\arg(?![a-zA-Z])", r"\\operatorname{arg}", latex)
    latex = re.sub(r"\\label\{[^{}]*\}|\\nonumber\b", "", latex)
    try:
        converted = convert(latex, display="block" if block else "inline")
    except Exception:  # The converter's errors have no common base.
        return typed
    # As in TeX, a bar has no space around it, and the `log` of `n\log n` has a little.
    spaced = _BAR.sub(r'<mo lspace="0" rspace="0"\1', _cleaner().clean(converted))
    spaced = _FUNCTION.sub(r'<mo lspace="0.167em" rspace="0.167em">\1</mo>', spaced)
    return _STYLED.sub(_in_own_letters, spaced)


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=set(_MATH_TAGS.split()), attributes={"*": set(_MATH_ATTRIBUTES.split())}
    )


def _in_own_letters(found: re.Match[str]) -> str:
    """Use Unicode's bold and other letters, since Chromium ignores `mathvariant`."""
    tag, variant, text = found.groups()
    style = variant.upper().replace("BOLD-", "BOLD ")
    return f"<{tag}>{''.join(_styled(letter, style) for letter in text)}</{tag}>"


def _styled(letter: str, style: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    # The commonest, such as the R of the reals, were in Unicode before the others.
    older = style.replace("FRAKTUR", "BLACK-LETTER")
    for full in (f"MATHEMATICAL {style} {name}", f"{older} {name}"):
        try:
            return unicodedata.lookup(full)
        except KeyError:
            continue
    return letter

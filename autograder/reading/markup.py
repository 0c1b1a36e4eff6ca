"""Markdown and mathematics as HTML that needs no script and no network."""

import html
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_block_dollar
from mdit_py_plugins.texmath import texmath_plugin

from ..text import printable
from ..typesetting.mathml import mathml

_LONGEST_TEXT = 100_000
_MOST_FORMULA_LINES = 100
_DOLLAR_BLOCK = math_block_dollar(allow_blank_lines=False)
_MATH_TOKENS = "math_inline math_inline_double math_block math_block_label math_block_eqno amsmath"


def markdown(text: str, picture: Callable[[str], str]) -> Markup:
    """Render a student's text. HTML in it stays text. `picture` gives a link's data, or nothing."""
    if len(text) > _LONGEST_TEXT:
        return Markup("<pre>%s</pre>") % printable(text)
    return Markup(_parser().render(printable(text), {"picture": picture}))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, double_inline=True, allow_blank_lines=False).use(amsmath_plugin)
    parser.block.ruler.at("math_block", _dollar_block)
    parser.use(texmath_plugin, delimiters="brackets")
    for name in _MATH_TOKENS.split():
        parser.add_render_rule(name, _formula)
    parser.add_render_rule("image", _image)
    return parser


def _dollar_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Look only so far for the closing `$$`, or each one that is open would search all the text."""
    return _DOLLAR_BLOCK(state, start, min(end, start + _MOST_FORMULA_LINES), silent)


def _formula(_: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    return mathml(token.content, block=token.type != "math_inline")


def _image(_: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    link = str(tokens[index].attrs["src"])
    words = html.escape(tokens[index].content)
    if data := env["picture"](link):
        return f'<img alt="{words}" src="{html.escape(data)}">'
    return f'<span class="tag idle">A picture that is not shown: {html.escape(link[:100])}</span>'

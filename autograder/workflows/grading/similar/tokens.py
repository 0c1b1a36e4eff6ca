"""Cutting code and prose into the tokens by which they are compared."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from pygments.token import Comment, Name, String, Text

from ....reading.colouring import LEXER

NAME = "name"
"""Stands for any name that its author was free to choose."""

_STRING = '"'
_LINK = r"\]\([^)\s]*\)"
_FORMULA = (
    r"\$\$[^$]{1,1000}\$\$|\$[^$]{1,300}\$|\\\[.{1,1000}?\\\]|\\\(.{1,300}?\\\)"
    r"|\\begin\{(?:align|equation|gather).{1,2000}?\\end\{\w+\*?\}"
)
_UNSPACED = r"\u3040-\u30ff\u4e00-\u9fff"  # Chinese and Japanese put no space between words.
_WORD = re.compile(rf"({_LINK})|{_FORMULA}|[{_UNSPACED}]|[^\W_{_UNSPACED}]+", re.DOTALL)


class Token(NamedTuple):
    word: str
    name: str  # how it is spelt, if the word is NAME
    start: int  # its place in the text
    end: int


@lru_cache(maxsize=1024)
def code_tokens(text: str) -> tuple[Token, ...]:
    """Cut up code, without its comments, its docstrings and the contents of its strings."""
    tokens: list[Token] = []
    last = ""
    for start, kind, value in LEXER.get_tokens_unprocessed(text + "\n"):
        if kind in Text or kind in Comment or kind in String.Doc:
            continue
        word = _STRING if kind in String else value
        name = ""
        if kind in Name and kind not in Name.Builtin and last != ".":
            word = NAME
            name = value
        if not word == last == _STRING:
            tokens.append(Token(word, name, start, start + len(value)))
        last = word
    return tuple(tokens)


def prose_tokens(text: str) -> tuple[Token, ...]:
    """Cut up Markdown. A formula is one word, since right proofs have the same formulas."""
    return tuple(
        Token(_plain(found[0]), "", *found.span()) for found in _WORD.finditer(text) if not found[1]
    )


def _plain(word: str) -> str:
    return "".join(unicodedata.normalize("NFKC", word).casefold().split())

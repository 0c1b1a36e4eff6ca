"""Python code as coloured HTML."""

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from ..text import printable

LEXER = PythonLexer(stripnl=False)


def coloured(code: str) -> str:
    """Return HTML that has a line for each line of the code."""
    return str(highlight(printable(code), LEXER, HtmlFormatter(nowrap=True)))

"""Reading a TA's files, and pointing at a line of one."""

import ast
from collections.abc import Iterator
from pathlib import Path

from ..errors import UserError
from ..text import decode_code


def fault(path: Path, line: int, message: str) -> UserError:
    return UserError(f"{path}, line {line}: {message}")


def read_text(path: Path, only_utf_8: bool = True) -> str:
    """Read the text with no byte-order mark and with plain newlines.

    What goes into a handout must be UTF-8, since students would read any wrong guess.
    """
    try:
        if only_utf_8:
            return path.read_text(encoding="utf-8-sig")
        return decode_code(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    except FileNotFoundError:
        raise UserError(
            f"{path} is missing. Add it; `ltgrade new example` writes one to start from."
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise fault(path, line, "this is not UTF-8 text. Save the file as UTF-8.") from None


def parse(text: str, path: Path) -> ast.Module:
    try:
        return ast.parse(text, path.name)
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        cause = getattr(error, "msg", error)
        raise fault(path, line, f"{cause}. Correct the Python syntax.") from None


def imports(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Yield the line and the top-level module of each import, wherever it stands."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name.partition(".")[0]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.lineno, "." if node.level else (node.module or "").partition(".")[0]

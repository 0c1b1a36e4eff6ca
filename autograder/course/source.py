"""Reading a TA's files, and pointing at a line of one."""

import ast
import json
from collections.abc import Iterator
from pathlib import Path

from ..errors import UserError


def fault(path: Path, line: int, message: str) -> UserError:
    return UserError(f"{path}, line {line}: {message}")


def read_text(path: Path) -> str:
    """Read the text with no byte-order mark and with plain newlines, however it was saved."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        raise UserError(
            f"{path} is missing. Add it; `ltgrade new example` writes one to start from."
        ) from None
    try:
        return data.decode(json.detect_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise fault(path, line, "this is not UTF-8 text. Save the file as UTF-8.") from None


def parse(text: str, path: Path) -> ast.Module:
    try:
        return ast.parse(text, path.name)
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise fault(path, line, f"{cause}. Correct the Python syntax.") from None


def imports(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Yield the line and the top-level module of each import, wherever it stands."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name.partition(".")[0]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.lineno, "." if node.level else (node.module or "").partition(".")[0]

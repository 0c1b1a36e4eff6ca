"""What a student should be told of a file, where that shows without running it."""

import ast
import re
import sys
from collections.abc import Iterator

from ...result import Location
from .names import STAR
from .read import Document
from .select import Selector
from .statements import Statement

# An f-string whose braces hold its own kind of quotes, or a backslash.
_NESTED_F_STRING = re.compile(
    r"""(?i)\b(?:rf|fr?)(["'])(?!\1)(?:\{\{|\{[^{}\n]*\}|(?!\1)[^{\n])*?\{(?!\{)"""
    r"""(?:(?!\1)[^{}\n])*(?:\1(?:(?!\1)[^{}\n])*\1|\\)[^{}\n]*\}[^\n]*?\1"""
)
_TYPE_SYNTAX = re.compile(r"^\s*(?:(?:def|class) +\w+\[|type +\w+(?:\[.*\])? *=)")
_SEEDS = re.compile(r"(?:seed|default_rng|RandomState|Random)\( *(?:seed *= *)?\d+ *\)")
_LONGEST_LINE = 500


def needs_newer_python(line: str) -> bool:
    """Whether a line has syntax that came with Python 3.12."""
    return len(line) < _LONGEST_LINE and bool(
        _NESTED_F_STRING.search(line.partition("  #")[0]) or _TYPE_SYNTAX.match(line)
    )


def explain_syntax_error(statement: Statement) -> tuple[int, str]:
    """The line of a statement's syntax error, and what is wrong with it."""
    assert statement.error
    line, message = statement.error
    if sys.version_info < (3, 12) and needs_newer_python(statement.place(line).text):
        version = "{}.{}".format(*sys.version_info)
        message = f"this line needs Python 3.12, and the work is run by Python {version}"
    return line, message


def version_warnings(statements: list[Statement]) -> Iterator[str]:
    """Warn of each line that this Python accepts, and an older one at the grader would not."""
    for statement in statements if sys.version_info >= (3, 12) else ():
        for number, line in enumerate(statement.source.split("\n"), statement.line):
            if needs_newer_python(line) and not line.lstrip().startswith("#"):
                yield (
                    f"{statement.place(number)} needs Python 3.12, and the grader may have an "
                    "older one. Inside an f-string's braces, use the other kind of quotes and no "
                    "backslash; and write no type parameters."
                )


def redefinitions(selector: Selector, answer: str, kept: set[str]) -> Iterator[str]:
    """Both lines of each name that an answer needs and that a later statement replaces."""
    reached = selector.reach([answer])
    position = {s: n for n, s in enumerate(selector.statements)}
    first = min((position[s] for s in selector.binders.get(answer, ())), default=0)
    for name in sorted({answer}.union(*(s.names.reads for s in reached))):
        own = [s for s in selector.binders.get(name, ()) if name in s.names.binds and not s.guarded]
        if len(own) < 2:
            continue
        *earlier, last = own
        old = next((s for s in reversed(earlier) if position[s] <= first), earlier[-1])
        same = last.source == old.source or isinstance(last.node, ast.Import | ast.ImportFrom)
        same = same or STAR in old.names.binds
        builds_on_it = name in last.names.reads and not last.is_definition
        if not (same or builds_on_it or old.is_stub or old.error or last.error):
            maybe_ignored = name in kept and not last.is_definition
            when = "If that makes it another function" if maybe_ignored else "When both run"
            yield (
                f"{name} is defined at {old.place()} and again at {last.place()}. "
                f"{when}, the later one {'may count' if maybe_ignored else 'counts'}."
            )


def misplaced(document: Document, answer: str) -> str:
    """Where an answer was typed into a cell that does not run; empty if it was not."""
    definition = re.compile(rf"^[ \t]*(?:def|class) +{re.escape(answer)}\b.*:\s*\S", re.M)
    for cell in document.prose:
        if definition.search(cell.text) and "NotImplementedError" not in cell.text:
            return (
                f"{answer} is in cell {cell.number} of {document.path}, which is a text cell and "
                "so never runs. Change it to a code cell."
            )
    return ""


def parameters(binders: list[Statement]) -> list[str]:
    """The names of a function's parameters, in its last definition."""
    node = binders[-1].node if binders else None
    return [each.arg for each in node.args.args] if isinstance(node, ast.FunctionDef) else []


def fixed_seed(statements: list[Statement]) -> Location | None:
    """The first line of a function that seeds a generator with a number."""
    for statement in statements:
        if statement.node and statement.is_definition and _SEEDS.search(statement.source):
            for node in ast.walk(ast.parse(statement.source)):
                if isinstance(node, ast.Call) and _SEEDS.fullmatch(
                    ast.unparse(node).rpartition(".")[2]
                ):
                    return statement.place(statement.line + node.lineno - 1)
    return None

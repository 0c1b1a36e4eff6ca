"""What a source's hidden tests import from its public ones, where composing may rename it."""

import ast
from collections.abc import Iterable, Iterator, Mapping

from ...bundle import PUBLIC_TESTS
from ...errors import UserError
from ..lines import Lines, joined
from ..source import parse
from .statements import Edit, Module, Statement, edited

_PUBLIC = PUBLIC_TESTS.removesuffix(".py")


def with_single_imports(hidden: Lines) -> Lines:
    """Import each public name in a statement of its own, so that one is taken without the rest."""
    if _PUBLIC not in joined(hidden):
        return hidden
    lines = list(hidden)
    for node in reversed(parse(joined(hidden), hidden[0].path).body):
        if isinstance(node, ast.ImportFrom) and node.module == _PUBLIC:
            span = slice(node.lineno - 1, node.end_lineno)
            if ";" not in joined(hidden[span]):  # Another statement may share the line.
                single = (f"from {_PUBLIC} import {ast.unparse(alias)}" for alias in node.names)
                lines[span] = hidden[span.start].beside(*single)
    return tuple(lines)


def public_names(hidden: Iterable[Statement]) -> set[str]:
    """Return the names that some hidden statements import from the public file."""
    paths = (path.split(".") for statement in hidden for path in statement.aliases.values())
    return {path[-1] for path in paths if path[0] == _PUBLIC}


def with_public_renames(
    hidden: Module, taken: set[Statement], renames: Mapping[str, str]
) -> tuple[Module, set[Statement]]:
    """Have the `taken` statements import each public name under its new one."""
    edits = [edit for each in taken for edit in _edits(hidden, each, renames)] if renames else []
    if not edits:
        return hidden, taken
    module = Module(edited(hidden.lines, edits))
    pairs = zip(hidden.statements, module.statements, strict=True)
    return module, {new for old, new in pairs if old in taken}


def _edits(hidden: Module, statement: Statement, renames: Mapping[str, str]) -> Iterator[Edit]:
    if {_PUBLIC, f"{_PUBLIC}.*"}.intersection(statement.aliases.values()):
        raise UserError(
            f"{hidden.lines[statement.node.lineno - 1].place}: this imports all of {PUBLIC_TESTS}, "
            "where some names must change to join those of other assignments. Import each name "
            f"that the tests need, as in `from {_PUBLIC} import NAME`."
        )
    for node in ast.walk(statement.node):
        if isinstance(node, ast.ImportFrom) and node.module == _PUBLIC:
            for alias in (each for each in node.names if each.name in renames):
                text = f"{renames[alias.name]} as {alias.asname or alias.name}"
                yield alias.lineno, alias.col_offset, alias.end_col_offset or 0, text

"""The tests of a composed assignment: its own, and below them those that it has taken."""

import ast
from collections.abc import Iterator

from ...errors import UserError
from ..config import MANIFEST
from ..draft import Draft
from ..lines import Lines, joined, rewritten, spaced
from .bank import TEST_FILES, markers
from .selection import Selection, scaled
from .statements import Edit, Module, Namespace, Statement, edited, lines_of, renaming
from .text import Composition


def merged_tests(draft: Draft, selections: list[Selection], text: Composition) -> dict[str, Lines]:
    """Return the test files and the modules beside them. A TA's own lines keep their numbers."""
    modules = dict(draft.modules)
    for file in TEST_FILES:
        own = Module(draft.modules.get(file, ()))
        names = Namespace()
        names.admit(own.statements, "")
        taken = spaced(b for each in selections for b in _tests(each, file, names, text))
        gap = own.lines[-1].beside("") if own.lines and taken else ()
        if lines := (*own.lines, *gap, *taken):
            modules[file] = lines
    for selection in selections:
        for file, lines in selection.modules.items():
            if joined(modules.setdefault(file, lines)) != joined(lines):
                raise UserError(
                    f"{draft.folder / MANIFEST}: the tests need both {modules[file][0].path} and "
                    f"{lines[0].path}. Rename one, or move its contents into its test_hidden.py."
                )
    return modules


def _tests(selection: Selection, file: str, names: Namespace, text: Composition) -> Iterator[Lines]:
    module = selection.bank.tests[file]
    statements = selection.tests(file)
    statements -= {each for each in statements if names.has(each)}
    edits = list(renaming(module, statements, names.admit(statements, selection.suffix)))
    edits += [edit for each in statements for edit in _rescaling(selection, each)]
    lines = edited(module.lines, edits)
    first = next(iter(selection.tables))
    for block in lines_of(lines, statements):
        yield rewritten(block, lambda old: text.renumbered(selection, first, old))


def _rescaling(selection: Selection, statement: Statement) -> Iterator[Edit]:
    for name, points in markers(statement):
        if (factor := selection.scale(name)) == 1:
            continue
        start = (points.lineno, points.col_offset)
        end = (points.end_lineno or 0, points.end_col_offset or 0)
        if isinstance(points, ast.Constant) and isinstance(points.value, int | float):
            yield *start, end[1], repr(scaled(points.value, factor))
        else:
            yield *start, start[1], "("
            yield *end, end[1], f") * {factor!r}"

"""The tests of a composed assignment: its own, and below them those that it has taken."""

import ast
from collections.abc import Iterator, Mapping
from functools import partial

from ...bundle import HIDDEN_TESTS, PUBLIC_TESTS
from ...errors import UserError
from ..config import MANIFEST
from ..lines import Lines, joined, rewritten, spaced
from ..raw_assignment import RawAssignment
from .bank import TEST_FILES, markers
from .public_imports import with_public_renames
from .selection import Selection, scaled
from .statements import Edit, Module, Namespace, Statement, edited, lines_of, renaming
from .text import Composition


def merged_tests(
    raw: RawAssignment, selections: list[Selection], text: Composition
) -> dict[str, Lines]:
    """Return the test files and the modules beside them. A TA's own lines keep their numbers."""
    modules = dict(raw.modules)
    own = {file: Module(raw.modules.get(file, ())) for file in TEST_FILES}
    names = {file: Namespace() for file in TEST_FILES}
    for file in TEST_FILES:
        names[file].admit(own[file].statements, "")
    blocks = [_taken_tests(selection, names, text) for selection in selections]
    for file in TEST_FILES:
        taken = spaced(block for each in blocks for block in each[file])
        gap = own[file].lines[-1].beside("") if own[file].lines and taken else ()
        if lines := (*own[file].lines, *gap, *taken):
            modules[file] = lines
    for selection in selections:
        for file, lines in selection.modules.items():
            if joined(modules.setdefault(file, lines)) != joined(lines):
                raise UserError(
                    f"{raw.folder / MANIFEST}: the tests need both {modules[file][0].path} and "
                    f"{lines[0].path}. Rename one, or move its contents into its test_hidden.py."
                )
    return modules


def _taken_tests(
    selection: Selection, names: Mapping[str, Namespace], text: Composition
) -> dict[str, list[Lines]]:
    """Return one source's blocks for each file, and add their names to that file's `names`."""
    first = next(iter(selection.tables))
    blocks = {}
    renames: dict[str, str] = {}
    for file in (PUBLIC_TESTS, HIDDEN_TESTS):
        module = selection.bank.tests[file]
        statements = selection.tests(file)
        if file == HIDDEN_TESTS:
            module, statements = with_public_renames(module, statements, renames)
        statements = {each for each in statements if not names[file].has(each)}
        renames = names[file].admit(statements, selection.suffix)
        edits = list(renaming(module, statements, renames))
        edits += [edit for each in statements for edit in _rescaling(selection, each)]
        blocks[file] = [
            rewritten(block, partial(text.renumbered, selection, first))
            for block in lines_of(edited(module.lines, edits), statements)
        ]
    return blocks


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

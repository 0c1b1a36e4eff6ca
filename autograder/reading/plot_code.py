"""Telling whether a plot is still the same answer, by the code that draws it."""

from collections.abc import Collection

from ..engine.source.read import read
from ..engine.source.statements import Statement, parse, source_digest


def code_behind(path: str, notebook: bytes, cells: Collection[int | None]) -> list[str]:
    """Return a digest of each statement in some cells, and of each other that those build on."""
    statements = [
        each
        for each in parse(read(path, notebook).cells)
        if each.is_definition or not each.names.imports
    ]
    definitions = {name: s for s in statements if s.is_definition for name in s.names.binds}
    found: set[Statement] = set()
    needed: set[str] = set()
    for statement in reversed(statements):
        changes = statement.names.binds | statement.names.assigns
        if statement.cell.number not in cells and needed.isdisjoint(changes):
            continue
        needed -= statement.names.binds
        # A function may call one that is defined below it.
        taken = [statement]
        for each in taken:
            found.add(each)
            needed |= each.names.reads
            called = {definitions[name] for name in each.names.deferred if name in definitions}
            taken += called - found
            found |= called
    return sorted({source_digest(each.source) for each in found})

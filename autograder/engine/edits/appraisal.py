"""What the text of an edit that passes the tests tells of where the slip is."""

import ast
from collections.abc import Container, Iterable
from typing import NamedTuple

from .variables import Traits, Variables, is_length, likeness, read_in


class Appraisal(NamedTuple):
    """The evidence for and against an edit's own line. Lines are counted within its step."""

    # The lines that work out what the edited line read, and no longer does. The slip may be there.
    bypassed: list[int]
    readers: list[int]  # the other lines that read what the edited line sets
    gain: float  # how much more the line has become like something in the model, from -1 to 1
    is_whole: bool  # whether the line has become the model's whole result, which it was far from
    statements: int  # how many the step has that work something out


def appraise(source: str, edited: str, line: int, model: list[str]) -> Appraisal:
    """Compare a step before and after an edit of its `line`. `model` has the model's steps."""
    theirs: set[Traits] = set()
    results: set[Traits] = set()
    for tree in map(ast.parse, model):
        traits = Variables(tree).traits
        nodes = list(ast.walk(tree))
        theirs.update(traits(node) for node in nodes if isinstance(node, ast.expr))
        results.update(traits(node) for node in nodes if isinstance(node, ast.Return))
    before = ast.parse(source)
    after = ast.parse(edited)
    variables = Variables(before)
    old = _code_at(before, line)
    new = _code_at(after, line)
    was = variables.traits(old[-1]) if old else frozenset()
    now = Variables(after).traits(new[-1]) if new else was
    lost = bypassed(variables, line, read_in(*old), read_in(*new or old), theirs)
    written = {
        name
        for name, definitions in variables.definitions.items()
        if any(each.line == line for each in definitions)
    }
    statements = [node for node in ast.walk(before) if isinstance(node, ast.stmt)]
    reading = {node.lineno for node in statements if written & read_in(*_code_of(node))}
    return Appraisal(
        bypassed=lost,
        readers=sorted(reading - {line}),
        gain=_closest(now, theirs) - _closest(was, theirs),
        is_whole=_closest(was, results) < 0.5 and _closest(now, results) > 0.9,
        statements=sum(bool(read_in(*_code_of(node))) for node in statements),
    )


def bypassed(
    variables: Variables, line: int, old: set[str], new: set[str], right: Container[Traits]
) -> list[int]:
    """The lines that a `line` stops depending on when it reads `new` variables in place of `old`.

    A line does not count if it only measures an array, or if it is among the `right` expressions.
    """
    lost = variables.behind(old, line) - variables.behind(new, line)
    lines = {
        each.line
        for name in lost
        for each in variables.definitions.get(name, [])
        if each.way != "each"
        and not is_length(each.value)
        and variables.traits(each.value) not in right
    }
    return sorted(lines - {line}, reverse=True)


def _closest(traits: Traits, others: Iterable[Traits]) -> float:
    return max((likeness(traits, other) for other in others), default=0.0)


def _code_at(tree: ast.AST, line: int) -> list[ast.expr]:
    """The expressions of the innermost statement at a line."""
    spanning = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    return _code_of(spanning[-1]) if spanning else []


def _code_of(statement: ast.stmt) -> list[ast.expr]:
    """A statement's own expressions, of which its value is the last."""
    return [child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.expr)]

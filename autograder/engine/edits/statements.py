"""The ways in which a statement is often wrong: it is one too many, or in the wrong place."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent, indent
from typing import Literal, NamedTuple

from .expressions import ADD, SWAP, Context

Span = tuple[int, int, str]
_LOOPS = ast.For | ast.While


class Move(NamedTuple):
    """A statement that goes to one `side` of another, and is indented as far as that one."""

    statement: ast.stmt
    side: Literal["before", "after"]
    beside: ast.stmt

    def spans(self, context: Context) -> list[Span]:
        margin = " " * self.beside.col_offset
        code = indent(
            dedent(" " * self.statement.col_offset + context.text(self.statement)), margin
        )
        start, end = context.span(self.beside)
        left_out = (*context.span(self.statement), "pass")
        if self.side == "after":
            return [left_out, (end, end, f"\n{code}")]
        return [left_out, (start, start, f"{code.lstrip()}\n{margin}")]


def moves(scope: ast.stmt) -> Iterator[Move]:
    """Yield each move of a statement into or out of a loop or an `if`, or past the next one."""
    for block in _blocks(scope):
        for place, statement in enumerate(block):
            for loop in (each for each in block[place + 1 :] if isinstance(each, _LOOPS)):
                if isinstance(statement, ast.Assign):  # It was to be done afresh in each round.
                    yield Move(statement, "before", loop.body[0])
            if isinstance(statement, _LOOPS) and len(statement.body) > 1:
                yield Move(statement.body[0], "before", statement)
                yield Move(statement.body[-1], "after", statement)
        for first, second in pairwise(block):
            yield Move(first, "after", second)
            if isinstance(first, _LOOPS | ast.If):
                yield Move(second, "after", first.body[-1])


def rewritings(context: Context) -> Iterator[tuple[int, ast.stmt, str]]:
    """Yield a rank, a statement and a text that could take its place."""
    for block in _blocks(context.scope):
        for statement in block:
            for rank, text in _rewritten(statement, context):
                yield rank, statement, text


def _blocks(scope: ast.stmt) -> Iterator[list[ast.stmt]]:
    parts = (getattr(node, part, None) for node in ast.walk(scope) for part in ("body", "orelse"))
    return (part for part in parts if isinstance(part, list))


def _rewritten(node: ast.stmt, context: Context) -> Iterator[tuple[int, str]]:
    text = context.text
    match node:
        case ast.AugAssign(target, _, value):
            for sign in ("", "+", "-", "*", "/"):
                yield SWAP, f"{text(target)} {sign}= {text(value)}"
            yield ADD, f"{text(target)} = {ast.unparse(ast.BinOp(target, node.op, value))}"
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            yield from ((SWAP, f"{text(target)} {sign}= {text(value)}") for sign in "+*")
            yield ADD, f"{text(target)} = max({text(target)}, {text(value)})"
        case ast.Assign([ast.Tuple(names) as target], value):
            yield SWAP, f"{', '.join(map(text, reversed(names)))} = {text(value)}"
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.FunctionDef() | ast.Import():
            return
        case ast.Expr(value):
            yield ADD, f"return {text(value)}"
        case ast.Break() | ast.Continue():
            yield SWAP, "continue" if isinstance(node, ast.Break) else "break"
    if isinstance(node, ast.Assign) and node in getattr(context.scope, "body", [])[-1:]:
        yield ADD, f"return {text(node.value)}"
    yield SWAP, "pass"

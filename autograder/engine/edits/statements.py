"""The ways in which a statement is often wrong: it is one too many, or in the wrong place."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent, indent
from typing import Literal, NamedTuple

from .context import Context
from .expressions import ADD, RARE, SWAP
from .variables import read_in, variable_of

Span = tuple[int, int, str]
_LOOPS = ast.For | ast.While


class Move(NamedTuple):
    """Statements that go to one `side` of another, and are indented as far as that one."""

    statements: list[ast.stmt]
    side: Literal["before", "after"]
    beside: ast.stmt

    def spans(self, context: Context) -> list[Span]:
        margin = " " * self.beside.col_offset
        texts = (dedent(" " * each.col_offset + context.text(each)) for each in self.statements)
        code = indent("\n".join(texts), margin)
        start, end = context.span(self.beside)
        left_out = [(*context.span(each), "pass") for each in self.statements]
        if self.side == "after":
            return [*left_out, (end, end, f"\n{code}")]
        return [*left_out, (start, start, f"{code.lstrip()}\n{margin}")]


def moves(scope: ast.stmt) -> Iterator[Move]:
    """Yield each move of a statement into or out of a loop or an `if`, or past the next one."""
    for block in _blocks(scope):
        for place, statement in enumerate(block):
            for loop in (each for each in block[place + 1 :] if isinstance(each, _LOOPS)):
                if isinstance(statement, ast.Assign):  # It was to be done afresh in each round.
                    yield Move([statement], "before", loop.body[0])
                    run = _with_followers(block[place : block.index(loop)])
                    if len(run) > 1:
                        yield Move(run, "before", loop.body[0])
            if isinstance(statement, _LOOPS | ast.If) and len(statement.body) > 1:
                yield Move(statement.body[:1], "before", statement)
                yield Move(statement.body[-1:], "after", statement)
        for first, second in pairwise(block):
            yield Move([first], "after", second)
            if isinstance(first, _LOOPS | ast.If):
                yield Move([second], "after", first.body[-1])


def _with_followers(block: list[ast.stmt]) -> list[ast.stmt]:
    """The first statement, and the later assignments that are worked out from it."""
    run: list[ast.stmt] = []
    names: set[str] = set()
    for each in block:
        if isinstance(each, ast.Assign) and (not run or names & read_in(each)):
            run.append(each)
            names.update(variable_of(node) for target in each.targets for node in ast.walk(target))
    return run


def redone(context: Context) -> Iterator[tuple[int, ast.expr, str]]:
    """Yield each variable in a comprehension that may have been meant to be drawn afresh there.

    With it come the line that sets it, and the text of its value.
    """
    for whole in ast.walk(context.scope):
        if isinstance(whole, ast.ListComp | ast.GeneratorExp):
            for node in context.expressions(whole.elt):
                only = context.variables.only_definition(variable_of(node))
                if only and only.item is None and isinstance(only.value, ast.Call | ast.BinOp):
                    yield only.line, node, context.text(only.value)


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
            if isinstance(target, ast.Subscript):  # An index that repeats is counted once.
                yield ADD, f"np.add.at({text(target.value)}, {text(target.slice)}, {text(value)})"
            for name in context.names(value):  # It was to start afresh from another variable.
                afresh = ast.BinOp(ast.Name(name), node.op, value)
                yield RARE, f"{text(target)} = {ast.unparse(afresh)}"
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            if name := variable_of(target):  # The value goes to the wrong variable.
                others = [*context.attributes, *context.variables.definitions]
                for other in (each for each in dict.fromkeys(others) if each != name):
                    yield RARE, f"{other} = {text(value)}"
            yield from ((SWAP, f"{text(target)} {sign}= {text(value)}") for sign in "+*")
            yield ADD, f"{text(target)} = max({text(target)}, {text(value)})"
        case ast.Assign([ast.Tuple(names)], value):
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

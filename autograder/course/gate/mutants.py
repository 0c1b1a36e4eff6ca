"""Small changes to a model answer, each of which the tests ought to notice."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from .. import Assignment
from ..scripts.script import Script

_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitOr,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.LShift,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_PAIRS = {
    "min": "max",
    "amin": "amax",
    "argmin": "argmax",
    "minimum": "maximum",
    "floor": "ceil",
    "any": "all",
}
_OPPOSITES = _PAIRS | {second: first for first, second in _PAIRS.items()}
_ABSOLUTE = ("abs", "absolute", "fabs")


@dataclass(frozen=True)
class Mutant:
    """The model answer's script with one small change."""

    script: Script
    line: int
    before: str  # the text that is changed
    after: str  # what it becomes
    source: str  # the whole script, changed
    exercises: tuple[str, ...]  # those that run the changed line


def make_mutants(assignment: Assignment) -> list[Mutant]:
    """Every single change between solution markers that some exercise can reach."""
    choices = {e.name: e.choices for e in assignment.spec.exercises if e.choices}
    return [mutant for script in assignment.scripts for mutant in _mutants(script, choices)]


def _mutants(script: Script, choices: dict[str, Any]) -> list[Mutant]:
    source = script.source.encode()  # ast counts columns in bytes
    starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
    tree = ast.parse(source)
    needs = {name: _needs(tree, name) for name in script.exercises}
    mutants = []
    for statement in tree.body:
        exercises = tuple(name for name, needed in needs.items() if statement in needed)
        for node in _code(statement) if exercises else ():
            if not any(node.lineno in region for region in script.regions):
                continue
            start = starts[node.lineno - 1] + node.col_offset
            end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
            for changed in _other_choices(node, statement, choices) or _changes(node):
                after = ast.unparse(changed)
                text = after if isinstance(node, ast.stmt) else f"({after})"
                mutated = source[:start].decode() + text + source[end:].decode()
                before = ast.unparse(node)
                mutants.append(
                    Mutant(
                        script=script,
                        line=node.lineno,
                        before=before,
                        after=after,
                        source=mutated,
                        exercises=exercises,
                    )
                )
    return sorted(mutants, key=lambda mutant: mutant.line)


def _needs(tree: ast.Module, name: str) -> set[ast.stmt]:
    """The top-level statements that a function may depend on."""
    wanted = {name}
    needed = set[ast.stmt]()
    while found := [s for s in tree.body if s not in needed and _provides(s) & wanted]:
        needed.update(found)
        wanted.update(name for statement in found for name in _names(statement))
    return needed


def _provides(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    stores = (n for n in ast.walk(statement) if isinstance(getattr(n, "ctx", None), ast.Store))
    return {name for target in stores for name in _names(target)}


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _code(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    """Walk the tree, leaving out messages."""
    if isinstance(node, ast.Raise | ast.JoinedStr):
        return
    if isinstance(node, ast.expr | ast.stmt):
        yield node
    for child in ast.iter_child_nodes(node):
        yield from _code(child)


def _other_choices(node: ast.AST, statement: ast.stmt, choices: dict[str, Any]) -> list[ast.AST]:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant() as value) if (
            value is node
        ):
            return [ast.Constant(c) for c in choices.get(name, ()) if c != value.value]
    return []


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), ()))
        case ast.Compare(ops=ops):
            for index, comparison in enumerate(ops):
                for other in _OPERATORS[type(comparison)]:
                    yield _with(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.UnaryOp(op=ast.USub() | ast.Not() | ast.Invert(), operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(number) | float(number)):
            yield ast.Constant(number + 1)
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name) as function, args=args):
            if name in _ABSOLUTE and args:
                yield args[0]
            elif name in _OPPOSITES:
                key = "id" if isinstance(function, ast.Name) else "attr"
                yield _with(node, func=_with(function, **{key: _OPPOSITES[name]}))


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed

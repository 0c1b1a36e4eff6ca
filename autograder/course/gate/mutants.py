"""Small changes to a right answer, each of which the tests ought to notice."""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import Any

from ...bundle import StaffAnswer, Work
from .. import Assignment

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
    """A right answer with one small change."""

    origin: Work  # the right answer, whose main file is the one that is changed
    place: str  # where the TA wrote the line
    line: int
    before: str  # the text that is changed
    after: str  # what it becomes
    source: str  # the whole file, changed
    exercises: tuple[str, ...]  # those that run the changed line; its own comes first

    def work(self, exercises: tuple[str, ...], variant: int) -> Work:
        files = self.origin.files | {str(self.origin.main): self.source.encode()}
        return replace(self.origin, files=files, exercises=exercises, variant=variant)

    @property
    def old_line(self) -> str:
        return _source_of(self.origin).split("\n")[self.line - 1].strip()

    @property
    def new_line(self) -> str:
        """The statement as it becomes, on one line and with no needless brackets."""
        old = ast.unparse(ast.parse(_source_of(self.origin))).split("\n")
        new = ast.unparse(ast.parse(self.source)).split("\n")
        changed = (after for before, after in zip(old, new, strict=True) if before != after)
        return next(changed).strip()


def model_mutants(assignment: Assignment) -> list[Mutant]:
    """Make every single change between solution markers that some exercise can reach."""
    choices = {e.name: e.choices for e in assignment.spec.exercises if e.choices}
    return [
        mutant
        for script in assignment.scripts
        for mutant in _mutants(
            origin=Work(files={script.name: script.source.encode()}, main=script.name),
            entries={name: name for name in script.exercises},
            place=partial(assignment.place, script.name),
            choices=choices,
        )
        if any(mutant.line in region for region in script.regions)
    ]


def alternative_mutants(assignment: Assignment, alternative: StaffAnswer) -> list[Mutant]:
    """Make every single change of an alternative, and of its helpers in the same file."""
    path = assignment.answer_path(alternative)
    return _mutants(
        origin=alternative.work,
        entries=alternative.work.entries,
        place=lambda line: f"{path}, line {line}",
        choices={},
    )


def _mutants(
    origin: Work, entries: dict[str, str], place: Callable[[int], str], choices: dict[str, Any]
) -> list[Mutant]:
    """Change what the `entries` depend on. They give each exercise's name in the main file."""
    source = _source_of(origin).encode()  # ast counts columns in bytes
    starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
    tree = ast.parse(source)
    needs = {name: _needs(tree, entry) for name, entry in entries.items()}
    mutants = []
    for statement in tree.body:
        exercises = [name for name, needed in needs.items() if statement in needed]
        provided = _provides(statement)
        exercises.sort(key=lambda name: entries[name] not in provided)
        for node in _code(statement) if exercises else ():
            start = starts[node.lineno - 1] + node.col_offset
            end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
            for changed in _other_choices(node, statement, choices) or _changes(node):
                after = ast.unparse(changed)
                text = after if isinstance(node, ast.stmt) else f"({after})"
                mutants.append(
                    Mutant(
                        origin=origin,
                        place=place(node.lineno),
                        line=node.lineno,
                        before=ast.unparse(node),
                        after=after,
                        source=source[:start].decode() + text + source[end:].decode(),
                        exercises=tuple(exercises),
                    )
                )
    return sorted(mutants, key=lambda mutant: mutant.line)


def _source_of(work: Work) -> str:
    return work.files[str(work.main)].decode()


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

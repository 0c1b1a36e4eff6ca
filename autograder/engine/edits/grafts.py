"""Edits made from the model answer: a piece of it, in the student's own variables.

A piece takes the place of an expression that is like it, or is put around one. A piece that was the
whole answer would pass anywhere, so none may cut off more than one of the student's lines.
"""

import ast
import re
from collections.abc import Iterator
from heapq import nlargest
from itertools import islice, product
from typing import NamedTuple

from .appraisal import bypassed
from .context import Context
from .variables import Variables, likeness, read_in, variable_of

_MOST_WORDINGS = 5
_MOST_CHARACTERS = 400
# How alike two expressions must be for one to be tried for the other, and for a variable to
# stand for a piece that has no name.
_ALIKE = 0.3
_VERY_ALIKE = 0.5
_VARIABLE = re.compile(r"(?<![\w.])(?:self\.)?\w+")
_COMPREHENSIONS = ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp
_NEVER_BRACKETED = ast.Slice | ast.Starred | ast.Tuple


class Piece(NamedTuple):
    """An expression of the model's."""

    node: ast.expr
    context: Context


def pieces_of(contexts: list[Context]) -> list[Piece]:
    pieces = (Piece(node, context) for context in contexts for node in context.expressions())
    return [piece for piece in pieces if _stands_alone(piece.node)]


def _stands_alone(node: ast.expr) -> bool:
    """Whether an expression may stand anywhere, and not only in brackets."""
    items = node.elts if isinstance(node, ast.Tuple) else [node]
    return not any(isinstance(item, ast.Slice | ast.Starred) for item in items)


def grafts(context: Context, pieces: list[Piece]) -> Iterator[tuple[float, ast.expr, str]]:
    """Yield how alike a piece and an expression are, the expression and a text for its place."""
    writers: dict[tuple[Context, tuple[str, ...]], _Writer] = {}
    theirs = [piece.context.variables.traits(piece.node) for piece in pieces]
    right = set(theirs)
    named = [i for i, p in enumerate(pieces) if isinstance(p.context.parents[p.node], ast.Assign)]
    worked_out = set(context.variables.definitions) - context.variables.counts
    for node in context.expressions():
        if not _stands_alone(node):
            continue
        parent = context.parents[node]
        is_whole = isinstance(parent, ast.stmt) or isinstance(context.parents[parent], ast.Expr)
        is_result = isinstance(parent, ast.Return) and context.parents[parent] is context.scope
        traits = context.variables.traits(node)
        scores = [likeness(traits, each) for each in theirs]
        names = tuple(context.set_before(node))
        beside = context.read_beside(node)
        old = beside | read_in(node)
        best = nlargest(12 if is_whole else 4, range(len(pieces)), key=scores.__getitem__)
        alike = [index for index in best if scores[index] >= _ALIKE]
        # A value that is worked out in quite the wrong way is like none of the model's.
        for index in dict.fromkeys(alike + named * isinstance(parent, ast.Assign)):
            piece = pieces[index]
            slot = piece.context, names
            if slot not in writers:
                writers[slot] = _Writer(piece.context, context.variables, names)
            texts = list(writers[slot].wordings(piece.node))
            if is_result:  # With none of the student's work in it, it would be the model's answer.
                texts = [each for each in texts if worked_out.intersection(_VARIABLE.findall(each))]
            if not isinstance(node, ast.Constant):
                texts += writers[slot].around(piece.node, context.operand(node))
            for text in (each for each in texts if len(each) < _MOST_CHARACTERS):
                new = beside.union(_VARIABLE.findall(text))
                if new >= old or len(bypassed(context.variables, node.lineno, old, new, right)) < 2:
                    yield scores[index], node, text


class _Writer:
    """Writes the pieces of one function of the model's with the student's variables `names`."""

    def __init__(self, model: Context, student: Variables, names: tuple[str, ...]) -> None:
        self._model = model
        self._student = student
        self._names = names
        self._known: dict[ast.expr, list[str]] = {}

    def wordings(self, node: ast.expr) -> list[str]:
        """The ways to write a piece, the likeliest first."""
        if node not in self._known:
            self._known[node] = []  # A variable may be worked out from itself.
            self._known[node] = list(dict.fromkeys(self._wordings(node)))
        return self._known[node]

    def around(self, node: ast.expr, text: str) -> Iterator[str]:
        """Yield what the model does to a piece in one step and in two, done to `text` instead."""
        texts = [text]
        for _ in range(2):
            outer = self._model.parents[node]
            while isinstance(outer, ast.keyword) or self._is_callee(outer):
                outer = self._model.parents[outer]
            if not isinstance(outer, ast.expr) or isinstance(outer, _NEVER_BRACKETED):
                return
            texts = self._assembled(outer, {node: texts})[:3]
            yield from texts
            node = outer

    def _is_callee(self, node: ast.AST) -> bool:
        return getattr(self._model.parents.get(node), "func", None) is node

    def _wordings(self, node: ast.expr) -> list[str]:
        name = variable_of(node)
        variables = self._model.variables
        if not name:
            is_simple = isinstance(node, ast.Constant | _NEVER_BRACKETED)
            twins = [] if is_simple else self._twins(node, "", _VERY_ALIKE)
            return [*twins[:1], *self._assembled(node, {}), *twins[1:]]
        if name not in variables.definitions or self._is_local_to_piece(node, name):
            return [name]
        if name in variables.parameters & self._student.parameters:
            return [name]
        if not (only := variables.only_definition(name)):
            return self._twins(node, name, 0)
        twins = self._twins(node, name, _ALIKE)
        spelt = self.wordings(only.value)
        if only.item is not None:
            spelt = [f"({text})[{only.item}]" for text in spelt]
        if name.startswith("self."):  # It was worked out in another method.
            return twins
        return [*twins[:1], *spelt[:2], *twins[1:], *spelt[2:]]

    def _is_local_to_piece(self, node: ast.AST, name: str) -> bool:
        """Whether a comprehension binds the name, and so brings it along."""
        while node in self._model.parents:
            node = self._model.parents[node]
            if isinstance(node, _COMPREHENSIONS):
                targets = (n for each in node.generators for n in ast.walk(each.target))
                if name in map(variable_of, targets):
                    return True
        return False

    def _twins(self, node: ast.expr, name: str, least: float) -> list[str]:
        """The student's two variables that are most like a piece. Having its `name` helps."""
        traits = self._model.variables.traits(node)
        scores = {
            each: likeness(traits, self._student.traits(each)) + (each == name) / 2
            for each in self._names
            if each in self._student.definitions
        }
        return [each for each in nlargest(2, scores, scores.__getitem__) if scores[each] >= least]

    def _assembled(self, node: ast.expr, given: dict[ast.expr, list[str]]) -> list[str]:
        """A piece's text with each choice of wordings for its parts, some of which are `given`."""
        model = self._model
        parts = sorted(model.parts(node), key=model.span)
        options = [given.get(part) or self.wordings(part) for part in parts]
        choices = islice(product(*(range(len(each)) for each in options)), 200)
        texts = []
        for choice in sorted(choices, key=sum)[:_MOST_WORDINGS]:
            at, end = model.span(node)
            text = ""
            for part, own, index in zip(parts, options, choice, strict=True):
                start, stop = model.span(part)
                is_bare = own[index].isidentifier() or isinstance(part, _NEVER_BRACKETED)
                is_bare &= not isinstance(part, ast.GeneratorExp)
                is_bare |= own[index] == model.text(part)
                text += model.source[at:start].decode()
                text += own[index] if is_bare else f"({own[index]})"
                at = stop
            texts.append(text + model.source[at:end].decode())
        return texts

"""List the small edits of some code that might mend it, the likeliest first. None is run here."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

from .context import Context
from .expressions import GRAFT, RARE, REPEATED, SWAP, expression_edits
from .grafts import Piece, grafts, pieces_of
from .statements import Span, moves, redone, rewritings
from .variables import Variables

_MOST_EDITS = 12_000
_MOST_NODES = 1500
_MOST_GRAFTS = 800
_EARLY_GRAFTS = 120
_METHOD = re.compile(r"(.+)\.(\w+)(\([^()]*\))")
_LIBRARIES = {"np": "numpy", "math": "math"}


class Edit(NamedTuple):
    """A small change to the source of one top-level statement."""

    rank: int  # lower for a likelier slip
    step: int
    line: int  # counted from the step's first
    spans: list[Span]  # ranges of bytes, each with its new text
    side: str = ""  # "before", "after" or "into", if the edit moves a statement
    beside: int = 0  # the line of the statement that it is moved next to

    def apply(self, source: str) -> str:
        text = source.encode()
        for start, end, new in sorted(self.spans, reverse=True):
            text = text[:start] + new.encode() + text[end:]
        return text.decode()

    def show(self, source: str) -> str:
        """The lines that it changes, as they become; or the line that it moves, and where to."""
        before = source.split("\n")
        after = self.apply(source).split("\n")
        if self.beside:
            moved = before[self.line - 1].strip()
            neighbour = before[self.beside - 1].strip()
            return f"{moved}  # moved {self.side}: {neighbour}"
        return " / ".join(line.strip() for line in after if line not in before) or "(left out)"


def list_edits(sources: dict[int, str], known: list[str], model: list[str]) -> list[Edit]:
    """List the edits of steps, given by number, whose module has the global names `known`.

    `model` has the steps of the model answer, or none.
    """
    pieces = pieces_of([context for source in model for context in _contexts(source)])
    listed = [edit for step, source in sources.items() for edit in _of_step(step, source, pieces)]
    listed.sort(key=lambda edit: edit.rank)
    distinct: dict[tuple[int | Span, ...], Edit] = {}
    for edit in listed:
        distinct.setdefault((edit.step, *edit.spans), edit)
    edits = list(distinct.values())[:_MOST_EDITS]
    # Where tests are slow, the time would end among the additions. The best grafts are likelier.
    early = {id(edit) for edit in islice((e for e in edits if e.rank == GRAFT), _EARLY_GRAFTS)}
    edits.sort(key=lambda edit: SWAP if id(edit) in early else edit.rank)
    for name, module in _LIBRARIES.items():
        if name not in known:
            edits = [_with_import(edit, name, module) for edit in edits]
    return edits


def _with_import(edit: Edit, name: str, module: str) -> Edit:
    """Spell out a library that the student has not imported under its usual name."""
    if not any(f"{name}." in text for _, _, text in edit.spans):
        return edit
    usual = re.compile(rf"(?<![\w.]){name}\.")
    spelt = f"__import__({module!r})."
    return edit._replace(spans=[(a, b, usual.sub(spelt, text)) for a, b, text in edit.spans])


def _contexts(source: str) -> list[Context]:
    """One for each function or method, and for each statement outside them."""
    tree = ast.parse(source)
    if sum(1 for _ in ast.walk(tree)) > _MOST_NODES:
        return []
    data = source.encode()
    starts = [0, *accumulate(len(line) + 1 for line in data.split(b"\n"))]
    variables = Variables(tree)
    bodies = (node.body if isinstance(node, ast.ClassDef) else [node] for node in tree.body)
    return [Context(scope, data, starts, variables) for body in bodies for scope in body]


def _of_step(step: int, source: str, pieces: list[Piece]) -> Iterator[Edit]:
    alike: dict[tuple[str, str], list[Edit]] = defaultdict(list)
    for context in _contexts(source):
        for node in context.expressions():
            before = context.text(node)
            seen = {before}
            for rank, text in expression_edits(node, context):
                if text not in seen:
                    seen.add(text)
                    edit = _replacing(node, text, rank, step, context)
                    alike[_gist(before, text)].append(edit)
                    yield edit
        for rank, statement, text in rewritings(context):
            yield Edit(
                rank=rank,
                step=step,
                line=statement.lineno,
                spans=[(*context.span(statement), text)],
            )
        for move in moves(context.scope):
            yield Edit(
                rank=SWAP,
                step=step,
                line=move.statements[0].lineno,
                spans=move.spans(context),
                side=move.side,
                beside=move.beside.lineno,
            )
        for line, node, text in redone(context):
            edit = _replacing(node, text, SWAP, step, context)
            yield edit._replace(line=line, side="into", beside=node.lineno)
        likeliest = sorted(grafts(context, pieces), key=lambda graft: -graft[0])
        for _, node, text in likeliest[:_MOST_GRAFTS]:
            if text != context.text(node):
                yield _replacing(node, text, GRAFT, step, context)
    for edits in alike.values():
        yield from _repeated(edits)


def _replacing(node: ast.expr, text: str, rank: int, step: int, context: Context) -> Edit:
    spans = [(*context.span(node), context.fitted(node, text))]
    return Edit(rank=rank, step=step, line=node.lineno, spans=spans)


def _repeated(edits: list[Edit]) -> Iterator[Edit]:
    """Make one change at each place that reads alike: in one line, and in the whole step."""
    if len(edits) == 1:
        return
    lines = (list(own) for _, own in groupby(edits, key=lambda edit: edit.line))
    for first, *others in (*lines, edits):
        spans = sorted(edit.spans[0] for edit in (first, *others))
        if others and all(one[1] <= other[0] for one, other in pairwise(spans)):
            rank = REPEATED if first.rank == SWAP else max(RARE, first.rank + 1)
            yield first._replace(rank=rank, spans=spans)


def _gist(before: str, after: str) -> tuple[str, str]:
    """A change less what a call's brackets hold, so that `round(a)` and `round(b)` are alike."""
    old = _METHOD.fullmatch(before)
    new = _METHOD.fullmatch(after)
    if old and new and old.group(1, 3) == new.group(1, 3):
        return f".{old[2]}", f".{new[2]}"
    function, _, inside = before.removesuffix(")").partition("(")
    if inside and before.endswith(")") and inside in after:
        return function, after.replace(inside, "", 1)
    return before, after

"""List the small edits of some code that might mend it, the likeliest first. None is run here."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from .expressions import ADD, Context, expression_edits
from .statements import Span, moves, rewritings

_MOST_EDITS = 8000
_MOST_NODES = 1500
_REPEATED = 2  # the rank of one change made at each place that reads alike
_NUMPY = re.compile(r"\bnp\.")


class Edit(NamedTuple):
    """A small change to the source of one top-level statement."""

    rank: int  # lower for a likelier slip
    step: int
    line: int  # counted from the step's first
    spans: list[Span]  # ranges of bytes, each with its new text
    side: str = ""  # "before" or "after", if the edit moves a statement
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


def list_edits(sources: dict[int, str], has_numpy: bool) -> list[Edit]:
    """List the edits of steps, given by number. Without `has_numpy`, they have no name `np`."""
    edits = [edit for step, source in sources.items() for edit in _of_step(step, source)]
    edits.sort(key=lambda edit: edit.rank)
    if has_numpy:
        return edits[:_MOST_EDITS]
    spelt = "__import__('numpy')."
    return [
        edit._replace(spans=[(a, b, _NUMPY.sub(spelt, text)) for a, b, text in edit.spans])
        for edit in edits[:_MOST_EDITS]
    ]


def _of_step(step: int, source: str) -> Iterator[Edit]:
    tree = ast.parse(source)
    data = source.encode()
    if sum(1 for _ in ast.walk(tree)) > _MOST_NODES:
        return
    starts = [0, *accumulate(len(line) + 1 for line in data.split(b"\n"))]
    alike: dict[tuple[str, str], list[Edit]] = defaultdict(list)
    for scope in _scopes(tree):
        context = Context(scope, data, starts)
        for node in context.expressions():
            (start, end) = context.span(node)
            seen = {context.text(node)}
            for rank, text in expression_edits(node, context):
                if text not in seen:
                    seen.add(text)
                    edit = Edit(
                        rank=rank,
                        step=step,
                        line=node.lineno,
                        spans=[(start, end, context.fitted(node, text))],
                    )
                    alike[_gist(context.text(node), text)].append(edit)
                    yield edit
        for rank, statement, text in rewritings(context):
            yield Edit(
                rank=rank,
                step=step,
                line=statement.lineno,
                spans=[(*context.span(statement), text)],
            )
        for move in moves(scope):
            spans = move.spans(context)
            yield Edit(
                rank=ADD,
                step=step,
                line=move.statement.lineno,
                spans=spans,
                side=move.side,
                beside=move.beside.lineno,
            )
    for first, *others in alike.values():
        spans = sorted(edit.spans[0] for edit in (first, *others))
        if others and all(one[1] <= other[0] for one, other in pairwise(spans)):
            yield first._replace(rank=first.rank + _REPEATED, spans=spans)


def _gist(before: str, after: str) -> tuple[str, str]:
    """A change less what a call's brackets hold, so that `round(a)` and `round(b)` are alike."""
    function, _, inside = before.removesuffix(")").partition("(")
    if inside and before.endswith(")") and inside in after:
        return function, after.replace(inside, "", 1)
    return before, after


def _scopes(tree: ast.Module) -> Iterator[ast.stmt]:
    """Each function or method, and each statement outside them."""
    for node in tree.body:
        yield from node.body if isinstance(node, ast.ClassDef) else [node]

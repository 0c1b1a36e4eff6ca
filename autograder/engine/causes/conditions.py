"""Causes that show in the inputs: a property that those of the failures have, and no others."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..checks.evidence import Call, Comparison
from .arguments import by_name, sizes_of

_LEAST_CASES = 8
# A property that many inputs have must pick the failures out of so many ways to choose them.
_LEAST_CHOICES = 100


def condition(compared: Sequence[Comparison], parameters: list[str]) -> str:
    """Word the property, if there is one."""
    cases = [
        (each.origin.calls[0], each.failed)
        for each in compared
        if each.origin and len(each.origin.calls) == 1 and not each.sampled
    ]
    failed = [verdict for _, verdict in cases]
    if min(failed.count(True), failed.count(False)) < 2 or len(failed) < _LEAST_CASES:
        return ""
    edges = [_edges(call, parameters) for call, _ in cases]
    if wrong := _fitting(edges, failed):
        return _sentence("wrong", wrong[0])
    # Many a wrong formula is right at 0 or 1, so that says little. A square shape does tell.
    squares = [_squares(call, parameters) for call, _ in cases]
    if right := _fitting(squares, [not each for each in failed]):
        return _sentence("right", right[0])
    named = [by_name(call, parameters) for call, _ in cases]
    varied = [name for name in parameters if not _has_few_values([n.get(name) for n in named])]
    kinds = _fitting([_kinds(own, varied) for own in named], failed)
    # Two properties that go together cannot be told apart.
    if len(kinds) == 1 and math.comb(len(failed), sum(failed)) >= _LEAST_CHOICES:
        return _sentence("wrong", kinds[0])
    return ""


def _sentence(verdict: str, fact: str) -> str:
    return f"Of the inputs that were compared, your result is {verdict} only where {fact}."


def _fitting(facts: list[list[str]], verdicts: list[bool]) -> list[str]:
    """The facts that hold in just the cases whose verdict is true."""
    first = facts[verdicts.index(True)]
    return [fact for fact in first if [fact in own for own in facts] == verdicts]


def _matrices(call: Call, parameters: list[str]) -> dict[str, tuple[int, ...]]:
    named = by_name(call, parameters).items()
    return {n: v.shape for n, v in named if isinstance(v, np.ndarray) and v.ndim == 2}


def _squares(call: Call, parameters: list[str]) -> list[str]:
    shapes = _matrices(call, parameters).items()
    return [f"`{name}` is square" for name, (rows, columns) in shapes if rows == columns]


def _edges(call: Call, parameters: list[str]) -> list[str]:
    """The facts of a call that few inputs have."""
    shapes = _matrices(call, parameters).items()
    sizes = sizes_of(call, parameters).items()
    return [
        *(f"`{name}` has one column" for name, shape in shapes if shape[1] == 1),
        *(f"`{name}` is {size:g}" for name, size in sizes if size in (0, 1)),
        *_squares(call, parameters),
    ]


def _has_few_values(values: list[Any]) -> bool:
    """An argument that is only ever 1 or 2 is not wrong for being even."""
    return all(isinstance(each, Real) for each in values) and len(set(values)) < 3


def _kinds(arguments: dict[str, Any], names: list[str]) -> list[str]:
    """The facts of some arguments that many inputs have."""
    return [f"`{name}` {words}" for name in names for words in _kinds_of(arguments.get(name))]


def _kinds_of(value: Any) -> list[str]:
    facts: dict[str, Any] = {}
    if isinstance(value, Real):
        facts["is negative"] = value < 0
    if isinstance(value, Integral):
        facts["is odd" if value % 2 else "is even"] = True
    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "iuf":
        facts["is an array of integers"] = value.dtype.kind != "f"
        facts["has a negative entry"] = (value < 0).any()
        facts["has an entry that is 0"] = (value == 0).any()
        facts["has equal entries"] = value.ndim == 1 and len(np.unique(value)) < len(value)
        facts["has more columns than rows"] = value.ndim == 2 and value.shape[1] > len(value)
        facts["has more than one column"] = value.ndim == 2 and value.shape[1] > 1
    return [words for words, holds in facts.items() if holds]

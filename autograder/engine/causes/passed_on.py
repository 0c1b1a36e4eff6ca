"""Causes that show in what an answer passes to a learner or a sampler that it was given.

Each is something that the answer did, and that the model answer did not do on the same call.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from ...result import Outcome
from ..checks.callback_log import FunctionCalls
from ..checks.compare import Floats
from ..checks.evidence import Call, numbers
from ..trials.observe import Observation
from .arguments import PLACES, sizes_of

# So many calls must show a habit before it is more than chance.
_LEAST_CALLS = 4
# A value that should come so often is not missing by chance, which is about exp(-20).
_LEAST_EXPECTED = 20
# Two sets of so many draws from one law lie wholly apart about once in a million times.
_LEAST_APART = 12

# The values of one argument, call by call.
Column = list[Floats]


@dataclass(frozen=True)
class _Pair:
    """How the answer and the model used one function, in the same call of the same test."""

    ours: FunctionCalls
    theirs: FunctionCalls
    sizes: dict[str, float]  # the numbers among the arguments of that call
    failed: bool  # whether the answer failed the test

    @property
    def has_same_count(self) -> bool:
        return self.ours.count == self.theirs.count


def passed_on(
    seen: Sequence[Observation], model: Sequence[Observation], parameters: list[str]
) -> str:
    """Word the first way in which the answer misuses a function that it was given, if it does."""
    # Where only a target is set, the model's way to it is one of many.
    if any(comparison.coarse for each in seen for comparison in each.compared):
        return ""
    for place, name in enumerate(parameters):
        pairs = list(_pairs(seen, model, parameters, place))
        if any(pair.failed for pair in pairs) and (words := next(_findings(pairs), "")):
            return f"Your function {words.format(f'`{name}`')}."
    return ""


def _pairs(
    seen: Sequence[Observation], model: Sequence[Observation], parameters: list[str], place: int
) -> Iterator[_Pair]:
    controls = {each.result.id: each.transcript for each in model}
    for each in seen:
        control = controls.get(each.result.id)
        if not control or each.result.outcome not in (Outcome.PASSED, Outcome.FAILED):
            continue
        for trip, both in enumerate(zip(each.transcript.calls, control.calls, strict=False)):
            call, other = (_only_call(calls, place) for calls in both)
            if not (call and call.args and other and other.args) or str(call) != str(other):
                continue
            ours = each.transcript.callbacks.calls_of(trip, call.args[place])
            theirs = control.callbacks.calls_of(trip, other.args[place])
            if ours and theirs and _are_comparable(ours, theirs):
                failed = each.result.outcome is Outcome.FAILED
                sizes = sizes_of(call, parameters)
                yield _Pair(ours=ours, theirs=theirs, sizes=sizes, failed=failed)


def _only_call(calls: list[Call], place: int) -> Call | None:
    """The call of the answer that a round trip made, if it made just one."""
    call = calls[0]
    is_alone = len(calls) == 1 and call.of_answer
    return call if is_alone and place < len(call.args or ()) else None


def _are_comparable(ours: FunctionCalls, theirs: FunctionCalls) -> bool:
    counts = {len(args) for args in (*ours.arguments, *theirs.arguments)}
    by_place = not (ours.has_keywords or theirs.has_keywords)
    return by_place and bool(ours.arguments and theirs.arguments) and len(counts) == 1


def _findings(pairs: list[_Pair]) -> Iterator[str]:
    """Yield what sets the answer apart, the surest first. `{}` stands for the function."""
    width = min(len(PLACES), *(len(pair.ours.arguments[0]) for pair in pairs))
    names = [f"{place} argument" for place in PLACES[:width]] if width != 1 else ["argument"]
    if _calls_once(pairs):
        yield "calls {} only once, where it should be called afresh each time"
    if fixed := [names[i] for i in range(width) if _only_ours(pairs, _never_changes, i)]:
        yield f"gives {{}} the same {' and the same '.join(fixed)} in every call, not a new one"
    for i, j in combinations(range(width), 2):
        if _only_ours(pairs, _shares_rows, i, j):
            yield f"gives {{}} rows in its {names[j]} that are also in its {names[i]}"
    # A sampler may be asked for more or less at a time, and a kernel takes either order.
    is_learner = width > 1 and all(_has_labels(p.ours) and _has_labels(p.theirs) for p in pairs)
    if is_learner:
        yield from _of_training_set(pairs)
    for i in range(width):
        found = _differences(pairs, partial(_setting, place=i))
        if found and (is_learner or all(pair.failed for pair, _ in found)):
            amount = _direction(found, "too large a", "too small a", "the wrong")
            yield f"gives {{}} {amount} number as its {names[i]}"


def _of_training_set(pairs: list[_Pair]) -> Iterator[str]:
    if _only_ours(pairs, _labels_disagree, 0, 1):
        yield (
            "gives {} equal rows in its first argument with unequal entries in its second, "
            "so the two do not belong together"
        )
    if _only_ours(pairs, _is_distinct, 0):
        yield "never gives {} a row twice in its first argument, though rows should repeat"
    if words := _wrong_length(pairs):
        yield f"gives {{}} {words}"
    if end := _missing_end(pairs):
        yield f"never gives {{}} the {end} value that its first argument should be able to hold"
    for place in (0, 1):
        if words := _other_law(pairs, place):
            yield f"gives {{}} values in its {PLACES[place]} argument that {words}"


def _column(calls: FunctionCalls, place: int) -> Column:
    """One argument of each call; nothing unless all are numbers."""
    values = [numbers(args[place]) for args in calls.arguments]
    arrays = [each for each in values if each is not None]
    return arrays if len(arrays) == len(values) else []


def _only_ours(pairs: list[_Pair], habit: Callable[..., list[bool]], *places: int) -> bool:
    """Whether the answer shows a habit in every call that could show it, and the model seldom.

    `habit` takes the columns at `places`, and has a verdict for each call that can tell.
    """
    ours: list[bool] = []
    theirs: list[bool] = []
    in_failures = 0
    for pair in pairs:
        columns = [[_column(calls, i) for i in places] for calls in (pair.ours, pair.theirs)]
        if all(all(own) for own in columns):
            own, other = (habit(*each) for each in columns)
            if not all(other):
                ours += own
                theirs += other
                in_failures += len(own) * pair.failed
    return in_failures >= _LEAST_CALLS and all(ours) and 3 * sum(theirs) <= len(theirs)


def _never_changes(column: Column) -> list[bool]:
    return [np.array_equal(each, column[0]) for each in column[1:]]


def _rows(array: Floats) -> list[bytes]:
    return [row.tobytes() for row in np.atleast_1d(array)]


def _shares_rows(first: Column, second: Column) -> list[bool]:
    both = zip(first, second, strict=True)
    return [not set(_rows(a)).isdisjoint(_rows(b)) for a, b in both if a.ndim and b.ndim]


def _is_distinct(column: Column) -> list[bool]:
    return [len(set(_rows(each))) == len(each) for each in column if each.ndim]


def _labels_disagree(inputs: Column, labels: Column) -> list[bool]:
    """One verdict stands for every call with a repeated row, since labels may agree by chance."""
    disagree = []
    for x, y in zip(inputs, labels, strict=True):
        rows = _rows(x)
        if x.ndim and y.ndim and len(x) == len(y) and len(set(rows)) < len(rows):
            disagree.append(len(set(zip(rows, _rows(y), strict=True))) > len(set(rows)))
    return [any(disagree)] * len(disagree) if len(disagree) >= 2 * _LEAST_CALLS else []


def _calls_once(pairs: list[_Pair]) -> bool:
    """Whether one call, no larger than one of the model's, stands for many that differ."""
    telling = [pair for pair in pairs if pair.theirs.count >= _LEAST_CALLS]
    return any(pair.failed for pair in telling) and all(
        pair.ours.count == 1
        and _shapes(pair.ours.results[0]) == _shapes(pair.theirs.results[0])
        and len(set(map(_content, zip(pair.theirs.arguments, pair.theirs.results, strict=True))))
        > 1
        for pair in telling
    )


def _shapes(result: Any) -> Any:
    if isinstance(result, tuple):
        return [_shapes(part) for part in result]
    array = numbers(result)
    return None if array is None else array.shape


def _content(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(_content, result))
    array = numbers(result)
    return None if array is None else array.tobytes()


def _differences(
    pairs: list[_Pair], measure: Callable[[FunctionCalls], float | None]
) -> list[tuple[_Pair, float]]:
    """The pairs in which a measure is not the model's, each with the answer's excess.

    There are none if the answer divides its work otherwise, or if none is from a failed test.
    """
    found = []
    for pair in pairs:
        ours = measure(pair.ours)
        theirs = measure(pair.theirs)
        if ours is not None and theirs is not None and not np.isclose(ours, theirs, 1e-6, 0):
            found.append((pair, ours - theirs))
    matters = any(pair.failed for pair, _ in found)
    return found if matters and all(pair.has_same_count for pair in pairs) else []


def _direction(found: list[tuple[_Pair, float]], above: str, below: str, both: str) -> str:
    sides = {excess > 0 for _, excess in found}
    return both if len(sides) > 1 else above if True in sides else below


def _setting(calls: FunctionCalls, place: int) -> float | None:
    """An argument that is one and the same number in every call."""
    column = _column(calls, place)
    is_setting = column and not column[0].ndim and all(_never_changes(column))
    return float(column[0]) if is_setting else None


def _length(calls: FunctionCalls) -> float | None:
    """The mean number of rows in a training set, if every call was kept."""
    lengths = [len(each) for each in _column(calls, 0)]
    return (
        float(np.mean(lengths)) if len(lengths) == calls.count or len(set(lengths)) == 1 else None
    )


def _wrong_length(pairs: list[_Pair]) -> str:
    if not (found := _differences(pairs, _length)):
        return ""
    words = f"{_direction(found, 'too many', 'too few', 'the wrong number of')} rows to train on"
    # Sizes that are equal by chance cannot be told apart.
    right = [n for n in pairs[0].sizes if all(p.sizes.get(n) == _length(p.theirs) for p in pairs)]
    return f"{words}, where it should have `{right[0]}`" if len(right) == 1 else words


def _other_law(pairs: list[_Pair], place: int) -> str:
    """Word how an argument that is drawn afresh differs from the model's, in every call."""
    for summary, above, below in (
        (np.mean, "are too large on the whole", "are too small on the whole"),
        (np.std, "are too spread out", "vary too little"),
    ):
        found = []
        for pair in pairs:
            ours, theirs = (
                np.array([summary(each) for each in _column(calls, place) if each.size])
                for calls in (pair.ours, pair.theirs)
            )
            # Repeated values show that the calls are not independent draws.
            are_draws = all(
                len(np.unique(each.round(9))) >= _LEAST_APART for each in (ours, theirs)
            )
            are_apart = are_draws and (ours.min() > theirs.max() or ours.max() < theirs.min())
            if are_apart and pair.failed and pair.has_same_count:
                found.append((pair, ours[0] - theirs[0]))
        if found:
            return _direction(found, above, below, "have the wrong distribution")
    return ""


def _has_labels(calls: FunctionCalls) -> bool:
    """Whether the second argument has one number for each row of the first."""
    inputs, labels = (_column(calls, place) for place in (0, 1))
    both = zip(inputs, labels, strict=False)
    return bool(inputs and labels) and all(y.ndim == 1 and x.shape[:1] == y.shape for x, y in both)


def _missing_end(pairs: list[_Pair]) -> str:
    """Which end of the model's range of whole numbers the answer never reaches, if one."""
    for end, pick in (("largest", np.max), ("smallest", np.min)):
        expected = 0.0
        for pair in pairs:
            ours, theirs = (_pooled(_column(calls, 0)) for calls in (pair.ours, pair.theirs))
            if not (ours.size and theirs.size) or (theirs % 1).any():
                continue
            # A small sample of the model's may itself fall short of the end.
            if np.sum(theirs == pick(theirs)) < _LEAST_CALLS:
                continue
            if pick(np.append(ours, pick(theirs))) in ours:
                expected = -np.inf
            expected += pair.failed * ours.size * np.mean(theirs == pick(theirs))
        if expected >= _LEAST_EXPECTED:
            return end
    return ""


def _pooled(column: Column) -> Floats:
    return np.concatenate([np.empty(0), *(each.ravel() for each in column)])

"""Causes that show in the outputs: a simple rule that turns the right results into the answer's."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..checks.compare import Floats
from ..checks.evidence import Comparison, numbers
from ..value_types import is_table
from .arguments import PLACES, sizes_of

_RTOL = 1e-5
_FIRST_CASES = 200
_MOST_NUMBERS = 20_000
_CONSTANTS = {"(1 / log 2)": 1 / math.log(2), "log 10": math.log(10), "sqrt(2)": 2**0.5}
_FACTORS: dict[str, Callable[[Any], Any]] = {
    "`{}`": lambda n: n,
    "`sqrt({})`": np.sqrt,
    "`{}**2`": np.square,
    "`{0} / ({0} - 1)`": lambda n: n / (n - 1),
    "`({0} + 1) / {0}`": lambda n: (n + 1) / n,
}
# Each of these takes a result and the right one, and gives two values that must be equal.
_Likeness = Callable[[Floats, Floats], tuple[Floats, Floats]]
_BY_ENTRY: dict[str, _Likeness] = {
    "is the absolute value of the right one": lambda got, right: (got, np.abs(right)),
    "has the right size, but may be negative": lambda got, right: (np.abs(got), right),
    "is the right value rounded down": lambda got, right: (got, np.floor(right)),
    "is the right value rounded up": lambda got, right: (got, np.ceil(right)),
    "is the right value rounded to a whole number": lambda got, right: (got, np.round(right)),
    "is the right value without its fraction": lambda got, right: (got, np.trunc(right)),
    "is right but for being cut off at 0": lambda got, right: (got, np.maximum(right, 0)),
    "is right but for going below 0": lambda got, right: (np.maximum(got, 0), right),
    "is right but for going above 1": lambda got, right: (np.minimum(got, 1), right),
    "is the logarithm of the right value": lambda got, right: (got, np.log(right)),
    "is the exponential of the right value": lambda got, right: (got, np.exp(right)),
}
_ARRANGEMENTS: dict[str, _Likeness] = {
    "is the right one in reverse order": lambda got, right: (got, right[::-1]),
    "is the transpose of the right one": lambda got, right: (got, right.T),
    "has the right values in another order": lambda got, right: (
        np.sort(got, axis=None).reshape(got.shape),
        np.sort(right, axis=None).reshape(right.shape),
    ),
    "lacks the first entry, and is otherwise right": lambda got, right: (got, right[1:]),
    "lacks the last entry, and is otherwise right": lambda got, right: (got, right[:-1]),
    "has one entry too many at the start": lambda got, right: (got[1:], right),
    "has one entry too many at the end": lambda got, right: (got[:-1], right),
    "is one place behind the right one": lambda got, right: (got[1:], right[:-1]),
    "is one place ahead of the right one": lambda got, right: (got[:-1], right[1:]),
    "is the running total of the right one": lambda got, right: (got, right.cumsum(axis=0)),
    "has the right one as its running total": lambda got, right: (got.cumsum(axis=0), right),
    "is right but for not adding up to 1": lambda got, right: (got / got.sum(), right),
    "is wrong only in its first entry": lambda got, right: (got[1:], right[1:]),
    "is wrong only in its last entry": lambda got, right: (got[:-1], right[:-1]),
    "is wrong only on its diagonal": lambda got, right: (_hollow(got), _hollow(right)),
}


@dataclass(frozen=True)
class _Case:
    """A result beside the right one. `sizes` has the numbers among the arguments, by name."""

    got: Floats
    right: Floats
    sizes: dict[str, float]
    source: Comparison

    def close(self, got: Floats, right: Floats) -> bool:
        if got.shape != right.shape:
            return False
        floor = self.source.atol + 1e-12 * np.abs(right).max(initial=0) * bool(right.ndim)
        near = np.isclose(got, right, _RTOL, floor + 1e-300)
        cap = self.source.cap
        return bool((near if cap is None else near | ((got == cap) & (right >= cap))).all())


@dataclass(frozen=True)
class _Rule:
    """A way in which a result may differ from the right one."""

    words: str
    # Turns the right value and the sizes into what the answer gives.
    spoil: Callable[[Floats, dict[str, float]], Floats]
    mend: Callable[[Floats, dict[str, float]], Floats]  # undoes `spoil`
    fitted: bool = False  # whether it has a constant that was read off the results


def relation(compared: Sequence[Comparison], parameters: list[str]) -> str:
    """Word the rule that holds in every comparison, if there is one."""
    words = _relation(compared[:_FIRST_CASES], parameters)
    # Most answers have none, and the first cases show that quickly.
    if words and len(compared) > _FIRST_CASES:
        return _relation(compared, parameters)
    return words


def _relation(compared: Sequence[Comparison], parameters: list[str]) -> str:
    own = [each for each in compared if each.origin and len(each.origin.calls) == 1]
    exact = [each for each in own if not each.sampled]
    sampled = [each for each in own if each.sampled and not each.coarse]
    return _between_values(exact, parameters) or _between_laws(sampled, parameters)


def _between_values(compared: list[Comparison], parameters: list[str]) -> str:
    whole: list[_Case] = []
    parts: dict[int, list[_Case]] = {}
    for each in compared:
        if each.expected is None or not each.origin:
            continue
        sizes = sizes_of(each.origin.calls[0], parameters)
        pairs = [(each.origin.part, each.got, each.expected)]
        if isinstance(each.expected, tuple) and isinstance(each.got, tuple | list):
            pairs += [
                (i, *pair) for i, pair in enumerate(zip(each.got, each.expected, strict=False))
            ]
        for part, *pair in pairs:
            got, right = (None if is_table(value) else numbers(value) for value in pair)
            if got is not None and right is not None and got.size <= _MOST_NUMBERS:
                cases = whole if part is None else parts.setdefault(part, [])
                cases.append(_Case(got=got, right=right, sizes=sizes, source=each))
            elif each.failed and not isinstance(pair[1], tuple):
                return ""
    wrong = {i: own for i, own in parts.items() if not all(c.close(c.got, c.right) for c in own)}
    if len(wrong) == len(parts) and (words := _rule_for(whole)):
        return f"Your result {words}, on every input that was compared."
    if len(wrong) == 2 and _are_swapped(*wrong.values()) and max(wrong) < len(PLACES):
        one, other = (PLACES[i] for i in sorted(wrong))
        return f"Your {one} and {other} results are swapped, on every input that was compared."
    found = {i: _rule_for(own) for i, own in wrong.items() if i < len(PLACES)}
    if not (wrong and len(found) == len(wrong) and all(found.values())):
        return ""
    clauses = ", and ".join(f"the {PLACES[i]} {words}" for i, words in sorted(found.items()))
    return f"Of your results, {clauses}, on every input that was compared."


def _are_swapped(first: list[_Case], second: list[_Case]) -> bool:
    pairs = zip(first, second, strict=False)
    swapped = all(a.close(a.got, b.right) and b.close(b.got, a.right) for a, b in pairs)
    return swapped and len(first) == len(second) > 1


def _rule_for(cases: list[_Case]) -> str:
    wrong = [case for case in cases if not case.close(case.got, case.right)]
    if not wrong:
        return ""
    # Small whole numbers stand in many a relation by chance.
    values = np.unique(np.concatenate([case.right.ravel() for case in wrong]))
    telling = values.size >= 3 or bool((np.round(values, 3) != values).any())
    if not (telling and np.isfinite(values).all()):
        return ""

    def holds(rule: _Rule) -> bool:
        enough = values.size >= 3 or not rule.fitted
        return enough and all(c.close(c.got, rule.spoil(c.right, c.sizes)) for c in cases)

    if all(case.got.shape == case.right.shape for case in cases):
        sizes = [case.sizes for case in cases]
        # Where n is always 4, a factor of 2 may be one of sqrt(n).
        if any(map(holds, _by_sizes(sizes, varying=False))):
            return ""
        if rule := next(filter(holds, (*_rules(sizes), *_fitted_rules(wrong))), None):
            return f"is {rule.words}"
    likenesses = _BY_ENTRY if values.size >= 3 else {}
    if all(case.got.ndim and case.right.ndim for case in cases):
        likenesses = likenesses | _ARRANGEMENTS
    for words, likeness in likenesses.items():
        if all(case.close(*likeness(case.got, case.right)) for case in cases):
            # A likeness that leaves few numbers to compare could hold by chance.
            left = (likeness(case.got, case.right)[1].ravel() for case in wrong)
            if np.unique(np.concatenate(list(left))).size >= min(values.size, 3):
                return words
    return ""


def _hollow(matrix: Floats) -> Floats:
    """A square matrix with zeros on its diagonal. Any other array stays as it is."""
    is_square = matrix.shape == (len(matrix),) * 2
    return np.where(np.eye(len(matrix), dtype=bool), 0.0, matrix) if is_square else matrix


def _between_laws(compared: list[Comparison], parameters: list[str]) -> str:
    """Name a rule only if it alone makes every sample fit its law."""
    if not any(each.failed for each in compared):
        return ""
    sizes = [sizes_of(each.origin.calls[0], parameters) for each in compared if each.origin]

    def mends(rule: _Rule) -> bool:
        mended = (rule.mend(each.got, own) for each, own in zip(compared, sizes, strict=True))
        pairs = zip(compared, mended, strict=True)
        return all(np.isfinite(sample).all() and each.accepts(sample) for each, sample in pairs)

    # Failures at a single n cannot tell a factor in n from a constant.
    failing = [
        {name: size for name, size in own.items() if all(name in other for other in sizes)}
        for own, each in zip(sizes, compared, strict=True)
        if each.failed
    ]
    fitting = [rule.words for rule in _rules(failing) if mends(rule)]
    if len(fitting) != 1 or any(map(mends, _by_sizes(failing, varying=False))):
        return ""
    return f"On the inputs that were compared, your values have the distribution of {fitting[0]}."


def _rules(sizes: list[dict[str, float]]) -> Iterator[_Rule]:
    yield _Rule("the right value with its sign reversed", lambda x, _: -x, lambda y, _: -y)
    yield _Rule("1 minus the right value", lambda x, _: 1 - x, lambda y, _: 1 - y)
    yield _Rule("the square of the right value", lambda x, _: x**2, lambda y, _: y**0.5)
    yield _Rule("the square root of the right value", lambda x, _: x**0.5, lambda y, _: y**2)
    yield _Rule("1 over the right value", lambda x, _: 1 / x, lambda y, _: 1 / y)
    yield from _scalings("2", lambda _: 2.0)
    yield from map(_shift, (1, -1))
    yield from _by_sizes(sizes, varying=True)


def _by_sizes(sizes: list[dict[str, float]], varying: bool) -> Iterator[_Rule]:
    for name in sizes[0]:
        values = {own.get(name) for own in sizes}
        for form, factor in _FACTORS.items() if None not in values else ():
            if (len(values) > 1) == varying:
                yield from _scalings(form.format(name), _of(name, factor))


def _of(name: str, factor: Callable[[Any], Any]) -> Callable[[dict[str, float]], Any]:
    return lambda sizes: factor(np.float64(sizes[name]))


def _scalings(words: str, factor: Callable[[Any], Any], fitted: bool = False) -> Iterator[_Rule]:
    def times(value: Floats, sizes: dict[str, float]) -> Any:
        return value * factor(sizes)

    def over(value: Floats, sizes: dict[str, float]) -> Any:
        return value / factor(sizes)

    yield _Rule(words=f"the right value times {words}", spoil=times, mend=over, fitted=fitted)
    yield _Rule(words=f"the right value divided by {words}", spoil=over, mend=times, fitted=fitted)


def _shift(amount: float, fitted: bool = False) -> _Rule:
    words = f"the right value {'plus' if amount > 0 else 'minus'} {abs(amount):.4g}"
    return _Rule(
        words=words, spoil=lambda x, _: x + amount, mend=lambda y, _: y - amount, fitted=fitted
    )


def _fitted_rules(wrong: list[_Case]) -> Iterator[_Rule]:
    got, right = (
        np.concatenate([getattr(c, side).ravel() for c in wrong]) for side in ("got", "right")
    )
    usable = np.isfinite(got) & (got != right) & (got * right != 0) & (got != wrong[0].source.cap)
    if not usable.any():
        return
    ratio = np.median(got[usable] / right[usable])
    gap = np.median(got[usable] - right[usable])
    power = np.median(np.log(got[usable]) / np.log(right[usable]))
    if abs(ratio - 1) > 100 * _RTOL:
        size = max(ratio, 1 / ratio, key=abs)
        named = (name for name, value in _CONSTANTS.items() if np.isclose(size, value, _RTOL))
        yield from _scalings(next(named, f"{size:.4g}"), lambda _: size, True)
    if abs(gap) > 100 * _RTOL * np.median(np.abs(right[usable])):
        yield _shift(gap, True)
    if abs(power - 1) > 100 * _RTOL:
        words = f"the right value to the power {power:.4g}"
        yield _Rule(
            words=words,
            spoil=lambda x, _: x**power,
            mend=lambda y, _: y ** (1 / power),
            fitted=True,
        )

"""Causes that show in the outputs: a simple rule that turns the right results into the answer's."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..checks.compare import Floats
from ..checks.evidence import Call, Comparison, numbers
from ..value_types import is_table

_RTOL = 1e-5
_FIRST_CASES = 200
_MOST_NUMBERS = 20_000
_PLACES = ("first", "second", "third", "fourth")
_CONSTANTS = {"(1 / log 2)": 1 / math.log(2), "log 10": math.log(10), "sqrt(2)": 2**0.5}
_FACTORS: dict[str, Callable[[Any], Any]] = {
    "`{}`": lambda n: n,
    "`sqrt({})`": np.sqrt,
    "`{}**2`": np.square,
    "`{0} / ({0} - 1)`": lambda n: n / (n - 1),
    "`({0} + 1) / {0}`": lambda n: (n + 1) / n,
}
_ARRANGEMENTS: dict[str, Callable[[Floats, Floats], tuple[Floats, Floats]]] = {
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
    """Word the rule that holds in every comparison, or else what sets the failures apart."""
    words = _relation(compared[:_FIRST_CASES], parameters)
    # Most answers have none, and the first cases show that quickly.
    if words and len(compared) > _FIRST_CASES:
        return _relation(compared, parameters)
    return words


def _relation(compared: Sequence[Comparison], parameters: list[str]) -> str:
    own = [each for each in compared if each.origin and len(each.origin.calls) == 1]
    exact = [each for each in own if not each.sampled]
    with np.errstate(all="ignore"):
        return (
            _between_values(exact, parameters)
            or _between_laws([each for each in own if each.sampled], parameters)
            or _condition(exact, parameters)
        )


def _between_values(compared: list[Comparison], parameters: list[str]) -> str:
    whole: list[_Case] = []
    parts: dict[int, list[_Case]] = {}
    for each in compared:
        if each.expected is None or not each.origin:
            continue
        sizes = _sizes(each.origin.calls[0], parameters)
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
    found = {i: _rule_for(own) for i, own in wrong.items() if i < len(_PLACES)}
    if not (wrong and len(found) == len(wrong) and all(found.values())):
        return ""
    clauses = ", and ".join(f"the {_PLACES[i]} {words}" for i, words in sorted(found.items()))
    return f"Of your results, {clauses}, on every input that was compared."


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
    arrays = all(case.got.ndim and case.right.ndim for case in cases)
    for words, arrange in _ARRANGEMENTS.items() if arrays else ():
        if all(case.close(*arrange(case.got, case.right)) for case in cases):
            return words
    return ""


def _between_laws(compared: list[Comparison], parameters: list[str]) -> str:
    """Name a rule only if it alone makes every sample fit its law."""
    if not any(each.failed for each in compared):
        return ""
    sizes = [_sizes(each.origin.calls[0], parameters) for each in compared if each.origin]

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


def _arguments(call: Call, parameters: list[str]) -> dict[str, Any]:
    return dict(zip(parameters, call.args or (), strict=False)) if call.of_answer else {}


def _sizes(call: Call, parameters: list[str]) -> dict[str, float]:
    sizes = {}
    for name, value in _arguments(call, parameters).items():
        if isinstance(value, Real):
            sizes[name] = float(value)
        elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim):
            sizes[f"len({name})"] = len(value)
    return sizes


def _condition(compared: list[Comparison], parameters: list[str]) -> str:
    """Word a property that the inputs of the failures have, and no others."""
    facts = [_facts(each.origin.calls[0], parameters) for each in compared if each.origin]
    failed = [each.failed for each in compared]
    if min(failed.count(True), failed.count(False)) < 2 or len(failed) < 8:
        return ""
    for fact in facts[0]:
        holds = [own.get(fact) for own in facts]
        # Many a wrong formula is right at 0 or 1, so that says little. A square shape does tell.
        right_there = fact.endswith("square") and holds == [not each for each in failed]
        if holds == failed or right_there:
            verdict = "right" if right_there else "wrong"
            return f"Of the inputs that were compared, your result is {verdict} only where {fact}."
    return ""


def _facts(call: Call, parameters: list[str]) -> dict[str, bool]:
    facts = {
        f"`{name}` is {n}": size == n
        for name, size in _sizes(call, parameters).items()
        for n in (0, 1)
    }
    for name, value in _arguments(call, parameters).items():
        if isinstance(value, np.ndarray) and value.ndim == 2:
            facts[f"`{name}` is square"] = value.shape[0] == value.shape[1]
            facts[f"`{name}` has one column"] = value.shape[1] == 1
    return facts

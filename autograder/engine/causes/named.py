"""Tell whether an answer behaves as a known mistake does. When in doubt, say nothing."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...result import Outcome, TestResult
from ..checks.compare import compare
from ..checks.evidence import numbers
from ..checks.failure import Foreign
from ..checks.figure import Figure, outline
from ..trials.observe import Observation
from ..value_types import is_sparse, is_table

_SMALLEST_SAMPLE = 30
# A value that is worked out by hand may be rounded to four significant digits.
_ROUNDING = 5.01e-4
# Two solvers of one problem may stop at errors that differ by this share.
_SOLVER_SLACK = 0.02


def alike(answer: Sequence[Observation], mistake: Sequence[Observation]) -> bool:
    """No test tells the two apart, and on some test they go wrong in the same way."""
    pairs = list(zip(answer, mistake, strict=True))
    verdicts = [_compare(a, m) for a, m in pairs]
    if False in verdicts or True not in verdicts:
        return False
    # Two that gave the very same wrong value once cannot put a difference elsewhere down to chance.
    same = {
        _same(a.transcript.returned, m.transcript.returned, may_cap=True)
        for a, m in pairs
        if _missed_the_value(a) and _missed_the_value(m)
    }
    return len(same) < 2


def alike_once_rounded(answer: Sequence[Observation], mistake: Sequence[Observation]) -> bool:
    """A variable has the mistake's numbers, as one who works on paper would round them."""
    x, y = (numbers(each[0].transcript.returned[:1]) for each in (answer, mistake))
    if x is None or y is None or x.shape != y.shape:
        return False
    is_rounded = (y % 1 != 0) & np.isclose(x, y, _ROUNDING, 0)
    same_verdicts = [a.result.score for a in answer] == [m.result.score for m in mistake]
    return same_verdicts and bool(np.all(is_rounded | np.isclose(x, y, 1e-6, 0)))


def _missed_the_value(seen: Observation) -> bool:
    """Whether the test failed on a result that has one right value."""
    failed = seen.result.outcome is Outcome.FAILED
    return failed and any(each.expected is not None and each.failed for each in seen.compared)


def _compare(a: Observation, m: Observation) -> bool | None:
    """True if both go wrong alike, False if they differ, None if this test does not tell."""
    ours = a.result
    theirs = m.result
    by_chance = a.transcript.sent_generator or bool(a.transcript.used)
    if ours.outcome is not theirs.outcome:
        # A weak statistical check catches the same mistake only some of the time.
        lucky = Outcome.PASSED in (ours.outcome, theirs.outcome)
        sampled = a.sample is not None or m.sample is not None
        return None if lucky and by_chance and sampled else False
    if ours.outcome is Outcome.PASSED:
        return None
    if ours.outcome is not Outcome.FAILED:
        if ours.outcome is not Outcome.ERROR or not (ours.detail and theirs.detail):
            return False
        return bool(ours.detail.message) and ours.detail.message == theirs.detail.message
    if a.sample is not None and m.sample is not None:
        samples = ([c.got for c in each.compared if c.sampled] for each in (a, m))
        if any(_same_law(*pair) is False for pair in zip(*samples, strict=False)):
            return False
        fits = _same_curve(ours, theirs) and _same_law(a.sample, m.sample)
        if fits and any(each.coarse for each in a.compared):
            return _same_errors(a.sample, m.sample)
        return fits
    if ours.reason != theirs.reason:
        return False
    if _same(a.transcript.returned, m.transcript.returned, may_cap=not by_chance):
        # Two returned objects may differ in ways that the test never got to see.
        return None if _opaque(a.transcript.returned[-1:]) else True
    return _same_draws(a.transcript.returned, m.transcript.returned) if by_chance else False


def _same_errors(a: NDArray[np.float64], b: NDArray[np.float64]) -> bool | None:
    """Many faults put an error above a ceiling, so only the same error on each problem tells."""
    return True if a.shape == b.shape and np.allclose(a, b, _SOLVER_SLACK, 0) else None


def _opaque(value: Any) -> bool:
    return all(map(_opaque, value)) if isinstance(value, list) else isinstance(value, Foreign)


def _same(a: Any, b: Any, may_cap: bool = False) -> bool:
    """Whether two results are equal. With `may_cap`, `a` may be capped at 1 where `b` is not."""
    if isinstance(a, Foreign) or isinstance(b, Foreign):
        return isinstance(a, Foreign) and isinstance(b, Foreign)
    if isinstance(a, Figure) and isinstance(b, Figure):
        return _same(outline(a), outline(b))
    if is_table(a) or is_table(b) or is_sparse(a) or is_sparse(b):
        try:
            compare(a, b, 1e-6, 0.0, None)
        except Exception:  # They differ, or a table has labels that cannot be compared.
            return False
        return True
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple) and any(map(_has_labels, b)):
        return len(a) == len(b) and all(map(_same, a, b))
    x = numbers(a)
    y = numbers(b)
    if x is not None and y is not None:
        if x.shape != y.shape:
            return False
        with np.errstate(all="ignore"):
            x = np.where(may_cap & (x == 1) & (y > 1) & (y % 1 != 0), y, x)
            noise = 1e-12 * np.abs(y[np.isfinite(y)]).max(initial=0) if y.ndim else 0
            return np.allclose(x, y, 1e-6, noise, equal_nan=True)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(_same(p, q, may_cap) for p, q in zip(a, b, strict=True))
    return type(a) is type(b) and bool(np.array_equal(a, b))


def _has_labels(value: Any) -> bool:
    """Whether it holds a table, of which the numbers are only a part."""
    return any(map(_has_labels, value)) if isinstance(value, list | tuple) else is_table(value)


def _same_draws(a: list[Any], b: list[Any]) -> bool | None:
    """Random answers that failed an exact check for the same reason: compare their last values."""
    x = numbers(a[-1:])
    y = numbers(b[-1:])
    if x is None or y is None or x.shape != y.shape:
        return False
    if x.size > 1 and np.ptp(x) == np.ptp(y) == 0:  # Neither shows any sign of chance.
        return _same(x, y)
    return _same_law(x.ravel(), y.ravel())


def _same_law(a: NDArray[np.float64], b: NDArray[np.float64]) -> bool | None:
    """Neither the distribution functions nor the spreads differ by more than chance allows."""
    if _same(a, b):
        return True
    if min(a.size, b.size) < _SMALLEST_SAMPLE or not np.isfinite([*a, *b]).all():
        return None
    noise = math.sqrt(1 / a.size + 1 / b.size)
    # Single precision merges the atoms that two formulas round differently.
    with np.errstate(all="ignore"):
        x = np.sort(a.astype(np.float32))
        y = np.sort(b.astype(np.float32))
        grid = np.concatenate([x, y])
        grid += 1e-6 * np.abs(grid)
        gaps = (
            np.searchsorted(x, grid, "right") / x.size - np.searchsorted(y, grid, "right") / y.size
        )
        low, high = sorted(float(np.abs(v - np.median(v)).mean()) for v in (x, y))
    return bool(np.abs(gaps).max() <= 2.1 * noise and high <= low * math.exp(4 * noise))


def _same_curve(a: TestResult, b: TestResult) -> bool:
    x = a.rate
    y = b.rate
    if not (x and y) or x.slope is None or y.slope is None:
        return True
    assert x.slope_high is not None and y.slope_high is not None
    return abs(x.slope - y.slope) <= 2 * (x.slope_high - x.slope + y.slope_high - y.slope) + 1e-6

"""Causes that show in a simulation's values, and not in those that the model answer gave."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..checks.compare import Floats
from ..checks.evidence import Comparison
from ..trials.observe import Observation

_LEAST_VALUES = 30
# In standard deviations: a dependence that is no chance, and one that could be.
_CLEAR = 6
_SLIGHT = 4


def _dependence(values: Floats) -> float:
    """The correlation of neighbouring ranks, in standard deviations of that for a shuffle."""
    ordered = np.sort(values)
    ranks = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    centred = ranks - ranks.mean()
    # A few outliers among equal values could lie side by side by chance.
    if np.mean(values == np.median(values)) > 0.8:
        return 0.0
    return float(centred[1:] @ centred[:-1] / (centred @ centred)) * math.sqrt(len(values))


def _are_dependent(ours: Floats, theirs: Floats) -> bool:
    return _dependence(ours) > _CLEAR and _dependence(theirs) < _SLIGHT


def _are_whole(ours: Floats, theirs: Floats) -> bool:
    # Counts that were never divided are whole too, and far larger than what they should be.
    is_near = bool(np.abs(ours).max() <= np.abs(theirs).max() + 1)
    return not (ours % 1).any() and is_near and bool(np.mean(theirs % 1 != 0) > 0.5)


_SIGNS: dict[str, Callable[[Floats, Floats], bool]] = {
    "Your values are not independent: each tends to lie near the one before it, as if something "
    "carried over from one replicate to the next.": _are_dependent,
    "On an input where it fails, your function returns only whole numbers, as if its values "
    "were rounded or stored as integers.": _are_whole,
}


def sign_in_samples(seen: Sequence[Observation], model: Sequence[Observation]) -> str:
    """Word what a rejected sample shows, if the model's sample for the same check does not."""
    controls = {each.result.id: _samples(each) for each in model}
    rejected = [
        (ours.got, theirs.got)
        for each in seen
        for ours, theirs in zip(_samples(each), controls.get(each.result.id, ()), strict=False)
        if min(len(ours.got), len(theirs.got)) >= _LEAST_VALUES
        if ours.origin and ours.origin.whole and np.ptp(ours.got) and ours.failed
    ]
    shown = (words for words, sign in _SIGNS.items() if any(sign(*pair) for pair in rejected))
    return next(shown, "")


def _samples(seen: Observation) -> list[Comparison]:
    return [each for each in seen.compared if each.sampled and not each.coarse]

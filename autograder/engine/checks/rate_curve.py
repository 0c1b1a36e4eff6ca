"""The log-log curve that goes with a rate check. It is feedback: no verdict rests on a band."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...result import Rate
from .compare import Floats
from .laws import Finite, Law

# The band reaches this many standard errors to each side.
_BAND = 4.0
# Squares of larger values overflow, and a Rate holds only finite numbers.
LARGEST = 1e100

# Where right code lands at one size: low, expected, high.
Band = tuple[float, float, float]


@dataclass(frozen=True)
class Scaling:
    """What a rate is a rate of: the `summary` of some draws should go like `x` ** `exponent`."""

    x: Floats
    exponent: float
    summary: str
    x_label: str
    y_label: str


def law_band(law: Law, reps: int, summary: str, widen: float = 1.0) -> Band:
    """Where the summary of `reps` draws falls, by the normal approximation."""
    reach = _BAND * widen / math.sqrt(reps)
    if summary == "median":
        levels = np.clip(0.5 + np.array([-0.5, 0, 0.5]) * reach, 1e-3, 1 - 1e-3)
        low, middle, high = law.quantiles(levels).tolist()
        return low, middle, high
    mean, deviation = law.moments()
    least = float(law.quantiles(np.zeros(1))[0])
    return min(mean, max(mean - reach * deviation, least)), mean, mean + reach * deviation


def sample_band(reference: Floats, reps: int, summary: str) -> Band:
    """The same around a reference sample, whose own noise widens it."""
    count = len(reference)
    empirical = Finite(np.sort(reference), np.full(count, 1 / count))
    return law_band(empirical, reps, summary, math.sqrt(1 + reps / count))


def ceiling_bands(scaling: Scaling, samples: Sequence[Floats], ceilings: Floats) -> list[Band]:
    """Anything under the ceiling is right. The theorem's slope starts from the first point."""
    start = _summarise(samples[0], scaling.summary)[0]
    start = start if 0 < start < ceilings[0] else ceilings[0]
    line = np.minimum(start * (scaling.x / scaling.x[0]) ** scaling.exponent, ceilings)
    return [(0.0, mid, top) for mid, top in zip(line.tolist(), ceilings.tolist(), strict=True)]


def curve(scaling: Scaling, samples: Sequence[Floats], bands: Sequence[Band]) -> Rate:
    """The slope is fitted by least squares, with a 95% interval by the delta method."""
    observed, errors = np.array([_summarise(sample, scaling.summary) for sample in samples]).T
    low, expected, high = (list(column) for column in zip(*bands, strict=True))
    slopes: list[float | None] = [None] * 3
    if (observed > 1 / LARGEST).all():
        weights = slope_weights(scaling.x)
        slope = float(weights @ np.log(observed))
        reach = 1.96 * math.hypot(*(weights * errors / observed))
        slopes = [slope, slope - reach, slope + reach]
    return Rate(
        sizes=scaling.x.tolist(),
        observed=observed.tolist(),
        expected=expected,
        low=low,
        high=high,
        exponent=scaling.exponent,
        slope=slopes[0],
        slope_low=slopes[1],
        slope_high=slopes[2],
        x_label=scaling.x_label,
        y_label=scaling.y_label,
    )


def slope_weights(x: Floats) -> Floats:
    """The least-squares slope of log y against log x is these weights times log y."""
    centred = np.log(x) - np.log(x).mean()
    return np.asarray(centred / (centred @ centred))


def slope_range(x: Floats, lows: Floats, highs: Floats) -> tuple[float, float]:
    """The least and the greatest slope of any curve that stays between `lows` and `highs`."""
    if (lows <= 0).any():
        return -math.inf, math.inf
    ends = slope_weights(x) * np.log([lows, highs])
    return float(ends.min(axis=0).sum()), float(ends.max(axis=0).sum())


def _summarise(sample: Floats, summary: str) -> tuple[float, float]:
    """The mean or the median, and its standard error."""
    values = np.clip(sample, -LARGEST, LARGEST)
    root = math.sqrt(len(sample))
    if summary == "mean":
        return float(values.mean()), float(values.std() / root)
    below, median, above = np.quantile(values, [0.5 - 1 / root, 0.5, 0.5 + 1 / root])
    return float(median), float(above - below) / 4

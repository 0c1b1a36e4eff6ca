"""Play the rounds of an online learner, and judge how its regret grows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...result import Rate
from . import rate_curve, significance
from .compare import Floats, Mismatch, require
from .describe import describe_value
from .failure import Misuse

# A regret below this share of the ceiling may be a rounding residue.
_RESIDUE = 1e-9


@dataclass(frozen=True)
class Promise:
    """What the handout asks of a run's regret."""

    horizons: list[int]
    ceilings: Floats  # on its mean, at each horizon
    floor: float | None  # on its median, at the last horizon
    slope: float | None  # the steepest log-log slope of half the runs, between the last two

    @property
    def tests(self) -> int:
        return len(self.horizons) + (self.floor is not None) + (self.slope is not None)


@dataclass(frozen=True)
class Breach:
    """The part of a promise that some runs broke."""

    reason: str
    expected: str
    message: str


def play_out(play: Callable[[int], Any], horizons: Sequence[int], level: float) -> Floats:
    """Each run's regret, in a row for each horizon. `level` is that of one test of it."""
    total = _one_round(play, 0).astype(np.float64)
    require(
        len(total) >= significance.least_bets(level),
        f"{len(total)} runs are too few to judge a regret at this level. "
        f"Use at least {significance.least_bets(level)}.",
    )
    rows = []
    with np.errstate(over="ignore", invalid="ignore"):
        for start, end in pairwise([1, *horizons]):
            for t in range(start, end):
                more = _one_round(play, t)
                if more.shape != total.shape:
                    raise Misuse(f"play returned the shape {total.shape}, and later {more.shape}.")
                total += more
            rows.append(total.reshape(len(total), -1).max(axis=1))
    if not np.isfinite(rows).all():
        raise Mismatch("The regret is not a finite number; look for an overflow or for 0/0.")
    return np.asarray(np.clip(rows, 0, rate_curve.LARGEST))


def _one_round(play: Callable[[int], Any], t: int) -> NDArray[Any]:
    regret = play(t)
    array = np.asarray(regret)
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2) or not array.size:
        raise Misuse(
            "play must return the round's regret as an array, with a number or a row for each run, "
            f"and not {describe_value(regret)}."
        )
    return array


def find_breach(regrets: Floats, promise: Promise, level: float) -> Breach | None:
    """Test each part of the promise at `level`."""
    runs = regrets.shape[1]
    horizons = promise.horizons
    last = regrets[-1]
    for horizon, row, ceiling in reversed([*zip(horizons, regrets, promise.ceilings, strict=True)]):
        if significance.mean_exceeds(row / ceiling, level):
            return Breach(
                "The regret is above the ceiling.",
                f"a mean regret of at most {ceiling:.4g} after {horizon} rounds",
                f"The mean is {row.mean():.4g}, and {np.sum(row > ceiling)} of the {runs} runs "
                f"are above the ceiling. The largest regret is {row.max():.4g}.",
            )
    if promise.slope is not None:
        factor = (horizons[-1] / horizons[-2]) ** promise.slope
        steep = int(np.sum(last > factor * regrets[-2] + _RESIDUE * promise.ceilings[-1]))
        if significance.is_majority(steep, runs, level):
            return Breach(
                "The regret grows too fast.",
                f"a log-log slope of at most {promise.slope:.3g} in half of the runs",
                f"From round {horizons[-2]} to round {horizons[-1]}, the regret may grow "
                f"{factor:.3g}-fold. It grew by more in {steep} of the {runs} runs.",
            )
    if promise.floor is not None:
        low = int(np.sum(last < promise.floor))
        if significance.is_majority(low, runs, level):
            return Breach(
                "The regret is lower than that of the algorithm that is asked for.",
                f"a median regret of at least {promise.floor:.4g} after {horizons[-1]} rounds",
                f"The median is {np.median(last):.4g}, and {low} of the {runs} runs are below "
                "the floor.",
            )
    return None


def curve(regrets: Floats, promise: Promise, exponent: float) -> Rate:
    """The mean regret under its ceiling. The floor is on a median, and so is not drawn."""
    scaling = rate_curve.Scaling(
        x=np.array(promise.horizons, float),
        exponent=exponent,
        summary="mean",
        x_label="rounds",
        y_label="mean regret",
    )
    bands = [(0.0, top, top) for top in promise.ceilings.tolist()]
    rate = rate_curve.curve(scaling, list(regrets), bands)
    if rate.slope is None:
        return replace(rate, line="ceiling")
    # The horizons share their runs, so the errors of their means are not independent.
    shares = rate_curve.slope_weights(scaling.x) @ (regrets / regrets.mean(axis=1, keepdims=True))
    reach = 1.96 * float(shares.std()) / math.sqrt(len(shares))
    return replace(
        rate, slope_low=rate.slope - reach, slope_high=rate.slope + reach, line="ceiling"
    )

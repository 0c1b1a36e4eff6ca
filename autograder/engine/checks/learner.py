"""Train any learner on a family of targets, and judge how its error falls and what makes it up."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...result import Rate
from . import rate_curve, significance
from .compare import Floats, Mismatch, given
from .failure import Answer

TEST_POINTS = 32
# A small sample is cheap and its error is erratic, so a round averages over several.
SMALL_RUNS = 12
_SPLIT_TARGETS = 6
_SPLIT_SAMPLES = 4

# These say what was measured. Too much smoothing is only one of the faults that give a bias.
_VARIANCE = "Variance makes up most of it: the predictions change from one sample to the next."
_BIAS = "Bias makes up most of it: the predictions miss the target in the same way on every sample."
_UNCLEAR = "Neither bias nor variance makes up most of it."

Target = Callable[[Floats], Any]
Family = Callable[[int, np.random.Generator], Target]
Inputs = Callable[[int, np.random.Generator], Any]


@dataclass(frozen=True)
class Experiment:
    """A learner and its problems. `read(got, shape)` turns a result into floats, or fails."""

    learner: Answer
    family: Family
    noise: float
    inputs: Inputs | None
    rng: np.random.Generator
    read: Callable[[Any, tuple[int]], Floats]

    def round(self, small: int, large: int) -> tuple[float, float]:
        """The mean squared error over a few runs of size `small`, and over one of size `large`."""
        misses = self._misses([small] * SMALL_RUNS + [large], samples=1)
        with np.errstate(over="ignore"):
            return float(np.mean(misses[:-1] ** 2)), float(np.mean(misses[-1] ** 2))

    def main_part(self, n: int) -> str:
        """Name the part that makes up at least two thirds of the error at size `n`, if one does.

        The variance is that of the predictions at one point, over several samples of one target.
        The rest of the mean squared error is the squared bias.
        """
        misses = self._misses([n] * _SPLIT_TARGETS, _SPLIT_SAMPLES)
        with np.errstate(all="ignore"):
            scaled = misses.reshape(_SPLIT_TARGETS, _SPLIT_SAMPLES, -1) / np.abs(misses).max()
            variance_share = scaled.var(axis=1, ddof=1).mean() / np.mean(scaled**2)
        if variance_share >= 2 / 3:
            return _VARIANCE
        return _BIAS if variance_share <= 1 / 3 else _UNCLEAR

    def _misses(self, sizes: Sequence[int], samples: int) -> Floats:
        """Prediction minus target: a row for each sample of a new target at each size."""
        cases, truths = zip(*(run for n in sizes for run in self._runs(n, samples)), strict=True)
        predicted = [self.read(got, (TEST_POINTS,)) for got in self.learner.map(cases)]
        return np.asarray(np.subtract(predicted, truths))

    def _runs(self, n: int, samples: int) -> Iterator[tuple[tuple[Floats, ...], Floats]]:
        target = self.family(n, self.rng)
        x_test = self._test_inputs()
        truth = given("The target's values", target(x_test), (TEST_POINTS,))
        for _ in range(samples):
            x_train = self._draw_inputs(n)
            y_train = given("The target's values", target(x_train), (n,))
            yield (x_train, y_train + self.noise * self.rng.standard_normal(n), x_test), truth

    def _test_inputs(self) -> Floats:
        if self.inputs is not None:
            return self._draw_inputs(TEST_POINTS)
        # One point in each of equal intervals measures the same risk with less noise.
        return (self.rng.permutation(TEST_POINTS) + self.rng.random(TEST_POINTS)) / TEST_POINTS

    def _draw_inputs(self, count: int) -> Floats:
        if self.inputs is None:
            return self.rng.random(count)
        return given("The inputs", self.inputs(count, self.rng))


def judge(
    experiment: Experiment, scaling: rate_curve.Scaling, slope: float, ceiling: float, alpha: float
) -> tuple[Rate, Mismatch | None]:
    """Play rounds until the sign test decides. Return the curve, and the problem if it rejects."""
    small, large = (int(n) for n in scaling.x)
    factor = (large / small) ** slope

    def allowed(start: float) -> float:
        # The floor keeps two rounding residues of an exact fit from being compared.
        return min(ceiling, max(factor * start, 1e-12 * ceiling))

    rounds: list[tuple[float, float]] = []

    def falls_short() -> bool:
        start, end = experiment.round(small, large)
        rounds.append((start, end))
        return end > allowed(start)

    rejected = significance.mostly_true(falls_short, alpha)
    starts, ends = np.minimum(rounds, rate_curve.LARGEST).T
    start = float(np.median(starts))
    line = min(start * (large / small) ** scaling.exponent, allowed(start))
    rate = rate_curve.curve(scaling, [starts, ends], [(0, start, start), (0, line, allowed(start))])
    if not rejected:
        return rate, None
    slow = int(np.sum(ends > factor * starts))
    high = int(np.sum(ends > ceiling))
    what = "shrinks too slowly as n grows" if slow >= high else "is above the ceiling"
    return rate, Mismatch(
        f"The error {what}. {experiment.main_part(large)}",
        f"The median error is {start:.3g} at n = {small} and {np.median(ends):.3g} at n = {large}. "
        f"Of {len(rounds)} rounds, {slow} fell too slowly and {high} ended above the ceiling.",
    )

"""The forms in which a test may give a law, reduced to two: finite and continuous."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .compare import Floats, Mismatch, given, require
from .failure import Misuse

# How far a value may lie from the support, relative to the law's scale.
_OFF_SUPPORT = 1e-5
# The mass cut from each end of a discrete SciPy law, to make it finite.
_NEGLIGIBLE = 1e-15
_MAX_ATOMS = 10**6


@dataclass(frozen=True)
class Finite:
    """Sorted atoms that float32 can tell apart, with their positive masses."""

    atoms: Floats
    masses: Floats

    def uniforms(self, values: Floats, rng: np.random.Generator) -> Floats:
        """Exactly uniform under the law: each value is spread over its atom's share of [0, 1]."""
        index = np.searchsorted((self.atoms[1:] + self.atoms[:-1]) / 2, values)
        slack = _OFF_SUPPORT * (np.abs(self.atoms).max() or 1.0)
        _require_possible(values, np.abs(values - self.atoms[index]) <= slack)
        return np.cumsum(self.masses)[index] - self.masses[index] * rng.random(len(values))

    def all_equal(self, count: int) -> float:
        """The probability that `count` draws are one value."""
        return float(np.sum(self.masses**count))

    def quantiles(self, levels: Floats) -> Floats:
        return self.atoms[np.searchsorted(np.cumsum(self.masses)[:-1], levels)]

    def moments(self) -> tuple[float, float]:
        """The mean and the standard deviation."""
        mean = self.masses @ self.atoms
        return float(mean), float(np.sqrt(self.masses @ (self.atoms - mean) ** 2))


@dataclass(frozen=True)
class Continuous:
    """An object with vectorised `cdf` and `ppf`, and no atoms."""

    law: Any

    def uniforms(self, values: Floats, rng: np.random.Generator) -> Floats:
        least, lower, upper, most = self.quantiles(np.array([0, 0.25, 0.75, 1]))
        slack = _OFF_SUPPORT * (upper - lower)
        _require_possible(values, (values >= least - slack) & (values <= most + slack))
        return given("The law's cdf", self.law.cdf(np.clip(values, least, most)), values.shape)

    def all_equal(self, count: int) -> float:
        return 0.0

    def quantiles(self, levels: Floats) -> Floats:
        return given("The law's ppf", self.law.ppf(levels), levels.shape, finite=False)

    def moments(self) -> tuple[float, float]:
        """By the midpoint rule: good enough for a plot, and finite for any law."""
        grid = self.quantiles((np.arange(256) + 0.5) / 256)
        return float(grid.mean()), float(grid.std())


Law = Finite | Continuous


def as_law(law: Any) -> Law:
    if hasattr(law, "values") and hasattr(law, "probabilities"):
        return _finite(law.values, law.probabilities)
    if isinstance(law, tuple | list) and len(law) == 2:
        return _finite(*law)
    if hasattr(law, "pmf"):
        return _scipy_discrete(law)
    if hasattr(law, "cdf") and hasattr(law, "ppf"):
        return Continuous(law)
    raise Misuse(
        "A law is a (values, probabilities) pair, an object with those two arrays, an object with "
        f"cdf and ppf, or a frozen SciPy distribution; not a {type(law).__name__}."
    )


def tie_groups(ordered: Floats) -> Any:
    """Number sorted values from 0, with one number for those that differ only by rounding."""
    sizes = np.abs(ordered)
    # Not simply the largest value: one outlier would turn all the others into ties.
    scale = min(sizes.max(), max(1.0, np.sort(sizes)[3 * len(sizes) // 4]))
    noise = 2.5e-7 * sizes[1:] + 1e-12 * scale
    return np.concatenate([[0], np.cumsum(np.diff(ordered) > noise)])


def _finite(values: Any, probabilities: Any) -> Finite:
    atoms = given("A law's values", values, (None,))
    masses = given("A law's probabilities", probabilities, atoms.shape)
    require(
        (masses >= 0).all() and abs(masses.sum() - 1) < 1e-9,
        "A law's probabilities must be non-negative and sum to 1.",
    )
    atoms = atoms[masses > 0]
    masses = masses[masses > 0]
    order = np.argsort(atoms)
    groups = tie_groups(atoms[order])
    first = np.diff(groups, prepend=-1) > 0
    return Finite(atoms[order][first], np.bincount(groups, masses[order]) / masses.sum())


def _scipy_discrete(law: Any) -> Finite:
    table = getattr(law, "dist", law)
    if hasattr(table, "xk"):
        return _finite(table.xk + (law.support()[0] - table.xk[0]), table.pk)
    least, most = given("The law's range", law.ppf([_NEGLIGIBLE, 1 - _NEGLIGIBLE]))
    require(most - least < _MAX_ATOMS, "This discrete law has too many values to list.")
    atoms = np.arange(least, most + 0.5)
    return _finite(atoms, np.diff(law.cdf(atoms + 0.5), prepend=0.0))


def _require_possible(values: Floats, possible: Any) -> None:
    if not possible.all():
        raise Mismatch(
            "Some values are impossible: the experiment described cannot produce them.",
            f"One of them is {values[~possible][0]:.10g}.",
        )

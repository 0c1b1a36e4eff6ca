"""Exact and simulated deviations, to set beside the bounds."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _arguments as arg
from .._arguments import Array, Reals
from .._chunks import chunk_sizes, chunks
from ..laws._lattice import at_least, least_count


def bernoulli_tail(n: ArrayLike, p: ArrayLike, t: ArrayLike, *, two_sided: bool = False) -> Reals:
    """Exactly P(mean - p >= t) for n Bernoulli(p) draws; two-sided, P(|mean - p| >= t).

    A mean that equals p + t up to rounding counts as reaching it.

    Args:
        n: The number of draws in each mean, at least 1.
        p: The probability of a 1, in [0, 1].
        t: The deviation of the mean.
        two_sided: Whether to count deviations in both directions.

    Returns:
        The probability, in the broadcast shape; a float for scalars.

    Source:
        Direct, from the binomial law.

    >>> round(bernoulli_tail(16, 1 / 4, 1 / 8), 7)
    0.1896546
    """
    n = arg.counts("n", n)
    p = arg.probability("p", p)
    t = arg.finite("t", t)
    tail = at_least(least_count(n, p + t), n, p)
    if two_sided:
        tail = np.minimum(tail + at_least(least_count(n, 1 - p + t), n, 1 - p), 1)
    return arg.unwrap(tail)


def tail_frequency(n: int, p: float, t: float, trials: int, rng: np.random.Generator) -> float:
    """The share of `trials` experiments in which the mean of n Bernoulli(p), minus p, is >= t.

    Args:
        n: The number of draws in each mean, at least 1.
        p: The probability of a 1, in [0, 1].
        t: The deviation of the mean.
        trials: The number of experiments, at least 1.
        rng: The source of randomness.

    Returns:
        The share, in [0, 1].

    Source:
        A plain simulation of the law `laws.tail_frequency`.

    >>> round(tail_frequency(16, 1 / 4, 1 / 8, 100_000, np.random.default_rng(0)), 2)
    0.19
    """
    n = arg.count("n", n)
    trials = arg.count("trials", trials)
    rng = arg.generator(rng)
    needed = least_count(n, arg.probability("p", p) + arg.finite("t", t))
    hits = sum(int((rng.binomial(n, p, size) >= needed).sum()) for size in chunk_sizes(trials))
    return hits / trials


def mean_deviations(n: int, p: float, reps: int, rng: np.random.Generator) -> Array:
    """`reps` independent values of |mean - p|, each for the mean of n Bernoulli(p) draws.

    Args:
        n: The number of draws in each mean, at least 1.
        p: The probability of a 1, in [0, 1].
        reps: The number of independent replicates, at least 1.
        rng: The source of randomness.

    Returns:
        The deviations, of shape (reps,).

    Source:
        A plain simulation of the law `laws.mean_deviation`.

    >>> mean_deviations(1, 0.5, 3, np.random.default_rng(0)).tolist()
    [0.5, 0.5, 0.5]
    """
    n = arg.count("n", n)
    p = float(arg.probability("p", p))
    return np.abs(arg.generator(rng).binomial(n, p, arg.count("reps", reps)) / n - p)


def gaussian_maxima(M: int, reps: int, rng: np.random.Generator) -> Array:
    """`reps` independent values of the largest of M independent standard Gaussians.

    Args:
        M: The number of Gaussians in each maximum, at least 1.
        reps: The number of independent replicates, at least 1.
        rng: The source of randomness.

    Returns:
        The maxima, of shape (reps,).

    Source:
        A plain simulation of the law `laws.GaussianMaximum`.

    >>> round(float(gaussian_maxima(10, 10_000, np.random.default_rng(0)).mean()), 1)
    1.5
    """
    M = arg.count("M", M)
    rng = arg.generator(rng)
    maxima = np.empty(arg.count("reps", reps))
    for rows in chunks(len(maxima), M):
        maxima[rows] = rng.standard_normal((rows.stop - rows.start, M)).max(axis=1)
    return maxima

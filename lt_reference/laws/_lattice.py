"""Binomial probabilities, without the cost of importing scipy.stats."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, gammaln, xlog1py, xlogy

from .._arguments import Array


def least_count(n: ArrayLike, share: ArrayLike) -> Array:
    """The least k with k / n >= share. The slack keeps the atom that 0.1 + 0.2 > 0.3 would drop."""
    return np.asarray(np.ceil(np.multiply(n, np.asarray(share) - 1e-14)))


def at_least(k: Array, n: ArrayLike, p: ArrayLike) -> Array:
    """P(Binomial(n, p) >= k)."""
    inside = np.clip(k, 1, np.asarray(n))
    tail = betainc(inside, np.asarray(n) - inside + 1, p)
    return np.where(k <= 0, 1.0, np.where(k > np.asarray(n), 0.0, tail))


def binomial_masses(n: int, p: float) -> Array:
    """P(Binomial(n, p) = k) for k = 0, ..., n."""
    k = np.arange(n + 1)
    ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    masses = np.exp(ways + xlogy(k, p) + xlog1py(n - k, -p))
    return np.asarray(masses / masses.sum())

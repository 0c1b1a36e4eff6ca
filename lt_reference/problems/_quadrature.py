"""Integration of functions that are smooth between known points."""

from functools import cache

import numpy as np

from .._arguments import Array


@cache
def _legendre(order: int) -> tuple[Array, Array]:
    return np.polynomial.legendre.leggauss(order)


def gauss_rule(edges: Array, order: int = 8) -> tuple[Array, Array]:
    """Nodes and weights, exact for polynomials of degree below 2 order between sorted edges."""
    nodes, weights = _legendre(order)
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (nodes + 1)).ravel(), (half * weights).ravel()

"""Pieces that the tail bounds of several topics share."""

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as arg
from ._arguments import Array, Reals


def exponential_tail(numerator: Array, denominator: Array, two_sided: bool) -> Reals:
    """exp(-numerator / denominator), doubled if two-sided.

    A constant variable has denominator 0: its bound is 0, except at t = 0 where it is trivial.
    """
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        exponent = np.where(numerator == 0, 0.0, numerator / denominator)
    return arg.unwrap((2 if two_sided else 1) * np.exp(-exponent))


def log_level(delta: ArrayLike, two_sided: bool) -> Array:
    """log(2 / delta), or log(1 / delta) if one-sided."""
    return np.asarray(np.log(2 if two_sided else 1) - np.log(arg.level(delta)))


def width(a: ArrayLike, b: ArrayLike) -> Array:
    return arg.nonnegative("the width b - a", arg.finite("b", b) - arg.finite("a", a))

"""Argument checks. Each returns the value in the form that formulas need, or names the fault."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Reals: TypeAlias = float | Array
"""What a broadcasting formula returns: a float for scalar arguments, an array otherwise."""


def unwrap(value: ArrayLike) -> Reals:
    array = np.asarray(value, dtype=float)
    return float(array) if array.ndim == 0 else array


def round_up(value: ArrayLike) -> int | Array:
    """A sample size: the next whole number, and at least 1. Rounding error does not add one."""
    size = np.maximum(np.ceil(np.multiply(value, 1 - 1e-15)), 1)
    require(size < 2.0**63, "the sample size is too large to hold; ask for less accuracy")
    return int(size) if size.ndim == 0 else np.asarray(size, dtype=np.int64)


def require(condition: ArrayLike, message: str) -> None:
    if not np.all(condition):
        raise ValueError(message)


def _each(name: str, array: Array, valid: Array, requirement: str) -> Array:
    if not valid.all():
        raise ValueError(f"{name} must be {requirement}, got {array[~valid].flat[0]:g}")
    return array


def finite(name: str, value: ArrayLike) -> Array:
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a number or a rectangular array of numbers") from None
    return _each(name, array, np.isfinite(array), "finite")


def positive(name: str, value: ArrayLike) -> Array:
    array = finite(name, value)
    return _each(name, array, array > 0, "positive")


def nonnegative(name: str, value: ArrayLike) -> Array:
    array = finite(name, value)
    return _each(name, array, array >= 0, "non-negative")


def probability(name: str, value: ArrayLike) -> Array:
    array = finite(name, value)
    return _each(name, array, (array >= 0) & (array <= 1), "in [0, 1]")


def level(delta: ArrayLike) -> Array:
    array = finite("delta", delta)
    return _each("delta", array, (array > 0) & (array < 1), "strictly between 0 and 1")


def counts(name: str, value: ArrayLike, least: int = 1) -> Array:
    """Whole numbers, held as floats so that products of them cannot overflow."""
    array = finite(name, value)
    valid = (array >= least) & (array == np.floor(array))
    return _each(name, array, valid, f"a whole number of at least {least}")


def count(name: str, value: ArrayLike, least: int = 1) -> int:
    return int(shaped(name, counts(name, value, least), 0))


def shaped(name: str, value: ArrayLike, ndim: int) -> Array:
    array = np.asarray(value)
    if array.ndim != ndim or array.size == 0:
        kind = f"a non-empty {ndim}-D array" if ndim else "a single number"
        raise ValueError(f"{name} must be {kind}, got shape {array.shape}")
    return array


def vector(name: str, value: ArrayLike) -> Array:
    return shaped(name, finite(name, value), 1)


def matrix(name: str, value: ArrayLike) -> Array:
    return shaped(name, finite(name, value), 2)


def distribution(name: str, value: ArrayLike, ndim: int = 1) -> Array:
    array = shaped(name, nonnegative(name, value), ndim)
    require(abs(array.sum() - 1) <= 1e-8, f"{name} must sum to 1, got {array.sum():.10g}")
    return array


def paired(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """An (n, d) array of inputs with its n outputs, whose dtype is kept: they may be labels."""
    inputs = matrix("the inputs", X)
    outputs = shaped("the outputs", y, 1)
    require(len(inputs) == len(outputs), f"got {len(inputs)} inputs but {len(outputs)} outputs")
    return inputs, outputs


def generator(rng: np.random.Generator) -> np.random.Generator:
    if not isinstance(rng, np.random.Generator):
        raise TypeError("rng must be a numpy.random.Generator, such as np.random.default_rng(0)")
    return rng

"""Marks, which are digests by which a test's inputs are known again in another run."""

import hashlib
import math
from collections import deque
from collections.abc import Iterable, Iterator, KeysView, ValuesView
from fractions import Fraction
from numbers import Number
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..checks.cache import state_digest
from ..checks.evidence import Call
from ..checks.failure import Foreign
from ..value_types import is_sparse, is_table

_LONG_TEXT = 20
_LEAST_GRID = 5
_SIMPLE_DENOMINATOR = 64
_DATA = Number | str | bytes | slice | PurePath | np.generic | np.ndarray | None
_ALL_ALIKE = np.random.Generator | Foreign


def call_mark(call: Call) -> bytes:
    """A digest of a call's name and arguments."""
    return mark([call.name, call.args, call.keywords])


def mark(value: Any) -> bytes:
    """A digest of a value as it is now. All generators, functions and objects count as equal."""
    return hashlib.blake2b(_content(value), digest_size=16).digest()


def state_mark(values: Iterable[Any]) -> bytes:
    """A digest of what the test's functions and objects within these hold, as far as it is seen."""
    others = (each for each in leaves(values) if not isinstance(each, _DATA | _ALL_ALIKE))
    return b"".join(state_digest(each) or b"unseen" for each in others)


def _content(value: Any) -> bytes:
    if (items := _items(value)) is not None:
        return b"[" + b"".join(map(mark, items))
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}".encode() + value.tobytes()
    if isinstance(value, int):  # A very long one has no decimal form.
        return hex(value).encode()
    return ascii(value).encode() if isinstance(value, _DATA) else b"object"


def _items(value: Any) -> list[Any] | None:
    """The parts of a collection, or None for any other value."""
    if isinstance(value, list | tuple | range | deque | KeysView | ValuesView):
        return list(value)
    if isinstance(value, dict):
        return [list(value), list(value.values())]
    if isinstance(value, set | frozenset):
        return sorted(value, key=mark)
    if isinstance(value, np.ndarray):
        return value.ravel().tolist() if value.dtype == object else None
    if is_table(value):
        columns = [each for _, each in value.items()] if value.ndim == 2 else [value]
        return [np.asarray(each) for each in columns]
    if is_sparse(value):
        entries = value.tocoo()
        return [entries.data, entries.row, entries.col]
    return None


def _as_array(items: list[Any]) -> NDArray[Any] | None:
    """The items as an array, if they are all numbers that one can hold."""
    if items and all(isinstance(each, int | float | np.number) for each in items):
        array = np.array(items)
        return None if array.dtype == object else array
    return None


def leaves(values: Iterable[Any]) -> Iterator[Any]:
    """The arrays and the single values within these. A list of numbers counts as an array."""
    for value in values:
        if (items := _items(value)) is None:
            yield value
        elif (array := _as_array(items)) is not None:
            yield array
        else:
            yield from leaves(items)


def numbers_in(values: Iterable[Any]) -> NDArray[np.float64]:
    """All the real numbers within these."""
    numeric = int | float | np.number | np.ndarray
    arrays = (np.ravel(each) for each in leaves(values) if isinstance(each, numeric))
    return np.concatenate([np.empty(0), *(each for each in arrays if each.dtype.kind in "iuf")])


def array_marks(values: Iterable[Any]) -> set[bytes]:
    """The marks of the long texts within these, and of the collections of more than two items.

    An array of numbers has a second mark, which stays the same when it is shuffled.
    """
    marks = set()
    for value in values:
        items = _items(value)
        array = value if items is None else _as_array(items)
        if isinstance(array, np.ndarray):
            if array.size > 2 and not is_pattern(array):
                marks.add(mark(array))
                if array.dtype.kind in "iuf" and not _is_even(np.unique(array)):
                    marks.add(mark(np.sort(array, axis=None)))
        elif items is not None:
            marks |= array_marks(items)
            if len(items) > 2 and len(set(map(mark, items))) > 1:
                marks.add(mark(value))
        elif isinstance(value, str | bytes) and len(value) > _LONG_TEXT:
            marks.add(mark(value))
    return marks


def is_pattern(array: NDArray[Any]) -> bool:
    """Whether round numbers describe it: a constant, a grid, or a matrix like the identity."""
    if array.dtype.kind not in "iuf":
        return bool((array == array.flat[0]).all())
    if not (is_round(float(array.flat[0])) and is_round(float(array.flat[-1]))):
        return False
    if (array == array.flat[0]).all():
        return True
    if array.ndim == 2 and len(array) == array.shape[1] and np.isin(array, (0, 1)).all():
        return bool(((array == array[0, 0]) == np.eye(len(array), dtype=bool)).all())
    if array.size < _LEAST_GRID or array.size != max(array.shape):
        return False
    grid = array.ravel().astype(float)
    return _is_even(grid) or bool(grid.min() > 0 and _is_even(np.log(grid)))


def _is_even(values: NDArray[Any]) -> bool:
    with np.errstate(all="ignore"):
        steps = np.diff(values.astype(float))
        return bool(np.allclose(steps, steps[:1], rtol=1e-9, atol=0))


def is_round(number: float) -> bool:
    """Whether it looks like a setting, such as a size or a penalty: 0.05, 1500, 4096 or 1/3."""
    if not math.isfinite(number) or abs(math.frexp(number)[0]) == 0.5:
        return True
    if float(f"{number:.3g}") == number:
        return True
    simple = Fraction(number).limit_denominator(_SIMPLE_DENOMINATOR)
    return abs(number) < 100 and float(simple) == number

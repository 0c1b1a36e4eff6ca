"""What stands between a hidden test and an answer in a practice check."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..checks.cache import state_digest
from ..checks.evidence import Call
from ..checks.failure import Foreign
from ..value_types import is_sparse, is_table

_LONG_TEXT = 20


class Withheld(BaseException):
    """A test has come to an input that the answer must not get, and so it ends there."""


class Gate(Protocol):
    """What is told of all that one run of a test sends. `operands` go with an operation."""

    def allows(self, call: Call) -> bool:
        """Whether this call may be made."""

    def sending(self, calls: list[Call], operands: Iterable[Any] = ()) -> None:
        """These calls are about to be made. Raise Withheld to prevent that."""

    def returned(self, calls: list[Call]) -> None:
        """The calls that were sent last have their results."""

    def replying(self, value: Any) -> None:
        """One of the test's own functions gives this to the answer."""


@dataclass(frozen=True)
class Barrier:
    """A gate that keeps back the `calls` and the `arrays` that have these marks."""

    calls: frozenset[bytes] = frozenset()
    arrays: frozenset[bytes] = frozenset()

    @property
    def is_open(self) -> bool:
        return not (self.calls or self.arrays)

    def allows(self, call: Call) -> bool:
        return self.is_open or not (
            call_mark(call) in self.calls or self._holds_array(call.arguments)
        )

    def sending(self, calls: list[Call], operands: Iterable[Any] = ()) -> None:
        if not all(map(self.allows, calls)) or self._holds_array(operands):
            raise Withheld

    def returned(self, calls: list[Call]) -> None:
        pass

    def replying(self, value: Any) -> None:
        """Replies are not kept back, since an answer could use that to try out its guesses."""

    def _holds_array(self, values: Iterable[Any]) -> bool:
        return bool(self.arrays) and not self.arrays.isdisjoint(array_marks(values))


def call_mark(call: Call) -> bytes:
    """A digest of a call. Generators count as equal, and so do the answer's own objects."""
    return mark([call.name, call.args, call.keywords])


def mark(value: Any) -> bytes:
    """A digest of a value as it is now."""
    return hashlib.blake2b(_content(value), digest_size=16).digest()


def _content(value: Any) -> bytes:
    if value is None or isinstance(value, Real | str | bytes | np.generic):
        return ascii(value).encode() if not isinstance(value, int) else hex(value).encode()
    if isinstance(value, np.random.Generator | Foreign):
        return b"opaque"
    if isinstance(value, np.ndarray) and value.dtype != object:
        return f"{value.dtype}{value.shape}".encode() + value.tobytes()
    if (items := _items(value)) is not None:
        return b"[" + b"".join(map(mark, items))
    # What cannot be looked into counts as the same under every key.
    return state_digest(value) or b"unknown"


def _items(value: Any) -> list[Any] | None:
    """The parts of a collection, or None for any other value."""
    if isinstance(value, list | tuple | range):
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


def leaves(values: Iterable[Any]) -> Iterator[Any]:
    """The arrays and the single values within these. A list of numbers counts as an array."""
    for value in values:
        if (items := _items(value)) is None:
            yield value
        elif items and all(isinstance(each, int | float | np.number) for each in items):
            yield np.array(items)
        else:
            yield from leaves(items)


def array_marks(values: Iterable[Any]) -> set[bytes]:
    """The marks of the collections and long texts within these, but for those that say nothing."""
    marks = set()
    for value in values:
        if (items := _items(value)) is not None:
            marks |= array_marks(items)
            if len(items) > 2 and len(set(map(mark, items))) > 1 and _is_data(items):
                marks.add(mark(value))
        elif isinstance(value, np.ndarray):
            if value.size > 2 and (value != value.flat[0]).any():
                marks.add(mark(value))
        elif isinstance(value, str | bytes) and len(value) > _LONG_TEXT:
            marks.add(mark(value))
    return marks


def _is_data(items: list[Any]) -> bool:
    """Whether there is no function among them: a list of kernels is a setting, as each one is."""
    return not any(map(callable, items))


def numbers_in(values: Iterable[Any]) -> NDArray[np.float64]:
    """All the real numbers within these."""
    found = [np.empty(0)]
    for leaf in leaves(values):
        if isinstance(leaf, int | float | np.number | np.ndarray):
            array = np.ravel(leaf)
            if array.dtype.kind in "iuf":
                found.append(array.astype(float))
    return np.concatenate(found)

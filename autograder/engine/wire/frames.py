"""The format between the trusted process and student code: JSON and raw array bytes.

Nothing read here is executed or unpickled, and its size and depth are bounded. Any frame that
the other side sends either decodes to plain data and handles or raises WireError.
"""

import hashlib
import json
import math
import numbers
import re
from collections import deque
from collections.abc import Callable, Collection, KeysView, ValuesView
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from .typed_values import Builder, take_apart

MAX_TEXT = 32 << 20
MAX_BYTES = 128 << 20
MAX_DEPTH = 40
_PLAIN = frozenset({type(None), bool, float, str})
_COMMON = frozenset({tuple, dict, np.int64, np.bool_, np.random.Generator})
_NESTED = frozenset({list, dict})
_KINDS = "biufcSU"
_CODE = re.compile(rf"[<>|][{_KINDS}][1-9][0-9]{{0,9}}")
_MOST_COLLISIONS = 1000
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_DECODER = json.JSONDecoder()


class WireError(Exception):
    """A value that cannot be sent, or a frame that is not well formed."""


class Frame(NamedTuple):
    """One message: its JSON, and the bytes of the arrays that the JSON names, in their order."""

    text: bytes
    buffers: bytes


class Packer:
    """Builds one frame. `export` turns what is not data into a handle's JSON, or refuses it.

    Without `tables`, a DataFrame or a Series crosses as its array. An instance of one of the
    classes `kept` is never data, even if it is a list as well.
    """

    def __init__(
        self, export: Callable[[Any], Any], tables: bool = True, kept: tuple[type, ...] = ()
    ) -> None:
        self._export = export
        self._tables = tables
        self._kept = kept
        self._buffers: list[bytes] = []
        self._size = 0
        self.sent_generator = False

    def pack(self, value: Any, depth: int = 0) -> Any:
        """The JSON for a copy of `value` as it is now."""
        kind = type(value)
        if kind in _PLAIN:
            return value
        if depth > MAX_DEPTH:
            raise WireError("it is nested too deeply, or contains itself")
        if kind is list:
            return self._items(value, depth)
        if isinstance(value, self._kept):
            return self._export(value)
        if isinstance(value, np.ndarray):
            return self._array(np.asarray(value), depth)
        if isinstance(value, float):
            return float(value)
        if isinstance(value, int):
            return int(value) if value.bit_length() < 1024 else {"int": hex(value)}
        if isinstance(value, list):
            return self._items(value, depth)
        if kind not in _COMMON and (parts := take_apart(value, self._tables)):
            return {"typed": self._items(parts, depth)}
        if isinstance(value, tuple):
            return {"tuple": self._items(value, depth)}
        if isinstance(value, dict):
            return {"dict": self._items([list(item) for item in value.items()], depth)}
        if isinstance(value, np.random.Generator):
            # Hashed, so that the seed tells nothing of the stream that also made the test's data.
            self.sent_generator = True
            raw = value.bit_generator.random_raw(2).tobytes()
            return {"rng": hashlib.blake2b(raw, digest_size=16).hexdigest()}
        return self._rare(value, depth)

    def _rare(self, value: Any, depth: int) -> Any:
        if isinstance(value, np.bool_ | np.integer):
            return value.item()
        if isinstance(value, range | deque | KeysView | ValuesView):
            return self._items(value, depth)
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, numbers.Complex):
            return {"complex": [float(value.real), float(value.imag)]}
        if isinstance(value, str):
            return str(value)
        if isinstance(value, bytes | bytearray):
            return {"bytes": self._store(bytes(value))}
        if isinstance(value, slice):
            return {"slice": self._items([value.start, value.stop, value.step], depth)}
        if isinstance(value, set | frozenset):
            return {"set": self._items(value, depth)}
        if hasattr(type(value), "__array__") or hasattr(type(value), "typecode"):
            return self._array(np.asarray(value), depth)
        return self._export(value)

    def _items(self, values: Any, depth: int) -> list[Any]:
        self._grow(8 * len(values))
        return [v if type(v) in _PLAIN else self.pack(v, depth + 1) for v in values]

    def _array(self, array: np.ndarray[Any, Any], depth: int) -> Any:
        if not (code := _code_of(array.dtype)):
            self._grow(8 * array.size)
            return self.pack(array.tolist(), depth + 1)
        self._grow(array.nbytes)  # A view may stand for far more bytes than can be copied.
        self._buffers.append(array.tobytes())
        return {"array": [code, array.shape]}

    def _store(self, data: bytes) -> int:
        self._grow(len(data))
        self._buffers.append(data)
        return len(data)

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > MAX_BYTES:
            raise WireError(f"it is larger than {MAX_BYTES >> 20} MB")

    def frame(self, tree: Any) -> Frame:
        """The frame for `tree`, which holds the results of `pack` in the order they were made."""
        text = _ENCODER.encode(tree).encode()
        if len(text) > MAX_TEXT:
            raise WireError(f"it is larger than {MAX_TEXT >> 20} MB as text")
        return Frame(text, b"".join(self._buffers))


class Unpacker:
    """Reads one frame. `resolve(tag, body)` gives the object for a handle."""

    def __init__(self, frame: Frame, resolve: Callable[[str, Any], Any]) -> None:
        try:
            self._tree, end = _DECODER.raw_decode(frame.text.decode("ascii"))
        except (ValueError, RecursionError) as error:
            raise WireError("the frame is not JSON") from error
        if end != len(frame.text):
            raise WireError("the frame has more than one value")
        self._buffers = frame.buffers
        self._resolve = resolve
        self._offset = 0
        self._copy = 0
        self._spent = 0

    @cached_property
    def _builder(self) -> Builder:
        return Builder(self._spend)

    def value(self, copy: int = 0) -> Any:
        """A new copy of the value. Each number `copy` gives other generators."""
        self._offset = 0
        self._spent = 0
        self._copy = copy
        try:
            return self._unpack(self._tree, 0)
        except (TypeError, ValueError, LookupError, OverflowError) as error:
            raise WireError("the frame is malformed") from error

    def _unpack(self, tree: Any, depth: int) -> Any:
        if depth > 3 * MAX_DEPTH:
            raise WireError("the frame is nested too deeply")
        if type(tree) is list:
            if _NESTED.isdisjoint(map(type, tree)):
                return tree.copy()
            return [self._unpack(t, depth + 1) if type(t) in _NESTED else t for t in tree]
        if type(tree) is not dict:
            return tree
        ((tag, body),) = tree.items()
        if tag == "array":
            code, sides = body
            dtype, shape, size = _layout(code, *sides)
            return np.ndarray(shape, dtype, self._buffers, self._take(size)).copy()
        if tag == "tuple":
            return tuple(self._unpack(body, depth + 1))
        if tag == "rng":
            return np.random.default_rng(int(body[:32], 16) + (self._copy << 128))
        if tag in ("set", "dict"):
            items = self._unpack(body, depth + 1)
            try:
                return _collection(tag, items)
            except TypeError:  # Few keys need this, and to look into every one would be slow.
                if tag == "set":
                    return _collection(tag, list(map(self._frozen, items)))
                return _collection(tag, [(self._frozen(key), value) for key, value in items])
        if tag == "typed":
            parts = self._unpack(body, depth + 1)
            try:
                return self._builder.build(parts)
            except Exception as error:
                raise WireError("the value cannot be put together") from error
        if tag == "int":
            return int(body, 16)
        if tag == "slice":
            return slice(*self._unpack(body, depth + 1))
        if tag == "complex":
            return complex(*body)
        if tag == "bytes":
            start = self._take(body)
            return self._buffers[start : start + body]
        return self._resolve(tag, body)

    def _frozen(self, key: Any) -> Any:
        """Make a key hashable again: a frozenset has crossed as a set, and a range as a list."""
        if type(key) is set:
            # Collisions inside keys multiply the cost of those between keys, so they share a limit.
            self._spend(_collisions(key) * (MAX_BYTES // _MOST_COLLISIONS))
            return frozenset(key)
        if isinstance(key, tuple | list):
            return getattr(key, "_make", tuple)(map(self._frozen, key))
        return key

    def _spend(self, size: int) -> None:
        self._spent += size
        if self._spent > MAX_BYTES:
            raise WireError("the value is too large")

    def _take(self, size: int) -> int:
        """Use up the next `size` bytes of the buffers, and give the place where they start."""
        start = self._offset
        end = self._offset + size
        if not start <= end <= len(self._buffers):
            raise WireError("the frame is cut short")
        self._offset = end
        return start


@lru_cache(maxsize=256)
def _code_of(dtype: np.dtype[Any]) -> str:
    """The name of a type of numbers or text; empty for any other."""
    return dtype.str if dtype.kind in _KINDS else ""


@lru_cache(maxsize=256, typed=True)
def _layout(code: str, *shape: int) -> tuple[np.dtype[Any], tuple[int, ...], int]:
    """Check what a frame says of an array, and give its type, its shape and its size in bytes."""
    if not _CODE.fullmatch(code):
        raise WireError("the array is not of numbers or text")
    # An empty array takes no bytes however long its other sides are.
    if len(shape) > 32 or any(type(side) is not int or side < 0 for side in shape):
        raise WireError("the array's shape is malformed")
    if math.prod(side or 1 for side in shape) > MAX_BYTES:
        raise WireError("the array is too large")
    dtype = np.dtype(code)
    return dtype, shape, math.prod(shape) * dtype.itemsize


def _collection(tag: str, items: list[Any]) -> set[Any] | dict[Any, Any]:
    """Build a set of `items`, or a dictionary of those pairs. TypeError if a key has no hash."""
    # Keys of one hash take quadratic time to insert, in a loop that nothing can interrupt.
    if len(items) > _MOST_COLLISIONS:
        keys = items if tag == "set" else [key for key, _ in items]
        if _collisions(keys) > _MOST_COLLISIONS:
            raise WireError("too many keys have the same hash")
    return set(items) if tag == "set" else dict(items)


def _collisions(keys: Collection[Any]) -> int:
    """Count the keys that have the hash of an earlier one."""
    return len(keys) - len({str(hash(key)) for key in keys})

"""Short, bounded text for any value or call. It never runs a student's code."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...text import printable, shorten
from ..value_types import is_sparse, is_table
from .failure import Foreign

MOST_ITEMS = 8


def describe_value(value: Any) -> str:
    return shorten(printable(_text(value)), 300)


def describe_in_full(value: Any, limit: int) -> str:
    """Write plain data as a student could type it; give nothing if that takes more than `limit`."""
    if isinstance(value, np.ndarray) and value.ndim:
        inside = describe_in_full(value.tolist(), limit) if 0 < value.size < limit else ""
        return inside and f"np.array({inside})"
    if type(value) in (list, tuple):
        items = [describe_in_full(item, limit) for item in value[:limit]]
        inside = ", ".join(items) + "," * (type(value) is tuple and len(items) == 1)
        text = f"[{inside}]" if type(value) is list else f"({inside})"
        return text if all(items) and len(text) <= limit else ""
    text = describe_value(value)
    return "" if "<" in text or "..." in text else text


def describe_call(name: str, args: Sequence[Any], kwargs: Mapping[str, Any] | None = None) -> str:
    parts = [shorten(_text(arg), 120) for arg in args]
    parts += [f"{key}={shorten(_text(arg), 120)}" for key, arg in (kwargs or {}).items()]
    return shorten(printable(f"{name}({', '.join(parts)})"), 500)


class _Describer(reprlib.Repr):
    """A Repr that knows numpy, and never calls the `repr` of an object that it does not know."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 3
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdict = MOST_ITEMS

    def repr1(self, value: Any, level: int) -> str:
        if isinstance(value, np.ndarray) and value.ndim:
            return self._array(value, level)
        if isinstance(value, np.ndarray | np.generic):
            value = value.item()
        if isinstance(value, float | np.floating):
            return repr(float(f"{value:.10g}"))
        if isinstance(value, int) and value.bit_length() > 100:
            return f"<integer of {value.bit_length()} bits>"
        if isinstance(value, str | bytes):
            return repr(value[:80]) + "..." * (len(value) > 80)
        if value is None or isinstance(value, int | complex | range | Foreign):
            return repr(value)
        for kind in (list, tuple, set, frozenset, dict):
            if isinstance(value, kind):
                text: str = getattr(self, f"repr_{kind.__name__}")(value, level)
                return f"{text} ({len(value)} items)" if len(value) > MOST_ITEMS else text
        if is_table(value):
            return self._table(value, level)
        if is_sparse(value):
            return f"<sparse matrix of shape {value.shape} with {value.nnz} entries>"
        if isinstance(value, slice):
            ends = (value.start, value.stop, value.step)[: 2 if value.step is None else 3]
            return ":".join("" if end is None else self.repr1(end, 0) for end in ends)
        if isinstance(value, np.random.Generator):
            return "rng"
        if type(value).__module__.startswith("pandas") and not hasattr(value, "__len__"):
            return str(value)  # A time, an interval or a missing value.
        if callable(value):
            return f"<function {getattr(value, '__name__', type(value).__name__)}>"
        return f"<{type(value).__name__} object>"

    def _table(self, value: Any, level: int) -> str:
        rows = f"{len(value)} row{'s' * (len(value) != 1)}"
        if value.ndim == 2:
            return f"<DataFrame of {rows} with columns {self.repr1(list(value.columns), 2)}>"
        first = (f"{self.repr1(k, 1)}: {self.repr1(v, 0)}" for k, v in value.iloc[:4].items())
        return f"<Series of {rows}: {', '.join(first)}{', ...' * (len(value) > 4)}>"

    def _array(self, value: Any, level: int) -> str:
        if 0 < value.size <= 2 * MOST_ITEMS and value.ndim <= level:
            return f"array({self.repr1(value.tolist(), level)})"
        first = ", ".join(self.repr1(item, 0) for item in value.flat[:4]) or "empty"
        return f"<array of shape {value.shape}: {first}{', ...' * (value.size > 4)}>"


_text = _Describer().repr

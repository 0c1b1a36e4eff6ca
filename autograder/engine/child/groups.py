"""Many of a student's objects, whose methods one request calls in turn."""

from collections.abc import Callable
from contextlib import suppress
from itertools import repeat
from operator import length_hint
from typing import Any

import numpy as np

from .shared_state import SharedState

# A short cut past the packer, for the results that an agent gives a million times.
_NUMBERS: dict[type, type] = {np.int64: int, float: float, np.float64: float}


class Group:
    """The objects that a test steps together."""

    def __init__(self, objects: list[Any]) -> None:
        self._objects = objects
        self.size = len(objects)
        self.shared = SharedState(objects)
        self.place = 0  # of the object whose call failed last

    def call(self, method: str, columns: list[Any], pack: Callable[[Any], Any] | None) -> list[Any]:
        """Call each object with its own entry of each column. Without `pack`, keep no result."""
        rows = zip(*map(_entries, columns), strict=True) if columns else repeat(())
        waiting = iter(self._objects)
        results = []
        try:
            for each, args in zip(waiting, rows, strict=False):
                result = getattr(each, method)(*args) if args else getattr(each, method)()
                if pack:
                    # Packed at once: the next call may change an array that this one returned.
                    kind = type(result)
                    results.append(result if kind is int else _NUMBERS.get(kind, pack)(result))
        except BaseException:
            self.place = self.size - length_hint(waiting) - 1
            raise
        return results


def compact(results: list[Any], pack: Callable[[Any], Any]) -> Any:
    """Turn results that are numbers of one type into an array, which is much quicker to send."""
    kinds = set(map(type, results))
    if kinds in ({int}, {float}):
        with suppress(OverflowError):
            return pack(np.fromiter(results, np.int64 if int in kinds else float, len(results)))
    return results


def _entries(column: Any) -> Any:
    """Give a column's entries. A single number becomes Python's own, as in any other call."""
    return column.tolist() if isinstance(column, np.ndarray) and column.ndim == 1 else column

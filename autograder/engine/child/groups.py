"""Many of a student's objects, whose methods one request calls in turn."""

from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np

from .shared_state import SharedState

# A short cut past the packer, for the results that an agent gives a million times.
_NUMBERS: dict[type, type] = {int: int, np.int64: int, float: float, np.float64: float}


class Group:
    """`place` is that of the object whose call failed last."""

    def __init__(self, objects: list[Any]) -> None:
        self._objects = objects
        self.shared = SharedState(objects)
        self.place = 0

    def call(self, method: str, columns: list[Any], pack: Callable[[Any], Any] | None) -> list[Any]:
        """Call each object with its own entry of each column. Without `pack`, keep no result."""
        rows = zip(*map(_entries, columns), strict=True) if columns else repeat(())
        results = []
        try:
            for each, args in zip(self._objects, rows, strict=False):
                result = getattr(each, method)(*args)
                # Packed at once: the next call may change an array that this one returned.
                results.append(_NUMBERS.get(type(result), pack)(result) if pack else None)
        except BaseException:
            self.place = len(results)
            raise
        return results


def _entries(column: Any) -> Any:
    """A single number arrives as Python's own, as it does in any other call."""
    return column.tolist() if isinstance(column, np.ndarray) and column.ndim == 1 else column

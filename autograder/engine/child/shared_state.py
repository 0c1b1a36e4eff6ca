"""Notice what a student's objects have in common and change, such as a list on their class."""

import pickle
from collections import deque
from collections.abc import Iterator
from types import FunctionType
from typing import Any

import numpy as np

from .run_code import SOURCE_PREFIX

# A shared generator is left out, since its draws are independent whoever takes them.
_CONTAINERS = (list, dict, set, deque, np.ndarray)
_DATA = (*_CONTAINERS, int, float, np.number)


class SharedState:
    """What some objects shared when this was made."""

    def __init__(self, objects: list[Any]) -> None:
        self._pair = objects[:2]
        self._before = self._snapshot()

    def changed(self) -> list[str]:
        """The names of the shared values that have changed since."""
        names = {
            name
            for (where, name), value in self._snapshot().items()
            if self._before.get((where, name), value) != value
        }
        return sorted(names)

    def _snapshot(self) -> dict[tuple[str, str], bytes]:
        try:
            shared = _shared(*self._pair) if self._pair[1:] else ()
            return {(where, name): pickle.dumps(value) for where, name, value in shared}
        except Exception:  # This serves only a remark, which is not worth a failure.
            return {}


def _shared(first: Any, second: Any) -> Iterator[tuple[str, str, Any]]:
    """Yield where each shared value is kept, its name and the value."""
    others = getattr(second, "__dict__", {})
    for name, value in getattr(first, "__dict__", {}).items():
        if isinstance(value, _CONTAINERS) and others.get(name) is value:
            yield "object", name, value
    for kind in type(first).__mro__:
        for name, value in vars(kind).items():
            if isinstance(value, _DATA) and not name.startswith("__"):
                yield "class", name, value
            elif _is_students_function(value):
                for used in value.__code__.co_names:
                    if isinstance(value.__globals__.get(used), _DATA):
                        yield "module", used, value.__globals__[used]


def _is_students_function(value: Any) -> bool:
    return isinstance(value, FunctionType) and value.__code__.co_filename.startswith(SOURCE_PREFIX)

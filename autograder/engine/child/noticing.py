"""What the child looks out for while an answer runs, to help find the cause of a failure."""

import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .run_code import line_of

_COPIED_CALLS = 20
_COPIED_BYTES = 1 << 18


class Noticed:
    """What the answer has been seen to do in one test."""

    current: "Noticed | None" = None

    def __init__(self) -> None:
        self.warning: list[Any] = []  # numpy's first: its text, step and line
        self.changed: set[int] = set()  # the places of the array arguments that were changed
        self.drew = False  # whether a generator that was passed in was drawn from
        self._calls = 0

    def report(self) -> list[Any]:
        return [self.warning, sorted(self.changed), self.drew]

    def call(self, run: Callable[[], Any], args: Sequence[Any]) -> Any:
        self._calls += 1
        watched = enumerate(args) if self._calls <= _COPIED_CALLS or not self.drew else ()
        before = [(place, arg, self._state(arg)) for place, arg in watched]
        result = run()
        for place, arg, state in before:
            if state is not None and state != self._state(arg):
                self.drew |= isinstance(arg, np.random.Generator)
                if isinstance(arg, np.ndarray):
                    self.changed.add(place)
        return result

    def _state(self, value: Any) -> Any:
        if isinstance(value, np.random.Generator):
            seeds = getattr(value.bit_generator, "seed_seq", None)
            return value.bit_generator.state, getattr(seeds, "n_children_spawned", 0)
        small = isinstance(value, np.ndarray) and value.nbytes <= _COPIED_BYTES
        return value.tobytes() if small and self._calls <= _COPIED_CALLS else None


def listen() -> None:
    """Show no warning, and note the first of each test that numpy gives."""

    def note(message: Any, *args: Any, **keywords: Any) -> None:
        frame: Any = sys._getframe()
        noticed = Noticed.current
        while noticed and not noticed.warning and (frame := frame.f_back):
            if place := line_of(frame, frame.f_lineno):
                noticed.warning = [str(message)[:100], *place]

    warnings.simplefilter("ignore")
    warnings.filterwarnings("always", category=RuntimeWarning)
    warnings.showwarning = note

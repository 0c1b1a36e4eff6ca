"""Which answer each marker has open, so that two markers are not given the same one."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_CLAIM_SECONDS = 30 * 60

Answer = TypeVar("Answer", bound=Hashable)


class Claims:
    """The answer that each marker holds. A claim lapses after half an hour."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._held: dict[Hashable, tuple[Hashable, float]] = {}

    def holders(self) -> dict[Hashable, Hashable]:
        """Return the marker who has each answer."""
        held = list(self._held.items())
        return {answer: marker for marker, (answer, until) in held if until > self._clock()}

    def take(self, marker: Hashable, answers: Iterable[Answer]) -> Answer | None:
        """Give a marker the first of `answers` that nobody else has, in place of their last."""
        with self._lock:
            self._held.pop(marker, None)
            taken = self.holders()
            answer = next((each for each in answers if each not in taken), None)
            if answer is not None:
                self._held[marker] = answer, self._clock() + _CLAIM_SECONDS
            return answer

"""Which answers each marker has open, so that two markers are not given the same one."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

_CLAIM_SECONDS = 30 * 60
# A page gives its answer up when it is left. This bounds what pages hold that could not say so.
_MOST_EACH = 10

Answer = TypeVar("Answer", bound=Hashable)


class _Claim(NamedTuple):
    marker: Hashable
    answer: Hashable
    page: str  # the one that shows the answer, or "" until one has loaded


class Claims:
    """The answers that markers hold, one for each open page. A claim lapses after half an hour."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._until: dict[_Claim, float] = {}

    def holders(self) -> dict[Hashable, Hashable]:
        """Return the marker who has each answer."""
        held = list(self._until.items())
        return {claim.answer: claim.marker for claim, until in held if until > self._clock()}

    def take(self, marker: Hashable, answers: Iterable[Answer], page: str = "") -> Answer | None:
        """Give a marker the first of `answers` that nobody has, or else one that they have."""
        with self._lock:
            taken = self.holders()
            chosen = None
            for answer in answers:
                if answer not in taken:
                    chosen = answer
                    break
                if chosen is None and taken[answer] == marker:
                    chosen = answer
            if chosen is not None:
                self._until.pop(_Claim(marker, chosen, ""), None)
                self._until[_Claim(marker, chosen, page)] = self._clock() + _CLAIM_SECONDS
                own = [claim for claim in self._until if claim.marker == marker]
                self._drop(own[:-_MOST_EACH])
            return chosen

    def give_up(self, marker: Hashable, page: str) -> None:
        """End the claim of one page. Another tab that shows the same answer keeps it."""
        with self._lock:
            self._drop([c for c in self._until if (c.marker, c.page) == (marker, page)])

    def _drop(self, claims: list[_Claim]) -> None:
        for claim in claims:
            del self._until[claim]

"""What an answer passed to the functions that a test gave it."""

from dataclasses import dataclass, field
from typing import Any

_KEPT_TRIPS = 12
_KEPT_CALLS = 40
_KEPT_BYTES = 4 << 20


@dataclass
class Uses:
    """The calls of one of the test's functions, during one round trip to the answer."""

    count: int = 0
    # The arguments and the result of each of the first calls.
    arguments: list[tuple[Any, ...]] = field(default_factory=list)
    results: list[Any] = field(default_factory=list)
    has_keywords: bool = False  # If so, the places of the arguments say nothing.


class CallbackLog:
    """The uses of a test's functions in its first round trips."""

    def __init__(self) -> None:
        self._uses: dict[tuple[int, int], Uses] = {}

    def add(
        self, trip: int, function: Any, args: tuple[Any, ...], keywords: Any, result: Any, size: int
    ) -> None:
        """Enter a call. `size` counts the bytes that the test has sent and received so far."""
        if trip < _KEPT_TRIPS:
            uses = self._uses.setdefault((trip, id(function)), Uses())
            uses.count += 1
            uses.has_keywords |= bool(keywords)
            if uses.count <= _KEPT_CALLS and size < _KEPT_BYTES:
                uses.arguments.append(args)
                uses.results.append(result)

    def uses(self, trip: int, function: Any) -> Uses | None:
        return self._uses.get((trip, id(function)))

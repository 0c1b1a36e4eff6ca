"""What an answer passed to the functions that a test gave it."""

from dataclasses import dataclass, field
from typing import Any

_KEPT_TRIPS = 12
_KEPT_CALLS = 40
_KEPT_BYTES = 4 << 20


@dataclass
class FunctionCalls:
    """The calls of one of the test's functions, during one round trip to the answer."""

    count: int = 0
    # The arguments and the result of each of the first calls.
    arguments: list[tuple[Any, ...]] = field(default_factory=list)
    results: list[Any] = field(default_factory=list)
    has_keywords: bool = False  # If so, the places of the arguments say nothing.


class CallbackLog:
    """The calls of all a test's functions, in its first round trips."""

    def __init__(self) -> None:
        self._calls: dict[tuple[int, int], FunctionCalls] = {}

    def add(
        self, trip: int, function: Any, args: tuple[Any, ...], keywords: Any, result: Any, size: int
    ) -> None:
        """Enter a call. `size` counts the bytes that the test has sent and received so far."""
        if trip < _KEPT_TRIPS:
            calls = self._calls.setdefault((trip, id(function)), FunctionCalls())
            calls.count += 1
            calls.has_keywords |= bool(keywords)
            if calls.count <= _KEPT_CALLS and size < _KEPT_BYTES:
                calls.arguments.append(args)
                calls.results.append(result)

    def calls_of(self, trip: int, function: Any) -> FunctionCalls | None:
        return self._calls.get((trip, id(function)))

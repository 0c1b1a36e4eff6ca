"""The record of what one test and an answer said to each other."""

import hashlib
from collections import deque
from collections.abc import Callable
from typing import Any

from ..checks.callback_log import CallbackLog
from ..checks.evidence import Call
from ..checks.histories import Histories

_KEPT_TRIPS = 100
_KEPT_BYTES = 16 << 20
_KEPT_SENT_BYTES = 64 << 20
_RECENT = 8


class Transcript:
    """What one test sent to the answer and got back."""

    def __init__(self) -> None:
        self.inputs = hashlib.sha256()  # a digest of every frame that was sent
        self.calls: list[list[Call]] = []  # the round trips that gave results
        self.complete = True  # whether `calls` has all of them
        self.recent: deque[list[Call]] = deque(maxlen=_RECENT)  # the last few of them
        self.raised: Call | None = None  # the call that gave no result
        self.sent_generator = False
        self.sent_object = False
        self.used: set[int] = set()  # the ids of the test's functions and objects that were called
        self.callbacks = CallbackLog()
        self.histories = Histories()
        self.noticed: Any = None  # what the child says that it saw
        self.sent = 0  # in bytes
        self.received = 0  # in bytes
        self.cpu_seconds = 0.0
        self.output = ""
        self.last_call: Callable[[], str] = str  # describes the latest call

    def add(self, calls: list[Call]) -> None:
        has_room = self.sent < _KEPT_SENT_BYTES and self.received < _KEPT_BYTES
        self.complete = has_room and len(self.calls) < _KEPT_TRIPS
        if self.complete:
            self.calls.append(calls)
        else:
            self.recent.clear()
        self.recent.append(calls)
        if not has_room:
            self.histories.complete = False
        for call in calls if self.histories.complete else ():
            self.histories.add(call)

    def add_callback(self, function: Any, args: Any, keywords: Any, result: Any) -> None:
        """Enter a call that the answer made of one of the test's functions."""
        size = self.sent + self.received
        self.callbacks.add(len(self.calls), function, args, keywords, result, size)

    @property
    def returned(self) -> list[list[Any]]:
        """The results of each round trip."""
        return [c[0].result if c[0].repeated else [each.result for each in c] for c in self.calls]

"""What the server does with a request while it is still arriving."""

import copy
from collections.abc import Callable, Mapping
from datetime import datetime, timezone

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from ..intake.limits import MB
from .site import ARRIVED

Limit = Callable[[Mapping[str, str]], int]
"""Gives the largest body that the sender of some headers may send."""


def channel_class(limit_for: Limit) -> type:
    class Parser(HTTPRequestParser):  # type: ignore[misc]
        def parse_header(self, header_plus: bytes) -> None:
            """Set the sender's own limit, so that a larger body is refused before it is read."""
            super().parse_header(header_plus)
            if self.chunked or self.content_length > MB:
                self.adj = copy.copy(self.adj)  # type: ignore[has-type]
                self.adj.max_request_body_size = limit_for(self.headers) + 1

        def received(self, data: bytes) -> int:
            """Note when a request has arrived whole: in a rush, it may then wait for a thread."""
            consumed: int = super().received(data)
            if isinstance(self.error, RequestEntityTooLarge):
                self.error.body = _too_large(self.adj.max_request_body_size // MB)
                self.expect_continue = False  # Else the client is told to send it after all.
            if self.completed:
                self.headers[ARRIVED] = datetime.now(timezone.utc).isoformat()
            return consumed

    class Channel(HTTPChannel):  # type: ignore[misc]
        parser_class = Parser

    return Channel


def _too_large(megabytes: int) -> str:
    advice = (
        "Make it smaller." if megabytes > 1 else "If you were signed out, open your link again."
    )
    return f"That is too large, so nothing was taken. You may send up to {megabytes} MB. {advice}"

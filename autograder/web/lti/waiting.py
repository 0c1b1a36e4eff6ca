"""The launches that have been checked, until their browser's next request."""

import secrets
import threading
import time
from dataclasses import dataclass, field

from flask import current_app

from ...errors import UserError
from ...lti.launching import PlatformKeys
from ...workflows.site.lti.logins import Arrival

_SECONDS = 3600
_MOST_EACH = 10


@dataclass
class Waiting:
    keys: PlatformKeys = field(default_factory=PlatformKeys)
    _arrivals: dict[str, tuple[float, Arrival]] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def put(self, arrival: Arrival) -> str:
        """Return its ticket. Nobody's launches can push out another's."""
        ticket = secrets.token_urlsafe(24)
        with self._lock:
            kept = [(t, each) for t, each in self._arrivals.items() if each[0] > time.time()]
            own = [t for t, (_, each) in kept if each.launch.subject == arrival.launch.subject]
            self._arrivals = {t: each for t, each in kept if t not in own[:-_MOST_EACH]}
            self._arrivals[ticket] = time.time() + _SECONDS, arrival
        return ticket

    def get(self, ticket: str) -> Arrival:
        until, arrival = self._arrivals.get(ticket, (0.0, None))
        if arrival is None or until < time.time():
            raise UserError("This page is out of date. Open the tool from the LMS again.")
        return arrival

    def forget(self, ticket: str) -> None:
        with self._lock:
            self._arrivals.pop(ticket, None)


def waiting() -> Waiting:
    found: Waiting = current_app.extensions.setdefault("lti", Waiting())
    return found

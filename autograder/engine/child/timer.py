"""The child's own CPU timer. It finds the line that was running; the watchdog is the guard."""

import _thread
import math
import signal
import threading
import time
from collections.abc import Callable
from typing import Any

_POLL_SECONDS = 0.05


class OutOfTime(BaseException):
    """Interrupts student code. It is no Exception, so `except Exception` does not swallow it."""


class Timer:
    """Times one test or one top-level statement. It interrupts only code that `run` called."""

    def __init__(self) -> None:
        self.expired = False
        self.interruptible = False
        self._started = 0.0
        self._due = math.inf
        if not hasattr(signal, "setitimer"):
            signal.signal(signal.SIGTERM, self._expire_if_due)
            threading.Thread(target=self._poll, daemon=True).start()

    def start(self, seconds: float) -> None:
        self.expired = False
        self._started = time.process_time()
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, self._expire)
            signal.setitimer(signal.ITIMER_PROF, seconds)
        else:
            self._due = self._started + (seconds or math.inf)

    def elapsed(self) -> float:
        return time.process_time() - self._started

    def run(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        if self.expired:
            raise OutOfTime
        before = self.interruptible
        self.interruptible = True
        try:
            return function(*args, **keywords)
        finally:
            self.interruptible = before

    def _expire(self, *_: object) -> None:
        self.expired = True
        if self.interruptible:
            raise OutOfTime

    def _poll(self) -> None:
        """Stand in for the system's timer, which Windows lacks."""
        while True:
            time.sleep(_POLL_SECONDS)
            if time.process_time() >= self._due:
                _thread.interrupt_main(signal.SIGTERM)

    def _expire_if_due(self, *_: object) -> None:
        """The next test may have started since the signal was sent."""
        if time.process_time() >= self._due:
            self._due = math.inf
            self._expire()

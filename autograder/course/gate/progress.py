"""Counting the gate's runs, for whoever shows how far it has got."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[int, int, str], None]
"""Is told how many runs are done, how many there are, and what is running. Any thread may call."""


def tell_nobody(done: int, total: int, running: str) -> None:
    pass


class Tally:
    """Counts the runs of any number of threads, and tells `progress` of the oldest under way."""

    def __init__(self, progress: Progress, total: int = 0) -> None:
        self.done = 0
        self.total = total
        self._progress = progress
        self._running: list[str] = []
        self._lock = threading.Lock()

    @contextmanager
    def running(self, what: str) -> Iterator[None]:
        with self._lock:
            self._running.append(what)
            self._progress(self.done, self.total, self._running[0])
        yield
        with self._lock:
            self._running.remove(what)
            self.done += 1
            self._progress(self.done, self.total, next(iter(self._running), what))

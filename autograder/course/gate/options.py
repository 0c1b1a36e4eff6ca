"""How the gate goes about its runs. None of this changes a verdict."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Progress = Callable[[int, int, str], None]
"""Is told how many runs are done, how many there are, and what is running. Any thread may call."""


def tell_nobody(done: int, total: int, running: str) -> None:
    pass


@dataclass(frozen=True)
class GateOptions:
    """Where the gate remembers its runs, how many it makes at once, and whom it tells."""

    cache: Path | None = None  # a folder; with none, everything is run
    fresh: bool = False  # whether to run even what is remembered
    jobs: int | None = None  # by default, one for each core
    progress: Progress = tell_nobody


FRESH = GateOptions()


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

"""How the gate goes about its runs. None of this changes a verdict."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Progress = Callable[[int, int, str], None]
"""Is told how many runs are done, how many there are, and what is running. Any thread may call."""


def _tell_nobody(done: int, total: int, running: str) -> None:
    pass


@dataclass(frozen=True)
class GateOptions:
    """Where the gate remembers its runs, how many it makes at once, and whom it tells."""

    cache: Path | None = None  # a folder; with none, everything is run
    jobs: int | None = None  # by default, one for each core
    progress: Progress = _tell_nobody


FRESH = GateOptions()

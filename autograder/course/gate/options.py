"""How the gate goes about its runs. None of this changes a verdict."""

from dataclasses import dataclass
from pathlib import Path

from .progress import Progress, tell_nobody


@dataclass(frozen=True)
class GateOptions:
    """Where the gate remembers its runs, how many it makes at once, and whom it tells."""

    cache: Path | None = None  # a folder; with none, everything is run
    fresh: bool = False  # whether to run even what is remembered
    jobs: int | None = None  # by default, one for each core
    progress: Progress = tell_nobody


FRESH = GateOptions()

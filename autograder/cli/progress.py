"""Telling an author what the gate is running. All of it goes to standard error."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..text import printable, warn

_FIRST_SECONDS = 5.0
_EVERY_SECONDS = 10.0

_Tell = Callable[[int, int, str], None]


@contextmanager
def showing_progress(name: str) -> Iterator[_Tell]:
    """Yield a function that takes the runs that are done, their total, and what is running."""
    with (_bar if sys.stderr.isatty() else _lines)(name) as tell:
        yield tell


@contextmanager
def _bar(name: str) -> Iterator[_Tell]:
    """Draw one line, which is gone when the work is."""
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    console = Console(stderr=True)
    if console.is_dumb_terminal:
        with _lines(name) as tell_in_lines:
            yield tell_in_lines
        return
    one_line = Column(no_wrap=True, overflow="ellipsis", ratio=1)
    bar = progress.Progress(
        progress.BarColumn(bar_width=12),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False, table_column=one_line),
        console=console,
        transient=True,
        expand=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    task = bar.add_task(name, total=None)

    def tell(done: int, total: int, running: str) -> None:
        bar.update(task, completed=done, total=total, description=printable(f"{name}: {running}"))

    with bar:
        yield tell


@contextmanager
def _lines(name: str) -> Iterator[_Tell]:
    """Write a line now and then, for a log. Quick work leaves none."""
    started = time.monotonic()
    latest = ["reading"]
    ended = threading.Event()

    def tell(done: int, total: int, running: str) -> None:
        latest[0] = f"{done} of {total} runs done; now {running}"

    def write() -> None:
        pause = _FIRST_SECONDS
        while not ended.wait(pause):
            warn(f"{name}: after {time.monotonic() - started:.0f} s, {latest[0]}")
            pause = _EVERY_SECONDS

    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    try:
        yield tell
    finally:
        ended.set()
        writer.join()

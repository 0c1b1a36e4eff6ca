"""Keep the answers that share a child from doing anything to each other.

Each has a module of its own. What they still have in common is the folder and the libraries, so
the child refuses to go on to another answer once one has changed a file or a setting there.
"""

import decimal
import os
import sys
import warnings
from types import ModuleType
from typing import Any

import numpy as np

from .. import seeding
from ..source.plan import MAIN

_system: Any = sys.modules[os.name]  # Its functions take a path as it is.


class Disturbed(Exception):
    """An answer has changed something that the next one would meet."""


class Turns:
    """Gives each answer the process as it was before any of their statements ran."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._before = self._shared()
        self._mains: list[ModuleType] = []
        self._last: int | None = None
        self._has_seeded = False  # A seed that is set on loading would hold for all of them.

    def add(self, main: ModuleType) -> None:
        """Enter the next answer's module, which has just been loaded."""
        self._mains.append(main)
        self._has_seeded |= bool(seeding.seeded)

    def give_to(self, target: int) -> None:
        """Prepare for a call of one of the child's objects, of which the answers come first."""
        if target >= len(self._mains) or target == self._last:
            return
        if self._has_seeded or self._shared() != self._before:
            raise Disturbed
        self._last = target
        sys.modules[MAIN] = self._mains[target]

    def _shared(self) -> list[Any]:
        matplotlib = sys.modules.get("matplotlib")
        context = decimal.getcontext()
        return [
            _listing(self._folder),
            _system.getcwd(),
            dict(os.environ),
            sys.getrecursionlimit(),
            list(warnings.filters),
            np.geterr(),
            np.get_printoptions(),
            (context.prec, context.rounding),
            matplotlib and dict(dict.items(matplotlib.rcParams)),
        ]


def _listing(folder: str) -> set[tuple[str, int, int]]:
    """List all that is below a folder, with each one's size and the time of its last change."""
    found = set()
    folders = [folder]
    for each in folders:
        with _system.scandir(each) as entries:
            for entry in entries:
                status = entry.stat(follow_symlinks=False)
                found.add((entry.path, status.st_size, status.st_mtime_ns))
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return found

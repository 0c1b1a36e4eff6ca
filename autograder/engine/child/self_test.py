"""The self-test of an isolation level, run inside a child that is confined at that level."""

import _socket
import importlib
import io
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..confinement.isolation import UID
from ..wire.forks import Config
from .private_folders import aliases

_system: Any = sys.modules[os.name]


def faults(secrets: list[str], config: Config) -> list[str]:
    """List what this process can do and should not, and what it needs and lacks."""
    found = [
        f"student code could read {secret}; run `chmod go-rwx` on it, as its owner root"
        for secret in secrets
        if any(_exposed(name, config["level"]) for name in _names(secret))
    ]
    attempts: dict[str, Callable[[], object]] = {
        "open a socket": lambda: _socket.socket().close(),
        "send a signal": lambda: os.kill(os.getpid(), 0),
        "write outside its folder": lambda: io.FileIO(f"{config['scratch']}/probe", "x").close(),
        "list the folders of others": lambda: _system.listdir(config["scratch"]),
    }
    found += [f"student code could {what}" for what, act in attempts.items() if _works(act)]
    if not _works(lambda: tempfile.TemporaryFile().close()):
        found.append(
            f"student code could not write to its folder in {config['scratch']}; set TMPDIR"
        )
    for module in ("colorsys", "cmath", "numpy.polynomial"):
        try:
            importlib.import_module(module)
        except ImportError:
            found.append(f"student code could not import {module}; make Python world-readable")
    return found


def _names(secret: str) -> list[str]:
    """A path, and the ways to it from the folders that were opened before dropping root."""
    ways = (f"{way}/{os.path.relpath(secret, Path(way).readlink())}" for way in aliases.values())
    return [secret, *ways]


def _exposed(name: str, level: str) -> bool:
    """Ask the kernel itself. `open` and `os.stat` would look in the child's own folder first."""
    if level == UID and _works(lambda: os.close(_system.open(f"{name}/.", os.O_PATH))):
        return True
    return _works(lambda: io.FileIO(name).close())


def _works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True

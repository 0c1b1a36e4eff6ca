"""Make every source of randomness that Python code reaches by default follow one seed."""

import os
import random
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

LOADING = 0
"""The seed with which a file's own statements run."""

_stream = random.Random(0)

seeded: set[str] = set()
"""The global generators that have been seeded since this was cleared, once `watch` has run."""


def capture() -> None:
    """Route the operating system's entropy, as in `default_rng()`, through a seeded stream."""
    seed = random.Random.seed

    def seed_or_draw(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _stream.getrandbits(128) if a is None else a, version)

    os.urandom = _stream.randbytes
    random._urandom = _stream.randbytes  # type: ignore[attr-defined]
    random.Random.seed = seed_or_draw  # type: ignore[method-assign]
    random.seed = random._inst.seed


def watch() -> None:
    """Note in `seeded` whenever code seeds a global generator, by whatever name it calls that."""

    def noting(module: ModuleType, real: Callable[..., Any]) -> Callable[..., Any]:
        def note(*args: Any, **keywords: Any) -> Any:
            seeded.add(module.__name__)
            return real(*args, **keywords)

        return note

    for module, names in ((random, ("seed", "setstate")), (np.random, ("seed", "set_state"))):
        for name in names:
            setattr(module, name, noting(module, getattr(module, name)))


def restart_load() -> None:
    """Put the generators back as they are when a load begins, with no note in `seeded`."""
    before = set(seeded)
    reseed(LOADING)
    seeded.intersection_update(before)


def reseed(seed: int, global_generators: bool = True) -> None:
    """Restart that stream and, unless the student's file has seeded them, the global generators."""
    _stream.seed(seed)
    if global_generators:
        random.seed(_stream.getrandbits(128))
        np.random.seed(_stream.getrandbits(32))

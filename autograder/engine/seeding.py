"""Make every source of randomness that Python code reaches by default follow one seed."""

import os
import random
from typing import Any

import numpy as np

_stream = random.Random(0)


def capture() -> None:
    """Route the operating system's entropy, as in `default_rng()`, through a seeded stream."""
    seed = random.Random.seed

    def seed_or_draw(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _stream.getrandbits(128) if a is None else a, version)

    os.urandom = _stream.randbytes
    random._urandom = _stream.randbytes  # type: ignore[attr-defined]
    random.Random.seed = seed_or_draw  # type: ignore[method-assign]
    random.seed = random._inst.seed


def reseed(seed: int, global_generators: bool = True) -> None:
    """Restart that stream and, unless the student's file has seeded them, the global generators."""
    _stream.seed(seed)
    if global_generators:
        random.seed(_stream.getrandbits(128))
        np.random.seed(_stream.getrandbits(32))

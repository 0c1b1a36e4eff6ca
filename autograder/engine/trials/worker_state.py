"""What a worker keeps from one piece of work to the next."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...bundle import Bundle, TestInfo
from ...spec import Exercise
from ..answers.gates import Barrier
from ..fingerprint import bundle_digest, installation
from ..sandbox.sandbox import Sandbox
from .suite import Suite


@dataclass(frozen=True)
class WorkerState:
    """What all the runs of one worker share. `caches` is what each test keeps between students."""

    bundle: Bundle
    suite: Suite
    sandbox: Sandbox
    caches: dict[tuple[str, bytes, int], dict[Any, Any]] = field(default_factory=dict)
    # By `slot`, the only hidden tests that a practice check runs, and what each keeps back.
    barriers: dict[tuple[str, int], dict[str, Barrier]] = field(default_factory=dict)

    @cached_property
    def identity(self) -> list[str]:
        """All of a worker's own that decides a result."""
        packages = self.bundle.spec.packages
        return [bundle_digest(self.bundle), self.sandbox.level, *installation(packages)]

    def slot(self, exercise: Exercise, variant: int) -> tuple[str, int]:
        """An exercise, and the variant that stands for all those that its tests treat alike."""
        varies = any(t.uses_variant for t in self.suite.tests if t.exercise == exercise.name)
        return exercise.name, max(variant, 1) if varies else 1

    def barriers_of(self, exercise: Exercise, variant: int) -> dict[str, Barrier]:
        return self.barriers.get(self.slot(exercise, variant), {})

    def cache(self, info: TestInfo, variant: int, salt: bytes = b"") -> dict[Any, Any]:
        return self.caches.setdefault((info.id, salt, variant if info.uses_variant else 0), {})

"""What the grader and a student's handout both know about an assignment."""

from dataclasses import dataclass
from typing import Any

BASE_PACKAGES = ("numpy", "scipy", "matplotlib")


@dataclass(frozen=True)
class Exercise:
    """One graded function. The limits hold for each of its tests."""

    name: str
    title: str
    points: float
    hints: tuple[str, ...] = ()
    cpu_seconds: float = 10.0
    memory_mb: int = 512


@dataclass(frozen=True)
class Spec:
    """An assignment without its tests or answers. `packages` is all that answers may import."""

    name: str
    title: str
    exercises: tuple[Exercise, ...]
    packages: tuple[str, ...] = BASE_PACKAGES

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Spec":
        """The inverse of `dataclasses.asdict`, after a trip through JSON."""
        exercises = (Exercise(**{**e, "hints": tuple(e["hints"])}) for e in data["exercises"])
        return cls(data["name"], data["title"], tuple(exercises), tuple(data["packages"]))

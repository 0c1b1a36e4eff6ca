"""What the grader and a student's handout both know about an assignment."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from .variants import Values, fill

BASE_PACKAGES = ("numpy", "scipy", "matplotlib")
FUNCTION = "function"
CLASS = "class"
VARIABLE = "variable"
PLOT = "plot"
STEPS = "steps"
"""In a manifest, a proof to put in order. To the grader it is a variable that has `steps`."""
NOTEBOOK = "notebook"
"""The kind of an imported exercise, whose tests run beside the student's code."""
UNPROTECTED = (
    "Notebook tests run beside the student's code, as in nbgrader and otter. The sandbox protects "
    "this machine and the other students, but not these points: code that sets out to can read "
    "those tests or fake their results."
)


@dataclass(frozen=True)
class Step:
    """A step of a proof, as students get it. It may be false."""

    label: str
    text: str


@dataclass(frozen=True)
class Exercise:
    """One graded function, class, variable or plot. The limits hold for each of its tests."""

    name: str
    title: str
    points: float
    hints: tuple[str, ...] = ()
    cpu_seconds: float = 10.0
    memory_mb: int = 512
    kind: str = FUNCTION
    choices: tuple[str | float, ...] = ()  # make a variable multiple choice
    methods: tuple[str, ...] = ()  # those of a class that students write
    forbid: tuple[str, ...] = ()  # what the answer may not use
    uses: tuple[str, ...] = ()  # the exercises that it may build on
    notebook: str = ""  # the one that holds it, where that is not named after the assignment
    steps: tuple[Step, ...] = ()  # make a variable a proof, whose value is a list of their labels

    @property
    def manifest_kind(self) -> str:
        return STEPS if self.steps else self.kind

    @property
    def is_from_a_list(self) -> bool:
        """Whether students choose its answer, or put it together, from what the handout lists."""
        return bool(self.choices or self.steps)

    def reworded(self, change: Callable[[str], str]) -> "Exercise":
        """The same with a `change` made to its hints and its steps."""
        steps = (replace(step, text=change(step.text)) for step in self.steps)
        return replace(self, hints=tuple(map(change, self.hints)), steps=tuple(steps))

    def to_dict(self) -> dict[str, Any]:
        """The stored form. A plain function has none of the keys from `kind` on."""
        data = vars(self) | {"steps": tuple(map(asdict, self.steps))}
        for key in ("kind", "choices", "methods", "forbid", "uses", "notebook", "steps"):
            if data[key] == getattr(Exercise, key):
                del data[key]
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Exercise":
        lists: dict[str, Any] = {k: tuple(v) for k, v in data.items() if isinstance(v, list)}
        lists["steps"] = tuple(Step(**step) for step in data.get("steps", ()))
        return cls(**(data | lists))


@dataclass(frozen=True)
class Spec:
    """An assignment without its tests or answers. `packages` is all that answers may import."""

    name: str
    title: str
    exercises: tuple[Exercise, ...]
    packages: tuple[str, ...] = BASE_PACKAGES
    # Digests of the statements under the handout's main guard. They decide no points.
    main_guard: tuple[str, ...] = field(default=(), compare=False)
    # The LaTeX definitions in the handout's text. They decide no points either.
    macros: str = field(default="", compare=False)

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    @property
    def notebook_exercises(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if exercise.kind == NOTEBOOK]

    @property
    def protected_exercises(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if exercise.kind != NOTEBOOK]

    @property
    def parts(self) -> dict[str, "Spec"]:
        """Each notebook that has protected exercises, as an assignment of that name."""
        parts: dict[str, list[Exercise]] = {}
        for exercise in self.protected_exercises:
            parts.setdefault(exercise.notebook or self.name, []).append(exercise)
        return {name: replace(self, name=name, exercises=tuple(own)) for name, own in parts.items()}

    def built_on(self, exercise: Exercise) -> list[Exercise]:
        """The exercises that one builds on, directly or through others."""
        by_name = {e.name: e for e in self.exercises}
        names = list(exercise.uses)
        for name in names:  # The loop comes to those that it adds, too.
            names += [other for other in by_name[name].uses if other not in names]
        return [each for each in self.exercises if each.name in names]

    def filled(self, values: Values) -> "Spec":
        """The same with a variant's values in its hints, steps and macros."""
        exercises = (each.reworded(lambda text: fill(text, values)) for each in self.exercises)
        return replace(self, exercises=tuple(exercises), macros=fill(self.macros, values))

    def to_dict(self) -> dict[str, Any]:
        data = vars(self) | {"exercises": [exercise.to_dict() for exercise in self.exercises]}
        if not self.main_guard:
            del data["main_guard"]
        if not self.macros:
            del data["macros"]
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Spec":
        exercises = tuple(map(Exercise.from_dict, data["exercises"]))
        return cls(
            name=data["name"],
            title=data["title"],
            exercises=exercises,
            packages=tuple(data["packages"]),
            main_guard=tuple(data.get("main_guard", ())),
            macros=data.get("macros", ""),
        )


@dataclass(frozen=True)
class RubricItem:
    """Something that a marker can tick. Its points may be negative."""

    id: str
    points: float
    text: str


@dataclass(frozen=True)
class Place:
    """Where an imported notebook has an answer. A cell is known by its id or its fingerprint."""

    notebook: str
    cells: tuple[str, ...]  # the answer's own
    above: tuple[str, ...]  # the handout's cells above it, nearest first
    below: tuple[str, ...]  # those below it, nearest first
    given: tuple[str, ...]  # the fingerprints of what the handout itself has there

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Place":
        lists: dict[str, Any] = {k: tuple(v) for k, v in data.items() if k != "notebook"}
        return cls(data["notebook"], **lists)


@dataclass(frozen=True)
class Question:
    """A written question, which is marked by hand."""

    name: str
    title: str
    points: float
    rubric: tuple[RubricItem, ...] = ()
    ends_at: str = ""  # the first line of what follows its answer in the handout, if anything does
    place: Place | None = None  # stands in for `ends_at` in an imported assignment
    macros: str = field(default="", compare=False)  # the Spec's, which hold in the answer

    def filled(self, values: Values) -> "Question":
        """The same with a variant's values in its rubric and macros."""
        rubric = (replace(item, text=fill(item.text, values)) for item in self.rubric)
        return replace(self, rubric=tuple(rubric), macros=fill(self.macros, values))

    def to_dict(self) -> dict[str, Any]:
        data = {key: value for key, value in asdict(self).items() if value is not None}
        if not self.macros:
            del data["macros"]
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Question":
        rubric = tuple(RubricItem(**item) for item in data.get("rubric", ()))
        ends_at = data.get("ends_at", "")
        place = data.get("place")
        place = place and Place.from_dict(place)
        return cls(
            name=data["name"],
            title=data["title"],
            points=data["points"],
            rubric=rubric,
            ends_at=ends_at,
            place=place,
            macros=data.get("macros", ""),
        )


def spelling(choice: str | float) -> str:
    """What is left of a choice without its case, its outer spaces and a number's `.0`."""
    if isinstance(choice, float) and choice.is_integer():
        choice = int(choice)
    return str(choice).strip().casefold()

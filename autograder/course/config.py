"""The keys of course.toml and assignment.toml, and the names that they may give."""

import keyword
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ..spec import BASE_PACKAGES, NOTEBOOK, STEPS, VARIABLE, Exercise, spelling
from ..text import suggest
from .toml_file import TomlTable, key_fault, read_toml
from .toml_lines import Key

# Each exercise and question heads a column of grades.csv, beside these.
COLUMNS = frozenset(
    {"student", "status", "score", "max_score", "final", "max_final", "penalty", "name"}
    | {"submitted_at", "checksum", "reason", "flags"}
)
_STAFF_PACKAGES = ("lt_reference", "autograder")
_MODULES = {
    *BASE_PACKAGES,
    *_STAFF_PACKAGES,
    "pytest",
    "lt",
    "conftest",
    "mistakes",
    "alternatives",
}
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*")
VERSION = 1
MANIFEST = "assignment.toml"
COURSE_MANIFEST = "course.toml"
POLICY = "policy.toml"
BUILT_IN = "ltgrade:"
"""Before an assignment's name, this stands for the course that comes with ltgrade."""
MOST_VARIANTS = 500
MOST_STEPS = 100
_BESIDE_FROM = ("name", "from", "points", "hints", "rubric", "cpu_seconds", "memory_mb")


def item_problem(name: str) -> str | None:
    """Say why this cannot name an exercise or a question, and what to do."""
    if name.lower() in COLUMNS:
        return f"{name!r} is already a column of grades.csv. Choose another name."
    return _spelling_problem(name)


def assignment_problem(name: str) -> str | None:
    """Say why this cannot name an assignment, whose script Python must be able to import."""
    if name in _MODULES or name in sys.stdlib_module_names:
        return f"{name}.py would hide the module {name}. Choose another name, such as hw_{name}."
    if name.startswith("test_") or name.endswith("_test"):
        return f"pytest would take {name}.py for a test file. Choose a name without 'test'."
    return _spelling_problem(name)


def rubric_id_problem(name: str) -> str | None:
    """Say why this cannot name a rubric item. A marker types it where points would stand."""
    if re.fullmatch(r"[A-Za-z][\w-]*", name) and name.casefold() not in ("ex", "excused", "none"):
        return None
    return (
        f"{name!r} cannot name a rubric item. Use one word that starts with a letter, other than "
        "EX, excused and none."
    )


def _spelling_problem(name: str) -> str | None:
    if _NAME.fullmatch(name) and not keyword.iskeyword(name):
        return None
    return (
        f"{name!r} is not a usable name. Start with a letter, go on with letters, digits and "
        "single underscores, and avoid Python's keywords: for example, sample_mean."
    )


def _rule(problem: Callable[[str], str | None]) -> AfterValidator:
    def validate(value: str) -> str:
        if message := problem(value):
            raise ValueError(message)
        return value

    return AfterValidator(validate)


def _package_problem(name: str) -> str | None:
    if name in _STAFF_PACKAGES:
        return f"{name} would give students the answers. Remove it."
    if not name.isidentifier():
        return f"{name!r} is not a top-level import name. Write sklearn, not scikit-learn."
    return None


def _forbid_problem(name: str) -> str | None:
    is_method = name.startswith(".") and name[1:].isidentifier()
    if not (is_method or all(part.isidentifier() for part in name.split("."))):
        return f'{name!r} is not a name. Write "sklearn", "numpy.sort", "sorted" or ".sort".'
    return None


def _notebook_problem(name: str) -> str | None:
    if name.endswith(".ipynb") and Path(name).name == name:
        return None
    return f'{name!r} is not a notebook in source/. Write its name alone, as in "part1.ipynb".'


def _source_problem(name: str) -> str | None:
    if _NAME.fullmatch(name.removeprefix(BUILT_IN)):
        return None
    return f'{name!r} names no assignment. Write "bayes", or "{BUILT_IN}bayes" for a built-in one.'


def _check_choices(choices: list[Any]) -> list[Any]:
    if not all(isinstance(choice, str | int | float) for choice in choices):
        raise ValueError('each choice must be a text or a number. Write choices = ["a", "b"].')
    if len(set(map(spelling, choices))) < max(len(choices), 2):
        raise ValueError("list two or more choices, which differ in more than their case.")
    return choices


_Name = Annotated[str, _rule(item_problem)]
_Package = Annotated[str, _rule(_package_problem)]
_Text = Annotated[str, _rule(lambda text: None if text.strip() else "it is empty. Write one.")]
_Points = Annotated[float, Field(ge=0)]
_Seconds = Annotated[float, Field(gt=0, le=3600)]
_Megabytes = Annotated[int, Field(ge=16, le=2**20)]


class _ItemTable(TomlTable):
    name: _Name
    title: _Text
    points: _Points
    needs: list[str] = []
    source: Annotated[str, _rule(_source_problem)] = Field("", alias="from")

    @model_validator(mode="wrap")
    @classmethod
    def _may_be_taken(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        """An item that is taken from another assignment has its title and its points there."""
        if not (isinstance(data, dict) and "from" in data):
            return validate(data)
        table = validate({"title": "?", "points": 0} | data)
        return cls.model_construct(set(data), **dict(table))


class _RubricTable(TomlTable):
    id: Annotated[str, _rule(rubric_id_problem)]
    points: float
    text: _Text


class QuestionTable(_ItemTable):
    rubric: list[_RubricTable] = []


class StepTable(TomlTable):
    id: _Text
    text: _Text
    after: list[str] = []
    wrong: _Text = ""


class ExerciseTable(_ItemTable):
    kind: Literal["function", "class", "variable", "plot", "steps", "notebook"] = "function"
    steps: Annotated[list[StepTable], Field(max_length=MOST_STEPS)] = []
    all_or_nothing: bool = False
    choices: Annotated[list[Any], AfterValidator(_check_choices)] = []
    forbid: list[Annotated[str, _rule(_forbid_problem)]] = []
    uses: list[str] = []
    hints: list[_Text] = []
    cpu_seconds: _Seconds | None = None
    memory_mb: _Megabytes | None = None


class _ImportedTable(TomlTable):
    notebooks: Annotated[list[Annotated[str, _rule(_notebook_problem)]], Field(min_length=1)]
    student_files: list[str] = []
    before_each_cell: str = ""


class _AnyManifest(TomlTable):
    version: Annotated[int, Field(ge=1)]
    title: _Text
    packages: list[_Package] = []


class CourseManifest(_AnyManifest):
    """The keys of course.toml."""

    anonymous_marking: bool = False


class Manifest(_AnyManifest):
    """The keys of assignment.toml."""

    order: int = 0
    cpu_seconds: _Seconds = Exercise.cpu_seconds
    memory_mb: _Megabytes = Exercise.memory_mb
    notebooks: list[Annotated[str, _rule(assignment_problem)]] = []
    imported: _ImportedTable | None = None
    exercises: list[ExerciseTable] = []
    questions: list[QuestionTable] = []
    variants: Annotated[int, Field(ge=1, le=MOST_VARIANTS)] | None = None

    @property
    def items(self) -> dict[Key, ExerciseTable | QuestionTable]:
        """Return the exercises and the questions, by their keys."""
        tables = ("exercises", "questions")
        return {(t, index): item for t in tables for index, item in enumerate(getattr(self, t))}

    @property
    def sources(self) -> list[str]:
        """List the assignments that it takes something from."""
        return list(dict.fromkeys(item.source for item in self.items.values() if item.source))


_BELONG_AT_THE_TOP = {
    key: f"{key} belongs to the whole assignment. Move it above the first [[...]] line."
    for key in Manifest.model_fields
}


def read_course_manifest(path: Path) -> CourseManifest:
    return read_toml(path, CourseManifest, VERSION)


def read_manifest(path: Path) -> Manifest:
    manifest = read_toml(path, Manifest, VERSION, misplaced=_BELONG_AT_THE_TOP)
    if conflict := next(_conflicts(manifest), None):
        raise key_fault(path, *conflict)
    return manifest


def _conflicts(manifest: Manifest) -> Iterator[tuple[Key, str]]:
    """Yield what is wrong between keys that are each right alone."""
    if not (manifest.exercises or manifest.questions):
        yield ("exercises",), "exercises is missing. Add a line `[[exercises]]` or `[[questions]]`."
    yield from _repeats((("notebooks",), name) for name in manifest.notebooks)
    yield from _taking_conflicts(manifest)
    yield from _repeats(((*key, "name"), item.name) for key, item in manifest.items.items())
    if manifest.imported and manifest.variants:
        yield ("variants",), "an imported assignment has no script to vary. Remove this line."
    for index, question in enumerate(manifest.questions):
        key = ("questions", index, "rubric")
        yield from _repeats((key, item.id.casefold()) for item in question.rubric)
    uses = {exercise.name: exercise.uses for exercise in manifest.exercises}
    for index, exercise in enumerate(manifest.exercises):
        if exercise.choices and exercise.kind != VARIABLE:
            yield (
                ("exercises", index, "choices"),
                'only a variable has choices. Add kind = "variable".',
            )
        yield from _kind_conflicts(manifest, index)
        yield from _step_conflicts(manifest, index)
        for name in set(exercise.uses) - uses.keys():
            yield (
                ("exercises", index, "uses"),
                f"there is no exercise {name}. {suggest(name, uses)}",
            )
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        key = ("exercises", list(uses).index(circle[0]), "uses")
        yield key, f"{' uses '.join(circle)}. Take one of those out."


def _taking_conflicts(manifest: Manifest) -> Iterator[tuple[Key, str]]:
    sources: dict[str, str] = {}
    for key, item in manifest.items.items():
        if item.source and manifest.imported:
            yield (*key, "from"), "an imported assignment can take nothing. Compose a new one."
        for other in sorted(item.model_fields_set - set(_BESIDE_FROM)) if item.source else ():
            yield (
                (*key, other),
                f"{item.name} brings its own {other} from {item.source}. Remove this line, or "
                "change it there.",
            )
        if item.name in sources and (item.source or sources[item.name]):
            places = [
                f"from {s}" if s else "as your own" for s in (sources[item.name], item.source)
            ]
            yield (
                (*key, "name"),
                f"{item.name} is listed twice, {' and '.join(places)}. Students' files can hold "
                "only one of a name, so leave one out, or set it in another assignment.",
            )
        sources[item.name] = item.source


def _kind_conflicts(manifest: Manifest, index: int) -> Iterator[tuple[Key, str]]:
    exercise = manifest.exercises[index]
    key = ("exercises", index)
    imported = {each.name for each in manifest.exercises if each.kind == NOTEBOOK}
    if exercise.kind == NOTEBOOK and not manifest.imported:
        yield (*key, "kind"), "only what `ltgrade import` wrote has this kind. Choose another."
    if exercise.all_or_nothing and exercise.kind != NOTEBOOK:
        yield (*key, "all_or_nothing"), "only notebook tests have this. Write one test instead."
    has_rules = exercise.forbid or exercise.uses
    if (exercise.kind == NOTEBOOK and has_rules) or imported.intersection(exercise.uses):
        yield key, "forbid and uses do not work with notebook tests. Protect the exercise first."


def _step_conflicts(manifest: Manifest, index: int) -> Iterator[tuple[Key, str]]:
    exercise = manifest.exercises[index]
    key = ("exercises", index, "steps")
    if exercise.kind != STEPS:
        if exercise.steps:
            yield key, f'only a proof has steps. Add kind = "{STEPS}".'
        return
    if manifest.imported:
        yield key[:2], "an imported assignment has no script for a proof. Compose a new one."
    yield from _repeats((key, step.id) for step in exercise.steps)
    true = {step.id: step.after for step in exercise.steps if not step.wrong}
    ids = [step.id for step in exercise.steps]
    for step in exercise.steps:
        for name in step.after:
            if name not in ids:
                yield key, f"{step.id} is after {name}, which is no step. {suggest(name, ids)}"
            elif name not in true and not step.wrong:
                yield key, f"{step.id} is after {name}, which is wrong. Take that out of `after`."
    if not any(true.values()):
        yield key, "any order would pass. List two true steps or more, and give one an `after`."
    try:
        TopologicalSorter(true).prepare()
    except CycleError as error:
        yield key, f"{' is after '.join(error.args[1][::-1])}. Take one of those out."
    texts = [" ".join(step.text.split()) for step in exercise.steps]
    if twins := [
        step.id for step, text in zip(exercise.steps, texts, strict=True) if texts.count(text) > 1
    ]:
        yield key, f"{' and '.join(twins)} read the same to a student. Reword or remove one."


def _repeats(names: Iterable[tuple[Key, str]]) -> Iterator[tuple[Key, str]]:
    seen = set()
    for key, name in names:
        if name in seen:
            yield key, f"the name {name} is used twice. Rename one."
        seen.add(name)

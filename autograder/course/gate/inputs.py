"""All that can decide each of the gate's runs, as the keys under which they are remembered."""

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from ...bundle import Bundle, StaffAnswer, TestInfo, Work
from ...files import Files, digest
from ...spec import Exercise
from .. import Assignment
from .machine import surroundings
from .reach import Code

Key = list[object]


class Inputs:
    """The keys of an assignment's runs on `bundle`. In doubt, a key holds everything."""

    def __init__(self, assignment: Assignment, bundle: Bundle) -> None:
        self._assignment = assignment
        self._bundle = bundle
        self._modules = {
            p: file for p, file in bundle.tests.items() if re.fullmatch(r"[^/]+\.py", p)
        }
        self._codes: dict[str, Code] = {}

    def of_collecting(self) -> Key:
        """The key of the list of tests, which has their lines too."""
        exercises = [_without_prose(each) for each in self._bundle.spec.exercises]
        return ["tests", self._common, exercises, digest(self._modules)]

    def of_exercise(self, exercise: Exercise, tests: Sequence[TestInfo], variant: int) -> Key:
        """The key of the model answer and the stub. `tests` are those that can affect it."""
        names = [exercise.name, *(each.name for each in self._bundle.spec.built_on(exercise))]
        works = (self._assignment.model, self._assignment.stub)
        return [
            "exercise",
            self._common,
            _without_prose(exercise),
            [vars(replace(test, line=0)) for test in tests],
            self._code(self._modules).digest(_functions(tests)),
            [self._code_digest(work, names) for work in works],
            self._bundle.values(variant),
        ]

    def of_answers(self, answers: Iterable[StaffAnswer]) -> Key:
        """What named mistakes or alternatives add to the key of their exercise."""
        return [
            [each.name, each.sentence, each.work.main, self._code_digest(each.work, _entry(each))]
            for each in answers
        ]

    def of_script(self, name: str, source: str) -> Key:
        code = self._code({name: source.encode()})
        return ["script", self._surroundings, digest(self._bundle.data), code.digest()]

    def entangled(self, tests: Sequence[TestInfo]) -> dict[str, set[str]]:
        """For each exercise, those that must run with it, as one's tests may change another's data.

        All the tests of an imported assignment run in one notebook.
        """
        names = [exercise.name for exercise in self._bundle.spec.exercises]
        if self._assignment.is_imported:
            return {name: set(names) for name in names}
        code = self._code(self._modules)
        own = {name: _functions(test for test in tests if test.exercise == name) for name in names}
        mentions = {name: code.mentions(own[name]) for name in names}
        groups = {name: {name} for name in names}
        for name in names:
            changed = code.changes(own[name])
            readers = [other for other in names if other == name or changed & mentions[other]]
            joined = set().union(*(groups[other] for other in readers))
            groups |= dict.fromkeys(joined, joined)
        return groups

    def varied(self, tests: Sequence[TestInfo]) -> set[str]:
        """Name the exercises whose tests or answers can tell one variant from another."""
        if not self._bundle.variants:
            return set()
        model = self._assignment.model
        answers = [(each.name, model, [each.name]) for each in self._bundle.spec.exercises]
        others = (*self._assignment.mistakes, *self._assignment.alternatives)
        answers += [(each.exercise, each.work, _entry(each)) for each in others]
        return {test.exercise for test in tests if test.uses_variant} | {
            name
            for name, work, names in answers
            if self._parameters & self._code(work.files).mentions(names)
        }

    def script_varies(self, name: str, source: str) -> bool:
        """Tell whether running a script from top to bottom can come to a parameter."""
        return bool(self._parameters & self._code({name: source.encode()}).mentions_on_loading())

    @cached_property
    def _parameters(self) -> set[str]:
        return {name for values in self._bundle.variants for name in values}

    @cached_property
    def _surroundings(self) -> str:
        answers = (*self._assignment.mistakes, *self._assignment.alternatives)
        works = (self._assignment.model, *(each.work for each in answers))
        code = {file for work in works for path, file in work.files.items() if path.endswith(".py")}
        code |= {file for path, file in self._bundle.tests.items() if path.endswith(".py")}
        return digest({"": repr(surroundings(sorted(code))).encode()})

    @cached_property
    def _common(self) -> Key:
        spec = self._bundle.spec
        data = {
            path: file for path, file in self._bundle.tests.items() if path not in self._modules
        }
        notebooks = [each.notebook for each in spec.exercises if each.notebook]
        return [
            self._surroundings,
            [spec.name, spec.packages, sorted(set(notebooks)), bool(self._bundle.variants)],
            self._bundle.key.hex(),
            digest(data),
        ]

    def _code(self, files: Files) -> Code:
        name = digest(files)
        if name not in self._codes:
            self._codes[name] = Code(files)
        return self._codes[name]

    def _code_digest(self, work: Work, names: list[str]) -> str:
        if self._assignment.is_imported:
            return digest(work.files)
        # The grader runs what stands under a main guard if that is not the handout's own.
        has_guard = b"__main__" in work.files[str(work.main)]
        runs_guard = has_guard if work.entries else self._guard_runs
        return self._code(work.files).digest(None if runs_guard else names)

    @cached_property
    def _guard_runs(self) -> bool:
        return any(
            isinstance(node, ast.If) and node.lineno < region.begin < (node.end_lineno or 0)
            for script in self._assignment.scripts
            for node in ast.parse(script.source).body
            for region in script.regions
        )


def _without_prose(exercise: Exercise) -> object:
    return replace(exercise, title="", hints=()).to_dict()


def _entry(answer: StaffAnswer) -> list[str]:
    return [answer.work.entries[answer.exercise]]


def _functions(tests: Iterable[TestInfo]) -> list[str]:
    """The top-level function or class of each test."""
    return [re.split(r"::|\[", test.id)[1] for test in tests]

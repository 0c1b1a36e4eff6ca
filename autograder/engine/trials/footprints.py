"""Tell whether an exercise would be graded just as it was in a student's earlier work.

A grading is repeatable: its seeds are fixed, and a child knows only what it is sent. So a result
holds for as long as all that was sent is the same. That is the tests, the data files and the
statements of each pass that the exercise took. The one thing that may differ is the body of a
function which the answer does not name, and which no child ever entered.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

from ...bundle import Footprint, Work
from ...files import Files, digest
from ...spec import PLOT, Exercise, Spec
from ..answers.program import Dropped, Program
from ..source.plan import MAIN, Plan, Step
from .worker_state import WorkerState

_PLACE = ("file", "cell", "line")
# These differ with code that the exercise never meets, and only set a slow statement's time limit.
_BESIDE_THE_POINT = ("needed",)


class Trail:
    """What the runs of one notebook's exercises have done, by the name of the exercise.

    `files` are the data files that its code may read.
    """

    def __init__(
        self, state: WorkerState, part: Spec, work: Work, plan: Plan, files: Files, dropped: Dropped
    ) -> None:
        self._state = state
        self._part = part
        self._work = work
        self._plan = plan
        self._files = files
        self._dropped = dropped
        self.programs: dict[str, list[Program]] = defaultdict(list)  # all that each has run in
        self.skipped: dict[str, tuple[str, ...]] = {}  # a note on each skipped statement
        self.by_chance: set[str] = set()  # those that have met a limit or a fault

    def footprint(self, exercise: Exercise) -> Footprint | None:
        """Record what an exercise's runs depended on. None if they might end otherwise again."""
        if self._dropped.why or exercise.name in self.by_chance:
            return None
        faithful = [each for each in self.programs[exercise.name] if not each.is_quick]
        skipped = self.skipped[exercise.name]
        entered = None
        if skipped or faithful:
            steps = (step for program in faithful for step in program.functions_entered())
            entered = tuple(sorted(set(map(_function_name, steps))))
        return Footprint(
            exercise=exercise.name,
            digest=self._digest(exercise, entered),
            entered=entered,
            skipped=skipped,
        )

    def keep_unchanged(self, footprints: Iterable[Footprint]) -> list[Footprint]:
        """Return those of an earlier work's footprints that this one would leave too.

        Their exercises then count as having run.
        """
        exercises = {exercise.name: exercise for exercise in self._part.exercises}
        same = {
            each.exercise: each
            for each in footprints
            if each.exercise in exercises
            and each.digest == self._digest(exercises[each.exercise], each.entered)
        }
        sharing = _shares_whole_file(self._plan)
        if not all(name in same for name in sharing):
            same = {name: each for name, each in same.items() if name not in sharing}
        self.skipped |= {name: each.skipped for name, each in same.items()}
        return list(same.values())

    def _digest(self, exercise: Exercise, entered: tuple[str, ...] | None) -> str:
        draws = self._work.draws and exercise.kind == PLOT
        setting = [self._state.identity, self._files_digest, max(self._work.variant, 1), draws]
        return _digest_of(self._plan, exercise.name, entered, setting)

    @cached_property
    def _files_digest(self) -> str:
        return digest(self._files)


def _function_name(step: Step) -> str:
    """Name a function's definition in a way that holds wherever it is moved to."""
    return ".".join([step["module"], *step["binds"]])


def _shares_whole_file(plan: Plan) -> list[str]:
    """List the answers that run the whole file in one child, and so may meet each other's state."""
    answers = plan["answers"].items()
    return [name for name, each in answers if not (each["quick"] and each["attempted"])]


def _digest_of(plan: Plan, answer: str, entered: Collection[str] | None, setting: object) -> str:
    """Digest all that the grading of an answer depends on.

    `entered` names the functions that ran. It is None if the answer passed in the quick pass, so
    that no more of the file was ever loaded. `setting` is all that is not in the plan.
    """
    own = plan["answers"][answer]
    facts = {key: value for key, value in own.items() if key not in ("quick", "reached")}
    code = _quick_pass(plan, answer) if entered is None else _whole_file(plan, answer, entered)
    return hashlib.sha256(json.dumps([setting, plan["file"], facts, code]).encode()).hexdigest()


def _quick_pass(plan: Plan, answer: str) -> list[Any]:
    """A result with full points names no line, so the statements may have moved."""
    steps = [plan["steps"][index] for index in plan["answers"][answer]["quick"]]
    return [plan["modules"][MAIN], [_without(step, *_PLACE) for step in steps]]


def _whole_file(plan: Plan, answer: str, entered: Collection[str]) -> list[Any]:
    own = plan["answers"][answer]
    named = {*own["reached"], *own["quick"]}
    steps = []
    for index, step in enumerate(plan["steps"]):
        is_idle = step["head"] and index not in named and _function_name(step) not in entered
        steps.append(_without(step, "source", *_PLACE) if is_idle else _without(step))
    sharing = _shares_whole_file(plan)
    return [plan["modules"], own["quick"], sharing if answer in sharing else [], steps]


def _without(step: Step, *keys: str) -> list[Any]:
    return [value for key, value in step.items() if key not in (*keys, *_BESIDE_THE_POINT)]

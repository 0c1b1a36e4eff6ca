"""Tell whether an exercise would be graded just as it was in a student's earlier work.

A grading is repeatable: its seeds are fixed, and a child knows only what it is sent. So a result
holds for as long as all that was sent is the same. That is the tests, the data files and the
statements of each pass that the exercise took. The one thing that may differ is the body of a
function which the answer does not name, and which no child ever entered.
"""

import hashlib
import json
from collections.abc import Collection
from typing import Any

from ..source.plan import MAIN, Plan, Step

_PLACE = ("file", "cell", "line")
# These differ with code that the exercise never meets, and only set a slow statement's time limit.
_BESIDE_THE_POINT = ("needed",)


def function_name(step: Step) -> str:
    """Name a function's definition in a way that holds wherever it is moved to."""
    return ".".join([step["module"], *step["binds"]])


def shares_whole_file(plan: Plan) -> list[str]:
    """List the answers that run the whole file in one child, and so may meet each other's state."""
    answers = plan["answers"].items()
    return [name for name, each in answers if not (each["quick"] and each["attempted"])]


def digest_of(plan: Plan, answer: str, entered: Collection[str] | None, setting: object) -> str:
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
        is_idle = step["head"] and index not in named and function_name(step) not in entered
        steps.append(_without(step, "source", *_PLACE) if is_idle else _without(step))
    sharing = shares_whole_file(plan)
    return [plan["modules"], own["quick"], sharing if answer in sharing else [], steps]


def _without(step: Step, *keys: str) -> list[Any]:
    return [value for key, value in step.items() if key not in (*keys, *_BESIDE_THE_POINT)]

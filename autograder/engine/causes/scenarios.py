"""The calls on one object that led to a failure, which can be written out and made again."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...result import Outcome
from ...spec import Exercise
from ..answers.marks import mark
from ..answers.session import Session
from ..checks.compare import Floats
from ..checks.describe import describe_in_full, describe_value
from ..checks.evidence import Call, Comparison, numbers
from ..checks.failure import Failure, Foreign
from ..trials.observe import Observation

_LONGEST_ARGUMENT = 700
_OPERATIONS = {
    "len": "len({0})",
    "getitem": "{0}[{1}]",
    "contains": "{1} in {0}",
    "iter": "iter({0})",
    "next": "next({0})",
}


@dataclass(frozen=True)
class Scenario:
    """The call that made an object, and those on it. The last one went wrong."""

    calls: list[Call]
    comparison: Comparison | None  # of the last result, if the test made one

    def repeat(self, session: Session, exercise: Exercise) -> Any:
        """Return what the last call gives now, or raise a call's Failure.

        It is a Failure too if a result is not as before, since the calls then do not explain it.
        """
        session.begin(exercise, 0)
        handles: dict[int, Any] = {}  # by the id of the handle that stood in its place before
        for call in self.calls:
            target = session.answer if call.of_answer else handles[id(call.target)]
            got = _perform(call, target)
            if mark(got) != mark(call.result):
                raise Failure("A call gave another result than before.")
            handles[id(call.result)] = got
        return got

    def __str__(self) -> str:
        """The calls as lines of Python. An argument that is too long to type is shortened."""
        names: dict[int, str] = {}
        targets = {id(call.target) for call in self.calls}
        lines = []
        made = 0
        for call in self.calls:
            code = _code(call, call.name if call.of_answer else names[id(call.target)])
            if id(call.result) not in targets or call.result is None:
                lines.append(code)
            elif call.operation[:1] == ("getattr",):
                names[id(call.result)] = code
            else:
                made += 1
                names[id(call.result)] = f"obj{made}" if made > 1 else "obj"
                lines.append(f"{names[id(call.result)]} = {code}")
        return "\n".join(lines)


def failed_scenarios(seen: Observation) -> Iterator[Scenario]:
    """Yield the scenario behind a test's failure, if it lies in one object."""
    for call, comparison in _failures(seen):
        calls = seen.transcript.histories.up_to(call)
        values = (value for each in calls for value in (*each.arguments, *each.operation))
        if calls and not any(isinstance(value, Foreign) for value in values):
            yield Scenario(calls, comparison)


def _failures(seen: Observation) -> Iterator[tuple[Call, Comparison | None]]:
    transcript = seen.transcript
    if seen.result.outcome is Outcome.ERROR and transcript.raised:
        yield transcript.raised, None
    if seen.result.outcome is not Outcome.FAILED or seen.sample is not None:
        return
    for each in seen.compared:
        if each.failed and each.call:
            yield each.call, each
        elif each.failed:
            yield from _first_wrong_round(each, transcript.histories.all[-1:])


def _first_wrong_round(
    comparison: Comparison, histories: list[list[Call]]
) -> Iterator[tuple[Call, Comparison]]:
    """Where a test has gathered an object's results and compared them at once, the first wrong."""
    got = numbers(comparison.got)
    right = numbers(comparison.expected)
    if got is None or right is None or got.shape != right.shape or not got.ndim:
        return
    for history in histories:
        rounds = [call for call in history if numbers(call.result) is not None]
        for index, call in enumerate(rounds[: len(got)]):
            if not np.array_equal(call.result, got[index]):
                break
            one = _of_row(comparison, got, right, index)
            if not one.accepts(call.result):
                yield call, one
                break


def _of_row(comparison: Comparison, got: Floats, right: Floats, index: int) -> Comparison:
    """The same check of one row, with all the others right."""

    def judge(row: Any) -> None:
        comparison.judge([*right[:index], row, *right[index + 1 :]])

    return Comparison(
        got=got[index],
        recent=(),
        judge=judge,
        describe=partial(describe_value, right[index]),
        expected=right[index],
    )


def _perform(call: Call, target: Any) -> Any:
    if call.operation:
        return target._apply(call.name, *call.operation)
    return target(*call.args or (), **call.keywords)


def _code(call: Call, target: str) -> str:
    match call.operation:
        case ("getattr", name):
            return f"{target}.{name}"
        case ("setattr", name, value):
            return f"{target}.{name} = {_argument(value)}"
        case (operation, *operands):
            return _OPERATIONS.get(operation, "{0}").format(target, *map(_argument, operands))
    named = (f"{key}={_argument(value)}" for key, value in call.keywords.items())
    return f"{target}({', '.join([*map(_argument, call.args or ()), *named])})"


def _argument(value: Any) -> str:
    return describe_in_full(value, _LONGEST_ARGUMENT) or describe_value(value)

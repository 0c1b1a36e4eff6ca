"""What a test asked of an answer, and what its checks compared. Causes are derived from these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .compare import Floats, Mismatch, read
from .describe import describe_call

_LEAST_SAMPLE = 8


@dataclass(eq=False)
class Call:
    """A call that a test made into the student's code. An operation on a handle has only a name."""

    name: str
    args: tuple[Any, ...] | None = None
    keywords: dict[str, Any] = field(default_factory=dict)
    of_answer: bool = False  # false for a call of a handle
    repeated: bool = False  # if so, the result is a list
    result: Any = None
    target: Any = None  # the handle that was called or operated on
    operation: tuple[Any, ...] = ()  # the name of an operation, and then its operands

    @property
    def arguments(self) -> list[Any]:
        return [*(self.args or ()), *self.keywords.values()]

    def __str__(self) -> str:
        return (
            self.name if self.args is None else describe_call(self.name, self.args, self.keywords)
        )


Recent = Sequence[list[Call]]
"""The last few round trips, oldest first."""


@dataclass(frozen=True)
class Origin:
    """The calls from whose results a value came."""

    calls: list[Call]
    whole: bool = True  # whether the value is all of those results
    part: int | None = None  # otherwise the item that it is, if it is not a selection


@dataclass(eq=False)
class Comparison:
    """A value that a check judged."""

    got: Any
    recent: Recent
    judge: Callable[[Any], None]  # raises Mismatch for any value that the check refuses
    describe: Callable[[], str]
    expected: Any = None  # None where there is no one right value
    atol: float = 0.0
    cap: float | None = None
    sampled: bool = False  # whether the value is a set of random draws
    # Whether the draws missed a target, such as a ceiling, which many mistakes miss alike.
    coarse: bool = False

    @cached_property
    def origin(self) -> Origin | None:
        return find_origin(self.recent, self.got)

    @property
    def call(self) -> Call | None:
        """The one call whose whole result the value is, if there is one."""
        origin = self.origin
        return origin.calls[0] if origin and origin.whole and len(origin.calls) == 1 else None

    @cached_property
    def failed(self) -> bool:
        return not self.accepts(self.got)

    def accepts(self, value: Any) -> bool:
        return self.problem_with(value) is None

    def problem_with(self, value: Any) -> Mismatch | None:
        try:
            self.judge(value)
        except Mismatch as problem:
            return problem
        return None


def describe_calls(calls: list[Call], times: int) -> str:
    """Word one round trip, which asked for so many results."""
    if calls[0].repeated:
        return f"{calls[0]}, {times} times"
    return f"{calls[0]} and {len(calls) - 1} more calls" if calls[1:] else str(calls[0])


def results_of(calls: list[Call]) -> Any:
    return calls[0].result if len(calls) == 1 else [call.result for call in calls]


def find_origin(recent: Recent, value: Any) -> Origin | None:
    """Trace a value to the answer. One that the test has worked out has no origin."""
    for calls in reversed(recent):
        for call in calls:
            if value is call.result or (call.repeated and any(value is r for r in call.result)):
                return Origin([call])
            for index, part in enumerate(call.result if isinstance(call.result, tuple) else ()):
                if value is part:
                    return Origin([call], False, index)
    ours = numbers(value)
    for calls in reversed(recent[-1:] if ours is None or ours.size < _LEAST_SAMPLE else recent):
        if ours is not None and (theirs := numbers(results_of(calls))) is not None:
            if np.array_equal(ours.ravel(), theirs.ravel(), equal_nan=True):
                return Origin(calls)
            if _LEAST_SAMPLE <= ours.size < theirs.size and np.isin(ours, theirs).all():
                return Origin(calls, False)
    return None


def numbers(value: Any) -> Floats | None:
    try:
        return read(value, finite=False)
    except Mismatch:
        return None

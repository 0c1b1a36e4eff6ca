"""Tell whether a call could give a hidden test's input away."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ..answers.marks import mark
from ..checks.evidence import Call
from ..trials.observe import Observation
from ..value_types import is_sparse, is_table


class HiddenInputs:
    """What the graded runs of the hidden tests sent, as far as their transcripts go."""

    def __init__(self, runs: Sequence[Observation]) -> None:
        self.has_all_calls = all(each.transcript.complete for each in runs)
        self.has_all_objects = all(each.transcript.histories.complete for each in runs)
        self._marks = all_marks(runs)
        self._histories = [history for each in runs for history in each.transcript.histories.all]

    def knows(self, call: Call) -> bool:
        return not self._marks.isdisjoint(_marks(call))

    def lacks(self, calls: Iterable[Call]) -> bool:
        """Whether it is certain that none of these calls is a hidden one."""
        return self.has_all_calls and not any(map(self.knows, calls))

    def lacks_history(self, calls: list[Call]) -> bool:
        """Whether it is certain that no hidden object began so, or got one of these arrays.

        A single call on an object, such as `choose()`, is no secret.
        """
        ours = _history_mark(calls)
        if any(_history_mark(each[: len(calls)]) == ours for each in self._histories):
            return False
        arrays = self._marks.union(*map(_array_marks, self._histories))
        return self.has_all_objects and arrays.isdisjoint(_array_marks(calls))


def calls_of(seen: Observation) -> Iterator[Call]:
    yield from (call for trip in seen.transcript.calls for call in trip)
    yield from filter(None, [seen.transcript.raised])


def all_marks(runs: Iterable[Observation]) -> set[bytes]:
    return {each for seen in runs for call in calls_of(seen) for each in _marks(call)}


def is_large(value: Any) -> bool:
    """Whether it is a collection that is a secret by itself."""
    if isinstance(value, list | tuple):
        return len(value) > 2 or any(map(is_large, value))
    if isinstance(value, np.ndarray):
        return value.size > 2
    return isinstance(value, dict | set) or is_table(value) or is_sparse(value)


def _marks(call: Call) -> set[bytes]:
    """What a call must not share with a hidden one: all its arguments, or any one array."""
    return set() if call.args is None else {mark(call.arguments), *_array_marks([call])}


def _values(call: Call) -> list[Any]:
    return [*call.arguments, *call.operation]


def _array_marks(calls: list[Call]) -> set[bytes]:
    return {mark(value) for call in calls for value in _large_within(_values(call))}


def _large_within(values: Iterable[Any]) -> Iterator[Any]:
    """Yield the large ones and their large parts, since a seeded pair may hold a fixed array."""
    for value in filter(is_large, values):
        yield value
        if isinstance(value, dict):
            yield from _large_within(value.values())
        elif isinstance(value, list | tuple) and not set(map(type, value)) <= {int, float}:
            yield from _large_within(value)


def _history_mark(calls: list[Call]) -> bytes:
    return mark(list(map(_values, calls)))

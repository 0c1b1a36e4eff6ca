"""Record what an answer receives in a test, and tell from two records what no seed changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..answers.gates import Barrier
from ..answers.marks import (
    array_marks,
    call_mark,
    is_pattern,
    is_round,
    leaves,
    mark,
    numbers_in,
    state_mark,
)
from ..checks.evidence import Call
from ..checks.failure import Foreign

_SMALL_WHOLE = 100


@dataclass
class _Sent:
    """One call, or one reply of the test's, as it was when it was sent."""

    mark: bytes
    arrays: set[bytes]
    telling: NDArray[np.float64]  # those of its numbers that would not be guessed
    state: bytes = b""  # the mark of the test's functions and objects among its arguments
    of_answer: bool = False
    has_arguments: bool = False
    has_generator: bool = False
    result: bytes | None = None  # the mark of what came back, if that was data
    makes_object: bool = False  # What came back was only objects that stay in the child.


@dataclass
class Record:
    """A gate that lets everything through, and keeps its marks."""

    calls: list[_Sent] = field(default_factory=list)
    replies: list[_Sent] = field(default_factory=list)
    _waiting: dict[int, _Sent] = field(default_factory=dict)  # by the id of the Call

    def allows(self, call: Call) -> bool:
        return True

    def sending(self, calls: list[Call], operands: Iterable[Any] = ()) -> None:
        operands = list(operands)
        for call in calls:
            values = call.arguments + operands
            sent = _Sent(
                mark=call_mark(call),
                arrays=array_marks(values),
                telling=_telling(values),
                state=state_mark(values),
                of_answer=call.of_answer,
                has_arguments=bool(values),
                has_generator=any(isinstance(v, np.random.Generator) for v in leaves(values)),
            )
            self.calls.append(sent)
            self._waiting[id(call)] = sent

    def returned(self, calls: list[Call]) -> None:
        for call in calls:
            sent = self._waiting.pop(id(call))
            parts = [each for each in leaves([call.result]) if each is not None]
            sent.makes_object = bool(parts) and all(isinstance(each, Foreign) for each in parts)
            sent.result = mark(call.result) if parts and not sent.makes_object else None

    def replying(self, value: Any) -> None:
        self.replies.append(_Sent(b"", array_marks([value]), _telling([value])))


def _telling(values: list[Any]) -> NDArray[np.float64]:
    """An array's entries but for small whole numbers, and any single number that is not round."""
    found = [np.empty(0)]
    for leaf in leaves(values):
        entries = numbers_in([leaf])
        if entries.size <= 2:
            found.append(np.array([each for each in entries.tolist() if not is_round(each)]))
        elif not is_pattern(leaf):
            entries = entries[np.isfinite(entries)]
            found.append(entries[(entries != entries.round()) | (abs(entries) > _SMALL_WHOLE)])
    return np.unique(np.concatenate(found))


def barrier_for(
    ours: Record, other: Record, public: Sequence[Record], is_rate: bool
) -> Barrier | None:
    """What to keep back of a test that sent `ours` under one key and `other` under another.

    None means that it cannot be run at all. What the `public` tests send is no secret. In a test
    that `is_rate`, a random result makes a call a seeded one, since the plot shows the sizes.
    """
    known = [sent for record in public for sent in (*record.calls, *record.replies)]
    arrays = _arrays(ours.calls + ours.replies) & _arrays(other.calls + other.replies)
    arrays -= _arrays(known)
    if not arrays.isdisjoint(_arrays(ours.replies)):
        return None
    calls = _fixed_calls(ours, other, is_rate) - {sent.mark for sent in known}
    theirs = _scenarios(other).keys() - {each for record in public for each in _scenarios(record)}
    calls |= {start for scenario, start in _scenarios(ours).items() if scenario in theirs}

    def let_through(record: Record) -> NDArray[np.float64]:
        free = (s for s in record.calls if s.mark not in calls and arrays.isdisjoint(s.arrays))
        return _all_telling([*free, *record.replies])

    # A fixed number among seeded ones, as in a shuffled array, cannot be kept back alone.
    fixed = _beyond_chance(let_through(ours), let_through(other))
    if np.setdiff1d(fixed, _all_telling(known)).size:
        return None
    return Barrier(frozenset(calls), frozenset(arrays))


def _beyond_chance(ours: NDArray[np.float64], other: NDArray[np.float64]) -> NDArray[np.float64]:
    """The numbers that both have. Two draws of k whole numbers below k * k often share one."""
    common = np.intersect1d(ours, other)
    whole = np.unique(ours[ours == ours.round()]).size
    is_chance = (common == common.round()) & (abs(common) <= _SMALL_WHOLE * whole**2)
    return np.delete(common, is_chance)


def _arrays(sent: Iterable[_Sent]) -> set[bytes]:
    return {each for one in sent for each in one.arrays}


def _all_telling(sent: Iterable[_Sent]) -> NDArray[np.float64]:
    return np.concatenate([np.empty(0), *(each.telling for each in sent)])


def _fixed_calls(ours: Record, other: Record, is_rate: bool) -> set[bytes]:
    """The calls that were made under both keys, but for those that only make an object.

    A function of the test's counts as the same if it holds the same, or leads to the same result.
    """
    inputs = {(sent.mark, sent.state) for sent in other.calls}
    outcomes = {(sent.mark, sent.result) for sent in other.calls}
    fixed = set()
    for sent in (each for each in ours.calls if not each.makes_object):
        same_result = (sent.mark, sent.result) in outcomes
        if sent.of_answer:
            is_random = is_rate and sent.has_generator
            is_fixed = same_result or ((sent.mark, sent.state) in inputs and not is_random)
        else:  # An object's result also depends on what it was given before.
            is_fixed = same_result and sent.has_arguments and sent.result is not None
        if is_fixed:
            fixed.add(sent.mark)
    return fixed


def _scenarios(record: Record) -> dict[bytes, bytes]:
    """The marks of all that was done with new objects, each with that of the call that made them.

    They are taken at each result that followed an input, and at the end. There are two each time,
    for the two ways in which a function counts as the same.
    """
    found = {}
    start = by_state = by_result = b""
    was_given = False
    for sent, following in zip(record.calls, [*record.calls[1:], None], strict=False):
        if sent.of_answer:
            start = by_state = by_result = sent.mark
            was_given = False
        by_state = mark([by_state, sent.mark, sent.state])
        by_result = mark([by_result, sent.mark, sent.result])
        if not sent.of_answer:
            was_given |= sent.has_arguments
            if (was_given and sent.result is not None) or not following or following.of_answer:
                found[by_state] = found[by_result] = start
    return found

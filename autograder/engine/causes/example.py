"""A small input on which an answer fails, where only hidden tests do. It is never one of theirs."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ...bundle import TestInfo
from ...result import Detail, Outcome
from ...spec import Exercise
from ..checks.describe import describe_in_full, describe_value
from ..checks.evidence import Call
from ..checks.failure import Failure
from ..trials.observe import Observation
from ..trials.passes import Passes, Trial
from .failed_calls import FailedCall, failed_calls

_TIME_SHARE = 1 / 5
_LONGEST = 700
_SALTS = [b"example %d" % attempt for attempt in range(4)]


def find_example(
    passes: Passes,
    exercise: Exercise,
    trial: Trial,
    model: Sequence[Observation],
    varies: Callable[[TestInfo], bool],
) -> Detail | None:
    """Run the failed tests on other seeds, and take the shortest failure that shows nothing hidden.

    `model` is the model answer's run, which has sent every input that the tests hold. A test
    `varies` if other seeds give it other inputs; any other could only repeat its hidden ones.
    """
    hidden = [each for each in (*model, *trial.seen) if each.result.hidden]
    if not all(each.transcript.complete for each in hidden):
        return None
    failed = [
        info
        for info, seen in zip(passes.tests(exercise), trial.seen, strict=True)
        if seen.result.outcome in (Outcome.FAILED, Outcome.ERROR) and not info.reads_hidden_data
    ]
    if not (failed := list(filter(varies, failed))):
        return None
    secret = _all_marks(hidden)
    found: list[tuple[str, FailedCall]] = []
    summary = None
    for salt, info in product(_SALTS, failed):
        with closing(passes.session(trial.program, _TIME_SHARE)) as session:
            seen = passes.try_out(session, exercise, info, salt)
        for each in failed_calls(seen):
            exact = not (each.comparison and each.comparison.sampled)
            if exact and secret.isdisjoint(_marks(each.call)) and (text := _in_full(each.call)):
                found.append((text, each))
        clean = seen.transcript.complete and all(secret.isdisjoint(_marks(c)) for c in _calls(seen))
        if clean and seen.result.outcome is Outcome.FAILED and seen.result.detail:
            message = f"{seen.result.reason} {seen.result.detail.message}".strip()
            summary = summary or replace(seen.result.detail, message=message, output="")
        if found or (summary and seen.sample is not None):
            break
    if not found:
        return summary
    text, shortest = min(found, key=lambda each: len(each[0]))
    return _again(passes, exercise, trial, text, shortest) or summary


def has_random_inputs(
    passes: Passes, exercise: Exercise, info: TestInfo, graded: Sequence[Observation]
) -> bool:
    """Whether, on the seeds of examples, a test makes a call that it did not in the `graded` run.

    `passes` are the model answer's, so that the result holds for every student.
    """
    known = _all_marks(each for each in graded if each.result.id == info.id)
    with closing(passes.session(passes.whole([exercise]))) as session:
        runs = (passes.try_out(session, exercise, info, salt) for salt in _SALTS)
        return any(not _all_marks([each]) <= known for each in runs)


def _all_marks(runs: Iterable[Observation]) -> set[Any]:
    return {mark for each in runs for call in _calls(each) for mark in _marks(call)}


def _again(
    passes: Passes, exercise: Exercise, trial: Trial, text: str, failed: FailedCall
) -> Detail | None:
    """Make the call in a child that has seen nothing else, so that its result can be shown."""
    with closing(passes.session(trial.program, _TIME_SHARE)) as session:
        try:
            got = failed.repeat(session, exercise)
        except Failure as failure:
            is_error = failure.outcome is Outcome.ERROR
            return Detail(text, message=failure.detail.message) if is_error else None
    if (comparison := failed.comparison) is None or failed.is_right(got):
        return None
    expected = comparison.expected is not None and describe_in_full(comparison.expected, _LONGEST)
    returned = describe_in_full(got, _LONGEST) or describe_value(got)
    return Detail(text, returned, expected or comparison.describe())


def _calls(seen: Observation) -> Iterator[Call]:
    yield from (call for trip in seen.transcript.calls for call in trip)
    yield from filter(None, [seen.transcript.raised])


def _in_full(call: Call) -> str:
    """The call as a student could type it, if it is short."""
    named = [
        *(("", arg) for arg in call.args or ()),
        *((f"{k}=", v) for k, v in call.keywords.items()),
    ]
    texts = [(name, describe_in_full(value, _LONGEST)) for name, value in named]
    whole = f"{call.name}({', '.join(name + text for name, text in texts)})"
    return whole if all(text for _, text in texts) and len(whole) <= _LONGEST else ""


def _marks(call: Call) -> set[Any]:
    """What a call must not share with a hidden one: all its arguments, or any one array."""
    if call.args is None:
        return set()
    values = call.arguments
    marks = [_mark(value) for value in values]
    return {tuple(marks), *(m for m, v in zip(marks, values, strict=True) if _is_large(v))}


def _is_large(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return len(value) > 2 or any(map(_is_large, value))
    return value.size > 2 if isinstance(value, np.ndarray) else isinstance(value, dict | set)


def _mark(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return hashlib.blake2b(value.tobytes(), digest_size=16).digest()
    return tuple(map(_mark, value)) if isinstance(value, list | tuple) else describe_value(value)

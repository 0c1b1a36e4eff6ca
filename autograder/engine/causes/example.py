"""A small input on which an answer fails, where only hidden tests do. It is never one of theirs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ...bundle import TestInfo
from ...result import Detail, Outcome
from ...spec import Exercise
from ..checks.describe import describe_in_full, describe_value
from ..checks.evidence import Call, Comparison
from ..checks.failure import Failure, Misuse
from ..trials.observe import Observation
from ..trials.passes import Passes, Trial
from ..trials.suite import Overtime, own_time_limited
from .failed_calls import FailedCall, failed_calls
from .scenarios import Scenario, failed_scenarios
from .secret_marks import HiddenInputs, all_marks, calls_of, is_large

_TIME_SHARE = 1 / 5
_LONGEST = 700
_LONGEST_SCENARIO = 3000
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
    hidden = HiddenInputs([each for each in (*model, *trial.seen) if each.result.hidden])
    failed = [
        info
        for info, seen in zip(passes.tests(exercise), trial.seen, strict=True)
        if seen.result.outcome in (Outcome.FAILED, Outcome.ERROR)
        and not info.reads_hidden_data
        and _may_have_example(seen, hidden)
    ]
    found: list[tuple[str, FailedCall | Scenario]] = []
    summary = None
    for salt, info in product(_SALTS, list(filter(varies, failed))):
        with closing(passes.session(trial.program, _TIME_SHARE)) as session:
            seen = passes.try_out(session, exercise, info, salt)
        found += _to_repeat(seen, hidden)
        summary = summary or _summary(seen, hidden)
        if found or (summary and (seen.sample is not None or _ceiling(seen))):
            break
    if not found:
        return summary
    text, shortest = min(found, key=lambda each: len(each[0]))
    return _again(passes, exercise, trial, text, shortest) or summary


def _may_have_example(graded: Observation, hidden: HiddenInputs) -> bool:
    """Whether enough is known to show anything of a test that failed in this way."""
    has_objects = hidden.has_all_objects and bool(graded.transcript.histories.all)
    return hidden.has_all_calls or has_objects or _ceiling(graded) is not None


def _to_repeat(
    seen: Observation, hidden: HiddenInputs
) -> Iterator[tuple[str, FailedCall | Scenario]]:
    """Yield each failure that may be shown and made again, with its text."""
    for each in failed_calls(seen):
        if hidden.lacks([each.call]) and (text := _in_full(each.call)):
            yield text, each
    for scenario in failed_scenarios(seen):
        if hidden.lacks_history(scenario.calls) and len(text := str(scenario)) <= _LONGEST_SCENARIO:
            yield text, scenario


def _summary(seen: Observation, hidden: HiddenInputs) -> Detail | None:
    """How a run failed, as far as that may be shown."""
    detail = seen.result.detail
    if not (detail and seen.result.outcome is Outcome.FAILED):
        return None
    message = f"{seen.result.reason} {detail.message}".strip()
    if seen.transcript.complete and hidden.lacks(calls_of(seen)):
        return replace(detail, message=message, output="")
    if not (ceiling := _ceiling(seen)):
        return None
    # The plot of a rate shows its errors and its ceilings in any case.
    setting = _setting(ceiling, hidden)
    if setting or seen.result.rate:
        # Only the first line is the check's. Any other has words from a child that saw the inputs.
        return Detail(called=setting, expected=detail.expected, message=message.partition("\n")[0])
    return None


def _ceiling(seen: Observation) -> Comparison | None:
    """The errors that a test found to be too large, if that is how it failed."""
    return next((each for each in seen.compared if each.coarse), None)


def _setting(ceiling: Comparison, hidden: HiddenInputs) -> str:
    """The last call behind some errors, with only the shapes of its arrays, if those are new."""
    call = ceiling.recent[-1][-1] if ceiling.recent else Call("")
    if not any(map(is_large, call.arguments)) or call.keywords or hidden.knows(call):
        return ""
    return f"{call.name}({', '.join(map(_without_entries, call.arguments))})"


def _without_entries(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return f"<array of shape {value.shape}>"
    return f"<{type(value).__name__}>" if is_large(value) else describe_value(value)


def has_random_inputs(
    passes: Passes, exercise: Exercise, info: TestInfo, graded: Sequence[Observation]
) -> bool:
    """Whether, on the seeds of examples, a test makes a call that it did not in the `graded` run.

    `passes` are the model answer's, so that the result holds for every student.
    """
    known = all_marks(each for each in graded if each.result.id == info.id)
    with closing(passes.session(passes.whole([exercise]))) as session:
        runs = (passes.try_out(session, exercise, info, salt) for salt in _SALTS)
        return any(not all_marks([each]) <= known for each in runs)


def _again(
    passes: Passes, exercise: Exercise, trial: Trial, text: str, failed: FailedCall | Scenario
) -> Detail | None:
    """Make the calls in a child that has seen nothing else, so that the result can be shown."""
    comparison = failed.comparison
    with closing(passes.session(trial.program, _TIME_SHARE)) as session:
        try:
            with own_time_limited(exercise.cpu_seconds):
                got = failed.repeat(session, exercise)
        except Failure as failure:
            # A new error may be that of a test's function, which the first run has used up.
            is_error = failure.outcome is Outcome.ERROR and comparison is None
            return Detail(text, message=failure.detail.message) if is_error else None
        except (AssertionError, Misuse, Overtime):  # A test's function may refuse a second call.
            return None
    if comparison is None or (problem := comparison.problem_with(got)) is None:
        return None
    expected = comparison.expected is not None and describe_in_full(comparison.expected, _LONGEST)
    returned = describe_in_full(got, _LONGEST)
    return Detail(
        called=text,
        returned=returned or describe_value(got),
        expected=expected or comparison.describe(),
        # A value that is cut short may differ only in the part that is left out.
        message="" if returned and expected else problem.message,
    )


def _in_full(call: Call) -> str:
    """The call as a student could type it, if it is short."""
    named = [
        *(("", arg) for arg in call.args or ()),
        *((f"{k}=", v) for k, v in call.keywords.items()),
    ]
    texts = [(name, describe_in_full(value, _LONGEST)) for name, value in named]
    whole = f"{call.name}({', '.join(name + text for name, text in texts)})"
    return whole if all(text for _, text in texts) and len(whole) <= _LONGEST else ""

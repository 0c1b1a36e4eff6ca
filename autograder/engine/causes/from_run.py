"""Causes that show in how an answer ran: what it left unused, warned of, or changed."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ...result import Location, Outcome
from ..answers.program import Program
from ..checks.compare import INFINITE, NOT_A_NUMBER
from ..checks.evidence import Call, numbers
from ..source.plan import AnswerPlan
from ..trials.observe import Observation

# Only numpy's own words are repeated: any others could spell out a hidden input.
_WARNING = re.compile(
    r"(?:divide by zero|overflow|invalid value) encountered in (?:scalar )?(\w+)"
    "|Mean of empty slice"
)


@dataclass(frozen=True)
class _Noticed:
    """What the child saw in a test: a warning, the arguments that changed, and any random draw."""

    warning: tuple[str, Location] | None = None
    changed: tuple[int, ...] = ()
    drew: bool = True


def causes(seen: Sequence[Observation], answer: AnswerPlan, program: Program) -> Iterator[str]:
    """Yield a sentence for each cause. It holds for every test, and not only those that failed."""
    finished = all(each.result.outcome in (Outcome.PASSED, Outcome.FAILED) for each in seen)
    calls = [
        (each, c) for each in seen for trip in each.transcript.calls for c in trip if c.of_answer
    ]
    drew = any(_noticed(each, program).drew for each in seen)
    for place, name in enumerate(answer["parameters"] if finished else ()):
        given = [(each, c, c.args[place]) for each, c in calls if c.args and place < len(c.args)]
        if not any(each.result.outcome is Outcome.FAILED for each, _, _ in given):
            continue
        if all(callable(arg) and id(arg) not in each.transcript.used for each, _, arg in given):
            yield f"Your function never calls `{name}`, the function that it is given."
        elif not drew and all(isinstance(arg, np.random.Generator) for _, _, arg in given):
            yield _ignored_generator(name, [call for _, call, _ in given], answer)
    if (warning := _common_warning(seen, program)) and _spoilt_the_result(seen):
        yield warning


def remarks(seen: Sequence[Observation], answer: AnswerPlan, program: Program) -> Iterator[str]:
    """Yield what happened in every test that failed, though it may be harmless."""
    if (warning := _common_warning(seen, program)) and not _spoilt_the_result(seen):
        yield warning
    failed = [_noticed(each, program) for each in seen if each.result.outcome is Outcome.FAILED]
    for place, name in enumerate(answer["parameters"]):
        if failed and all(place in each.changed for each in failed):
            yield f"Your function changes its argument `{name}` in place."


def _ignored_generator(name: str, calls: list[Call], answer: AnswerPlan) -> str:
    """Tell a fixed seed, a formula and another generator apart by calls with equal arguments."""
    results: dict[Hashable, list[Any]] = {}
    for call in calls:
        own = results.setdefault(_arguments_key(call), [])
        own += call.result if call.repeated else [call.result]
    stacks = [each for own in results.values() if own[1:] and (each := numbers(own)) is not None]
    unused = f"Your function never draws from `{name}`"
    if not all(np.allclose(stack, stack[0], rtol=0, atol=0, equal_nan=True) for stack in stacks):
        return f"{unused}, so its randomness comes from elsewhere. Take it all from `{name}`."
    if stacks and (seed := answer["fixed_seed"]):
        return f"{unused}. It has a fixed seed at {Location(**seed)}, so every call gives the same."
    return f"{unused}, and every call gives the same result." if stacks else f"{unused}."


def _arguments_key(call: Call) -> Hashable:
    """A call's text leaves out most of a long argument, so that must be the very same object."""
    plain = Real | str | None | np.random.Generator
    return str(call), *(id(each) for each in call.arguments if not isinstance(each, plain))


def _common_warning(seen: Sequence[Observation], program: Program) -> str:
    """The warning that the first failed test gave, if no test passed in spite of it."""
    given = [(each.result.outcome, _noticed(each, program).warning) for each in seen]
    first = next((found for outcome, found in given if found and outcome is Outcome.FAILED), None)
    if first is None or (Outcome.PASSED, first) in given:
        return ""
    return f'NumPy warned "{first[0]}" at {first[1]}: `{first[1].text}`'


def _spoilt_the_result(seen: Sequence[Observation]) -> bool:
    results = (each.result for each in seen if each.result.outcome is not Outcome.PASSED)
    return all(result.reason in (NOT_A_NUMBER, INFINITE) for result in results)


def _noticed(seen: Observation, program: Program) -> _Noticed:
    """Read the child's report, which an answer could have forged."""
    match seen.transcript.noticed:
        case [list(warning), list(changed), bool(drew)]:
            places = tuple(each for each in changed if type(each) is int)
            return _Noticed(_warning(warning, program), places, drew)
    return _Noticed()


def _warning(report: list[Any], program: Program) -> tuple[str, Location] | None:
    match report:
        case [str(text), int(step), int(line)] if found := _WARNING.match(text):
            known = not found[1] or found[1] in ("reduce", "cast") or hasattr(np, found[1])
            if known and (location := program.locate((step, line))):
                return found[0], location
    return None

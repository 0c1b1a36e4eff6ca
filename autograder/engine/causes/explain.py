"""Put together all that can be said of one wrong answer."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...result import ExerciseResult, Outcome
from ...spec import VARIABLE, Exercise
from ..checks.evidence import numbers
from ..trials.observe import Observation
from ..trials.passes import Passes, Trial
from . import from_run
from .conditions import condition
from .later_line import spoiling_line
from .passed_on import passed_on
from .relations import relation
from .samples import sign_in_samples


def with_causes(
    result: ExerciseResult,
    passes: Passes,
    exercise: Exercise,
    trial: Trial,
    model: Sequence[Observation],
) -> ExerciseResult:
    """Add what the runs show. `model` is the model answer's run, if there is one."""
    tried = zip(passes.tests(exercise), trial.seen, strict=True)
    # One wrong value is another mistake in each variant.
    varies = any(i.uses_variant and each.result.outcome is Outcome.FAILED for i, each in tried)
    result = replace(result, behaviour=_behaviour(trial.seen, passes.variant if varies else 0))
    if exercise.kind == VARIABLE:  # A relation would be the answer, as on hidden data.
        line = spoiling_line(passes, exercise, trial)
        return replace(result, mistake="", diagnosis=line) if line else result
    pairs = zip(passes.tests(exercise), trial.seen, strict=True)
    seen = [each for info, each in pairs if not info.reads_hidden_data]
    answer = passes.answer(exercise)
    noticed = tuple(from_run.remarks(seen, answer, trial.program))
    if result.diagnosis:
        return replace(result, noticed=noticed)
    cause = " ".join(from_run.causes(seen, answer, trial.program))
    cause = cause or _from_values(seen, model, answer["parameters"])
    return replace(result, diagnosis=cause, noticed=noticed)


def _from_values(
    seen: Sequence[Observation], model: Sequence[Observation], parameters: list[str]
) -> str:
    """The most exact cause that shows in what an answer returned or passed on."""
    # A rule can hold on every input only if every input gave a result.
    finished = all(each.result.outcome in (Outcome.PASSED, Outcome.FAILED) for each in seen)
    compared = [comparison for each in seen for comparison in each.compared] if finished else []
    with np.errstate(all="ignore"):
        return (
            relation(compared, parameters)
            or passed_on(seen, model, parameters)
            or sign_in_samples(seen, model)
            or condition(compared, parameters)
        )


def _behaviour(seen: Sequence[Observation], variant: int) -> str:
    """A digest of how each test ended and, where that is not left to chance, of what came back."""
    facts: list[Any] = [variant] if variant else []
    for each in seen:
        facts += [each.result.outcome.value, each.result.reason]
        if each.result.outcome is Outcome.FAILED and not each.transcript.sent_generator:
            facts += [_rounded(c.got) for c in each.compared[-3:] if not c.sampled]
        elif each.result.outcome is Outcome.ERROR and each.result.detail:
            facts.append(each.result.detail.message)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]


def _rounded(value: Any) -> Any:
    if (array := numbers(value)) is None:
        return [_rounded(part) for part in value[:9]] if isinstance(value, list | tuple) else None
    return array.shape, [f"{x:.5g}" for x in np.where(np.abs(array) < 1e-12, 0, array).flat[:50]]

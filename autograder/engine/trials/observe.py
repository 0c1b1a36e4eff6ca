"""Run one test on one answer, and say how it ended."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.typing import NDArray

from ...bundle import Usage
from ...result import Detail, Outcome, TestResult
from ...spec import Exercise
from ..answers.gates import Withheld
from ..checks.evidence import Comparison
from ..checks.failure import Failure, TestFault
from ..sandbox.processes import SandboxFault
from ..sandbox.transcript import Transcript
from .fixtures import TestRun
from .suite import Overtime, Suite

FAULT = "The grader could not run this test. That is not your fault; staff will grade it again."


@dataclass(frozen=True)
class Observation:
    """What an answer did on one test."""

    result: TestResult
    transcript: Transcript
    usage: Usage
    sample: NDArray[np.float64] | None = None  # what a statistical check rejected
    crashed: bool = False  # The test's own code did.
    compared: Sequence[Comparison] = ()  # all that its checks compared
    ending: str = ""  # as in a Failure


def observe(suite: Suite, exercise: Exercise, test_run: TestRun) -> Observation:
    info = test_run.info
    budget = test_run.budget
    spent = budget.spent
    checks = budget.checks
    failure, crashed = _run(suite, exercise, test_run)
    transcript = test_run.session.transcript
    inputs = transcript.inputs.hexdigest()
    usage = Usage(
        cpu_seconds=transcript.cpu_seconds,
        alpha=budget.spent - spent,
        statistical_checks=budget.checks - checks,
        inputs=inputs,
    )
    rate = test_run.check._rate if test_run.check else None
    result = TestResult(
        id=info.id,
        label=info.label,
        hidden=info.hidden,
        points=info.points,
        outcome=Outcome.PASSED,
        rate=rate,
    )
    if failure is None and test_run.check and test_run.check._part_marks:
        credit, failure = test_run.check._part_marks
        result = replace(result, credit=credit)
    compared = test_run.check._compared if test_run.check else ()
    if failure is None:
        return Observation(result=result, transcript=transcript, usage=usage, compared=compared)
    result = replace(
        result,
        outcome=failure.outcome,
        reason=failure.reason,
        detail=replace(failure.detail, output=transcript.output),
        location=failure.location,
    )
    return Observation(
        result=result,
        transcript=transcript,
        usage=usage,
        sample=failure.sample,
        crashed=crashed,
        compared=compared,
        ending=failure.ending,
    )


def fault_of(result: TestResult, control: TestResult) -> TestResult:
    """What becomes of a failure where the model answer, whose result is `control`, fails too."""
    said = control.detail.message if control.detail else ""
    detail = Detail(message=f"The model answer fails it: {said or control.reason}")
    return replace(result, outcome=Outcome.GRADER_FAULT, reason=FAULT, detail=detail, location=None)


def _run(suite: Suite, exercise: Exercise, test_run: TestRun) -> tuple[Failure | None, bool]:
    """The failure, if any, and whether the test's own code crashed."""
    session = test_run.session
    try:
        session.begin(exercise, test_run.seed("answer"), test_run.gate)
        try:
            suite.run(test_run)
            session.flush()
        finally:
            session.end()
    except Failure as failure:
        return session.remark_on(failure), False
    except Withheld:
        session.close()  # the child may have been left in the middle of a call
    except (SandboxFault, KeyboardInterrupt):
        raise
    except BaseException as error:
        # The test's own error may quote its code, and values that the answer never got.
        message = "" if test_run.gate else suite.explain(error)
        detail = Detail(called=session.transcript.last_call(), message=message)
        if isinstance(error, AssertionError | pytest.fail.Exception):
            return Failure("The result is not what this test expects.", detail), False
        session.close()  # the child may have been left in the middle of a call
        if isinstance(error, TestFault):
            return Failure(FAULT, detail, outcome=Outcome.GRADER_FAULT), False
        if isinstance(error, Overtime):
            reason = "Your function gave this test more work than it has time for."
            return Failure(reason, detail, outcome=Outcome.TIME_LIMIT), True
        reason = "Your function returned something that this test could not work with."
        return Failure(reason, detail), True
    return None, False

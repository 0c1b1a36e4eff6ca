"""The single calls that went wrong in a test, which can be made again without it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...result import Outcome
from ...spec import Exercise
from ..answers.session import Session
from ..checks.evidence import Call, Comparison, numbers
from ..trials.observe import Observation


@dataclass(frozen=True)
class FailedCall:
    """A call of the answer that made a test fail."""

    test: str
    call: Call
    comparison: Comparison | None  # None if the call raised an error

    def repeat(self, session: Session, exercise: Exercise) -> Any:
        """Return what the answer gives now, or raise its Failure."""
        call = self.call
        args = self.call.args or ()
        session.begin(exercise, 0)
        if call.repeated and self.comparison:
            return session.answer.repeat(len(call.result), *args)
        return session.answer(*args, **call.keywords)

    def is_right(self, got: Any) -> bool:
        if self.comparison is None:
            return True
        if not self.comparison.sampled:
            return self.comparison.accepts(got)
        sample = numbers(got)
        if sample is None or not np.isfinite(sample).all():
            return False
        return self.comparison.accepts(sample.ravel())


def failed_calls(seen: Observation) -> Iterator[FailedCall]:
    """Yield the call that raised, and each whose whole result was wrong."""
    raised = seen.transcript.raised
    if raised and raised.of_answer and seen.result.outcome is Outcome.ERROR:
        yield FailedCall(seen.result.id, raised, None)
    for each in seen.compared if seen.result.outcome is Outcome.FAILED else ():
        if each.failed and each.origin and each.origin.whole and len(each.origin.calls) == 1:
            (call,) = each.origin.calls
            if call.of_answer and (each.sampled or not call.repeated):
                yield FailedCall(seen.result.id, call, each)

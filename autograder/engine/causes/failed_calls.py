"""The single calls that went wrong in a test, which can be made again without it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...result import Outcome
from ...spec import Exercise
from ..answers.session import Session
from ..checks.evidence import Call, Comparison
from ..trials.observe import Observation


@dataclass(frozen=True)
class FailedCall:
    """A call of the answer that made a test fail."""

    call: Call
    comparison: Comparison | None  # None if the call raised an error

    def repeat(self, session: Session, exercise: Exercise) -> Any:
        """Return what the answer gives now, or raise its Failure."""
        session.begin(exercise, 0)
        return session.answer(*self.call.args or (), **self.call.keywords)


def failed_calls(seen: Observation) -> Iterator[FailedCall]:
    """Yield the call that raised, and each whose whole result an exact check refused."""
    raised = seen.transcript.raised
    if raised and raised.of_answer and seen.result.outcome is Outcome.ERROR:
        yield FailedCall(raised, None)
    for each in seen.compared if seen.result.outcome is Outcome.FAILED else ():
        call = each.call if not each.sampled and each.failed else None
        if call and call.of_answer and not call.repeated:
            yield FailedCall(call, each)

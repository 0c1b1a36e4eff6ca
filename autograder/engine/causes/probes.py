"""Single calls from an answer's tests, on which most edits can be refused at little cost.

A probe only ever refuses an edit. What it returns is shown to nobody, and decides no grade.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...result import Outcome
from ..checks.compare import Mismatch, compare
from ..checks.evidence import Call, Comparison, numbers
from ..checks.failure import Misuse
from ..trials.observe import Observation

# A few draws refuse an edit whose law is far off, and some more refuse most of the others.
_DRAWS = (16, 128)
_MOST_COMPARISONS = 40


@dataclass(frozen=True, eq=False)
class Probe:
    """A call of the answer, and the comparison that its result must pass."""

    test: str
    call: Call
    comparison: Comparison | None = None  # With none, the call only has to return.
    part: int | None = None  # the item of the result that is compared, if not the whole
    times: int = 0  # if it is not 0, the result is a list from so many calls
    failed: bool = False  # whether the code that the test ran got it wrong

    @property
    def calls_back(self) -> bool:
        return any(map(callable, self.call.arguments))

    @property
    def may_hold_once(self) -> bool:
        """Whether what is expected may follow from what the test's functions gave that time."""
        return self.calls_back and bool(self.comparison and not self.comparison.sampled)

    @property
    def size(self) -> float:
        """A guess at the work that the call asks for, by which to put probes in order."""
        return max(self.times, 1) * sum(map(_size, self.call.arguments))

    def accepts(self, result: Any) -> bool:
        if self.comparison is None:
            return True
        if self.part is not None:
            if not isinstance(result, tuple | list) or len(result) != len(self.call.result):
                return False
            result = result[self.part]
        if not self.comparison.sampled:
            return self.comparison.accepts(result)
        sample = numbers(result)
        if sample is None or not np.isfinite(sample).all():
            return False
        return self.comparison.accepts(sample.ravel())

    def given_repeat(self, result: Any) -> "Probe":
        """This probe, without its comparison if `result` shows that it held for one call alone.

        That is so where the test worked out what to expect from draws that it had recorded.
        """
        if self.comparison is None or self.comparison.sampled:
            return self
        try:
            compare(result, self.call.result, 1e-9, 0.0, None)
        except Mismatch:
            return Probe(self.test, self.call)
        except Misuse:  # The first result held NaN or the like, so nothing is known.
            return Probe(self.test, self.call) if self.calls_back else self
        return self


def probes_of(seen: Observation) -> list[Probe]:
    """The probes from one run of a test: those that it failed first, and then the smallest."""
    if seen.transcript.sent_object:  # It is no longer as it was when the call was made.
        return []
    found = [*_compared(seen), *_uncompared(seen)]
    if not seen.transcript.used:  # Then a repeat would agree, whatever those functions give.
        found = [each for each in found if not each.may_hold_once]
    return sorted(found, key=lambda each: (not each.failed, each.comparison is None, each.size))


def _compared(seen: Observation) -> Iterator[Probe]:
    for each in seen.compared[-_MOST_COMPARISONS:]:
        origin = each.origin
        if not (origin and len(origin.calls) == 1 and (origin.whole or origin.part is not None)):
            continue
        (call,) = origin.calls
        if not call.of_answer or (call.repeated and not each.sampled):
            continue
        results = (other.result for calls in each.recent for other in calls if other is not call)
        if each.expected is not None and any(each.expected is result for result in results):
            continue  # An edit would change what is expected too.
        probe = Probe(
            test=seen.result.id,
            call=call,
            comparison=each,
            part=origin.part,
            failed=seen.result.outcome is Outcome.FAILED and each.failed,
        )
        yield from _shortened(probe) if each.sampled else [probe]


def _shortened(probe: Probe) -> Iterator[Probe]:
    """Ask for fewer draws, by fewer calls or through the argument that equals their number."""
    call = probe.call
    args = call.args or ()
    if call.repeated:
        yield from (replace(probe, times=n) for n in _DRAWS if n < len(call.result))
        return
    assert probe.comparison
    count = np.size(probe.comparison.got)
    places = [place for place, arg in enumerate(args) if type(arg) is int and arg == count]
    fewer = [n for n in _DRAWS if n < count] if len(places) == 1 else []
    for draws in fewer:
        shorter = (*args[: places[0]], draws, *args[places[0] + 1 :])
        yield replace(probe, call=replace(call, args=shorter))
    if not fewer:
        yield probe


def _uncompared(seen: Observation) -> Iterator[Probe]:
    raised = seen.transcript.raised
    if raised and raised.of_answer:
        yield Probe(seen.result.id, raised, failed=True)
    for calls in seen.transcript.calls[:3]:
        yield from (Probe(seen.result.id, call) for call in calls[:3] if call.of_answer)


def _size(value: Any) -> float:
    if isinstance(value, np.ndarray):
        return value.size
    if isinstance(value, list | tuple):
        return len(value)
    return abs(value) if type(value) is int else 1

"""How a test ends badly, and the little that checks know of the student's code."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ...result import Detail, Location, Outcome


class Failure(AssertionError):
    """The answer is at fault. `reason` is shown even for a hidden test; `detail` is not.

    `sample` holds the values that a statistical check rejected, to match them to a known mistake.
    `ending` is the kind of the CallFailed behind it, if a call gave no value.
    """

    def __init__(
        self,
        reason: str,
        detail: Detail | None = None,
        *,
        outcome: Outcome = Outcome.FAILED,
        location: Location | None = None,
        sample: NDArray[np.float64] | None = None,
        ending: str = "",
    ) -> None:
        super().__init__(reason)
        self.ending = ending
        self.reason = reason
        self.detail = detail or Detail()
        self.outcome = outcome
        self.location = location
        self.sample = sample


class Misuse(Exception):
    """The test is at fault, whatever the answer: a bad argument to a check, or a spent budget."""


class TestFault(Misuse):
    """A Misuse that no answer can be blamed for, even if the model answer does not show it."""

    __test__ = False


class Foreign:
    """Stands for a returned value that is not data: a closure, a fitted object, anything else."""

    def __init__(self, type_name: str) -> None:
        self._type_name = type_name

    def __repr__(self) -> str:
        return f"<{self._type_name} object>"

    def _group(self, objects: list[Any]) -> Any:
        """Put `objects`, of which this is one, into a group."""
        raise Misuse("check.together needs a list of the student's objects.")


class Answer(Protocol):
    """A student's function. It gets copies of its arguments, and each call gets a fresh generator
    seeded from the state of the one passed, which advances. A crash or a limit raises Failure."""

    __name__: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...

    def map(self, cases: Iterable[Sequence[Any]]) -> list[Any]:
        """Call once for each tuple of arguments, in one round trip."""

    def repeat(self, times: int, *args: Any) -> list[Any]:
        """Call `times` times with the same arguments, in one round trip."""

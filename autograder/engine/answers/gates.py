"""What stands between a hidden test and an answer in a practice check."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from ..checks.evidence import Call
from .marks import array_marks, call_mark


class Withheld(BaseException):
    """A test has come to an input that the answer must not get, and so it ends there."""


class Gate(Protocol):
    """What is told of all that one run of a test sends. `operands` go with an operation."""

    def allows(self, call: Call) -> bool:
        """Whether this call may be made."""

    def sending(self, calls: list[Call], operands: Iterable[Any] = ()) -> None:
        """These calls are about to be made. Raise Withheld to prevent that."""

    def returned(self, calls: list[Call]) -> None:
        """The calls that were sent last have their results."""

    def replying(self, value: Any) -> None:
        """One of the test's own functions gives this to the answer."""


@dataclass(frozen=True)
class Barrier:
    """A gate that keeps back the `calls` and the `arrays` that have these marks."""

    calls: frozenset[bytes] = frozenset()
    arrays: frozenset[bytes] = frozenset()

    @property
    def is_open(self) -> bool:
        return not (self.calls or self.arrays)

    def allows(self, call: Call) -> bool:
        return self.is_open or not (
            call_mark(call) in self.calls or self._holds_array(call.arguments)
        )

    def sending(self, calls: list[Call], operands: Iterable[Any] = ()) -> None:
        if not all(map(self.allows, calls)) or self._holds_array(operands):
            raise Withheld

    def returned(self, calls: list[Call]) -> None:
        pass

    def replying(self, value: Any) -> None:
        """Replies are not kept back, since an answer could use that to try out its guesses."""

    def _holds_array(self, values: Iterable[Any]) -> bool:
        return bool(self.arrays) and not self.arrays.isdisjoint(array_marks(values))

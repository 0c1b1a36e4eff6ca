"""Many of a student's objects as a test sees them: one round trip calls a method of each."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..checks.describe import describe_call, describe_value
from ..checks.evidence import Call
from ..checks.failure import Foreign, Misuse
from ..sandbox.connection import CallFailed


@dataclass(eq=False)
class GroupStep(Call):
    """A call of one method on every object of a group. Each argument has an entry for each."""

    group: int = 0  # the child's number for the group
    method: str = ""
    size: int = 0  # how many objects there are
    count: int = 0  # how many times the method has been called on each, with this call

    def __str__(self) -> str:
        others = f", and likewise on {self.size - 1} more" if self.size > 1 else ""
        return f"{self._text(0)} as call {self.count} of that method on one object{others}"

    def of(self, place: int) -> Call:
        """The call of the object in this place."""
        where = f"object {place + 1} of {self.size}"
        return Call(f"{self._text(place)} as call {self.count} of that method on {where}")

    def _text(self, place: int) -> str:
        return describe_call(self.name, [column[place] for column in self.args or ()])


def failed_step(steps: list[GroupStep], error: CallFailed) -> tuple[GroupStep, Call]:
    """The step of a round trip that failed, and the call to show for it."""
    place = error.case
    for step in steps if error.is_reported else ():
        if 0 <= place < step.size:
            return step, step.of(place)
        place -= step.size
    # A child that has died does not say how far it came.
    return steps[-1], Call("; then ".join(map(str, steps[-2:])))


class Stepper(Protocol):
    """What carries a group's steps to the child. A Session is one."""

    def tell(self, step: GroupStep) -> None: ...

    def ask_each(self, step: GroupStep) -> list[Any]: ...


class Group(Foreign):
    """What `check.together` returns. docs/checks.md is the reference."""

    def __init__(self, session: Stepper, number: int, name: str, size: int) -> None:
        super().__init__(f"group of {name}")
        self._session = session
        self._number = number
        self._name = name
        self._size = size
        self._counts: dict[str, int] = {}

    def __len__(self) -> int:
        return self._size

    def ask(self, method: str, *columns: Any) -> list[Any]:
        """Call `method` on each object, with its own entry of each column, and list the results."""
        return self._session.ask_each(self._step(method, columns))

    def tell(self, method: str, *columns: Any) -> None:
        """Do the same for no result. The calls travel with the next request, and run before it."""
        self._session.tell(self._step(method, columns))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise Misuse(f'a group has only ask and tell. Write ask("{name}") or tell("{name}", ...)')

    def _step(self, method: str, columns: tuple[Any, ...]) -> GroupStep:
        if not isinstance(method, str):
            raise Misuse('ask and tell take the name of a method first, as in ask("choose")')
        count = self._counts[method] = self._counts.get(method, 0) + 1
        return GroupStep(
            name=f"{self._name}.{method}",
            args=tuple([self._copy(method, column) for column in columns]),
            group=self._number,
            method=method,
            size=self._size,
            count=count,
        )

    def _copy(self, method: str, column: Any) -> Any:
        """A failure quotes the column later, when the test may have filled it again."""
        if isinstance(column, np.ndarray) and column.shape[:1] == (self._size,):
            return column.copy()
        if isinstance(column, list | tuple | range) and len(column) == self._size:
            return list(column)
        raise Misuse(
            f"each argument of {method} needs one entry for each of the {self._size} objects, and "
            f"{describe_value(column)} does not. To give x to all, pass [x] * {self._size}"
        )

"""A student's function as a test sees it: a stand-in whose calls run in a confined child."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from ..checks.describe import describe_value
from ..checks.evidence import Call
from ..checks.failure import Foreign


class Asker(Protocol):
    """What carries a stand-in's requests to the child. A Session is one."""

    def ask(self, calls: list[Call], count: int, *request: Any) -> list[Any]: ...

    def group(self, objects: list["Remote"]) -> Any: ...


class Remote(Foreign):
    """An object that stays in the child: the answer itself, or a closure or model it returned."""

    def __init__(self, session: Asker, number: int, name: str, is_answer: bool) -> None:
        super().__init__(name)
        self._session = session
        self._number = number
        self.__name__ = name
        self._is_answer = is_answer

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        call = Call(
            name=self.__name__, args=args, keywords=keywords, of_answer=self._is_answer, target=self
        )
        return self._session.ask([call], 1, "call", self._number, [args, keywords])[0]

    def map(self, cases: Iterable[Sequence[Any]]) -> list[Any]:
        calls = [
            Call(name=self.__name__, args=tuple(case), of_answer=self._is_answer, target=self)
            for case in cases
        ]
        batch: list[Any] = [[call.args, {}] for call in calls]
        return self._session.ask(calls, len(calls), "call", self._number, *batch) if calls else []

    def repeat(self, times: int, *args: Any) -> list[Any]:
        call = Call(
            name=self.__name__, args=args, keywords={}, of_answer=self._is_answer, repeated=True
        )
        return self._session.ask([call], times, "repeat", self._number, times, args)

    def _group(self, objects: list["Remote"]) -> Any:
        return self._session.group(objects)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._apply(f"{self.__name__}.{name}", "getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            super().__setattr__(name, value)
        else:
            label = f"{self.__name__}.{name} = {describe_value(value)}"
            self._apply(label, "setattr", name, value)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return operator.index(self._apply(f"len({self.__name__})", "len"))

    def __getitem__(self, key: Any) -> Any:
        return self._apply(f"{self.__name__}[{describe_value(key)}]", "getitem", key)

    def __contains__(self, item: Any) -> bool:
        return self._apply(f"{describe_value(item)} in {self.__name__}", "contains", item) is True

    def __iter__(self) -> Iterator[Any]:
        iterator: Iterator[Any] = self._apply(f"iter({self.__name__})", "iter")
        return iterator

    def __next__(self) -> Any:
        return self._apply(f"next({self.__name__})", "next")

    def _apply(self, label: str, operation: str, *arguments: Any) -> Any:
        """Do one of the child's operations on the object. `label` words it."""
        request = ("apply", self._number, operation, *arguments)
        call = Call(label, target=self, operation=(operation, *arguments))
        value = self._session.ask([call], 1, *request)[0]
        if isinstance(value, Remote):
            value.__name__ = label
        return value

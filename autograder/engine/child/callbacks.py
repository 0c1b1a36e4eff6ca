"""What stands, in the child, for a function or an object that lives in another process."""

from collections.abc import Callable
from typing import Any


class Callback:
    """A function of the test's, as the answer sees it. `ask` sends the grader a message."""

    __name__ = "function"
    _ask: Callable[..., Any]
    _number: int

    def __init__(self, ask: Callable[..., Any], number: int) -> None:
        vars(self).update(_ask=ask, _number=number)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self._ask("callback", self._number, args, keywords)

    def __deepcopy__(self, memo: object) -> "Callback":
        return self


class Borrowed(Callback):
    """The model's version of an exercise that the answer uses, or an object that came from it."""

    def _apply(self, *operation: Any) -> Any:
        return self._ask("callback", self._number, operation, {}, lender=True)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self._apply("call", args, keywords)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._apply("getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._apply("setattr", name, value)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> Any:
        return self._apply("len")

    def __getitem__(self, key: Any) -> Any:
        return self._apply("getitem", key)

    def __iter__(self) -> Any:
        return self._apply("iter")

    def __next__(self) -> Any:
        return self._apply("next")

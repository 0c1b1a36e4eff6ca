"""What stands, in the child, for a function or an object that lives in another process."""

from collections.abc import Callable
from functools import cache
from typing import Any, NoReturn


class Callback:
    """A function of the test's, as the answer sees it. `ask` sends the grader a message."""

    __name__ = "function"
    _ask: Callable[..., Any]
    _number: int

    def __init__(self, ask: Callable[..., Any], number: int) -> None:
        vars(self).update(_ask=ask, _number=number)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self._ask("callback", self._number, args, keywords)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the test passed this as a function, which has no attribute {name}")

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


class Passed:
    """An object of the test's, as the answer sees it. `passed_class` gives it its methods."""

    _ask: Callable[..., Any]
    _number: int
    _offered: tuple[str, ...] = ()

    def __init__(self, ask: Callable[..., Any], number: int) -> None:
        vars(self).update(_ask=ask, _number=number)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object>"

    def __getattr__(self, name: str) -> NoReturn:
        offered = ", ".join(each for each in self._offered if not each.startswith("_"))
        message = f"the test's {type(self).__name__} does not let an answer use {name}"
        raise AttributeError(f"{message}. It offers: {offered}" if offered else message)

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError(f"an answer cannot set {name} on the test's {type(self).__name__}")

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        # A copy that was the same object would give wrong results in silence.
        raise TypeError(f"the test's {type(self).__name__} cannot be copied")


@cache
def passed_class(name: str, methods: tuple[str, ...], attributes: tuple[str, ...]) -> type[Passed]:
    """A class with just these names, so that `len`, `callable` and `dir` tell the truth."""
    members: dict[str, Any] = {each: _forwarder(each) for each in methods}
    members |= {each: property(_forwarder(each)) for each in attributes}
    return type(name, (Passed,), {**members, "_offered": (*methods, *attributes)})


def _forwarder(name: str) -> Callable[..., Any]:
    def forward(self: Passed, /, *args: Any, **keywords: Any) -> Any:
        return self._ask("callback", self._number, (name, *args), keywords)

    forward.__name__ = name
    return forward

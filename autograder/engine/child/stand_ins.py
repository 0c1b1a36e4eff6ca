"""What takes the place of packages that only show things or speed them up."""

import contextlib
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np


def nothing(*args: Any, **kwargs: Any) -> None:
    pass


class Unused:
    """A package that is not here, for a function that imports it and does nothing with it."""

    def __getattr__(self, name: str) -> "Unused":
        return self


class _Progress(contextlib.nullcontext[Any]):
    """A progress bar that shows nothing."""

    def __init__(self, iterable: Any = (), *args: Any, total: Any = None, **kwargs: Any) -> None:
        super().__init__(self)
        self._items = iterable
        self.total = total
        self.n: float = 0

    def __iter__(self) -> Iterator[Any]:
        yield from self._items

    def __len__(self) -> int:
        return int(self.total or len(self._items))

    def __bool__(self) -> bool:
        return True

    def update(self, n: float = 1) -> None:
        self.n += n

    def __getattr__(self, name: str) -> Any:
        return nothing

    write = staticmethod(print)


class _NumbaType:
    """A type in one of numba's signatures, such as `float64(float64[:])`, or a cast to it."""

    def __init__(self, name: str) -> None:
        self.dtype = np.dtype(name)

    def __getitem__(self, axes: object) -> "_NumbaType":
        return self

    def __call__(self, *values: Any) -> Any:
        return self if all(isinstance(v, _NumbaType) for v in values) else self.dtype.type(*values)


def _compiler(wrap: Callable[[Any], Any]) -> Callable[..., Any]:
    """One of numba's decorators, which is used both bare and with a signature or options."""

    def decorate(first: Any = None, *args: Any, **options: Any) -> Any:
        return wrap(first) if callable(first) and not isinstance(first, _NumbaType) else wrap

    return decorate


_BARS = SimpleNamespace(
    tqdm=_Progress, tqdm_notebook=_Progress, trange=lambda *ends, **_: _Progress(range(*ends))
)
_KINDS_OF_BAR = ("auto", "autonotebook", "notebook")
_DISPLAY = SimpleNamespace(
    **dict.fromkeys(("clear_output", "HTML", "Latex", "Markdown", "Math"), nothing), display=print
)
_NUMBA = SimpleNamespace(
    **dict.fromkeys(("jit", "njit"), _compiler(lambda function: function)),
    **{name: _NumbaType(name) for name in ("float32", "float64", "int32", "int64")},
    boolean=_NumbaType("bool"),
    vectorize=_compiler(np.vectorize),
    prange=range,
    set_num_threads=nothing,
)
STAND_INS = {
    "tqdm": SimpleNamespace(**vars(_BARS), **dict.fromkeys(_KINDS_OF_BAR, _BARS)),
    **{f"tqdm.{kind}": _BARS for kind in _KINDS_OF_BAR},
    "IPython": SimpleNamespace(display=_DISPLAY, get_ipython=nothing),
    "IPython.display": _DISPLAY,
    "numba": _NUMBA,
    "lt": SimpleNamespace(check=nothing, submit=nothing),
}

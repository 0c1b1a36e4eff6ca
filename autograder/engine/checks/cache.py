"""The reuse of a test's own computations from one student to the next."""

import hashlib
import pickle
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar

import numpy as np

from .failure import Foreign

T = TypeVar("T")


@dataclass(frozen=True)
class _Snapshot:
    """A digest of some values, and the objects among them that it names only by their `id`.

    Holding on to those objects keeps their ids from being given to others.
    """

    digest: bytes
    named: list[Any]


def remember(cache: dict[Any, Any], slot: int, inputs: Any, compute: Callable[[], T]) -> T:
    """Return `compute()`, or its last result in this slot if `inputs` are the same as then.

    A function among the inputs stands for its code and all the values that it can read.
    """
    before = _snapshot(inputs)
    if before is None:
        return compute()
    if slot in cache and cache[slot][0].digest == before.digest:
        known: T = cache[slot][1]
        return known
    value = compute()
    # One that changes its inputs, as by drawing from the test's generator, must run every time.
    after = _snapshot(inputs)
    if after and after.digest == before.digest:
        cache[slot] = before, value
    return value


def state_digest(value: Any) -> bytes | None:
    """A digest of a value, or of all that a function can read. None if some of it is unseen."""
    snapshot = _snapshot(value)
    return snapshot.digest if snapshot else None


def _snapshot(inputs: Any) -> _Snapshot | None:
    """Record the state of `inputs`, or return None if some of it cannot be seen."""
    digest = hashlib.sha256()
    pickler = _StatePickler(SimpleNamespace(write=digest.update))
    try:
        pickler.dump(inputs)
    except Exception:  # An object may refuse to be pickled with any exception.
        return None
    return _Snapshot(digest.digest(), pickler.named)


class _StatePickler(pickle.Pickler):
    """A pickler that looks inside functions. What it writes is only compared, never loaded."""

    def __init__(self, file: Any) -> None:
        super().__init__(file, protocol=4)
        self.named: list[Any] = []

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if issubclass(kind, Foreign):
            raise pickle.PicklingError("the state of a student's object is in the sandbox")
        if kind is FunctionType and not _is_library_function(value):
            return str, (), _function_state(value)
        if kind in (staticmethod, classmethod):
            return str, (), value.__func__
        if kind is property:
            return str, (), value.fget
        if kind is cached_property:
            return str, (), value.func
        by_identity = issubclass(kind, type | ModuleType | CodeType | FunctionType | np.ufunc)
        if by_identity and value is not str:
            self.named.append(value)
            return str, (id(value),), _own_attributes(value)
        return NotImplemented


def _own_attributes(value: Any) -> dict[str, Any] | None:
    """Return what a class or a module of the tests holds, or None for anything else."""
    if isinstance(value, type) and not _is_library(value.__module__):
        return {"__bases__": value.__bases__, **_written(value)}
    if isinstance(value, ModuleType) and not _is_library(value.__name__):
        return _written(value)
    return None


def _written(owner: type | ModuleType) -> dict[str, Any]:
    """Leave out the attributes in which Python keeps its own records."""
    return {
        name: value
        for name, value in vars(owner).items()
        if isinstance(value, FunctionType) or not name.startswith(("__", "_abc_"))
    }


def _is_library(module: str) -> bool:
    in_package = getattr(sys.modules.get(module), "__package__", "")
    return bool(in_package) or module.partition(".")[0] in sys.stdlib_module_names


def _in_package(function: FunctionType) -> bool:
    """Tell a library's function from that of a test file or of a module beside one."""
    return bool(function.__globals__.get("__package__"))


def _is_library_function(function: FunctionType) -> bool:
    return _in_package(function) and "<locals>" not in function.__qualname__


def _function_state(function: FunctionType) -> tuple[Any, ...]:
    code = function.__code__
    module = function.__globals__
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    names = () if _in_package(function) else _names(code)
    read = {name: module[name] for name in names if name in module}
    return code, cells, function.__defaults__, function.__kwdefaults__, vars(function), read


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)

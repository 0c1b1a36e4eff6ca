"""What an answer may do with an object that a test passes to it, such as an environment.

The object stays in the test. Every request is checked here, since the child's stand-in for it is
in the student's hands.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from inspect import getattr_static
from pathlib import PurePath
from types import FunctionType
from typing import Any

from ..checks.failure import Misuse
from ..wire.frames import WireError

# The name under which a class lists all that answers may use of it.
VISIBLE = "visible"
_PROTOCOLS = ("__call__", "__len__", "__getitem__", "__contains__", "__iter__", "__next__")
_OURS = {"lt_reference", __name__.partition(".")[0]}
_INSTALLED = {"site-packages", "dist-packages"}


@dataclass(frozen=True)
class PassedObject:
    """An object of the test's, and the only names on it that an answer can reach."""

    target: Any
    methods: tuple[str, ...]  # which the answer may call
    attributes: tuple[str, ...]  # of which it may read a copy

    def __call__(self, name: Any, /, *args: Any, **keywords: Any) -> Any:
        """Call the method `name`, or read that attribute."""
        if type(name) is not str or name not in (*self.methods, *self.attributes):
            raise WireError("the object does not offer that")
        found = getattr(self.target, name)
        return found(*args, **keywords) if name in self.methods else found


def is_function(value: Any) -> bool:
    """Whether all that an answer may do with `value` is to call it."""
    return callable(value) and (isinstance(value, type) or _listed(value) is None)


def passed_object(value: Any) -> PassedObject:
    """Work out what `value` offers. Misuse if that is nothing."""
    kind = type(value)
    names = _listed(value)
    if names is None:
        # A function that the object itself holds is data, such as the target that is to be learnt.
        methods = _own_methods(kind) - getattr(value, "__dict__", {}).keys()
        if isinstance(value, Iterator):
            methods |= {"__iter__", "__next__"}
        if not methods:
            raise Misuse(_why_nothing(kind))
        return PassedObject(value, tuple(sorted(methods)), ())
    if callable(value) and "__call__" not in names:
        names.append("__call__")
    for name in names:
        if name.startswith("_") and name not in _PROTOCOLS:
            raise Misuse(f"{kind.__name__}.{VISIBLE} lists {name}, which is private. Rename it")
        if getattr_static(value, name, value) is value:
            raise Misuse(f"{kind.__name__}.{VISIBLE} lists {name}, which the object does not have")
    called = [n for n in names if n in _PROTOCOLS or _is_method(getattr_static(value, n))]
    return PassedObject(value, tuple(called), tuple(n for n in names if n not in called))


def _listed(value: Any) -> list[str] | None:
    """The names that the object lists. A `visible` that holds no names is not ours."""
    names = getattr_static(value, VISIBLE, None)
    if isinstance(names, str):
        return [names]
    if isinstance(names, tuple | list | set | frozenset) and all(type(n) is str for n in names):
        return sorted(names)
    return None


def _own_methods(kind: type) -> set[str]:
    """The public methods that the course wrote. A library's may write files, or read any field."""
    found: dict[str, bool] = {}
    for base in reversed(kind.__mro__):
        is_own = not _is_from_library(base)
        found |= {name: is_own and _is_method(each) for name, each in vars(base).items()}
    return {n for n, ours in found.items() if ours and (n in _PROTOCOLS or not n.startswith("_"))}


def _is_method(value: Any) -> bool:
    """A property is data. A decorated method, as by `functools.cache`, is a method."""
    wraps = callable(value) and hasattr(value, "__wrapped__")
    return wraps or isinstance(value, FunctionType | staticmethod | classmethod)


def _is_from_library(kind: type) -> bool:
    package = kind.__module__.partition(".")[0]
    if package in sys.stdlib_module_names or package in _OURS:
        return True
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return not _INSTALLED.isdisjoint(PurePath(file).parts)


def _why_nothing(kind: type) -> str:
    if _is_from_library(kind):
        return (
            f"a {kind.__name__} cannot be passed to an answer; pass numbers, text, arrays, tables, "
            "collections of them, a Path, a Generator, a function such as one of its methods, or "
            "an object of a class that you wrote"
        )
    return (
        f"a {kind.__name__} has no public method for an answer to call, and its attributes stay in "
        f'the test. List those that answers may read in the class, as in {VISIBLE} = ("arms",)'
    )

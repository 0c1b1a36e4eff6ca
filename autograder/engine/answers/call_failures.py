"""Tell a student why a call of their answer gave no value."""

import builtins
from typing import Any

from ...result import Detail, Outcome
from ...spec import Exercise
from ..checks.failure import Failure
from ..confinement import quota
from ..sandbox.connection import CallFailed
from .program import Program

DEADLINE = (
    "The time for grading the whole submission ran out during this test. "
    "Look for an endless loop; if there is none, ask the staff to grade it again."
)
NO_PROCESSES = (
    "Your function starts another process, as multiprocessing and subprocess do, and answers may "
    "not. Use a plain loop or threads."
)
SHARED = (
    "Your objects share a value that changes. If it holds what they learn, each needs its own: "
    "make it in `__init__`, and keep it on `self`."
)
_PROTOCOLS = {"len": "len()", "getitem": "this index", "iter": "a loop", "next": "next()"}
_ENDINGS = {
    "NoProcesses": NO_PROCESSES,
    quota.FULL: f"Your code {quota.EXCEEDED}.",
    "WireError": "Your function returned a value that is too large or too deeply nested to check.",
    "Garbled": "Your code disturbed its connection to the grader.",
    "Exited": "Your code ended its process instead of returning a value.",
    "SystemExit": "Your function called exit() instead of returning a value.",
    "Crashed": "Your code crashed the Python interpreter.",
    "RecursionError": "Your function raised RecursionError: does the recursion ever stop?",
}


class _Raised(Failure):
    """A Failure that a test may expect with `pytest.raises`, whose `match` reads this text."""

    def __str__(self) -> str:
        return self.detail.message.partition(": ")[2]


class _Exhausted(Failure, StopIteration):
    """The end of an iterator. From any other call it would end a test's `map` in silence."""


_EXPECTED = ValueError, TypeError, KeyError, IndexError, AttributeError, ZeroDivisionError
_CATCHABLE = {e.__name__: type("Failure", (_Raised, e), {}) for e in (*_EXPECTED, RuntimeError)}


def failure_of_call(
    error: CallFailed, called: str, exercise: Exercise, program: Program
) -> Failure:
    """The Failure of the call that `called` words."""
    kind = error.kind
    outcome = Outcome.ERROR
    message = error.message
    if cause := program.why_undefined(error.missing):
        cause.detail = Detail(called=called, message=message)
        return cause
    if kind == "NotImplementedError":
        outcome = Outcome.NOT_ATTEMPTED
        message = ""
        reason = "Not attempted: the function still raises NotImplementedError."
    elif kind == "OutOfTime":
        outcome = Outcome.TIME_LIMIT
        message = ""
        reason = f"Your function did not finish within its {exercise.cpu_seconds:g} s limit."
    elif kind == "Deadline":
        outcome = Outcome.TIME_LIMIT
        reason = DEADLINE
    elif kind == "MemoryError":
        outcome = Outcome.MEMORY_LIMIT
        reason = f"Your function needed more than its {exercise.memory_mb} MB of memory."
    else:
        # Only a built-in's name is repeated: any other could spell out a hidden input.
        builtin = getattr(builtins, kind, None)
        known = isinstance(builtin, type) and issubclass(builtin, BaseException)
        name = kind if known else "an exception"
        reason = _ENDINGS.get(kind, f"Your function raised {name}.")
    detail = Detail(called=called, message=message)
    failure: type[Failure] = _CATCHABLE.get(kind, Failure)
    return failure(
        reason, detail, outcome=outcome, location=program.locate(error.place), ending=kind
    )


def failure_of_operation(
    failure: Failure, error: CallFailed, operation: str, *arguments: Any
) -> Failure:
    """Reword the failure of an operation on a handle, where no function of the student's raised."""
    if (operation, error.kind) == ("next", "StopIteration"):
        reason = "Your code ran out of values sooner than this test expects."
        return _Exhausted(reason, failure.detail)
    if error.place is None and (operation, error.kind) == ("getattr", "AttributeError"):
        failure.reason = f"Your object has no attribute `{arguments[0]}`."
    elif error.place is None and (operation, error.kind) == ("step", "AttributeError"):
        failure.reason = f"Your object has no method `{arguments[0]}`."
    elif error.place is None and (operation, error.kind) == ("step", "TypeError"):
        failure.reason = f"Your object's `{arguments[0]}` cannot be called as this test calls it."
    elif error.place is None and error.kind == "TypeError" and operation in _PROTOCOLS:
        failure.reason = f"Your object does not work with {_PROTOCOLS[operation]}."
    return failure

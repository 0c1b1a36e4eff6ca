"""Lend the model's answers to a student's code, from a child of their own."""

import builtins
from typing import Any

from ..checks.failure import Failure
from ..sandbox.connection import CallFailed, Connection, Lent, Relayed
from ..sandbox.processes import SandboxFault
from ..sandbox.sandbox import Sandbox
from ..sandbox.transcript import Transcript
from .program import Program
from .proxy import Remote

# Through one of these, or a private attribute, the model's code could be read.
_INTERNALS = ("module", "_StudentModule", "frame", "code", "traceback")
_OPERATIONS = ("call", "getattr", "setattr", "len", "getitem", "iter", "next")
_FUNCTIONS = ("function", "method", "builtin_function_or_method", "partial", "ufunc")


class Lender:
    """Runs `program`, which is the model's. Only values and handles reach the student's child."""

    def __init__(self, sandbox: Sandbox, program: Program) -> None:
        self._sandbox = sandbox
        self._program = program
        self._connection: Connection | None = None

    def lend(self) -> dict[str, Any]:
        """Start a new child, and give each of its answers by name."""
        self.close()
        program = self._program
        try:
            self._connection = program.load(self._connect)
            self.begin(0)
            return {
                e.name: self._apply(number, "value") if program.is_value(e) else self._lent(number)
                for number, e in enumerate(program.entries)
            }
        except (Failure, CallFailed, Relayed) as error:
            raise SandboxFault("the model answer could not be loaded") from error

    def begin(self, seed: int) -> None:
        """Start a test."""
        assert self._connection
        seconds = max(exercise.cpu_seconds for exercise in self._program.entries)
        self._connection.begin(seed, seconds, Transcript())

    def _connect(self) -> Connection:
        def number_of(value: Any) -> int | None:
            is_ours = type(value) is Lent and value.func == self._operate
            return int(value.args[0]) if is_ours else None

        program = self._program
        connection = self._sandbox.connect(
            program.imports, program.memory_mb, self._lent, number_of
        )
        connection.adapt = _with_methods
        return connection

    def _lent(self, number: int, type_name: str = "") -> Lent | None:
        return None if type_name in _INTERNALS else Lent(self._operate, number)

    def _operate(self, number: int, operation: str, *arguments: Any) -> Any:
        private = operation in ("getattr", "setattr") and arguments[0].startswith("_")
        if private or operation not in _OPERATIONS:
            raise Relayed("AttributeError", "the model's version has no such public attribute")
        return self._apply(number, operation, *arguments)

    def _apply(self, number: int, operation: str, *arguments: Any) -> Any:
        assert self._connection
        try:
            if operation == "call":
                return self._connection.request("call", number, list(arguments))[0]
            return self._connection.request("apply", number, operation, *arguments)[0]
        except CallFailed as error:
            if not (self._connection.alive and hasattr(builtins, error.kind)):
                raise CallFailed(error.kind) from None
            # The message stays behind, since it could quote the model's code.
            raise Relayed(error.kind, "raised by the model's version") from None

    def close(self) -> None:
        if self._connection:
            self._connection.close()


def _with_methods(value: Any) -> Any:
    """Let the model use the methods of a student's object, as when it is given an agent to play."""
    is_object = isinstance(value, Remote) and value._type_name not in _FUNCTIONS
    return Lent(_operate_on_students, value) if is_object else value


def _operate_on_students(remote: Remote, operation: str, *arguments: Any) -> Any:
    if operation not in _OPERATIONS:
        raise Relayed("AttributeError", "the object has no such operation")
    try:
        if operation == "call":
            args, keywords = arguments
            return remote(*args, **keywords)
        return remote._apply(f"{operation} of {remote.__name__}", operation, *arguments)
    except (AttributeError, StopIteration) as error:
        # The model may look for an attribute with `hasattr`, or loop to the end.
        if operation == "getattr" and isinstance(error, AttributeError):
            raise Relayed("AttributeError", "the object has no such attribute") from None
        if operation == "next" and isinstance(error, StopIteration):
            raise Relayed("StopIteration", "") from None
        raise

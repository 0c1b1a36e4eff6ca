"""Make the habits of notebook code harmless: prints, prompts, processes and figures.

This is a courtesy, not a guard. It is the same at every isolation level, so that a student's own
check says what the grader will.
"""

import builtins
import io
import multiprocessing.connection
import multiprocessing.synchronize
import os
import socket
import subprocess
import sys
from importlib.machinery import PathFinder
from typing import Any, NoReturn

from .. import seeding
from . import noticing
from .stand_ins import nothing

_KEPT_OUTPUT = 2000


class _Discard(io.BytesIO):
    def write(self, data: Any) -> int:
        return memoryview(data).nbytes


class _Output(io.TextIOBase):
    """Keeps the start of what is printed, and drops the rest."""

    buffer = _Discard()
    encoding = "utf-8"
    text = ""

    def write(self, text: str) -> int:
        if len(self.text) < _KEPT_OUTPUT:
            self.text += text[: _KEPT_OUTPUT - len(self.text)]
        return len(text)

    def reconfigure(self, **settings: Any) -> None:
        pass


output = _Output()


class NoProcesses(PermissionError):
    """An answer tried to start a process, which the sandbox would refuse in some obscure way."""


class _HideUnreadable:
    """A package that the sandbox hides must look absent: libraries try optional imports."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if path is None and (spec := PathFinder.find_spec(name)) and spec.origin:
            try:
                io.FileIO(spec.origin).close()
            except PermissionError:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name) from None


def settle_for_answers() -> None:
    """Finish what `settle` began, for code that runs with no kernel around it."""
    vars(builtins).update(display=print)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        vars(pyplot).update(show=nothing, pause=nothing)
        pyplot.Figure.show = nothing
    noticing.listen()
    seeding.watch()


def settle() -> None:
    """Change this interpreter, once, before any student code arrives."""
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    builtins.input = _no_keyboard
    sys.breakpointhook = nothing
    sys.stdout = sys.stderr = output
    sys.dont_write_bytecode = True
    sys.meta_path.insert(0, _HideUnreadable)
    sys.argv[:] = ["submission"]
    for owner, name in (
        (subprocess.Popen, "__init__"),
        (multiprocessing.process.BaseProcess, "start"),
        (multiprocessing.synchronize.SemLock, "__init__"),
        (multiprocessing.connection, "Pipe"),
    ):
        setattr(owner, name, _no_processes)
    seeding.capture()
    os.chdir(os.sep)
    for name in set(os.environ) - {"SYSTEMROOT"}:
        if not name.endswith("_THREADS"):
            del os.environ[name]


def shut_in() -> None:
    """Refuse in a child what the kernel would, and what the fork server itself still needed."""
    vars(os).update(fork=_no_processes, system=_no_shell)
    socket.socket.__init__ = _no_network  # type: ignore[method-assign]


def _no_shell(command: object) -> int:
    """Return what a shell that cannot start does, so that `os.system("clear")` costs nothing."""
    return 127 << 8


def _no_network(*args: Any, **kwargs: Any) -> NoReturn:
    raise PermissionError("answers cannot open sockets or use the network")


def _no_processes(*args: Any, **kwargs: Any) -> NoReturn:
    raise NoProcesses("answers cannot start other processes")


def _no_keyboard(prompt: object = "") -> NoReturn:
    raise EOFError("input() has nobody to ask while the work is checked; use the arguments")

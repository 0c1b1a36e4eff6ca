"""Send the paths that student code names into the child's own folder.

The files are real, and Python's own functions do the work. Only a path is changed, and only so:
one from the student's own machine means the file here that it ends in, a file that is written
outside the folder lands inside it, and saving into a folder that does not exist makes the folder.

This is a courtesy, not a guard. It is the same at every isolation level, so that a student's own
check says what the grader will.
"""

import glob
import io
import os
import pathlib
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import MethodType
from typing import Any

import numpy as np

from ..wire.forks import ELSEWHERE, TEMPORARY, WORK
from .private_folders import reachable

Function = Callable[..., Any]

_HOME = "/home/student"
_OF_ANOTHER_SYSTEM = re.compile(r"~[/\\]" if os.name == "nt" else r"~/|[A-Za-z]:/")
_SYSTEM = "/usr /lib /lib64 /etc /proc /sys /dev /System /Library"
_FONTS = (".ttf", ".otf", ".ttc", ".afm")

_system: Any = sys.modules[os.name]  # The functions of `os` as they came, before any is replaced.


@dataclass
class _State:
    folder: str = ""  # the child's own, with a closing separator; blank in the fork server
    libraries: tuple[str, ...] = ()  # the folders whose paths are left as they are
    confined: bool = False


_state = _State()


def enter(folder: str) -> None:
    """Make `folder` this child's own, and go into it."""
    _state.folder = folder + os.sep
    tempfile.tempdir = _state.folder + TEMPORARY
    os.environ.update(TMPDIR=tempfile.tempdir, HOME=_HOME, USERPROFILE=_HOME)
    os.chdir(_state.folder + WORK)


def without_folder(text: str) -> str:
    """Take the folder's name, which differs from run to run, out of a message."""
    return text.replace(_state.folder + WORK + os.sep, "").replace(_state.folder, os.sep)


def _locate(path: Any, creating: bool = False) -> Any:
    """Return where a path leads here. One inside the child's folder stays as it is."""
    if not isinstance(path, str | bytes | os.PathLike) or path == os.devnull:
        return path
    written = os.fsdecode(path)
    text = written.replace("\\", os.sep)
    full = text if _OF_ANOTHER_SYSTEM.match(text) else os.path.abspath(text)
    if (full + os.sep).startswith(_state.folder):
        return path if text == written else text
    if full in (os.devnull, "/proc/self/maps"):  # scikit-learn looks for BLAS in the latter.
        return os.devnull
    parts = [part for part in re.split(r"[/\\:]", full) if part not in ("", ".", "..")]
    copy = os.path.join(_state.folder + ELSEWHERE, *parts)
    if creating:
        os.makedirs(os.path.dirname(copy), exist_ok=True)
    if creating or _exists(copy):
        return copy
    if _is_the_systems(full) and _exists(reachable(full)):
        return reachable(full)
    for start in range(len(parts)):
        for base in (os.getcwd(), _state.folder + WORK):
            if _exists(ending := os.path.join(base, *parts[start:])):
                return ending
    # Where the kernel does not hide the rest of the machine, a check must not pass by reading it.
    return path if _state.confined else copy


def _is_the_systems(full: str) -> bool:
    """Tell whether a path is a library's or a font, or is on the way to one or to the folder."""
    inside = full.rstrip(os.sep) + os.sep
    on_the_way = any(each.startswith(inside) for each in (_state.folder, *_state.libraries))
    return on_the_way or inside.startswith(_state.libraries) or full.lower().endswith(_FONTS)


def _exists(path: str) -> bool:
    try:
        _system.lstat(path)
    except (OSError, ValueError):
        return False
    return True


@contextmanager
def _located(path: Any, creating: bool = False) -> Iterator[Any]:
    """Yield where a path leads. An error names the path as the student wrote it."""
    here = _locate(path, creating)
    try:
        yield here
    except OSError as error:
        if here is not path and error.filename == here:
            error.filename = os.fspath(path)
        raise


def _use(real: Function, path: Any = ".", *args: Any, **options: Any) -> Any:
    """Stand in for a function that needs its path to exist."""
    if options.get("dir_fd") is not None:
        return real(path, *args, **options)
    with _located(path) as here:
        return real(here, *args, **options)


def _lstat(real: Function, path: Any, **options: Any) -> Any:
    """A private folder's alias is a link, which `realpath` would then fail to follow."""
    return real(path, **options) if reachable(path) is not path else _use(real, path, **options)


def _mkdir(real: Function, path: Any, *args: Any, **options: Any) -> Any:
    with _located(path, creating=True) as here:
        return real(here, *args, **options)


def _rename(real: Function, src: Any, dst: Any, **options: Any) -> Any:
    with _located(src) as here:
        return real(here, _locate(dst, creating=True), **options)


def _open(real: Function, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
    call = _save if any(letter in mode for letter in "wxa") else _use
    return call(real, file, mode, *args, **options)


def _os_open(real: Function, path: Any, flags: int, *args: Any, **options: Any) -> Any:
    call = _save if flags & os.O_CREAT else _use
    return call(real, path, flags, *args, **options)


def _save(real: Function, path: Any, *args: Any, **options: Any) -> Any:
    with _located(path, creating=True) as here:
        with suppress(FileNotFoundError):
            return real(here, *args, **options)
        os.makedirs(os.path.dirname(here) or os.curdir, exist_ok=True)
        return real(here, *args, **options)


def _connect(real: Function, database: Any, *args: Any, **options: Any) -> Any:
    """SQLite opens its own files, and makes one that is missing."""
    if not options.get("uri") and database not in ("", ":memory:"):
        found = _locate(database)
        database = found if _exists(found) else _locate(database, creating=True)
    return real(database, *args, **options)


def _leave_as_it_is(real: Function, path: Any, *args: Any, **options: Any) -> None:
    """Stand in for setting a file's mode or times, which the sandbox refuses. Copying does both."""
    os.stat(path)


def _truncate(real: Function, path: Any, length: int) -> None:
    """The sandbox lets only an open file be cut short."""
    with open(path, "r+b", closefd=not isinstance(path, int)) as file:
        file.truncate(length)


_STAND_INS: dict[str, Function] = {
    **dict.fromkeys(("stat", "listdir", "scandir", "access", "chdir"), _use),
    **dict.fromkeys(("remove", "unlink", "rmdir"), _use),
    **dict.fromkeys(("rename", "replace"), _rename),
    **dict.fromkeys(("chmod", "fchmod", "utime"), _leave_as_it_is),
    "lstat": _lstat,
    "mkdir": _mkdir,
    "open": _os_open,
    "truncate": _truncate,
}


def install(libraries: list[str], confined: bool) -> None:
    """Put the stand-ins in place, also where a library has kept a function under another name."""
    system = [*_SYSTEM.split(), sys.base_prefix, os.environ.get("SYSTEMROOT", sys.base_prefix)]
    folders = (*libraries, *map(os.path.realpath, libraries), *system)
    _state.libraries = tuple(folder.rstrip(os.sep) + os.sep for folder in folders)
    _state.confined = confined
    pairs = [(getattr(os, name), each) for name, each in _STAND_INS.items() if hasattr(os, name)]
    pairs.append((io.open, _open))
    with suppress(ImportError):
        import sqlite3

        pairs.append((sqlite3.connect, _connect))
    # Like the function that it replaces, a bound method does not become a method of a class.
    stand_ins = {id(real): MethodType(stand_in, real) for real, stand_in in pairs}
    classes = [c for each in (pathlib, glob) for c in vars(each).values() if isinstance(c, type)]
    for owner in (*sys.modules.values(), *classes):
        if owner is not _system and owner is not sys.modules["_io"]:
            for name, value in list(getattr(owner, "__dict__", {}).items()):
                function = value.__func__ if type(value) is staticmethod else value
                if id(function) in stand_ins:
                    setattr(owner, name, stand_ins[id(function)])
    vars(np.lib)["_datasource"]._file_openers._file_openers[None] = io.open
    for name in ("exists", "isfile", "isdir"):  # On Windows, these do not go through `os.stat`.
        setattr(os.path, name, getattr(sys.modules["genericpath"], name))

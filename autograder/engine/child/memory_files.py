"""The files that student code sees: those it was given, and those it writes, all in memory.

No level of the sandbox lets code write to disk, so the functions that Python and the libraries use
on files are replaced. This is a courtesy, not a guard: any other path goes to the real function.
"""

import errno
import genericpath
import glob
import io
import os
import pathlib
import posixpath
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .private_folders import reachable

QUOTA = 64 << 20
_HOME, _TEMPORARY = "/submission", "/temporary"
_OURS = (f"{_HOME}/", f"{_TEMPORARY}/")
_ABSOLUTE = re.compile(r"[/\\~]|[A-Za-z]:")
_OS_FUNCTIONS = "stat lstat listdir scandir mkdir rmdir remove unlink rename replace chdir getcwd"
_OS_FUNCTIONS += " chmod utime listxattr access"
_REAL = {name: getattr(os, name) for name in _OS_FUNCTIONS.split() if hasattr(os, name)}
_REAL.update(open=io.open, rmtree=shutil.rmtree)


@dataclass
class _File:
    """`source` names a given file that has not been fetched yet. A `lost` one passed the quota."""

    size: int = 0
    source: str = ""
    content: bytearray = field(default_factory=bytearray)
    written: int = 0
    lost: bool = False


class _Stream(io.RawIOBase):
    """An open file. Writing never fails, so that saving a large result costs an answer nothing."""

    def __init__(self, owner: "MemoryFiles", file: _File, name: Any, mode: str) -> None:
        self._owner, self._file, self.name, self.mode = owner, file, name, mode
        self._position = file.size if "a" in mode else 0

    def readable(self) -> bool:
        return True

    writable = seekable = readable

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self._position = max(offset + (0, self._position, self._file.size)[whence], 0)
        return self._position

    def readinto(self, buffer: Any, /) -> int:
        if self._file.lost:
            limit = f"Only {QUOTA >> 20} MB of what an answer writes can be read back"
            raise OSError(errno.ENOSPC, limit, self.name)
        part = self._file.content[self._position : self._position + len(buffer)]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)

    def write(self, data: Any, /) -> int:
        file, view = self._file, memoryview(data)
        start = file.size if "a" in self.mode else self._position
        self._position = start + view.nbytes
        self._owner.resize(file, max(file.size, self._position))
        if not file.lost:
            file.content[start : self._position] = view
        return view.nbytes

    def truncate(self, size: int | None = None, /) -> int:
        self._owner.resize(self._file, self._position if size is None else size)
        return self._file.size


class _Entry:
    """What `os.scandir` tells of one name."""

    def __init__(self, folder: str, name: str, status: os.stat_result) -> None:
        self.name, self.path = name, os.path.join(folder, name)  # noqa: PTH118 (it keeps "./")
        self.stat = lambda **_: status
        self.is_dir = lambda **_: stat.S_ISDIR(status.st_mode)
        self.is_file = lambda **_: stat.S_ISREG(status.st_mode)
        self.is_symlink = self.is_junction = lambda: False

    def __fspath__(self) -> str:
        return self.path


class _Listing(nullcontext[Any]):
    def __init__(self, entries: Iterator[_Entry]) -> None:
        super().__init__(self)
        self._entries = entries

    def __iter__(self) -> "_Listing":
        return self

    def __next__(self) -> _Entry:
        return next(self._entries)

    def close(self) -> None:
        pass


class MemoryFiles:
    """A tree of files under a made-up working folder. Its methods stand in for those of `os`."""

    def __init__(self) -> None:
        # scikit-learn reads this list of the loaded libraries, to limit their threads.
        self._files: dict[str, _File] = {"/proc/self/maps": _File()}
        self._folders = {_HOME, _TEMPORARY}
        self._here, self._written = _HOME, 0
        self._fetch: Callable[[str], bytes] = str.encode

    def give(self, sizes: dict[str, int], folder: str, fetch: Callable[[str], bytes]) -> None:
        """Add files, each of which is fetched when it is first opened, and go into `folder`."""
        self._fetch = fetch
        for path, size in sizes.items():
            self._put(self._key(path), _File(size, path))
        self._here = self._key(folder)
        self.mkdir(self._here)

    def resize(self, file: _File, size: int) -> None:
        growth, file.size = size - len(file.content), size
        file.lost |= self._written + growth > QUOTA
        del file.content[0 if file.lost else size :]
        file.content += bytes(0 if file.lost else max(growth, 0))
        written = 0 if file.lost else max(file.written + growth, 0)
        self._written, file.written = self._written + written - file.written, written

    def _key(self, path: Any) -> str:
        text = os.fsdecode(path).replace("\\", "/")
        return posixpath.normpath(
            posixpath.join("/" if _ABSOLUTE.match(text) else self._here, text)
        )

    def _put(self, key: str, file: _File) -> None:
        self._discard(key)
        self._files[key] = file
        self.mkdir(posixpath.dirname(key))

    def _discard(self, key: str) -> None:
        if old := self._files.pop(key, None):
            self._written, old.written = self._written - old.written, 0

    def _find(self, path: Any, real: str, *args: Any, **options: Any) -> tuple[str, Any]:
        """The key of what is at `path`; or else no key, and the result of the function `real`.

        A path from the student's own machine means the file here that it ends in.
        """
        if isinstance(path, int):
            return "", _REAL[real](path, *args, **options)
        key = self._key(path)
        if key in self._files or key in self._folders:
            return key, None
        if not _ABSOLUTE.match(os.fsdecode(path)) or key.startswith(_OURS):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))
        # An alias is itself a link, which `lstat` would report and `realpath` then fail to follow.
        way = path if real == "lstat" else reachable(path)
        try:
            return "", _REAL[real](way, *args, **options)
        except (FileNotFoundError, PermissionError):
            parts = key.split("/")
            for end in (self._key("/".join(parts[n:])) for n in range(1, len(parts))):
                if end in self._files or end in self._folders:
                    return end, None
            raise

    def holds(self, path: str) -> str:
        """The full path of a file or folder that is in memory, and else nothing."""
        key = self._key(path)
        return key if key in self._files or key in self._folders else ""

    def _inside(self, key: str) -> list[str]:
        return [other for other in (*self._folders, *self._files) if other.startswith(f"{key}/")]

    def open(self, file: Any, mode: str = "r", buffering: int = -1, *args: Any, **more: Any) -> Any:
        key = "" if isinstance(file, int) else self._key(file)
        if key and (set(mode) & set("wx") or ("a" in mode and key not in self._files)):
            self._put(key, _File())
        else:
            key, opened = self._find(file, "open", mode, buffering, *args, **more)
            if not key:
                return opened
        if key not in self._files:
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(file))
        found = self._files[key]
        if found.source:
            found.content, found.source = bytearray(self._fetch(found.source)), ""
        raw = _Stream(self, found, os.fspath(file), mode)
        kinds: Any = {"r": io.BufferedReader, "+": io.BufferedRandom}
        stream = kinds.get("+" if "+" in mode else mode.strip("bt"), io.BufferedWriter)(raw)
        if "b" in mode:
            return stream
        names = ("encoding", "errors", "newline")
        given = dict(zip(names, args, strict=False)) | {n: more[n] for n in names if n in more}
        text = io.TextIOWrapper(stream, line_buffering=buffering == 1, **given)
        vars(text)["mode"] = mode
        return text

    def stat(self, path: Any, *, real: str = "stat", **options: Any) -> Any:
        key, status = self._find(path, real, **options)
        if not key:
            return status
        file = self._files.get(key)
        mode, size = (stat.S_IFREG | 0o644, file.size) if file else (stat.S_IFDIR | 0o755, 0)
        times = {f"st_{kind}time{unit}": 0 for kind in "amc" for unit in ("", "_ns")}
        return os.stat_result((mode, hash(key) % 2**31, 0, 1, 0, 0, size, 0, 0, 0), times)

    def chmod(self, path: Any, *args: Any, **options: Any) -> None:
        self._find(path, "chmod", *args, **options)

    def utime(self, path: Any, *args: Any, **options: Any) -> None:
        self._find(path, "utime", *args, **options)

    def listxattr(self, path: Any, **options: Any) -> Any:
        return self._find(path, "listxattr", **options)[1] or []

    def access(self, path: Any, *args: Any, **options: Any) -> Any:
        return bool(self.holds(path)) or _REAL["access"](reachable(path), *args, **options)

    def lstat(self, path: Any, **options: Any) -> Any:
        return self.stat(path, real="lstat", **options)

    def listdir(self, path: Any = ".") -> Any:
        key, names = self._find(path, "listdir")
        if key in self._files:
            raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), os.fspath(path))
        return (
            sorted({p[len(key) + 1 :].split("/")[0] for p in self._inside(key)}) if key else names
        )

    def scandir(self, path: Any = ".") -> Any:
        key, entries = self._find(path, "scandir")
        if not key:
            return entries
        names = self.listdir(key)
        return _Listing(iter([_Entry(path, n, self.stat(f"{key}/{n}")) for n in names]))

    def mkdir(self, path: Any, *args: Any, **options: Any) -> None:
        key = self._key(path)
        self._folders.add(key)
        while key.startswith(_OURS):
            key = posixpath.dirname(key)
            self._folders.add(key)

    def _delete(self, path: Any, real: str, *args: Any, **options: Any) -> None:
        if key := self._find(path, real, *args, **options)[0]:
            for each in (key, *self._inside(key)):
                self._discard(each)
                self._folders.discard(each)

    def remove(self, path: Any, **options: Any) -> None:
        self._delete(path, "remove", **options)

    unlink = remove

    def rmdir(self, path: Any, **options: Any) -> None:
        self._delete(path, "rmdir", **options)

    def rmtree(self, path: Any, ignore_errors: bool = False, *args: Any, **options: Any) -> None:
        with suppress(OSError) if ignore_errors else nullcontext():
            self._delete(path, "rmtree", False, *args, **options)

    def rename(self, source: Any, target: Any) -> None:
        old, new = self._find(source, "replace", target)[0], self._key(target)
        for key in (old, *self._inside(old)) if old else ():
            if key in self._files:
                self._put(new + key[len(old) :], self._files.pop(key))
            else:
                self._folders.remove(key)
                self.mkdir(new + key[len(old) :])

    replace = rename

    def chdir(self, path: Any) -> None:
        self._here = self._find(path, "chdir")[0] or self._here

    def getcwd(self) -> str:
        return self._here

    def temporary_file(self, mode: str = "w+b", *args: Any, **options: Any) -> Any:
        name = f"{_TEMPORARY}/{os.urandom(8).hex()}{options.pop('suffix', None) or ''}"
        return self.open(name, mode, *args, **options)


files = MemoryFiles()


def install() -> None:
    """Replace the real functions, also where a library has kept one under another name."""
    stand_ins = {id(real): getattr(files, name) for name, real in _REAL.items()}
    classes = [c for m in (pathlib, glob) for c in vars(m).values() if isinstance(c, type)]
    untouched = (sys.modules[os.name], sys.modules["_io"])
    for owner in (*sys.modules.values(), *classes):
        names = {} if any(owner is each for each in untouched) else getattr(owner, "__dict__", {})
        for name, value in list(names.items()):
            function = value.__func__ if type(value) is staticmethod else value
            if id(function) in stand_ins:
                setattr(owner, name, stand_ins[id(function)])
    for name in ("exists", "isfile", "isdir"):  # On Windows, these do not go through `os.stat`.
        setattr(os.path, name, getattr(genericpath, name))
    vars(np.lib)["_datasource"]._file_openers._file_openers[None] = files.open
    vars(tempfile).update(
        tempdir=_TEMPORARY,
        TemporaryFile=files.temporary_file,
        NamedTemporaryFile=files.temporary_file,
    )

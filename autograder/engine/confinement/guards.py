"""The kernel's guards on Linux: Landlock, an unprivileged uid, seccomp and resource limits."""

import ctypes
import os
import resource
import signal
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall = _libc.prctl, _libc.syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_READ_FILE, _READ_DIR = 1 << 2, 1 << 3
_ALL_FILE_RIGHTS = (1 << 13) - 1  # those of the first Landlock ABI; seccomp covers the later ones
_SET_PDEATHSIG, _SET_DUMPABLE, _SET_SECCOMP, _SET_NO_NEW_PRIVS = 1, 4, 22, 38


def _call(function: object, *args: int | bytes) -> int:
    assert callable(function)
    result = int(function(*(ctypes.c_long(a) if isinstance(a, int) else a for a in args)))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def restrict_files(readable: Iterable[Path], listable: Iterable[Path], holes: list[Path]) -> None:
    """Let this process and its children read `readable` but for `holes`, and write nothing."""
    ruleset = _call(_syscall, _CREATE_RULESET, struct.pack("Q", _ALL_FILE_RIGHTS), 8, 0)
    rules = [(path, _READ_DIR) for path in listable]
    for root in readable:
        for path in _around(root.resolve(), holes):
            rules.append((path, _READ_FILE | _READ_DIR if path.is_dir() else _READ_FILE))
    for path, rights in rules:
        descriptor = os.open(path, os.O_PATH)
        _call(_syscall, _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
        os.close(descriptor)
    _call(_prctl, _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call(_syscall, _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _around(path: Path, holes: list[Path]) -> Iterator[Path]:
    """Cover `path` but for the holes inside it. A Landlock rule always takes in a whole tree."""
    name = str(path)
    inside = [hole for hole in holes if f"{hole}/".startswith(f"{name.rstrip('/')}/")]
    if not inside:
        if path.exists():
            yield path
    elif path not in inside:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _around(entry, inside)


def drop_root(uid: int) -> None:
    """Become `uid`, for good."""
    os.setgroups([])
    os.setresgid(uid, uid, uid)
    os.setresuid(uid, uid, uid)


def address_space(pid: int | str = "self") -> int:
    """The bytes that a process has mapped."""
    pages = Path(f"/proc/{pid}/statm").read_bytes().split()[0]
    return int(pages) * resource.getpagesize()


def limit_memory(pid: int, size: int) -> None:
    """Bound the address space of a process. Under seccomp, it cannot change that itself."""
    ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]  # a batch system may have set one
    size = size if ceiling == resource.RLIM_INFINITY else min(size, ceiling)
    resource.prlimit(pid, resource.RLIMIT_AS, (size, ceiling))


def limit_child(server: int, memory: int) -> None:
    """Bound this process's address space and files, and tie its life to that of `server`."""
    _call(_prctl, _SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    _call(_prctl, _SET_DUMPABLE, 0, 0, 0, 0)
    if os.getppid() != server:
        os._exit(1)
    limit_memory(0, memory)
    resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))


def filter_calls(program: bytes) -> None:
    """Install a compiled seccomp filter, for good."""
    address = ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
    _call(_prctl, _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call(_prctl, _SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, address), 0, 0)

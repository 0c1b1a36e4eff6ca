"""The kernel's guards on Linux, other than Landlock: user ids, mounts, seccomp and limits."""

import ctypes
import os
import resource
import signal
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .quota import Room
from .shared_folders import mounts

_libc = ctypes.CDLL(None, use_errno=True)
_prctl = _libc.prctl
_syscall = _libc.syscall

_SET_PDEATHSIG = 1
_SET_DUMPABLE = 4
_SET_SECCOMP = 22
_SET_NO_NEW_PRIVS = 38
_NEW_MOUNTS = 0x20000
_READ_ONLY = 1
_REMOUNT = 1 << 5
_BIND = 1 << 12
_RECURSIVE = 1 << 14
_PRIVATE = 1 << 18
_KEPT_OPTIONS = {"nosuid": 2, "nodev": 4, "noexec": 8}


def _call(function: Callable[..., int], *args: int | bytes) -> int:
    result = function(*(ctypes.c_long(each) if isinstance(each, int) else each for each in args))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def system_call(number: int, *args: int | bytes) -> int:
    return _call(_syscall, number, *args)


def forgo_privileges() -> None:
    """Promise never to gain a privilege, which Landlock and seccomp both ask for."""
    _call(_prctl, _SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def make_read_only(but: Path) -> None:
    """Give this process a view of its own, in which only the folder `but` can be written to.

    Root may lack the right to, as in a container. The self-test finds whatever is left writable.
    """
    scratch = os.fsencode(but)
    with suppress(OSError):
        _call(_libc.unshare, _NEW_MOUNTS)
        _call(_libc.mount, 0, b"/", 0, _RECURSIVE | _PRIVATE, 0)
        others = mounts()
        _call(_libc.mount, scratch, scratch, 0, _BIND, 0)
        for mount in others:
            kept = sum(_KEPT_OPTIONS.get(option, 0) for option in mount.options)
            flags = _REMOUNT | _BIND | _READ_ONLY | kept
            with suppress(OSError):
                _call(_libc.mount, 0, os.fsencode(mount.point), 0, flags, 0)


def drop_root(uid: int) -> None:
    """Become `uid`, for good."""
    os.setgroups([])
    os.setresgid(uid, uid, uid)
    os.setresuid(uid, uid, uid)


@contextmanager
def as_user(uid: int) -> Iterator[None]:
    """Be a child's user for a moment. In a container, root may not set another user's limits."""
    before = os.getresuid(), os.getresgid()
    os.setresgid(uid, uid, -1)
    os.setresuid(uid, uid, -1)
    try:
        yield
    finally:
        os.setresuid(*before[0])
        os.setresgid(*before[1])


@contextmanager
def reading_as(uid: int) -> Iterator[None]:
    """Let this thread alone open files as a child's user, who may see the child's /proc."""
    gid_before = _libc.setfsgid(uid)
    uid_before = _libc.setfsuid(uid)
    try:
        yield
    finally:
        _libc.setfsuid(uid_before)
        _libc.setfsgid(gid_before)


def address_space(pid: int | str = "self") -> int:
    """Return the bytes that a process has mapped."""
    pages = Path(f"/proc/{pid}/statm").read_bytes().split()[0]
    return int(pages) * resource.getpagesize()


def limit_memory(pid: int, size: int) -> None:
    """Bound the address space of a process. Under seccomp, it cannot change that itself."""
    ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
    resource.prlimit(pid, resource.RLIMIT_AS, (_within(size, ceiling), ceiling))


def limit_child(server: int, memory: int, largest_file: int = 0) -> None:
    """Bound this process's memory and files, and tie its life to that of `server`."""
    _call(_prctl, _SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != server:
        os._exit(1)
    # Only so can the grader see the files that are open, and count them against the quota.
    _call(_prctl, _SET_DUMPABLE, 1, 0, 0, 0)
    limit_memory(0, memory)
    limits = {
        resource.RLIMIT_CORE: 1,  # Unlike 0, this also stops a dump that is piped to a program.
        resource.RLIMIT_FSIZE: largest_file or Room().size,
        resource.RLIMIT_NOFILE: 128,
    }
    for kind, wanted in limits.items():
        limit = _within(wanted, resource.getrlimit(kind)[1])
        resource.setrlimit(kind, (limit, limit))


def _within(limit: int, ceiling: int) -> int:
    """A batch system may have set a ceiling of its own."""
    return limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)


def filter_calls(program: bytes) -> None:
    """Install a compiled seccomp filter, for good."""
    address = ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
    forgo_privileges()
    _call(_prctl, _SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, address), 0, 0)

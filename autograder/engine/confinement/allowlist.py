"""What confined code may do: the system calls that it may make and the files that it may read."""

import errno
import importlib.util
import os
import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

# Computing, reading, sleeping and threads. Nothing here signals, connects or executes.
_ALLOWED = """
    read readv pread64 write writev lseek close fstat stat lstat newfstatat statx access faccessat
    faccessat2 readlink readlinkat getdents64 getcwd mmap munmap mremap mprotect madvise brk
    futex set_robust_list rseq sched_yield sched_getaffinity getcpu rt_sigaction rt_sigprocmask
    rt_sigreturn sigaltstack restart_syscall setitimer getitimer clock_gettime clock_getres
    gettimeofday time times getrusage nanosleep clock_nanosleep pause select pselect6 poll ppoll
    getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
"""
# Landlock or the child's own user keeps these inside its folder. Landlock does not guard a file's
# mode, owner, times or attributes, nor in every version `truncate`, so those calls are not here.
_ON_FILES = """
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat
    chdir fchdir umask ftruncate pwrite64 preadv pwritev dup dup2 dup3 statfs fstatfs
"""
# Calls that are answered and not made. Nothing is kept after a child, so it need not wait for the
# disk; and it is the only user of its files, so a lock could only signal to another child.
_ANSWERED = {
    0: "fsync fdatasync msync fadvise64 flock",
    errno.EOPNOTSUPP: "fallocate listxattr llistxattr flistxattr",
    errno.ENOTTY: "ioctl",
    # A filter cannot see clone3's flags. This answer makes the C library fall back to clone.
    errno.ENOSYS: "clone3",
}
_THREAD = 0x10400  # CLONE_THREAD, and CLONE_FILES so that the grader sees all open files at once
# F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_GETLK and F_DUPFD_CLOEXEC. Others can send a signal.
_HARMLESS_FCNTL = (0, 1, 2, 3, 5, 1030)
_LOCKING_FCNTL = (6, 7)  # F_SETLK and F_SETLKW
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom"),
    *("/usr/share/fonts", "/usr/share/zoneinfo"),
)


FOR_NOTEBOOKS = (
    *("/usr/share", f"{sys.base_prefix}/share", "/etc/localtime", "/proc/cpuinfo", "/proc/meminfo"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu"),
)
"""What installed libraries look up: time zones, fonts, word lists and the size of the machine."""


def seccomp_program(with_files: bool = True) -> bytes:
    """Compile the allowlist once, so that a child only has to install it.

    Unless it is `with_files`, a child can use only the files that it has open already.
    """
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(action: object, name: str, *conditions: object) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name, *conditions)

    allow = partial(add, seccomp.ALLOW)
    for name in (_ALLOWED + (_ON_FILES if with_files else "")).split():
        allow(name)
    for code, names in _ANSWERED.items():
        for name in names.split():
            add(seccomp.ERRNO(code), name)
    for name, flags in (("open", 1), ("openat", 2)) if with_files else ():
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, os.O_WRONLY))
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, os.O_RDWR))
        # Linux also truncates a file that is opened only for reading.
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _THREAD, _THREAD))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    for command in _HARMLESS_FCNTL:
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for command in _LOCKING_FCNTL:
        add(seccomp.ERRNO(0), "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def package_paths(packages: Iterable[str]) -> list[Path]:
    """The files of `packages`, and of the third-party packages that importing them brought in."""
    loaded = {name.partition(".")[0] for name in sys.modules}
    names = {*packages, *loaded} - sys.stdlib_module_names - {"__main__", __name__.split(".")[0]}
    paths: list[Path] = []
    for name in sorted(names):
        try:
            spec = importlib.util.find_spec(name)
        except (ImportError, ValueError):
            continue
        if spec and spec.submodule_search_locations:
            paths += map(Path, spec.submodule_search_locations)
        elif spec and spec.has_location and spec.origin:
            paths.append(Path(spec.origin))
    return paths


def installed_folders() -> list[Path]:
    """The folders of the import path that pip installs into."""
    return [path for path in map(Path, sys.path) if path.name in ("site-packages", "dist-packages")]


def import_folders(packages: list[Path], more: list[Path]) -> list[str]:
    """The part of the import path that holds the standard library or `packages`, and `more`."""
    homes = {*more, *(path.parent for path in packages)}
    standard = Path(sysconfig.get_path("stdlib"))
    return [
        folder
        for folder in dict.fromkeys(sys.path)
        if Path(folder).is_dir()
        and (Path(folder) in {standard, *homes} or Path(folder).name in ("lib-dynload", "DLLs"))
    ]


def readable_paths(packages: list[Path]) -> tuple[list[Path], list[Path]]:
    """The trees that Python and `packages` need, and the package folders to cut out of them."""
    standard = Path(sysconfig.get_path("stdlib"))
    # Not every parent: some of scipy's extensions register themselves under top-level names.
    homes = {path.parent for path in packages} & set(map(Path, sys.path))
    homes -= {standard, standard / "lib-dynload"}
    bundled_libraries = [folder for home in homes for folder in home.glob("*.libs")]
    roots = [*map(Path, _SYSTEM), standard.parent, *packages, *bundled_libraries]
    holes = [*homes, standard / "site-packages", Path("/usr/lib/python3/dist-packages")]
    return roots, holes

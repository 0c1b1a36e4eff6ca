"""The places that every user may write to, such as /tmp. The `uid` level must have none.

That level cannot filter by path. So root makes every mount read-only for the children where it
may, and the level is refused while any such place is left.
"""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..temporary import is_passable

# What is written to one of these is no file, and is not kept.
_KERNEL_FILE_SYSTEMS = {"proc", "sysfs", "devpts", "cgroup", "cgroup2", "selinuxfs", "securityfs"}


@dataclass(frozen=True)
class Mount:
    point: str
    options: list[str]  # such as rw and nosuid
    file_system: str


def mounts(pid: int | str = "self") -> list[Mount]:
    """List the mounts as one process sees them. Of several at one point, only the top counts."""
    found = {"/": Mount("/", ["rw"], "")}  # The root of a chroot is not listed.
    for line in Path(f"/proc/{pid}/mountinfo").read_bytes().splitlines():
        fields = os.fsdecode(line).split(" ")
        point = re.sub(r"\\(\d{3})", lambda code: chr(int(code[1], 8)), fields[4])
        found[point] = Mount(point, fields[5].split(","), fields[fields.index("-") + 1])
    return list(found.values())


def open_to_all(pid: int | str = "self") -> Iterator[str]:
    """Yield the files and folders that any user could write to with a process's view of them."""
    everything = mounts(pid)
    points = {mount.point for mount in everything}
    paths = []
    for mount in everything:
        if "rw" in mount.options and mount.file_system not in _KERNEL_FILE_SYSTEMS:
            with suppress(OSError):
                if is_passable(Path(mount.point).parent):
                    paths.append(mount.point)
    for path in paths:  # Breadth first, so that /tmp is found at once.
        with suppress(OSError):
            mode = os.lstat(path).st_mode
            can_enter = stat.S_ISDIR(mode) and mode & stat.S_IXOTH
            if mode & stat.S_IWOTH and (can_enter or stat.S_ISREG(mode)):
                yield path
            if can_enter:
                with os.scandir(path) as entries:
                    paths += [entry.path for entry in entries if entry.path not in points]


def close_all() -> None:
    """Take every such place away from other users. This is for a container that only grades."""
    for path in map(Path, open_to_all()):
        with suppress(OSError):  # The self-test names what is left.
            path.chmod(path.stat().st_mode & ~stat.S_IWOTH)

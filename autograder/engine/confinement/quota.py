"""How much a child may keep in its folder. The child and the grader both measure it."""

import os
import stat
from dataclasses import dataclass

MEGABYTES = 256
FILES = 10_000

FULL = "FolderFull"
"""The kind of failure of code that has passed the quota."""

EXCEEDED = f"wrote more than the limit of {MEGABYTES} MB or {FILES:,} files"
"""What a message says that such code did."""


@dataclass(frozen=True)
class Room:
    """What a folder may hold: the quota, on top of the files that were put there for the code."""

    size: int = MEGABYTES << 20
    files: int = FILES


def is_full(folder: str, room: Room) -> bool:
    """Tell whether the files and folders below `folder` take all of `room`.

    A folder that cannot be measured, as one that is hundreds deep, counts as full.
    """
    size = 0
    files = 0
    folders = [folder]
    for each in folders:
        try:
            with os.scandir(each) as entries:
                for entry in entries:
                    status = _status(entry)
                    files += 1
                    if status and stat.S_ISDIR(status.st_mode):
                        folders.append(entry.path)
                    elif status:
                        size += status.st_size
                    if files > room.files:
                        return True
        except (FileNotFoundError, NotADirectoryError):
            continue  # The code has just removed it.
        except OSError:
            return True
    return size >= room.size


def _status(entry: "os.DirEntry[str]") -> os.stat_result | None:
    try:
        return entry.stat(follow_symlinks=False)
    except FileNotFoundError:
        return None

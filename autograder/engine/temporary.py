"""Temporary folders that do not outlive their process for long, even after `kill -9`."""

import os
import sys
import tempfile
from contextlib import suppress
from os import urandom  # Bound now, since `seeding.capture` makes `os.urandom` follow a seed.
from pathlib import Path
from typing import IO

_PREFIX = "ltgrade-"
_LOCK = ".in-use"


def random_name() -> str:
    return urandom(8).hex()


class TemporaryFolder:
    """A new folder. If this process ends before it calls `remove`, the next `sweep` does that.

    Only its owner can list it. Other users can pass through one that is `passable`.
    """

    def __init__(self, passable: bool = False) -> None:
        sweep()
        places = (place for place in _places() if not passable or is_passable(place))
        self.path = next(places, _places()[0]) / f"{_PREFIX}{random_name()}"
        self.path.mkdir(0o700)
        if passable:
            self.path.chmod(0o711)
        self._lock = (self.path / _LOCK).open("wb", buffering=0)
        _take(self._lock)
        self._lock.write(b"!")  # An empty lock is one that is about to be taken.

    def remove(self) -> None:
        self._lock.close()
        _remove_with_lock(self.path)


def _places() -> list[Path]:
    """The usual place, and for root also /tmp, since root's usual one may be private."""
    is_root = sys.platform == "linux" and os.geteuid() == 0
    return [Path(place).resolve() for place in (tempfile.gettempdir(), *["/tmp"] * is_root)]


def is_passable(folder: Path) -> bool:
    """Tell whether every user can enter a folder."""
    return all(each.stat().st_mode & 1 for each in (folder, *folder.parents))


def sweep() -> None:
    """Remove this user's temporary folders whose process has died."""
    for lock in {lock for place in _places() for lock in _locks_in(place)}:
        with suppress(OSError):  # It is in use, or another sweep was first.
            if sys.platform == "win32":
                lock.unlink()  # Windows refuses this while the file is open.
                _remove_with_lock(lock.parent)
            else:
                with lock.open("r+b") as file:
                    _take(file)
                    _remove_with_lock(lock.parent)


def _locks_in(place: Path) -> list[Path]:
    locks = []
    for folder in place.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            is_ours = sys.platform == "win32" or folder.lstat().st_uid == os.geteuid()
            if is_ours and (folder / _LOCK).stat().st_size:
                locks.append(folder / _LOCK)
    return locks


def _take(lock: IO[bytes]) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_with_lock(folder: Path) -> None:
    """The lock goes last, so that a later sweep finishes whatever this leaves."""
    with suppress(OSError):
        for entry in list(folder.iterdir()):
            if entry.name != _LOCK:
                remove_tree(entry)
        (folder / _LOCK).unlink(missing_ok=True)
        folder.rmdir()


def remove_tree(top: Path) -> None:
    """Remove a folder that untrusted code has filled, once that code has ended.

    `shutil.rmtree` fails on a folder that was made without permissions, and on a very deep tree.
    So each inner folder is opened up and moved to the top before it is emptied.
    """
    folders = [top]
    for folder in folders:
        with os.scandir(folder) as listing:
            entries = list(listing)
        for entry in entries:
            path = Path(entry.path)
            if not entry.is_dir(follow_symlinks=False):
                path.unlink()
                continue
            path.chmod(0o700)
            folders.append(path if folder == top else path.rename(top / random_name()))
    for folder in reversed(folders):
        folder.rmdir()

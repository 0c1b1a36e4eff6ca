"""One child's own folder, from the trusted side: filling it, measuring it and removing it."""

import errno
import os
import shutil
import socket
import stat
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from ...files import Files
from ..confinement.quota import Room, is_full
from ..temporary import random_name, remove_tree
from ..wire.forks import TEMPORARY, WORK

_USERS = range(40000, 60000)
_TRIES = 100
_LEAST_FREE_BYTES = 1 << 20
# The size of a removed file that is only mapped into memory cannot be read.
_MAPPED_FILE_BYTES = Room().size // 4


class Scratch:
    """A new folder below `parent`. With `own_user`, it belongs to a `uid` that nobody else has."""

    def __init__(self, parent: Path, own_user: bool) -> None:
        self.path = parent / random_name()
        self.room = Room()
        self._claims = ExitStack()
        self.uid = self._claim_user() if own_user else 0
        self._make_folder(self.path)
        self._make_folder(self.path / WORK)
        self._make_folder(self.path / TEMPORARY)

    def _claim_user(self) -> int:
        """Choose an id that no account has. A socket's name holds it against other graders."""
        import pwd

        claim = self._claims.enter_context(socket.socket(socket.AF_UNIX))
        for _ in range(_TRIES):
            uid = _USERS[int(random_name(), 16) % len(_USERS)]
            with suppress(KeyError):
                pwd.getpwuid(uid)
                continue
            with suppress(OSError):
                claim.bind(f"\0ltgrade-user-{uid}")
                return uid
        raise OSError(errno.EUSERS, f"no user id from {_USERS[0]} to {_USERS[-1]} is free")

    def _make_folder(self, folder: Path) -> None:
        folder.mkdir(0o700)
        self._hand_over(folder, 0)

    def _hand_over(self, path: Path, size: int) -> None:
        """Make a new file or folder the child's, without charging it to the quota."""
        if self.uid:
            os.chown(path, self.uid, self.uid)
        self.room = Room(self.room.size + size, self.room.files + 1)

    def fill(self, files: Files, folder: str) -> None:
        """Write `files`, before any student code has run, and make the `folder` that it runs in.

        The later of two paths wins where they clash. One that no file can have is left out.
        """
        work = self.path / WORK
        for name, content in reversed([*files.items(), (f"{folder}/.", None)]):
            path = Path(os.path.normpath(work / name.lstrip("/")))
            try:
                if path.is_relative_to(work):
                    self._put(path, content)
            except ValueError:
                continue
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise

    def _put(self, path: Path, content: bytes | None) -> None:
        """Write a new file or, with no `content`, make a folder."""
        if not path.parent.is_dir():
            self._put(path.parent, None)
        if content is None:
            self._make_folder(path)
            return
        with path.open("xb") as file:
            file.write(content)
        self._hand_over(path, len(content))

    def is_full(self, pid: int, thorough: bool) -> bool:
        """Tell whether the child `pid` has passed its quota. Files that it has removed count too.

        Only a `thorough` look finds those that it holds by a mapping alone.
        """
        removed = 0
        if Path(f"/proc/{pid}").exists():
            from ..confinement.guards import reading_as

            with reading_as(self.uid) if self.uid else nullcontext(), suppress(OSError):
                removed = self._removed_bytes(pid, thorough)
        return is_full(str(self.path), replace(self.room, size=self.room.size - removed))

    def _removed_bytes(self, pid: int, thorough: bool) -> int:
        """Add up the files that have no name any more, and stay on disk while they are in use."""
        # Threads share their files, but /proc shows none for a thread that has ended.
        threads = Path(f"/proc/{pid}/task").iterdir()
        thread = next((each for each in threads if any((each / "fd").iterdir())), None)
        if thread is None:
            return 0
        sizes = {}
        if thorough:
            for line in (thread / "maps").read_bytes().splitlines():
                if line.endswith(b" (deleted)") and os.fsencode(self.path.name) in line:
                    sizes[int(line.split()[4])] = _MAPPED_FILE_BYTES
        with os.scandir(thread / "fd") as descriptors:
            for descriptor in descriptors:
                with suppress(FileNotFoundError):
                    status = descriptor.stat()
                    if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                        sizes[status.st_ino] = status.st_size
        return sum(sizes.values())

    def disk_is_full(self) -> bool:
        return shutil.disk_usage(self.path.parent).free < _LEAST_FREE_BYTES

    def remove(self) -> None:
        """Remove the folder, once its child has ended. Only then is its user free again."""
        with self._claims, suppress(OSError):  # What is left goes with the sandbox's own folder.
            remove_tree(self.path)

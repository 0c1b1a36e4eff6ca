"""The gate's record of the runs that found nothing wrong.

Each is a file of its own, so two commands at once need no lock. Nothing depends on the record:
what is missing, damaged or cannot be written is run again.
"""

import hmac
import json
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from .. import Course
from ..course import CACHE

_KEPT_SECONDS = 30 * 24 * 3600  # since it was last used


def cache_folder(course: Course, fallback_dir: Path | None = None) -> Path | None:
    """Return where a course keeps its runs, which is beside its secret."""
    folder = fallback_dir if course.installed else course.root
    return folder and folder / CACHE


class Cache:
    """Values that JSON can hold, each under a key that JSON can hold.

    Only who has the `secret` can tell what a file is for, or write one that counts. A `fresh`
    cache gives nothing, and drops each value that it is asked for.
    """

    def __init__(self, folder: Path | None, secret: bytes, fresh: bool = False) -> None:
        self._folder = folder
        self._fresh = fresh
        self._secret = secret

    def get(self, key: object) -> Any:
        """Return the value, or None."""
        if self._folder:
            path = self._folder / self._name(key)
            with suppress(OSError):
                if self._fresh:
                    path.unlink()
                seal, _, content = path.read_bytes().partition(b"\n")
                if seal == self._seal(path.name, content):
                    os.utime(path)
                    return json.loads(content)
        return None

    def put(self, key: object, value: object) -> None:
        if not self._folder:
            return
        name = self._name(key)
        content = json.dumps(value).encode()
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            if not _holds(self._folder / ".gitignore", b"*\n"):
                self._write(self._folder / ".gitignore", b"*\n")
            self._write(self._folder / name, self._seal(name, content) + b"\n" + content)

    def prune(self) -> None:
        """Delete the records that have long been of no use."""
        oldest = time.time() - _KEPT_SECONDS
        with suppress(OSError):
            for path in self._folder.glob("run-*") if self._folder else ():
                if path.stat().st_mtime < oldest:
                    path.unlink(missing_ok=True)

    def _write(self, path: Path, content: bytes) -> None:
        handle, draft = tempfile.mkstemp(prefix="run-", dir=path.parent)  # mode 600
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        Path(draft).replace(path)

    def _name(self, key: object) -> str:
        return f"run-{self._seal('', json.dumps(key).encode()).decode()}"

    def _seal(self, name: str, content: bytes) -> bytes:
        message = b"the gate's cache\0%s\0%s" % (name.encode(), content)
        return hmac.digest(self._secret, message, "sha256").hex().encode()


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content

"""Looking for somebody in a file, and in any files that are packed inside it."""

import hashlib
import io
import tarfile
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from ....gradebook.erasure.traces import Traces
from ....intake.archives import BROKEN

_PIECE = 1 << 22
_OVERLAP = 1000
_LARGEST_INSIDE = 100_000_000
_DEEPEST = 3
_TARS = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_NO_TEXT = (".jpg", ".jpeg", ".png", ".heic", ".gif", ".npy", ".npz", ".pyc", ".woff2")


@dataclass(frozen=True)
class Search:
    """What marks a file as holding something of one person's."""

    in_text: Traces
    in_names: Traces
    digests: Collection[str] = ()  # of their own files

    def finds(self, path: Path, name: str) -> bool:
        """Tell whether a file has them. `name` is as much of its path as may name somebody."""
        try:
            with path.open("rb") as file:
                return self._finds(name, file, depth=0)
        except OSError:  # It is gone, or is not for this user to read.
            return self.in_names.are_in(name)

    def _finds(self, name: str, file: IO[bytes], depth: int) -> bool:
        if self.in_names.are_in(name):
            return True
        with suppress(*BROKEN):
            if depth < _DEEPEST and (unpack := _unpacker(name, file)):
                return any(self._finds(*each, depth + 1) for each in unpack(file))
        file.seek(0)
        has_text = PurePosixPath(name).suffix.lower() not in _NO_TEXT
        hashed = hashlib.sha256()
        last = b""
        while piece := file.read(_PIECE):
            hashed.update(piece)
            # Without its zeros, UTF-16 reads as the Latin letters that it has.
            text = (last + piece).replace(b"\0", b"").decode(errors="replace") if has_text else ""
            if self.in_text.are_in(text):
                return True
            last = piece[-_OVERLAP:]
        return bool(last) and hashed.hexdigest() in self.digests


_Inside = Iterator[tuple[str, IO[bytes]]]


def _unpacker(name: str, file: IO[bytes]) -> Callable[[IO[bytes]], _Inside] | None:
    is_zip = file.read(4) == b"PK\3\4"  # So is a workbook.
    file.seek(0)
    return _in_zip if is_zip else _in_tar if name.lower().endswith(_TARS) else None


def _in_zip(file: IO[bytes]) -> _Inside:
    with zipfile.ZipFile(file) as archive:
        # The names come first, since they mostly tell, and cost nothing to read.
        yield from ((name, io.BytesIO()) for name in archive.namelist())
        for entry in archive.infolist():
            with archive.open(entry) as packed:
                yield entry.filename, io.BytesIO(packed.read(_LARGEST_INSIDE))


def _in_tar(file: IO[bytes]) -> _Inside:
    with tarfile.open(fileobj=file) as archive:
        for entry in archive:
            if entry.isfile() and (packed := archive.extractfile(entry)):
                yield entry.name, io.BytesIO(packed.read(_LARGEST_INSIDE))

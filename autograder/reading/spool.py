"""Messages to and from the reader: JSON, with the bytes of files kept beside it on disk."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

PIECE_BYTES = 2_000_000


@dataclass(frozen=True)
class Spooled:
    """The contents of a file, which lie in part of another and need not be in memory at once."""

    path: Path
    start: int
    size: int

    def pieces(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            file.seek(self.start)
            for done in range(0, self.size, PIECE_BYTES):
                yield file.read(min(PIECE_BYTES, self.size - done))


Content = bytes | Spooled
Outgoing = bytes | Iterator[bytes]
"""A file to send, whole or a piece at a time."""


def pieces(content: Content) -> Iterator[bytes]:
    if isinstance(content, Spooled):
        return content.pieces()
    starts = range(0, len(content), PIECE_BYTES)
    return (content[start : start + PIECE_BYTES] for start in starts)


def size_of(content: Content) -> int:
    return content.size if isinstance(content, Spooled) else len(content)


def dump(message: Any, spool: IO[bytes]) -> str:
    """Write each file in `message` to the spool, and return JSON that says where they lie."""

    def put_aside(content: Outgoing) -> dict[str, list[int]]:
        start = spool.tell()
        spool.writelines([content] if isinstance(content, bytes) else content)
        return {"/spooled": [start, spool.tell() - start]}  # No file's path starts with a slash.

    text = json.dumps(message, default=put_aside)
    spool.flush()
    return text


def load(text: str, spool: Path | IO[bytes]) -> Any:
    """Undo `dump`. An open spool gives bytes, and a path gives Spooled contents."""

    def fetch(found: dict[str, Any]) -> Any:
        if "/spooled" not in found:
            return found
        start, size = map(int, found["/spooled"])
        if isinstance(spool, Path):
            return Spooled(spool, start, size)
        spool.seek(start)
        return spool.read(size)

    return json.loads(text, object_hook=fetch)

"""Carry frames between two processes: each is its two sizes, its JSON and its array bytes."""

import os
import struct

from .frames import MAX_BYTES, MAX_TEXT, Frame, WireError

_SIZES = struct.Struct("<II")


class Channel:
    """Frames over two blocking file descriptors. EOFError means that the other side is gone."""

    def __init__(self, reader: int, writer: int) -> None:
        self._reader = reader
        self._writer = writer
        self._ahead = b""

    def send(self, frame: Frame) -> None:
        text, buffers = frame
        data = memoryview(_SIZES.pack(len(text), len(buffers)) + text + buffers)
        try:
            while data:
                data = data[os.write(self._writer, data) :]
        except OSError as error:
            raise EOFError from error

    def receive(self) -> Frame:
        data = self._read_on(self._ahead, _SIZES.size)
        text, buffers = _SIZES.unpack_from(data)
        if text > MAX_TEXT or buffers > MAX_BYTES:
            raise WireError("the frame is too large")
        middle = _SIZES.size + text
        end = middle + buffers
        if len(data) < end:
            data = self._read_on(data, end)
        self._ahead = data[end:]
        return Frame(data[_SIZES.size : middle], data[middle:end])

    def _read_on(self, start: bytes, size: int) -> bytes:
        """`start` and what follows it: at least `size` bytes in all."""
        parts = [start]
        have = len(start)
        while have < size:
            try:
                part = os.read(self._reader, max(min(size - have, 1 << 20), 1 << 16))
            except OSError as error:
                raise EOFError from error
            if not part:
                raise EOFError
            parts.append(part)
            have += len(part)
        return b"".join(parts)

"""Watch a pipe on Windows, where no signal interrupts a read and none tells of a parent's end."""

import sys
import time
from typing import IO

_POLL_SECONDS = 0.01


def wait_for_data(pipe: IO[bytes]) -> None:
    """Return once a read would not block. Unlike a read, this gives way to Ctrl-C."""
    while _waiting(pipe) == 0:
        time.sleep(_POLL_SECONDS)


def is_abandoned(pipe: IO[bytes]) -> bool:
    """Tell whether the writer has closed its end or has died. Elsewhere this is never so."""
    return sys.platform == "win32" and _waiting(pipe) is None


def _waiting(pipe: IO[bytes]) -> int | None:
    """Count the bytes that can be read. None means that no more will come, or not Windows."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        try:
            return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]
        except (OSError, ValueError):
            return None
    return None

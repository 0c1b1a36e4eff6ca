"""How many connections the site can take without running out of open files."""

import os
import sys
from contextlib import suppress

from ..errors import UserError

_MOST_CONNECTIONS = 800
_FEWEST_CONNECTIONS = 20
# A connection's socket, and the temporary file that holds a large request or response.
_PER_CONNECTION = 2
# The pages that are being made, each with its gradebook, its form's files and a reader.
_FOR_PAGES = 256
# The pipes and logs of one core's workers, in all the lanes.
_PER_JOB = 24


def make_room(jobs: int | None) -> int:
    """Raise the limit on open files as far as is needed and allowed.

    Return how many connections fit under it. Any further ones wait in the kernel's queue.
    """
    if sys.platform == "win32":
        return _MOST_CONNECTIONS
    import resource

    reserved = _FOR_PAGES + _PER_JOB * (jobs or os.cpu_count() or 1)
    wanted = reserved + _PER_CONNECTION * _MOST_CONNECTIONS
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft, hard = (wanted if each == resource.RLIM_INFINITY else each for each in limits)
    if soft < wanted:
        with suppress(ValueError, OSError):  # macOS has a ceiling below its hard limit.
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard), limits[1]))
            soft = min(wanted, hard)
    if soft < _FOR_PAGES + _PER_CONNECTION * _FEWEST_CONNECTIONS:
        raise UserError(
            f"The site may open only {soft} files, which is too few. "
            f"Allow it {wanted}, with `ulimit -n` or systemd's LimitNOFILE."
        )
    return min(_MOST_CONNECTIONS, max(_FEWEST_CONNECTIONS, (soft - reserved) // _PER_CONNECTION))

"""Enforce the limits on time and files from outside the child, whatever the child does.

The time limit counts the child's CPU time, plus the time that it sleeps while the grader waits for
it. Time spent queueing for a core does not count, since a run of low priority may queue for long.
A distant backstop ends any other wait.
"""

import contextlib
import math
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from ..confinement.quota import FULL
from .processes import Child, SandboxFault

_TICK = 0.1
# How long `stop` waits for a look at the children to end.
_LAST_LOOK = 3.0
# The child's own timer goes first, since it can tell which line was running.
_GRACE = 0.5
# Where CPU time cannot be read, this much of the time on the clock counts.
_CLOCK_SHARE = 1 / 3


class Overran(SandboxFault):
    """A student's code has used up the patience of this grading, which gives no result."""


class Watch:
    """The time limit of one test or one load.

    `waiting` numbers the grader's current wait, and 0 is none. Once the child has been killed,
    `expired` is the kind of its CallFailed.
    """

    def __init__(self, child: Child, seconds: float) -> None:
        self._child = child
        self._seconds = seconds
        self._limit = seconds
        self.waiting = 0
        self.expired = ""
        self.deadline = math.inf
        self.used = 0.0
        self._waited = 0.0
        self._last: tuple[int, float] | None = None  # `waiting` and the CPU time, a tick ago

    def lap(self, seconds: float) -> None:
        """Allow only `seconds` from now on, within the whole limit."""
        self._limit = min(self._seconds, self.used + seconds)

    def tick(self) -> None:
        waiting = self.waiting
        pid = self._child.pid
        state = _state(Path(f"/proc/{pid}"))
        is_runnable = state is not None and state[0] == "R"
        self._waited += _TICK if waiting and not is_runnable else 0
        if state:
            if self._last:
                spent = state[1] - self._last[1]
                idle = waiting and waiting == self._last[0] and _is_asleep(pid)
                self.used += max(spent, _TICK) if idle else spent
            self._last = waiting, state[1]
        else:
            self.used = self._waited * _CLOCK_SHARE
        if self.used > self._limit + _GRACE or self._waited > 60 + 30 * self._seconds:
            self.kill("OutOfTime")
        elif time.monotonic() > self.deadline:
            self.kill("Deadline")
        elif self._child.scratch.is_full(pid, thorough=True):
            self.kill(FULL)

    def kill(self, kind: str) -> None:
        if not self.expired:
            self.expired = kind
            with contextlib.suppress(OSError):
                self._child.kill()


def _state(folder: Path) -> tuple[str, float] | None:
    """The state letter and CPU time of a process or thread; None where there is no /proc."""
    try:
        fields = (folder / "stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return None
    return fields[0].decode(), (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _is_asleep(pid: int) -> bool:
    """Whether no thread could run. To wait for one's own thread, which queues, is not to sleep."""
    try:
        states = [_state(thread) for thread in Path(f"/proc/{pid}/task").iterdir()]
    except OSError:
        return True
    return all(state is None or state[0] in "SZ" for state in states)


def ends_by_itself(pid: int) -> bool:
    """Whether a process that has closed its channel is dead within a moment."""
    for _ in range(100):
        if (state := _state(Path(f"/proc/{pid}"))) is None or state[0] == "Z":
            return True
        time.sleep(0.005)
    return False


class Watchdog:
    """One thread that minds the current Watch of each child.

    Where the whole grading has a `deadline` on the monotonic clock, no watch may take more than
    `share` of the time that is left, so that some always remains for the other exercises.
    `patience` is how many more seconds the watches may count together, and `spent` is how many they
    have counted against it.
    """

    def __init__(self) -> None:
        self.deadline = math.inf
        self.share = 1.0
        self.patience = math.inf
        self.spent = 0.0
        self._watches: dict[int, Watch] = {}
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @contextlib.contextmanager
    def limited(self, seconds: float, share: float = 1.0) -> Iterator[None]:
        """Set the deadline and the share for a while."""
        before = self.deadline, self.share
        self.deadline = time.monotonic() + seconds
        self.share = share
        try:
            yield
        finally:
            self.deadline, self.share = before

    @contextlib.contextmanager
    def patient_for(self, seconds: float) -> Iterator[None]:
        """Raise Overran, as soon as it is safe to, once the children inside have used `seconds`.

        Their time counts against no patience outside.
        """
        with self._lock:
            before = self.patience, self.spent
            self.patience = seconds
            self.spent = 0.0
        try:
            yield
        finally:
            with self._lock:
                left = self.patience
                self.patience, self.spent = before
            if left < 0:
                raise Overran

    def mind(self, child: Child, watch: Watch | None) -> None:
        """Put a child under `watch`, or under none.

        Once this returns, the earlier watch kills nothing, so the child may be reaped.
        """
        if self._stopped.is_set():
            return
        if watch:
            now = time.monotonic()
            watch.deadline = now + (self.deadline - now) * self.share
        with self._lock:
            self._watches.pop(child.pid, None)
            if watch:
                self._watches[child.pid] = watch

    def stop(self) -> None:
        """Stop looking at the children. Windows cannot remove a folder that is being measured.

        A signal may have halted a thread that holds the lock. So the wait here is limited, and
        `mind` no longer takes the lock afterwards.
        """
        self._stopped.set()
        self._thread.join(_LAST_LOOK)

    def _run(self) -> None:
        while not self._stopped.wait(_TICK):
            with self._lock:
                for watch in self._watches.values():
                    used = watch.used
                    watch.tick()
                    self.patience -= watch.used - used
                    self.spent += watch.used - used
                    if self.patience < 0:
                        watch.kill("Deadline")

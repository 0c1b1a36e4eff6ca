"""A handle on one warm grading process. Importing this costs neither numpy nor pytest."""

import contextlib
import math
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ...bundle import Bundle, Run, TestInfo, Work
from ...errors import UserError
from ...result import Result
from .. import temporary
from ..confinement.isolation import OWN_CODE, Isolation
from ..sandbox import launch
from . import windows_pipes

BACKGROUND = 5
"""The niceness of work that can wait. Much more, and any other program would starve it."""

_NICENESS_TRIES = 10


class WorkerDied(UserError):
    """The grading process failed or was killed while it graded. No student is to blame."""


class _Ended(Exception):
    """A process is gone. The message is the cause, with the path of its log if it left one."""


class Worker:
    """Grades one Work at a time, in a process that warms up at once and is replaced if it dies.

    With a `niceness`, it has a lower priority than its caller.
    """

    def __init__(self, bundle: Bundle, isolation: Isolation = OWN_CODE, niceness: int = 0) -> None:
        self.bundle = bundle
        self._start = partial(_Process, bundle, isolation, niceness)
        self._process = self._start()
        self._closed = False
        self._lock = threading.Lock()

    @property
    def tests(self) -> tuple[TestInfo, ...]:
        return self._ready().tests

    @property
    def level(self) -> str:
        """The isolation level that the self-test chose."""
        return self._ready().level

    def grade(
        self,
        work: Work,
        *,
        key: bytes | None = None,
        fail_fast: bool = False,
        seconds: float = math.inf,
        patience: float = math.inf,
    ) -> Run:
        """Grade `work`. Every command and every other tool's back end comes through here.

        `key` gives the tests other seeds, and `fail_fast` stops at the first failure; neither comes
        with a diagnosis. The student's code gets at most `seconds` on the clock in all.
        Once it has run for more than `patience` seconds, the grading ends with the status PENDING.
        """
        if work.status:
            run = Run(Result.ungraded(self.bundle.spec, work.status, work.reason), {})
        else:
            run = self._ask_twice((work, key, fail_fast, seconds, patience))
        notes = (*work.notes, *run.result.notes)
        flags = (*work.flags, *run.result.flags)
        return replace(run, result=replace(run.result, notes=notes, flags=flags))

    def _ask_twice(self, request: object) -> Run:
        with contextlib.suppress(_Ended):
            return self._ready().ask(request)
        try:
            return self._ready().ask(request)
        except _Ended as cause:
            raise WorkerDied(f"A grading process failed: {cause} Try again.") from None

    def _ready(self) -> "_Process":
        """A process that has started. One that fails to, twice, would fail for every student."""
        for _ in range(2):
            with self._lock:
                if self._closed:
                    raise WorkerDied("Grading was stopped.")
                if self._process.ended:
                    self._process = self._start()
            try:
                self._process.wait_until_ready()
                return self._process
            except _Ended as ended:
                cause = str(ended)
        raise UserError(f"The grading process could not start: {cause} Put that right first.")

    def close(self) -> None:
        """End the process and its sandbox. Any thread may call this, and at any time."""
        with self._lock:
            self._closed = True
        self._process.end()

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _set_niceness(pid: int, niceness: int) -> None:
    """Linux may share the processor among sessions first, and a worker has a session of its own."""
    with contextlib.suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, pid, niceness)
        for _ in range(_NICENESS_TRIES):
            try:
                Path(f"/proc/{pid}/autogroup").write_text(str(niceness))
                return
            except BlockingIOError:  # Only root may do this more than ten times a second.
                time.sleep(0.11)


class _Process:
    """One run of `worker_main`. Both ends are trusted, so requests and replies are pickled."""

    def __init__(self, bundle: Bundle, isolation: Isolation, niceness: int) -> None:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        environment.update(launch.REPEATABLE, **launch.THRIFTY, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
        environment.pop("PYTHONOPTIMIZE", None)  # it would turn a test's `assert` into nothing
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (`end` closes it)
        self._popen = subprocess.Popen(
            launch.command("engine.workers.worker_main"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=environment,
            # Ctrl-C is for the caller to handle, so the process gets its own session or console.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        if hasattr(os, "nice") and (niceness := max(niceness, os.nice(0))) > 0:
            _set_niceness(self._popen.pid, niceness)
        self.pid = self._popen.pid
        self.ended = False
        self._busy = True
        self.tests: tuple[TestInfo, ...] = ()
        self.level = ""
        self._send((bundle, isolation))

    def wait_until_ready(self) -> None:
        if not self.level:
            self.tests, self.level = self._receive()

    def ask(self, request: object) -> Run:
        self._busy = True
        run: Run = self._receive(request)
        return run

    def _send(self, message: object) -> None:
        assert self._popen.stdin
        with contextlib.suppress(OSError, ValueError):  # the reply, or its absence, says why
            pickle.dump(message, self._popen.stdin)
            self._popen.stdin.flush()

    def _receive(self, request: object = None) -> Any:
        """The next reply. Whatever else happens, Ctrl-C included, ends the process."""
        assert self._popen.stdout
        try:
            if request:
                self._send(request)
            windows_pipes.wait_for_data(self._popen.stdout)
            reply = pickle.load(self._popen.stdout)
            if isinstance(reply, UserError):
                raise reply
        except (EOFError, ValueError, pickle.UnpicklingError):
            cause = self._cause()
            self.end()
            raise _Ended(cause) from None
        except BaseException:
            self.end()
            raise
        self._busy = False
        return reply

    def _cause(self) -> str:
        """The last line that the process wrote before it ended. All that it wrote goes to a log."""
        if self.ended:
            return "it was stopped."
        self._errors.seek(0)
        if not (errors := self._errors.read().strip()):
            return (
                f"it ended without a word, with exit status {self._popen.wait()}; is memory short?"
            )
        with tempfile.NamedTemporaryFile(
            prefix="ltgrade-worker-", suffix=".log", delete=False
        ) as log:
            log.write(errors + b"\n")
        last_line = errors.splitlines()[-1].decode(errors="replace").rstrip(".")
        return f"{last_line}. The whole error is in {log.name}."

    def end(self) -> None:
        self.ended = True
        if sys.platform == "win32":
            # There, `terminate` would give the process no chance to remove its copy of the tests.
            with contextlib.suppress(OSError):
                assert self._popen.stdin
                self._popen.stdin.close()
        elif self._busy:
            self._popen.terminate()
        self._send(None)
        try:
            self._popen.wait(10)
        except subprocess.TimeoutExpired:
            self._popen.kill()
            self._popen.wait()
        for file in (self._popen.stdin, self._popen.stdout, self._errors):
            with contextlib.suppress(OSError):
                assert file
                file.close()
        temporary.sweep()  # A process that was killed has left its folders.

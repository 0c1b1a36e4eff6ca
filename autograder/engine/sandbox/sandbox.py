"""One worker's sandbox: its isolation level, its fork servers and its reader of submissions."""

import importlib.util
import os
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import UserError
from ...spec import BASE_PACKAGES
from ..confinement import allowlist
from ..confinement.isolation import LANDLOCK, LEVELS, PLAIN, UID, Isolation
from ..confinement.shared_folders import open_to_all
from ..temporary import TemporaryFolder
from ..wire.forks import Config
from .connection import CallFailed, Connection
from .processes import Child, ForkServer, SandboxFault, Spawner, can_fork
from .scratch import Scratch
from .transcript import Transcript
from .watchdog import Overran, Watchdog

# Starting and forking cost in proportion to what is loaded, so there is a server for each mixture
# of libraries. The choice depends on the submission alone, never on who was graded before.
_NUMPY = ("numpy.random", "numpy.linalg", "fractions", "statistics", "heapq", "dataclasses")
_SCIPY = ("scipy.optimize", "scipy.integrate", "scipy.stats")
_PYPLOT = ("matplotlib.pyplot",)
_KERNEL = (*_NUMPY, *_PYPLOT, "IPython")
_TOOLKITS = "mpl_toolkits"  # part of matplotlib under another name
_READING_SECONDS = 30
_READING_MB = 2048
_MOST_SHARED = 5


class ReaderFailed(CallFailed):
    """The child that parses submissions ran into one of its limits, or crashed."""


class Sandbox:
    """The source of confined children for one worker.

    It starts warming up at once. `confirm` then settles the level, and must come before use.
    Where there are notebooks to run, `kernel` names the modules that they are known to import.
    """

    def __init__(
        self, isolation: Isolation, packages: tuple[str, ...], kernel: list[str] | None = None
    ) -> None:
        if isolation.level not in (None, *LEVELS):
            raise UserError(f"Unknown isolation {isolation.level!r}. Use {', '.join(LEVELS)}.")
        for name in packages:
            if not importlib.util.find_spec(name):
                raise UserError(f"This assignment uses the package {name}. Install it with pip.")
        self._isolation = isolation
        self._kernel = kernel
        self._packages = (*packages, _TOOLKITS) if "matplotlib" in packages else packages
        self._tables = "pandas" in packages
        self._path = os.pathsep.join(filter(None, sys.path))
        self._servers: dict[tuple[str, ...], ForkServer | Spawner] = {}
        self._reader: Connection | None = None
        self._folder = TemporaryFolder(passable=True)
        self.watchdog = Watchdog()
        self._refusals: list[str] = []
        fallback = [PLAIN] if isolation.allow_plain else []
        self._untried = [isolation.level] if isolation.level else [LANDLOCK, UID, *fallback]
        try:
            self._try_next_level()
        except BaseException:
            self.close()
            raise

    def _try_next_level(self) -> None:
        self._end_processes()
        while self._untried:
            self.level = self._untried.pop(0)
            try:
                self._seccomp = _seccomp_for(self.level)
            except SandboxFault as fault:
                self._refusals.append(f"{self.level}: {fault}")
            else:
                self._server(self._preload([]))
                if self._kernel is not None:
                    self._server(_KERNEL)
                return
        raise UserError(
            "Student code cannot be confined here.\n  "
            + "\n  ".join(self._refusals)
            + "\nPut that right, or pass `--isolation plain`, which protects the scores but lets "
            "student code read and change your files."
        )

    def confirm(self) -> None:
        """Keep the first level whose guards hold when they are tried."""
        while self.level != PLAIN:
            try:
                secrets = list(_witnesses(self._isolation.secrets))
                faults = self._probe(self._preload([]), secrets)
                if self._kernel is not None:  # Its children may read more than the others.
                    faults = faults or self._probe(_KERNEL, secrets)
            except (SandboxFault, CallFailed) as fault:
                faults = [str(fault)]
            if not faults:
                return
            self._refusals.append(f"{self.level}: {faults[0]}")
            self._try_next_level()

    def ask_reader(self, action: str, *arguments: Any) -> Any:
        """Ask the one confined child that stays: it parses student code but never runs any.

        ReaderFailed says that the request took more than the reader's limits.
        """
        if not (self._reader and self._reader.alive):
            self._reader = self.connect([], _READING_MB)
        self._reader.begin(0, _READING_SECONDS, Transcript())
        try:
            return self._reader.request(action, *arguments)
        except CallFailed as error:
            self._reader.close()
            raise ReaderFailed(error.kind, error.message) from error
        finally:
            self._reader.rest()
            if self._reader.was_killed:  # Or the next student's files would seem to crash it.
                self._reader.close()

    def connect(self, imports: list[str], memory_mb: int, *handles: Any) -> Connection:
        """A fresh child for code that imports `imports`. `handles` are as for a Connection."""
        child = self._spawn(self._preload(imports), memory_mb)
        return Connection(child, self.watchdog, self.level != PLAIN, self._tables, *handles)

    def connect_kernel(self, memory_mb: int) -> Connection:
        """A fresh child for a notebook's cells. It forks from a server that no answer uses."""
        child = self._spawn(_KERNEL, memory_mb)
        return Connection(child, self.watchdog, self.level != PLAIN, tables=False)

    def _spawn(self, preload: tuple[str, ...], memory_mb: int) -> Child:
        if self.watchdog.patience < 0:
            raise Overran
        try:
            scratch = Scratch(self._folder.path, own_user=self.level == UID)
        except OSError as error:
            raise SandboxFault(f"a child cannot be given a folder: {error}") from error
        return self._server(preload).spawn(memory_mb, scratch)

    def _probe(self, preload: tuple[str, ...], secrets: list[str]) -> list[str]:
        """Start a child, and list what it can do and should not, or needs and lacks."""
        child = self._spawn(preload, _READING_MB)
        with closing(Connection(child, self.watchdog, confined=True, tables=False)) as probe:
            probe.begin(0, _READING_SECONDS, Transcript())
            faults: list[str] = probe.request("probe", secrets)
            probe.rest()
            shared = open_to_all(child.pid) if self.level == UID else iter(())
            if places := " ".join(islice(shared, _MOST_SHARED)):
                faults.append(
                    f"student code could write to {places}, which root has no right to hide here; "
                    "run `chmod o-w` on each, or grade in ltgrade's container"
                )
        return faults

    def _preload(self, imports: list[str]) -> tuple[str, ...]:
        used = {name.partition(".")[0] for name in imports}.intersection(self._packages)
        others = set(self._packages) - {*BASE_PACKAGES, _TOOLKITS}
        # An answer that is handed a table needs pandas without importing it.
        if self._tables or used & others:
            return (*_NUMPY, *_SCIPY, *_PYPLOT, *sorted(others))
        scipy = _SCIPY if "scipy" in used else ()
        pyplot = _PYPLOT if used & {"matplotlib", _TOOLKITS} else ()
        return (*_NUMPY, *scipy, *pyplot)

    def _server(self, preload: tuple[str, ...]) -> ForkServer | Spawner:
        if preload not in self._servers:
            config = Config(
                fork=can_fork(),
                level=self.level,
                preload=list(preload),
                kernel=self._kernel if preload == _KERNEL else None,
                packages=list(self._packages),
                path=self._path,
                secrets=[str(Path(path).resolve()) for path in self._isolation.secrets],
                scratch=str(self._folder.path),
                seccomp=self._seccomp.hex(),
            )
            self._servers[preload] = (ForkServer if can_fork() else Spawner)(config)
        return self._servers[preload]

    def _end_processes(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()
        if self._reader:
            with suppress(SandboxFault):  # Its server has gone, and took it along.
                self._reader.close()

    def close(self) -> None:
        """End every process, and remove all that they wrote."""
        self.watchdog.stop()
        self._end_processes()
        self._folder.remove()


def _seccomp_for(level: str) -> bytes:
    if level == PLAIN:
        return b""
    if not can_fork():
        raise SandboxFault("it needs Linux")
    if level == UID and os.geteuid() != 0:
        raise SandboxFault("it needs root")
    try:
        return allowlist.seccomp_program()
    except (ImportError, OSError, RuntimeError) as error:
        raise SandboxFault(f"it needs libseccomp and pyseccomp ({error})") from error


def _witnesses(secrets: Iterable[str]) -> Iterable[str]:
    """Each secret, and a file in each secret folder, for the self-test to try to read."""
    for secret in (Path(path).resolve() for path in secrets):
        yield str(secret)
        if secret.is_dir():
            yield from [str(entry) for entry in secret.iterdir() if entry.is_file()][:1]

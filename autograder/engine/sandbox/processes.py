"""The trusted side's hold on child processes: start them, talk to them, end them."""

import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..wire.channel import Channel
from ..wire.forks import FORK, LIMIT, REAP, REPLY, REQUEST, Config
from ..wire.frames import Frame, WireError
from . import launch
from .scratch import Scratch

# Only for starting up; the server clears them before a child exists.
_INHERITED = (
    *("HOME", "USERPROFILE", "XDG_CACHE_HOME", "MPLCONFIGDIR", "TMPDIR", "TEMP", "PATH"),
    *("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
)


class SandboxFault(Exception):
    """The sandbox itself failed, through nothing that an answer did."""


@dataclass(frozen=True)
class Child:
    """A process that has started, and is ready for requests."""

    pid: int
    channel: Channel
    scratch: Scratch
    kill: Callable[[], None]  # Any thread may call this.
    reap: Callable[[], int]  # Ends it, once, and gives its exit code.
    renew_memory: Callable[[], object]  # Gives it its allowance again, on top of what it holds.


def _start(config: Config, **streams: Any) -> "subprocess.Popen[bytes]":
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment.update(launch.REPEATABLE, **launch.THRIFTY, PYTHONPATH=config["path"])
    environment["SQLITE_TMPDIR"] = "."  # SQLite reads this once, before any child has a folder.
    return subprocess.Popen(
        launch.command("engine.child.fork_server", "-S"), env=environment, **streams
    )


def _tell(channel: Channel, message: object) -> None:
    channel.send(Frame(json.dumps(message).encode(), b""))


def _expect(channel: Channel, text: bytes) -> None:
    try:
        answer = channel.receive().text
    except (EOFError, WireError):
        answer = b"its process ended at once"
    if answer != text:
        raise SandboxFault(f"the sandbox did not start: {answer.decode(errors='replace')}")


class ForkServer:
    """Forks children from a preloaded interpreter, which starts up in the background."""

    def __init__(self, config: Config) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = _start(config, stdin=theirs, stdout=theirs)
        self._starting: Channel | None = Channel(self._control.fileno(), self._control.fileno())
        _tell(self._starting, config)

    def spawn(self, memory_mb: int, scratch: Scratch) -> Child:
        if starting := self._starting:
            self._starting = None
            _expect(starting, b"")
        ours, theirs = socket.socketpair()
        channel = Channel(ours.fileno(), ours.fileno())
        with theirs:
            _tell(channel, str(scratch.path))
            pid = self._ask(FORK, 0, scratch.uid, memory_mb << 20, theirs.fileno())

        def reap() -> int:
            with ours:
                return self._ask(REAP, pid, 0, 0)

        def renew_memory() -> None:
            from ..confinement.guards import address_space

            self._ask(LIMIT, pid, scratch.uid, address_space(pid) + (memory_mb << 20))

        _expect(channel, b'"ready"')
        return Child(
            pid=pid,
            channel=channel,
            scratch=scratch,
            kill=lambda: os.kill(pid, signal.SIGKILL),
            reap=reap,
            renew_memory=renew_memory,
        )

    def _ask(self, action: int, pid: int, uid: int, memory: int, *descriptors: int) -> int:
        try:
            socket.send_fds(self._control, [REQUEST.pack(action, pid, uid, memory)], descriptors)
            reply = self._control.recv(REPLY.size)
        except OSError:
            reply = b""
        if not reply:
            raise SandboxFault("the sandbox's fork server ended")
        return int(REPLY.unpack(reply)[0])

    def close(self) -> None:
        """End the server, and with it every child."""
        self._control.close()
        self._process.kill()
        self._process.wait()


class _Interpreter:
    """A new interpreter that is to become one child."""

    def __init__(self, config: Config) -> None:
        # The child gets its end of the lifeline as standard error, which every system passes on.
        theirs, self._lifeline = os.pipe()
        self.process = _start(config, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=theirs)
        os.close(theirs)
        assert self.process.stdin and self.process.stdout
        self.channel = Channel(self.process.stdout.fileno(), self.process.stdin.fileno())
        _tell(self.channel, config)

    def reap(self) -> int:
        os.close(self._lifeline)
        with self.process:
            self.process.kill()
        return self.process.returncode


class Spawner:
    """Starts a new interpreter for each child, where forking is unsafe or impossible.

    That is slow, so the next one always starts ahead of need.
    """

    def __init__(self, config: Config) -> None:
        self._config = config
        self._running: set[_Interpreter] = set()
        self._next = _Interpreter(config)

    def spawn(self, memory_mb: int, scratch: Scratch) -> Child:
        started = self._next
        self._running.add(started)
        self._next = _Interpreter(self._config)
        _expect(started.channel, b"")
        _tell(started.channel, str(scratch.path))
        _expect(started.channel, b'"ready"')

        def reap() -> int:
            self._running.discard(started)
            return started.reap()

        return Child(
            pid=started.process.pid,
            channel=started.channel,
            scratch=scratch,
            kill=started.process.kill,
            reap=reap,
            renew_memory=lambda: None,
        )

    def close(self) -> None:
        """End every child. Windows cannot remove a folder while a process is in it."""
        self._next.reap()
        for started in list(self._running):
            started.process.kill()
            started.process.wait()


def can_fork() -> bool:
    """Whether children are forked. macOS has fork, but its system libraries crash after one."""
    return sys.platform == "linux" and not os.environ.get("LTGRADE_NO_FORK")

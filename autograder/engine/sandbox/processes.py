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
from ..wire.forks import FORK, LIMIT, REAP, REPLY, REQUEST
from ..wire.frames import Frame, WireError
from . import launch

# Only for starting up; the server clears them before a child exists.
_INHERITED = (
    *("HOME", "USERPROFILE", "XDG_CACHE_HOME", "MPLCONFIGDIR", "TMPDIR", "TEMP", "PATH"),
    *("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
)


class SandboxFault(Exception):
    """The sandbox itself failed, through nothing that an answer did."""


@dataclass(frozen=True)
class Child:
    """A started child. Any thread may `kill` it; `reap`, once, ends it and gives its exit code.

    `renew_memory` gives it its whole allowance of memory again, on top of what it holds now.
    """

    pid: int
    channel: Channel
    kill: Callable[[], None]
    reap: Callable[[], int]
    renew_memory: Callable[[], object] = lambda: None


def _start(config: dict[str, Any], **streams: Any) -> "subprocess.Popen[bytes]":
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment.update(launch.REPEATABLE, **launch.THRIFTY, PYTHONPATH=config["path"])
    return subprocess.Popen(
        launch.command("engine.child.fork_server", "-S"), env=environment, **streams
    )


def _expect(channel: Channel, text: bytes) -> None:
    try:
        answer = channel.receive().text
    except (EOFError, WireError):
        answer = b"its process ended at once"
    if answer != text:
        raise SandboxFault(f"the sandbox did not start: {answer.decode(errors='replace')}")


class ForkServer:
    """Forks children from a preloaded interpreter, which starts up in the background."""

    def __init__(self, config: dict[str, Any]) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = _start(config, stdin=theirs, stdout=theirs)
        self._starting: Channel | None = Channel(self._control.fileno(), self._control.fileno())
        self._starting.send(Frame(json.dumps({**config, "fork": True}).encode(), b""))

    def spawn(self, memory_mb: int) -> Child:
        if starting := self._starting:
            self._starting = None
            _expect(starting, b"")
        ours, theirs = socket.socketpair()
        with theirs:
            pid = self._ask(FORK, 0, memory_mb << 20, theirs.fileno())

        def reap() -> int:
            with ours:
                return self._ask(REAP, pid, 0)

        def renew_memory() -> None:
            from ..confinement.guards import address_space

            self._ask(LIMIT, pid, address_space(pid) + (memory_mb << 20))

        channel = Channel(ours.fileno(), ours.fileno())
        _expect(channel, b'"ready"')
        return Child(pid, channel, lambda: os.kill(pid, signal.SIGKILL), reap, renew_memory)

    def _ask(self, action: int, pid: int, memory: int, *descriptors: int) -> int:
        try:
            socket.send_fds(self._control, [REQUEST.pack(action, pid, memory)], descriptors)
            reply = self._control.recv(REPLY.size)
        except OSError:
            reply = b""
        if not reply:
            raise SandboxFault("the sandbox's fork server ended")
        return int(REPLY.unpack(reply)[0])

    def close(self) -> None:
        self._control.close()
        self._process.kill()
        self._process.wait()


class Spawner:
    """Starts a new interpreter for each child, where forking is unsafe or impossible.

    That is slow, so the next one always starts ahead of need.
    """

    def __init__(self, config: dict[str, Any]) -> None:
        self._config = config
        self._running: dict[int, Child] = {}
        self._next = self._start_child()

    def spawn(self, memory_mb: int) -> Child:
        child, self._next = self._next, self._start_child()
        _expect(child.channel, b"")
        _expect(child.channel, b'"ready"')
        return child

    def _start_child(self) -> Child:
        # The child gets its end of the lifeline as standard error, which every system passes on.
        theirs, lifeline = os.pipe()
        process = _start(self._config, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=theirs)
        os.close(theirs)
        assert process.stdin and process.stdout
        channel = Channel(process.stdout.fileno(), process.stdin.fileno())

        def reap() -> int:
            del self._running[process.pid]
            os.close(lifeline)
            with process:
                process.kill()
            return process.returncode

        self._running[process.pid] = Child(process.pid, channel, process.kill, reap)
        channel.send(Frame(json.dumps({**self._config, "fork": False}).encode(), b""))
        return self._running[process.pid]

    def close(self) -> None:
        self._next.reap()
        for child in list(self._running.values()):
            child.kill()


def can_fork() -> bool:
    """macOS has fork, but its system libraries crash after one."""
    return sys.platform == "linux" and not os.environ.get("LTGRADE_NO_FORK")

"""The fork server: a fresh interpreter that imports the libraries once and forks the children.

It never sees a test, a secret or a student's code, so a child inherits none of them. Where there
is no safe fork, the same start-up ends by serving as the one child itself.
"""

import gc
import importlib
import json
import os
import signal
import socket
import sys
import threading
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from ..confinement import allowlist
from ..confinement.isolation import LANDLOCK, UID
from ..wire.channel import Channel
from ..wire.forks import FORK, LIMIT, REPLY, REQUEST
from ..wire.frames import Frame
from . import notebook_shims, private_folders, serve


def main() -> None:
    reader, writer = os.dup(0), os.dup(1)
    channel = Channel(reader, writer)
    config = json.loads(channel.receive().text)
    if not config["fork"]:
        threading.Thread(target=_end_with_grader, args=(os.dup(2),), daemon=True).start()
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)
    try:
        baseline = _prepare(config)
    except Exception as error:
        channel.send(Frame(f"{type(error).__name__}: {error}".encode(), b""))
        return
    channel.send(Frame(b"", b""))
    if not config["fork"]:
        serve.serve(channel, config)
    os.close(writer)
    _serve_forks(socket.socket(fileno=reader), config, baseline)


def _end_with_grader(lifeline: int) -> None:
    """Nothing is ever written to this pipe. It closes when the grader ends, however that ends."""
    os.read(lifeline, 1)
    os._exit(1)


def _prepare(config: dict[str, Any]) -> int:
    """Preload, then confine. Returns the size that children start from."""
    for module in config["preload"]:
        importlib.import_module(module)
    _warm_up()
    installed, finish = list[Path](), notebook_shims.settle_for_answers
    if config["kernel"] is not None:
        from . import kernel

        kernel.start(config["kernel"])
        # In the tools that notebook tests come from, a student may import whatever is installed.
        installed, finish = allowlist.installed_folders(), kernel.settle
    packages = allowlist.package_paths(config["packages"])
    sys.path[:] = allowlist.import_folders(packages, installed)
    notebook_shims.settle()
    finish()
    baseline = 0
    if config["fork"]:
        from ..confinement import guards

        baseline = guards.address_space()
        if config["level"] == LANDLOCK:
            roots, holes = allowlist.readable_paths(packages)
            more = map(Path, allowlist.FOR_NOTEBOOKS if config["kernel"] is not None else ())
            holes = [hole for hole in holes if hole not in installed]
            holes = [Path(path).resolve() for path in (*holes, *config["secrets"])]
            guards.restrict_files([*roots, *installed, *more], map(Path, sys.path), holes)
        elif config["level"] == UID:
            private_folders.keep_open()
            guards.drop_root(config["uid"])
    # The collector would otherwise touch, and so copy, every page in every child.
    gc.freeze()
    return baseline


def _warm_up() -> None:
    """Pay once, in the server, for what numpy sets up on first use."""
    matrix = np.random.default_rng(0).random((200, 200))
    np.linalg.solve(matrix @ matrix.T, np.unique(matrix)[:200])
    np.median(matrix)


def _serve_forks(control: socket.socket, config: dict[str, Any], baseline: int) -> None:
    """Children are reaped only on request, so a pid stays theirs while the grader holds it."""
    from ..confinement import guards

    server, seccomp = os.getpid(), bytes.fromhex(config["seccomp"])

    def become_child(descriptor: int, memory: int) -> NoReturn:
        try:
            control.close()
            guards.limit_child(server, baseline + memory)
            if seccomp:
                guards.filter_calls(seccomp)
            serve.serve(Channel(descriptor, descriptor), config)
        finally:
            os._exit(1)

    while True:
        request, descriptors, _, _ = socket.recv_fds(control, REQUEST.size, 1)
        if not request:
            os._exit(0)
        action, pid, memory = REQUEST.unpack(request)
        if action == FORK:
            reply = os.fork()
            if reply == 0:
                become_child(descriptors[0], memory)
            os.close(descriptors[0])
        elif action == LIMIT:
            guards.limit_memory(pid, memory)
            reply = 0
        else:
            os.kill(pid, signal.SIGKILL)
            reply = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        control.sendall(REPLY.pack(reply))

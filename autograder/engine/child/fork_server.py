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
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import NoReturn

import numpy as np

from ..confinement import allowlist
from ..confinement.isolation import LANDLOCK, PLAIN, UID
from ..wire.channel import Channel
from ..wire.forks import FORK, LIMIT, REPLY, REQUEST, Config
from ..wire.frames import Frame
from . import notebook_shims, paths, private_folders, serve

ConfineChild = Callable[[str, int, int], None]
"""Confines a new child, given its folder, its user id and its bytes of memory."""


def main() -> None:
    reader = os.dup(0)
    writer = os.dup(1)
    channel = Channel(reader, writer)
    config: Config = json.loads(channel.receive().text)
    if not config["fork"]:
        threading.Thread(target=_end_with_grader, args=(os.dup(2),), daemon=True).start()
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)
    try:
        confine_child = _prepare(config)
    except Exception as error:
        channel.send(Frame(f"{type(error).__name__}: {error}".encode(), b""))
        return
    channel.send(Frame(b"", b""))
    if confine_child is None:
        serve.serve(channel, config, json.loads(channel.receive().text))
    os.close(writer)
    _serve_forks(socket.socket(fileno=reader), config, confine_child)


def _end_with_grader(lifeline: int) -> None:
    """Nothing is ever written to this pipe. It closes when the grader ends, however that ends."""
    os.read(lifeline, 1)
    os._exit(1)


def _prepare(config: Config) -> ConfineChild | None:
    """Preload the libraries, and take on the guards that all children share."""
    gc.disable()  # Nearly all that the imports make is there to stay.
    for module in config["preload"]:
        importlib.import_module(module)
    _warm_up()
    if config["fork"] and config["kernel"] is None:
        _warm_up_others()
    installed: list[Path] = []
    finish = notebook_shims.settle_for_answers
    if config["kernel"] is not None:
        from . import kernel

        kernel.start(config["kernel"])
        # In the tools that notebook tests come from, a student may import whatever is installed.
        installed = allowlist.installed_folders()
        finish = kernel.settle
    packages = allowlist.package_paths(config["packages"])
    sys.path[:] = allowlist.import_folders(packages, installed)
    libraries = [*sys.path, *map(str, packages)]
    notebook_shims.settle()
    finish()
    confine_child = _confine(config, packages, installed) if config["fork"] else None
    if config["kernel"] is not None:
        # As in Jupyter, the current folder comes after the standard library and before packages.
        sys.path.insert(min(map(libraries.index, map(str, installed)), default=0), "")
    paths.install(libraries, confined=config["level"] != PLAIN)
    # The collector would otherwise touch, and so copy, every page in every child.
    gc.freeze()
    gc.enable()
    return confine_child


def _confine(config: Config, packages: list[Path], installed: list[Path]) -> ConfineChild:
    """Confine this server as far as its level can, and return what does the rest in a child."""
    from ..confinement import guards, landlock

    server = os.getpid()
    baseline = guards.address_space()
    scratch = Path(config["scratch"])
    seccomp = bytes.fromhex(config["seccomp"])
    rules: landlock.Rules = []
    if config["level"] == LANDLOCK:
        roots, holes = allowlist.readable_paths(packages)
        more = map(Path, allowlist.FOR_NOTEBOOKS if config["kernel"] is not None else ())
        hidden = [*(hole for hole in holes if hole not in installed), *map(Path, config["secrets"])]
        rules = landlock.restrict_server(
            readable=[*roots, *installed, *more],
            listable=map(Path, sys.path),
            holes=[path.resolve() for path in hidden],
            scratch=scratch,
        )
    elif config["level"] == UID:
        guards.make_read_only(but=scratch)
        private_folders.keep_open()

    def confine_child(folder: str, uid: int, memory: int) -> None:
        if config["level"] == LANDLOCK:
            landlock.restrict_child(rules, folder)
        elif config["level"] == UID:
            guards.drop_root(uid)
        guards.limit_child(server, baseline + memory)
        if seccomp:
            guards.filter_calls(seccomp)

    return confine_child


def _warm_up() -> None:
    """Pay once, in the server, for what numpy sets up on first use."""
    matrix = np.random.default_rng(0).random((200, 200))
    np.linalg.solve(matrix @ matrix.T, np.unique(matrix)[:200])
    np.median(matrix)


def _warm_up_others() -> None:
    """Do the same for SciPy and pyplot, where they are loaded."""
    if stats := sys.modules.get("scipy.stats"):
        stats.binom.sf(np.arange(3), 4, 0.5)
        stats.norm.cdf(np.arange(3))
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for draw in (pyplot.plot, pyplot.loglog):
            draw([1, 2], [1, 2], label="a curve")
            pyplot.legend()
            pyplot.close("all")


def _serve_forks(control: socket.socket, config: Config, confine_child: ConfineChild) -> None:
    """Children are reaped only on request, so a pid stays theirs while the grader holds it."""
    from ..confinement import guards

    def become_child(descriptor: int, uid: int, memory: int) -> NoReturn:
        try:
            control.close()
            channel = Channel(descriptor, descriptor)
            folder = json.loads(channel.receive().text)
            confine_child(folder, uid, memory)
            serve.serve(channel, config, folder)
        finally:
            os._exit(1)

    while True:
        request, descriptors, _, _ = socket.recv_fds(control, REQUEST.size, 1)
        if not request:
            os._exit(0)
        action, pid, uid, memory = REQUEST.unpack(request)
        if action == FORK:
            reply = os.fork()
            if reply == 0:
                become_child(descriptors[0], uid, memory)
            os.close(descriptors[0])
        elif action == LIMIT:
            with guards.as_user(uid) if uid else nullcontext():
                guards.limit_memory(pid, memory)
            reply = 0
        else:
            os.kill(pid, signal.SIGKILL)
            reply = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        control.sendall(REPLY.pack(reply))

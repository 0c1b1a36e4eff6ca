"""How a child is started: what the grader asks of a fork server, and first tells the child."""

import struct
from typing import TypedDict

FORK = 1
LIMIT = 2
REAP = 3
"""The actions: start a child, set its limit on memory, and end it."""

REQUEST = struct.Struct("qqqq")
"""An action, the child's process id, its user id or 0, and a number of bytes of memory."""

REPLY = struct.Struct("q")
"""A new child's process id, or the exit code of one that has ended."""

WORK = "work"
TEMPORARY = "tmp"
ELSEWHERE = "elsewhere"
"""The parts of a child's folder: where it runs, its temporary files, and all its other files."""


class Config(TypedDict):
    """The first message to a fork server, or to a child that is a new interpreter."""

    fork: bool
    level: str
    preload: list[str]  # the modules to import before any child starts
    kernel: list[str] | None  # for a server of notebooks, the modules that those import
    packages: list[str]  # all that answers may import
    path: str  # the worker's import path
    secrets: list[str]  # the paths that no child may read
    scratch: str  # the folder that holds every child's own
    seccomp: str  # the filter on system calls, in hexadecimal

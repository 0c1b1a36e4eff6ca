"""Landlock: the kernel's filter on paths. A process can add rules, and can never lift one.

The fork server takes on the rules for all of its children, which are many. Each child then adds
a few of its own, which shut out the folders of the others.
"""

import os
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from .guards import forgo_privileges, system_call

_CREATE_RULESET = 444
_ADD_RULE = 445
_RESTRICT_SELF = 446

_WRITE_FILE = 1 << 1
_READ_FILE = 1 << 2
_READ_DIR = 1 << 3
_REMOVE_DIR = 1 << 4
_REMOVE_FILE = 1 << 5
_MAKE_DIR = 1 << 7
_MAKE_FILE = 1 << 8
_MAKE_LINK = 1 << 12
_MOVE = 1 << 13  # Before Linux 5.19 there is no such right, and no file can change its folder.
_TRUNCATE = 1 << 14

_READ = _READ_FILE | _READ_DIR
_CHANGE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _MAKE_LINK
_OWN = _READ | _CHANGE | _MOVE | _TRUNCATE
_NULL = _READ_FILE | _WRITE_FILE | _TRUNCATE

Rules = list[tuple[str, int]]
"""Paths, each with the rights that hold for it and below it."""


def restrict_server(
    readable: Iterable[Path], listable: Iterable[Path], holes: list[Path], scratch: Path
) -> Rules:
    """Read only `readable`, less its `holes`, and write only below `scratch`.

    Return the rules with which a child keeps the former and loses the latter.
    """
    paths = [path for root in readable for path in _around(root.resolve(), [*holes, scratch])]
    listed = [path.resolve() for path in listable]
    rules = [(str(path), _read_rights(path)) for path in paths]
    rules += [(str(path), _READ_DIR) for path in listed]
    _restrict([*rules, (os.devnull, _NULL), (str(scratch), _OWN)])
    widest = {_widest_beside(path, scratch) for path in (*paths, *listed)}
    return [(str(path), _read_rights(path)) for path in widest if path]


def restrict_child(inherited: Rules, folder: str) -> None:
    """Keep what `restrict_server` returned, and of the scratch folders only this one."""
    _restrict([*inherited, (os.devnull, _NULL), (folder, _OWN)])


def _read_rights(path: Path) -> int:
    return _READ if path.is_dir() else _READ_FILE


def _widest_beside(path: Path, scratch: Path) -> Path | None:
    """Find the largest tree that holds `path` and does not hold `scratch`."""
    trees = reversed([path, *path.parents])
    return next((tree for tree in trees if not scratch.is_relative_to(tree)), None)


def _restrict(rules: Rules) -> None:
    # The first version has 13 rights, and each of the next two adds one. Where the kernel is too
    # old to guard truncation, the filter on system calls does.
    version = system_call(_CREATE_RULESET, 0, 0, 1)
    known = (1 << 12 + min(version, 3)) - 1
    ruleset = system_call(_CREATE_RULESET, struct.pack("Q", known), 8, 0)
    for path, rights in rules:
        descriptor = os.open(path, os.O_PATH)
        system_call(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & known, descriptor), 0)
        os.close(descriptor)
    forgo_privileges()
    system_call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _around(path: Path, holes: list[Path]) -> Iterator[Path]:
    """Cover `path` but for the holes inside it. A Landlock rule always takes in a whole tree."""
    name = str(path)
    inside = [hole for hole in holes if f"{hole}/".startswith(f"{name.rstrip('/')}/")]
    if not inside:
        if path.exists():
            yield path
    elif path not in inside:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _around(entry, inside)

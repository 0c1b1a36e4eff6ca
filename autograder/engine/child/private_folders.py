"""Keep the libraries within reach of the `uid` level's user, wherever Python is installed.

That user cannot enter a private folder such as /root. So each folder of the import path that lies
under one is opened beforehand, and is then reached by an alias in /proc. A library can read
its own files there through Python's `open`, but compiled code that bypasses that cannot.
"""

import os
import sys
from pathlib import Path
from typing import Any

aliases: dict[str, str] = {}


def keep_open() -> None:
    """Give those folders their aliases, and make later imports use them."""
    for folder in sys.path:
        names = Path(folder), Path(folder).resolve()
        if not all(parent.stat().st_mode & 1 for name in names for parent in name.parents):
            alias = f"/proc/self/fd/{os.open(folder, os.O_PATH)}"
            aliases.update(dict.fromkeys(map(str, names), alias))
    sys.path[:] = map(reachable, sys.path)
    for module in list(sys.modules.values()):
        folders = getattr(module, "__dict__", {}).get("__path__")
        if isinstance(folders, list):
            folders[:] = map(reachable, folders)


def reachable(path: Any) -> Any:
    """Return a path by way of its folder's alias, if it has one.

    A library that is loaded already knows its fonts and tables by their old paths.
    """
    for folder in sorted(aliases, key=len, reverse=True):
        if f"{os.fsdecode(path)}/".startswith(f"{folder}/"):
            return aliases[folder] + os.fsdecode(path).removeprefix(folder)
    return path

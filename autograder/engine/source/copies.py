"""Files that a browser or a file manager has renamed, such as `tools (1).py` for `tools.py`."""

import posixpath
import re
from collections.abc import Iterable

from ...files import Files

_MARK = re.compile(r"^copy of |(?: ?\(\d+\)|(?: -)? copy(?: \d+)?|-\d{1,2}){1,4}(?=\.\w+$)", re.I)


def first_name(path: str) -> str:
    """Return the path that a file had before it was copied, which may be its present one."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder, _MARK.sub("", name))


def lost_names(paths: Iterable[str]) -> dict[str, list[str]]:
    """Give each name that no file has any more, with the files that may once have had it."""
    present = set(paths)
    found: dict[str, list[str]] = {}
    for path in sorted(present):
        if (name := first_name(path)) not in present:
            found.setdefault(name, []).append(path)
    return found


def stand_ins(files: Files, code: Files) -> dict[str, str]:
    """Give each lost name that `code` spells out or imports, if just one of `files` can have it."""
    found = {}
    for path, copies in lost_names(files).items():
        name = posixpath.basename(path)
        pattern = rf"(?<![\w.-]){re.escape(name)}"
        if name.endswith(".py"):
            pattern += rf"|\b(?:import|from) +{re.escape(name.removesuffix('.py'))}\b"
        wanted = re.compile(pattern.encode(errors="replace"))
        if len({files[copy] for copy in copies}) == 1 and any(map(wanted.search, code.values())):
            found[path] = copies[0]
    return found


def say_used(copy: str, name: str) -> str:
    return f"There is no {name}, so {copy} was used in its place."


def say_unclear(copies: list[str], name: str) -> str:
    return f"There is no {name}, and {' and '.join(copies[:5])} differ, so none was used for it."

"""Tell which of the files beside a student's code belong to the work."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from ...files import Files
from .copies import first_name
from .read import Unreadable, read

# What stands before the ending in "*.csv", f"run{i}.npy", "%d.txt" and name + ".json".
_COMPUTED_NAME = re.compile(r"""(?:[*}"']|%\d*[ds])(\.\w+)""")
_QUOTED_PART = re.compile(r"""(?<=["'/\\(])[^"'/\\()\n]{1,255}(?=["'/\\)])""")


class Mentions:
    """The names of files that some scripts and notebooks mention, in their code or their text."""

    def __init__(self, code: Files) -> None:
        texts = []
        for path, content in code.items():
            with suppress(Unreadable):
                document = read(path, content)
                texts += [cell.text for cell in (*document.cells, *document.prose)]
        self._text = "\n".join(texts).replace("%20", " ").casefold()
        self._endings = set(_COMPUTED_NAME.findall(self._text))
        self._parts = set(_QUOTED_PART.findall(self._text))

    def names_folder(self, name: str) -> bool:
        return name.casefold() in self._parts

    def among(self, paths: Iterable[str]) -> list[str]:
        """Those whose name is mentioned, or their folder's, or their ending in a computed name."""
        return [path for path in paths if self._names(PurePosixPath(path.casefold()))]

    def _names(self, path: PurePosixPath) -> bool:
        if path.suffix in self._endings or not self._parts.isdisjoint(path.parts):
            return True
        names = (path.name, first_name(path.name))
        return bool(path.suffix) and any(name in self._text for name in names)

"""A submission's code as people read it: cut into top-level statements, and coloured.

This goes by the look of the lines, so that code with a syntax error has blocks too.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup

from ..engine.source.read import Unreadable, read
from ..files import Files
from ..result import Location

MOST_LINES = 5000
_LONGEST_LINE = 1000
_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\W\d]|@|# ?%%")
_DEFINITION = re.compile(r"(?:@.*\n)*(?:def +|class +|(?=\w+ *(?::.*)?=(?!=)))(\w+)")


@dataclass(frozen=True)
class Block:
    """A top-level statement with the comments below it. `line` counts within its cell."""

    file: str
    cell: int | None
    line: int
    text: str

    @property
    def name(self) -> str:
        """Return what it defines or assigns, if anything."""
        found = _DEFINITION.match(self.text)
        return found[1] if found else ""

    def lines(self) -> list[tuple[Location, Markup]]:
        """Return each line's place, and its text as HTML."""
        from .colouring import coloured  # Pygments is slow to load, and grading needs none of it.

        pairs = zip(self.text.split("\n"), coloured(self.text).split("\n"), strict=False)
        return [
            (
                Location(file=self.file, cell=self.cell, line=self.line + index, text=text.strip()),
                Markup(html),
            )
            for index, (text, html) in enumerate(pairs)
        ]


def blocks(files: Files) -> list[Block]:
    """Cut up the scripts and notebooks, as far as their first MOST_LINES lines of code."""
    found = []
    room = MOST_LINES
    for path, content in files.items():
        with suppress(Unreadable):
            for cell in read(path, content).cells:
                lines = [line[:_LONGEST_LINE] for line in cell.text.split("\n", room)[:room]]
                room -= len(lines)
                found += [Block(path, cell.number, *each) for each in _statements(lines)]
    return found


def _statements(lines: list[str]) -> Iterator[tuple[int, str]]:
    starts = [
        index
        for index, line in enumerate(lines)
        if index and _STATEMENT.match(line) and not lines[index - 1].startswith("@")
    ]
    for start, end in pairwise([0, *starts, len(lines)]):
        if text := "\n".join(lines[start:end]).rstrip():
            yield start + 1, text


def definition(found: list[Block], name: str) -> Block | None:
    """Return the block that defines `name` last, and is more than the handout's stub."""
    own = [block for block in found if block.name == name]
    written = [block for block in own if "raise NotImplementedError" not in block.text]
    return next(reversed(written or own), None)

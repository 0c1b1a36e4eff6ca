"""Text whose lines remember where a TA wrote them, wherever they are then moved."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from .source import read_text


class Line(NamedTuple):
    text: str
    path: Path
    number: int

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.number}"

    def beside(self, *texts: str) -> "Lines":
        """Make new lines, which count as standing where this one does."""
        return tuple(self._replace(text=text) for text in texts)


Lines = tuple[Line, ...]


def read_lines(path: Path) -> Lines:
    texts = read_text(path).split("\n")
    return tuple(Line(text, path, number) for number, text in enumerate(texts, 1))


def joined(lines: Iterable[Line]) -> str:
    return "\n".join(line.text for line in lines)


def rewritten(lines: Lines, change: Callable[[str], str]) -> Lines:
    """Apply a `change` that may reach across lines, but keeps their number."""
    texts = change(joined(lines)).split("\n") if lines else []
    return tuple(line._replace(text=text) for line, text in zip(lines, texts, strict=True))


def spaced(blocks: Iterable[Lines]) -> Lines:
    """Put blocks of lines one below another, with two blank lines between them."""
    together: list[Line] = []
    for block in blocks:
        if filled := [index for index, line in enumerate(block) if line.text.strip()]:
            together += together[-1].beside("", "") if together else ()
            together += block[filled[0] : filled[-1] + 1]
    return (*together, *together[-1].beside("")) if together else ()

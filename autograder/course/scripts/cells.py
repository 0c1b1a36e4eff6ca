"""A script's cells, as lines."""

import ast
import re
from dataclasses import dataclass
from itertools import pairwise

from ..lines import Lines, joined

CELL = re.compile(r"\s*# ?%%(\s|$)")
MARKDOWN_CELL = re.compile(r"\s*# ?%%.*\[(markdown|md)\]")
CODE_HEAD = "# %%"
TEXT_HEAD = "# %% [markdown]"
_IS_TEXT = re.compile(r"\[(markdown|md|raw)\]")
_JUPYTEXT_HEADER = re.compile(r"(?s)\s*# ---\n.*\n# ---\s*")


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell, whose first line is its `# %%`. `numbers` are those of its lines in the script."""

    lines: Lines
    numbers: range

    @property
    def head(self) -> str:
        return self.lines[0].text

    @property
    def body(self) -> Lines:
        return self.lines[1:]

    @property
    def is_text(self) -> bool:
        return bool(_IS_TEXT.search(self.head))

    def has_tag(self, tag: str) -> bool:
        return bool(re.search(rf"""tags["']?\s*[:=]\s*\[[^]]*["']{tag}["']""", self.head))

    def option(self, name: str) -> str:
        """Return the value in a first line such as `# %% [markdown] before="area"`."""
        found = re.search(rf"""\b{name}["']?\s*[:=]\s*["'](\w+)""", self.head)
        return found[1] if found else ""


def cells_of(lines: Lines, tree: ast.Module) -> list[Cell]:
    """Cut a script up. What stands above its first `# %%` is a cell too, unless it is a header."""
    inside = {n for node in tree.body for n in range(node.lineno, (node.end_lineno or 0) + 1)}
    starts = [n for n, line in enumerate(lines, 1) if CELL.match(line.text) and n not in inside]
    ends = [*starts, len(lines) + 1]
    cells = [Cell(lines[start - 1 : end - 1], range(start, end)) for start, end in pairwise(ends)]
    above = lines[: ends[0] - 1]
    if joined(above).strip() and not _JUPYTEXT_HEADER.fullmatch(joined(above)):
        cells.insert(0, Cell((*above[0].beside(CODE_HEAD), *above), range(1, ends[0])))
    return cells

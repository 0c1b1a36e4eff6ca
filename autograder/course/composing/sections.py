"""Which cells of a script belong to which exercise or question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...handed_in.written import question_headed, uncommented
from ...spec import Question
from ..lines import Lines
from ..parameters import TAG
from ..scripts.cells import Cell, cells_of
from ..scripts.script import Script
from .statements import Module, Statement

HEADING = re.compile(r"#\s(#+)\s+(?:(?:Exercise\s)?(\d+)[.:]\s+)?(.*?)\s*")
PLACINGS = ("before", "after")


@dataclass(frozen=True, eq=False)
class Section:
    """A run of cells that stay together. One with no item is an opening, a figure or the like."""

    cells: tuple[Cell, ...]
    statements: tuple[Statement, ...]
    exercises: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()

    @property
    def items(self) -> tuple[str, ...]:
        return (*self.exercises, *self.questions)

    @property
    def lines(self) -> Lines:
        return tuple(line for cell in self.cells for line in cell.lines)

    @property
    def heading(self) -> re.Match[str] | None:
        return heading_of(self.cells[0]) if self.cells else None


def heading_of(cell: Cell) -> re.Match[str] | None:
    """Match the heading that a text cell starts with: its level, any number, and its words."""
    first = next((line.text for line in cell.body if line.text.strip("# ")), "")
    return HEADING.fullmatch(first) if cell.is_text else None


def sections_of(script: Script, module: Module, questions: Sequence[Question]) -> list[Section]:
    """Cut a script up. The first section is its opening, which may have no cell.

    A section starts at a `##` heading, and at the first text after an exercise's code or a
    question's answer. Code that follows those and answers nothing is a section too.
    """
    cells = cells_of(script.lines, module.tree)
    within = {c: [s for s in module.statements if s.node.lineno in c.numbers] for c in cells}
    exercises = {
        cell: [name for name in script.exercises if any(name in s.binds for s in within[cell])]
        for cell in cells
    }
    asked = {cell: list(_questions_in(cell, script, questions)) for cell in cells}
    owning = {cell for cell in cells if exercises[cell] or asked[cell]}
    opening = _opening(cells, owning)
    runs = [opening, *_runs(cells[len(opening) :], owning)]
    sections = []
    placed: set[str] = set()
    for run in runs:
        named = dict.fromkeys(name for cell in run for name in (*exercises[cell], *asked[cell]))
        own = [name for name in named if name not in placed]
        placed.update(own)
        sections.append(
            Section(
                cells=tuple(run),
                statements=tuple(each for cell in run for each in within[cell]),
                exercises=tuple(name for name in own if name in script.exercises),
                questions=tuple(name for name in own if name not in script.exercises),
            )
        )
    return sections


def _questions_in(cell: Cell, script: Script, questions: Sequence[Question]) -> Iterator[str]:
    yield from (r.written.question for r in script.regions if r.written and r.begin in cell.numbers)
    if not cell.is_text:
        return
    answered = {region.written.question for region in script.regions if region.written}
    heading = heading_of(cell)
    words = heading[3].casefold() if heading and heading[1] != "#" and not heading[2] else ""
    for question in (each for each in questions if each.name not in answered):
        is_titled = question.title.casefold() in words
        has_place = any(question_headed(uncommented(x.text), [question]) for x in cell.body)
        if cell.option("question") == question.name or has_place or is_titled:
            yield question.name


def _starts_anew(cell: Cell) -> bool:
    heading = heading_of(cell)
    return bool(heading and len(heading[1]) <= 2) or any(map(cell.option, PLACINGS))


def _opening(cells: list[Cell], owning: set[Cell]) -> list[Cell]:
    """Return all above the first heading. If that holds an item, return its title and set-up."""
    has_title = bool(cells and (heading := heading_of(cells[0])) and len(heading[1]) == 1)
    start = int(has_title and cells[0] not in owning and not any(map(cells[0].option, PLACINGS)))
    end = next((i for i, cell in enumerate(cells) if i >= start and _starts_anew(cell)), len(cells))
    if owning.isdisjoint(cells[:end]):
        return cells[:end]
    return cells[
        : next(i for i, c in enumerate(cells) if i >= start and (c.is_text or c in owning))
    ]


def _runs(cells: list[Cell], owning: set[Cell]) -> Iterator[list[Cell]]:
    starts = [index for index, cell in enumerate(cells) if not index or _starts_anew(cell)]
    for start, end in pairwise([*starts, len(cells)]):
        part = cells[start:end]
        run: list[Cell] = []
        for index, cell in enumerate(part):
            rest = part[index:]
            has_more = any(each in owning or not each.is_text for each in rest)
            is_set_up = not (cell.is_text or owning.isdisjoint(rest) or cell.has_tag(TAG))
            continues = is_set_up and run and not run[-1].is_text
            if has_more and not continues and not owning.isdisjoint(run):
                yield run
                run = []
            run.append(cell)
        yield run

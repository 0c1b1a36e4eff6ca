"""Fitting an uploaded script or notebook into a handout's cells. Its code keeps its order."""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import PurePosixPath
from typing import Any, TypedDict

from ..engine.source.choose_file import is_ignored
from ..engine.source.read import Unreadable, read, read_saved_cells
from ..files import Files
from ..handed_in.cell_text import bound_names, is_for_jupyter

MOST_CELLS = 300

_CELL_MARK = re.compile(r"^(# ?(?:%%|In ?\[).*)\n?", re.M)
_IS_TEXT = re.compile(r"\[(markdown|md|raw)\]")
_IMPORTED = re.compile(r"^[ \t]*(?:import|from) +(\w+)", re.M)


class Slot(TypedDict):
    """One of the handout's cells of code."""

    key: str
    source: str
    exercises: list[str]


def draft_cells(code: Files, main: str, slots: list[Slot]) -> dict[str, Any]:
    """Give `cells`, each as its slot's key or "" and its text, and the files that are left out.

    Those are the `helpers` that the cells import, and the `others` that have answers of their own.
    A slot that the file has no cell for is given as empty if it would undo one of the file's names.
    """
    homes = {name: slot["key"] for slot in slots for name in slot["exercises"]}
    saved = (text.strip("\n") for text in _code_cells(main, code[main]))
    own = (text for text in saved if text.strip() and not is_for_jupyter(text))
    texts = [piece for text in own for piece in _apart(text, homes)]
    imported = {name for text in texts for name in _IMPORTED.findall(text)}
    rest = sorted(code.keys() - {main} - read(main, code[main]).written.keys())
    helpers = [path for path in rest if PurePosixPath(path).stem in imported]
    known = _definitions([*texts, *(slot["source"] for slot in slots)], homes)
    others = [p for p in rest if p not in helpers and _definitions_in(p, code[p], homes) - known]
    keys = _matched(texts, slots) if len(texts) <= MOST_CELLS else [""] * len(texts)
    bound = {name for text in texts for name in bound_names(text)}
    emptied = [
        (slot["key"], "")
        for slot in slots
        if slot["key"] not in keys and not bound.isdisjoint(bound_names(slot["source"]))
    ]
    cells = [*zip(keys, texts, strict=True), *emptied]
    return {"cells": cells, "helpers": helpers, "others": others}


def _definitions(texts: Iterable[str], homes: dict[str, str]) -> set[str]:
    """Collect the statements that define an exercise, without their layout."""
    trees = filter(None, map(_compiles, texts))
    statements = (ast.unparse(statement) for tree in trees for statement in tree.body)
    return {each for each in statements if not homes.keys().isdisjoint(bound_names(each))}


def _definitions_in(path: str, content: bytes, homes: dict[str, str]) -> set[str]:
    try:
        return set() if is_ignored(path) else _definitions(_code_cells(path, content), homes)
    except Unreadable:
        return set()


def _code_cells(path: str, content: bytes) -> Iterator[str]:
    document = read(path, content)
    if document.notebook:
        yield from (cell.text for cell in read_saved_cells(path, content) if cell.is_code)
        return
    script = document.cells[0].text
    top, *rest = _CELL_MARK.split(script)
    if not _compiles(script) or all(map(_compiles, (top, *rest[1::2]))):
        yield top
        for mark, text in zip(rest[::2], rest[1::2], strict=True):
            lines = text.split("\n")
            is_text = bool(_IS_TEXT.search(mark))
            yield "\n".join(line for line in lines if not (is_text and line.startswith("#")))
    else:  # A mark stands inside a statement.
        yield script


def _compiles(text: str) -> ast.Module | None:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):
        return None


def _apart(text: str, homes: dict[str, str]) -> list[str]:
    """Cut up a cell that holds the exercises of several, as a script with no marks does."""
    if len({homes[name] for name in bound_names(text) if name in homes}) < 2:
        return [text]
    if not (tree := _compiles(text)):
        return [text]
    lines = text.split("\n")
    ends = [a.end_lineno or 0 for a, b in pairwise(tree.body) if a.end_lineno != b.lineno]
    statements = ("\n".join(lines[start:end]) for start, end in pairwise([0, *ends, len(lines)]))

    def home(statement: str) -> str:
        return next((homes[name] for name in bound_names(statement) if name in homes), "")

    return ["\n".join(run).strip("\n") for _, run in groupby(statements, home)]


def _matched(texts: list[str], slots: list[Slot]) -> list[str]:
    """Pair cells with slots in order, so that the pairs are as alike as can be."""
    given = [set(bound_names(slot["source"])) for slot in slots]
    best: list[tuple[int, tuple[str, ...]]] = [(0, ())] * (len(slots) + 1)
    for text in texts:
        names = set(bound_names(text))
        row = [(0, (*best[0][1], ""))]
        for place, slot in enumerate(slots):
            likeness = (text == slot["source"]) + len(names & given[place])
            likeness += 100 * len(names.intersection(slot["exercises"]))
            options = [row[-1], (best[place + 1][0], (*best[place + 1][1], ""))]
            if likeness:  # Of two cells that define an exercise, the later one counts.
                options.insert(0, (best[place][0] + likeness, (*best[place][1], slot["key"])))
            row.append(max(options, key=lambda option: option[0]))
        best = row
    return list(best[-1][1])

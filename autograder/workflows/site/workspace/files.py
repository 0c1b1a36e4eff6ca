"""A draft as a file: the notebook that is checked and handed in, and the copies to download."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ....course.handout.sheet import CODE, TEXT, SheetCell
from ....course.imported.notebooks import HAND_IN_TEXT, METADATA
from ....course.scripts.cells import CODE_HEAD, TEXT_HEAD
from ....handed_in.written import PROMPT, ends_answer, heading, question_headed
from ....spec import Question
from ....student.colab import set_up_cell

# In a comment, these would be read as the start of a cell.
_LIKE_A_MARK = re.compile(r"%%|In ?\[")
# This shows as nothing, and keeps a student's line from being read as a heading of the handout.
_NO_HEADING = "\N{WORD JOINER}"


def _guarded(cells: Sequence[SheetCell]) -> Iterator[SheetCell]:
    """Let no line of an answer or of code begin an answer, or end one."""
    questions = [cell.question for cell in cells if cell.question]

    def guard(line: str, own: Question | None) -> str:
        is_heading = question_headed(line, questions) or (own and ends_answer(line, own))
        return line + _NO_HEADING if is_heading else line

    for cell in cells:
        lines = (guard(line, cell.question) for line in cell.source.split("\n"))
        is_typed = questions and cell.kind != TEXT
        yield replace(cell, source="\n".join(lines)) if is_typed else cell


def as_typed(text: str) -> str:
    """Return the text of a cell as it was before it was written to a file."""
    return re.sub(f"(?m){_NO_HEADING}$", "", text)


def notebook_of(cells: Sequence[SheetCell]) -> bytes:
    notebook = {
        "cells": [_saved(number, cell) for number, cell in enumerate(_guarded(cells), 1)],
        "metadata": METADATA,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _saved(number: int, cell: SheetCell) -> dict[str, Any]:
    saved = {
        "id": f"cell-{number}",
        "metadata": {"answer_to": cell.question.name} if cell.question else {},
        "source": _text(cell),
    }
    if cell.kind == CODE:
        return {"cell_type": "code", **saved, "execution_count": None, "outputs": []}
    return {"cell_type": "markdown", **saved}


def _text(cell: SheetCell) -> str:
    if cell.question:
        return f"{heading(cell.question)}\n\n{cell.source if cell.source.strip() else PROMPT}"
    return cell.source


def for_jupyter(name: str, cells: Sequence[SheetCell]) -> bytes:
    """Write the notebook with the handout's cells that check and submit."""
    return notebook_of(list(_with_checks(name, cells)))


def _with_checks(name: str, cells: Sequence[SheetCell]) -> Iterator[SheetCell]:
    code = SheetCell("", CODE, "")
    first = next((cell for cell in cells if cell.kind != TEXT), None)
    for cell in cells:
        if cell is first:
            yield replace(code, source=set_up_cell(name, name))
        yield cell
        yield from (replace(code, source=f'lt.check("{each}")') for each in cell.exercises)
    yield SheetCell("", TEXT, HAND_IN_TEXT)
    yield replace(code, source="lt.submit()")


def script_of(cells: Sequence[SheetCell]) -> bytes:
    parts = (
        f"{CODE_HEAD}\n{cell.source}" if cell.kind == CODE else _commented(_text(cell))
        for cell in _guarded(cells)
    )
    return ("\n\n".join(parts) + "\n").encode()


def _commented(text: str) -> str:
    lines = (f" {line}" if _LIKE_A_MARK.match(line) else line for line in text.split("\n"))
    return "\n".join([TEXT_HEAD, *(f"# {line}" if line else "#" for line in lines)])

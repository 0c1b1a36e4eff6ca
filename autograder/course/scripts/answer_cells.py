"""The place of a written question's answer in a TA's script, and the cell that students get."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from ...handed_in.written import PROMPT, heading, question_headed, uncommented
from ...spec import Question
from ..source import fault
from .cells import CELL, MARKDOWN_CELL, TEXT_HEAD

_NAMED = re.compile(r"""question["']?\s*[:=]\s*["'](\w+)""")


@dataclass(frozen=True)
class AnswerCell:
    """The place of a question's model answer. `placeholder` has the lines that students get."""

    question: str
    placeholder: list[str]


def blank_cell(question: Question) -> list[str]:
    """Return the lines of the cell in which a student answers."""
    return [TEXT_HEAD, f"# {heading(question)}", "#", f"# {PROMPT}"]


def in_text_cell(lines: list[str], begin: int, end: int) -> bool:
    """Tell whether the markers on these lines, counted from 1, stand around text in a text cell."""
    start = _cell_start(lines, begin)
    only_text = all(line.startswith("#") or not line.strip() for line in lines[begin : end - 1])
    return bool(MARKDOWN_CELL.match(lines[start])) and only_text


def answer_cell(
    lines: list[str], begin: int, end: int, questions: Sequence[Question], path: Path
) -> AnswerCell:
    start = _cell_start(lines, begin)
    above = [text for line in lines[start + 1 : begin - 1] if (text := uncommented(line).strip())]
    below = takewhile(lambda line: not CELL.match(line), lines[end:])
    question = _question_of(lines[start], above, questions)
    if question is None:
        names = ", ".join(each.name for each in questions) or "none; add a [[questions]] table"
        message = (
            f'say which question this answers: start its cell with {TEXT_HEAD} question="NAME". '
            f"The questions are: {names}."
        )
        raise fault(path, begin, message)
    placeholder = ["", *blank_cell(question)] if above else blank_cell(question)[1:]
    if any(question_headed(line, [question]) for line in above[-1:]):
        placeholder = placeholder[-1:]
    if any(uncommented(line).strip() for line in below):
        placeholder += ["", TEXT_HEAD]
    return AnswerCell(question.name, placeholder)


def _cell_start(lines: list[str], number: int) -> int:
    return next((index for index in reversed(range(number)) if CELL.match(lines[index])), 0)


def _question_of(opening: str, above: list[str], questions: Sequence[Question]) -> Question | None:
    """The one that the cell's first line names, or that a heading in it has the title of."""
    if named := _NAMED.search(opening):
        return next((each for each in questions if each.name == named[1]), None)
    for line in (line.casefold() for line in reversed(above) if line.startswith(("#", "**"))):
        if titled := [each for each in questions if each.title.casefold() in line]:
            return max(titled, key=lambda each: len(each.title))
    return questions[0] if len(questions) == 1 else None

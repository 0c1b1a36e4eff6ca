"""Finding what a written question asks: the staff's text before the place of its answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ..files import Files
from ..handed_in.written import first_heading, uncommented
from ..spec import Question
from .assignment import Assignment
from .handout.contents import pasted_pictures
from .imported.cell_markers import ANSWER, SHARED, version
from .imported.notebooks import StaffNotebook
from .imported.outline import answer_span
from .scripts.cells import CELL, MARKDOWN_CELL
from .scripts.script import Script


@dataclass(frozen=True)
class Asked:
    """Some of the staff's Markdown, with the pictures that are pasted into it."""

    text: str
    pictures: Files = field(default_factory=dict)


def question_text(assignment: Assignment, name: str) -> list[Asked]:
    """Return a question's cells as the handout has them. There are none if it says nothing."""
    question = next((each for each in assignment.questions if each.name == name), None)
    if question is None:
        return []
    for notebook in assignment.notebooks:
        if found := _in_notebook(notebook, name):
            return found
    return _in_scripts(assignment.scripts, assignment.questions, question)


def _in_scripts(
    scripts: Sequence[Script], questions: Sequence[Question], question: Question
) -> list[Asked]:
    unplaced = list(questions)
    run: list[Asked] = []  # the text since the last code or answer
    titled: list[Asked] = []
    for script in scripts:
        for lines in _text_cells(script.stub.removesuffix(script.ending)):
            if lines is None:
                run = []
                continue
            end, answered = first_heading(lines, unplaced)
            if text := "\n".join(lines[:end]).strip("\n"):
                run.append(Asked(text))
                if (
                    _has_heading(text)
                    and question.title.casefold() in text.split("\n")[0].casefold()
                ):
                    titled = [Asked(text)]
            if answered is question:
                return _from_the_last_heading(run)
            if answered:
                unplaced.remove(answered)
                run = []
        run = []
    return titled  # Its answer has no place of its own, and so stands at the handout's end.


def _text_cells(script: str) -> Iterator[list[str] | None]:
    """Yield the lines of each text cell, and None for each cell of code."""
    is_text = False
    for is_break, run in groupby(script.split("\n"), lambda line: bool(CELL.match(line))):
        lines = list(run)
        if is_break:
            is_text = bool(MARKDOWN_CELL.match(lines[-1]))
        else:
            yield list(map(uncommented, lines)) if is_text else None


def _in_notebook(notebook: StaffNotebook, name: str) -> list[Asked]:
    if not (span := answer_span(notebook, name)):
        return []
    before: list[Asked] = []
    for cell in reversed(notebook.cells[: span[0].number - 1]):
        if not cell.is_handed_out:
            continue
        if cell.kind != "markdown" or cell.role.question or cell.has(ANSWER):
            break
        before.insert(0, Asked(cell.stub, pasted_pictures(cell.pasted)))
    own = [
        Asked(text, pasted_pictures(cell.pasted))
        for cell in span
        if cell.kind == "markdown" and (text := version(cell.lines, SHARED).strip())
    ]
    is_whole = own and _has_heading(own[0].text)
    return own if is_whole else [*_from_the_last_heading(before), *own]


def _from_the_last_heading(cells: list[Asked]) -> list[Asked]:
    starts = [place for place, cell in enumerate(cells) if _has_heading(cell.text)]
    return cells[max(starts, default=0) :]


def _has_heading(text: str) -> bool:
    return text.lstrip().startswith("#")

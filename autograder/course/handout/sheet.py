"""A handout as the workspace has it: cells, each with a key that outlasts a new release."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import nbformat
from markupsafe import Markup

from ...bundle import OUTLINE
from ...files import Files
from ...handed_in.cell_text import bound_names, is_for_jupyter
from ...handed_in.written import first_heading
from ...spec import Exercise, Question
from ...typesetting.macros import macros_in
from ...typesetting.typesetter import Typesetter
from ...variants import named_variant
from ..imported.notebooks import HAND_IN_TEXT
from .contents import pasted_pictures, script_cells
from .markdown import as_html

TEXT = "text"
CODE = "code"
ANSWER = "answer"


@dataclass(frozen=True)
class SheetCell:
    """The staff's text, some code, or the answer to a written question."""

    key: str
    kind: str
    source: str
    html: Markup = field(default_factory=Markup)  # of the staff's text
    exercises: tuple[str, ...] = ()  # those that the handout defines in it
    question: Question | None = None
    is_fixed: bool = False  # whether it is code that is only to be read
    is_own: bool = False  # whether the student added it
    lists_steps: bool = False  # The page has those in the cell of their proof, and so skips it.


@dataclass(frozen=True)
class Sheet:
    """The cells of one handout. An imported one, or one of several notebooks, is only read."""

    cells: tuple[SheetCell, ...]
    is_editable: bool


def sheet_of(
    files: Files, stem: str, exercises: Sequence[Exercise], questions: Sequence[Question]
) -> Sheet:
    """Cut up a handout's `files`, which were released under the name `stem`."""
    scripts = [path for path in files if path.endswith(".py") and f"{path[:-3]}.ipynb" in files]
    is_editable = OUTLINE not in files and scripts == [f"{stem}.py"]
    if is_editable:
        script = files[f"{stem}.py"].decode()
        found = [(cell, files) for cell in _script_cells(script, exercises, questions)]
    else:
        found = list(_notebook_cells(files))
    typesetter = Typesetter(macros_in(cell.source for cell, _ in found if cell.kind == TEXT))
    seen: Counter[str] = Counter()
    cells = []
    for cell, pictures in found:
        seen[cell.key] += 1
        key = cell.key if seen[cell.key] == 1 else f"{cell.key}-{seen[cell.key]}"
        html = as_html(cell.source, pictures, typesetter) if cell.kind == TEXT else ""
        cells.append(replace(cell, key=key, html=Markup(html)))
    return Sheet(tuple(cells), is_editable)


def _script_cells(
    script: str, exercises: Sequence[Exercise], questions: Sequence[Question]
) -> Iterator[SheetCell]:
    unplaced = list(questions)
    for cell in script_cells(script, exercises, ()):
        if cell.code:
            name = next(iter([*cell.exercises, *bound_names(cell.source)]), "")
            yield SheetCell(
                key=f"{CODE}:{name}" if cell.exercises else f"{CODE}:given-{name}",
                kind=CODE,
                source=cell.source,
                exercises=cell.exercises,
                is_fixed=bool(named_variant({"": cell.source.encode()})) and not cell.exercises,
            )
            continue
        lines = cell.source.split("\n")
        end, question = first_heading(lines, unplaced)
        if text := "\n".join(lines[:end]).strip("\n"):
            yield SheetCell(TEXT, TEXT, text, lists_steps=cell.lists_steps)
        if question:
            unplaced.remove(question)
            yield _answer_cell(question)
    yield from map(_answer_cell, unplaced)


def _answer_cell(question: Question) -> SheetCell:
    return SheetCell(key=f"{ANSWER}:{question.name}", kind=ANSWER, source="", question=question)


def _notebook_cells(files: Files) -> Iterator[tuple[SheetCell, Files]]:
    """Yield each cell of the notebooks, with the pictures that it may show."""
    paths = [path for path in files if "/" not in path and path.endswith(".ipynb")]
    for path in paths:
        if paths[1:]:
            yield SheetCell(TEXT, TEXT, f"## The notebook `{path}`"), {}
        for cell in nbformat.reads(files[path].decode(), as_version=4).cells:
            text = cell.source.strip("\n")
            if cell.cell_type == "markdown" and text not in ("", HAND_IN_TEXT):
                pasted = pasted_pictures(cell.get("attachments", {}))
                yield SheetCell(TEXT, TEXT, text), files | pasted
            elif cell.cell_type == "code" and text and not is_for_jupyter(text):
                yield SheetCell(key=CODE, kind=CODE, source=text, is_fixed=True), {}

"""The staff's notebooks of an imported assignment, which hold its text, answers and tests."""

import json
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, ValidationError

from ...engine.imported.outline import CELL
from ...engine.imported.places import HAND_IN
from ...errors import UserError
from ...handed_in.written import PROMPT
from ...student.colab import set_up_cell
from ...text import decode_code
from ..scripts.solution_markers import PLACEHOLDER
from ..toml_file import TomlTable
from . import cell_markers
from .cell_markers import ANSWER, HIDDEN, SHARED, Line, MarkerError, read_lines, version

if TYPE_CHECKING:
    from nbformat import NotebookNode

KEY = "ltgrade"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
HAND_IN_TEXT = (
    f"{HAND_IN}\n\nSave this notebook, run the next cell, and upload the zip that it writes."
)
_KINDS = ("code", "markdown", "raw")
_ONLY_HIDDEN = "# Hidden tests run here. Keep this cell."


class Role(TomlTable):
    """What a cell of the staff's notebook is for, as its metadata says."""

    id: str = ""  # nbgrader's for the cell, or otter's name for the question that a test belongs to
    locked: bool = False
    question: str = ""  # set if the cell is part of a written answer
    exercise: str = ""  # set if the cell is a test
    points: Annotated[float, Field(ge=0)] = 0
    format: Literal["cell", "doctest", "function"] = "cell"
    advice: str = ""


@dataclass(frozen=True)
class StaffCell:
    """A cell as staff wrote it."""

    number: int
    kind: str  # nbformat's type of cell
    lines: list[Line]
    role: Role
    pasted: dict[str, Any]  # its attachments

    @property
    def stub(self) -> str:
        text = version(self.lines, SHARED, cell_markers.STUB)
        return _ONLY_HIDDEN if self.role.id and self.has(HIDDEN) and not text.strip() else text

    @property
    def solved(self) -> str:
        return version(self.lines, SHARED, ANSWER) if self.has(ANSWER) else self.stub

    @property
    def with_hidden_tests(self) -> str:
        return version(self.lines, SHARED, cell_markers.STUB, HIDDEN)

    @property
    def is_case(self) -> bool:
        """Whether it is one of otter's tests, which are no cells of the handout."""
        return self.role.format != CELL

    @property
    def is_handed_out(self) -> bool:
        return not self.is_case and bool(self.stub.strip() or self.role.id or self.role.question)

    def has(self, role: str) -> bool:
        return any(line.role == role for line in self.lines)


@dataclass(frozen=True)
class StaffNotebook:
    """A notebook in source/. `checked` names the exercises that may get an `lt.check` cell."""

    path: Path
    cells: tuple[StaffCell, ...]
    checked: Container[str] = ()

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def has_model(self) -> bool:
        return any(cell.kind == "code" and cell.has(ANSWER) for cell in self.cells)

    @cached_property
    def stub(self) -> str:
        """The file that students get."""
        return self._write(solved=False)

    @cached_property
    def source(self) -> str:
        """The same file with the model answers filled in. It has no hidden test."""
        return self._write(solved=True)

    def _write(self, solved: bool) -> str:
        ending = _plain_cell("markdown", HAND_IN_TEXT), _plain_cell("code", "lt.submit()")
        set_up = _plain_cell("code", set_up_cell(self.path.parents[1].name, self.path.stem))
        cells = [set_up, *self._contents(solved), *ending]
        return notebook_text(cells)

    def _contents(self, solved: bool) -> Iterator[dict[str, Any]]:
        last_case = {cell.role.exercise: cell for cell in self.cells if cell.is_case}
        for cell in self.cells:
            name = cell.role.exercise
            if last_case.get(name) is cell and name in self.checked:
                yield _plain_cell("code", f'lt.check("{name}")')
            elif cell.is_handed_out or (solved and cell.has(ANSWER) and not cell.is_case):
                yield new_cell(cell, cell.solved if solved else cell.stub, {"id": cell.role.id})


def new_cell(cell: StaffCell, text: str, role: dict[str, Any]) -> dict[str, Any]:
    """A cell with no outputs, and with only those pictures that `text` shows."""
    role = {key: value for key, value in role.items() if value}
    saved = _plain_cell(cell.kind, text) | {"metadata": {KEY: role} if role else {}}
    pasted = {name: each for name, each in cell.pasted.items() if _shows(text, name)}
    return saved | ({"attachments": pasted} if pasted and cell.kind != "code" else {})


def _plain_cell(kind: str, text: str) -> dict[str, Any]:
    unrun: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": text.splitlines(keepends=True), "metadata": {}, **unrun}


def notebook_text(cells: list[dict[str, Any]]) -> str:
    """The file of a notebook with these cells. The same cells give the same text."""
    numbered = [{**cell, "id": f"cell-{number}"} for number, cell in enumerate(cells, 1)]
    node = {"cells": numbered, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return f"{json.dumps(node, indent=1, sort_keys=True, ensure_ascii=False)}\n"


def _shows(text: str, picture: str) -> bool:
    return f"attachment:{picture}" in text.replace("%20", " ")


def load_notebook(path: Path) -> "NotebookNode":
    """Read a notebook of any version, as version 4."""
    import nbformat  # It is slow to import, and most courses have no notebook to read.

    try:
        node: NotebookNode = nbformat.convert(
            nbformat.reader.reads(decode_code(path.read_bytes())), 4
        )
        if all(isinstance(cell.source, str) and cell.cell_type in _KINDS for cell in node.cells):
            return node
    except (ValueError, AttributeError, LookupError, TypeError, nbformat.ValidationError):
        pass
    raise UserError(f"{path} is not a whole notebook. Open it in Jupyter, and save it again.")


def read_notebook(path: Path, checked: Container[str]) -> StaffNotebook:
    if not path.is_file():
        raise UserError(f"{path} is missing. Restore it, or take it out of assignment.toml.")
    cells = []
    ids = set()
    for number, cell in enumerate(load_notebook(path).cells, 1):
        where = f"{path}, cell {number}"
        try:
            role = Role.model_validate(dict(cell.metadata.get(KEY, {})))
            lines = read_lines(cell.source, PLACEHOLDER if cell.cell_type == "code" else PROMPT)
        except MarkerError as error:
            raise UserError(f"{where}: {error}") from None
        except (ValidationError, ValueError, TypeError):
            keys = ", ".join(Role.model_fields)
            raise UserError(
                f"{where}: its metadata under {KEY!r} is wrong. The keys are: {keys}."
            ) from None
        cells.append(
            StaffCell(
                number=number,
                kind=cell.cell_type,
                lines=lines,
                role=role,
                pasted=cell.get("attachments", {}),
            )
        )
        if role.exercise and not role.id:
            raise UserError(f"{where}: a test needs an id. Add one to its metadata.")
        if role.id and role.format == CELL:
            if role.id in ids:
                raise UserError(f"{where}: an earlier cell has the id {role.id}. Change this one.")
            ids.add(role.id)
    return StaffNotebook(path, tuple(cells), checked)

"""Read the notebooks of an imported assignment, and hold them against its assignment.toml."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...bundle import SOURCE
from ...engine.source.names import names_of
from ...errors import UserError
from ...spec import NOTEBOOK, Question
from ...text import points
from ..config import MANIFEST, Manifest
from ..toml_file import key_fault
from .notebooks import KEY, StaffNotebook, read_notebook
from .outline import parse_cell, place_of


def read_imported(folder: Path, manifest: Manifest) -> tuple[StaffNotebook, ...]:
    assert manifest.imported
    checked = {exercise.name for exercise in manifest.exercises if exercise.kind == NOTEBOOK}
    return tuple(read_notebook(folder / SOURCE / n, checked) for n in manifest.imported.notebooks)


def homes_of(
    folder: Path, manifest: Manifest, notebooks: Sequence[StaffNotebook]
) -> dict[str, str]:
    """Find the notebook that has each exercise's test cells, or else defines its name."""
    homes = {}
    for index, exercise in enumerate(manifest.exercises):
        name = exercise.name
        problem = ""
        if exercise.kind == NOTEBOOK:
            own = [each for each in notebooks if any(c.role.exercise == name for c in each.cells)]
            cells = (cell for each in own for cell in each.cells if cell.role.exercise == name)
            total = sum(cell.role.points for cell in cells)
            wanted = 0 if exercise.all_or_nothing else exercise.points
            if len(own) != 1:
                problem = f"one notebook must have cells that name {name} as their exercise."
            elif abs(total - wanted) > 1e-6:
                sums = f"add up to {points(total)}, and not to {points(wanted)}"
                problem = f"the points in the cells of {name} {sums}. Make the two agree."
        elif not (own := [each for each in notebooks if _defines(each, name)]):
            problem = f"no notebook defines {name}. Name the exercise after its {exercise.kind}."
        if problem:
            raise key_fault(folder / MANIFEST, ("exercises", index), problem)
        homes[name] = own[0].path.stem
    return homes


def _defines(notebook: StaffNotebook, name: str) -> bool:
    code = (parse_cell(cell.solved) for cell in notebook.cells if cell.kind == "code")
    return any(name in names_of(ast.unparse(n), n).binds for tree in code for n in tree.body)


def with_places(
    questions: Sequence[Question], notebooks: Sequence[StaffNotebook]
) -> tuple[Question, ...]:
    placed = []
    for question in questions:
        place = next(filter(None, (place_of(each, question.name) for each in notebooks)), None)
        if place is None:
            raise UserError(
                f"{notebooks[0].path.parent}: no cell answers the question {question.name}. Give "
                f'one the metadata "{KEY}": {{"question": "{question.name}"}}.'
            )
        placed.append(replace(question, place=place))
    return tuple(placed)

"""The ids by which answers to a released handout are found, which must therefore stay."""

import json
from collections.abc import Iterator
from pathlib import Path

from ...bundle import OUTLINE
from ...engine.imported.outline import Outline, outline_of
from ...errors import UserError
from ...spec import Spec
from ...student.handout import DESCRIPTION
from .. import Assignment


def require_same_ids(assignment: Assignment, folder: Path) -> None:
    """Refuse a source that would misread an answer to the handout that was released to `folder`."""
    if changes := [*_changed_steps(assignment, folder), *_changed_cells(assignment, folder)]:
        advice = (
            "Answers to that handout could be graded wrongly, so put back the old id. If the "
            f"change is meant, delete {folder}, release again, and send students the new handout."
        )
        opening = f"{assignment.spec.name} no longer fits the handout that was released."
        raise UserError("\n".join([opening, *changes, advice]))


def _changed_steps(assignment: Assignment, folder: Path) -> Iterator[str]:
    """Describe each released step whose label has gone, or has passed to another step."""
    try:
        released = Spec.from_dict(json.loads((folder / DESCRIPTION).read_bytes()))
    except (OSError, ValueError, LookupError, TypeError):  # None was released, or it is damaged.
        return
    present = {each.name: each.steps for each in assignment.for_variant(1).spec.exercises}
    for proof in (each for each in released.exercises if present.get(each.name)):
        steps = present[proof.name]
        for old in proof.steps:
            with_its_text = [step for step in steps if step.text == old.text]
            if old.label not in [step.label for step in with_its_text or steps]:
                yield f"In {proof.name}, this step has gone or has another id: {old.text}"


def _changed_cells(assignment: Assignment, folder: Path) -> Iterator[str]:
    """Describe each notebook in which an id has gone and another has come.

    Cells may be added, and they may be removed. Both at once cannot be told from a changed id.
    """
    try:
        released = _cell_ids(json.loads((folder / OUTLINE).read_bytes()))
    except (OSError, ValueError, LookupError, TypeError):
        return
    for name, ids in _cell_ids(outline_of(assignment.public)).items():
        old = released.get(name, set())
        if (gone := old - ids) and (new := ids - old):
            yield (
                f"In {name}, these cell ids have gone: {', '.join(sorted(gone))}. "
                f"These are new: {', '.join(sorted(new))}."
            )


def _cell_ids(outline: Outline) -> dict[str, set[str]]:
    notebooks = outline["notebooks"]
    return {each["name"]: {cell["id"] for cell in each["cells"]} - {""} for each in notebooks}

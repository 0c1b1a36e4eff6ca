"""Finding each assignment's column in an LMS's gradebook. Between two, nothing is guessed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..text import suggest
from .sheets import GradebookSheet, columns_headed


@dataclass(frozen=True)
class Placing:
    """Where the assignments go, by name."""

    columns: dict[str, int]
    unplaced: dict[str, str]  # why each of the others has no column


def place(
    sheet: GradebookSheet, everything: Sequence[AssignmentGrades], chosen: Mapping[str, str]
) -> Placing:
    """Place each assignment by the heading that staff have `chosen`, else by its title or name."""
    header = sheet.table.header
    given = _chosen_columns(sheet, [grades.setup.name for grades in everything], chosen)
    specs = [grades.setup.spec for grades in everything if grades.setup.name not in given]
    fitting = {
        spec.name: [
            index
            for index in columns_headed(sheet, [spec.title, spec.name])
            if index in sheet.titles and index not in given.values()
        ]
        for spec in specs
    }
    columns = dict(given)
    unplaced = {}
    for name, found in fitting.items():
        rivals = [other for other, own in fitting.items() if other != name and {*own} & {*found}]
        if not found:
            unplaced[name] = "no column has its title or its name"
        elif found[1:]:
            unplaced[name] = f"it could be {' or '.join(repr(header[i]) for i in found)}"
        elif rivals:
            unplaced[name] = f"{header[found[0]]!r} could also be {' or '.join(rivals)}"
        else:
            columns[name] = found[0]
    return Placing(columns, unplaced)


def _chosen_columns(
    sheet: GradebookSheet, names: Sequence[str], chosen: Mapping[str, str]
) -> dict[str, int]:
    header = sheet.table.header
    columns: dict[str, int] = {}
    for name, heading in chosen.items():
        if name not in names:
            raise UserError(f"The term has no assignment {name!r}. {suggest(name, names)}")
        found = [i for i in sheet.fillable if header[i] == heading]
        found = found or columns_headed(sheet, [heading])
        if len(found) != 1:
            have = "; ".join(header[index] for index in sheet.titles) or "none"
            raise UserError(
                f"{sheet.table.path} has {'several columns' if found else 'no column'} for "
                f"{heading!r}. Its assignments are: {have}."
            )
        for other in (each for each, index in columns.items() if index == found[0]):
            raise UserError(f"{other} and {name} cannot both go into {heading!r}. Choose another.")
        columns[name] = found[0]
    return columns

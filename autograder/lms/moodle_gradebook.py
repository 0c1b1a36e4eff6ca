"""Grades back to Moodle's gradebook, whose own export it can import again."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..intake.id_columns import damage
from ..intake.roster import describes_people, people_by_line, read_roster
from ..intake.spreadsheets import Table, read_table
from ..intake.submission import MOODLE
from ..text import points
from .sheets import Cells, Column, Scale, capped_cell, write_sheet

_ITEM = re.compile(r"(?:(?:Assignment|Quiz|External tool): )?(.*) \(Real\)")
# With this column, Moodle refuses a file that is older than a grade which it would replace.
_EXPORTED = "Last downloaded from this course"
# The columns by which Moodle can find a student, and what its form calls each.
_KEYS = {"Email address": "useremail", "ID number": "useridnumber", "Username": "username"}


def is_moodle_gradebook(table: Table) -> bool:
    return any(_ITEM.fullmatch(heading) for heading in table.header)


class MoodleGradebook:
    """Moodle's export of its gradebook.

    The export has no item's maximum, so nothing can be scaled to it.
    """

    def __init__(self, path: Path) -> None:
        self.table = read_table(path)
        if not is_moodle_gradebook(self.table):
            raise UserError(
                f"{path} is not an export of Moodle's gradebook. Get one there, in English, under "
                "'Grades > Export', with the display type 'Real'."
            )
        self.roster = read_roster(path)
        headings = enumerate(self.table.header)
        self.titles = {i: m[1] for i, text in headings if (m := _ITEM.fullmatch(text))}
        self.fillable = list(self.titles)

    def scale(self, index: int, grades: AssignmentGrades) -> Scale:
        return Scale(grades.max_final, grades.max_final, points(round(grades.max_final)))

    def write(self, path: Path, columns: Sequence[Column]) -> list[str]:
        table = self.table
        ids = [index for index, heading in enumerate(table.header) if describes_people(heading)]
        last = [index for index in [table.column(_EXPORTED)] if index is not None]
        people = people_by_line(table)
        cells = Cells(columns, partial(capped_cell, MOODLE))
        rows = []
        lines = []
        for line, row in zip(table.lines, table.rows, strict=True):
            if line in people and (grades := cells.of(people[line].id, row)):
                rows.append(row)
                lines.append([*(row[i] for i in ids), *grades, *(row[i] for i in last)])
        key = self._key(rows)
        header = [table.header[i] for i in (*ids, *(column.index for column in columns), *last)]
        write_sheet(path, replace(table, original_header=header, delimiter=","), lines)
        maxima = (f"{self.titles[each.index]} {points(each.scale.own)}" for each in columns)
        return [
            "Moodle's export does not give its maximum grades, so nothing is scaled. Before you "
            f"import the file, see that they are these in Moodle: {'; '.join(maxima)}.",
            f"Import it under 'Grades > Import'. Map from {key!r} to {_KEYS[key]!r}, and each "
            "column to its grade item. Moodle then treats those grades as overridden, and its "
            "assignments' own pages no longer change them.",
            *cells.notes,
        ]

    def _key(self, rows: list[list[str]]) -> str:
        """Moodle gives the grades of a row whose key is empty to the student above it."""
        for heading in _KEYS:
            index = self.table.column(heading)
            if index is not None and all(row[index] and not damage(row[index]) for row in rows):
                return heading
        raise UserError(
            f"{self.table.path} has no column by which Moodle can find every student: "
            f"{', '.join(_KEYS)}. Export it again with one of those."
        )

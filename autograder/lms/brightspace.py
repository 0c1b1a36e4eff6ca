"""Grades back to Brightspace, under the ids of the course's own export."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..intake.roster import people_by_line
from ..intake.spreadsheets import read_table
from ..intake.submission import BRIGHTSPACE
from .sheets import Cells, Column, Scale, capped_cell, roster_of, write_sheet

_KEYS = ("OrgDefinedId", "Username")
_ITEM = re.compile(r"(.*) Points Grade(?: <.*>)?", re.IGNORECASE)
_MAXIMUM = re.compile(r" <Numeric Max ?Points:([^\s>]+)", re.IGNORECASE)


class BrightspaceSheet:
    """Brightspace's export of its gradebook.

    Brightspace takes back only its key columns and those of grade items.
    """

    def __init__(self, path: Path) -> None:
        self.roster = roster_of(path, BRIGHTSPACE, "Grades > Enter Grades > Export")
        self.table = read_table(path)
        headings = enumerate(self.table.header)
        self.titles = {i: m[1] for i, text in headings if (m := _ITEM.fullmatch(text))}
        self.fillable = list(self.titles)

    def scale(self, index: int, grades: AssignmentGrades) -> Scale:
        heading = self.table.header[index]
        maximum = _MAXIMUM.search(heading)
        if not maximum and heading.endswith(">"):
            raise UserError(
                f"{heading!r} in {self.table.path} is not graded in points. Choose a numeric item."
            )
        return Scale.read(self.table, grades, maximum[1] if maximum else "")

    def write(self, path: Path, columns: Sequence[Column]) -> list[str]:
        table = self.table
        keys = [key for key in _KEYS if table.column(key) is not None]
        people = people_by_line(table)
        rows = {
            people[n].id: row for n, row in zip(table.lines, table.rows, strict=True) if n in people
        }
        cells = Cells(columns, partial(capped_cell, BRIGHTSPACE))
        lines = []
        for person in self.roster.people:
            ids = [dict(person.ids).get(key.lower(), "") for key in keys]
            if not any(ids):
                for column in (each for each in columns if person.id in each.students):
                    column.filled.left_out.append(column.students[person.id].id)
            elif grades := cells.of(person.id, rows[person.id]):
                lines.append([*(each and f"#{each}" for each in ids), *grades, "#"])
        header = [*keys, *(table.header[each.index] for each in columns), "End-of-Line Indicator"]
        write_sheet(path, replace(table, original_header=header, delimiter=","), lines)
        return cells.notes

"""Grades back to Brightspace, under the ids of the course's own export."""

import re
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from ..errors import UserError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..intake.roster import read_roster
from ..intake.submission import BRIGHTSPACE
from .sheets import Scale, SheetReport, choose_column, match_sheet, write_sheet

_KEYS = ("OrgDefinedId", "Username")
_ITEM = re.compile(r"(.*) Points Grade(?: <.*>)?", re.IGNORECASE)
_MAXIMUM = re.compile(r" <Numeric Max ?Points:([^\s>]+)", re.IGNORECASE)


def fill_brightspace(
    path: Path, grades: AssignmentGrades, sheet: Path, column: str | None, held: Container[int]
) -> SheetReport:
    """Write the key columns and the grade item's, for the students who have a grade."""
    table, matched, filled = match_sheet(
        grades, sheet, BRIGHTSPACE, "Grades > Enter Grades > Export", held
    )
    titles = {i: m[1] for i, text in enumerate(table.header) if (m := _ITEM.fullmatch(text))}
    heading = table.header[choose_column(table, grades, column, titles, titles)]
    maximum = _MAXIMUM.search(heading)
    if not maximum and heading.endswith(">"):
        raise UserError(f"{heading!r} in {sheet} is not graded in points. Choose a numeric item.")
    scale = Scale.read(table, grades, maximum[1] if maximum else "")
    keys = [key for key in _KEYS if table.column(key) is not None]
    lines = []
    for person in read_roster(sheet).people:
        if not (student := matched.get(person.id)):
            continue
        cells = [dict(person.ids).get(key.lower(), "") for key in keys]
        if not any(cells):
            filled.left_out.append(student.id)
        elif (final := filled.within_maximum(grades.row(student), BRIGHTSPACE)) is not None:
            lines.append([*(cell and f"#{cell}" for cell in cells), scale.write(final), "#"])
    header = [*keys, heading, "End-of-Line Indicator"]
    write_sheet(path, replace(table, original_header=header, delimiter=","), lines)
    return replace(filled, notes=scale.notes)

"""Grades back to Canvas, in the rows of the course's own export or as a new file."""

import re
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from ..errors import TwoWayError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.final_grade import FinalGrade
from ..gradebook.grades.lms_ids import ids_of_students
from ..gradebook.people.identity import LMS_SYSTEMS
from ..gradebook.store.entries import EXCUSED
from ..intake.id_columns import damage
from ..intake.spreadsheets import squash
from ..intake.submission import CANVAS
from ..reports.tables import write_csv
from ..text import points
from .sheets import Scale, SheetReport, choose_column, match_sheet, write_sheet

# In the order that Canvas requires.
_ID_COLUMNS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")


def fill_canvas(
    path: Path, grades: AssignmentGrades, sheet: Path, column: str | None, held: Container[int]
) -> SheetReport:
    """Write the id columns and the assignment's, for the students who have a grade.

    Canvas imports every cell that it is given, so any other would undo marks entered since.
    """
    table, matched, filled = match_sheet(grades, sheet, CANVAS, "Grades > Export", held)
    ids = [index for heading in _ID_COLUMNS if (index := table.column(heading)) is not None]
    titles = {i: m[1] for i, text in enumerate(table.header) if (m := _ASSIGNMENT.fullmatch(text))}
    if table.column("Student", "LastName") is None and 0 not in (*ids, *titles):
        ids.insert(0, 0)  # The names, under another heading.
    others = [index for index in range(len(table.header)) if index not in ids]
    target = choose_column(table, grades, column, titles, others)
    number = table.column("ID") or 0
    possible = next((row for row in table.rows if "pointspossible" in map(squash, row)), None)
    scale = Scale.read(table, grades, possible[target] if possible else "")
    lines = []
    for row in table.rows:
        if (student := matched.get(row[number])) and (grade := _grade(grades.row(student), scale)):
            if row[target].upper() == EXCUSED and grade != EXCUSED:
                filled.lists["Excused in Canvas, and left so"].append(student.id)
            else:
                lines.append([*("" if damage(row[index]) else row[index] for index in ids), grade])
    head = [["    Points Possible", *[""] * (len(ids) - 1), scale.text]] if possible else []
    header = [table.header[index] for index in (*ids, target)]
    delimiter = ";" if table.delimiter == ";" else ","
    write_sheet(path, replace(table, original_header=header, delimiter=delimiter), head + lines)
    return replace(filled, count=len(lines), notes=scale.notes)


def write_canvas(path: Path, grades: AssignmentGrades, held: Container[int]) -> SheetReport:
    """Write a new import file.

    Students without a grade are left out: a blank would erase theirs.
    """
    scale = Scale(grades.max_final, grades.max_final, "")
    known = ids_of_students(grades)
    lines = []
    left_out = []
    for row in (grades.row(each) for each in grades.students() if each.person not in held):
        if grade := _grade(row, scale):
            if any(ids := _ids(known[row.student])):
                lines.append([row.name or row.student, *ids, "", "", grade])
            else:
                left_out.append(row.student)
    if left_out and not lines:
        raise TwoWayError(
            f"Canvas would not know these students: {left_out[0]} and the like are anonymous codes "
            "or another LMS's numbers. Download the submissions again with their names shown and "
            "grade those, or give Canvas's gradebook export",
            by_command="with --sheet.",
            on_site="as the sheet to fill.",
        )
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", grades.setup.spec.title]
    write_csv(path, [header, ["    Points Possible", "", "", "", "", points(scale.own)], *lines])
    note = "To fill an existing Canvas assignment, give the course's own export as the sheet."
    return SheetReport(len(lines), left_out, notes=[note])


def _grade(row: FinalGrade, scale: Scale) -> str:
    if row.excused:
        return EXCUSED
    return "" if row.final is None else scale.write(row.final)


def _ids(ids: list[tuple[str, str]]) -> tuple[str, str]:
    """Return a student's Canvas id, or else an id that may be their SIS id.

    A file that was named after another LMS's number is no such id.
    """
    numbers = {value for system, value in ids if system in LMS_SYSTEMS}
    if canvas := next((value for system, value in ids if system == CANVAS), ""):
        return canvas, ""
    others = (value for system, value in ids if value not in numbers)
    return "", next(others, "")

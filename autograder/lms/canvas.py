"""Grades back to Canvas, in the rows of the course's own export or as a new file."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import TwoWayError
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.final_grade import FinalGrade
from ..gradebook.grades.lms_ids import ids_of_students
from ..gradebook.people.identity import LMS_SYSTEMS
from ..gradebook.people.students import Student
from ..gradebook.store.entries import EXCUSED
from ..intake.id_columns import damage
from ..intake.spreadsheets import read_table, squash
from ..intake.submission import CANVAS, EMAIL
from ..reports.tables import write_csv
from ..text import points
from .sheets import Cells, Column, Scale, SheetReport, roster_of, write_sheet

# In the order that Canvas requires.
_ID_COLUMNS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
_SIS_IDS = ("sis user id", "student id", "sid", "student number", "student no", "id number")
_LOGINS = ("sis login id", "username", "login", "login id", "netid")
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")


class CanvasSheet:
    """Canvas's export of its gradebook.

    Canvas imports every cell that it is given, so it gets no column but the ids and ours.
    """

    def __init__(self, path: Path) -> None:
        self.roster = roster_of(path, CANVAS, "Grades > Export")
        self.table = table = read_table(path)
        headings = enumerate(table.header)
        self.titles = {i: m[1] for i, text in headings if (m := _ASSIGNMENT.fullmatch(text))}
        self._ids = [i for heading in _ID_COLUMNS if (i := table.column(heading)) is not None]
        if table.column("Student", "LastName") is None and 0 not in (*self._ids, *self.titles):
            self._ids.insert(0, 0)  # The names, under another heading.
        self.fillable = [index for index in range(len(table.header)) if index not in self._ids]
        self._possible = next((r for r in table.rows if "pointspossible" in map(squash, r)), None)

    def scale(self, index: int, grades: AssignmentGrades) -> Scale:
        return Scale.read(self.table, grades, self._possible[index] if self._possible else "")

    def write(self, path: Path, columns: Sequence[Column]) -> list[str]:
        table = self.table
        number = table.column("ID") or 0
        cells = Cells(columns, _cell)
        lines = [
            [*("" if damage(row[index]) else row[index] for index in self._ids), *grades]
            for row in table.rows
            if (grades := cells.of(row[number], row))
        ]
        if self._possible:
            maxima = [column.scale.text for column in columns]
            lines.insert(0, ["    Points Possible", *[""] * (len(self._ids) - 1), *maxima])
        header = [table.header[i] for i in (*self._ids, *(column.index for column in columns))]
        delimiter = ";" if table.delimiter == ";" else ","
        write_sheet(path, replace(table, original_header=header, delimiter=delimiter), lines)
        return cells.notes


def _cell(column: Column, student: Student, before: str) -> str:
    grade = _grade(column.grades.row(student), column.scale)
    if before.upper() == EXCUSED and grade not in ("", EXCUSED):
        column.filled.lists["Excused in Canvas, and left so"].append(student.id)
        return ""
    return grade


def write_canvas(path: Path, grades: AssignmentGrades, held: Container[int]) -> SheetReport:
    """Write a new import file.

    Students without a grade are left out: a blank would erase theirs.
    """
    scale = Scale(grades.max_final, grades.max_final, "")
    known = ids_of_students(grades)
    names = Counter(student.name for student in grades.students())
    lines = []
    left_out = []
    for row in (grades.row(each) for each in grades.students() if each.person not in held):
        if grade := _grade(row, scale):
            if any(ids := _ids(known[row.student])):
                # Where no id fits, Canvas takes the first student who has the name.
                is_shared = names[row.name] > 1
                name = f"{row.name} ({row.student})" if row.name and is_shared else row.name
                lines.append([name or row.student, *ids, "", grade])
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
    # Under the bare title, Canvas would put the points into an assignment of any other maximum.
    heading = f"{grades.setup.spec.title} (out of {points(scale.own)})"
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading]
    write_csv(path, [header, ["    Points Possible", "", "", "", "", points(scale.own)], *lines])
    note = (
        f"Canvas will ask what {heading!r} is. Choose a new assignment, since Canvas scales "
        "nothing. To fill an existing one, give the course's own export as the sheet."
    )
    return SheetReport(count=len(lines), left_out=left_out, notes=[note])


def _grade(row: FinalGrade, scale: Scale) -> str:
    if row.excused:
        return EXCUSED
    return "" if row.final is None else scale.write(row.final)


def _ids(ids: list[tuple[str, str]]) -> tuple[str, str, str]:
    """Return a student's Canvas id, or else what may be their SIS id and their login.

    A file that was named after another LMS's number is no such id. Canvas tries the SIS id and
    then the login, so an id that could be either stands as both.
    """
    numbers = {value for system, value in ids if system in LMS_SYSTEMS}
    if canvas := next((value for system, value in ids if system == CANVAS), ""):
        return canvas, "", ""
    others = [(system, value) for system, value in ids if value not in numbers]
    unclear = [value for system, value in others if system not in (*_SIS_IDS, *_LOGINS, EMAIL)]
    sis_ids = [value for system, value in others if system in _SIS_IDS]
    sis_ids += [each for each in unclear if re.search(r"\d", each) and "@" not in each]
    logins = [value for system, value in others if system in _LOGINS]
    logins += [each for each in unclear if not each.isdecimal()]
    logins += [value for system, value in others if system == EMAIL]
    return "", next(iter(sis_ids), ""), next(iter(logins), "")

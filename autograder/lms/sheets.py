"""What the exports to an LMS share: whose each row is, which column is ours, and its scale."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from ..errors import TwoWayError, UserError
from ..files import write_file
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.final_grade import FinalGrade
from ..gradebook.grades.lms_ids import find_on_sheet
from ..gradebook.people.students import Student
from ..intake.cell_values import parse_number
from ..intake.roster import Roster, read_roster
from ..intake.spreadsheets import Table, squash
from ..reports.tables import safe_cell
from ..text import count, points


@dataclass
class SheetReport:
    """What was written into an LMS's sheet."""

    count: int = 0
    # The students who have a grade that is not in the file.
    left_out: list[str] = field(default_factory=list)
    # Other students, under what staff should know of them.
    lists: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)  # what else was decided
    has_students: bool = True  # whether any of the assignment's is in the sheet

    def within_maximum(self, row: FinalGrade, lms: str) -> float | None:
        """Return a grade for an LMS whose import knows no excusal and no bonus."""
        if row.excused:
            self.lists[f"Excused here; do the same in {lms} by hand"].append(row.student)
        if row.final is None:
            return None
        if 0 < row.max_final < row.final:
            self.lists[f"Capped at the maximum, as {lms} may refuse more"].append(row.student)
            return row.max_final
        return row.final


@dataclass(frozen=True)
class Scale:
    """The assignment's maximum grade, here and on the LMS's sheet."""

    own: float  # the maximum here
    most: float  # the maximum on the sheet
    text: str  # that maximum as the sheet writes it

    @classmethod
    def read(cls, table: Table, grades: AssignmentGrades, text: str) -> "Scale":
        own = grades.max_final
        try:
            return cls(own, parse_number(text) if text else own, text)
        except UserError:
            raise UserError(
                f"{table.path} gives the maximum grade as {text!r}. "
                "Choose an assignment that is graded in points."
            ) from None

    def write(self, final: float) -> str:
        """Write a grade on the sheet's scale, and with its decimal mark."""
        own = self.own
        most = self.most
        text = points(final * most / own if own and most else final)
        return text.replace(".", ",") if "," in self.text else text

    @property
    def notes(self) -> list[str]:
        own = points(self.own)
        most = points(self.most)
        if not self.text:
            return [f"The sheet gives no points possible, so grades are out of {own}."]
        scaled = self.own and self.most and own != most
        return [f"Scaled from {own} points to the sheet's {most}."] if scaled else []


@dataclass(frozen=True)
class Column:
    """One column of an LMS's gradebook, and the grades that go into it."""

    index: int
    grades: AssignmentGrades
    scale: Scale
    students: dict[str, Student]  # those to send, by the id of their row
    filled: SheetReport


class GradebookSheet(Protocol):
    """An LMS's export of its gradebook, which has a column for each of its assignments."""

    table: Table
    roster: Roster
    titles: dict[int, str]  # each assignment's, without what the LMS adds to it in the heading
    fillable: list[int]

    def scale(self, index: int, grades: AssignmentGrades) -> Scale: ...

    def write(self, path: Path, columns: Sequence[Column]) -> list[str]:
        """Write the ids and `columns`, and return what staff must know to import the file."""


class Cells:
    """The cells of some columns, row by row.

    An LMS takes an empty cell to erase a grade. So a row with no grade is left out, and in any
    other a cell with no grade repeats what the sheet has.
    """

    def __init__(
        self, columns: Sequence[Column], cell: Callable[[Column, Student, str], str]
    ) -> None:
        self._columns = columns
        self._cell = cell  # gives a student's grade, or "", from what the sheet has for them
        self._repeated = 0

    def of(self, row_id: str, row: list[str]) -> list[str]:
        new = []
        for column in self._columns:
            student = column.students.get(row_id)
            new.append(self._cell(column, student, row[column.index]) if student else "")
            column.filled.count += bool(new[-1])
        if not any(new):
            return []
        self._repeated += new.count("")
        return [cell or row[each.index] for cell, each in zip(new, self._columns, strict=True)]

    @property
    def notes(self) -> list[str]:
        note = (
            f"With no grade to send for {count(self._repeated, 'cell')}, the file repeats what the "
            "sheet had there. If grades have been entered in the LMS since you exported that "
            "sheet, export it again and start over, or this file would undo them."
        )
        return [note] if self._repeated else []


def capped_cell(lms: str, column: Column, student: Student, _before: str) -> str:
    """Write a student's cell for an LMS whose import knows no excusal and no bonus."""
    final = column.filled.within_maximum(column.grades.row(student), lms)
    return "" if final is None else column.scale.write(final)


def columns_headed(sheet: GradebookSheet, wanted: Iterable[str]) -> list[int]:
    """List the columns whose heading or title is one of those `wanted`."""
    keys = set(map(_words, wanted))
    header = sheet.table.header
    names = {i: (header[i], sheet.titles.get(i, header[i])) for i in sheet.fillable}
    return [i for i in names if not keys.isdisjoint(map(_words, names[i]))]


def fill_column(
    path: Path,
    sheet: GradebookSheet,
    grades: AssignmentGrades,
    heading: str | None,
    held: Container[int],
) -> SheetReport:
    """Write the one column that has `heading`, or else the assignment's title or name."""
    spec = grades.setup.spec
    students, filled = match_rows(grades, sheet.roster, held)
    found = columns_headed(sheet, [heading] if heading else [spec.title, spec.name])
    refuse_strangers(grades, sheet.table.path, filled)
    if len(found) != 1:
        have = "; ".join(sheet.table.header[index] for index in sheet.titles) or "none"
        raise TwoWayError(
            f"{sheet.table.path} has {'no column' if not found else 'several columns'} for "
            f"{heading or spec.title!r}. Its assignments are: {have}.",
            by_command="Name one with --column.",
            on_site="Type one of them as the column.",
        )
    scale = sheet.scale(found[0], grades)
    column = Column(index=found[0], grades=grades, scale=scale, students=students, filled=filled)
    filled.notes = [*scale.notes, *sheet.write(path, [column])]
    return filled


def _words(title: str) -> tuple[str, ...]:
    """Reduce a title to its letters and its numbers: "HW 1.1" is "hw1_1", and is not "HW 11"."""
    return squash(title), *re.findall(r"\d+", title)


def write_sheet(path: Path, table: Table, cells: list[list[str]]) -> None:
    write_file(path, table.to_csv([safe_cell(cell) for cell in row] for row in cells))


def roster_of(sheet: Path, lms: str, menu: str) -> Roster:
    roster = read_roster(sheet)
    if roster.lms != lms:
        raise UserError(f"{sheet} is not a sheet from {lms}. Get it there, under '{menu}'.")
    return roster


def match_rows(
    grades: AssignmentGrades, roster: Roster, held: Container[int]
) -> tuple[dict[str, Student], SheetReport]:
    """Join the students to the rows of an LMS's sheet.

    Return the students by the id of their row, and what there is to say so far. The people who are
    `held` back get no row.
    """
    found = find_on_sheet(grades, roster)
    filled = SheetReport(left_out=found.left_out, has_students=bool(found.students))
    filled.lists["Found in the sheet by name or number alone, so check them"] = found.guessed
    sent = {row: each for row, each in found.students.items() if each.person not in held}
    return sent, filled


def refuse_strangers(grades: AssignmentGrades, sheet: Path, filled: SheetReport) -> None:
    if not filled.has_students:
        raise UserError(
            f"No student of {grades.setup.name} is in {sheet}. Check that it is this "
            "assignment's sheet, or grade again with a roster that has their email addresses."
        )

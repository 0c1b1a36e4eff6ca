"""What the exports to an LMS share: whose each row is, which column is ours, and its scale."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import TwoWayError, UserError
from ..files import write_file
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.final_grade import FinalGrade
from ..gradebook.grades.lms_ids import find_on_sheet
from ..gradebook.people.students import Student
from ..intake.cell_values import parse_number
from ..intake.roster import read_roster
from ..intake.spreadsheets import Table, read_table, squash
from ..reports.tables import safe_cell
from ..text import points


@dataclass
class SheetReport:
    """What was written into an LMS's sheet."""

    count: int = 0
    # The students who have a grade that is not in the file.
    left_out: list[str] = field(default_factory=list)
    # Other students, under what staff should know of them.
    lists: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)  # what else was decided

    def within_maximum(self, row: FinalGrade, lms: str) -> float | None:
        """Count and return a grade for an LMS whose import knows no excusal and no bonus."""
        if row.excused:
            self.lists[f"Excused here; do the same in {lms} by hand"].append(row.student)
        if row.final is None:
            return None
        self.count += 1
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


def choose_column(
    table: Table,
    grades: AssignmentGrades,
    column: str | None,
    titles: dict[int, str],
    among: Iterable[int],
) -> int:
    """Find the one column that is headed or titled as `column`, or else as the assignment.

    `titles` has each assignment's title, without what the LMS adds to it in the heading.
    """
    spec = grades.setup.spec
    wanted = [column] if column else [spec.title, spec.name]
    names = {i: (table.header[i], titles.get(i, table.header[i])) for i in among}
    found = [i for i in names if set(map(_words, wanted)) & set(map(_words, names[i]))]
    if len(found) != 1:
        have = "; ".join(table.header[index] for index in titles) or "none"
        raise TwoWayError(
            f"{table.path} has {'no column' if not found else 'several columns'} for "
            f"{column or spec.title!r}. Its assignments are: {have}.",
            by_command="Name one with --column.",
            on_site="Type one of them as the column.",
        )
    return found[0]


def _words(title: str) -> tuple[str, ...]:
    """Reduce a title to its letters and its numbers: "HW 1.1" is "hw1_1", and is not "HW 11"."""
    return squash(title), *re.findall(r"\d+", title)


def write_sheet(path: Path, table: Table, cells: list[list[str]]) -> None:
    write_file(path, table.to_csv([safe_cell(cell) for cell in row] for row in cells))


def match_sheet(
    grades: AssignmentGrades, sheet: Path, lms: str, menu: str, held: Container[int]
) -> tuple[Table, dict[str, Student], SheetReport]:
    """Join the students to the rows of an LMS's sheet.

    Return the sheet, the students by the id of their row, and what there is to say so far.
    The people who are `held` back get no row.
    """
    roster = read_roster(sheet)
    if roster.lms != lms:
        raise UserError(f"{sheet} is not a sheet from {lms}. Get it there, under '{menu}'.")
    found = find_on_sheet(grades, roster)
    if not found.students:
        raise UserError(
            f"No student of {grades.setup.name} is in {sheet}. Check that it is this "
            "assignment's sheet, or grade again with a roster that has their email addresses."
        )
    filled = SheetReport(left_out=found.left_out)
    filled.lists["Found in the sheet by name or number alone, so check them"] = found.guessed
    sent = {row: each for row, each in found.students.items() if each.person not in held}
    return read_table(sheet), sent, filled

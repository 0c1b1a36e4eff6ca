"""Recording what a command enters, and printing what that changes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..text import count, say, warn
from ..workflows.grading import wording
from .common import say_lines

if TYPE_CHECKING:
    from ..gradebook.grades.assignment_grades import AssignmentGrades
    from ..workflows.marking.mark_sheets import Sheet
    from ..workflows.marking.marks import CheckedEntry


def enter_sheet(grades: AssignmentGrades, sheet: Sheet, path: Path, author: str = "") -> None:
    from ..gradebook.store.changes import SHEET

    say_lines(sheet.notices)
    say_lines(wording.names("Columns not read", sheet.unread))
    enter_and_tell(grades, sheet.entries, f"{SHEET}{path.name}", author)


def enter_and_tell(
    grades: AssignmentGrades, entries: list[CheckedEntry], origin: str = "", author: str = ""
) -> None:
    from ..gradebook.store.changes import COMMAND
    from ..workflows.marking.marks import enter

    new, change = enter(grades, entries, origin or COMMAND, author)
    say(f"Entered {count(new, 'value')} as change {change}." if new else "Nothing new to enter.")
    say_lines(dict.fromkeys(entry.remark for entry in entries if entry.remark))
    for warning in dict.fromkeys(f"{e.warning} {e.advice}" for e in entries if e.warning):
        warn(f"Warning: {warning.rstrip()}")
    tell_moves(grades)


def tell_moves(grades: AssignmentGrades) -> None:
    from ..workflows.grading.write_reports import write_reports

    reports = write_reports(grades, check_all=False)
    say_lines(wording.moved(reports))
    if not grades.state:  # A site grades them by itself.
        pending = reports.students(lambda line: line.status == "pending")
        say_lines(wording.names("Not graded yet; if no grading is running, grade again", pending))
    if reports.faults:
        warn(f"Warning: {wording.fault_error(reports)}")

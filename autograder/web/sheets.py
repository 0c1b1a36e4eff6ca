"""Entering a sheet of marks, extensions or times for one assignment, and a blank one to fill."""

import io
from pathlib import Path

from flask import abort, request, send_file
from werkzeug import Response

from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..reports.tables import csv_line
from ..text import count, shorten
from ..workflows.grading import wording
from ..workflows.marking import mark_sheets, marks
from .form_files import chosen_file, without_folder
from .pages import tell, typed

_MOST_REMARKS = 3  # They travel in a cookie, which holds little.


def enter_sheet(grades: AssignmentGrades) -> None:
    with chosen_file("entries", "Choose the sheet, as CSV or a workbook.") as path:
        sheet = _read(grades, path)
    new, change = marks.enter(grades, sheet.entries, f"sheet {path.name}")
    entered = f"Entered {count(new, 'value')} as change {change}, which History can undo."
    tell(entered if new else "The sheet has nothing new, so nothing changed.")
    said = [
        *wording.names("Columns not read", sheet.unread),
        *(without_folder(notice, path.parent) for notice in sheet.notices),
        *dict.fromkeys(each.warning for each in sheet.entries if each.warning),
        *dict.fromkeys(each.remark for each in sheet.entries if each.remark),
    ]
    for line in said[:_MOST_REMARKS]:
        tell(shorten(line, 250))
    if more := len(said[_MOST_REMARKS:]):
        tell(f"And {count(more, 'more remark')}. History lists what was entered.")


def _read(grades: AssignmentGrades, path: Path) -> mark_sheets.Sheet:
    alone = "alone" in request.form
    match typed("kind"):
        case "marks":
            return mark_sheets.read_marks(grades, path, "bonus" in request.form, alone)
        case "extensions":
            return mark_sheets.read_extensions(grades, path, alone)
        case "times":
            return mark_sheets.read_times(grades, path)
    abort(400)


def blank_sheet(grades: AssignmentGrades) -> Response:
    content = "".join(map(csv_line, mark_sheets.blank_marks(grades))).encode("utf-8-sig")
    name = f"{grades.setup.name}-marks.csv"
    return send_file(io.BytesIO(content), "text/csv", as_attachment=True, download_name=name)

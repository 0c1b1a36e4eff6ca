"""Grades back to Moodle: its own worksheet, filled in, and a zip of feedback pages."""

import html
import re
import zipfile
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import TwoWayError
from ..files import replacing
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.final_grade import FinalGrade
from ..gradebook.people.identity import get_identity
from ..gradebook.people.students import Student
from ..gradebook.people.teams import group_keys
from ..intake.moodle_worksheet import find_columns
from ..intake.spreadsheets import read_table, squash
from ..intake.submission import MOODLE
from ..reports.feedback_page import student_page
from ..reports.tables import safe_cell
from ..text import printable
from .sheets import Scale, SheetReport, match_rows, refuse_strangers, roster_of, write_sheet

# Moodle compares each row's "Last modified (grade)" with its own, which a feedback file moves too.
_STALE_ROWS = (
    "Moodle skips a student whose grade or feedback has changed there since you downloaded the "
    "worksheet, as when one worksheet is used twice. If so, download it afresh and export again. "
    "Or tick 'Allow updating records that have been modified more recently in Moodle than in the "
    "spreadsheet', which overwrites what was entered there meanwhile."
)


@dataclass(frozen=True)
class _Recipient:
    """A row of the worksheet whose student gets a feedback page."""

    number: str
    group: str
    student: Student


def fill_moodle(
    path: Path,
    feedback: Path,
    grades: AssignmentGrades,
    sheet: Path,
    column: str | None,
    held: Container[int],
) -> SheetReport:
    """Write the grading worksheet, and a zip of feedback pages to upload beside it."""
    roster = roster_of(sheet, MOODLE, "Download grading worksheet")
    matched, filled = match_rows(grades, roster, held)
    refuse_strangers(grades, sheet, filled)
    table = read_table(sheet)
    columns = find_columns(table)
    target = table.column(column) if column else columns.grade
    maximum = (target or 0) + 1 if columns.maximum is None else columns.maximum
    if target is None or maximum == len(table.header):
        raise TwoWayError(
            f"{table.path} has no column {column or 'Grade'!r} with the maximum grade after it. "
            "Give the worksheet as downloaded, and name its grade column",
            by_command="with --column.",
            on_site="in the form.",
        )
    scale = Scale.read(table, grades, next(filter(columns.participant, table.rows))[maximum])
    cells = [list(row) for row in table.original]
    recipients = []
    for line, out in zip(table.rows, cells, strict=True):
        comment = ""
        if student := matched.get(number := columns.participant(line)):
            row = grades.row(student)
            if (final := filled.within_maximum(row, MOODLE)) is not None:
                out[target] = scale.write(final)
                filled.count += 1
                comment = _comment(row)
            if student.attempts and (row.final is not None or row.result.score is not None):
                group = "" if columns.group is None else line[columns.group]
                recipients.append(_Recipient(number, group, student))
        if columns.comments is not None:  # A blank would erase the comment that is there.
            out[columns.comments] = _not_a_formula(comment or out[columns.comments])
    notes = [f"Wrote {feedback}. In Moodle, upload {path.name} first, and the feedback after it."]
    if grades.setup.is_outside:  # It has no pages of feedback.
        notes = []
    elif columns.group is None:
        _write_pages(feedback, grades, _by_participant(grades, recipients))
    else:
        notes += _write_group_pages(feedback, grades, recipients, held)
    # Older versions read only commas.
    write_sheet(path, replace(table, delimiter=","), cells)
    return replace(filled, notes=[*scale.notes, *notes, _STALE_ROWS])


def _comment(row: FinalGrade) -> str:
    """Write the staff's comments as HTML, which is how Moodle shows them."""
    marks = (f"{mark.title}: {mark.comment}" for mark in row.marks if mark.comment)
    parts = filter(None, (row.comment, *marks, row.lateness))
    return html.escape(printable(" ".join(parts)), quote=False).replace("\n", "<br>")


def _not_a_formula(comment: str) -> str:
    """Start a comment with an entity where `safe_cell` would add an apostrophe, which shows."""
    if safe_cell(comment).startswith("'") and not comment.startswith("'"):
        return f"&#{ord(comment[0])};{comment[1:]}"
    return comment


def _write_group_pages(
    path: Path, grades: AssignmentGrades, recipients: list[_Recipient], held: Container[int]
) -> list[str]:
    """Write a group assignment's pages in both of Moodle's ways, and return what to say of it.

    Recent versions take a folder's number for a group's, and older ones for a participant's.
    """
    groups = defaultdict[str, list[Student]](list)
    for recipient in recipients:
        groups[recipient.group].append(recipient.student)
    pages = []
    without = []
    for group, members in groups.items():
        numbers = {
            number for student in members for number in _group_numbers(grades, student, group)
        }
        first, *others = (_as_group(grades.row(student), group) for student in members)
        is_whole = not any(mate.person in held for each in members for mate in each.mates)
        if is_whole and len(numbers) == 1 and all(other == first for other in others):
            # Versions before 4.1 skip a folder that does not end in an underscore.
            pages.append((_folder(group, numbers.pop()), first))
        else:
            without.append(group or "those in no group")
    _write_pages(path, grades, pages)
    older = path.with_name(f"{path.stem}-by-participant.zip")
    _write_pages(older, grades, _by_participant(grades, recipients))
    notes = [
        f"This is a group assignment. Upload {path.name} if the folders of Moodle's download are "
        f"named after groups, and {older.name} only if they are named after students. Before you "
        "confirm, check Moodle's list of who gets each file."
    ]
    if without:
        notes.append(
            f"Not in {path.name}, as the group has no number or its members' feedback differs: "
            f"{', '.join(without)}."
        )
    return notes


def _group_numbers(grades: AssignmentGrades, student: Student, group: str) -> Iterator[str]:
    """Yield the number that the download gave to this group."""
    for attempt in student.attempts:
        sender = get_identity(grades.book, attempt.sent_by or attempt.sender)
        if (
            sender.system == MOODLE
            and sender.id.isdigit()
            and squash(sender.name) in group_keys(group)
        ):
            yield sender.id


def _as_group(row: FinalGrade, group: str) -> FinalGrade:
    return replace(row, student=group, name="", page="", flags=())


def _by_participant(
    grades: AssignmentGrades, recipients: list[_Recipient]
) -> Iterator[tuple[str, FinalGrade]]:
    for recipient in recipients:
        yield _folder(recipient.student.name, recipient.number) + "_", grades.row(recipient.student)


def _folder(name: str, number: str) -> str:
    # Moodle finds the number by splitting at underscores.
    words = re.sub(r"[\W_]+", " ", name).strip() or "Participant"
    return f"{words}_{number}_assignsubmission_file"


def _write_pages(
    path: Path, grades: AssignmentGrades, rows: Iterable[tuple[str, FinalGrade]]
) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as pages:
        for folder, row in rows:
            page = student_page(grades, row)
            pages.writestr(f"{folder}/feedback.html", page.encode(errors="backslashreplace"))

"""One assignment as plain files: CSV, JSON and a zip of all that was handed in."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from ..files import replacing
from ..gradebook.grades.assignment_grades import AssignmentGrades
from ..gradebook.grades.attempt_times import in_order
from ..gradebook.grades.final_grade import FinalGrade
from ..gradebook.store.assignments import Setup
from ..gradebook.store.attempts import all_files
from ..gradebook.store.entries import EXCUSED
from ..gradebook.store.stored_files import blob_pieces
from ..text import points, printable

EXPORT_VERSION = 1
SUBMISSIONS_INDEX = "files.csv"
VARIANT = "variant"

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_HARMLESS = re.compile(r"-[\d.,]*")  # A negative number, or the dash of an empty Moodle cell.


def write_csv(path: Path, rows: Iterable[Sequence[str]], encoding: str = "utf-8") -> None:
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows([safe_cell(cell) for cell in row] for row in rows)


def safe_cell(cell: str) -> str:
    """Return the cell as text: no formula for a spreadsheet, and no escape for a terminal."""
    text = printable(cell.replace("\r\n", "\n"))
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def csv_line(cells: Sequence[str]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(safe_cell, cells))
    return text.getvalue()


def number_cell(value: float | None) -> str:
    return "" if value is None else points(value)


def grade_header(setup: Setup) -> list[str]:
    return [
        *("student", "status", "score", "max_score", *(e.name for e in setup.spec.exercises)),
        *("final", "max_final", "penalty", *(question.name for question in setup.questions)),
        *("name", "submitted_at", "checksum", "reason", "flags"),
        *([_variant_heading(setup)] if setup.variants else []),
    ]


def _variant_heading(setup: Setup) -> str:
    """An exercise or a question may have that name. None can have a space in its own."""
    is_taken = VARIANT in map(str.casefold, setup.items)
    return f"{VARIANT} given" if is_taken else VARIANT


def grade_cells(setup: Setup, row: FinalGrade) -> list[str]:
    """Return a student's line of grades.csv."""
    result = row.result
    scores = {} if result.score is None else {e.name: e.score for e in result.exercises}
    marks = {m.item: EXCUSED if m.excused else number_cell(m.points) for m in row.marks}
    numbers = [
        *(result.score, setup.spec.points, *(scores.get(e.name) for e in setup.spec.exercises)),
        *(row.final, row.max_final, None if row.final is None else row.penalty),
    ]
    return [
        *(row.student, row.status, *map(number_cell, numbers)),
        *(marks[question.name] for question in setup.questions),
        *(row.name, row.submitted_at, row.checksum, result.reason, " ".join(row.flags)),
        *([str(row.variant or "")] if setup.variants else []),
    ]


def write_json(path: Path, grades: AssignmentGrades) -> None:
    """Write every row in the staff view, one to a line."""
    head = {"version": EXPORT_VERSION, "assignment": grades.setup.name}
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.write(json.dumps(head)[:-1] + ', "students": [')
        left_out = ("attempt",) if grades.setup.variants else ("attempt", VARIANT)
        for index, row in enumerate(grades.rows()):
            record = {
                **{key: value for key, value in vars(row).items() if key not in left_out},
                "status": row.status,
                "score": row.result.score,
                "max_score": row.result.max_score,
                "marks": [asdict(mark) for mark in row.marks],
                "line_comments": [asdict(comment) for comment in row.line_comments],
                "result": row.result.to_dict(),
            }
            file.write((",\n" if index else "\n") + json.dumps(record))
        file.write("\n]}\n")


def write_submissions(path: Path, grades: AssignmentGrades) -> int:
    """Zip each student's files, as `<student>/attempt-<n>/<file>`. Return how many.

    A file stands under the first attempt that has it, and SUBMISSIONS_INDEX lists every attempt's.
    """
    index = [csv_line(["student", "attempt", "file", "stored_as"])]
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in grades.students():
            stored: dict[tuple[str, str], str] = {}
            for number, timed in enumerate(in_order(student, grades.policy.zone), 1):
                folder = f"{student.page.removesuffix('.html')}/attempt-{number}"
                for name, blob in all_files(grades.book, timed.attempt).items():
                    if (name, blob) not in stored:
                        stored[name, blob] = printable(f"{folder}/{name}")
                        with archive.open(stored[name, blob], "w") as file:
                            file.writelines(blob_pieces(grades.book, blob))
                    index.append(csv_line([student.id, str(number), name, stored[name, blob]]))
        archive.writestr(SUBMISSIONS_INDEX, "".join(index))
        return len(archive.filelist) - 1

"""Writing an assignment's grades.csv, its feedback pages and its class page."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ... import __version__
from ...files import PACKAGE, digest, source_files, write_file
from ...gradebook.grades.assignment_grades import AssignmentGrades, open_grades
from ...gradebook.grades.final_grade import FinalGrade
from ...gradebook.grades.late_policy import due
from ...gradebook.people.students import Student
from ...gradebook.store.assignments import get_setup, revision
from ...gradebook.store.attempts import attachments
from ...gradebook.store.database import lock, snapshot, transaction
from ...gradebook.store.entries import EXTENSION, last_entry, people_with_entries_after
from ...gradebook.store.reported import ReportedRow, get_rows, get_state, put_state, replace_rows
from ...reports.student_line import StudentLine, student_line
from ...reports.tables import csv_line, grade_cells, grade_header
from ...result import Status

GRADES_CSV = "grades.csv"
REPORT = "report.html"
FEEDBACK = "feedback"

_REPORTS = PACKAGE / "reports"


@dataclass(frozen=True)
class GradeChange:
    """A grade that differs from the one written before, as (score, final)."""

    student: str
    before: tuple[float | None, float | None]
    after: tuple[float | None, float | None]


@dataclass(frozen=True)
class Reports:
    """An assignment's rows as they now stand in `folder`, and the grades that moved.

    `later` has the assignments that were written with it, because they share its slip days.
    """

    folder: Path
    pages: bool
    lines: list[StudentLine]
    moved: list[GradeChange]
    later: list["Reports"] = field(default_factory=list)

    def students(self, test: Callable[[StudentLine], object]) -> list[str]:
        return [line.student for line in self.lines if test(line)]

    @property
    def statuses(self) -> Counter[str]:
        return Counter(line.status for line in self.lines)

    @property
    def faults(self) -> dict[str, str]:
        """Return the reason for each student whom a grader fault left without a score."""
        return {x.student: x.reason for x in self.lines if x.status == Status.GRADER_FAULT}


def write_reports(grades: AssignmentGrades, *, check_all: bool = True) -> Reports:
    """Bring the assignment's files up to date with the gradebook and the policy.

    Without `check_all`, only students with new entries are looked at, if nothing else has changed.
    """
    later = grades.slip_order[len(grades.earlier) + 1 :]
    reports = write_own_reports(grades, check_all)
    return replace(reports, later=[write_own_reports(each, False) for each in later])


def write_own_reports(grades: AssignmentGrades, check_all: bool) -> Reports:
    book = grades.book
    with lock(grades.out, f"reports-{grades.number}"):
        with snapshot(book):
            if get_setup(book, grades.setup.name) != grades.setup:  # Another command has graded.
                grades = open_grades(
                    book, grades.out, grades.setup.name, grades.course, write=False
                )
            writer = _Writer(grades)
            reports = writer.write(check_all)
        with transaction(book):
            writer.save()
    return reports


class _Writer:
    """Writes what has changed since the last time, and remembers what it wrote."""

    def __init__(self, grades: AssignmentGrades) -> None:
        self._grades = grades
        self._book = grades.book
        self._state = get_state(self._book, grades.number)
        self._old = get_rows(self._book, grades.number)
        self._rows: dict[str, ReportedRow] = {}
        design = digest(source_files("*.py", "templates", root=_REPORTS))
        setup = grades.setup
        shown = (setup.spec, setup.questions, setup.edits, setup.show_hidden)
        self._page_design = _digest((__version__, design, shown))

    def write(self, check_all: bool) -> Reports:
        grades = self._grades
        book = self._book
        sources = [*grades.earlier, grades]
        basis = _digest(
            (self._page_design, [(g.setup, g.policy, revision(book, g.number)) for g in sources])
        )
        lines: dict[str, StudentLine] = {}
        if check_all or self._state.get("basis") != basis:
            students = grades.students()
        else:
            since = self._state["entry"]
            people = {p for g in sources for p in people_with_entries_after(book, g.number, since)}
            students = [student for person in people for student in grades.students(person)]
            lines = {key: StudentLine(*json.loads(row.line)) for key, row in self._old.items()}
            lines = {key: line for key, line in lines.items() if line.person not in people}
            self._rows = {key: self._old[key] for key in lines}
        # First, since on some file systems a removed name is the same file as a new one.
        wanted = {each.page for some in (students, self._rows.values()) for each in some}
        for page in {row.page for row in self._old.values()} - wanted:
            (grades.folder / FEEDBACK / page).unlink(missing_ok=True)
        moved = [move for student in students for move in self._write_student(student)]
        lines |= {s.id: StudentLine(*json.loads(self._rows[s.id].line)) for s in students}
        moved += self._gone(students)
        moved.sort(key=lambda move: move.student)
        order = sorted(self._rows)
        rows = [self._rows[key] for key in order]
        text = csv_line(grade_header(grades.setup)) + "".join(row.csv for row in rows)
        write_file(grades.folder / GRADES_CSV, text.encode())
        reports = Reports(
            folder=grades.folder,
            pages=grades.setup.pages,
            lines=[lines[k] for k in order],
            moved=moved,
        )
        digests = [row.digest for row in rows]
        shown = _digest((self._page_design, grades.setup.notices, grades.policy.term, digests))
        render = partial(report, grades, reports.lines)
        stamp = self._state.get("report", "")
        stamp = self._write_page(grades.folder / REPORT, stamp, shown, render)
        self._state = {
            "basis": basis,
            "entry": last_entry(book),
            "report": stamp,
            "whole": not reports.faults and [grades.setup.bundle, revision(book, grades.number)],
        }
        return reports

    def _gone(self, students: list[Student]) -> Iterator[GradeChange]:
        """Yield the grades of those who have lost their row, and have none under another id."""
        still = self._rows.keys() | {alias for student in students for alias in student.aliases}
        for key, row in self._old.items():
            if key not in still and row.final is not None:
                yield GradeChange(key, (row.score, row.final), (None, None))

    def _write_student(self, student: Student) -> Iterator[GradeChange]:
        grades = self._grades
        grade = grades.row(student)
        extension = student.entry(EXTENSION)
        attempt = grade.attempt if grades.setup.questions else None
        written = attempt and (attempt.work, attachments(grades.book, attempt))
        deadline = due(grades.policy, extension.value if extension else "")
        facts = (student.person, student.enrolled, deadline.isoformat() if deadline else "")
        key = _digest((self._page_design, grade, facts, written))
        old = self._old.get(student.id)
        path = grades.folder / FEEDBACK / student.page
        render = partial(_feedback, grades, grade)
        stamp = self._write_page(path, old.stamp if old else "", key, render)
        if old and old.digest == key:
            self._rows[student.id] = old._replace(stamp=stamp)
            return
        line = student_line(grade)
        line.person, line.enrolled, line.due = facts
        after = (grade.result.score, grade.final)
        cells = csv_line(grade_cells(grades.setup, grade))
        self._rows[student.id] = ReportedRow(
            score=grade.result.score,
            final=grade.final,
            page=student.page,
            stamp=stamp,
            digest=key,
            csv=cells,
            line=json.dumps(astuple(line)),
        )
        known = (self._old.get(key) for key in (student.id, *student.aliases))
        if (old := next(filter(None, known), None)) and (old.score, old.final) != after:
            yield GradeChange(student.id, (old.score, old.final), after)

    def _write_page(self, path: Path, stamp: str, key: str, render: Callable[[], str]) -> str:
        """Write a page unless it is as it was left, and return its stamp.

        Where pages are not wanted, one that is out of date is removed, so that it cannot be sent.
        """
        if not path.exists() or stamp != _stamp(path, key):
            if not self._grades.setup.pages:
                path.unlink(missing_ok=True)
                return ""
            write_file(path, render().encode(errors="backslashreplace"))
        return _stamp(path, key)

    def save(self) -> None:
        replace_rows(self._book, self._grades.number, self._old, self._rows)
        put_state(self._book, self._grades.number, self._state)


# The templates are imported late: a rerun with nothing changed needs none.
def _feedback(grades: AssignmentGrades, grade: FinalGrade) -> str:
    from ...reports.feedback_page import student_page

    return student_page(grades, grade)


def report(grades: AssignmentGrades, lines: list[StudentLine], **options: Any) -> str:
    """Render the class page, with any further `options` of `class_page`."""
    from ...reports.class_page import class_page

    return class_page(
        grades.setup.spec,
        lines,
        questions=grades.setup.questions,
        max_final=grades.max_final,
        low=grades.policy.term.behind_below,
        notices=grades.setup.notices,
        **options,
    )


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def _stamp(path: Path, key: str) -> str:
    status = path.stat()
    return f"{key} {status.st_size} {status.st_mtime_ns}"

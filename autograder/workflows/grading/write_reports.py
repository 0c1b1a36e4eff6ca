"""Writing an assignment's grades.csv, its feedback pages and its class page."""

from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ...files import write_file
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store import standings
from ...gradebook.store.database import lock, transaction
from ...gradebook.store.standings import Move
from ...gradebook.store.states import is_published
from ...reports.student_line import StudentLine
from ...reports.tables import csv_line, grade_header
from ...result import Status
from .standings import design, lines_of, refresh, short_digest

GRADES_CSV = "grades.csv"
REPORT = "report.html"
FEEDBACK = "feedback"


@dataclass(frozen=True)
class Reports:
    """An assignment's rows as they now stand in `folder`, and the grades that moved."""

    folder: Path
    pages: bool
    published: bool  # whether students see a publication
    lines: list[StudentLine]
    moved: list[Move]
    # The assignments that were written with it, because they share its slip days.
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
    """Bring the assignment's files up to date, and list the grades that have moved.

    With `check_all`, a page that somebody has edited or deleted is written again too.
    """
    others = [each for each in grades.sharing_slip_days if each is not grades]
    reports = write_own_reports(grades, check_all)
    return replace(reports, later=[write_own_reports(each, False) for each in others])


def write_own_reports(grades: AssignmentGrades, check_all: bool) -> Reports:
    grades = refresh(grades)
    write_students_files(grades, check_all)
    lines = lines_of(grades)
    write_class_page(grades)
    return Reports(
        folder=grades.folder,
        pages=grades.setup.pages,
        published=is_published(grades.book, grades.number),
        lines=lines,
        moved=standings.take_moves(grades.book, grades.number),
    )


def write_students_files(grades: AssignmentGrades, check_all: bool = False) -> None:
    """Write grades.csv, and the pages of the students whose standing has changed."""
    book = grades.book
    with lock(grades.out, f"reports-{grades.number}"):
        progress = standings.get_progress(book, grades.number)
        look = short_digest((design(), grades.setup.pages))
        path = grades.folder / GRADES_CSV
        header = csv_line(grade_header(grades.setup))
        key = f"{progress.edition} {look} {short_digest(header)}"
        is_current = path.exists() and progress.written == _stamp(path, key)
        if is_current and not check_all:
            return
        if not is_current:
            write_file(path, (header + standings.csv_text(book, grades.number)).encode())
        everyone = check_all or look not in progress.written.split()
        rows = standings.page_files(book, grades.number, everyone)
        # First, since on some file systems a removed name is the same file as a new one.
        for row in rows:
            if row["file"] not in ("", row["page"]):
                (grades.folder / FEEDBACK / row["file"]).unlink(missing_ok=True)
        stamps = [_write_feedback(grades, row) for row in rows]
        with transaction(book, durable=False):
            for row, stamp in zip(rows, stamps, strict=True):
                standings.put_page_file(book, grades.number, row, stamp)
            standings.put_progress(book, grades.number, written=_stamp(path, key))


def _write_feedback(grades: AssignmentGrades, row: Any) -> str:
    def render() -> str:
        # The templates are imported late: a rerun with nothing changed needs none.
        from ...reports.feedback_page import student_page

        students = grades.students(row["person"])
        return "".join(student_page(grades, grades.row(student)) for student in students)

    if not row["page"]:
        return ""
    key = short_digest((design(), row["digest"], row["label"], row["name"]))
    return _write_page(grades, grades.folder / FEEDBACK / row["page"], row["stamp"], key, render)


def write_class_page(grades: AssignmentGrades) -> None:
    with lock(grades.out, f"reports-{grades.number}"):
        progress = standings.get_progress(grades.book, grades.number)
        key = short_digest((design(), progress.edition, grades.setup, grades.policy.term))
        render = partial(report, grades)
        stamp = _write_page(grades, grades.folder / REPORT, progress.report, key, render)
        if stamp != progress.report:
            with transaction(grades.book, durable=False):
                standings.put_progress(grades.book, grades.number, report=stamp)


def _write_page(
    grades: AssignmentGrades, path: Path, stamp: str, key: str, render: Callable[[], str]
) -> str:
    """Write a page unless it is as it was left, and return its stamp.

    Where pages are not wanted, one that is out of date is removed, so that it cannot be sent.
    """
    if not path.exists() or stamp != _stamp(path, key):
        if not grades.setup.pages:
            path.unlink(missing_ok=True)
            return ""
        write_file(path, render().encode(errors="backslashreplace"))
    return _stamp(path, key)


def report(grades: AssignmentGrades, people: Container[int] | None = None, **options: Any) -> str:
    """Render the class page, of some `people` or of all, with any `options` of `class_page`."""
    from ...reports.class_page import class_page

    return class_page(
        grades.setup.spec,
        [line for line in lines_of(grades) if people is None or line.person in people],
        questions=grades.setup.questions,
        max_final=grades.max_final,
        low=grades.policy.term.behind_below,
        notices=grades.setup.notices,
        **options,
    )


def _stamp(path: Path, key: str) -> str:
    status = path.stat()
    return f"{key} {status.st_size} {status.st_mtime_ns}"

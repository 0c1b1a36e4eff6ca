"""Writing the grades out. To add a target, write a function and list it in GRADE_TARGETS."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import TwoWayError, UserError
from ...text import count
from . import wording
from .opened import opened

if TYPE_CHECKING:
    from ...gradebook.grades.assignment_grades import AssignmentGrades
    from ...lms.sheets import SheetReport
    from ...reports.student_line import StudentLine
    from .write_reports import Reports

SHEET_TARGETS = ("canvas", "moodle", "brightspace")
"""The targets that can fill an LMS's own sheet."""
_MOST_REASONS = 5


class HeldBack(UserError):
    """An LMS's file is written, without the grades that are unsettled."""


@dataclass(frozen=True)
class ExportRequest:
    """The arguments of `export`. `name` is "" only for totals, and `tell` gets each line said."""

    name: str
    out: Path
    course: Path | None
    tell: Callable[[str], None]
    output: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    policy: Path | None = None
    jobs: int | None = None
    isolation: str | None = None
    partial: bool = False  # whether an LMS gets unsettled grades as well
    variant: int | None = None  # the one that another grader gets

    def tell_all(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.tell(line)

    def tell_names(self, label: str, names: Sequence[str]) -> None:
        self.tell_all(wording.names(label, names))

    def path(self, default: Path) -> Path:
        """Return the file to write: `default`, or the file or folder that `output` names."""
        path = self.output or default
        path = path / default.name if path.is_dir() or not path.suffix else path
        if path.suffix != default.suffix:
            raise UserError(f"{path} must end in {default.suffix}. Change --output.")
        if self.sheet and path.resolve() == self.sheet.resolve():
            raise UserError(f"That would overwrite {self.sheet}. Name another file with --output.")
        return path


@contextmanager
def _grades(
    request: ExportRequest, refuse_unknown: bool = True
) -> Iterator[tuple[AssignmentGrades, Reports]]:
    """Open the grades under the current policy.

    What is doubtful is said once the export is written.
    """
    from .write_reports import write_reports

    with opened(request.name, request.out, request.course, request.policy) as grades:
        reports = write_reports(grades)
        request.tell_all(wording.moved(reports))
        yield grades, reports
        request.tell_names("No grade to give", reports.students(_has_no_grade))
        request.tell_names("Flagged for a look", reports.students(lambda x: x.flags))
        unmarked = reports.students(lambda x: x.waiting)
        request.tell_names("Written questions still to mark", unmarked)
        _tell_if_stale(request, grades)
        if refuse_unknown:
            _refuse_unknown(grades, reports, has_site=bool(grades.state))


def _refuse_unknown(grades: AssignmentGrades, reports: Reports, has_site: bool) -> None:
    """Work that is pending is no fault on a site, which will grade it by itself."""
    wording.refuse_faults(reports)
    if not has_site and (pending := reports.students(lambda line: line.status == "pending")):
        name = grades.setup.name
        cure = "running now, the last run did not finish: grade again."
        raise TwoWayError(
            f"{count(len(pending), 'student')} of {name} still to be graded.",
            by_command=f"If `ltgrade grade` is not {cure}",
            on_site=f"If no grading is {cure}",
        )


@contextmanager
def _for_an_lms(request: ExportRequest) -> Iterator[tuple[AssignmentGrades, set[int]]]:
    """Open the grades, with the people whose grade is held back. Those end it with an error."""
    from .standings import unsettled_lines

    with _grades(request, refuse_unknown=False) as (grades, reports):
        found = unsettled_lines(grades, reports.lines)
        people = {line.person for lines in found.values() for line in lines}
        held = set() if request.partial else people
        has_site = bool(grades.state)
        yield grades, held
        _tell_if_unpublished(request, grades, held)
    if held:
        first = f"{count(len(held), 'unsettled grade')} left out of the file, which has the others."
        request.tell_all(_fault_reasons(reports))
        raise HeldBack("\n".join([first, *wording.unsettled(found)]))
    sent = {kind: [x for x in lines if not _has_no_grade(x)] for kind, lines in found.items()}
    if any(sent.values()):
        request.tell_all(["Unsettled, and sent as they stand:", *wording.unsettled(sent)])
    _refuse_unknown(grades, reports, has_site)


def _fault_reasons(reports: Reports) -> Iterator[str]:
    for reason in list(dict.fromkeys(reports.faults.values()))[:_MOST_REASONS]:
        yield f"A grader fault: {reason}"


def _tell_if_unpublished(request: ExportRequest, grades: AssignmentGrades, held: set[int]) -> None:
    """Name those who would read one grade on the site, and another in the LMS."""
    from ...gradebook.store.published import last_published
    from .standings import lines_of

    seen = last_published(grades.book, grades.number)
    differing = [
        line.student
        for line in (lines_of(grades) if seen else ())
        if line.person in seen
        and line.person not in held
        and not _has_no_grade(line)
        and seen[line.person].final != line.final
    ]
    request.tell_names("They see another grade on the site, until you publish again", differing)


def _has_no_grade(line: StudentLine) -> bool:
    return line.final is None and line.status != "excused"


def _tell_if_stale(request: ExportRequest, grades: AssignmentGrades) -> None:
    from .grade import tests_changed

    if tests_changed(grades):
        request.tell(
            f"The tests of {grades.setup.name} have changed since grading. Grade it again."
        )


def _csv(request: ExportRequest) -> None:
    from ...reports.tables import grade_cells, grade_header, write_csv

    with _grades(request) as (grades, _):
        path = request.path(grades.folder / "grades.csv")
        if path != grades.folder / "grades.csv":  # That one has just been brought up to date.
            rows = (grade_cells(grades.setup, row) for row in grades.rows())
            write_csv(path, [grade_header(grades.setup), *rows])
        request.tell(f"Wrote {path}.")


def _submissions(request: ExportRequest) -> None:
    from ...reports.tables import write_submissions

    with opened(request.name, request.out, request.course, request.policy) as grades:
        path = request.path(grades.folder / "submissions.zip")
        request.tell(f"Wrote {path}, with {count(write_submissions(path, grades), 'file')}.")


def _json(request: ExportRequest) -> None:
    from ...reports.tables import write_json

    with _grades(request) as (grades, _):
        write_json(path := request.path(grades.folder / "grades.json"), grades)
        request.tell(f"Wrote {path}.")


def _canvas(request: ExportRequest) -> None:
    from ...lms.canvas import fill_canvas, write_canvas

    with _for_an_lms(request) as (grades, held):
        path = request.path(grades.folder / "canvas.csv")
        if request.sheet:
            _tell_filled(
                request, path, fill_canvas(path, grades, request.sheet, request.column, held)
            )
        else:
            _tell_filled(request, path, write_canvas(path, grades, held))


def _moodle(request: ExportRequest) -> None:
    from ...lms.moodle import fill_moodle

    if request.sheet is None:
        raise UserError(
            "Moodle takes back only its own worksheet. "
            "Get it there, under 'Download grading worksheet', and give it with --sheet."
        )
    with _for_an_lms(request) as (grades, held):
        path = request.path(grades.folder / "moodle.csv")
        feedback = path.with_name(f"{path.stem}-feedback.zip")
        _tell_filled(
            request, path, fill_moodle(path, feedback, grades, request.sheet, request.column, held)
        )
        request.tell(f"Wrote {feedback}.")


def _brightspace(request: ExportRequest) -> None:
    from ...lms.brightspace import fill_brightspace

    if request.sheet is None:
        raise UserError(
            "Brightspace needs its own ids and the grade item's maximum. Export that item there, "
            "under 'Grades > Enter Grades > Export', with names and email addresses, and give the "
            "file with --sheet."
        )
    with _for_an_lms(request) as (grades, held):
        path = request.path(grades.folder / "brightspace.csv")
        _tell_filled(
            request, path, fill_brightspace(path, grades, request.sheet, request.column, held)
        )


def _tell_filled(request: ExportRequest, path: Path, filled: SheetReport) -> None:
    request.tell(f"Wrote {path}, with {count(filled.count, 'grade')}.")
    label = "Left out, for want of an id or a row of their own in the sheet"
    request.tell_names(label, filled.left_out)
    for label, students in filled.lists.items():
        request.tell_names(label, students)
    request.tell_all(filled.notes)
    if request.sheet:
        from ...intake.spreadsheets import read_table

        request.tell_all(read_table(request.sheet).notices)


def _totals(request: ExportRequest) -> None:
    from ...course import find_course
    from ...gradebook.opening import open_book
    from .term import TERM_PAGE, write_totals

    out = request.out
    path = request.path(request.out / "totals.csv")
    with open_book(out) as book:
        totals = write_totals(book, out, find_course(request.course), request.policy, path)
        for grades, reports in totals.assignments:
            request.tell_all(wording.moved(reports, named=True))
            _tell_if_stale(request, grades)
        on_site = {grades.number for grades, _ in totals.assignments if grades.state}
    request.tell(f"Wrote {path}, over {count(len(totals.assignments), 'assignment')}.")
    request.tell(f"Everyone's standing: {out / TERM_PAGE}")
    request.tell_all(totals.notices)
    for grades, reports in totals.assignments:
        _refuse_unknown(grades, reports, has_site=grades.number in on_site)


GRADE_TARGETS: dict[str, Callable[[ExportRequest], None]] = {
    "csv": _csv,
    "json": _json,
    "canvas": _canvas,
    "moodle": _moodle,
    "brightspace": _brightspace,
    "totals": _totals,
    "submissions": _submissions,
}

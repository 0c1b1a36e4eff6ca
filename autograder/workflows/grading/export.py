"""Writing the grades out. To add a target, write a function and list it in GRADE_TARGETS."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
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
    from ...gradebook.store.database import Book
    from ...lms.sheets import GradebookSheet, SheetReport
    from ...reports.student_line import StudentLine
    from .write_reports import Reports

SHEET_TARGETS = ("canvas", "moodle", "brightspace")
"""The targets that can fill an LMS's own sheet."""
PRESENT_GRADES = "The file has the grades as they stand now, whether or not they are published."
_MOST_REASONS = 5


class HeldBack(UserError):
    """An LMS's file is written, without the grades that are unsettled."""


@dataclass(frozen=True)
class ExportRequest:
    """The arguments of `export`. `name` is "" for the term, and `tell` gets each line said."""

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
    request: ExportRequest, must_be_known: bool = True
) -> Iterator[tuple[AssignmentGrades, Reports]]:
    """Open the grades under the current policy.

    What is doubtful is said once the export is written.
    """
    from .write_reports import write_reports

    with opened(request.name, request.out, request.course, request.policy) as grades:
        reports = write_reports(grades)
        request.tell_all(wording.moved(reports))
        yield grades, reports
        request.tell_names("No grade to give", reports.students(has_no_grade))
        request.tell_names("Flagged for a look", reports.students(lambda x: x.flags))
        unmarked = reports.students(lambda x: x.waiting)
        request.tell_names("Written questions still to mark", unmarked)
        request.tell_all(stale_tests(grades))
        if must_be_known:
            refuse_unknown(grades, reports, is_on_site=bool(grades.state))


def refuse_unknown(grades: AssignmentGrades, reports: Reports, is_on_site: bool) -> None:
    """End with an error while any student's score is unknown.

    Work that is pending is no fault on a site, which will grade it by itself.
    """
    wording.refuse_faults(reports)
    if not is_on_site and (pending := reports.students(lambda line: line.status == "pending")):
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

    with _grades(request, must_be_known=False) as (grades, reports):
        found = unsettled_lines(grades, reports.lines)
        held = held_people(request, found)
        is_on_site = bool(grades.state)
        yield grades, held
        if has_site(grades.book):
            request.tell_all([PRESENT_GRADES, *unpublished(grades, held)])
    if held:
        first = f"{count(len(held), 'unsettled grade')} left out of the file, which has the others."
        request.tell_all(fault_reasons(reports))
        raise HeldBack("\n".join([first, *wording.unsettled(found)]))
    request.tell_all(sent_unsettled(found))
    refuse_unknown(grades, reports, is_on_site)


def held_people(request: ExportRequest, unsettled: dict[str, list[StudentLine]]) -> set[int]:
    """Choose those whose grade stays out of an LMS's file."""
    if request.partial:
        return set()
    return {line.person for lines in unsettled.values() for line in lines}


def sent_unsettled(found: dict[str, list[StudentLine]]) -> Iterator[str]:
    sent = {kind: [x for x in lines if not has_no_grade(x)] for kind, lines in found.items()}
    if any(sent.values()):
        yield "Unsettled, and sent as they stand:"
        yield from wording.unsettled(sent)


def fault_reasons(reports: Reports) -> Iterator[str]:
    for reason in list(dict.fromkeys(reports.faults.values()))[:_MOST_REASONS]:
        yield f"A grader fault: {reason}"


def unpublished(grades: AssignmentGrades, held: Container[int]) -> Iterator[str]:
    """Name those who would read one grade on the site, and another in the LMS."""
    from ...gradebook.store.published import last_published
    from .standings import lines_of

    seen = last_published(grades.book, grades.number)
    sent = [line for line in lines_of(grades) if not (line.person in held or has_no_grade(line))]
    differing = [x.student for x in sent if x.person in seen and seen[x.person].final != x.final]
    unseen = [line.student for line in sent if line.person not in seen]
    yield from wording.names(
        "They see another grade on the site, until you publish again", differing
    )
    if unseen and not seen:
        yield "None of these grades is published on the site."
    else:
        yield from wording.names("They see no grade on the site, until you publish", unseen)


def has_site(book: Book) -> bool:
    from ...gradebook.store.assignments import numbers_by_name
    from ...gradebook.store.states import state_of

    return any(state_of(book, number) for number in numbers_by_name(book).values())


def has_no_grade(line: StudentLine) -> bool:
    return line.final is None and line.status != "excused"


def stale_tests(grades: AssignmentGrades) -> Iterator[str]:
    from .versions import tests_changed

    if tests_changed(grades):
        yield f"The tests of {grades.setup.name} have changed since grading. Grade it again."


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
    from ...lms.canvas import write_canvas

    if request.sheet:
        _fill_gradebook(request, "canvas", request.sheet)
        return
    with _for_an_lms(request) as (grades, held):
        path = request.path(grades.folder / "canvas.csv")
        _tell_written(request, path, write_canvas(path, grades, held))


def _moodle(request: ExportRequest) -> None:
    from ...intake.spreadsheets import read_table
    from ...lms.moodle import fill_moodle
    from ...lms.moodle_gradebook import is_moodle_gradebook

    if request.sheet is None:
        raise UserError(
            "Moodle takes back only its own worksheet. "
            "Get it there, under 'Download grading worksheet', and give it with --sheet."
        )
    if is_moodle_gradebook(read_table(request.sheet)):
        _fill_gradebook(request, "moodle", request.sheet)
        return
    with _for_an_lms(request) as (grades, held):
        path = request.path(grades.folder / "moodle.csv")
        feedback = path.with_name(f"{path.stem}-feedback.zip")
        filled = fill_moodle(path, feedback, grades, request.sheet, request.column, held)
        _tell_written(request, path, filled)


def _brightspace(request: ExportRequest) -> None:
    if request.sheet is None:
        raise UserError(
            "Brightspace needs its own ids and the grade item's maximum. Export that item there, "
            "under 'Grades > Enter Grades > Export', with names and email addresses, and give the "
            "file with --sheet."
        )
    _fill_gradebook(request, "brightspace", request.sheet)


def read_gradebook_sheet(target: str, sheet: Path) -> GradebookSheet:
    from ...lms.brightspace import BrightspaceSheet
    from ...lms.canvas import CanvasSheet
    from ...lms.moodle_gradebook import MoodleGradebook

    readers: dict[str, Callable[[Path], GradebookSheet]] = {
        "canvas": CanvasSheet,
        "moodle": MoodleGradebook,
        "brightspace": BrightspaceSheet,
    }
    return readers[target](sheet)


def _fill_gradebook(request: ExportRequest, target: str, sheet: Path) -> None:
    from ...lms.sheets import fill_column

    with _for_an_lms(request) as (grades, held):
        path = request.path(grades.folder / f"{target}.csv")
        found = read_gradebook_sheet(target, sheet)
        _tell_written(request, path, fill_column(path, found, grades, request.column, held))


def _tell_written(request: ExportRequest, path: Path, filled: SheetReport) -> None:
    request.tell(f"Wrote {path}, with {count(filled.count, 'grade')}.")
    request.tell_all(exceptions(filled))
    if request.sheet:
        from ...intake.spreadsheets import read_table

        request.tell_all(read_table(request.sheet).notices)


def exceptions(filled: SheetReport) -> Iterator[str]:
    """Yield what staff should know of the grades that went into one column."""
    label = "Left out, for want of an id or a row of their own in the sheet"
    yield from wording.names(label, filled.left_out)
    for label, students in filled.lists.items():
        yield from wording.names(label, students)
    yield from filled.notes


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
            request.tell_all(stale_tests(grades))
        on_site = {grades.number for grades, _ in totals.assignments if grades.state}
    request.tell(f"Wrote {path}, over {count(len(totals.assignments), 'assignment')}.")
    request.tell(f"Everyone's standing: {out / TERM_PAGE}")
    request.tell_all(totals.notices)
    for grades, reports in totals.assignments:
        refuse_unknown(grades, reports, is_on_site=grades.number in on_site)


GRADE_TARGETS: dict[str, Callable[[ExportRequest], None]] = {
    "csv": _csv,
    "json": _json,
    "canvas": _canvas,
    "moodle": _moodle,
    "brightspace": _brightspace,
    "totals": _totals,
    "submissions": _submissions,
}

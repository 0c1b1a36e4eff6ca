"""Filling every assignment's column in an LMS's gradebook, by the rules of a single export."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...course import find_course
from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.scoring import UNKNOWN
from ...gradebook.opening import open_book
from ...lms.sheets import Column, GradebookSheet, match_rows
from ...lms.term_columns import place
from ...reports.student_line import StudentLine
from ...result import Status
from ...text import count
from . import export, wording
from .export import ExportRequest
from .standings import unsettled_lines
from .term import counts, write_all_reports
from .write_reports import Reports


@dataclass
class TermExport:
    """What an export of the term did. All else that it has to say, it has told."""

    headings: list[str]  # of the sheet's assignments
    filled: dict[str, str] = field(default_factory=dict)  # the heading of each assignment's column
    unplaced: list[str] = field(default_factory=list)  # those for which staff must choose one
    held: dict[str, int] = field(default_factory=dict)  # how many grades each has that are left out
    problems: list[str] = field(default_factory=list)  # lines on why grades are missing


@dataclass(frozen=True)
class _Part:
    """One assignment that has a column."""

    column: Column
    reports: Reports
    unsettled: dict[str, list[StudentLine]]
    held: set[int]


def export_term(
    request: ExportRequest, target: str, sheet: Path, chosen: Mapping[str, str]
) -> TermExport:
    """Fill the LMS's `sheet`. `chosen` has the headings that staff have given to assignments.

    No file is written if no column gets a grade.
    """
    path = request.path(request.out / f"{target}.csv")
    found = export.read_gradebook_sheet(target, sheet)
    header = found.table.header
    done = TermExport(headings=[header[index] for index in found.titles])
    with open_book(request.out) as book:
        written = write_all_reports(book, request.out, find_course(request.course), request.policy)
        for _, reports in written:
            request.tell_all(wording.moved(reports, named=True))
        placing = place(found, [grades for grades, _ in written], chosen)
        unplaced = {}
        parts = []
        for grades, reports in (each for each in written if counts(each[0])):
            name = grades.setup.name
            try:
                if name in placing.unplaced:
                    unplaced[name] = placing.unplaced[name]
                else:
                    parts.append(_part(request, found, placing.columns[name], grades, reports))
            except UserError as error:
                unplaced[name] = str(error).removesuffix(".")
        if parts and not any(part.column.filled.has_students for part in parts):
            raise UserError(
                f"No student of this course is in {sheet}. Check that it is this course's sheet, "
                "or give the course a roster that has their email addresses."
            )
        _write(request, path, found, parts, done)
    if unplaced:
        request.tell(f"Found no column for {count(len(unplaced), 'assignment')}:")
        request.tell_all(f"  {name}: {why}." for name, why in unplaced.items())
    request.tell_all(found.table.notices)
    done.unplaced = list(unplaced)
    return done


def _part(
    request: ExportRequest,
    sheet: GradebookSheet,
    index: int,
    grades: AssignmentGrades,
    reports: Reports,
) -> _Part:
    scale = sheet.scale(index, grades)
    unsettled = unsettled_lines(grades, reports.lines)
    held = export.held_people(request, unsettled)
    students, filled = match_rows(grades, sheet.roster, held)
    filled.notes = scale.notes
    column = Column(index=index, grades=grades, scale=scale, students=students, filled=filled)
    return _Part(column=column, reports=reports, unsettled=unsettled, held=held)


def _has_a_grade(part: _Part) -> bool:
    sent = {student.person for student in part.column.students.values()}
    return any(x.person in sent and not export.has_no_grade(x) for x in part.reports.lines)


def _write(
    request: ExportRequest, path: Path, sheet: GradebookSheet, parts: list[_Part], done: TermExport
) -> None:
    columns = sorted((each.column for each in parts if _has_a_grade(each)), key=lambda c: c.index)
    notes = sheet.write(path, columns) if columns else []
    if columns:
        request.tell(f"Wrote {path}, with {count(len(columns), 'column')}.")
    is_on_site = bool(columns) and export.has_site(columns[0].grades.book)
    for part in parts:
        grades = part.column.grades
        name = grades.setup.name
        heading = sheet.table.header[part.column.index]
        if _has_a_grade(part):
            done.filled[name] = heading
            request.tell(
                f"{name} fills {heading!r}, with {count(part.column.filled.count, 'grade')}."
            )
        else:
            request.tell(f"{name} has no grade to send yet, so {heading!r} is not in the file.")
        request.tell_all(f"  {line}" for line in _remarks(part, is_on_site))
        if part.held:
            done.held[name] = len(part.held)
        done.problems += _problems(part)
    request.tell_all([*notes, *([export.PRESENT_GRADES] if is_on_site else [])])


def _remarks(part: _Part, is_on_site: bool) -> Iterator[str]:
    grades = part.column.grades
    settled = (line for line in part.reports.lines if line.person not in part.held)
    yield from export.exceptions(part.column.filled)
    yield from wording.names(
        "No grade to give", [x.student for x in settled if export.has_no_grade(x)]
    )
    yield from wording.names("Flagged for a look", part.reports.students(lambda line: line.flags))
    if not part.held:
        yield from export.sent_unsettled(part.unsettled)
    if is_on_site:
        yield from export.unpublished(grades, part.held)
    yield from export.stale_tests(grades)


def _problems(part: _Part) -> Iterator[str]:
    grades = part.column.grades
    name = grades.setup.name
    if part.held:
        yield f"{count(len(part.held), 'unsettled grade')} of {name} left out:"
        yield from wording.unsettled(part.unsettled)
    elif unknown := part.reports.students(lambda line: line.status in _without_score(grades)):
        yield from wording.names(f"Not graded in {name}, and left out", unknown)
    yield from export.fault_reasons(part.reports)


def _without_score(grades: AssignmentGrades) -> tuple[Status, ...]:
    """Work that is pending is no fault on a site, which will grade it by itself."""
    return (Status.GRADER_FAULT,) if grades.state else UNKNOWN

"""Reading marks, extensions and times from a spreadsheet. One bad line refuses the whole sheet."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...errors import TwoWayError, UserError, site_wording
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.lms_ids import find_on_sheet
from ...gradebook.store.entries import FINAL, GivenMark
from ...intake.cell_values import is_day_first, parse_number
from ...intake.moodle_worksheet import find_columns, is_moodle_worksheet
from ...intake.roster import is_canvas_export, read_roster
from ...intake.spreadsheets import EMPTY_CELLS, Table, read_table
from ...intake.submission import CANVAS, MOODLE
from ...text import points
from .marks import CheckedEntry, extension, item_of, mark, received

_STUDENT = ("student id", "sid", "student", "id", "username", "identifier", "email")
_POINTS = ("points", "mark", "score", "grade")
_RUBRIC = ("rubric", "rubric items", "items")
_COMMENT = ("comment", "comments", "feedback")
_UNTIL = ("until", "extension", "deadline", "due")
_TIME = ("submitted_at", "time", "submitted", "submission time", "last modified (submission)")
_MOST_PROBLEMS = 20

_Reader = Callable[[], CheckedEntry]


@dataclass(frozen=True)
class Sheet:
    """The entries read from a spreadsheet."""

    entries: list[CheckedEntry]
    unread: list[str]  # the columns that were left alone
    notices: tuple[str, ...]  # as in a Table


class _Columns:
    """A table's cells by column, keeping track of the columns that were asked for."""

    def __init__(self, grades: AssignmentGrades, table: Table) -> None:
        self.table = table
        self._asked: set[int | None] = set()
        # In Canvas's export, "Student" holds the names.
        headings = ("id",) if is_canvas_export(table) else (*_STUDENT, "email address")
        column = self.need(*headings, say="student")
        self._students: list[str | None] = [row[column] for row in table.rows]
        if is_moodle_worksheet(table):
            self._find_on_sheet(grades, MOODLE, map(find_columns(table).participant, table.rows))
        elif is_canvas_export(table):
            self._find_on_sheet(grades, CANVAS, (row[column] for row in table.rows))

    def _find_on_sheet(self, grades: AssignmentGrades, lms: str, numbers: Iterable[str]) -> None:
        """Match an LMS's rows as an export would, since its number can be another student's id."""
        found = find_on_sheet(grades, read_roster(self.table.path), everyone=True).students
        self._students = [
            found[n].id if n in found else f"{n} of {lms}" if n else None for n in numbers
        ]

    def find(self, *headings: str) -> int | None:
        self._asked.add(index := self.table.column(*headings))
        return index

    def need(self, *headings: str, say: str) -> int:
        if (index := self.find(*headings)) is None:
            raise UserError(
                f"{self.table.path} has no column {say!r}; its header is: "
                f"{', '.join(self.table.header[:12])}. Head one column {say!r}."
            )
        return index

    def rows(self, *columns: int | None) -> Iterator[tuple[int, list[str]]]:
        """Yield each line's number, with its student and then the cells of `columns`."""
        for column in columns:
            if column is not None:
                self.table.refuse_percentages(column)
        for line, student, row in zip(
            self.table.lines, self._students, self.table.rows, strict=True
        ):
            cells = ["" if i is None or row[i] in EMPTY_CELLS else row[i] for i in columns]
            if student is not None:  # An LMS's sheet has rows that are nobody's.
                yield line, [student, *cells]

    @property
    def unread(self) -> list[str]:
        return [name for i, name in enumerate(self.table.header) if name and i not in self._asked]


def read_marks(
    grades: AssignmentGrades, path: Path, bonus: bool = False, alone: bool = False
) -> Sheet:
    """Read a sheet with a row for each mark, or a column for each written question.

    Blank cells change nothing.
    """
    columns = _Columns(grades, read_table(path))
    item = columns.find("item", "question", "exercise")
    rows = _wide(grades, columns) if item is None else _long(columns, item)
    return _check(columns, ((line, partial(_mark, grades, c, bonus, alone)) for line, c in rows))


def blank_marks(grades: AssignmentGrades) -> Iterator[list[str]]:
    """Yield the rows of a sheet of marks that lists the class, and changes nothing as it is."""
    written = [q.name + end for q in grades.setup.questions for end in ("", " comment")]
    blanks = dict.fromkeys(written, "") or {"item": FINAL, "points": "", "comment": ""}
    yield ["student", "name", *blanks]
    for student in grades.students():
        yield [student.id, student.name, *blanks.values()]


def _mark(grades: AssignmentGrades, cells: list[str], bonus: bool, alone: bool) -> CheckedEntry:
    """Make the entry of one line. Any points beside its rubric items must be their sum."""
    who, item, given, ticks, comment = cells
    entry = mark(grades, who, item, ticks or given, comment, bonus=bonus, alone=alone)
    assert isinstance(entry.entry, GivenMark)
    if ticks and entry.entry.ticks is None:
        raise UserError(f"{ticks!r} are not items of a rubric. Put points in their own column.")
    if not (ticks and given):
        return entry
    if (total := grades.setup.points_of(entry.entry) or 0) != parse_number(given):
        raise UserError(f"the rubric items give {points(total)} points, not {given}. Correct one.")
    return entry


def _long(columns: _Columns, item: int) -> Iterator[tuple[int, list[str]]]:
    ticks = columns.find(*_RUBRIC)
    comment = columns.find(*_COMMENT)
    given = columns.need(*_POINTS, say="points") if ticks is None else columns.find(*_POINTS)
    for line, cells in columns.rows(item, given, ticks, comment):
        if any(cells[2:]):
            yield line, cells


def _wide(grades: AssignmentGrades, columns: _Columns) -> Iterator[tuple[int, list[str]]]:
    """Read a sheet with a column for each written question.

    Columns of exercises are not read, or a filled-in grades.csv would override every score.
    """
    names = [question.name for question in grades.setup.questions]
    found = {n: [columns.find(n + end) for end in ("", " rubric", " comment")] for n in names}
    found[FINAL] = [None, None, columns.find(*_COMMENT)]
    if all(index is None for own in found.values() for index in own):
        wide = f", or student and {' or '.join(names)}" if names else ""
        raise UserError(
            f"{columns.table.path} has no column of marks. "
            f"Head the columns student, item, points and comment{wide}."
        )
    for name, own in found.items():
        for line, (student, *cells) in columns.rows(*own):
            if any(cells):
                yield line, [student, name, *cells]


def read_extensions(grades: AssignmentGrades, path: Path, alone: bool = False) -> Sheet:
    return _read_values(grades, path, _UNTIL, partial(extension, alone=alone))


def read_times(grades: AssignmentGrades, path: Path) -> Sheet:
    return _read_values(grades, path, _TIME, received)


def _read_values(
    grades: AssignmentGrades,
    path: Path,
    headings: tuple[str, ...],
    make: Callable[..., CheckedEntry],
) -> Sheet:
    columns = _Columns(grades, read_table(path))
    rows = list(columns.rows(columns.need(*headings, say=headings[0]), columns.find(*_COMMENT)))
    day_first = is_day_first(cells[1] for _, cells in rows)
    readers = (
        (line, partial(make, grades, who, value, comment, day_first))
        for line, (who, value, comment) in rows
        if value
    )
    return _check(columns, readers)


def _check(columns: _Columns, readers: Iterator[tuple[int, _Reader]]) -> Sheet:
    path = columns.table.path
    entries: dict[tuple[int, str], tuple[int, CheckedEntry]] = {}
    problems: list[tuple[int, UserError]] = []
    for line, read in readers:
        if len({(line, str(error)) for line, error in problems}) > _MOST_PROBLEMS:
            break
        try:
            entry = read()
        except UserError as error:
            problems.append((line, error))
            continue
        is_the_teams = entry.entry.identity == entry.student.team
        slot = (
            -entry.entry.identity if is_the_teams else entry.student.person,
            item_of(entry.entry),
        )
        first_line, first = entries.setdefault(slot, (line, entry))
        if first.entry != entry.entry:
            whose = f"the team of {entry.student.id}" if is_the_teams else entry.student.id
            problem = f"line {first_line} says otherwise for {whose}. Keep one"
            ways = ("or add --alone.", "or tick “For each student alone”.")
            clash = TwoWayError(f"{problem},", *ways) if is_the_teams else UserError(f"{problem}.")
            problems.append((line, clash))
    if problems:
        raise TwoWayError("", _listed(path, problems, str), _listed(path, problems, site_wording))
    return Sheet([entry for _, entry in entries.values()], columns.unread, columns.table.notices)


def _listed(
    path: Path, problems: list[tuple[int, UserError]], word: Callable[[UserError], str]
) -> str:
    worded = sorted({(line, word(error)) for line, error in problems})
    lines = [f"{path}, line {line}: {text}" for line, text in worded]
    more = ["There are more."] if lines[_MOST_PROBLEMS:] else []
    return "\n".join([*lines[:_MOST_PROBLEMS], *more, "Nothing was entered."])

"""Reading who is in the class, from a list of students or an LMS's own export."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from ..errors import UserError
from .cell_values import fold, is_day_first, parse_time, time_or_none
from .id_columns import EMAIL_HEADINGS, ID_HEADINGS, damage
from .moodle_worksheet import find_columns, is_moodle_worksheet
from .spreadsheets import EMPTY_CELLS, Table, read_table, say_skipped, squash
from .submission import BRIGHTSPACE, CANVAS, EMAIL, MOODLE

NAMES = ("name", "full name", "student name")
FIRST_NAMES = ("first name", "given name", "forename", "first", "vorname", "prénom")
LAST_NAMES = ("last name", "surname", "family name", "last", "nachname", "nom")
_TIMES = ("submitted at", "submission time", "submission date", "submitted", "timestamp")
_SECTIONS = ("section", "sections", "section name", "lab section", "tutorial")
_NOBODY = {"pointspossible", "studenttest", "teststudent"}
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f]")  # with a terminal's colour codes
_BLANK = {*EMPTY_CELLS, "--", "n/a", "#n/a", "null"}


@dataclass(frozen=True)
class RosterRow:
    """What a roster says of one person."""

    id: str
    name: str = ""
    email: str = ""
    submitted_at: datetime | None = None
    # Each as (system, value), `id` first; the system is CANVAS, MOODLE, EMAIL or a heading.
    ids: tuple[tuple[str, str], ...] = ()
    group: str = ""  # the person's group in a Moodle group assignment
    section: str = ""


@dataclass(frozen=True)
class Roster:
    """The people in a class."""

    people: list[RosterRow]
    lms: str = ""  # set when the roster is that LMS's own export
    notices: tuple[str, ...] = ()  # the rows that were skipped, and any doubt about the text


def read_roster(path: Path | str) -> Roster:
    """Read a list of students, or an export of an LMS or of Gradescope."""
    table = read_table(path)
    lms = _lms_of(table)
    people: dict[str, tuple[int, RosterRow]] = {}
    found = people_by_line(table)
    for line, row in found.items():
        person = replace(row, name=" ".join(_CONTROLS.sub(" ", row.name).split()))
        first_line, first = people.setdefault(person.id, (line, person))
        if (fold(first.name), fold(first.email)) != (fold(person.name), fold(person.email)):
            raise UserError(
                f"{table.path}, lines {first_line} and {line}: two people have the id "
                f"{person.id!r}. Give each their own."
            )
        # Listed twice, as for two sections or two attempts.
        times = [p.submitted_at for p in (first, person) if p.submitted_at]
        latest = max(times, key=lambda time: time.timestamp(), default=None)
        ids = tuple(dict.fromkeys(first.ids + person.ids))
        sections = dict.fromkeys([*first.section.split(", "), *person.section.split(", ")])
        section = ", ".join(sorted(filter(None, sections))) if line != first_line else first.section
        merged = replace(first, submitted_at=latest, ids=ids, section=section)
        people[person.id] = first_line, merged
    if not people:
        raise UserError(f"{table.path} lists no students. It needs a header row and a row each.")
    skipped = (
        say_skipped(table.path, line, row, "it is no student's")
        for line, row in zip(table.lines, table.rows, strict=True)
        if line not in found and not (lms == CANVAS and is_canvas_own(row))
    )
    return Roster([person for _, person in people.values()], lms, (*table.notices, *skipped))


def people_by_line(table: Table) -> dict[int, RosterRow]:
    """Read whose each line is. One that is nobody's is left out."""
    lms = _lms_of(table)
    return dict(_moodle_people(table) if lms == MOODLE else _people(table, lms))


def describes_people(heading: str) -> bool:
    """Tell whether a column is one of those that a roster is read from."""
    known = (ID_HEADINGS, EMAIL_HEADINGS, NAMES, FIRST_NAMES, LAST_NAMES, _TIMES, _SECTIONS)
    return any(squash(heading) == squash(each) for headings in known for each in headings)


def is_canvas_own(row: list[str]) -> bool:
    """Tell whether a row is one that Canvas puts in every export. Those have no name, or these."""
    return not row[0] or not _NOBODY.isdisjoint(map(squash, row))


def _lms_of(table: Table) -> str:
    if is_moodle_worksheet(table):
        return MOODLE
    if is_canvas_export(table):
        return CANVAS
    return BRIGHTSPACE if _is_brightspace_export(table) else ""


def _is_brightspace_export(table: Table) -> bool:
    if table.column("OrgDefinedId") is not None:
        return True
    return table.column("Username") is not None and any(
        all(row[index].startswith("#") for row in table.original)
        for index in range(len(table.header))
    )


def is_canvas_export(table: Table) -> bool:
    if table.column("ID") is None:
        return False
    has_points = any("pointspossible" in map(squash, row) for row in table.rows[:3])
    return table.column("SIS Login ID") is not None or has_points


def _moodle_people(table: Table) -> Iterator[tuple[int, RosterRow]]:
    columns = find_columns(table)
    systems = {heading: table.column(heading) for heading in ("id number", "username")}
    systems[EMAIL] = columns.email
    day_first = is_day_first(cell_of(row, columns.submitted) for row in table.rows)
    for line, row in zip(table.lines, table.rows, strict=True):
        cell = partial(cell_of, row)
        if not (number := columns.participant(row)):
            continue
        cells = [(MOODLE, number), *((system, cell(index)) for system, index in systems.items())]
        ids = tuple((system, value) for system, value in cells if value and not damage(value))
        name = "" if cell(columns.name) == row[columns.identifier] else cell(columns.name)
        when = time_or_none(cell(columns.submitted), day_first)
        yield (
            line,
            RosterRow(
                id=number,
                name=name,
                email=cell(columns.email),
                submitted_at=when,
                ids=ids,
                group=cell(columns.group),
            ),
        )


def _people(table: Table, lms: str) -> Iterator[tuple[int, RosterRow]]:
    columns = {
        heading: index for heading in ID_HEADINGS if (index := table.column(heading)) is not None
    }
    name = table.column(*NAMES)
    email = table.column(*EMAIL_HEADINGS)
    time = table.column(*_TIMES)
    section = table.column(*_SECTIONS)
    first = table.column(*FIRST_NAMES)
    last = table.column(*LAST_NAMES)
    if "student" in columns and len(columns) > 1 and (lms or (name is None and last is None)):
        name = columns.pop("student")
    systems = {CANVAS if (lms, h) == (CANVAS, "id") else h: index for h, index in columns.items()}
    if not systems and email is None and name is None and last is None:
        raise UserError(
            f"{table.path} has no column of ids; its header is: {', '.join(table.header[:8])}. "
            "Head one column 'student', 'id', 'username' or 'email'."
        )
    day_first = is_day_first(cell_of(row, time) for row in table.rows)
    for line, row in zip(table.lines, table.rows, strict=True):
        cell = partial(cell_of, row)
        given = " ".join(filter(None, (cell(first), cell(last))))
        full = cell(name) or given
        address = cell(email)
        cells = [*((system, cell(index)) for system, index in systems.items()), (EMAIL, address)]
        ids = tuple((system, value) for system, value in cells if value)
        if (not ids and (lms or not full)) or (lms == CANVAS and squash(full) in _NOBODY):
            continue
        if harm := ids and (damage(ids[0][1]) or _canvas_id_damage(ids)):
            raise UserError(
                f"{table.path}, line {line}: a spreadsheet has {harm}. "
                "Export the roster again, with that column as text."
            )
        # Several people may share what is left of a second id.
        ids = tuple((system, value) for system, value in ids if not damage(value))
        try:
            when = parse_time(cell(time), day_first) if cell(time) else None
        except UserError as error:
            raise UserError(f"{table.path}, line {line}: {error}") from error
        yield (
            line,
            RosterRow(
                id=ids[0][1] if ids else full,
                name=full,
                email=address,
                submitted_at=when,
                ids=ids,
                section=cell(section),
            ),
        )


def _canvas_id_damage(ids: tuple[tuple[str, str], ...]) -> str:
    """Say if a Canvas id has gained a separator: Canvas reads 4.101 as 4, who is someone else."""
    number = dict(ids).get(CANVAS, "")
    return f"written the id as {number}" if re.fullmatch(r"\d+[.,'][\d.,']+", number) else ""


def cell_of(row: list[str], column: int | None) -> str:
    return "" if column is None or row[column].casefold() in _BLANK else row[column]

"""Reading who is in which team, from a plain sheet or an LMS's export of its groups."""

from pathlib import Path

from ..errors import UserError
from .id_columns import EMAIL_HEADINGS, ID_HEADINGS, plain_id
from .roster import FIRST_NAMES, LAST_NAMES, NAMES, RosterRow, cell_of, is_canvas_export
from .spreadsheets import read_table
from .submission import CANVAS, EMAIL

_TEAMS = (
    *("team", "team name", "group", "group name", "groups", "team number", "group number"),
    *("group code", "team id", "group id", "gruppe", "groupe"),
)
# Moodle's worksheet puts there whoever is in no group.
_NO_TEAM = ("default group", "none", "no team", "no group")


def read_team_sheet(path: Path) -> tuple[dict[int, RosterRow], tuple[str, ...]]:
    """Return the rows by line, each with its team as `group`, and any notices on their reading."""
    table = read_table(path)
    header = ", ".join(table.header[:8])
    team = table.column(*_TEAMS)
    if team is None:
        raise UserError(
            f"{path} has no column of teams; its header is: {header}. Head one column 'team'."
        )
    canvas = table.column("canvas user id", "canvas id", "id" if is_canvas_export(table) else "")
    columns = {heading: table.column(heading) for heading in ID_HEADINGS}
    columns = {heading: column for heading, column in columns.items() if column != canvas}
    columns |= {CANVAS: canvas, EMAIL: table.column(*EMAIL_HEADINGS)}
    systems = {system: column for system, column in columns.items() if column is not None}
    name = table.column(*NAMES)
    parts = (table.column(*FIRST_NAMES), table.column(*LAST_NAMES))
    if not systems and name is None and parts[1] is None:
        raise UserError(
            f"{path} has no column of students; its header is: {header}. "
            "Head one column 'student', and give each student a row."
        )
    rows = {}
    for line, cells in zip(table.lines, table.rows, strict=True):
        label = " ".join(cell_of(cells, team).split())
        ids = ((system, cell_of(cells, column)) for system, column in systems.items())
        rows[line] = RosterRow(
            id="",
            name=cell_of(cells, name) or " ".join(cell_of(cells, n) for n in parts).strip(),
            ids=tuple((system, plain_id(value)) for system, value in ids if value),
            group="" if label.casefold() in _NO_TEAM else plain_id(label),
        )
    if not any(row.group for row in rows.values()):
        raise UserError(
            f"{path} puts nobody into a team: its column {table.header[team]!r} is empty."
        )
    return rows, table.notices

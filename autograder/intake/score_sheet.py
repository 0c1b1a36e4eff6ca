"""Reading a sheet of scores from elsewhere: whose each row is, and which column has the scores."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import TwoWayError, UserError
from .cell_values import parse_number
from .roster import RosterRow, describes_people, is_canvas_export, is_canvas_own, people_by_line
from .spreadsheets import EMPTY_CELLS, Table, read_table, squash

_SCORES = ("score", "points", "mark", "marks", "grade", "total", "total score", "total points")
_COMMENTS = ("comment", "comments", "feedback")
_MAXIMA = ("max points", "maximum grade", "maximum", "out of")
# What Canvas, Brightspace and Moodle add to a title, and a maximum as people add it.
_AFTER_TITLE = re.compile(r" (\(\d+\)|Points Grade.*|\(Real\)|\(?(/ ?|out of )[\d.]+\)?)$", re.I)


class UnclearColumn(TwoWayError):
    """Staff must say which of the `choices` has the scores."""

    def __init__(self, problem: str, choices: list[str]) -> None:
        super().__init__(
            f"{problem} Its columns are: {'; '.join(choices)}.",
            by_command="Name one with --column.",
            on_site="Choose one.",
        )
        self.choices = choices


@dataclass(frozen=True)
class ScoreRow:
    """One row of the sheet."""

    line: int
    who: RosterRow | None  # None if it has neither an id nor a name
    cell: str  # "" if it is empty
    comment: str


@dataclass(frozen=True)
class ScoreSheet:
    """The rows of a sheet, with the cells of one column."""

    path: Path
    column: str
    choices: list[str]  # the columns that could hold scores
    rows: list[ScoreRow]
    maximum: float | None  # what the sheet itself says that the column is out of
    notices: tuple[str, ...]  # as in a Table


def read_scores(path: Path, column: str, titles: Collection[str]) -> ScoreSheet:
    """Read the `column` that is named or, with none, the one that clearly has the item's scores."""
    table = read_table(path)
    people = people_by_line(table)
    comments = table.column(*_COMMENTS)
    others = {comments, table.column(*_MAXIMA)}
    choices = {
        index: heading
        for index, heading in enumerate(table.header)
        if heading and index not in others and not describes_people(heading)
    }
    index = _choose(table, choices, column, titles)
    table.refuse_percentages(index)
    is_canvas = is_canvas_export(table)
    rows = [
        ScoreRow(
            line=line,
            who=people.get(line),
            cell="" if cells[index] in EMPTY_CELLS else cells[index],
            comment="" if comments is None or cells[comments] in EMPTY_CELLS else cells[comments],
        )
        for line, cells in zip(table.lines, table.rows, strict=True)
        if line in people or not (is_canvas and is_canvas_own(cells))
    ]
    return ScoreSheet(
        path=path,
        column=table.header[index],
        choices=list(choices.values()),
        rows=rows,
        maximum=next(_numbers(_stated_maxima(table, index)), None),
        notices=table.notices,
    )


def _choose(table: Table, choices: dict[int, str], column: str, titles: Collection[str]) -> int:
    if not choices:
        raise UserError(
            f"{table.path} has no column of scores; its header is: {', '.join(table.header[:12])}. "
            "Give a sheet with a column of students, and one headed 'score'."
        )

    def headed(wanted: Collection[str]) -> list[int]:
        keys = set(map(squash, wanted)) - {""}
        return [
            index
            for index, heading in choices.items()
            if not keys.isdisjoint([squash(heading), squash(_AFTER_TITLE.sub("", heading))])
        ]

    if column:
        found = [i for i, heading in choices.items() if heading == column] or headed([column])
        problem = f"has {'several columns' if found else 'no column'} {column!r}"
    else:
        with_numbers = [i for i in choices if any(True for _ in _numbers(_cells(table, i)))]
        found = headed([*titles, *_SCORES]) or with_numbers or list(choices)
        problem = "does not show which column has the scores"
    if len(found) == 1:
        return found[0]
    if len({choices[index] for index in found}) == 1:
        raise UserError(f"{table.path} has two columns headed {choices[found[0]]!r}. Remove one.")
    raise UnclearColumn(f"{table.path} {problem}.", list(choices.values()))


def _cells(table: Table, index: int) -> Iterator[str]:
    return (row[index] for row in table.rows)


def _stated_maxima(table: Table, index: int) -> Iterator[str]:
    yield from re.findall(r"(?:/|out of|MaxPoints:) ?([\d.]+)", table.header[index], re.I)
    if is_canvas_export(table):
        yield from (row[index] for row in table.rows if "pointspossible" in map(squash, row))
    if (maxima := table.column(*_MAXIMA)) is not None:
        yield from _cells(table, maxima)


def _numbers(cells: Iterator[str]) -> Iterator[float]:
    for cell in cells:
        with suppress(UserError):
            yield parse_number(cell)

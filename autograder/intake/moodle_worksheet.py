"""Moodle's grading worksheet, whose headings are in the language of whoever downloaded it.

Its columns always come in this order, those in brackets only with some settings:

    identifier, [name, other ids], status, [group], [marker], grade, maximum, [workflow state],
    grade can be changed, [submitted, online text], graded, [comments]
"""

import re
from dataclasses import dataclass, replace

from ..errors import UserError
from .spreadsheets import Table, squash

_IDENTIFIER = re.compile(r"([^\W\d]\D*?) ?(\d+)")
# Moodle's word for a participant, in the languages that are known by it alone.
PARTICIPANT = re.compile(r"Participante?|Partecipante|Deelnemer|Teilnehmer\W?([Ii]n(nen)?)?")
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_TIME_OR_NONE = re.compile(r"-?|(?=.*\d[:.h]\d\d).*\d+\D+\d+\D+\d+.*")
_EMAIL = re.compile(r"\S+@\S+")
_GROUP = ("group", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupė")
_STATUS = ("status", "statut", "estado", "stato")
_COMMENTS = (
    *("Feedback comments", "Feedback als Kommentar", "Feedback par commentaires"),
    *("Comentarios de retroalimentación", "Commenti", "Comentários de feedback"),
)
_MOST_STATUSES = 5


@dataclass(frozen=True)
class Columns:
    """Where a worksheet has each thing."""

    identifier: int
    name: int | None
    email: int | None
    group: int | None
    grade: int | None
    maximum: int | None
    submitted: int | None
    comments: int | None

    def participant(self, row: list[str]) -> str:
        """Return the number by which Moodle knows a row's student, or "" if it is nobody's."""
        match = _IDENTIFIER.fullmatch(row[self.identifier])
        return match[2] if match else ""


def is_moodle_worksheet(table: Table) -> bool:
    return _participants(table) is not None


def _participants(table: Table) -> tuple[int, Table] | None:
    """Find the column that holds one word and a number, and the rows in which it does."""
    for index in range(len(table.header)):
        rows = [row for row in table.rows if row[index]]
        matches = [_IDENTIFIER.fullmatch(row[index]) for row in rows]
        words = {match[1] if match else "" for match in matches}
        if len(words) != 1 or not (word := words.pop()):
            continue
        own = replace(table, rows=rows)
        heading = squash(table.header[index])
        if PARTICIPANT.fullmatch(word) and (not index or heading.startswith("id")):
            return index, own
        if not index and _grade_by_place(own) is not None:
            return index, own
    return None


def find_columns(table: Table) -> Columns:
    """Find each column by its English heading, or else by its place and what it holds."""
    identifier, table = _participants(table) or (0, table)
    grade = table.column("Grade")
    name = table.column("Full name")
    maximum = table.column("Maximum Grade")
    submitted = table.column("Last modified (submission)")
    email = table.column("Email address")
    if identifier and name is None and grade is None:
        raise UserError(
            f"{table.path} is a Moodle worksheet whose columns were moved. Give it as downloaded."
        )
    if not identifier:
        grade = grade or _grade_by_place(table)
        before = range(1, grade or min(len(table.header), 6))
        addresses = (i for i in before if any(map(_EMAIL.fullmatch, _cells(table, i))))
        email = email or next(addresses, None)
        name = name or (1 if _has_names(table, before, email) else None)
        # Where nothing can be handed in, the only times are those of grading.
        if submitted is None and grade and len(times := _time_columns(table, grade + 1)) > 1:
            submitted = times[0] if times[0] <= grade + 4 else None
    group = table.column(*_GROUP)
    comments = table.column(*_COMMENTS)
    return Columns(
        identifier=identifier,
        name=name,
        email=email,
        group=group,
        grade=grade,
        maximum=maximum,
        submitted=submitted,
        comments=comments,
    )


def _cells(table: Table, column: int) -> set[str]:
    return {row[column] for row in table.rows}


def _grade_by_place(table: Table) -> int | None:
    """Find the grades by the maximum beside them: one number, followed by words and by times."""
    for index in range(len(table.header) - 3, 2, -1):
        maximum, *others = _cells(table, index)
        if others or not _NUMBER.fullmatch(maximum):
            continue
        has_words = all(cell[:1].isalpha() for cell in _cells(table, index + 1) if cell)
        has_grades = not any(map(str.isalpha, "".join(_cells(table, index - 1))))
        times = _time_columns(table, index)
        if has_words and has_grades and times and times[0] <= index + 3:
            return index - 1
    return None


def _time_columns(table: Table, maximum: int) -> list[int]:
    columns = ((i, _cells(table, i)) for i in range(maximum + 2, len(table.header)))
    return [i for i, cells in columns if any(cells) and all(map(_TIME_OR_NONE.fullmatch, cells))]


def _has_names(table: Table, before_grade: range, email: int | None) -> bool:
    """Tell whether the second column holds names. Under blind marking it holds the status."""
    headings = [squash(table.header[index]) for index in before_grade]
    if not headings or headings[0] in _STATUS or email == 1:
        return False
    if email or set(headings) & set(_STATUS):
        return True
    # A status may go on to say how late the work was.
    kinds = {cell.partition(" - ")[0] for cell in _cells(table, 1)}
    return len(headings) > 1 and len(kinds) > _MOST_STATUSES

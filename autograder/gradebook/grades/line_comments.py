"""Markers' comments on lines of a student's code."""

from dataclasses import dataclass

from ...result import Location
from ..people.students import Student
from ..store.attempts import Attempt
from ..store.entries import LineNote


@dataclass(frozen=True)
class LineComment:
    """One marker's comment on one line. It may be on `other_work` than is being shown."""

    location: Location
    comment: str
    author: str
    other_work: bool


def line_comments(student: Student, attempt: Attempt | None) -> list[LineComment]:
    """List the comments on all of a student's work, as seen from one attempt."""
    code = {own.id: own.work for own in student.attempts}
    notes = (note for note in student.all_of(LineNote) if note.attempt in code)
    last = {(code[n.attempt], n.file, n.cell, n.line, n.author): n for n in notes}
    return [
        LineComment(
            location=Location(file=note.file, cell=note.cell, line=note.line, text=note.code),
            comment=note.comment,
            author=note.author,
            other_work=attempt is None or code[note.attempt] != attempt.work,
        )
        for note in last.values()
        if note.comment
    ]

"""Markers' comments on lines of a student's code."""

import json
from dataclasses import asdict, dataclass

from ...result import Location
from ..people.students import Student
from ..store.entries import LINE, Entry


@dataclass(frozen=True)
class LineComment:
    """One marker's comment on one line. It may be on `other_work` than is being shown."""

    location: Location
    comment: str
    author: str
    other_work: bool


def comment_entry(identity: int, attempt: int, location: Location, comment: str) -> Entry:
    """Make the entry that replaces its author's comment on a line. A blank one removes that."""
    place = json.dumps(asdict(location))
    return Entry(
        identity=identity,
        kind=LINE,
        item=str(location),
        value=place,
        comment=comment,
        attempt=attempt,
    )


def line_comments(student: Student, attempt: int | None) -> list[LineComment]:
    """List the comments on all of a student's work, as seen from one attempt."""
    last = {(e.attempt, e.item, e.author): e for e in student.entries if e.kind == LINE}
    return [
        LineComment(
            location=Location(**json.loads(e.value)),
            comment=e.comment,
            author=e.author,
            other_work=e.attempt != attempt,
        )
        for e in last.values()
        if e.comment and any(e.attempt == own.id for own in student.attempts)
    ]

"""The audit trail of changes, downloads and attempts: reading it, and taking a part back."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.scoring import counted
from ...gradebook.people.students import Student, owners_by_identity
from ...gradebook.people.taking_in import take_back
from ...gradebook.site.uploads import count_uploads
from ...gradebook.store.attempts import attachments
from ...gradebook.store.downloads import StoredDownload, list_downloads
from ...gradebook.store.entries import (
    DROP,
    EXTENSION,
    LINE,
    NOTE,
    REGRADE,
    RUBRIC,
    STATE,
    TIME,
    UNDO,
    LoggedEntry,
    trail,
    undo,
)
from ...gradebook.store.results import gradings
from ...gradebook.store.rubrics import edited_item
from ...text import count, points

_WORDS = {
    EXTENSION: "extension {value}",
    TIME: "received {value}",
    DROP: "dropped",
    UNDO: "undo of change {value}",
    LINE: "comment on {item}",
    REGRADE: "regrade of {item} {value}",
    STATE: "{value}",
    NOTE: "{value}",
}


@dataclass(frozen=True)
class Change:
    """All that one command or one form entered, with a line for each value."""

    number: int
    at: str
    author: str
    origin: str
    undone: bool
    kind: str
    lines: list[str]


def undo_change(grades: AssignmentGrades, change: int) -> None:
    """Take back what one command entered, so that whatever it replaced holds again."""
    undo(grades.book, grades.number, grades.setup.name, change)


def undo_download(grades: AssignmentGrades, number: int) -> StoredDownload:
    """Let a download and its roster count no longer."""
    return take_back(grades.book, grades.number, grades.setup.name, number)


def history(grades: AssignmentGrades, who: str | None = None) -> Iterator[str]:
    student = None if who is None else grades.find(who)
    yield from attempt_lines(grades, student) if student else _downloads(grades)
    found = changes(grades, student)
    for change in found:
        undone = " (undone)" if change.undone else ""
        yield f"Change {change.number}{undone}: {change.at}, {change.author}, {change.origin}"
        yield from (f"  {line}" for line in change.lines)
    if not found:
        yield "Nothing has been entered by hand."


def changes(grades: AssignmentGrades, student: Student | None = None) -> list[Change]:
    """List what was entered for the assignment, or for one student, oldest first."""
    owners = owners_by_identity(grades.book, grades.number)
    found: dict[int, Change] = {}
    for line in trail(grades.book, grades.number):
        entry = line.entry
        keys = owners.get(line.entry.identity, [])
        if student is None or student.id in keys:
            new = Change(
                number=line.change,
                at=line.at,
                author=entry.author,
                origin=line.origin,
                undone=line.undone,
                kind=entry.kind,
                lines=[],
            )
            lines = found.setdefault(line.change, new).lines
            lines.append(f"{', '.join(keys) or 'everyone'}: {_describe(line)}")
    return list(found.values())


def _describe(line: LoggedEntry) -> str:
    entry = line.entry
    if entry.kind == RUBRIC:
        item = edited_item(entry)
        return f"rubric of {entry.item}: {item.id} = {points(item.points)} {item.text!r}"
    words = _WORDS.get(entry.kind, "{item} = {value}" if entry.value else "{item}")
    comment = f" {entry.comment!r}" if entry.comment else ""
    return words.format(item=entry.item, value=entry.value) + comment


def _downloads(grades: AssignmentGrades) -> Iterator[str]:
    for download in list_downloads(grades.book, grades.number):
        held = [count(download.attempts, "submission")] if download.attempts else []
        held += [f"a roster of {download.listed:,}"] if download.listed else []
        state = f" (taken back {download.taken_back})" if download.taken_back else ""
        yield f"Download d{download.id}{state}: {download.at}, {download.author}"
        yield f"  {download.place}: {' and '.join(held) or 'nothing'}"
    if uploads := count_uploads(grades.book, grades.number):
        yield f"Students have made {count(uploads, 'upload')} on the site."


def attempt_lines(grades: AssignmentGrades, student: Student) -> Iterator[str]:
    everything = grades.scored(student)
    chosen = counted(grades.policy, everything)
    names = (grades.setup.name, *grades.setup.former_names)
    for number, scored in enumerate(everything, 1):
        if (attempt := scored.attempt) is None:
            yield "Nothing was handed in."
            continue
        time = grades.policy.show(scored.time) if scored.time else "time unknown"
        counts = " (counts)" if scored is chosen else ""
        yield f"Attempt {number}{counts}: {attempt.origin}, {time}, files {attempt.work[:12]}"
        if attempt.status:
            yield f"  {attempt.status}: {attempt.reason}"
        if others := attachments(grades.book, attempt):
            yield f"  Kept with it: {', '.join(others)}"
        for run in gradings(grades.book, attempt.work, names):
            score = "" if run.score is None else f" {points(run.score)}/{points(run.max_score)}"
            versions = ", ".join(map(" ".join, json.loads(run.libraries).items()))
            yield f"  {run.graded_at}: {run.status}{score}, tests {run.bundle[:12]}"
            yield f"    ltgrade {run.grader}, isolation {run.isolation or 'none'}, {versions}"

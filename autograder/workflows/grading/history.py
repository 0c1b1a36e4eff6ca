"""The audit trail of changes, downloads and attempts, as lines for staff to read."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.scoring import counted
from ...gradebook.people.seats import FormedTeam, formed_teams
from ...gradebook.people.students import Student, names_by_id, owners_by_identity
from ...gradebook.site.uploads import count_uploads
from ...gradebook.store import entries as kinds
from ...gradebook.store import rubrics
from ...gradebook.store.attempts import attachments
from ...gradebook.store.changes import trail
from ...gradebook.store.downloads import StoredDownload, list_downloads
from ...gradebook.store.published import PublishedGrade, published_by_change
from ...gradebook.store.results import gradings
from ...gradebook.store.states import READY
from ...result import Location
from ...text import count, name_and_id, points


@dataclass(frozen=True)
class ListedChange:
    """All that one command or one form entered, with a line for each value."""

    number: int
    at: str
    author: str
    origin: str
    undone: bool
    can_be_undone: bool
    reaches_students: bool  # whether it gave them grades, or changed what they can do
    lines: list[str]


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


def changes(grades: AssignmentGrades, student: Student | None = None) -> list[ListedChange]:
    """List what was entered for the assignment, or for one student, oldest first."""
    owners = owners_by_identity(grades.book, grades.number)
    names = names_by_id(grades.book, grades.number)
    given = published_by_change(grades.book, grades.number)
    teams = formed_teams(grades.book, grades.number)
    found = []
    for change in trail(grades.book, grades.number):
        lines = []
        for entry in change.entries:
            keys = owners.get(entry.identity, []) if isinstance(entry, kinds.OwnEntry) else []
            if student is None or student.id in keys:
                what = _seated(entry, teams) if isinstance(entry, kinds.Seat) else _describe(entry)
                what = f"undo of change {change.undoes}" if change.undoes else what
                whose = ", ".join(name_and_id(names.get(key, ""), key) for key in keys)
                lines.append(f"{whose or 'everyone'}: {what}")
        lines += _published_lines(given.get(change.number, []), owners, student, names)
        is_state = any(isinstance(each, kinds.StateChange | kinds.Seat) for each in change.entries)
        is_final = change.undoes or any(isinstance(each, kinds.Note) for each in change.entries)
        if lines:
            found.append(
                ListedChange(
                    number=change.number,
                    at=change.at,
                    author=change.author,
                    origin=change.origin,
                    undone=change.undone,
                    can_be_undone=not (is_final or change.undone),
                    reaches_students=change.number in given or is_state,
                    lines=list(dict.fromkeys(lines)),
                )
            )
    return found


def _published_lines(
    given: list[PublishedGrade],
    owners: dict[int, list[str]],
    student: Student | None,
    names: dict[str, str],
) -> Iterator[str]:
    """Yield the grade that one change gave a student, or how many it gave."""
    if given and student is None:
        yield f"{count(len(given), 'student')} got a new grade or new feedback"
    for grade in given:
        if student and student.id in owners.get(grade.identity, []):
            what = "with no points" if grade.final is None else f"as {points(grade.final)}"
            who = name_and_id(names.get(student.id, ""), student.id)
            yield f"{who}: " + (f"published {what}" if grade.digest else "grade taken away")


def _seated(seat: kinds.Seat, teams: dict[int, FormedTeam]) -> str:
    if seat.team is None:
        return "taken out of their team" if seat.by_staff else "left their team"
    return f"{'put into' if seat.by_staff else 'joined'} {teams[seat.team].name}"


def _describe(entry: kinds.Entry) -> str:
    match entry:
        case kinds.GivenMark():
            value = f" = {value_of(entry)}" if entry.has_value else ""
            value = value or ("" if entry.comment else " left empty")
            return _with(f"{entry.item}{value}{_alone(entry.alone)}", entry.comment)
        case kinds.Extension():
            return _with(f"extension {entry.until}{_alone(entry.alone)}", entry.comment)
        case kinds.QuizStart():
            return f"started the quiz at {entry.time}"
        case kinds.ExtraMinutes():
            return f"{points(entry.minutes)} more minute{'' if entry.minutes == 1 else 's'}"
        case kinds.ReceivedTime():
            return _with(f"received {entry.time or 'on time'}", entry.comment)
        case kinds.Choice():
            return "chose the attempt that counts"
        case kinds.VariantChoice():
            return f"chose variant {entry.variant}"
        case kinds.Drop():
            return _with("dropped", entry.comment)
        case kinds.LineNote():
            place = Location(file=entry.file, cell=entry.cell, line=entry.line, text=entry.code)
            return _with(f"comment on {place}", entry.comment)
        case kinds.RegradeMessage():
            state = "answered" if entry.is_answer else "asked"
            return _with(f"regrade of {entry.item} {state}", entry.text)
        case kinds.RubricEdit(removed=True):
            return f"rubric of {entry.question}: {entry.item} removed"
        case kinds.RubricEdit():
            worth = "" if entry.points is None else f" = {points(entry.points)}"
            return _with(f"rubric of {entry.question}: {entry.item}{worth}", entry.text or "")
        case kinds.StateChange():
            return "released" if entry.state == READY else entry.state
    assert isinstance(entry, kinds.Note)
    return entry.text


def value_of(mark: kinds.GivenMark) -> str:
    if mark.points is not None:
        return points(mark.points)
    if mark.excused:
        return kinds.EXCUSED
    return "" if mark.ticks is None else f"ticks {mark.ticks or rubrics.NONE}"


def _alone(alone: bool) -> str:
    return ", without the team" if alone else ""


def _with(words: str, comment: str) -> str:
    return f"{words} {comment!r}" if comment else words


def contents_of(download: StoredDownload) -> str:
    held = [count(download.attempts, "submission")] if download.attempts else []
    held += [f"a roster of {download.listed:,}"] if download.listed else []
    return f"{download.place}: {' and '.join(held) or 'nothing'}"


def _downloads(grades: AssignmentGrades) -> Iterator[str]:
    for download in list_downloads(grades.book, grades.number):
        state = f" (taken back {download.taken_back})" if download.taken_back else ""
        yield f"Download d{download.id}{state}: {download.at}, {download.author}"
        yield f"  {contents_of(download)}"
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
        if others := attachments(grades.book, attempt.id):
            yield f"  Kept with it: {', '.join(others)}"
        for run in gradings(grades.book, attempt.work, names):
            score = "" if run.score is None else f" {points(run.score)}/{points(run.max_score)}"
            versions = ", ".join(map(" ".join, json.loads(run.libraries).items()))
            variant = f", variant {run.variant}" if run.variant else ""
            yield f"  {run.graded_at}: {run.status}{score}, tests {run.bundle[:12]}{variant}"
            yield f"    ltgrade {run.grader}, isolation {run.isolation or 'none'}, {versions}"

"""Reading each submission of a download once, and making attempts of those that are new."""

from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.scoring import latest
from ...gradebook.people.students import owners_of, read_students
from ...gradebook.people.taking_in import Sent, by_team, known_attempt, same_code, take_in
from ...gradebook.store.answers import find_answers, put_answers
from ...gradebook.store.assignments import Setup, numbers_by_name
from ...gradebook.store.attempts import Attempt, StoredCode, put_code_of
from ...gradebook.store.database import Book
from ...gradebook.store.states import current_round
from ...gradebook.store.stored_files import put_files, put_work
from ...handed_in.written import documents
from ...intake import Download, Submission
from ...intake.roster import Roster
from ...result import Status
from .parts import Parts, built_on, documents_in, parts_of


@dataclass(frozen=True)
class Received:
    """A submission that is stored. Only a new one has its answers read."""

    sent: Sent
    parts: Parts | None
    damaged: dict[str, str]  # why each of its documents cannot be read, by path
    repeats_code: bool  # whether only its documents are new


def read_download(book: Book, setup: Setup, download: Download) -> list[Received]:
    """Store the files, in transactions so short that marking goes on meanwhile."""
    assignment = numbers_by_name(book).get(setup.name, 0)
    round_now = current_round(book, assignment)
    received = []
    for submissions in by_team(download.submissions):
        code = replace(_store(book, setup, submissions[0]), round=round_now)
        named = documents(setup.questions, list(code.files)).values()
        sent = Sent(submissions, code, frozenset(code.files[p] for paths in named for p in paths))
        if not setup.questions or known_attempt(book, assignment, sent):
            received.append(Received(sent, parts=None, damaged={}, repeats_code=False))
            continue
        answers, damaged = find_answers(book, setup.questions, code.work, code.files)
        repeats = bool(same_code(book, assignment, sent))
        received.append(Received(sent, Parts(code, answers), damaged, repeats_code=repeats))
    return received


def _store(book: Book, setup: Setup, submission: Submission) -> StoredCode:
    work = submission.load(former_names=setup.former_names, questions=setup.questions)
    if work.status is Status.EMPTY and work.attachments and not setup.spec.exercises:
        work = replace(
            work, status=None, reason=""
        )  # With only written questions, any file is work.
    return StoredCode(
        work=put_work(book, work),
        files=put_files(book, work.attachments),
        status=str(work.status or ""),
        reason=work.reason,
        checksum=work.checksum,
        notes=work.notes,
        flags=work.flags,
    )


def store_download(
    grades: AssignmentGrades,
    place: str,
    downloaded_at: datetime,
    received: list[Received],
    roster: Roster | None,
) -> None:
    """Record a download, inside a transaction. Each new attempt builds on the one before it."""
    book = grades.book
    by_sent = {id(each.sent): each for each in received}
    sent = [each.sent for each in received]
    for attempt, new in take_in(book, grades.number, place, downloaded_at, sent, roster).items():
        found = by_sent[id(new)]
        if found.parts:
            parts = _joined(grades, found, found.parts, _attempt_before(grades, attempt))
            put_code_of(book, attempt, parts.code)
            put_answers(book, attempt, grades.setup.questions, parts.answers)


def _attempt_before(grades: AssignmentGrades, attempt: int) -> Attempt | None:
    for person in owners_of(grades.book, attempt)[:1]:
        scored = grades.scored(read_students(grades.book, grades.number, person)[0])
        if before := scored[: [each.id for each in scored].index(attempt)]:
            return latest(before).attempt
    return None


def _joined(grades: AssignmentGrades, found: Received, new: Parts, before: Attempt | None) -> Parts:
    """A document that cannot be read is flagged, and counts only where there is no other."""
    new = replace(new, code=replace(new.code, flags=(*new.code.flags, *found.damaged.values())))
    if before is None or before.status not in ("", Status.EMPTY):
        return new
    old = parts_of(grades, before)
    if documents_in(old.answers):
        new = new.without(set(found.damaged))
    has_no_code = new.code.status == Status.EMPTY and new.has_answers
    joined = built_on(old, new, keeps_code=has_no_code or found.repeats_code)
    flags = tuple(dict.fromkeys([*joined.code.flags, *new.code.flags]))
    return replace(joined, code=replace(joined.code, flags=flags))


def made_at(download: Path) -> datetime:
    """Return a time by which all the work in a download had been handed in."""
    now = datetime.now(timezone.utc)
    saved = datetime.fromtimestamp(download.stat().st_mtime, timezone.utc)
    # Some tools give every file a date in 1970 or 1980.
    return min(saved, now) if download.is_file() and saved.year > 2000 else now

"""Reading each submission of a download once, and making attempts of those that are new."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from pathlib import Path

from ...bundle import Bundle, Work
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.scoring import ScoredAttempt
from ...gradebook.people.students import owners_of, read_students
from ...gradebook.people.taking_in import Sent, by_team, known_attempt, same_code, take_in
from ...gradebook.store.answers import find_answers, put_answers
from ...gradebook.store.assignments import Setup, numbers_by_name
from ...gradebook.store.attempts import StoredCode, has_work, put_code_of
from ...gradebook.store.database import Book
from ...gradebook.store.states import current_round
from ...gradebook.store.stored_files import Code, get_code, put_code, put_files, put_work
from ...handed_in.written import documents
from ...intake import Download, Submission
from ...intake.roster import Roster
from ...reading.records import Inspection
from ...result import Status
from .last_work import KEPT_CODE, handout_of, has_usable_code, inspections_of, last_work
from .parts import Parts, built_on, parts_of, paths_of, stale_documents

_ONLY_STUBS = "No exercise is attempted in the code that came last."


@dataclass(frozen=True)
class Received:
    """A submission that is stored. Only a new one has its answers read."""

    sent: Sent
    parts: Parts | None = None
    damaged: dict[str, str] = field(default_factory=dict)  # why a document is unreadable, by path
    loose: tuple[str, ...] = ()  # its files that came in no archive
    repeats_code: bool = False  # whether only its documents are new
    unfit: str = ""  # why the code beside its answers should not displace other code
    only_stubs: bool = False  # whether its code is the handout's, with no exercise attempted


def read_download(book: Book, setup: Setup, bundle: Bundle, download: Download) -> list[Received]:
    """Store the files, in transactions so short that marking goes on meanwhile."""
    assignment = numbers_by_name(book).get(setup.name, 0)
    round_now = current_round(book, assignment)
    handout = handout_of(book, setup, bundle)
    is_first = not has_work(book, assignment)
    attempts = Counter(submission.student for submission in download.submissions)
    received: list[Received] = []
    unread = {}  # by its place in `received`, each that is new, and whether to look at its code
    for submissions in by_team(download.submissions):
        work = _load(setup, submissions[0])
        code = _store(book, work, round_now)
        named = documents(setup.questions, list(code.files)).values()
        sent = Sent(submissions, code, frozenset(code.files[p] for paths in named for p in paths))
        may_displace = not is_first or attempts[submissions[0].student] > 1
        has_code = bool(may_displace and work.files and setup.spec.exercises)
        if (setup.questions or has_code) and not known_attempt(book, assignment, sent):
            unread[len(received)] = has_code
        received.append(Received(sent, loose=work.loose))
    works = {place: received[place].sent.code.work for place in unread if unread[place]}
    found = inspections_of(book, list(works.values()), handout)
    for place in unread:
        inspection = found[works[place]] if place in works else None
        received[place] = _with_parts(book, setup, assignment, received[place], inspection)
    return received


def _with_parts(
    book: Book, setup: Setup, assignment: int, new: Received, found: Inspection | None
) -> Received:
    """Read a new submission's answers, if it has any or its code might displace better code."""
    code = new.sent.code
    only_stubs = bool(found and not (found.status or found.attempted))
    if not (setup.questions or only_stubs):
        return new
    answers, damaged = find_answers(book, setup.questions, code.work, code.files)
    return replace(
        new,
        parts=Parts(code, answers),
        damaged=damaged,
        repeats_code=bool(same_code(book, assignment, new.sent)),
        unfit=_ONLY_STUBS if only_stubs else (found or code).reason,
        only_stubs=only_stubs,
    )


def _load(setup: Setup, submission: Submission) -> Work:
    work = submission.load(former_names=setup.former_names, questions=setup.questions)
    # With only written questions, any file is work.
    if work.status is Status.EMPTY and work.attachments and not setup.spec.exercises:
        return replace(work, status=None, reason="")
    return work


def _store(book: Book, work: Work, round_now: int) -> StoredCode:
    return StoredCode(
        work=put_work(book, work),
        files=put_files(book, work.attachments),
        round=round_now,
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
            parts = _joined(grades, found, found.parts, _scored_before(grades, attempt))
            put_code_of(book, attempt, parts.code)
            put_answers(book, attempt, grades.setup.questions, parts.answers)


def _scored_before(grades: AssignmentGrades, attempt: int) -> list[ScoredAttempt]:
    for person in owners_of(grades.book, attempt)[:1]:
        scored = grades.scored(read_students(grades.book, grades.number, person)[0])
        return scored[: [each.id for each in scored].index(attempt)]
    return []


def _joined(
    grades: AssignmentGrades, found: Received, new: Parts, before: list[ScoredAttempt]
) -> Parts:
    """Join new work to the parts of the attempt before it.

    A document that cannot be read is flagged, and counts only where there is no other.
    """
    new = new.flagging(*found.damaged.values())
    base = last_work(grades, before, for_its_code=bool(found.unfit)) if before else None
    if base is None:
        return new
    old = parts_of(grades, base)
    earlier = [each.id for each in before if each.id]
    if stale := stale_documents(grades, earlier, old, new, found.loose):
        why = f"{paths_of(stale)} came again in an archive after it was replaced, and is left out."
        new = new.noting(why).flagging(why)
    had_documents = {name for name, _ in old.documents()}
    damaged = {(name, part.file) for name, part in new.documents() if part.file in found.damaged}
    left_out = stale | {(name, path) for name, path in damaged if name in had_documents}
    keeps_code = bool(found.unfit) and has_usable_code(grades, before, base)
    code_files = get_code(grades.book, new.code.work).files
    if keeps_code and new.without(left_out).has_answers:
        new = new.carrying(code_files)
        if code_files or new.code.status != Status.EMPTY:
            new = new.flagging(f"{found.unfit} The code of the attempt before it counts.")
        joined = built_on(old, new, keeps_code=True, left_out=left_out).noting(KEPT_CODE)
    elif keeps_code and found.only_stubs:  # As work with no code, it is passed over.
        carried = new.carrying(code_files).code
        nothing = put_code(grades.book, Code())
        code = replace(carried, work=nothing, status=Status.EMPTY.value, reason=found.unfit)
        joined = built_on(old, replace(new, code=code), keeps_code=False, left_out=left_out)
    else:
        joined = built_on(old, new, keeps_code=found.repeats_code, left_out=left_out)
    return joined.flagging(*new.code.flags)


def made_at(download: Path) -> datetime:
    """Return a time by which all the work in a download had been handed in."""
    now = datetime.now(timezone.utc)
    saved = datetime.fromtimestamp(download.stat().st_mtime, timezone.utc)
    # Some tools give every file a date in 1970 or 1980.
    return min(saved, now) if download.is_file() and saved.year > 2000 else now

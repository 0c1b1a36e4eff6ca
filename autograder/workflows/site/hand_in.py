"""Taking a student's upload into the gradebook as a new attempt."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.attempt_limit import require_an_attempt
from ...gradebook.grades.late_cost import cost_of_uploading
from ...gradebook.grades.scoring import latest
from ...gradebook.people.students import Student
from ...gradebook.people.teams import uploading_team
from ...gradebook.store.answers import digest_of, store_parts
from ...gradebook.store.attempts import COUNTS, OFFERED, Attempt, StoredCode
from ...gradebook.store.database import transaction
from ...gradebook.store.states import current_round
from ...gradebook.store.stored_files import Code, Digests, put_code, put_files
from ...intake.listing import plain_name
from ...reading import reader
from ...reading.documents import DOUBT
from ...reading.records import FoundUpload, Handout, Inspection
from ...reading.spool import Outgoing
from ...result import Status
from ...text import shorten
from ..grading.last_work import KEPT_CODE, handout_of, has_usable_code, last_work
from ..grading.parts import Parts, built_on, parts_of, paths_of, stale_documents
from .kept_notebooks import with_other_notebooks
from .own_attempts import NewAttempt, afresh, put_attempt

_REFUSED = "This upload was not taken, and any earlier work of yours stands."
_ADVICE = "Upload the zip that `submit` wrote, or your script or notebook."
_CHOOSE = "For a PDF or a picture, choose the question that it answers."
_NO_CODE = "You have handed in no script or notebook with code."


class NothingNew(UserError):
    """An upload adds nothing to the work before it."""


@dataclass(frozen=True)
class Upload:
    """An upload whose files are stored."""

    parts: Parts
    code_files: Digests
    inspection: Inspection
    attempted: bool  # whether its code goes beyond the handout's stubs
    loose: list[str]  # its files that came by themselves, and not in an archive
    damaged: set[tuple[str, str]]  # the question and the path of each unreadable document


@dataclass(frozen=True)
class Joined:
    """An upload, with what it keeps of the attempt before it."""

    parts: Parts
    code_from: Attempt | None  # set if it brings no code, and that of this attempt stays
    only_adds: bool  # whether earlier work stays in it, and it has no new code


def hand_in(
    grades: AssignmentGrades,
    student: Student,
    sender: int,
    uploaded: Sequence[tuple[str, Outgoing]],
    answering: Sequence[str],
    arrived: datetime,
) -> int:
    """Store an upload for good, under the identity `sender`, and return the id of its attempt.

    Each PDF or picture in it is `answering` those questions, if any are given. Under a limit on
    attempts, an upload that only repeats the last one makes no attempt, and gets the id of that.
    """
    if not uploaded:
        raise UserError("No file was chosen. Choose your zip, script, notebook or PDF.")
    require_an_attempt(grades, student)
    handout = handout_of(grades.book, grades.setup)
    try:
        with reader.found_upload(uploaded, answering, handout) as found:
            _refuse_unreadable(found, asks_for_question=bool(handout.questions and not answering))
            upload = store_upload(grades, found)
    except reader.Unread as error:
        raise UserError(f"{_REFUSED} {error} {_ADVICE}") from None
    # If the earlier answers have yet to be read, no other writer should wait for that.
    if base := last_work(grades, grades.scored(student), for_its_code=False):
        parts_of(grades, base)
    with transaction(grades.book):  # Of two uploads at once, the second builds on the first.
        student = afresh(grades, student)
        joined = joined_to_last(grades, handout, student, upload)
        if grades.policy.max_attempts and (
            same := _repeated(grades, student, sender, joined.parts)
        ):
            return same.id
        # Work that was on time would take the penalty too, so the student is asked first.
        is_costly = joined.only_adds and cost_of_uploading(grades, student, arrived).is_extra
        new = NewAttempt(
            parts=joined.parts,
            sender=sender,
            state=OFFERED if is_costly else COUNTS,
            origin=shorten(", ".join(plain_name(name) for name, _ in uploaded)),
            time=arrived,
            code_from=joined.code_from,
        )
        return put_attempt(grades, student, new)


def _repeated(
    grades: AssignmentGrades, student: Student, sender: int, parts: Parts
) -> Attempt | None:
    """Find the sender's last upload, if another attempt with these parts would change nothing."""
    scored = grades.scored(student)
    last = student.offered or latest(scored).attempt
    if not (last and last.uploaded) or last.automatic:
        return None
    if last.sender != (uploading_team(grades.book, grades.number, student.person) or sender):
        return None
    # Even the same work ends staff's dropping of a row, or their choice of another attempt.
    if not student.has_row or any(each.is_chosen and each.id != last.id for each in scored):
        return None
    return last if _content(parts_of(grades, last)) == _content(parts) else None


def _content(parts: Parts) -> tuple[str, str, Digests, dict[str, str]]:
    answers = {name: digest_of(own) for name, own in parts.answers.items()}
    return parts.code.work, parts.code.status, parts.code.files, answers


def _refuse_unreadable(found: FoundUpload, asks_for_question: bool) -> None:
    parts = [part for own in found.answers.values() for part in own if part.kind != DOUBT]
    damaged = [part for part in parts if part.damage]
    has_answers = len(parts) > len(damaged)
    if found.code.status not in ("", Status.EMPTY):
        raise UserError(f"{_REFUSED} {found.code.reason} {_ADVICE}")
    if found.code.damage:
        raise UserError(f"{_REFUSED} {found.code.damage}")
    for part in damaged:
        if part.file in found.loose or not (has_answers or found.code.attempted):
            why = part.damage.replace(part.file, found.chosen_as.get(part.file, part.file), 1)
            raise UserError(f"{_REFUSED} {why} Save it again, and upload the new copy.")
    if found.code.status and not has_answers:
        advice = _CHOOSE if asks_for_question and found.attachments else _ADVICE
        raise UserError(f"{_REFUSED} {found.code.reason} {advice}")


def store_upload(grades: AssignmentGrades, found: FoundUpload) -> Upload:
    book = grades.book
    files = put_files(book, found.files)
    others = put_files(book, found.attachments)
    is_usable = bool(files and not found.code.status) or not grades.setup.spec.exercises
    damaged = {
        (name, part.file): part.damage
        for name, parts in found.answers.items()
        for part in parts
        if part.damage
    }
    notes = (f"{why} It is no part of your answer." for why in dict.fromkeys(damaged.values()))
    code = StoredCode(
        work=put_code(book, Code(files, {path: others[path] for path in found.data}, found.main)),
        files=others,
        round=current_round(book, grades.number),
        status="" if is_usable else Status.EMPTY.value,
        reason="" if is_usable else _NO_CODE,
        checksum=found.checksum,
        notes=(*found.notes, *notes),
        flags=tuple(found.flags),
    )
    return Upload(
        parts=Parts(code, store_parts(book, found.answers)),
        code_files=files,
        inspection=found.code,
        attempted=bool(found.code.attempted and grades.setup.spec.exercises),
        loose=found.loose,
        damaged=set(damaged),
    )


def joined_to_last(
    grades: AssignmentGrades, handout: Handout, student: Student, upload: Upload
) -> Joined:
    scored = grades.scored(student)
    base = student.offered or last_work(grades, scored, for_its_code=not upload.attempted)
    if base is None:
        return Joined(upload.parts.without(upload.damaged), code_from=None, only_adds=False)
    old = parts_of(grades, base)
    had_code = not base.status and bool(grades.setup.spec.exercises)
    had_code = had_code and (base.offered or has_usable_code(grades, scored, base))
    attempts = [each.id for each in student.attempts]
    stale = stale_documents(grades, attempts, old, upload.parts, upload.loose)
    left_out = stale | upload.damaged
    brings_work = upload.attempted or upload.parts.without(left_out).has_answers
    if not brings_work and (old.has_answers or had_code):
        raise NothingNew(f"{_REFUSED} {_left_out(stale) if stale else _nothing_new(grades)}")
    new = _less_the_stale(upload.parts, stale)
    if had_code and not upload.attempted:
        parts = built_on(old, new.carrying(upload.code_files), keeps_code=True, left_out=left_out)
        return Joined(parts.noting(KEPT_CODE), code_from=base, only_adds=True)
    if had_code:
        new = with_other_notebooks(grades.book, handout, base.work, new, upload.inspection)
    # With only written questions, the notebook that holds the typed answers stays among the files.
    keeps_files = not (upload.code_files or grades.setup.spec.exercises or base.status)
    parts = built_on(old, new, keeps_code=keeps_files, left_out=left_out)
    if upload.attempted:
        return Joined(parts, code_from=None, only_adds=parts.code.work == base.work)
    return Joined(parts, code_from=None, only_adds=_shares_an_answer(old, parts))


def _less_the_stale(new: Parts, stale: set[tuple[str, str]]) -> Parts:
    if not stale:
        return new
    paths = {path for _, path in stale}
    files = {path: blob for path, blob in new.code.files.items() if path not in paths}
    return new.with_files(files).noting(_left_out(stale))


def _left_out(stale: set[tuple[str, str]]) -> str:
    return (
        f"You had replaced or removed {paths_of(stale)}, so the copy in this archive is left out. "
        "To have it back, upload it by itself."
    )


def _nothing_new(grades: AssignmentGrades) -> str:
    heading = " A written answer must stand under its heading." * bool(grades.setup.questions)
    return (
        "No answer was found in it, as in the untouched handout. "
        f"Check that this is the right file, and that you saved it.{heading}"
    )


def _shares_an_answer(old: Parts, new: Parts) -> bool:
    return any(
        {part.fingerprint for part in parts} & {part.fingerprint for part in old.answers[name]}
        for name, parts in new.answers.items()
    )

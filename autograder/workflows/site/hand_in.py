"""Taking a student's upload into the gradebook as a new attempt, and what they may do with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ...engine.imported.outline import Notebook, outline_of
from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.late_cost import cost_of_uploading
from ...gradebook.grades.scoring import latest
from ...gradebook.people.persons import update_people
from ...gradebook.people.students import Student, owners_of, read_students
from ...gradebook.site import runs, uploads
from ...gradebook.store.answers import put_answers, replaced_documents, store_parts
from ...gradebook.store.attempts import (
    COUNTS,
    OFFERED,
    TAKEN_BACK,
    Attempt,
    StoredCode,
    stored_time,
)
from ...gradebook.store.database import transaction
from ...gradebook.store.states import current_round
from ...gradebook.store.stored_files import Code, get_bundle, put_code, put_files
from ...intake.listing import plain_name
from ...reading import reader
from ...reading.records import FoundUpload
from ...reading.spool import Outgoing
from ...result import Status
from ...text import shorten
from ..grading.parts import Parts, built_on, documents_in, parts_of

_REFUSED = "This upload was not taken, and any earlier work of yours stands."
_ADVICE = "Upload the zip that `submit` wrote, or your script or notebook."


@dataclass(frozen=True)
class _Upload:
    """An upload whose files are stored."""

    parts: Parts
    code_files: dict[str, str]
    attempted: bool  # whether its code goes beyond the handout's stubs
    loose: list[str]  # its files that came by themselves, and not in an archive


def hand_in(
    grades: AssignmentGrades,
    student: Student,
    sender: int,
    uploaded: Sequence[tuple[str, Outgoing]],
    answering: Sequence[str],
    arrived: datetime,
) -> int:
    """Store an upload for good, under the identity `sender`, and return the id of its attempt.

    Each PDF or picture in it is `answering` those questions, if any are given.
    """
    if not uploaded:
        raise UserError("No file was chosen. Choose your zip, script, notebook or PDF.")
    setup = grades.setup
    about = (setup.spec, setup.questions, setup.former_names, _notebooks(grades))
    try:
        with reader.found_upload(uploaded, answering, *about) as found:
            _refuse_unreadable(found, has_questions=bool(setup.questions))
            upload = _store(grades, found)
    except reader.Unread as error:
        raise UserError(f"{_REFUSED} {error} {_ADVICE}") from None
    if base := _base(grades, student):
        parts_of(
            grades, base
        )  # If its answers have yet to be read, no other writer waits for that.
    origin = shorten(", ".join(plain_name(name) for name, _ in uploaded))
    with transaction(grades.book):  # Of two uploads at once, the second builds on the first.
        student = _afresh(grades, student)
        parts, keeps_code = _joined(grades, student, upload)
        # Code that was on time would take the penalty too, so the student is asked first.
        is_costly = keeps_code and cost_of_uploading(grades, student, arrived).is_extra
        how = {"origin": origin, "late": None, "submitted_at": stored_time(arrived)}
        return _put(grades, student, sender, parts, OFFERED if is_costly else COUNTS, how)


def _notebooks(grades: AssignmentGrades) -> list[Notebook]:
    setup = grades.setup
    if not (setup.spec.notebook_exercises or any(each.place for each in setup.questions)):
        return []
    return outline_of(get_bundle(grades.book, setup.bundle), hidden=False)["notebooks"]


def _refuse_unreadable(found: FoundUpload, has_questions: bool) -> None:
    parts = [part for own in found.answers.values() for part in own]
    damaged = [part for part in parts if part.damage]
    has_answers = len(parts) > len(damaged)
    if found.status not in ("", Status.EMPTY):
        raise UserError(f"{_REFUSED} {found.reason} {_ADVICE}")
    for part in damaged:
        if part.file in found.loose or not (has_answers or found.attempted):
            raise UserError(f"{_REFUSED} {part.damage} Save it again, and upload the new copy.")
    if found.status and not has_answers:
        choose = " For a PDF or a picture, choose the question that it answers." * has_questions
        raise UserError(f"{_REFUSED} {found.reason} {_ADVICE}{choose}")


def _store(grades: AssignmentGrades, found: FoundUpload) -> _Upload:
    book = grades.book
    files = put_files(book, found.files)
    others = put_files(book, found.attachments)
    is_usable = bool(files and not found.status) or not grades.setup.spec.exercises
    code = StoredCode(
        work=put_code(book, Code(files, {path: others[path] for path in found.data}, found.main)),
        files=others,
        round=current_round(book, grades.number),
        status="" if is_usable else Status.EMPTY.value,
        reason="" if is_usable else found.reason,
        checksum=found.checksum,
        notes=tuple(found.notes),
        flags=tuple(found.flags),
    )
    damaged = {p.file: p.damage for own in found.answers.values() for p in own if p.damage}
    parts = Parts(code, store_parts(book, found.answers)).without(set(damaged))
    notes = (f"{why} It is no part of your answer." for why in damaged.values())
    attempted = found.attempted or bool(files and not grades.setup.spec.exercises)
    return _Upload(parts.noting(*notes), files, attempted=attempted, loose=found.loose)


def _afresh(grades: AssignmentGrades, student: Student) -> Student:
    return next(iter(read_students(grades.book, grades.number, student.person)), student)


def _base(grades: AssignmentGrades, student: Student) -> Attempt | None:
    """Return the attempt that the next upload builds on."""
    last = latest(grades.scored(student))
    is_usable = last.is_readable or last.result.status is Status.EMPTY
    return student.offered or (last.attempt if is_usable else None)


def _joined(grades: AssignmentGrades, student: Student, upload: _Upload) -> tuple[Parts, bool]:
    """Join an upload to the last attempt, and tell whether the code of that stays."""
    if (base := _base(grades, student)) is None:
        return upload.parts, False
    old = parts_of(grades, base)
    new = upload.parts
    gone = replaced_documents(grades.book, [each.id for each in student.attempts], old.answers)
    documents = documents_in(new.answers)
    if stale := {p for p in documents if documents[p] in gone and p not in upload.loose}:
        files = {path: blob for path, blob in new.code.files.items() if path not in stale}
        new = Parts(replace(new.code, files=files), new.without(stale).answers).noting(
            f"You had replaced or removed {', '.join(sorted(stale))}, so the copy in this archive "
            "is left out. To have it back, upload it by itself."
        )
    has_code = upload.attempted and bool(grades.setup.spec.exercises)
    if not (has_code or new.has_answers) and (old.has_answers or not base.status):
        raise UserError(
            f"{_REFUSED} No answer was found in it that you have not replaced. {_ADVICE}"
        )
    keeps_code = not (upload.attempted or base.status)
    if keeps_code and upload.code_files:  # Its answers were typed into a copy of the handout.
        carriers = {f"answers/{path}": blob for path, blob in upload.code_files.items()}
        new = replace(new, code=replace(new.code, files=new.code.files | carriers))
    return built_on(old, new, keeps_code or not upload.code_files), keeps_code


def _put(
    grades: AssignmentGrades,
    student: Student,
    sender: int,
    parts: Parts,
    state: str,
    how: Mapping[str, object],
) -> int:
    book = grades.book
    base = _base(grades, student)
    if student.offered:
        uploads.put_state(book, student.offered.id, TAKEN_BACK)
    how = {**how, "source": student.id, "downloaded_at": how["submitted_at"]}
    attempt = uploads.put_upload(
        book, grades.number, student.team or sender, parts.code, state, **how
    )
    if student.person not in owners_of(book, attempt):
        update_people(book)
    put_answers(book, attempt, grades.setup.questions, parts.answers)
    same_code = base and base.work == parts.code.work and uploads.public_result(book, base.id)
    if same_code and same_code.status is not Status.GRADER_FAULT:
        uploads.put_public_result(book, attempt, same_code)
    elif grades.setup.spec.exercises and not parts.code.status:
        runs.queue_public(book, attempt, student.person, [each.id for each in student.attempts])
    return attempt


def remove_part(
    grades: AssignmentGrades, student: Student, sender: int, seen: int, question: str, position: int
) -> int:
    """Make an attempt that lacks one part of the attempt `seen`: the code, with no `question`.

    It keeps the time of that attempt, since nothing in it is newer.
    """
    with transaction(grades.book):
        student = _afresh(grades, student)
        last = latest(grades.scored(student))
        if student.offered or last.attempt is None or last.id != seen:
            raise UserError("Your work has changed since you loaded that page. Look at it again.")
        old = parts_of(grades, last.attempt)
        what, parts = (
            _less_a_part(old, question, position) if question else _less_the_code(grades, old)
        )
        parts = replace(parts, code=replace(parts.code, notes=(f"You removed {what}.",)))
        time = stored_time(last.time)
        how = {"origin": f"Removed {what}", "late": last.attempt.late, "submitted_at": time}
        return _put(grades, student, sender, parts, COUNTS, how)


def _less_a_part(old: Parts, question: str, position: int) -> tuple[str, Parts]:
    if position >= len(own := list(old.answers.get(question, ()))):
        raise UserError("That is no part of your work any more. Look at the page again.")
    part = own.pop(position)
    answers = old.answers | {question: own}
    if part.is_typed:
        return f"the typed answer to {question}", replace(old, answers=answers)
    unused = {part.file} - documents_in(answers).keys()
    files = {path: blob for path, blob in old.code.files.items() if path not in unused}
    return part.file, Parts(replace(old.code, files=files), answers)


def _less_the_code(grades: AssignmentGrades, old: Parts) -> tuple[str, Parts]:
    code = StoredCode(
        work=put_code(grades.book, Code()),
        files=documents_in(old.answers),
        status=Status.EMPTY.value,
        reason="The code was removed.",
    )
    return "the code", replace(old, code=code)


def may_take_back(student: Student, attempt: Attempt) -> bool:
    """A student may take back their last upload, where that leaves an earlier attempt to count."""
    is_last = attempt.uploaded and attempt.id == student.newest and not student.offered
    return attempt.offered or (is_last and bool(student.attempts[1:]))


def take_back(grades: AssignmentGrades, student: Student, attempt: Attempt) -> None:
    with transaction(grades.book):
        student = _afresh(grades, student)
        own = [
            each for each in (*student.attempts, student.offered) if each and each.id == attempt.id
        ]
        if not (own and may_take_back(student, own[0])):
            raise UserError(
                "Only your last upload can be taken back, and not if it is your only one."
            )
        uploads.put_state(grades.book, attempt.id, TAKEN_BACK)


def confirm(grades: AssignmentGrades, student: Student, attempt: Attempt) -> None:
    """Let a late upload count, at the time when it came."""
    with transaction(grades.book):
        if (offered := _afresh(grades, student).offered) and offered.id == attempt.id:
            uploads.put_state(grades.book, attempt.id, COUNTS)

"""What a student may do with work that they have handed in: remove, take back and confirm."""

from dataclasses import replace

from ...errors import UserError
from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.late_cost import cost_of_uploading
from ...gradebook.grades.scoring import ScoredAttempt, latest
from ...gradebook.people.students import Student
from ...gradebook.site import mail, uploads
from ...gradebook.store.answers import digest_of
from ...gradebook.store.attempts import COUNTS, TAKEN_BACK, Attempt, StoredCode
from ...gradebook.store.database import transaction
from ...gradebook.store.stored_files import Code, put_code
from ...result import Status
from ..grading.parts import Parts, documents_in, parts_of
from .own_attempts import NewAttempt, afresh, put_attempt

_CHANGED = "Your work has changed since you loaded that page. Look at it again."
_ELSEWHERE = (
    "Staff have newer work of yours, which did not come through this site. "
    "Upload what should count, or ask them."
)


def remove_part(
    grades: AssignmentGrades, student: Student, sender: int, seen: int, question: str, position: int
) -> int:
    """Make an attempt that lacks one part of the attempt `seen`: the code, with no `question`.

    It keeps the time of that attempt, since nothing in it is newer. If the part is all that a late
    upload added, that upload is taken back, and its penalty goes with it. Return the attempt that
    is then the last.
    """
    with transaction(grades.book):
        student = afresh(grades, student)
        last = latest(grades.scored(student))
        if last.attempt and not last.attempt.shown:
            raise UserError(_ELSEWHERE)
        if student.offered or last.timed is None or last.id != seen:
            raise UserError(_CHANGED)
        attempt = last.timed.attempt
        old = parts_of(grades, attempt)
        if question:
            what, parts = _less_a_part(old, question, position)
        else:
            what, parts = _less_the_code(grades, old)
        if earlier := _cheaper_twin(grades, student, last, parts):
            uploads.put_state(grades.book, attempt.id, TAKEN_BACK)
            return earlier.id
        new = NewAttempt(
            parts=replace(parts, code=replace(parts.code, notes=(f"You removed {what}.",))),
            sender=sender,
            state=COUNTS,
            origin=f"Removed {what}",
            time=last.time,
            said_late=last.timed.said_late,
            code_from=attempt if question else None,
            is_removal=True,
        )
        return put_attempt(grades, student, new)


def _less_a_part(old: Parts, question: str, position: int) -> tuple[str, Parts]:
    own = list(old.answers.get(question, ()))
    if position >= len(own) or own[position].is_doubt:
        raise UserError(_CHANGED)
    part = own.pop(position)
    if part.is_typed:
        if not any(each.is_typed and not each.is_doubt for each in own):
            own = [each for each in own if not each.is_doubt]
        return f"the typed answer to {question}", Parts(old.code, old.answers | {question: own})
    answers = old.answers | {question: own}
    unused = {part.file} - documents_in(answers).keys()
    files = {path: blob for path, blob in old.code.files.items() if path not in unused}
    return part.file, Parts(replace(old.code, files=files), answers)


def _less_the_code(grades: AssignmentGrades, old: Parts) -> tuple[str, Parts]:
    if old.code.status or not grades.setup.spec.exercises:
        raise UserError(_CHANGED)
    code = StoredCode(
        work=put_code(grades.book, Code()),
        files=documents_in(old.answers),
        status=Status.EMPTY.value,
        reason="You removed the code.",
    )
    return "the code", replace(old, code=code)


def _cheaper_twin(
    grades: AssignmentGrades, student: Student, last: ScoredAttempt, parts: Parts
) -> Attempt | None:
    """Find the attempt before a late upload, if it holds just these parts."""
    if not (last.attempt and last.place and may_take_back(student, last.attempt)):
        return None
    earlier = latest(grades.scored(student)[: last.place]).attempt
    answers = {name: digest_of(own) for name, own in parts.answers.items()}
    if not (earlier and earlier.shown and earlier.work == parts.code.work):
        return None
    is_cheaper = cost_of_uploading(grades, student, last.time, last.id).is_extra
    return earlier if is_cheaper and earlier.answers == answers else None


def may_take_back(student: Student, attempt: Attempt) -> bool:
    """Tell whether an upload is only offered, or is the last and leaves an earlier one to count."""
    newest = max((each.id for each in student.attempts if each.shown), default=None)
    is_last = attempt.uploaded and attempt.id == newest and not student.offered
    return attempt.offered or (is_last and bool(student.attempts[1:]) and not attempt.automatic)


def take_back(grades: AssignmentGrades, student: Student, attempt: Attempt) -> None:
    with transaction(grades.book):
        student = afresh(grades, student)
        everything = filter(None, (*student.attempts, student.offered))
        own = next((each for each in everything if each.id == attempt.id), None)
        if own is None or own.offered != attempt.offered:
            raise UserError(_CHANGED)
        if not may_take_back(student, own):
            raise UserError(
                "Only your last upload can be taken back, and not if it is your only one."
            )
        uploads.put_state(grades.book, attempt.id, TAKEN_BACK)


def confirm(grades: AssignmentGrades, student: Student, attempt: Attempt) -> None:
    """Let a late upload count, at the time when it came."""
    with transaction(grades.book):
        student = afresh(grades, student)
        if student.offered and student.offered.id == attempt.id:
            uploads.put_state(grades.book, attempt.id, COUNTS)
            mail.queue_receipts(grades.book, attempt.id)
        elif attempt.id not in (each.id for each in student.attempts):
            raise UserError(_CHANGED)

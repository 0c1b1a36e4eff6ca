"""Adding an attempt that a student makes on the site."""

from dataclasses import dataclass
from datetime import datetime

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.grades.attempt_limit import require_an_attempt
from ...gradebook.grades.own_variant import FIRST, variant_of
from ...gradebook.people.persons import update_people
from ...gradebook.people.students import Student, owners_of, read_students
from ...gradebook.people.teams import uploading_team
from ...gradebook.site import mail, runs, uploads
from ...gradebook.store.answers import put_answers
from ...gradebook.store.attempts import TAKEN_BACK, Attempt, stored_time
from ...result import Status
from ..grading.parts import Parts


@dataclass(frozen=True)
class NewAttempt:
    """An attempt that is about to be stored."""

    parts: Parts
    sender: int  # the identity that the student signed in with
    state: str  # COUNTS or OFFERED
    origin: str
    time: datetime | None
    said_late: bool | None = None
    code_from: Attempt | None = None  # the attempt whose code it keeps, if it brings none
    # Neither of these two kinds uses up one of the policy's `max_attempts`.
    is_automatic: bool = False
    is_removal: bool = False
    last_edit: int | None = None  # the revision of the draft that it holds, if it does


def afresh(grades: AssignmentGrades, student: Student) -> Student:
    """Read a student again, as they are inside the transaction."""
    return next(iter(read_students(grades.book, grades.number, student.person)), student)


def put_attempt(grades: AssignmentGrades, student: Student, new: NewAttempt) -> int:
    """Store the attempt, in place of any that was only offered, and queue its public tests."""
    book = grades.book
    if not (new.is_automatic or new.is_removal):
        require_an_attempt(grades, student)
    if student.offered:
        uploads.put_state(book, student.offered.id, TAKEN_BACK)
    attempt = uploads.put_upload(
        book,
        grades.number,
        uploading_team(book, grades.number, student.person) or new.sender,
        new.parts.code,
        new.state,
        source=student.id,
        origin=new.origin,
        late=new.said_late,
        submitted_at=stored_time(new.time),
        downloaded_at=stored_time(new.time),
    )
    uploads.put_kind(
        book,
        attempt,
        is_automatic=new.is_automatic,
        is_removal=new.is_removal,
        last_edit=new.last_edit,
    )
    if student.person not in owners_of(book, attempt):
        update_people(book)
    put_answers(book, attempt, grades.setup.questions, new.parts.answers)
    variant = _put_variant(grades, student, attempt)
    known = None
    if new.code_from and uploads.public_variant(book, new.code_from.id) == variant:
        known = uploads.public_result(book, new.code_from.id)
    if known and known.status is not Status.GRADER_FAULT:
        uploads.put_public_result(book, attempt, known)
    elif grades.setup.spec.exercises and not new.parts.code.status:
        earlier = [each.id for each in student.attempts]
        runs.queue_public(book, attempt, student.person, variant, earlier)
    mail.queue_receipts(book, attempt)
    return attempt


def _put_variant(grades: AssignmentGrades, student: Student, attempt: int) -> int:
    """Store the variant that a new attempt's public tests have, and return it."""
    if not grades.setup.variants:
        return 0
    student = afresh(grades, student)
    new = next(e for e in (*student.attempts, student.offered) if e and e.id == attempt)
    number = variant_of(grades.book, grades.setup, student, new).number
    number = number if number <= len(grades.setup.variants) else FIRST
    uploads.put_public_variant(grades.book, attempt, number)
    return number

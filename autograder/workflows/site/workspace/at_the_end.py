"""Handing in the draft of a timed quiz when its student's time has ended."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import takewhile
from operator import attrgetter

from ....course.handout.sheet import ANSWER, CODE
from ....gradebook.grades.attempt_limit import attempts_left
from ....gradebook.people.students import Student
from ....gradebook.site import uploads
from ....gradebook.site.drafts import REFUSED, Draft
from ....gradebook.site.ended_drafts import dealt_with, put_dealt_with
from ....gradebook.store.attempts import COUNTS, Attempt
from ....gradebook.store.database import transaction
from ...grading.due_drafts import DueDraft
from ...grading.last_work import handout_of, has_usable_code
from ..hand_in import NothingNew, joined_to_last, store_upload
from ..own_attempts import NewAttempt, afresh, put_attempt
from .desk import OWN, PAGES, Desk, Enrolment
from .handing_in import NoWork, put_draft, read_draft
from .loading import as_draft
from .standing import is_same, last_attempt

_ORIGIN = "The draft, handed in when the time ended"
_NOTE = "Your time ended, so your draft was handed in as it stood then."


def hand_in_at_the_end(desk: Desk, due: DueDraft) -> bool:
    """Hand in what is new in a draft, unless no attempt is left. Tell whether anything was."""
    own = desk.enrolment
    assert own
    try:
        return _hand_in(desk, own, due)
    except (NoWork, NothingNew):
        with transaction(desk.book):
            put_dealt_with(desk.drafts, own.grades.number, due.revision)
        return False


def _hand_in(desk: Desk, own: Enrolment, due: DueDraft) -> bool:
    grades = own.grades
    draft = desk.drafts.read(due.revision)
    last = last_attempt(desk)
    handed_in = as_draft(desk, last.attempt) if last else None
    if attempts_left(grades, own.student) == 0 or (handed_in and is_same(desk, draft, handed_in)):
        raise NoWork
    upload = last.attempt if last and handed_in and handed_in.is_upload else None
    if upload:
        draft = _newer_than(desk, own, upload, draft, due.revision)
    if not draft:
        raise NoWork
    with read_draft(desk, draft) as found:
        stored = store_upload(grades, found)
    with transaction(desk.book):
        student = afresh(grades, own.student)
        is_as_read = (student.newest, student.team) == (own.student.newest, own.student.team)
        if not is_as_read or dealt_with(desk.drafts, grades.number) >= due.revision:
            return False
        parts = stored.parts
        if upload:
            parts = joined_to_last(grades, handout_of(desk.book, desk.setup), student, stored).parts
        new = NewAttempt(
            parts=parts.noting(_NOTE),
            sender=desk.identity,
            state=COUNTS,
            origin=_ORIGIN,
            time=_not_before(student, due.deadline),
            is_automatic=True,
            last_edit=due.revision,
        )
        if upload:
            put_attempt(grades, student, new)
        else:
            put_draft(desk, replace(own, student=student), draft, new)
        put_dealt_with(desk.drafts, grades.number, due.revision)
    return True


def _not_before(student: Student, end: datetime) -> datetime:
    """The student's own work may have come within the last second, and must not count as later."""
    stamps = (each.submitted_at for each in student.attempts if each.uploaded)
    times = (time for time in map(datetime.fromisoformat, filter(None, stamps)) if time.tzinfo)
    return max([end, *(time for time in times if time < end + timedelta(seconds=1))])


def _newer_than(desk: Desk, own: Enrolment, upload: Attempt, draft: Draft, revision: int) -> Draft:
    """Keep the parts of a draft that an upload lacks, or that were changed after it brought them.

    The parts are the code, and the answer to each question.
    """
    edits = [each for each in desk.drafts.edits() if each.origin != REFUSED and each.id <= revision]

    def brought_after(part: Callable[[Attempt], str | None]) -> int:
        before = [each for each in own.student.attempts if each.arrival <= upload.arrival]
        first = list(takewhile(lambda each: part(each) == part(upload), reversed(before)))[-1]
        return uploads.last_edit(desk.book, first.id)

    since = {}
    if not upload.status and has_usable_code(own.grades, own.grades.scored(own.student), upload):
        since[CODE] = brought_after(attrgetter("work"))
    for name in (name for name, digest in upload.answers.items() if digest):
        since[f"{ANSWER}:{name}"] = brought_after(partial(_answer, name))
    newer = {_part(each.key) for each in edits if each.id > since.get(_part(each.key), 0)}
    return {key: text for key, text in draft.items() if _part(key) in newer}


def _answer(question: str, attempt: Attempt) -> str | None:
    return attempt.answers.get(question)


def _part(key: str) -> str:
    kind, _, name = key.partition(":")
    return CODE if kind in (CODE, OWN) else f"{ANSWER if kind == PAGES else kind}:{name}"

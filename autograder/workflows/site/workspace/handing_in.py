"""Handing a draft in: at the student's press, or for them at their deadline."""

import hashlib
import json
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from ....course.handout.sheet import ANSWER, CODE
from ....errors import UserError
from ....formulas import plain
from ....gradebook.grades.attempt_limit import attempts_left, require_an_attempt
from ....gradebook.grades.late_cost import cost_of_uploading
from ....gradebook.site.drafts import AttemptDraft, Draft, attempt_draft, put_attempt_draft
from ....gradebook.site.ended_drafts import put_dealt_with
from ....gradebook.store.attempts import COUNTS
from ....gradebook.store.database import transaction
from ....gradebook.store.previews import previewed
from ....gradebook.store.stored_files import blob_pieces
from ....reading import reader
from ....reading.documents import DOUBT
from ....reading.records import FoundUpload
from ....reading.spool import Outgoing
from ....result import Status
from ...grading.last_work import handout_of
from ..hand_in import store_upload
from ..own_attempts import NewAttempt, afresh, put_attempt
from .desk import PAGES, Desk, Enrolment
from .loading import as_draft, draft_digest
from .pages import pages_of
from .saving import why_closed
from .standing import LastAttempt, is_same, last_attempt
from .uploaded_pages import last_documents

_REFUSED = "The draft was not handed in."
_ORIGIN = "The draft"
_AT_THE_DEADLINE = "The draft, handed in at the deadline"
_GIVES_WAY = (
    "You had handed nothing in by your deadline, so your draft was handed in as it stood then. "
    "It gives way to any work that you hand in yourself."
)
_WITH_DOCUMENTS = (
    "You had uploaded only documents by your deadline, so your draft was handed in with them, as "
    "it stood then. It gives way to any other work that you hand in yourself."
)


class NoWork(UserError):
    """A draft has nothing to grade or to mark."""


@dataclass(frozen=True)
class Warnings:
    """What a student should know before they hand in. `token` shows that they have seen it."""

    sentences: list[str]
    token: str


def hand_in_draft(desk: Desk, revision: int, agreed: str) -> int | Warnings:
    """Return the attempt that holds the draft, or what its student has yet to agree to."""
    own = desk.enrolment
    if own is None:
        raise UserError("This is a trial, which cannot be handed in.")
    if not desk.may_edit:
        raise UserError(_too_late(desk, own))
    draft = desk.draft()
    if desk.drafts.revision() != revision:
        raise UserError(
            f"{_REFUSED} It has just been changed in another tab, or by a team mate. "
            "Look at it, and hand in again."
        )
    last = last_attempt(desk)
    # Until the deadline, an attempt that was made for the student may yet be replaced for them.
    may_be_replaced = last and last.attempt.automatic and not (desk.is_timed or _is_late(desk))
    is_final = not (may_be_replaced or own.student.offered)
    if last and is_final and is_same(desk, draft, as_draft(desk, last.attempt)):
        return last.attempt.id
    require_an_attempt(own.grades, own.student)
    with read_draft(desk, draft) as found:
        warnings = _warnings(desk, own, draft, found, last)
        if warnings.sentences and warnings.token != agreed:
            return warnings
        new = replace(_new_attempt(desk, own, found, desk.time), last_edit=revision)
    with transaction(desk.book):
        student = afresh(own.grades, own.student)
        if student.team != own.student.team:
            raise UserError(f"{_REFUSED} Your team has just changed. Load the page again.")
        newest = max((a.id for a in student.attempts if a.shown), default=None)
        if newest and newest != own.student.newest:  # The button was pressed twice, or in two tabs.
            other = attempt_draft(desk.book, newest)
            if other and is_same(desk, draft, other):
                return newest
            raise UserError(f"{_REFUSED} Other work of yours has just come. Hand in again.")
        if desk.is_timed:
            put_dealt_with(desk.drafts, own.grades.number, revision)
        return put_draft(desk, replace(own, student=student), draft, new)


def _too_late(desk: Desk, own: Enrolment) -> str:
    if own.student.has_left:
        return f"{_REFUSED} {why_closed(desk)}. If that is a mistake, tell its staff."
    if desk.is_timed and attempts_left(own.grades, own.student) != 0:
        return "Your time is over. What you had saved by then is handed in for you."
    return f"{_REFUSED} {why_closed(desk)}.{'' if desk.is_timed else ' Ask for an extension.'}"


def hand_in_at_deadline(desk: Desk, deadline: datetime, draft: Draft) -> int | None:
    """Hand in the draft of a student who has handed in no code, and return the attempt."""
    own = desk.enrolment
    assert own
    with read_draft(desk, draft) as found:
        new = _new_attempt(desk, own, found, deadline)
    parts = new.parts.noting(_WITH_DOCUMENTS if last_documents(own.student) else _GIVES_WAY)
    new = replace(new, origin=_AT_THE_DEADLINE, parts=parts, is_automatic=True)
    with transaction(desk.book):
        student = afresh(own.grades, own.student)
        is_as_read = (student.newest, student.team) == (own.student.newest, own.student.team)
        if not is_as_read or student.offered:
            return None
        return put_draft(desk, replace(own, student=student), draft, new)


@contextmanager
def read_draft(desk: Desk, draft: Draft) -> Iterator[FoundUpload]:
    files: list[tuple[str, Outgoing]] = [(f"{desk.name}.ipynb", desk.notebook(draft))]
    for question in desk.questions:
        for number, page in enumerate(pages_of(draft, question.name), 1):
            name = f"{number:02} {question.name}{posixpath.splitext(page.name)[1]}"
            files.append((name, blob_pieces(desk.book, page.blob)))
    blobs = (page.blob for each in desk.questions for page in pages_of(draft, each.name))
    known = previewed(desk.book, blobs)
    try:
        with reader.found_upload(files, (), handout_of(desk.book, desk.setup), known) as found:
            if found.code.status not in ("", Status.EMPTY):
                raise NoWork(f"{_REFUSED} {found.code.reason}")
            if not (found.code.attempted or any(_is_answered(found, q) for q in found.answers)):
                raise NoWork(f"{_REFUSED} It has no answer yet.")
            yield found
    except reader.Unread as error:
        raise UserError(f"{_REFUSED} {error}") from None


def _is_answered(found: FoundUpload, question: str) -> bool:
    return any(part.kind != DOUBT for part in found.answers[question])


def _new_attempt(desk: Desk, own: Enrolment, found: FoundUpload, time: datetime) -> NewAttempt:
    return NewAttempt(
        parts=store_upload(own.grades, found).parts,
        sender=desk.identity,
        state=COUNTS,
        origin=_ORIGIN,
        time=time,
    )


def put_draft(desk: Desk, own: Enrolment, draft: Draft, new: NewAttempt) -> int:
    attempt = put_attempt(own.grades, own.student, new)
    put_attempt_draft(desk.book, attempt, AttemptDraft(draft, draft_digest(desk, draft), False))
    return attempt


def _warnings(
    desk: Desk, own: Enrolment, draft: Draft, found: FoundUpload, last: LastAttempt | None
) -> Warnings:
    sentences = []
    if titles := [e.title for e in desk.spec.exercises if e.name not in found.code.started]:
        sentences.append(f"Not started: {_listed(titles)}.")
    if titles := [q.title for q in desk.questions if not _is_answered(found, q.name)]:
        sentences.append(f"Not answered: {_listed(titles)}.")
    if last:
        sentences += _what_is_lost(desk, draft, last)
    if own.student.offered:
        sentences.append("Your late upload that waits for your word is taken back.")
    if attempts_left(own.grades, own.student) == 1:
        whose = "your team's" if own.student.mates else "your"
        later = " Nothing that you write afterwards is handed in, also when your time ends."
        sentences.append(f"This is {whose} last attempt.{later if desk.is_timed else ''}")
    cost = cost_of_uploading(own.grades, own.student, desk.time)
    is_late = _is_late(desk)
    # The sentence on lateness changes by the minute, and the student agrees to its cost.
    terms = [sentences, is_late, cost.lateness.percent, cost.lateness.slip_days, cost.extra]
    token = hashlib.sha256(json.dumps(terms).encode()).hexdigest()
    if is_late:
        late = f"The deadline has passed. Your receipt will say: {cost.sentence} {cost.extra}"
        sentences.insert(0, late.strip())
    return Warnings(sentences, token)


def _is_late(desk: Desk) -> bool:
    return bool(desk.deadline and desk.time.replace(microsecond=0) > desk.deadline)


def _what_is_lost(desk: Desk, draft: Draft, last: LastAttempt) -> Iterator[str]:
    old = as_draft(desk, last.attempt)
    if old.is_upload:
        yield f"Your {last} did not come from the draft. The new attempt holds the draft alone."
    titles = {e.name: e.title for e in desk.spec.exercises}
    lacking = []
    for key in sorted(old.draft.keys() - draft.keys()):
        kind, _, name = key.partition(":")
        if kind == CODE and name in titles:
            lacking.append(f"code for {_listed([titles[name]])}")
        elif kind in (ANSWER, PAGES) and (question := desk.setup.question(name)):
            what = "text" if kind == ANSWER else "files"
            lacking.append(f"{what} for {_listed([question.title])}")
    if lacking:
        yield f"The draft lacks what {last} has: {', '.join(lacking)}."


def _listed(titles: list[str]) -> str:
    return ", ".join(f"“{plain(title)}”" for title in titles)

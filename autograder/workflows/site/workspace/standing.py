"""Whether a draft is what was handed in."""

from dataclasses import dataclass

from ....gradebook.grades.attempt_limit import attempts_left, attempts_sentence
from ....gradebook.grades.scoring import latest
from ....gradebook.site.drafts import AttemptDraft, Draft, last_in_teams
from ....gradebook.store.attempts import Attempt
from ....gradebook.store.entries import Drop
from .desk import Desk
from .loading import as_draft, draft_digest
from .uploaded_pages import with_uploaded_pages

_AT_THE_DEADLINE = (
    "This draft is not handed in. Unless you hand in, its answers go in at the deadline."
)


@dataclass(frozen=True)
class LastAttempt:
    """The attempt that a student sees as their work."""

    number: int  # among theirs, from 1
    attempt: Attempt

    def __str__(self) -> str:
        return f"attempt {self.number}"


@dataclass(frozen=True)
class Standing:
    differs: bool
    sentence: str


def last_attempt(desk: Desk) -> LastAttempt | None:
    if (own := desk.enrolment) is None:
        return None
    last = latest(own.grades.scored(own.student))
    return LastAttempt(last.place + 1, last.attempt) if last.attempt else None


def is_same(desk: Desk, draft: Draft, handed_in: AttemptDraft) -> bool:
    return not handed_in.left_out and handed_in.digest == draft_digest(desk, draft)


def has_an_attempt_left(desk: Desk) -> bool:
    own = desk.enrolment
    return own is not None and attempts_left(own.grades, own.student) != 0


def standing(desk: Desk, draft: Draft) -> Standing:
    found = _standing(desk, draft)
    if not (desk.enrolment and desk.may_edit):
        return found
    left = attempts_sentence(desk.enrolment.grades, desk.enrolment.student)
    return Standing(found.differs, f"{found.sentence} {left}".rstrip())


def _standing(desk: Desk, draft: Draft) -> Standing:
    if desk.is_trial:
        return Standing(False, "This is a trial. Nothing here is handed in or graded.")
    last = last_attempt(desk)
    if not desk.sheet.is_editable:
        return Standing(False, "You have handed in." if last else "You have handed nothing in.")
    if not desk.drafts.revision():
        return Standing(False, _not_begun(desk, last))
    if last is None:
        return Standing(bool(draft), _nothing_handed_in(desk, draft))
    handed_in = as_draft(desk, last.attempt)
    name = str(last)
    if last.attempt.automatic:
        name += f", which was handed in for you at the {'end' if desk.is_timed else 'deadline'}"
        draft = draft if desk.is_timed else with_uploaded_pages(desk, draft)
    if is_same(desk, draft, handed_in):
        return Standing(False, f"This draft is handed in, as {name}.")
    if desk.is_timed and desk.may_save and has_an_attempt_left(desk):
        what = "What is newer in this draft than in" if handed_in.is_upload else "What differs from"
        return Standing(True, f"{what} {last} is handed in when your time ends.")
    if last.attempt.only_documents and draft and _goes_in_at_the_deadline(desk):
        return Standing(True, f"{_AT_THE_DEADLINE} The files of {last} go in with them.")
    name += ", which did not come from the draft" * handed_in.is_upload
    return Standing(True, f"This draft is not handed in. It differs from {name}.")


def _not_begun(desk: Desk, last: LastAttempt | None) -> str:
    where = "You can load it into the draft from Earlier drafts."
    said = f"You have handed in {last}. {where}" if last else "You have handed nothing in."
    teams = last_in_teams(desk.book, desk.name, desk.person)
    if teams or desk.own_drafts.revision():
        said += " Your team has changed, and what you wrote before is under Earlier drafts."
    return said


def _nothing_handed_in(desk: Desk, draft: Draft) -> str:
    if not draft:
        return "You have handed nothing in."
    if desk.is_timed and desk.may_save and has_an_attempt_left(desk):
        return "This draft is handed in when your time ends."
    if _goes_in_at_the_deadline(desk):
        return _AT_THE_DEADLINE
    return "This draft is not handed in, and you have handed nothing in."


def _goes_in_at_the_deadline(desk: Desk) -> bool:
    own = desk.enrolment
    if own is None or desk.is_timed or not desk.deadline or desk.time > desk.deadline:
        return False
    has_own = any(each.keeps_the_draft_out for each in own.grades.scored(own.student))
    return not (has_own or own.student.last(Drop))

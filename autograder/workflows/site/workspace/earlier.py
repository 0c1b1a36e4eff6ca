"""The earlier drafts that a student can look at and go back to."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from ....gradebook.people.identity import get_identity
from ....gradebook.site.drafts import CUT, REFUSED, REPLACED, Draft, Drafts, Edit, last_in_teams
from .desk import Desk
from .loading import as_draft

_PAUSE = timedelta(minutes=5)
_LONGEST_STRETCH = timedelta(minutes=10)
_BEFORE = {CUT: "Before something was deleted", REPLACED: "Before the draft was replaced"}
_REFUSED = "Text that met another tab's or a team mate's change"
_ALONE = "Your own draft, from before you were in the team"
_FORMER = "The draft of a team that you were in, as you left it"


@dataclass(frozen=True)
class Version:
    """The draft as it stood after one edit."""

    id: int
    time: datetime
    author: str  # set where a team shares the draft
    remark: str


def versions(desk: Desk) -> list[Version]:
    """List the drafts that are worth going back to, the newest first and the present one not."""
    edits = desk.drafts.edits()
    applied = [edit for edit in edits if edit.origin != REFUSED]
    found = [(edit, _REFUSED) for edit in edits if edit.origin == REFUSED]
    since = applied[0].at if applied else ""
    for edit, following in pairwise(applied):
        is_one_step = (edit.origin, edit.at) == (following.origin, following.at)
        if is_one_step and edit.origin == REPLACED:
            continue
        is_pause = _time(following.at) - _time(edit.at) > _PAUSE or edit.author != following.author
        is_long = _time(edit.at) - _time(since) >= _LONGEST_STRETCH
        if is_pause or is_long or following.origin in _BEFORE or edit.origin == REPLACED:
            found.append((edit, _BEFORE.get(following.origin, "")))
            since = edit.at
    if desk.team:
        found += [(edit, _ALONE) for edit in desk.own_drafts.edits(last=1)]
    found += [(edit, _FORMER) for _, edit in _in_former_teams(desk)]
    return [
        Version(id=edit.id, time=_time(edit.at), author=_author(desk, edit), remark=remark)
        for edit, remark in sorted(found, key=lambda pair: -pair[0].id)
    ]


def _in_former_teams(desk: Desk) -> Iterator[tuple[Drafts, Edit]]:
    """Yield the person's last edit in each. What the others wrote after that is not theirs."""
    for team, number in last_in_teams(desk.book, desk.name, desk.person).items():
        drafts = Drafts(desk.book, desk.name, [team])
        if team != desk.team and (edit := drafts.edit(number)):
            yield drafts, edit


def _time(at: str) -> datetime:
    return datetime.fromisoformat(at)


def _author(desk: Desk, edit: Edit) -> str:
    identity = get_identity(desk.book, edit.author) if desk.team else None
    return (identity.name or identity.id) if identity else ""


def version(desk: Desk, number: int) -> Draft | None:
    """Return the draft as it stood after one of its edits, or with a refused text in it."""
    for drafts in (desk.drafts, desk.own_drafts):
        if edit := drafts.edit(number):
            return _after(drafts, edit)
    former = (_after(drafts, edit) for drafts, edit in _in_former_teams(desk) if edit.id == number)
    return next(former, None)


def _after(drafts: Drafts, edit: Edit) -> Draft:
    refused = {edit.key: drafts.text_of(edit) or ""} if edit.origin == REFUSED else {}
    return drafts.read(edit.id) | refused


def attempt_version(desk: Desk, attempt: int) -> tuple[Draft, tuple[str, ...]] | None:
    """Return one of the student's attempts as a draft, and what of it that leaves out."""
    attempts = desk.enrolment.student.attempts if desk.enrolment else ()
    found = next((as_draft(desk, each) for each in attempts if each.id == attempt), None)
    return (found.draft, found.left_out) if found else None

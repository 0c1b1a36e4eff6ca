"""Changing a draft, so that no text is lost to another tab's or a team mate's."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq

from ....course.handout.sheet import ANSWER, CODE, TEXT
from ....errors import UserError
from ....gradebook.site.drafts import CUT, REFUSED, REPLACED, TYPED, Draft
from ....gradebook.store.database import in_utc, transaction
from ....reading.draft_cells import MOST_CELLS
from .desk import OWN, PAGES, Desk

LONGEST_CELL = 100_000
LONGEST_DRAFT = 500_000

# An edit that takes away this many characters leaves the text before it among the earlier drafts.
_MUCH = 30
_OWN_KEY = re.compile(rf"{OWN}:[0-9]{{1,20}}:[\w:-]{{0,200}}")
_NO_TEXT = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class CellEdit:
    """A cell's new text, and the `base` that it was made from. None is no cell at all."""

    key: str
    base: str | None
    text: str | None


def why_closed(desk: Desk) -> str:
    """Say why a student cannot change their draft, for the start of a sentence."""
    if desk.enrolment and desk.enrolment.student.has_left:
        return "You are no longer on the course's roster"
    return "Your time is over" if desk.is_timed else "This assignment is closed for you"


def save(desk: Desk, edits: Sequence[CellEdit]) -> list[str]:
    """Apply the edits of cells that are still at their base, and return the keys of the others."""
    _require_open(desk)
    conflicts = []
    with transaction(desk.book):
        draft = desk.draft()
        before = dict(draft)
        for edit in edits:
            text = _checked(desk, edit.key, edit.text)
            present = draft.get(edit.key)
            if text == present:
                continue
            if _as_stored(desk, edit.key, edit.base) == present:
                _put_typed(desk, edit.key, present, text)
                _set(draft, edit.key, text)
                continue
            conflicts.append(edit.key)
            if text:
                _put_refused(desk, edit.key, text)
        _require_room(draft, before)
    return conflicts


def change(desk: Desk, key: str, function: Callable[[str | None], str | None]) -> None:
    """Replace one key's text with what `function` makes of it."""
    _require_open(desk)
    with transaction(desk.book):
        old = desk.draft().get(key)
        if (new := function(old)) != old:
            _put(desk, CUT if len(new or "") < len(old or "") else TYPED, key, new)


def replace_draft(desk: Desk, new: Draft) -> None:
    """Put another draft in place of the present one, which stays among the earlier ones."""
    _require_open(desk)
    with transaction(desk.book):
        old = desk.draft()
        _require_room(new, {})
        for key in sorted(old.keys() | new.keys()):
            if (text := _as_stored(desk, key, new.get(key))) != old.get(key):
                _put(desk, REPLACED, key, text)


def with_unsaved(desk: Desk, cells: Mapping[str, str | None]) -> Draft:
    """Return the draft with a browser's texts laid over it."""
    draft = desk.draft()
    before = dict(draft)
    for key, text in cells.items():
        _set(draft, key, _checked(desk, key, text))
    _require_room(draft, before)
    return draft


def _set(draft: Draft, key: str, text: str | None) -> None:
    if text is None:
        draft.pop(key, None)
    else:
        draft[key] = text


def _require_open(desk: Desk) -> None:
    if not desk.sheet.is_editable:
        raise UserError("This assignment has no draft. Work in its notebook, and upload that.")
    if not desk.may_save:
        raise UserError(f"{why_closed(desk)}, so the draft cannot be changed.")


def _require_room(draft: Draft, before: Draft) -> None:
    """Refuse a draft that is too large, unless it is no larger than it was `before`."""

    def size(each: Draft) -> int:
        return sum(len(text) for key, text in each.items() if not key.startswith(PAGES))

    if any(len(text) > LONGEST_CELL for text in draft.values()):
        raise UserError(f"A cell can hold {LONGEST_CELL:,} characters, and one has more.")
    if size(draft) > max(LONGEST_DRAFT, size(before)):
        raise UserError(f"A draft can hold {LONGEST_DRAFT:,} characters, and this has more.")
    if len(draft) > MOST_CELLS:
        raise UserError(f"A draft can hold {MOST_CELLS} cells, and this has more.")


def _checked(desk: Desk, key: str, text: str | None) -> str | None:
    """Return what is stored for a browser's text. Its cell may be of an earlier release."""
    given = desk.given.get(key)
    is_former = given is None and re.fullmatch(rf"({CODE}|{ANSWER}):[\w-]{{1,200}}", key)
    is_given = given and given.kind != TEXT and not given.is_fixed
    if not (is_given or is_former or _OWN_KEY.fullmatch(key)):
        raise UserError("That is no cell of this draft. Load the page again.")
    if text and len(text) > LONGEST_CELL:
        raise UserError(f"A cell can hold {LONGEST_CELL:,} characters, and one has more.")
    return _as_stored(desk, key, text)


def _as_stored(desk: Desk, key: str, text: str | None) -> str | None:
    if text is None or (key in desk.given and text == desk.given[key].source):
        return None
    return _NO_TEXT.sub("\ufffd", re.sub(r"\r\n?", "\n", text))


def _put_typed(desk: Desk, key: str, old: str | None, text: str | None) -> None:
    """Keep one row for a minute's typing in a cell, and never one across the deadline."""
    if _taken_away(old or "", text or "") >= _MUCH or (old and not text):
        return _put(desk, CUT, key, text)
    now = in_utc(desk.edited_at)
    deadline = desk.deadline
    for last in desk.drafts.edits(last=1):
        is_same = (last.key, last.author, last.origin) == (key, desk.identity, TYPED)
        is_across = deadline and last.at <= in_utc(deadline) < now
        if is_same and last.at[:16] == now[:16] and not is_across:
            desk.drafts.forget(last)
    return _put(desk, TYPED, key, text)


def _taken_away(old: str, new: str) -> int:
    """Count the characters of `old` that are deleted or written over."""
    start = sum(takewhile(bool, map(eq, old, new)))
    end = sum(takewhile(bool, map(eq, reversed(old[start:]), reversed(new[start:]))))
    return len(old) - start - end


def _put_refused(desk: Desk, key: str, text: str) -> None:
    """A browser may send the same again, until its user has chosen."""
    for last in desk.drafts.edits(last=20):
        if (last.key, last.origin) == (key, REFUSED) and desk.drafts.text_of(last) == text:
            return
    _put(desk, REFUSED, key, text)


def _put(desk: Desk, origin: str, key: str, text: str | None) -> None:
    desk.drafts.add(
        owner=desk.owner,
        author=desk.identity,
        at=in_utc(desk.edited_at),
        origin=origin,
        key=key,
        text=text,
    )

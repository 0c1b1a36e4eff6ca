"""The form beside a written answer, which holds its mark and the question's rubric."""

from dataclasses import dataclass

from flask import request

from ..errors import UserError
from ..gradebook.store import rubrics
from ..gradebook.store.entries import GivenMark
from ..spec import Question
from ..text import points
from ..workflows.grading.history import value_of
from ..workflows.marking import rubric
from ..workflows.marking.rubric import ItemEdit
from .pages import at_field, hidden_number, typed


@dataclass(frozen=True)
class MarkForm:
    """What stands in the form: the mark as it is stored, or what the marker has typed over it."""

    attempt: int  # as the page shows its number
    seen: int  # the version of the mark that the marker began with
    ticks: list[str]
    points: str
    comment: str


def posted_mark() -> MarkForm:
    return MarkForm(
        attempt=hidden_number("attempt"),
        seen=hidden_number("seen"),
        ticks=request.form.getlist("ticks"),
        points=request.form.get("points", "").strip(),
        comment=request.form.get("comment", "").replace("\r\n", "\n").strip(),
    )


def stored_mark(asked: Question, stored: GivenMark | None, attempt: int, seen: int) -> MarkForm:
    ticks = []
    given = ""
    if stored and stored.ticks is not None and stored.points is None:
        ticks = [item.id for item in asked.rubric if item.id in stored.ticks.split()]
        ticks = ticks or [rubrics.NONE]
    elif stored:
        given = value_of(stored)
    comment = stored.comment if stored else ""
    return MarkForm(attempt=attempt, seen=seen, ticks=ticks, points=given, comment=comment)


def given_in(form: MarkForm, asked: Question) -> str:
    """Read the form as `ltgrade mark` would be told it."""
    if gone := set(form.ticks) - {rubrics.NONE, *(item.id for item in asked.rubric)}:
        raise UserError(
            f"The rubric has no item {min(gone)!r} any more, so your mark is not saved yet. "
            "Look at the ticks, and save again."
        )
    if not (asked.rubric or form.points):
        raise UserError(f"Give from 0 to {points(asked.points)} points, or EX to excuse it.")
    if bool(form.ticks) == bool(form.points):
        raise UserError(
            "Either tick the items that apply, or the last one for none, or give points."
        )
    if rubrics.NONE in form.ticks and form.ticks[1:]:
        raise UserError("You have ticked an item, and also that none applies. Untick one.")
    return ",".join(form.ticks) or form.points


def rubric_edits(asked: Question) -> list[ItemEdit]:
    """Read only what this marker has changed, so that another's change meanwhile stands."""
    edits = []
    for item in asked.rubric:
        if item.id in request.form.getlist("remove"):
            edits.append(ItemEdit(id=item.id, remove=True))
            continue
        worth = _changed(f"worth-{item.id}")
        text = _changed(f"text-{item.id}")
        _check_worth(asked, f"worth-{item.id}", worth)
        if worth or text:
            edits.append(ItemEdit(id=item.id, worth=worth, text=text))
    new = ItemEdit(id="", worth=typed("new-worth"), text=typed("new-text"))
    if bool(new.worth) != bool(new.text):
        with at_field("new-text" if new.worth else "new-worth"):
            raise UserError("Give the new item both its points and its text.")
    _check_worth(asked, "new-worth", new.worth)
    return [*edits, new] if new.text else edits


def rubric_is_touched() -> bool:
    form = request.form
    olds = (name for name in form if name.startswith("was-"))
    is_edited = any(form[old] != form.get(old.removeprefix("was-")) for old in olds)
    return is_edited or any(form.get(name) for name in ("new-text", "new-worth", "remove"))


def _check_worth(asked: Question, field: str, worth: str) -> None:
    if worth:
        with at_field(field):
            rubric.read_worth(asked, worth)


def _changed(field: str) -> str:
    if typed(field) == typed(f"was-{field}"):
        return ""
    if not typed(field):
        with at_field(field):
            raise UserError("An item needs its text and its points. To be rid of it, tick Remove.")
    return typed(field)

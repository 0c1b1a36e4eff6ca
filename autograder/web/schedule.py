"""The instructor's page of the term's schedule and rules, which stand in policy.toml."""

import json
from functools import cache
from zoneinfo import available_timezones

from flask import Blueprint, abort, g, request

from ..errors import UserError, site_wording
from ..gradebook.store.states import OPEN
from ..text import count
from ..workflows.site.policy_fields import STEPS
from ..workflows.site.queueing import queue_release
from ..workflows.site.schedule_form import Entry, ScheduleForm, save
from ..workflows.site.set_policy import Policies
from .listed import Listed, everything_listed
from .pages import Page, act, render, typed
from .site import book, site

routes = Blueprint("schedule", __name__, url_prefix="/schedule")


@routes.route("", methods=["GET", "POST"])
def page() -> Page:
    listed = everything_listed()
    if response := act(save=lambda: _save(listed), release=lambda: _release(listed)):
        return response
    form = _form(listed)
    try:
        loaded = {entry.name: entry.text for entry in form.entries}
    except UserError as error:
        text = site_wording(error)
        return render("refused.html", title="The policy cannot be read", text=text)
    shown = dict(loaded)
    if g.get("error") and request.form.get("action") == "save":
        before = _loaded()
        shown |= {name: text for name, text in _typed(form).items() if text != before.get(name)}
    return render(
        "course/schedule.html",
        policy=form,
        listed=listed,
        shown=shown,
        unchanged={name for name in shown if shown[name] == loaded[name]},
        loaded=json.dumps(loaded),
        zones=_zones(),
    )


def _form(listed: list[Listed]) -> ScheduleForm:
    policies = Policies(book(), site().out, site().course)
    outside = [each.name for each in listed if each.is_outside]
    return ScheduleForm(policies, [each.name for each in listed], outside)


def _save(listed: list[Listed]) -> str:
    was_open = {each.name: each.state == OPEN for each in listed}
    changed = save(_form(listed), _loaded(), _typed(_form(listed)))
    if not changed:
        return "Nothing changed."
    said = [f"Saved {count(changed, 'change')}."]
    for each in everything_listed():
        if (each.state == OPEN) != was_open.get(each.name, False):
            said.append(f"{each.name} is {each.state or 'hidden from students'} now.")
    if any(each.is_published for each in listed):
        said.append("No grade that students see changes until you publish.")
    return " ".join(said)


def _release(listed: list[Listed]) -> str:
    names = [each.name for each in listed if each.wants_release]
    for name in names:
        queue_release(book(), name)
    return f"Releasing {', '.join(names)}." if names else "There is nothing to release."


def _loaded() -> dict[str, str]:
    try:
        return {name: str(text) for name, text in json.loads(request.form["loaded"]).items()}
    except (ValueError, AttributeError):
        abort(400)


def _typed(form: ScheduleForm) -> dict[str, str]:
    return {entry.name: _text(entry) for entry in form.entries if entry.name in request.form}


def _text(entry: Entry) -> str:
    if entry.field.kind != STEPS:
        return typed(entry.name)
    parts = ["".join(each.split()) for each in request.form.getlist(entry.name)]
    steps = zip(parts[::2], parts[1::2], strict=False)
    return " ".join(f"{hours}:{percent}" for hours, percent in steps if hours or percent)


@cache
def _zones() -> list[str]:
    return sorted(available_timezones())

"""The pages of a student's earlier drafts, and of putting other work in the draft's place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timezone
from functools import partial

from flask import Blueprint, abort, url_for
from werkzeug import Response

from ...course.handout.sheet import TEXT
from ...gradebook.grades.attempt_times import in_order
from ...gradebook.site.drafts import Draft
from ...intake.limits import FILE_BYTES
from ...workflows.site.workspace.desk import Desk
from ...workflows.site.workspace.earlier import attempt_version, version, versions
from ...workflows.site.workspace.loading import replace_with_upload
from ...workflows.site.workspace.pages import pages_of
from ...workflows.site.workspace.saving import replace_draft
from ..form_files import chosen_contents
from ..pages import Page, act, render, tell
from ..site import site, user
from .common import desk_of

routes = Blueprint("earlier", __name__, url_prefix="/work/<name>/draft/history")

_KEPT = "What it held before is under Earlier drafts."


@dataclass(frozen=True)
class Difference:
    """A part of the draft as it was and as it is. A cell that is absent is None."""

    title: str
    then: str | None
    now: str | None


def _editable(name: str) -> Desk:
    desk = desk_of(name)
    return desk if desk.sheet.is_editable else abort(404)


def _home(desk: Desk) -> str:
    return url_for("trial.page" if desk.is_trial else "student.assignment", name=desk.name)


def _back(desk: Desk, said: str, left_out: Sequence[str]) -> Response:
    for sentence in (f"{said} {_KEPT}", *left_out[:5]):
        tell(sentence)
    return Response(status=303, headers={"Location": _home(desk)})


@routes.route("", methods=["GET", "POST"])
def history(name: str) -> Page:
    desk = _editable(name)
    own = desk.enrolment
    zone = own.grades.policy.zone if own else timezone.utc
    return act(replace=partial(_replace, desk)) or render(
        "workspace/history.html",
        desk=desk,
        home=_home(desk),
        zone=zone,
        versions=versions(desk),
        attempts=in_order(own.student, zone) if own else [],
        limit=FILE_BYTES,
    )


def _replace(desk: Desk) -> Response:
    if not site().allows("10/minute; 100/day", "replace", user().person):
        abort(429, "That was not taken: you may upload 10 times a minute, and 100 times a day.")
    files = chosen_contents("files")
    with site().turn_to_upload(user().person):
        left_out = replace_with_upload(desk, files)
    return _back(desk, "Your file is now the draft. That does not hand it in.", left_out)


@routes.route("/<int:number>", methods=["GET", "POST"])
def earlier_draft(name: str, number: int) -> Page:
    desk = _editable(name)
    draft = version(desk, number)
    return abort(404) if draft is None else _compare(desk, "An earlier draft", draft, ())


@routes.route("/attempts/<int:attempt>", methods=["GET", "POST"])
def attempt(name: str, attempt: int) -> Page:
    desk = _editable(name)
    draft, left_out = attempt_version(desk, attempt) or abort(404)
    return _compare(desk, "Work that you handed in", draft, left_out)


def _compare(desk: Desk, title: str, draft: Draft, left_out: Sequence[str]) -> Page:
    def restore() -> Response:
        replace_draft(desk, draft)
        return _back(desk, "That is now the draft.", left_out)

    return act(restore=restore) or render(
        "workspace/version.html",
        desk=desk,
        title=title,
        left_out=left_out,
        differences=list(_differences(desk, draft, desk.draft())),
    )


def _differences(desk: Desk, then: Draft, now: Draft) -> Iterator[Difference]:
    old, new = ({c.key: c for c in desk.cells(each) if c.kind != TEXT} for each in (then, now))
    titles = {exercise.name: exercise.title for exercise in desk.spec.exercises}
    for key, cell in (old | new).items():
        title = ", ".join(titles[name] for name in cell.exercises)
        title = cell.question.title if cell.question else title
        title = title or ("A cell of your own" if cell.is_own else "Code that you were given")
        texts = [each[key].source if key in each else None for each in (old, new)]
        if texts[0] != texts[1]:
            yield Difference(title, *texts)
    for question in desk.questions:
        pages = [pages_of(each, question.name) for each in (then, now)]
        if pages[0] != pages[1]:
            names = ("\n".join(p.name + " (turned)" * bool(p.turns) for p in own) for own in pages)
            yield Difference(f"{question.title}: files", *names)

"""Saving a draft, previewing its answers, downloading it and handing it in."""

import io
from typing import Any

from flask import Blueprint, abort, send_file, url_for
from werkzeug import Response

from ...reading.draft_cells import MOST_CELLS
from ...workflows.site.workspace import files
from ...workflows.site.workspace.at_deadline import catch_up_for
from ...workflows.site.workspace.handing_in import Warnings, hand_in_draft
from ...workflows.site.workspace.preview import preview
from ...workflows.site.workspace.saving import CellEdit, save
from ..site import site, user
from .common import desk_of, sent, state_of

routes = Blueprint("draft", __name__, url_prefix="/work/<name>/draft")

_SAVES = "300/minute"
_PREVIEWS = "180/minute"
_HAND_INS = "20/minute; 200/day"


def _limit(rates: str, what: str) -> None:
    if not site().allows(rates, what, user().person):
        abort(429, f"That is too many {what} in a short time. Wait a while, and try again.")


@routes.get("/")
def state(name: str) -> dict[str, Any]:
    return state_of(desk_of(name))


@routes.post("/")
def edit(name: str) -> dict[str, Any]:
    desk = desk_of(name)
    _limit(_SAVES, "saves")
    edits = sent().get("edits")
    if not isinstance(edits, list) or len(edits) > 2 * MOST_CELLS:
        abort(400)
    conflicts = save(desk, list(map(_edit, edits)))
    return {**state_of(desk), "conflicts": conflicts}


def _edit(given: object) -> CellEdit:
    match given:
        case {"key": str(key), "base": str() | None as base, "text": str() | None as text}:
            return CellEdit(key, base, text)
    abort(400)


@routes.post("/preview")
def previewed(name: str) -> dict[str, Any]:
    desk = desk_of(name)
    _limit(_PREVIEWS, "previews")
    match sent():
        case {"question": str(question), "text": str(text)}:
            with site().turn_to_preview(user().person):
                return {"html": preview(desk, question, text)}
    abort(400)


@routes.post("/hand-in")
def hand_in(name: str) -> dict[str, Any]:
    desk = desk_of(name)
    _limit(_HAND_INS, "presses of Hand in")
    body = sent()
    if not isinstance(revision := body.get("revision"), int):
        abort(400)
    with site().turn_to_upload(user().person):
        if desk.enrolment:
            catch_up_for(desk.enrolment.grades, desk.person)
        done = hand_in_draft(desk_of(name), revision, str(body.get("agreed")))
    if isinstance(done, Warnings):
        return {"warnings": done.sentences, "agree": done.token}
    return {"receipt": url_for("student.receipt", name=name, attempt=done)}


@routes.get("/<any(notebook, script):kind>")
def download(name: str, kind: str) -> Response:
    desk = desk_of(name)
    if not desk.sheet.is_editable:
        abort(404)
    cells = desk.cells(desk.draft())
    content = files.script_of(cells) if kind == "script" else files.for_jupyter(name, cells)
    saved_as = f"{name}.py" if kind == "script" else f"{name}.ipynb"
    return send_file(
        io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=saved_as
    )

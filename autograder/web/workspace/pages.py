"""The photographs and PDFs of a draft's written answers."""

from typing import Any

from flask import Blueprint, abort
from werkzeug import Response

from ...errors import UserError
from ...reading.documents import OTHER, TEXT
from ...workflows.site.workspace import arranging
from ...workflows.site.workspace.desk import Desk
from ...workflows.site.workspace.pages import pages_of
from ..downloads import send_document
from ..form_files import chosen_contents
from ..site import site, user
from .common import desk_of, sent, state_of

routes = Blueprint("draft_pages", __name__, url_prefix="/work/<name>/draft/pages/<question>")

# Adding and turning each have the reader decode a file, and store one for good.
_READINGS = "60/minute; 300/day"
_CHANGES = "120/minute; 3000/day"
_STEPS = {"up": -1, "down": 1}


def _desk(name: str, question: str) -> Desk:
    desk = desk_of(name)
    if not desk.setup.question(question):
        abort(404)
    return desk


def _count_a_reading() -> None:
    if not site().allows(_READINGS, "pages read", user().person):
        abort(429, "You may add or turn 60 files a minute, and 300 a day. Wait, and try again.")


@routes.post("")
def add(name: str, question: str) -> dict[str, Any]:
    desk = _desk(name, question)
    files = chosen_contents("file")
    if len(files) != 1:
        raise UserError("Choose one photograph or PDF at a time.")
    _count_a_reading()
    with site().turn_to_upload(user().person):
        arranging.add_page(desk, question, *files[0])
    return state_of(desk)


@routes.post("/<page>")
def change(name: str, question: str, page: str) -> dict[str, Any]:
    """A move may give the `place`, from 0, at which the browser showed the page."""
    desk = _desk(name, question)
    if not site().allows(_CHANGES, "pages changed", user().person):
        abort(429, "That is too many changes in a short time. Wait a while, and try again.")
    match {"place": None} | sent():
        case {"do": "up" | "down" as way, "place": int() | None as place}:
            arranging.move_page(desk, question, page, _STEPS[way], place)
        case {"do": "turn"}:
            _count_a_reading()
            with site().turn_to_upload(user().person):
                arranging.turn_page(desk, question, page)
        case {"do": "remove"}:
            arranging.remove_page(desk, question, page)
        case _:
            abort(400)
    return state_of(desk)


@routes.get("/<page>")
def file(name: str, question: str, page: str) -> Response:
    pages = pages_of(_desk(name, question).draft(), question)
    found = arranging.page_with(pages, page) or abort(404)
    return send_document(found.blob, found.name, OTHER if found.kind == TEXT else found.kind)

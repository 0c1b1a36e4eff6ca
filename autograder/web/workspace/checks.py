"""The workspace's requests to check an exercise or to run a cell, and their replies."""

import threading
from collections.abc import Iterable
from typing import Any

from flask import Blueprint, abort

from ...errors import UserError
from ...workflows.site.workspace import checks
from ...workflows.site.workspace.desk import Desk
from ...workflows.site.workspace.saving import with_unsaved
from ..site import book, site, user
from .check_replies import check_reply, verdicts_reply
from .common import desk_of, sent

routes = Blueprint("checks", __name__, url_prefix="/work/<name>/draft/checks")

WAIT_SECONDS = 0.75
"""How long a request may wait for its check, which then need not be asked for again."""

_A_MINUTE = 40
_AN_HOUR = 900
_LARGEST_NUMBER = 2**62
# The server has 12 threads, and most must stay free for the pages.
_may_wait = threading.Semaphore(5)


def _desk(name: str) -> Desk:
    desk = desk_of(name)
    if not desk.sheet.is_editable:
        raise UserError("This assignment cannot be checked on this page. Upload it to test it.")
    return desk


@routes.get("")
def last(name: str) -> dict[str, Any]:
    desk = desk_of(name)
    if not desk.sheet.is_editable:
        return {"exercises": {}}
    if not _has_left(desk) and site().allows("4/minute", "warm checks", desk.bundle, desk.feedback):
        checks.warm_up(desk)
    return {"exercises": verdicts_reply(checks.last_verdicts(desk))}


@routes.post("")
def ask(name: str) -> dict[str, Any]:
    desk = _desk(name)
    if _has_left(desk):
        raise UserError("You are no longer in this course, so your code is not run. Ask its staff.")
    _count(desk)
    body = sent()
    cells = body.get("cells")
    if not (isinstance(cells, dict) and _are_texts(t for t in cells.values() if t is not None)):
        raise UserError("That request does not hold the draft's cells. Load the page again.")
    match body:
        case {"run": str(key)}:
            number = checks.ask_for_run(desk, with_unsaved(desk, cells), key)
        case {"exercises": list(names)} if _are_texts(names):
            number = checks.ask_for_check(desk, with_unsaved(desk, cells), names)
        case _:
            raise UserError("That request names nothing to check or to run. Load the page again.")
    _wait_for(number)
    return check_reply(checks.progress_of(desk, number), desk.is_trial)


@routes.get("/<int:number>")
def one(name: str, number: int) -> dict[str, Any]:
    if number > _LARGEST_NUMBER or not checks.is_own_check(book(), name, user().person, number):
        abort(404)
    _wait_for(number)
    # On a busy site most requests end here, and must not take the workers' time.
    if queued := checks.still_queued(book(), number):
        return check_reply(queued, is_staff=False)
    desk = _desk(name)
    return check_reply(checks.progress_of(desk, number), desk.is_trial)


def _has_left(desk: Desk) -> bool:
    return bool(desk.enrolment and desk.enrolment.student.has_left)


def _are_texts(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)


def _count(desk: Desk) -> None:
    for most, period, wait in ((_A_MINUTE, "minute", "a moment"), (_AN_HOUR, "hour", "a while")):
        if not site().allows(f"{most}/{period}", "check", desk.person):
            abort(
                429,
                f"You have made {most} checks and runs in the last {period}, which is the limit. "
                f"Wait {wait}, and try again.",
            )


def _wait_for(number: int) -> None:
    if _may_wait.acquire(blocking=False):
        try:
            checks.wait_a_moment(book(), number, WAIT_SECONDS)
        finally:
            _may_wait.release()

"""What the workspace's routes share: whose desk a request is for, and the state of its draft."""

import hmac
from datetime import datetime, timezone
from typing import Any

from flask import abort, request, url_for
from flask_wtf.csrf import generate_csrf

from ...errors import UserError, site_wording
from ...gradebook.grades.sitting import is_writing
from ...gradebook.people.persons import STUDENT
from ...text import warn
from ...workflows.site.workspace.desk import Desk
from ...workflows.site.workspace.pages import pages_of
from ...workflows.site.workspace.places import trial_desk
from ...workflows.site.workspace.saving import why_closed
from ...workflows.site.workspace.standing import has_an_attempt_left, standing
from ..listed import Listed
from ..own_assignment import own_assignment
from ..site import arrived, book, site, user

_NO_HANDOUT = "This assignment has no handout just now. Tell the course's staff."


def desk_of(name: str) -> Desk:
    """Return a student's desk, or a trial for a member of staff."""
    desk = _desk(name)
    # Behind a sign-on proxy a page's token outlasts a change of person, so the page names its own.
    if request.headers.get("X-Draft-Owner") not in (None, _owner(desk)):
        abort(400)
    return desk


def _desk(name: str) -> Desk:
    try:
        if user().role == STUDENT:
            own = own_assignment(name)
            own.require_reading()
            return own.desk or abort(503, _NO_HANDOUT)
        if name not in site().course.folder_names():
            abort(404)
        trial = site().trial(book(), name)
        feedback = Listed(name).policy.feedback
        return trial_desk(book(), trial, user(), feedback, arrived())
    except UserError as error:  # It is about the course's own files, and so not for students.
        if user().role != STUDENT:
            abort(503, site_wording(error))
        warn(f"Error: {error}")
        abort(503, "The course cannot be read just now, so nothing was saved. Tell its staff.")


def sent() -> dict[str, Any]:
    body = request.get_json(silent=True)
    return body if isinstance(body, dict) else abort(400)


def state_of(desk: Desk) -> dict[str, Any]:
    """Describe the draft to a browser."""
    # In this order, a browser may hold text that is newer than its revision, and never older.
    revision = desk.drafts.revision()
    draft = desk.draft()
    found = standing(desk, draft)
    shown = {cell.key for cell in desk.cells(draft) if not cell.is_fixed}
    return {
        "revision": revision,
        "token": generate_csrf(),
        "owner": _owner(desk),
        "cells": {key: text for key, text in draft.items() if key in shown},
        "pages": {each.name: _pages(desk, draft, each.name) for each in desk.questions},
        "may_edit": desk.may_edit,
        "may_save": desk.may_save,
        "may_hand_in": desk.may_edit and has_an_attempt_left(desk),
        "why_closed": why_closed(desk),
        "seconds_left": seconds_left(desk),
        "differs": found.differs,
        "standing": found.sentence,
    }


def seconds_left(desk: Desk) -> float | None:
    """Tell how long a quiz has to run, as of this reply. It is below 0 while saves are taken."""
    own = desk.enrolment
    if not (own and desk.deadline and is_writing(own.grades, own.student, desk.time)):
        return None
    return (desk.deadline - datetime.now(timezone.utc)).total_seconds()


def _owner(desk: Desk) -> str:
    return hmac.new(
        site().key.encode(), f"{desk.person} {desk.name}".encode(), "sha256"
    ).hexdigest()[:24]


def _pages(desk: Desk, draft: dict[str, str], question: str) -> list[dict[str, Any]]:
    base = url_for("draft.state", name=desk.name)
    return [
        {
            "id": page.id,
            "name": page.name,
            "is_picture": page.is_picture,
            "url": f"{base}pages/{question}/{page.id}?version={page.blob[:12]}",
        }
        for page in pages_of(draft, question)
    ]


def page_values(desk: Desk | None) -> dict[str, Any]:
    """Gather what the workspace's template needs."""
    if desk is None:
        return {"desk": None, "cells": [], "state": None}
    state = state_of(desk)
    return {"desk": desk, "cells": desk.cells(state["cells"]), "state": state}

"""An assignment and a grade, in the form in which an LMS takes them."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from ..text import shorten
from .keys import Keys
from .messages import ASSIGNMENT, CLAIM, DEEP_LINKING, TAG, Launch
from .platform import Platform

LINK_TYPE = "ltiResourceLink"

_CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


@dataclass(frozen=True)
class Offer:
    """An assignment that can have a link and a column."""

    name: str
    title: str
    points: float
    opens: datetime | None
    deadline: datetime | None

    @property
    def line_item(self) -> dict[str, Any]:
        return {
            "label": shorten(self.title, 100),
            "scoreMaximum": self.points,
            "resourceId": self.name,
            "tag": TAG,
        }

    @property
    def dates(self) -> dict[str, str]:
        times = {"startDateTime": self.opens, "endDateTime": self.deadline}
        return {key: time.isoformat() for key, time in times.items() if time}


def chosen_links(
    platform: Platform, launch: Launch, offers: Sequence[Offer], launch_url: str, keys: Keys
) -> str:
    """Sign the answer to a launch for choosing, which the browser takes back to the LMS."""
    claims = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_urlsafe(16),
        f"{CLAIM}deployment_id": launch.deployment,
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}version": launch.version,
        f"{DEEP_LINKING}content_items": [_link(offer, launch_url) for offer in offers],
    }
    if launch.return_data is not None:
        claims[f"{DEEP_LINKING}data"] = launch.return_data
    return keys.sign(claims)


def _link(offer: Offer, launch_url: str) -> dict[str, Any]:
    """The link has no closing time, since the LMS would then shut out those with an extension."""
    link = {
        "type": LINK_TYPE,
        "title": shorten(offer.title, 255),
        "url": f"{launch_url}?{urlencode({ASSIGNMENT: offer.name})}",
        "custom": {ASSIGNMENT: offer.name},
        "window": {"targetName": "_blank"},
        "lineItem": offer.line_item if offer.points else None,
        "available": offer.opens and {"startDateTime": offer.opens.isoformat()},
        "submission": offer.deadline and {"endDateTime": offer.deadline.isoformat()},
    }
    return {key: value for key, value in link.items() if value}


@dataclass(frozen=True)
class Score:
    """A student's cell. With no `points`, it is empty."""

    points: float | None = None
    out_of: float | None = None
    handed_in: str = ""  # an ISO time, if they have work and its time is known

    def message(self, subject: str, stamp: datetime, is_new_work: bool) -> dict[str, Any]:
        """Write the request that fills the cell.

        Canvas notes the time of handing in only for new work, and counts that as an attempt.
        """
        message: dict[str, Any] = {
            "userId": subject,
            "timestamp": stamp.isoformat(timespec="milliseconds"),
            "activityProgress": "Initialized",
            "gradingProgress": "NotReady",
            _CANVAS_SUBMISSION: {"new_submission": is_new_work},
        }
        if self.points is not None:
            message |= {"scoreGiven": self.points, "scoreMaximum": self.out_of}
            message |= {"activityProgress": "Completed", "gradingProgress": "FullyGraded"}
        if self.handed_in:
            message["submission"] = {"submittedAt": self.handed_in}
        return message

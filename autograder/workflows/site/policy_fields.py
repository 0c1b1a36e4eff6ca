"""The policy's keys as the fields of a form: each value as text, and back again."""

import math
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from ...errors import UserError
from ...gradebook.grades.late_policy import to_the_end_of_the_day
from ...gradebook.grades.policy_file import time_of
from ...intake.cell_values import parse_time

TIME = "time"
NUMBER = "number"
WHOLE = "whole"
TEXT = "text"
ZONE = "zone"
CHOICE = "choice"
STEPS = "steps"
BONUS = "bonus"

_TRUTHS = {"yes": True, "no": False}


@dataclass(frozen=True)
class Field:
    """One key of the policy, as a form shows it."""

    key: str
    label: str
    kind: str
    unset: str = ""  # what holds where neither its table nor the defaults have the key
    choices: tuple[str, ...] = ()

    def text(self, value: Any, zone: str = "") -> str:
        """Write a value of a valid policy. A time with an offset is shown in `zone`."""
        if value is None:
            return ""
        if self.kind == TIME:
            return _time_text(time_of(self.key, value), zone)
        if self.kind == STEPS:
            steps = sorted((step["after_hours"], step["percent"]) for step in value)
            return " ".join(f"{hours:g}:{percent:g}" for hours, percent in steps) or "0:0"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return ", ".join(value) if isinstance(value, list) else str(value)

    def value(self, text: str) -> object:
        """Read what was typed. The policy's own rules are checked when it is saved."""
        if not text:
            return None
        if self.kind == TIME:
            typed = text.replace("T", " ")
            return to_the_end_of_the_day(parse_time(typed), typed)
        if self.kind in (NUMBER, WHOLE):
            return _number(text, self.kind == WHOLE)
        if self.kind == STEPS:
            return [_step(each) for each in text.split()]
        if self.kind in (CHOICE, BONUS) and text.lower() in _TRUTHS:
            return _TRUTHS[text.lower()]
        return re.findall(r"[^\s,]+", text) if self.kind == BONUS else text


OPENS = Field("opens", "Opens", TIME)
DEADLINE = Field("deadline", "Deadline", TIME)
CLOSES = Field("closes", "Closes", TIME)
WEIGHT = Field("weight", "Weight", NUMBER, "Its points")
TIMEZONE = Field("timezone", "Time zone", ZONE)
PENALTIES = Field("penalties", "Late penalties", STEPS)
GRACE = Field("grace_minutes", "Minutes of grace", NUMBER, "0")
MOST_SLIP_DAYS = Field("max_slip_days", "Most slip days on one assignment", WHOLE, "No limit")
ATTEMPT = Field("attempt", "Attempt that counts", CHOICE, "latest", ("latest", "best"))
MOST_ATTEMPTS = Field("max_attempts", "Most attempts", WHOLE, "No limit")
TEAM_SIZE = Field("team_size", "Most students in a team", WHOLE, "1")
MINUTES = Field("minutes", "Time limit in minutes", NUMBER, "Not timed")
CODE = Field("code", "Code to start, if timed", TEXT, "None")
DROPPABLE = Field("droppable", "May be dropped as a lowest grade", CHOICE, "yes", ("yes", "no"))
IS_BONUS = Field("bonus", "Bonus: yes, or the names of items", BONUS, "no")
SLIP_DAYS = Field("slip_days", "Slip days for each student", WHOLE, "0")
DROP_LOWEST = Field("drop_lowest", "Lowest grades to drop", WHOLE, "0")
BEHIND_BELOW = Field("behind_below", "Flag a student below this percent", NUMBER, "50")


def _time_text(time: datetime, zone: str) -> str:
    local = time.astimezone(ZoneInfo(zone)) if time.tzinfo and zone else time
    is_whole_minute = local.second == (59 if (local.hour, local.minute) == (23, 59) else 0)
    return local.replace(tzinfo=None).isoformat(
        timespec="minutes" if is_whole_minute else "seconds"
    )


def _number(text: str, is_whole: bool = False) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < 1e9 or (is_whole and not number.is_integer()):
        wanted = "a whole number" if is_whole else "a number"
        raise UserError(f"{text!r} is not {wanted} from 0 up. Type one, or leave it empty.")
    return int(number) if number.is_integer() else number


def _step(text: str) -> dict[str, float]:
    hours, _, percent = text.partition(":")
    if not (hours and percent):
        raise UserError("Each step needs both its hours and its percent.")
    return {"after_hours": _number(hours), "percent": _number(percent)}

"""The keys of policy.toml, and the Policy that they give each assignment."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, Field

from ...course.toml_file import TomlTable, key_fault, read_toml
from ...course.toml_lines import Key
from ...text import suggest
from .late_policy import YEARS, Policy, Term, readings, to_the_end_of_the_day

VERSION = 1
END_OF_DAY = time(23, 59, 59)

TIMES = ("opens", "deadline", "closes")

_ZONE = 'timezone = "Europe/London"'
_DEADLINE = "deadline = 2026-03-01 23:59:00"


def time_of(key: str, value: Any) -> datetime:
    """Read one of the TIMES. A date alone opens at its start, and otherwise means its end."""
    if isinstance(value, str):
        kind = date if len(value) <= len("2026-03-01") else datetime
        with suppress(ValueError):
            typed = value
            value = kind.fromisoformat(typed)
            if isinstance(value, datetime):
                value = to_the_end_of_the_day(value, typed)
    if not isinstance(value, date) or value.year not in YEARS:
        raise ValueError(f"'{value}' is not a date and time. Write it as `{_DEADLINE}`.")
    if isinstance(value, datetime):
        return value
    return datetime.combine(value, time.min if key == "opens" else END_OF_DAY)


def _zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        advice = suggest(name, available_timezones(), f"Write it as `{_ZONE}`.")
        raise ValueError(f"{name!r} is not a time zone. {advice}") from None


def _up_to(most: int, value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= most:
        raise ValueError(f"{value!r} must be a number from 0 to {most}, without quotes.")
    return float(value)


class _Penalty(TomlTable):
    after_hours: Annotated[float, BeforeValidator(partial(_up_to, 100_000))]
    percent: Annotated[float, BeforeValidator(partial(_up_to, 100))]


def _rising(penalties: list[_Penalty]) -> list[_Penalty]:
    steps = sorted(penalties, key=lambda step: step.after_hours)
    if any(a.after_hours == b.after_hours or a.percent > b.percent for a, b in pairwise(steps)):
        raise ValueError(
            "each percent is the whole penalty from that hour on. "
            "Give each hour once, and no later hour a smaller percent."
        )
    return steps


def _bonus(value: Any) -> Any:
    if isinstance(value, bool) or (isinstance(value, list) and all(type(v) is str for v in value)):
        return value
    raise ValueError(
        'write `bonus = true` for a whole assignment, or name its bonus items: `bonus = ["proof"]`.'
    )


class _Rules(TomlTable):
    opens: Annotated[datetime | None, BeforeValidator(partial(time_of, "opens"))] = None
    deadline: Annotated[datetime | None, BeforeValidator(partial(time_of, "deadline"))] = None
    closes: Annotated[datetime | None, BeforeValidator(partial(time_of, "closes"))] = None
    timezone: Annotated[str, AfterValidator(_zone)] = ""
    grace_minutes: Annotated[float, BeforeValidator(partial(_up_to, 1_000_000))] = 0
    penalties: Annotated[list[_Penalty], AfterValidator(_rising)] = []
    attempt: Literal["latest", "best"] = "latest"
    weight: Annotated[float | None, BeforeValidator(partial(_up_to, 1_000_000))] = None
    droppable: bool = True
    max_slip_days: Annotated[int | None, Field(ge=0, le=365)] = None
    bonus: Annotated[bool | list[str], BeforeValidator(_bonus)] = False
    feedback: Literal["public", "full"] = "public"
    max_attempts: Annotated[int | None, Field(ge=1, le=1000)] = None
    team_size: Annotated[int, Field(ge=1, le=100)] = 1
    minutes: Annotated[float | None, Field(gt=0, le=100_000)] = None
    code: Annotated[str, Field(max_length=100)] = ""


class _Term(TomlTable):
    drop_lowest: Annotated[int, Field(ge=0)] = 0
    slip_days: Annotated[int, Field(ge=0, le=365)] = 0
    behind_below: Annotated[float, BeforeValidator(partial(_up_to, 100))] = 50.0


class _PolicyFile(TomlTable):
    version: Annotated[int, Field(ge=1)]
    term: _Term = _Term()
    defaults: _Rules = _Rules()
    assignments: dict[str, _Rules] = {}


_BELONG_IN_A_TABLE = {
    key: f"{key} must stand under [defaults] or [assignments.NAME]. Move it."
    for key in _Rules.model_fields
} | {key: f"{key} must stand under [term]. Move it." for key in _Term.model_fields}


def read_policy(
    path: Path,
    names: Sequence[str],
    known: Collection[str] | None,
    items: Collection[str] | None = (),
    graded: Collection[str] = (),
    text: str | None = None,
    is_outside: bool = False,
) -> Policy:
    """Read the rules of the first of `names` that has a table, for an assignment with `items`.

    Each table is checked, and must be in any `known`. A former name's table is refused once that
    name is among the `graded` again. A `text` is read in place of the file. With None
    for `items`, any bonus item is taken.
    """
    advice = f"a time is written as `{_DEADLINE}`"
    file = read_toml(
        path,
        _PolicyFile,
        VERSION,
        only_utf_8=False,
        misplaced=_BELONG_IN_A_TABLE,
        syntax_advice=advice,
        text=text,
    )
    policies = {}
    for assignment, rules in file.assignments.items():
        key = ("assignments", assignment)
        if known is not None and assignment not in known:
            raise key_fault(path, key, f"unknown name {assignment!r}. {suggest(assignment, known)}")
        own = {field: getattr(rules, field) for field in rules.model_fields_set}
        policies[assignment] = _policy(file.defaults.model_copy(update=own), path, key)
    name = next((name for name in names if name in policies), "")
    if name != names[0] and name in graded:
        message = (
            f"this may be for {name}, or for {names[0]}, which was once called so. "
            f"Give {names[0]} a table of its own, even an empty one."
        )
        raise key_fault(path, ("assignments", name), message)
    policy = policies.get(name) or _policy(file.defaults, path, ("defaults",))
    if is_outside:
        policy = _of_outside_scores(file.assignments.get(name, _Rules()))
    for item in policy.bonus_items:
        if items is not None and item not in items:
            message = f"{names[0]} has no exercise or question {item!r}. {suggest(item, items)}"
            table = ("assignments", name) if name else ("defaults",)
            raise key_fault(path, (*table, "bonus"), message)
    return replace(policy, term=Term(**file.term.model_dump()))


def _of_outside_scores(own: _Rules) -> Policy:
    """The defaults were written for homework, so none of them holds for an exam."""
    is_droppable = own.droppable and "droppable" in own.model_fields_set
    return Policy(weight=own.weight, droppable=is_droppable, bonus=own.bonus is True)


def _policy(rules: _Rules, path: Path, key: Key) -> Policy:
    zone = ZoneInfo(rules.timezone) if rules.timezone else timezone.utc
    _check_times(rules, zone, path, key)
    if rules.code.strip() and not rules.minutes and key[0] == "assignments":
        message = (
            f"{key[-1]} has a `code`, which only starts a timed assignment. Give it `minutes`."
        )
        raise key_fault(path, (*key, "code"), message)
    return Policy(
        opens=rules.opens,
        deadline=rules.deadline,
        closes=rules.closes,
        zone=zone,
        grace=timedelta(minutes=rules.grace_minutes),
        steps=tuple((step.after_hours, step.percent) for step in rules.penalties),
        attempt=rules.attempt,
        weight=rules.weight,
        droppable=rules.droppable,
        max_slip_days=0 if rules.minutes else rules.max_slip_days,
        bonus=rules.bonus is True,
        bonus_items=tuple(rules.bonus) if isinstance(rules.bonus, list) else (),
        feedback=rules.feedback,
        max_attempts=rules.max_attempts,
        team_size=rules.team_size,
        minutes=rules.minutes,
        code=rules.code.strip(),
    )


def _check_times(rules: _Rules, zone: tzinfo, path: Path, key: Key) -> None:
    times = {name: given for name in TIMES if (given := getattr(rules, name))}
    for name, given in times.items():
        if not rules.timezone:
            what = "a deadline" if name == "deadline" else f"`{name}`"
            message = f"{what} needs a zone. Add a line such as `{_ZONE}`."
            raise key_fault(path, (*key, name), message)
        if len(readings(given, zone)) > 1:
            message = (
                f"the clocks change at {given} in {zone}. "
                "Add the UTC offset that you mean, such as +01:00, or choose another time."
            )
            raise key_fault(path, (*key, name), message)
    for earlier, later in pairwise(times):
        if readings(times[later], zone) < readings(times[earlier], zone):
            message = (
                f"{key[-1]} has `{later}` at {times[later]}, which is before `{earlier}` at "
                f"{times[earlier]}. Move one of them."
            )
            raise key_fault(path, (*key, later), message)

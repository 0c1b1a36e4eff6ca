"""Brightspace's file names: `<user id>-<folder id> - <name> - <time>`, then a file or folder."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from ..errors import UserError
from .cell_values import is_day_first, time_or_none
from .submission import BRIGHTSPACE, Submission

INDEX = "index.html"

_IDS = re.compile(r"(\d+)-\d+ ?- ")
# A date with its year, and a clock that has lost its colon: Mar 1, 2026 330 PM.
_TIME = re.compile(
    r"(?P<date>.*\d{4}.*?) (?P<hour>\d\d?)(?:[:_.]| ?h ?)?(?P<minute>\d\d)"
    r"(?P<half>\s?[ap]\.? ?m\.?)?(?: ?\(\d+\))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Name:
    user: str
    name: str
    time: str
    file: str


def read_names(paths: Iterable[str]) -> dict[str, tuple[Submission, str]]:
    """Give the attempt and the student's own file name, for each path that is Brightspace's."""
    names = {path: name for path in paths if (name := _split(path))}
    day_first = is_day_first(name.time for name in names.values())
    times: dict[str, datetime | None] = {}
    attempts = defaultdict[str, set[str]](set)
    for name in names.values():
        times[name.time] = time_or_none(name.time, day_first)
        attempts[name.user].add(name.time)
    found = {}
    for path, name in names.items():
        when = times[name.time]
        if when is None and len(attempts[name.user]) > 1:
            raise UserError(
                f"The time in {path.partition('/')[0]!r} cannot be read, so it is not known which "
                "attempt came last. Set your language in Brightspace to English, and download it "
                "again."
            )
        owner = Submission(student=name.user, name=name.name, submitted_at=when, lms=BRIGHTSPACE)
        found[path] = owner, name.file
    return found


def _split(path: str) -> _Name | None:
    """Split a path at its time, since both a person's name and a file's may hold " - "."""
    top, slash, below = path.partition("/")
    if not (ids := _IDS.match(top)):
        return None
    parts = top[ids.end() :].split(" - ")
    clocks = {
        index: f"{match['date']} {match['hour']}:{match['minute']}{match['half'] or ''}"
        for index, part in enumerate(parts)
        if index and (match := _TIME.fullmatch(part.strip()))
    }
    # A group may be called "Lab - Spring 2026 101", which is shaped like a time and is none.
    readable = [index for index, clock in clocks.items() if time_or_none(clock, day_first=True)]
    if (index := next(iter(readable or clocks), None)) is None:
        return None
    name = " - ".join(parts[:index]).strip()
    rest = " - ".join(parts[index + 1 :])
    file = rest + slash + below if rest else below
    if not file and not slash:
        return None
    return _Name(user=ids[1], name=name, time=clocks[index], file=file)

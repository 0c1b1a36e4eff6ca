"""Canvas's file names: `<name>[_LATE]_<user id>_<attachment id>_<file name>`."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median

from .listing import ListedFile
from .submission import CANVAS, CANVAS_ANONYMOUS, Submission

_FILE = r"_(?:(?P<attachment>[1-9]\d{0,19})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})" + _FILE, re.DOTALL)
# The lookahead keeps a date, as in otter's hw1_2026_03_01T15_30.zip, from passing for two ids.
_USER = r"(?P<late>_LATE)?_(?!20\d\d_[01]\d_)(?P<id>[1-9]\d{0,19})"
_NAMED = re.compile(r"(?P<name>[^/]*?)" + _USER + _FILE, re.DOTALL)
_AFTER_NAME = re.compile(_USER + _FILE, re.DOTALL)
_CLASH = r"-(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"


@dataclass(frozen=True)
class Reading:
    """One way to read a file's name. A text entry or a link has no `attachment` id."""

    owner: Submission
    attachment: str
    file: str


def read_names(paths: Iterable[str]) -> dict[str, Reading]:
    """Read those of a download's paths that are named as Canvas names them.

    `team_1_4101_90001_hw.py` is user 4101's if the name is `team_1`, and user 1's if the file is
    `90001_hw.py`. The download's other names decide which.
    """
    choices = {path: found for path in paths if (found := list(_readings(path)))}
    uses = Counter(found[0].attachment for found in choices.values())
    certain: dict[str, Reading] = {}
    for path, (first, *others) in choices.items():
        if not others:
            certain[path] = first
        elif uses[first.attachment] > 1 or not others[0].attachment:
            certain[path] = others[0]  # No two files have one attachment id.
    owners = {reading.owner for reading in certain.values()}
    uploads = [_magnitudes(each) for each in certain.values() if each.attachment]
    usual = [median(column) for column in zip(*uploads, strict=True)]
    return {path: certain.get(path) or _likelier(choices[path], owners, usual) for path in choices}


def _readings(path: str) -> Iterator[Reading]:
    """Yield at most two readings: Canvas leaves a number only at the end of a name."""
    if match := _ANONYMOUS.fullmatch(path):
        yield _reading(match, "", CANVAS_ANONYMOUS)
    elif match := _NAMED.fullmatch(path):
        yield _reading(match, match["name"], CANVAS)
        end = match.end("id")
        if not match["late"] and (shifted := _AFTER_NAME.fullmatch(path, end)):
            yield _reading(shifted, path[:end], CANVAS)


def _reading(match: re.Match[str], name: str, lms: str) -> Reading:
    owner = Submission(student=match["id"], name=name, late=bool(match["late"]), lms=lms)
    return Reading(owner, match["attachment"] or "", match["file"] or match["entry"])


def _magnitudes(reading: Reading) -> tuple[float, float]:
    """Return the logarithms of the user's id and the attachment's. An anonymous code gives 0."""
    user = int(reading.owner.student) if reading.owner.student.isdigit() else 0
    return math.log(user or 1), math.log(int(reading.attachment))


def _likelier(readings: list[Reading], owners: set[Submission], usual: list[float]) -> Reading:
    """Choose the reading with a known owner, or else with ids most like the download's others."""
    if known := [reading for reading in readings if reading.owner in owners]:
        return known[0]
    if usual:
        return min(readings, key=lambda reading: math.dist(_magnitudes(reading), usual))
    # With nothing to compare, a short number before two longer ones is a group's.
    plain, group = readings
    digits = len(plain.owner.student)
    is_group = digits <= 3 and digits < min(len(group.owner.student), len(group.attachment))
    return group if is_group else plain


def without_clash_marks(files: list[ListedFile]) -> list[ListedFile]:
    """Undo Canvas's renaming of one student's files, where it would hide them.

    A second upload of helpers.py becomes helpers-1.py, which no import finds, and one of hw.tar.gz
    may become hw.tar-1.gz. From the eighth upload, a UUID stands for the number.
    """
    inside_type = rf"(\.tar|\.py|\.ipynb){_CLASH}(\.gz|\.txt|\.json)\Z"
    files = [entry.at(re.sub(inside_type, r"\1\2", entry.path, flags=re.I)) for entry in files]
    if sum(entry.is_code or entry.is_archive for entry in files) < 2:
        return files
    module = rf"\A(\w+){_CLASH}(\.py(?:\.txt)?)\Z"
    plain = [re.sub(module, r"\1\2", entry.path, flags=re.I) for entry in files]
    uses = Counter(plain)
    return [e.at(path) if uses[path] == 1 else e for e, path in zip(files, plain, strict=True)]

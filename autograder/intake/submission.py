"""Who handed in what."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from ..bundle import Work

CANVAS = "Canvas"
MOODLE = "Moodle"
BRIGHTSPACE = "Brightspace"
# Anonymous grading gives each student a code that is not their Canvas id.
CANVAS_ANONYMOUS = "Canvas anonymous"
EMAIL = "email"
SINGLE = "single submission"


@dataclass(frozen=True)
class Submission:
    """One student's one attempt."""

    student: str
    name: str = ""
    email: str = ""
    submitted_at: datetime | None = None  # naive when the source gives no zone
    late: bool | None = None  # the LMS's own word
    origin: str = ""
    lms: str = ""  # set when `student` is a number that only that LMS knows
    team: str = ""  # equal for the members of a group who handed in one work together
    # Reads the work, for as long as its download is open.
    load: Callable[..., Work] = field(default=lambda **_: Work({}), repr=False, compare=False)


@dataclass(frozen=True)
class Download:
    """Submissions by student, oldest attempt first, and each file that is nobody's, with why."""

    kind: str
    submissions: list[Submission]
    ignored: list[str]
    notices: tuple[str, ...] = ()  # any doubt about how it was read

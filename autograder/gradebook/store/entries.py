"""What people enter by hand. Each kind has a table whose columns are the fields of its record."""

from dataclasses import dataclass, field
from typing import ClassVar

FINAL = "final"
"""The item that stands for the whole grade."""

EXCUSED = "EX"
"""How an excusal is typed and shown."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One value that was entered. It is part of a change, which gives it these two fields."""

    TABLE: ClassVar[str]

    change: int = field(default=0, compare=False)
    author: str = field(default="", compare=False)


@dataclass(frozen=True, kw_only=True)
class OwnEntry(Entry):
    """An entry for whoever has `identity`, which may be a team's."""

    identity: int


@dataclass(frozen=True, kw_only=True)
class GivenMark(OwnEntry):
    """Points, items of a rubric or an excusal, and a comment. It may be a comment alone."""

    TABLE = "marks"

    item: str  # a question, an exercise or FINAL
    attempt: int | None = None  # the work that it was given for
    points: float | None = None  # these count in place of any ticks
    ticks: str | None = None  # the ids of the rubric's items, with spaces between them
    excused: bool = False
    comment: str = ""
    out_of: float | None = None  # what the item was worth then
    tests_gave: float | None = None  # the score that an exercise's points were set against
    before_regrade: float | None = None  # set where the answer to a request changed the points
    alone: bool = False  # whether it is one member's, and holds whatever their team is given

    @property
    def has_value(self) -> bool:
        return self.excused or self.points is not None or self.ticks is not None

    @property
    def is_the_students(self) -> bool:
        """Tell whether it holds whichever attempt counts."""
        return self.item == FINAL or self.excused or self.attempt is None


@dataclass(frozen=True, kw_only=True)
class Extension(OwnEntry):
    TABLE = "extensions"

    until: str  # an ISO time, or a length such as 2d
    comment: str = ""
    alone: bool = False  # whether the student's team mates are left out


@dataclass(frozen=True, kw_only=True)
class QuizStart(OwnEntry):
    """When a student started a timed assignment. Each member of a team has one."""

    TABLE = "quiz_starts"

    time: str


@dataclass(frozen=True, kw_only=True)
class ExtraMinutes(OwnEntry):
    """More time in one timed assignment, on top of any that was given before."""

    TABLE = "extra_minutes"

    minutes: float
    given_at: str


@dataclass(frozen=True, kw_only=True)
class ReceivedTime(OwnEntry):
    """When one attempt was handed in."""

    TABLE = "received_times"

    attempt: int | None
    time: str  # "" if it counts as on time, whatever the LMS says
    comment: str = ""


@dataclass(frozen=True, kw_only=True)
class Choice(OwnEntry):
    """The attempt that counts, until work arrives that is newer than `newest`."""

    TABLE = "choices"

    attempt: int
    newest: int


@dataclass(frozen=True, kw_only=True)
class VariantChoice(OwnEntry):
    """The variant of a student or a team, in place of any that they were given."""

    TABLE = "variant_choices"

    variant: int


@dataclass(frozen=True, kw_only=True)
class Seat(OwnEntry):
    """Puts a student into a formed team, or into none."""

    TABLE = "seats"

    team: int | None
    by_staff: bool = False  # if so, the student cannot leave that team


@dataclass(frozen=True, kw_only=True)
class Drop(OwnEntry):
    """Leaves a row out of the grades, until work arrives that is newer than `newest`."""

    TABLE = "drops"

    newest: int | None
    comment: str = ""


@dataclass(frozen=True, kw_only=True)
class LineNote(OwnEntry):
    """Replaces its author's comment on a line of code. A blank one removes that."""

    TABLE = "line_comments"

    attempt: int
    file: str
    cell: int | None
    line: int
    code: str
    comment: str


@dataclass(frozen=True, kw_only=True)
class RegradeMessage(OwnEntry):
    """A student's request to have an item looked at again, or the answer to it."""

    TABLE = "regrade_messages"

    item: str
    is_answer: bool
    text: str


@dataclass(frozen=True, kw_only=True)
class RubricEdit(Entry):
    """Sets an item's points or its text, or removes it. One that sets both may add the item."""

    TABLE = "rubric_edits"

    question: str
    item: str
    points: float | None = None
    text: str | None = None
    removed: bool = False


@dataclass(frozen=True, kw_only=True)
class StateChange(Entry):
    """Changes what students may do on the site."""

    TABLE = "states"

    state: str
    despite: str = ""  # for an opening, the closing time that had passed and that it overrides


@dataclass(frozen=True, kw_only=True)
class Note(Entry):
    """Tells of a change that was made in a file of the course."""

    TABLE = "notes"

    text: str


OWN_KINDS = (
    GivenMark,
    Extension,
    QuizStart,
    ExtraMinutes,
    ReceivedTime,
    Choice,
    VariantChoice,
    Seat,
    Drop,
    LineNote,
    RegradeMessage,
)
ATTEMPT_KINDS = (GivenMark, ReceivedTime, Choice, LineNote)
KINDS = (*OWN_KINDS, RubricEdit, StateChange, Note)

"""The one record of a graded submission, behind the terminal, gradebook, pages and exports."""

from dataclasses import dataclass, is_dataclass, replace
from enum import Enum
from typing import Any

from .errors import UserError
from .spec import Spec

RESULT_VERSION = 1
# Keys that are stored only where they have a value.
_OPTIONAL = {
    "credit",
    "picture",
    "regained",
    "borrowed",
    "noticed",
    "example",
    "behaviour",
    "outputs",
    "fits",
    "unchecked",
    "shown",
}


class _Word(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


class Outcome(_Word):
    """How one test ended."""

    PASSED = "passed"
    FAILED = "failed"
    NOT_ATTEMPTED = "not_attempted"
    ERROR = "error"
    TIME_LIMIT = "time_limit"
    MEMORY_LIMIT = "memory_limit"
    GRADER_FAULT = "grader_fault"


class Status(_Word):
    """What became of a submission. Only GRADED means that the score was earned."""

    GRADED = "graded"
    EMPTY = "empty"
    CORRUPT = "corrupt"
    WRONG_ASSIGNMENT = "wrong_assignment"
    REFUSED = "refused"
    MISSING = "missing"
    GRADER_FAULT = "grader_fault"
    PENDING = "pending"


@dataclass(frozen=True)
class Location:
    """A line of the student's own code. Cells and lines count from 1; a script has no cell."""

    file: str
    cell: int | None
    line: int
    text: str

    def __str__(self) -> str:
        cell = f", cell {self.cell}" if self.cell else ""
        return f"{self.file}{cell}, line {self.line}"


@dataclass(frozen=True)
class Rate:
    """A convergence curve. At each size, right code lands in `low`..`high`, around `expected`.

    All numbers are finite. The slope and its interval are None when the curve has no logarithm.
    """

    sizes: list[float]
    observed: list[float]
    expected: list[float]
    low: list[float]
    high: list[float]
    exponent: float
    slope: float | None
    slope_low: float | None
    slope_high: float | None
    x_label: str = "n"
    y_label: str = "mean"
    line: str = "expected, with its band"  # what the legend calls `expected`


@dataclass(frozen=True)
class Detail:
    """The part of a failure that can give a hidden test away, as bounded plain text."""

    called: str = ""
    returned: str = ""
    expected: str = ""
    message: str = ""
    output: str = ""


@dataclass(frozen=True)
class TestResult:
    """The outcome of one test."""

    __test__ = False

    id: str
    label: str
    hidden: bool
    points: float
    outcome: Outcome
    reason: str = ""  # holds no input, expected value or text from the student's code
    detail: Detail | None = None
    location: Location | None = None
    rate: Rate | None = None
    credit: float = 0.0  # the share of its points that it earns though it did not pass
    picture: str = ""  # the figure that a plot drew, as a PNG in base64

    @property
    def score(self) -> float:
        if self.outcome is Outcome.PASSED:
            return self.points
        return round(self.points * self.credit, 6) if self.outcome is Outcome.FAILED else 0.0


@dataclass(frozen=True)
class Suspect:
    """A line whose change makes an answer pass every test."""

    location: Location
    edit: str  # the line as changed, which is for staff alone
    # Where else the slip may be: a change there passes too, or the edit involves that line.
    others: tuple[Location, ...] = ()


@dataclass(frozen=True)
class ExerciseResult:
    """The outcome of one exercise."""

    name: str
    title: str
    points: float
    tests: tuple[TestResult, ...] = ()
    mistake: str = ""  # the name of the known mistake that it matches
    diagnosis: str = ""  # the cause of its failure
    regained: float = 0.0  # what a second grading earned beyond its tests' points
    borrowed: tuple[str, ...] = ()  # the exercises whose model answers that second grading used
    noticed: tuple[str, ...] = ()  # facts of its runs that may not be the cause
    example: Detail | None = None  # a failure on a fresh input
    behaviour: str = ""  # equal for wrong answers that did the same on every test
    suspect: Suspect | None = None
    fits: tuple[int, ...] = ()  # the other variants for which a wrong answer is right
    unchecked: str = ""  # in a practice check, a sentence on what the grading does beyond it

    @property
    def score(self) -> float:
        return round(sum(test.score for test in self.tests) + self.regained, 6)

    @property
    def likely_cause(self) -> str:
        """The diagnosis as a student reads it. A match shows only behaviour, and so says that."""
        if self.mistake and self.diagnosis:
            return f"On the tests, your answer behaves as if it had this mistake: {self.diagnosis}"
        return self.diagnosis

    @property
    def outcome(self) -> Outcome:
        """A fault if any test had one; else that of the first test that did not pass."""
        outcomes = [test.outcome for test in self.tests] or [Outcome.NOT_ATTEMPTED]
        if Outcome.GRADER_FAULT in outcomes:
            return Outcome.GRADER_FAULT
        return next((o for o in outcomes if o is not Outcome.PASSED), Outcome.PASSED)


@dataclass(frozen=True)
class Output:
    """What the code of a written answer printed and drew, for its marker. Pictures are as above."""

    question: str
    text: str
    pictures: tuple[str, ...]


@dataclass(frozen=True)
class Shown:
    """What one cell of a notebook printed and drew. Pictures are as above."""

    text: str = ""  # ends with the value of its last expression, if that has one
    pictures: tuple[str, ...] = ()
    error: str = ""  # why it stopped early, if it did
    location: Location | None = None  # the student's own line at which it stopped


@dataclass(frozen=True)
class Result:
    """A submission's grade, in the staff view. The same work and tests give an equal Result."""

    assignment: str
    status: Status
    exercises: tuple[ExerciseResult, ...]
    reason: str = ""  # explains a status other than GRADED
    file: str = ""  # the one that was graded; for several notebooks, a list for people to read
    notes: tuple[str, ...] = ()  # tell the student of accidents that cost nothing
    flags: tuple[str, ...] = ()  # ask staff to take a look
    isolation: str = ""
    outputs: tuple[Output, ...] = ()
    shown: Shown | None = None  # for a Work that `shows_cell`

    @property
    def score(self) -> float | None:
        """The autograded sum; None while pending or after a grader fault, and never a false 0."""
        if self.status in (Status.GRADER_FAULT, Status.PENDING):
            return None
        return round(sum(exercise.score for exercise in self.exercises), 6)

    @property
    def max_score(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises), 6)

    @classmethod
    def ungraded(cls, spec: Spec, status: Status, reason: str) -> "Result":
        """The row of a submission on which no test ran."""
        exercises = tuple(ExerciseResult(e.name, e.title, e.points) for e in spec.exercises)
        return cls(assignment=spec.name, status=status, exercises=exercises, reason=reason)

    def for_student(self, show_hidden: bool = False) -> "Result":
        """The student view: nothing that is for staff, and no detail of hidden tests."""

        def withhold(test: TestResult) -> TestResult:
            secret = (test.hidden and not show_hidden) or test.outcome is Outcome.GRADER_FAULT
            return replace(test, detail=None, picture="") if secret else test

        exercises = (
            replace(
                e,
                tests=tuple(map(withhold, e.tests)),
                suspect=e.suspect and replace(e.suspect, edit=""),
                fits=(),
            )
            for e in self.exercises
        )
        return replace(self, exercises=tuple(exercises), flags=(), outputs=())

    def to_dict(self) -> dict[str, Any]:
        """The stored form, ready for `json.dumps`."""
        return {"version": RESULT_VERSION, **_as_data(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Result":
        fields = dict(data)
        if fields.pop("version") > RESULT_VERSION:
            raise UserError("This result was stored by a newer ltgrade. Upgrade ltgrade.")
        fields["status"] = Status(data["status"])
        fields["notes"] = tuple(data["notes"])
        fields["flags"] = tuple(data["flags"])
        fields["exercises"] = tuple(map(_exercise, data["exercises"]))
        fields["outputs"] = tuple(
            Output(**{**each, "pictures": tuple(each["pictures"])})
            for each in data.get("outputs", ())
        )
        if shown := data.get("shown"):
            fields["shown"] = _shown(shown)
        return cls(**fields)


def _as_data(value: Any) -> Any:
    """Do what `asdict` does without its copying, which was most of what storing a result cost."""
    if type(value) is tuple:
        return tuple(map(_as_data, value))
    if not is_dataclass(value):
        return value
    fields = vars(value).items()
    return {key: _as_data(each) for key, each in fields if each or key not in _OPTIONAL}


def _shown(data: dict[str, Any]) -> Shown:
    location = data["location"] and Location(**data["location"])
    return Shown(**{**data, "pictures": tuple(data["pictures"]), "location": location})


def _exercise(data: dict[str, Any]) -> ExerciseResult:
    lists = ("borrowed", "noticed", "fits")
    fields = {**data, **{key: tuple(data.get(key, ())) for key in lists}}
    fields["tests"] = tuple(map(_test, data["tests"]))
    if example := data.get("example"):
        fields["example"] = Detail(**example)
    if suspect := data.get("suspect"):
        first, *others = (Location(**each) for each in (suspect["location"], *suspect["others"]))
        fields["suspect"] = Suspect(first, suspect["edit"], tuple(others))
    return ExerciseResult(**fields)


def _test(data: dict[str, Any]) -> TestResult:
    fields = {**data, "outcome": Outcome(data["outcome"])}
    for key, record in (("detail", Detail), ("location", Location), ("rate", Rate)):
        fields[key] = data[key] and record(**data[key])
    return TestResult(**fields)

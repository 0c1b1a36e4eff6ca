"""What the loader makes of a submission: plain data, which crosses from the sandbox as it is."""

from collections.abc import Callable, Container
from typing import Any, TypedDict

from ...bundle import Work
from ...result import Status
from ...spec import FUNCTION, PLOT, VARIABLE, Spec

QUICK, IMPORTED, SCRIPT = PASSES = ("quick", "imported", "script")
"""The ways to run a file: only an answer's definitions; all but the main guard; or all of it."""
MAIN = "__main__"


class Wanted(TypedDict):
    """An answer to look for: its fields are as in an Exercise.

    One that is `borrowed` is replaced by the model's, so its code counts against no other.
    """

    kind: str
    methods: list[str]
    forbid: list[str]
    borrowed: bool


def wanted(
    spec: Spec, entries: dict[str, str] | None = None, borrowed: Container[str] = ()
) -> dict[str, Wanted]:
    """The answers by name, or else the `entries` of a Work. A variable's entry is a function."""
    answers = {
        e.name: Wanted(
            kind=FUNCTION if e.kind == PLOT or (entries and e.kind == VARIABLE) else e.kind,
            methods=[] if entries else list(e.methods),
            forbid=list(e.forbid),
            borrowed=e.name in borrowed,
        )
        for e in spec.exercises
    }
    return {entries[n]: answers[n] for n in answers if n in entries} if entries else answers


class Step(TypedDict):
    """A top-level statement, as the child runs it."""

    module: str
    file: str
    cell: int | None  # A script has none.
    line: int
    source: str
    guarded: bool  # It stands under `if __name__ == "__main__":`.
    binds: list[str]
    imports: list[str]
    unused: list[str]  # as in Names
    needed: bool  # An answer names it.
    plain: bool  # It is an import, a definition or a constant.
    head: str  # as in a Statement
    error: tuple[int, str] | None  # the line and Python's message, if it does not compile


class AnswerPlan(TypedDict):
    """What reading tells of one answer. A step is given by its place in the plan."""

    quick: list[int]  # the steps of its quick pass; none if it gets no such pass
    reads_guard: bool  # It names something that the main guard sets.
    patches: bool  # It assigns to a part of something that is imported, as in `np.float = float`.
    attempted: bool
    missing: str  # tells the student why there is nothing to run, where that is so
    forbidden: tuple[str, dict[str, Any]] | None  # what it must not use, and that line's Location
    reached: list[int]  # the steps that it may run
    parameters: list[str]  # the names of a function's own
    fixed_seed: dict[str, Any] | None  # the Location of a line that seeds with a number


class Plan(TypedDict):
    """A submission, ready to run. The first five fields are as in a Result."""

    status: str
    reason: str
    file: str
    notes: list[str]
    flags: list[str]
    warnings: list[str]  # for the student's own check alone
    steps: list[Step]
    # For the main module and each helper, the names to keep usable and their attributes.
    modules: dict[str, dict[str, list[str]]]
    answers: dict[str, AnswerPlan]


def blank_plan(status: Status, reason: str) -> Plan:
    """Return a plan with no file and nothing to run."""
    return Plan(
        status=status.value,
        reason=reason,
        file="",
        notes=[],
        flags=[],
        warnings=[],
        steps=[],
        modules={},
        answers={},
    )


def plan_part(
    make_plan: Callable[..., Plan], work: Work, spec: Spec, part: Spec, names: dict[str, Wanted]
) -> Plan:
    """Plan one of an assignment's notebooks. The file that `work` names may be another one's."""
    plan = make_plan(work.files, part.name, names, work.main)
    if work.main and not plan["file"] and len(spec.parts) > 1:
        return make_plan(work.files, part.name, names, None)
    return plan


class Load(TypedDict):
    """What one child is to run."""

    steps: list[tuple[int, Step]]  # each with its place in the plan
    dropped: list[int]  # those to leave out
    kept: dict[str, dict[str, list[str]]]  # as a Plan's `modules`
    answers: list[str]
    classes: list[str]  # the answers whose instances stay behind handles
    plots: list[str]  # the answers whose figures are their results
    seconds: float  # the budget of one statement
    parameters: list[str]  # lines that set the variant's values, for a file that has lost its cell
    script: bool  # It ends at `exit()`, as it does in Python.
    watched: list[int]  # the functions of which the child tells whether they are entered
    apart: list[list[int]]  # each answer's steps, where each is to have a module of its own


class CellLoad(TypedDict):
    """What a child is to run in order to show one cell."""

    above: Load  # Its `seconds` are those of a statement that is not needed.
    above_seconds: float  # the budget of all those statements together
    steps: list[tuple[int, Step]]  # the cell's own
    has_value: bool  # The last of them is an expression, whose value is shown.
    seconds: float  # the cell's budget
    characters: int  # how much of its printed text is shown
    pictures: int  # how many of its figures are

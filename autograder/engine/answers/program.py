"""The statements that one pass runs: loading them into a child, and telling what was skipped."""

import copy
import json
import posixpath
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from typing import Any

from ...files import Files
from ...result import Location, Outcome
from ...spec import CLASS, FUNCTION, PLOT, VARIABLE, Exercise
from ...variants import Values, assignments
from ..checks.failure import Failure
from ..confinement import quota
from ..sandbox.connection import CallFailed, Connection, Entered
from ..source.plan import MAIN, QUICK, SCRIPT, Load, Plan, Step
from .idle_code import IdleCode

_LEAST_SECONDS = 5.0
# In statements' budgets: what one load may take, and what may go on loads that are done again.
_ONE_LOAD = 12
_ALL_REPLAYS = 15
_MOST_REPLAYS = 40
_TOO_SLOW = "It ran out of time."
_ENDINGS = {
    "OutOfTime": _TOO_SLOW,
    "Deadline": _TOO_SLOW,
    "Exited": "It ended the process.",
    quota.FULL: f"It {quota.EXCEEDED}.",
}


@dataclass
class Dropped:
    """A submission's statements that overran or ended their child, and what finding them cost."""

    why: dict[int, str] = field(default_factory=dict)
    seconds: float = 0.0
    replays: int = 0


class Program:
    """What the pass `mode` runs for some exercises. `entries` names the answer of each.

    The code may read `files`, whose paths are as in the submission, and has its variant's `values`.
    In a quick pass, answers that are `apart` each get a module of their own. A faithful pass that
    `spares` leaves out the libraries of idle code.
    """

    def __init__(
        self,
        plan: Plan,
        mode: str,
        entries: dict[Exercise, str],
        dropped: Dropped,
        files: Files,
        values: Values,
        apart: bool = False,
        spares: bool = False,
    ) -> None:
        self._apart = apart
        self._values = values
        self._plan = plan
        self.entries = entries
        self._dropped = dropped
        self._files = files
        self._seconds = max(_LEAST_SECONDS, *(e.cpu_seconds for e in entries))
        self.memory_mb = min(e.memory_mb for e in entries)
        if mode == QUICK:
            chosen = {i for name in self.entries.values() for i in plan["answers"][name]["quick"]}
        else:
            guards = MAIN if mode == SCRIPT else None
            chosen = {
                i for i, s in enumerate(plan["steps"]) if not s["guarded"] or s["module"] == guards
            }
        steps = {index: plan["steps"][index] for index in sorted(chosen)}
        may_spare = spares and mode != QUICK
        self._idle = IdleCode.of(steps, entries.values()) if may_spare else IdleCode()
        steps = {index: step for index, step in steps.items() if index not in self._idle.imports}
        self._steps = self._idle.without_their_imports(steps)
        self._mode = mode
        reached = {i for name in entries.values() for i in plan["answers"][name]["reached"]}
        named = reached - self._idle.functions  # An answer reaches all of a helper module.
        others = (i for i in steps if mode != QUICK and i not in named)
        self._watched = [index for index in others if steps[index]["head"]]
        self._entered = Entered()
        self._is_edited = False
        self.imports = [name for step in self._steps.values() for name in step["imports"]]
        self.imports += ["matplotlib" for exercise in entries if exercise.kind == PLOT]
        self._found: dict[Exercise, bool] = {}
        self._skipped: dict[int, CallFailed] = {}

    def load(
        self, connect: Callable[[], Connection], borrow: Callable[[], dict[str, Any]] = dict
    ) -> Connection:
        """A child that has run the statements. `borrow` gives what stands in for some answers.

        How far a statement gets before it overruns depends on the machine. So after an overrun,
        as after a crash, a new child runs the file without that statement.
        """
        dropped = self._dropped
        while dropped.replays < _MOST_REPLAYS and dropped.seconds < _ALL_REPLAYS * self._seconds:
            borrowed = borrow()
            connection = connect()
            connection.entered = self._entered
            try:
                connection.give(self._files, posixpath.dirname(self._plan["file"]))
                self._run(connection, borrowed)
                overran = [i for i, error in self._skipped.items() if error.kind == "OutOfTime"]
                if not overran:
                    connection.renew_memory()
                    return connection
                dropped.why.update(dict.fromkeys(overran, _TOO_SLOW))
            except CallFailed as error:
                if connection.step in self._steps:
                    dropped.why[connection.step] = _ENDINGS.get(error.kind, "It crashed Python.")
            connection.close()
            if self._is_edited:
                break
            dropped.replays += 1
            dropped.seconds += connection.seconds_used
        reason = "The top-level code of your file does not finish. Remove the experiments from it."
        raise Failure(reason, outcome=Outcome.TIME_LIMIT)

    def edited(
        self, sources: dict[int, str], seconds: float, only: Container[int] | None = None
    ) -> "Program":
        """This program, or `only` some steps of it, with other `sources` for some.

        It fails to load if a statement takes longer than `seconds`.
        """
        program = copy.copy(self)
        program._steps = {
            index: {**step, "source": sources[index]} if index in sources else step
            for index, step in self._steps.items()
            if only is None or index in only
        }
        program._dropped = Dropped(dict(self._dropped.why))
        program._seconds = min(seconds, self._seconds)
        program._watched = [index for index in self._watched if index not in sources]
        program._is_edited = True
        return program

    def reload(self, connection: Connection) -> bool:
        """Run the statements in a child that has run others, and tell whether that went well."""
        try:
            self._run(connection, {})
        except CallFailed:
            return False
        return all(error.kind != "OutOfTime" for error in self._skipped.values())

    def _run(self, connection: Connection, borrowed: dict[str, Any]) -> None:
        modules = self._plan["modules"]
        answers = self._plan["answers"]
        load = Load(
            steps=list(self._steps.items()),
            dropped=list(self._dropped.why),
            kept=modules if self._mode != QUICK else {MAIN: modules[MAIN]},
            answers=list(self.entries.values()),
            classes=[entry for e, entry in self.entries.items() if e.kind == CLASS],
            plots=[entry for e, entry in self.entries.items() if e.kind == PLOT],
            seconds=self._seconds,
            parameters=assignments(self._values),
            script=self._mode == SCRIPT,
            watched=self._watched,
            apart=[answers[name]["quick"] for name in self.entries.values() if self._apart],
        )
        match connection.load(json.dumps(load), _ONE_LOAD * self._seconds, borrowed):
            case [list(found), dict(skipped)] if len(found) == len(self.entries):
                # Of each answer, the child says whether it can be called and whether it is set.
                self._found = {
                    e: each == [True, True] or (self.is_value(e) and each == [False, True])
                    for e, each in zip(self.entries, found, strict=True)
                }
                errors = {i: skipped[i] for i in self._steps if i in skipped}
                self._skipped = {i: CallFailed.from_reply(error) for i, error in errors.items()}
            case _:
                raise CallFailed("Garbled")

    @property
    def is_quick(self) -> bool:
        return self._mode == QUICK

    def functions_entered(self) -> list[Step]:
        """List the functions that its children have entered, or may have without telling.

        One whose definition failed counts too, since a note gives its line.
        """
        silent = set(self._watched) - self._entered.steps - self._skipped.keys()
        unused = set() if self._entered.unanswered else silent
        return [step for index, step in self._steps.items() if step["head"] and index not in unused]

    @property
    def has_run_idle_code(self) -> bool:
        """Whether a function that nothing names was called all the same, with its imports gone."""
        return not self._idle.functions.isdisjoint(self._entered.steps)

    @property
    def has_skipped(self) -> bool:
        return bool(self._skipped)

    @property
    def exited(self) -> bool:
        """Whether a statement called `exit()`, where Python would have stopped."""
        return any(error.kind == "SystemExit" for error in self._skipped.values())

    def has(self, exercise: Exercise) -> bool:
        """Whether the answer was there once the statements had run."""
        return self._found.get(exercise, False)

    def is_value(self, exercise: Exercise) -> bool:
        """Whether the answer is a variable. A named mistake for one is a function."""
        return exercise.kind == VARIABLE and self.entries[exercise] == exercise.name

    def require(self, exercise: Exercise) -> None:
        """Raise the Failure of an answer that is forbidden, or is not there once it is loaded."""
        entry = self.entries[exercise]
        if forbidden := self._plan["answers"][entry]["forbidden"]:
            name, place = forbidden
            reason = f"Your answer uses `{name}`, which this exercise does not allow."
            raise Failure(reason, location=Location(**place))
        if self._found[exercise]:
            return
        if missing := self._plan["answers"][entry]["missing"]:
            raise Failure(missing, outcome=Outcome.NOT_ATTEMPTED)
        if self.is_value(exercise):
            reason = f"Not attempted: {entry} has no value yet."
            raise self.why_undefined(entry) or Failure(reason, outcome=Outcome.NOT_ATTEMPTED)
        kind = CLASS if exercise.kind == CLASS else FUNCTION
        reason = (
            f"{exercise.name} is not a {kind} once your code has run. "
            "Is the name given to something else?"
        )
        raise self.why_undefined(entry) or Failure(reason, outcome=Outcome.ERROR)

    def why_undefined(self, name: str) -> Failure | None:
        """The Failure that points at the statement whose loss left `name` undefined, if one did."""
        index = self._root_cause(name) if name else None
        if index is None:
            return None
        step = self._steps[index]
        location = self._where(index)
        if step["error"]:
            reason = f"Syntax error: {step['error'][1]}.".replace("?.", "?")
        else:
            reason = (
                f"{name} could not be defined, because {location} was skipped. {self._why(index)}"
            )
        ending = self._skipped[index].kind if index in self._skipped else ""
        return Failure(reason, outcome=Outcome.ERROR, location=location, ending=ending)

    def _root_cause(self, name: str) -> int | None:
        """Follow a missing name to the step that was to bind it, and that one's missing name."""
        cause = None
        binders = self._lost_binders()
        while name in binders:
            cause = binders.pop(name)
            name = self._skipped[cause].missing if cause in self._skipped else ""
        return cause

    def _lost_binders(self) -> dict[str, int]:
        """By name, the last step that was to bind it and failed. A helper's steps come last."""
        return {
            name: index
            for index, step in self._steps.items()
            if step["error"] or index in self._skipped or index in self._dropped.why
            for name in step["binds"]
        }

    def notes(self) -> Iterator[str]:
        """A sentence for each skipped statement, but for those that only follow from another.

        No test had sent anything when the statements ran, so their messages give nothing away.
        """
        binders = self._lost_binders()
        for index in self._steps:
            error = self._skipped.get(index)
            is_cause = error and binders.get(error.missing, index) == index
            if index in self._dropped.why or (
                is_cause and error and error.kind != "NotImplementedError"
            ):
                yield f"{self._where(index)} was skipped. {self._why(index)}"

    def dropped(self) -> list[Location | None]:
        """Where the statements stand that were left out because they did not finish."""
        return [self._where(index) for index in sorted(self._dropped.why) if index in self._steps]

    def _why(self, index: int) -> str:
        return self._dropped.why.get(index) or self._skipped[index].message

    def _where(self, index: int) -> Location | None:
        return self.locate(error_place(index, self._steps[index]))

    def locate(self, place: tuple[int, int] | None) -> Location | None:
        return locate(self._steps, place)


def error_place(index: int, step: Step) -> tuple[int, int]:
    """The step, with the line of its syntax error or else its first."""
    if step["error"]:
        return index, step["error"][0] - step["line"] + 1
    # A block under the main guard keeps its indent, below a line that the student did not write.
    return index, 2 if step["guarded"] and step["source"].startswith("if True:\n") else 1


def locate(steps: dict[int, Step], place: tuple[int, int] | None) -> Location | None:
    """A line that the child names, quoted from the submission rather than from the child."""
    index, line = place or (-1, 0)
    step = steps.get(index)
    lines = step["source"].split("\n") if step else []
    if not (step and 0 < line <= len(lines)):
        return None
    return Location(
        file=step["file"],
        cell=step["cell"],
        line=step["line"] + line - 1,
        text=lines[line - 1].strip()[:200],
    )

"""Run one cell of a student's notebook in a new child, and collect what it prints and draws."""

import json
import posixpath
import time
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

from ...bundle import Bundle, Work
from ...result import Result, Shown, Status
from ...variants import assignments
from ..checks.figure import as_png
from ..confinement import quota
from ..sandbox.connection import CallFailed
from ..sandbox.sandbox import Sandbox
from ..source.parameters import with_values
from ..source.plan import MAIN, CellLoad, Load, Plan, Step
from . import reading
from .idle_code import IdleCode
from .program import error_place, locate

CELL_SECONDS = 20.0
ABOVE_SECONDS = 10.0  # for all the cells above together
IDLE_SECONDS = 2.0  # for a statement above that the cell does not seem to need
MOST_CHARACTERS = 20_000
MOST_PICTURES = 8
_LONGEST_VALUE = 5_000
_SPARE_SECONDS = 5.0  # for the statements above, once they have used up their time
_MOST_REPLAYS = 5
_MOST_NOTES = 5
_LEAST_MB = 512
_TOO_SLOW = ("OutOfTime", "Deadline")
_ENDINGS = {
    "Deadline": "The time for this run was over. Look for an endless loop.",
    "NoProcesses": "Code cannot start other processes here. Use a plain loop or threads.",
    quota.FULL: f"The code {quota.EXCEEDED}.",
    "WireError": "The code made something that is too large to show.",
    "Garbled": "The code disturbed its connection to the site.",
    "Exited": "The code ended its process.",
    "SystemExit": "The code called exit().",
    "Crashed": "The code crashed the Python interpreter.",
}


@dataclass
class _Heard:
    """What one child has told so far, within the limits, whatever it sends."""

    text: str = ""
    value: str = ""
    pictures: list[str] = field(default_factory=list)
    drawn: int = 0
    skipped: dict[int, CallFailed] | None = None  # known once the cell itself starts

    def add(self, kind: str, content: Any) -> None:
        match kind, content:
            case "text", str():
                self.text += content[: MOST_CHARACTERS + 1 - len(self.text)]
            case "value", str():
                self.value = content[: _LONGEST_VALUE + 1]
            case "picture", _:
                self.drawn += 1
                if self.drawn <= MOST_PICTURES and (picture := as_png([content])):
                    self.pictures.append(picture)
            case "skipped", dict() if self.skipped is None:
                self.skipped = {i: CallFailed.from_reply(error) for i, error in content.items()}

    def shown(self) -> Shown:
        text = self.text[:MOST_CHARACTERS]
        value = self.value[:_LONGEST_VALUE] + ("..." if self.value[_LONGEST_VALUE:] else "")
        if text and value and not text.endswith("\n"):
            text += "\n"
        return Shown(_encodable(text + value), tuple(self.pictures))

    def notes(self) -> list[str]:
        notes = []
        if len(self.text) > MOST_CHARACTERS:
            notes.append(f"Only the first {MOST_CHARACTERS:,} printed characters are shown.")
        if self.drawn > MOST_PICTURES:
            notes.append(f"Only the first {MOST_PICTURES} figures are shown.")
        return notes


def show_cell(sandbox: Sandbox, bundle: Bundle, work: Work) -> Result:
    """Run the cell that `work` names. Nothing of `bundle` but its data and values is used."""
    planned = reading.plan_cell(sandbox, work.files, work.main, work.shows_cell)
    plan = planned["plan"]
    result = Result(
        assignment=bundle.spec.name,
        status=Status(plan["status"]),
        exercises=(),
        reason=plan["reason"],
        file=plan["file"],
        isolation=sandbox.level,
    )
    if result.status is not Status.GRADED:
        return replace(result, shown=Shown(error=result.reason))
    if values := bundle.values(work.variant):
        plan = with_values(plan, values, of_helpers=False)
    run = _CellRun(sandbox, bundle, work, plan, planned["has_value"])
    shown = run.run()
    return replace(result, shown=shown, notes=tuple(map(_encodable, plan["notes"] + run.notes)))


class _CellRun:
    """One cell's run. A statement above that costs the child its life is left out of the next."""

    def __init__(
        self, sandbox: Sandbox, bundle: Bundle, work: Work, plan: Plan, has_value: bool
    ) -> None:
        self._sandbox = sandbox
        self._plan = plan
        self._has_value = has_value
        self._values = bundle.values(work.variant)
        self._memory_mb = max([_LEAST_MB, *(each.memory_mb for each in bundle.spec.exercises)])
        self._folder = posixpath.dirname(plan["file"])
        staff = {posixpath.join(self._folder, path): file for path, file in bundle.data.items()}
        self._files = work.data | staff
        steps = {
            index: step
            for index, step in enumerate(plan["steps"])
            if step["module"] != MAIN or (step["cell"] or 0) <= work.shows_cell
        }
        self._steps = IdleCode.of(steps, ()).without_their_imports(steps)
        self._own = {
            index: step
            for index, step in self._steps.items()
            if step["module"] == MAIN and step["cell"] == work.shows_cell
        }
        self._dropped: dict[int, CallFailed] = {}
        self.notes: list[str] = []

    def run(self) -> Shown:
        for index, step in self._own.items():
            if step["error"]:
                location = locate(self._steps, error_place(index, step))
                return Shown(error=_syntax_error(step), location=location)
        if not self._own:
            return Shown()
        spent = 0.0
        for _ in range(_MOST_REPLAYS):
            heard = _Heard()
            error, step_at_end, used = self._in_child(heard, max(ABOVE_SECONDS - spent, 0.0))
            if not error or heard.skipped is not None or step_at_end not in self._steps:
                return self._ending(heard, error)
            self._dropped[step_at_end] = error
            spent += used
            if spent > ABOVE_SECONDS + _SPARE_SECONDS:
                break
        self.notes = self._notes_above({})
        return Shown(error="The cells above this one do not finish. Mend them, or remove them.")

    def _in_child(self, heard: _Heard, left: float) -> tuple[CallFailed | None, int, float]:
        """The error that ended a child's run, the step that it was at, and the time it used."""
        imports = [name for step in self._steps.values() for name in step["imports"]]
        with closing(self._sandbox.connect(imports, self._memory_mb)) as connection:
            try:
                connection.give(self._files, self._folder)
                # As in Jupyter, code that sets no seed draws other numbers in each run.
                seed = time.time_ns()
                seconds = left + _SPARE_SECONDS + CELL_SECONDS
                connection.show(json.dumps(self._load(left)), seed, seconds, heard.add)
                connection.check_folder()
            except CallFailed as error:
                return error, connection.step, connection.seconds_used
        return None, -1, 0.0

    def _load(self, above_seconds: float) -> CellLoad:
        above = Load(
            steps=[pair for pair in self._steps.items() if pair[0] not in self._own],
            dropped=list(self._dropped),
            kept=self._plan["modules"],
            answers=[],
            classes=[],
            plots=[],
            seconds=IDLE_SECONDS,
            parameters=assignments(self._values),
            script=False,
            watched=[],
            apart=[],
        )
        return CellLoad(
            above=above,
            above_seconds=above_seconds,
            steps=list(self._own.items()),
            has_value=self._has_value,
            seconds=CELL_SECONDS,
            characters=MOST_CHARACTERS,
            pictures=MOST_PICTURES,
        )

    def _ending(self, heard: _Heard, error: CallFailed | None) -> Shown:
        self.notes = self._notes_above(heard.skipped or {}) + heard.notes()
        if not error:
            return heard.shown()
        if error.kind == "OutOfTime":
            message = f"The cell did not finish in time. It may take up to {CELL_SECONDS:g} s."
        else:
            message = self._message(error)
        location = locate(self._steps, error.place)
        return replace(heard.shown(), error=_encodable(message), location=location)

    def _message(self, error: CallFailed) -> str:
        if error.kind == "MemoryError":
            return f"The code needed more than its {self._memory_mb} MB of memory."
        if error.message == "NotImplementedError: ":
            return "NotImplementedError: this needs an exercise that is not written yet."
        return _ENDINGS.get(error.kind, error.message.removesuffix(": "))

    def _notes_above(self, skipped: dict[int, CallFailed]) -> list[str]:
        """A sentence for each statement above that did not run to its end."""
        notes = []
        for index, step in self._steps.items():
            error = self._dropped.get(index) or skipped.get(index)
            if step["error"]:
                why = f"was left out. {_syntax_error(step)}"
            elif error and error.kind in _TOO_SLOW:
                why = "took too long, and was stopped."
            elif error:
                why = f"failed. {self._message(error)}"
            else:
                continue
            if place := locate(self._steps, error_place(index, step)):
                where = f"cell {place.cell}, line {place.line}"
                notes.append(f"Above this cell, `{place.text[:60]}` ({where}) {why}")
        if more := notes[_MOST_NOTES + 1 :]:
            return [*notes[:_MOST_NOTES], f"{len(more) + 1} more statements above did not finish."]
        return notes


def _syntax_error(step: Step) -> str:
    assert step["error"]
    return f"Syntax error: {step['error'][1]}.".replace("?.", "?")


def _encodable(text: str) -> str:
    """The text without what UTF-8 or a database would refuse."""
    return text.encode(errors="replace").decode().replace("\0", "")

"""Run one notebook in a child, cell by cell, with its tests where the original tool runs them."""

import posixpath
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace

from ...files import Files
from ...result import Location
from ..checks.figure import as_png
from ..imported.arrange import Arranged, CellToRun
from ..imported.outline import ALL, CELL, Notebook, Outline, Test
from ..sandbox.connection import CallFailed, Connection
from ..sandbox.sandbox import Sandbox
from ..sandbox.transcript import Transcript

_MOST_REPLAYS = 10
_MOST_PICTURES = 4


@dataclass(frozen=True)
class Ending:
    """How a cell or a test ended, as the child tells it."""

    error: CallFailed | None = None
    value: str = ""  # the text of its last expression
    warned: str = ""  # the start of its standard error
    example: str = ""  # the line at which a test failed
    expected: str = ""  # what a doctest wanted there
    checks: tuple[str, ...] = ()
    commands: bool = False
    pictures: tuple[str, ...] = ()
    output: str = ""
    cpu_seconds: float = 0.0
    location: Location | None = None  # the last line of the student's that the error left


@dataclass
class Endings:
    """All of one run: the tests' by their ids, and those of the other cells."""

    tests: dict[str, Ending] = field(default_factory=dict)
    cells: list[tuple[CellToRun, Ending]] = field(default_factory=list)


@dataclass(frozen=True)
class NotebookJob:
    """One notebook of one work, ready to run."""

    outline: Outline
    notebook: Notebook
    arranged: Arranged
    files: Files  # those that it may read
    seed: int
    seconds: float  # for each cell
    memory_mb: int
    copies: dict[str, str]  # each name among `files` that a renamed file stands in for


class _ChildLost(Exception):
    """A cell ended its process, or had to be killed."""


def run_notebook(sandbox: Sandbox, job: NotebookJob, too_slow: Iterable[str] = ()) -> Endings:
    """Run the job, but for the tests that are known to be `too_slow`.

    After a cell that costs the child its life, a new child runs the notebook without that cell.
    """
    left_out: dict[int | str, Ending] = dict.fromkeys(too_slow, Ending(CallFailed("OutOfTime")))
    for _ in range(_MOST_REPLAYS):
        with closing(sandbox.connect_kernel(job.memory_mb)) as connection:
            run = _Run(connection, job, left_out)
            try:
                run.all_cells()
            except _ChildLost:
                continue
            break
    return run.endings


class _Run:
    """One child's run of a job. It skips what is `left_out`, and adds whatever ends the child."""

    def __init__(
        self, connection: Connection, job: NotebookJob, left_out: dict[int | str, Ending]
    ) -> None:
        self._connection = connection
        self._job = job
        self._left_out = left_out
        self._ran: list[tuple[str, CellToRun | None]] = []
        self.endings = Endings()

    def all_cells(self) -> None:
        job = self._job
        tests = self._job.notebook["tests"]
        self._connection.begin(job.seed, job.seconds, Transcript())
        self._connection.give(job.files, posixpath.dirname(job.arranged["file"]))
        in_place = {test["known_as"]: test for test in tests if test["format"] == CELL}
        cases = [test for test in tests if test["format"] not in (CELL, ALL)]
        for index, step in enumerate(job.arranged["steps"]):
            if test := in_place.get(step["id"]):
                self._test(test)
                continue
            ending = self._run(index, CELL, step["source"], step)
            self.endings.cells.append((step, ending))
            for name in (*ending.checks, *step["checks"]):
                for test in cases:
                    if name in (test["known_as"], test["exercise"]):
                        self._test(test, name)
        # otter goes through the files of the tests that the notebook has not asked for.
        unasked = [test for test in cases if test["id"] not in self.endings.tests]
        for test in sorted(unasked, key=lambda test: f"{test['known_as']}.py"):
            self._test(test)

    def _test(self, test: Test, check: str = "") -> None:
        ending = self._run(test["id"], test["format"], test["source"], None, check)
        self.endings.tests[test["id"]] = ending

    def _run(
        self, key: int | str, form: str, source: str, step: CellToRun | None, check: str = ""
    ) -> Ending:
        if key in self._left_out:
            return self._left_out[key]
        job = self._job
        transcript = Transcript()
        number = len(self._ran)
        self._ran.append((source, step))
        context = job.outline["before_each_cell"] if form == CELL else check
        shown = step is None or bool(step["question"])
        drawn = _MOST_PICTURES if step and step["question"] else 0
        self._connection.begin(job.seed + number + 1, job.seconds, transcript, seed_globals=False)
        try:
            reply = self._connection.request("cell", number, form, source, context, shown, drawn)
            self._connection.check_folder()
            ending = _as_ending(reply)
        except CallFailed as error:
            ending = Ending(error)
        self._connection.rest()
        ending = self._with_line(ending)
        ending = replace(ending, output=transcript.output, cpu_seconds=transcript.cpu_seconds)
        if not self._connection.alive:
            self._left_out[key] = ending
            raise _ChildLost
        return ending

    def _with_line(self, ending: Ending) -> Ending:
        """Add the line that the child names, quoted from the submission or from the test."""
        number, line = (ending.error and ending.error.place) or (-1, 0)
        source, step = self._ran[number] if 0 <= number < len(self._ran) else ("", None)
        lines = source.split("\n")
        line += next((n for n, text in enumerate(lines) if text.strip()), 0)  # as IPython counts
        text = lines[line - 1].strip()[:200] if 0 < line <= len(lines) else ""
        if text and step and not step["id"]:
            file = self._job.arranged["file"]
            return replace(
                ending, location=Location(file=file, cell=step["number"], line=line, text=text)
            )
        return replace(ending, example=ending.example or text)


def _as_ending(reply: object) -> Ending:
    match reply:
        case [
            error,
            [str(), str(), str(), str()] as texts,
            list(checks),
            bool(commands),
            list(drawn),
        ]:
            value, warned, example, expected = (text[:2000] for text in texts)
            return Ending(
                error=None if error is None else CallFailed.from_reply(error),
                value=value,
                warned=warned,
                example=example,
                expected=expected,
                checks=tuple(dict.fromkeys(name for name in checks if isinstance(name, str))),
                commands=commands,
                pictures=tuple(filter(None, (as_png([each]) for each in drawn[:_MOST_PICTURES]))),
            )
    raise CallFailed("Garbled")

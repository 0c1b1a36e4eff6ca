"""Run tests against one loaded answer, in a child that is replaced whenever it has gone."""

from functools import partial
from typing import Any

from ...spec import PLOT, VARIABLE, Exercise
from ..checks.choices import choice_of
from ..checks.evidence import Call, describe_calls
from ..checks.failure import Misuse
from ..checks.figure import as_figure, as_png
from ..sandbox.connection import CallFailed, Connection, Transcript
from ..sandbox.sandbox import Sandbox
from .call_failures import failure_of_call, failure_of_operation
from .lender import Lender
from .program import Program
from .proxy import Remote


class Session:
    """A run of tests that share a child. Each gets `time_share` of its exercise's time limit.

    The answers of a `lender` take the place of the student's own. With `notice`, the child looks
    out for the causes of a failure.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        program: Program,
        time_share: float = 1.0,
        lender: Lender | None = None,
        notice: bool = False,
    ) -> None:
        self._sandbox = sandbox
        self.program = program
        self.time_share = time_share
        self._lender = lender
        self._notice = notice
        self._connection: Connection | None = None
        self._exercise: Exercise | None = None
        self.transcript = Transcript()

    @property
    def answer(self) -> Any:
        """The function or the class of the exercise whose test is running, or its value."""
        exercise = self._exercise
        assert exercise
        remote = self._remote(self._number, exercise.name)
        if exercise.kind != VARIABLE:
            return remote
        is_value = self.program.is_value(exercise)
        value = remote._apply(exercise.name, "value") if is_value else remote()
        return choice_of(exercise, value) if exercise.choices else value

    @property
    def _number(self) -> int:
        """The child knows each answer by its place."""
        assert self._exercise
        return list(self.program.entries).index(self._exercise)

    def picture(self) -> str:
        """What a plot drew last in this test, as in a TestResult. It has a time of its own."""
        connection = self._connection
        exercise = self._exercise
        if not (exercise and exercise.kind == PLOT and self.transcript.calls):
            return ""
        assert connection
        try:
            connection.begin(0, exercise.cpu_seconds, Transcript(), seed_globals=False)
            return as_png(connection.request("apply", self._number, "picture"))
        except CallFailed:
            return ""

    def begin(self, exercise: Exercise, seed: int) -> None:
        """Start a test, in a new child if the last one is gone. Failure if there is no answer."""
        self.transcript = Transcript()
        if not (self._connection and self._connection.alive):
            borrow = self._lender.lend if self._lender else dict
            self._connection = self.program.load(self._connect, borrow)
        if exercise != self._exercise:
            self._exercise = exercise
            self._connection.forget_callbacks()
        self.program.require(exercise)
        seconds = exercise.cpu_seconds * self.time_share
        self._connection.begin(seed, seconds, self.transcript, notice=self._notice)
        if self._lender:
            self._lender.begin(seed + 1)

    def end(self) -> None:
        """Finish a test. Failure if the answer has left more files than it may."""
        assert self._connection and self._exercise
        try:
            self._connection.check_folder()
        except CallFailed as error:
            called = self.transcript.last_call()
            raise failure_of_call(error, called, self._exercise, self.program) from None

    def switch(self, program: Program) -> None:
        """Go on with an edited program. Loading it into the same child saves a fork."""
        self.program = program
        if self._connection and (self._lender or not program.reload(self._connection)):
            self.close()

    def _connect(self) -> Connection:
        return self._sandbox.connect(
            self.program.imports,
            self.program.memory_mb,
            self._remote,
            lambda value: value._number if isinstance(value, Remote) else None,
        )

    def _remote(self, number: int, name: str) -> Remote:
        return Remote(self, number, name, is_answer=number < len(self.program.entries))

    def ask(self, calls: list[Call], count: int, *request: Any) -> list[Any]:
        """The `count` values that a request returns, which makes `calls`."""
        if not self._connection:
            raise Misuse("an answer was called outside its test")
        self.transcript.last_call = partial(describe_calls, calls, count)
        try:
            values = self._connection.request(*request)
            if not isinstance(values, list) or len(values) != count:
                raise CallFailed("Garbled")
            if calls[0].of_answer and self._exercise and self._exercise.kind == PLOT:
                values = self._figures(values)
        except CallFailed as error:
            call = self.transcript.raised = calls[error.case if 0 <= error.case < len(calls) else 0]
            assert self._exercise
            called = describe_calls([call], count)
            failure = failure_of_call(error, called, self._exercise, self.program)
            if error.kind in ("OutOfTime", "MemoryError", "Garbled"):
                self.close()
            if request[0] == "apply":
                failure = failure_of_operation(failure, error, *request[2:])
            raise failure from None
        for call, value in zip(calls, [list(values)] if calls[0].repeated else values, strict=True):
            call.result = value
        self.transcript.add(calls)
        return values

    @staticmethod
    def _figures(drawn: list[Any]) -> list[Any]:
        try:
            return list(map(as_figure, drawn))
        except ValueError:
            raise CallFailed("Garbled") from None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        if self._lender:
            self._lender.close()

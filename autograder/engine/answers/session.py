"""Run tests against one loaded answer, in a child that is replaced whenever it has gone."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...result import Outcome
from ...spec import PLOT, VARIABLE, Exercise
from ..checks.choices import choice_of
from ..checks.evidence import Call, describe_calls
from ..checks.failure import Failure, Misuse
from ..checks.figure import as_figure, as_png
from ..checks.steps import labels_of
from ..sandbox.connection import CallFailed, Connection, Parcel
from ..sandbox.sandbox import Sandbox
from ..sandbox.transcript import Transcript
from .call_failures import SHARED, failure_of_call, failure_of_operation
from .gates import Gate
from .group import Group, GroupStep, failed_step
from .lender import Lender
from .program import Program
from .proxy import Remote

# A test that only tells must not pile its steps up without end.
_MOST_WAITING = 16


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
        self._gate: Gate | None = None
        self.transcript = Transcript()
        self._groups: list[int] = []  # the child's numbers for those of this test
        self._waiting: list[GroupStep] = []
        self._parcel: Parcel | None = None  # which holds the steps that are waiting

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
        if exercise.steps:
            return labels_of(exercise, value)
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
        if not self.transcript.calls:
            return ""
        assert connection and exercise
        try:
            connection.begin(0, exercise.cpu_seconds, Transcript(), seed_globals=False)
            return as_png(connection.request("apply", self._number, "picture"))
        except CallFailed:
            return ""

    def begin(self, exercise: Exercise, seed: int, gate: Gate | None = None) -> None:
        """Start a test, in a new child if the last one is gone. Failure if there is no answer.

        All that the test sends goes past the `gate`.
        """
        self._gate = gate
        self.transcript = Transcript()
        self._groups = []
        self._waiting = []
        self._parcel = None
        if not (self._connection and self._connection.alive):
            borrow = self._lender.lend if self._lender else dict
            self._connection = self.program.load(self._connect, borrow)
        if exercise != self._exercise:
            self._exercise = exercise
            self._connection.forget_callbacks()
        self.program.require(exercise)
        self._connection.on_reply = gate.replying if gate else None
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
        self.flush()
        if self._gate:
            self._gate.sending(calls, request[3:] if request[0] == "apply" else ())
        self.transcript.last_call = partial(describe_calls, calls, count)
        try:
            values = self._connection.request(*request)
            if not isinstance(values, list) or len(values) != count:
                raise CallFailed("Garbled")
            if calls[0].of_answer and self._exercise and self._exercise.kind == PLOT:
                values = self._figures(values)
        except CallFailed as error:
            call = calls[error.case if 0 <= error.case < len(calls) else 0]
            failure = self._failure(error, call, count)
            if request[0] == "apply":
                failure = failure_of_operation(failure, error, *request[2:])
            raise failure from None
        for call, value in zip(calls, [list(values)] if calls[0].repeated else values, strict=True):
            call.result = value
        self.transcript.add(calls)
        if self._gate:
            self._gate.returned(calls)
        return values

    def _failure(self, error: CallFailed, call: Call, count: int) -> Failure:
        assert self._exercise
        self.transcript.raised = call
        if error.kind in ("OutOfTime", "MemoryError", "Garbled"):
            self.close()
        return failure_of_call(error, describe_calls([call], count), self._exercise, self.program)

    def group(self, objects: list[Remote]) -> Group:
        """Have the child keep these objects together."""
        name = objects[0].__name__
        call = Call(f"{len(objects)} objects of {name}")
        (number,) = self.ask([call], 1, "group", objects)
        if type(number) is not int:
            raise self._failure(CallFailed("Garbled"), call, 1)
        call.result = None  # The number says nothing of how the answer behaves.
        self._groups.append(number)
        return Group(self, number, name, len(objects))

    def tell(self, step: GroupStep) -> None:
        """Keep a step for the next round trip."""
        self._queue(step, is_asked=False)
        if len(self._waiting) >= _MOST_WAITING:
            self.flush()

    def ask_each(self, step: GroupStep) -> list[Any]:
        """Take the steps that are waiting and then this one, in one round trip."""
        self._queue(step, is_asked=True)
        return self.flush(is_asked=True)

    def _queue(self, step: GroupStep, is_asked: bool) -> None:
        if not (self._connection and step.group in self._groups):
            raise Misuse("a group was used outside its test")
        if self._gate:
            self._gate.sending([step])
        self._parcel = self._parcel or self._connection.parcel()
        self._parcel.add_row([step.group, step.method, is_asked], step.args or ())
        self._waiting.append(step)

    def flush(self, is_asked: bool = False) -> list[Any]:
        """Take the steps that are waiting, and give the results of the last if it `is_asked`."""
        steps = self._waiting
        parcel = self._parcel
        if not (steps and parcel and self._connection):
            return []
        self._waiting = []
        self._parcel = None
        self.transcript.last_call = steps[-1].__str__
        try:
            values = self._connection.deliver("steps", parcel)
            if isinstance(values, np.ndarray) and values.ndim == 1:
                values = values.tolist()
            if not isinstance(values, list) or len(values) != steps[-1].size * is_asked:
                raise CallFailed("Garbled")
        except CallFailed as error:
            step, call = failed_step(steps, error)
            failure = self._failure(error, call, 1)
            raise failure_of_operation(failure, error, "step", step.method) from None
        steps[-1].result = values
        if self._gate and is_asked:
            self._gate.returned([steps[-1]])
        for step in steps:
            self.transcript.add([step])
        return values

    def remark_on(self, failure: Failure) -> Failure:
        """Add to a test's failure that the objects of its groups share what they change."""
        if not (self._connection and failure.outcome in (Outcome.FAILED, Outcome.ERROR)):
            return failure
        for number in self._groups:
            try:
                reply = self._connection.request("apply", number, "shared")
            except CallFailed:
                break
            match reply:
                case [[str(name), *_]]:
                    # The name comes from the child, so a hidden test must withhold it.
                    message = f"{failure.detail.message}\nThe objects share `{name[:80]}`.".strip()
                    failure.reason = f"{failure.reason} {SHARED}"
                    failure.detail = replace(failure.detail, message=message)
                    break
        return failure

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

"""The trusted side's conversation with one child. Every reply is treated as hostile."""

import functools
import itertools
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from ...files import Files
from ..checks.failure import Failure, Misuse
from ..confinement.quota import FULL
from ..seeding import LOADING
from ..wire.frames import Frame, Packer, Unpacker, WireError
from .passed_objects import PassedObject, is_function, passed_object
from .processes import Child, SandboxFault
from .transcript import Transcript
from .watchdog import Watch, Watchdog, ends_by_itself

_MAX_NESTING = 20
_LONGEST_MESSAGE = 1100
_LONGEST_OUTPUT = 2000
# The errors of a test's object that keep their kind, so that an answer can catch them.
_RELAYED = (
    StopIteration,
    KeyError,
    IndexError,
    TypeError,
    ZeroDivisionError,
    RuntimeError,
)


@dataclass
class CallFailed(Exception):
    """A request ended without a value.

    `kind` names a built-in exception, or is one of OutOfTime, Deadline, FolderFull, NoProcesses,
    WireError, Garbled, Exited and Crashed.
    """

    kind: str
    message: str = ""
    place: tuple[int, int] | None = None  # a step, and a line of it
    case: int = 0  # which call of a batch it was
    missing: str = ""  # the undefined name that was the cause
    is_reported: bool = False  # whether the child itself told of it

    @classmethod
    def from_reply(cls, reply: Any) -> "CallFailed":
        place: tuple[int, int] | None
        match reply:
            case [str(kind), str(message), [int(step), int(line)], int(case), str(missing)]:
                place = step, line
            case [str(kind), str(message), _, int(case), str(missing)]:
                place = None
            case _:
                return cls("Garbled")
        return cls(
            kind=kind,
            message=message[:_LONGEST_MESSAGE],
            place=place,
            case=case,
            missing=missing,
            is_reported=True,
        )


class Relayed(Exception):
    """A callback's error, which the answer gets as the built-in exception `kind`."""

    def __init__(self, kind: str, text: str) -> None:
        self.kind = kind
        self.text = text


class Lent(functools.partial[Any]):
    """A callback that does operations on an object of another child's."""


@dataclass
class Entered:
    """The watched steps whose functions some children have entered."""

    steps: set[int] = field(default_factory=set)
    unanswered: int = 0  # While a request has no reply, any other may have been entered too.


class Parcel:
    """The arguments of a request, each copied when it is added, to be sent together later."""

    def __init__(self, packer: Packer) -> None:
        self.packer = packer
        self.trees: list[Any] = []

    def add(self, *arguments: Any) -> None:
        try:
            self.trees += [self.packer.pack(each, 1) for each in arguments]
        except WireError as error:
            raise _unsendable(error) from error

    def add_row(self, heading: list[int | str], values: Sequence[Any]) -> None:
        """Add one list. Its `heading` is already JSON, which saves time in a test's inner loop."""
        try:
            self.trees.append(heading + [self.packer.pack(each, 2) for each in values])
        except WireError as error:
            raise _unsendable(error) from error


class Connection:
    """Requests to one child. `step` is the last top-level statement that it said it was running.

    `wrap(number, type_name)` stands in for an object that stays in the child, and
    `number_of(value)` gives the number back for such a stand-in, else None. `tables` says
    that the child may use pandas.
    """

    def __init__(
        self,
        child: Child,
        watchdog: Watchdog,
        confined: bool,
        tables: bool,
        wrap: Callable[[int, str], Any] = lambda number, name: None,
        number_of: Callable[[Any], int | None] = lambda value: None,
    ) -> None:
        self._child = child
        self._watchdog = watchdog
        self._confined = confined
        self._tables = tables
        self._wrap = wrap
        self._number_of = number_of
        self._callbacks: dict[int, Callable[..., Any]] = {}
        self._object_numbers: dict[int, int] = {}  # by the id of the test's object
        self._got_object_back = False
        self._numbers = itertools.count()
        self._watch = Watch(child, 0)
        self._start: list[Any] | None = None  # a test's settings, sent with its first request
        self._waits = 0
        self._nesting = 0
        # What crosses in place of a value that is not data.
        self.adapt: Callable[[Any], Any] = lambda value: value
        self.on_reply: Callable[[Any], None] | None = None  # is told what each callback returns
        self.transcript = Transcript()
        self.entered = Entered()
        self.alive = True
        self._loading = False
        self._listen: Callable[[str, Any], None] | None = None
        self.step = -1
        self.renew_memory = child.renew_memory

    @property
    def seconds_used(self) -> float:
        return self._watch.used

    @property
    def was_killed(self) -> bool:
        """Whether the watchdog has ended the child, which it may do just after a reply."""
        return bool(self._watch.expired)

    def begin(
        self,
        seed: int,
        seconds: float,
        transcript: Transcript,
        seed_globals: bool = True,
        notice: bool = False,
    ) -> None:
        """Start a test, which may take `seconds`. With `notice`, the child looks out for causes."""
        self._start = [seed, seconds, seed_globals, notice]
        self.transcript = transcript
        self._watch = Watch(self._child, seconds)
        self._watchdog.mind(self._child, self._watch)

    def rest(self) -> None:
        """Stop minding the child's time."""
        self._watchdog.mind(self._child, None)

    def load(self, program: str, seconds: float, borrowed: dict[str, Any]) -> Any:
        """Run top-level statements. Each has the budget that the child announces for it."""
        self.begin(LOADING, seconds, Transcript())
        self._loading = True
        try:
            room = self._child.scratch.room
            return self.request("load", program, borrowed, room.size, room.files)
        finally:
            self._loading = False

    def show(
        self, program: str, seed: int, seconds: float, listen: Callable[[str, Any], None]
    ) -> None:
        """Run a cell after those above it. `listen` gets each piece of output, with its kind."""
        self.begin(seed, seconds, Transcript())
        self._loading = True
        self._listen = listen
        try:
            room = self._child.scratch.room
            self.request("show", program, room.size, room.files)
        finally:
            self._loading = False
            self._listen = None

    def give(self, files: Files, folder: str) -> None:
        """Put `files` in a new child's folder, and have it run in `folder` among them."""
        try:
            self._child.scratch.fill(files, folder)
        except OSError as error:
            raise SandboxFault(f"an answer's files cannot be written: {error}") from error
        if folder:
            self.request("go", folder)

    def check_folder(self) -> None:
        """End a child that has passed its quota, with CallFailed. The watchdog may be too late."""
        scratch = self._child.scratch
        if self.alive and scratch.disk_is_full():
            raise SandboxFault(f"the disk of {scratch.path.parents[1]} is full")
        if self.alive and scratch.is_full(self._child.pid, thorough=False):
            self.close()
            raise CallFailed(FULL)

    def forget_callbacks(self) -> None:
        """Put the functions and objects that earlier tests passed in out of the child's reach."""
        self._object_numbers.clear()
        self._callbacks = {n: each for n, each in self._callbacks.items() if type(each) is Lent}

    def request(self, action: str, *arguments: Any) -> Any:
        """Send a request and serve the answer's callbacks until its value comes, or CallFailed."""
        return self.deliver(action, self.parcel(*arguments))

    def parcel(self, *arguments: Any) -> Parcel:
        parcel = Parcel(Packer(self._export, self._tables))
        if arguments:
            parcel.add(*arguments)
        return parcel

    def deliver(self, action: str, parcel: Parcel) -> Any:
        """Make a request whose arguments are in `parcel`."""
        if not self.alive:
            raise CallFailed(self._watch.expired or "Exited")
        frame = self._frame([action, self._start], parcel)
        self._start = None
        self.entered.unanswered += 1
        try:
            while True:
                match self._exchange(frame):
                    case ["callback", int(number), tuple(args), dict(keywords)]:
                        frame = self._call_back(number, args, keywords)
                    case ["ok" | "raised" as status, value, float(cpu), str(output), *reports]:
                        noticed = self._take_entered(reports)
                        self.transcript.noticed = noticed
                        self.transcript.cpu_seconds = cpu
                        self.transcript.output = output[:_LONGEST_OUTPUT]
                        if status == "ok":
                            return value
                        raise CallFailed.from_reply(value)
                    case _:
                        raise WireError("the reply is of no known kind")
        except WireError:
            self.close()
            raise CallFailed("Garbled") from None
        except EOFError:
            raise self._death() from None

    def _take_entered(self, reports: list[Any]) -> list[Any]:
        """Note the first of a reply's reports, and return the others."""
        match reports:
            case [list(steps), *others] if all(type(step) is int for step in steps):
                self.entered.steps.update(steps)
                self.entered.unanswered -= 1
                return others
        raise WireError("the reply is of no known kind")

    def _exchange(self, frame: Frame) -> Any:
        self._waits += 1
        self._watch.waiting = self._waits
        try:
            self._child.channel.send(frame)
            while True:
                reply = self._child.channel.receive()
                self.transcript.received += len(reply.text) + len(reply.buffers)
                match Unpacker(reply, self._resolve).value():
                    case ["running", int(step), float(seconds)] if self._loading:
                        self.step = step
                        self._watch.lap(seconds)
                    case ["shown", str(kind), content] if self._listen:
                        self._listen(kind, content)
                    case value:
                        return value
        finally:
            self._watch.waiting = 0

    def _call_back(self, number: int, args: Any, keywords: Any) -> Frame:
        if (function := self._callbacks.get(number)) is None:
            raise WireError("the handle is unknown")
        if self._nesting >= _MAX_NESTING:
            raise WireError("callbacks are nested too deeply")
        if type(function) is not Lent:
            self.transcript.used.add(id(_original(function)))
        self._nesting += 1
        try:
            value = function(*args, **keywords)
            self.transcript.add_callback(function, args, keywords, value)
            if self.on_reply:
                self.on_reply(value)
            return self._frame(["return"], self.parcel(value))
        except Relayed as error:
            return self._frame(["raise"], self.parcel(error.kind, error.text))
        except WireError:
            raise
        except (Failure, Misuse, SandboxFault, AssertionError, CallFailed):
            self.close()  # the child is left in the middle of a call
            raise
        except MemoryError:
            raise CallFailed("MemoryError") from None
        except Exception as error:
            return self._frame(["raise"], self.parcel(*self._relayed_error(error, function, args)))
        finally:
            self._nesting -= 1

    def _relayed_error(self, error: Exception, function: Any, args: Any) -> tuple[str, str]:
        """The kind and the text of what the answer gets for an error in the test's own code."""
        # The message may quote an argument, and the `repr` of a test's object shows its secrets.
        said = type(error).__name__ + ("" if self._got_object_back else f": {error}")
        if not (type(function) is PassedObject and args):
            return "ValueError", f"the function that was passed in raised {said}"
        kind = next((each for each in _RELAYED if isinstance(error, each)), ValueError)
        return kind.__name__, f"the test's {type(function.target).__name__}.{args[0]} raised {said}"

    def _frame(self, heading: list[Any], parcel: Parcel) -> Frame:
        packer = parcel.packer
        try:
            frame = packer.frame([*heading, *parcel.trees])
        except WireError as error:
            raise _unsendable(error) from error
        self.transcript.sent_generator |= packer.sent_generator
        self.transcript.inputs.update(frame.text)
        self.transcript.inputs.update(frame.buffers)
        self.transcript.sent += len(frame.text) + len(frame.buffers)
        return frame

    def _export(self, value: Any) -> Any:
        if (number := self._number_of(value)) is not None:
            return {"yours": number}
        value = self.adapt(value)
        if isinstance(value, PurePath):
            return {"path": value.as_posix()}
        if not is_function(value):
            return self._export_object(value)
        number = next(self._numbers)
        self._callbacks[number] = value
        return {"lent" if type(value) is Lent else "mine": number}

    def _export_object(self, value: Any) -> Any:
        self.transcript.sent_object = True
        if id(value) not in self._object_numbers:
            number = next(self._numbers)
            self._callbacks[number] = passed_object(value)
            self._object_numbers[id(value)] = number
        number = self._object_numbers[id(value)]
        passed = self._callbacks[number]
        assert isinstance(passed, PassedObject)
        return {"object": [number, type(value).__name__, passed.methods, passed.attributes]}

    def _resolve(self, tag: str, body: Any) -> Any:
        match tag, body:
            case "yours", int(number) if number in self._callbacks:
                self._got_object_back |= type(self._callbacks[number]) is PassedObject
                return _original(self._callbacks[number])
            case "mine", [int(number), str(type_name)]:
                return self._wrap(number, type_name[:80])
        raise WireError("the handle is unknown")

    def _death(self) -> CallFailed:
        """Reap a child that has hung up, and say why it ended."""
        # Confined code cannot send a signal, but it can hang up and wait for ours.
        killed = self._confined and ends_by_itself(self._child.pid)
        code = self.close()
        if self._watch.expired:
            return CallFailed(self._watch.expired)
        if killed and code == -signal.SIGKILL:
            raise SandboxFault("the answer's process was killed from outside; is memory short?")
        return CallFailed("Exited" if code >= 0 else "Crashed", f"exit status {code}")

    def close(self) -> int:
        """End the child, and give its exit code."""
        if not self.alive:
            return 0
        self.alive = False
        self.rest()
        try:
            return self._child.reap()
        finally:
            self._child.scratch.remove()


def _original(callback: Any) -> Any:
    """What the test passed."""
    return callback.target if type(callback) is PassedObject else callback


def _unsendable(error: WireError) -> Misuse:
    return Misuse(f"the test's arguments cannot be sent: {error}")

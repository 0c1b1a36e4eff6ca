"""The child's side of the conversation: load an answer, call it, send back data.

Student code shares this process and can change anything in it, so the grader trusts no reply.
A request is `[action, start, *arguments]`, where `start` has the settings of a new test.
A reply is `["ok", value, cpu, output, entered, *noticed]`, or the same with "raised" and an error.
Before it may come `["callback", ...]`, `["running", ...]` or `["shown", ...]`.
"""

import builtins
import gc
import json
import operator
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from .. import seeding
from ..confinement.quota import Room, is_full
from ..edits.appraisal import appraise
from ..edits.listing import list_edits
from ..imported.arrange import arrange
from ..source import make_plan
from ..source.one_cell import plan_cell
from ..source.plan import CellLoad, Load
from ..wire.channel import Channel
from ..wire.forks import Config
from ..wire.frames import Packer, Unpacker, WireError
from . import notebook_shims, paths, self_test
from .apart import Turns
from .callbacks import Borrowed, Callback, Passed, passed_class
from .candidates import try_versions
from .figures import Drawing
from .groups import Group, compact
from .noticing import Noticed
from .run_code import FolderFull, Modules, entered, import_libraries, missing_name, student_line
from .showing import CellModules, Screen
from .timer import OutOfTime, Timer

_OUR_ERRORS = (OutOfTime, FolderFull, WireError, notebook_shims.NoProcesses)
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "value": lambda value: value,
    "getattr": getattr,
    "setattr": setattr,
    "len": len,
    "getitem": operator.getitem,
    "contains": operator.contains,
    "iter": iter,
    "next": next,
    "picture": Drawing.picture,
    "shared": lambda group: group.shared.changed(),
}


class _Child:
    """The state of one child. The request `x` is answered by the method `_do_x`."""

    def __init__(self, channel: Channel, config: Config, folder: str) -> None:
        self.channel = channel
        self.config = config
        self.folder = folder
        self.objects: list[Any] = []  # all that the grader has a number for, the answers first
        self.namespace: dict[str, Any] = {}  # of the student's main module
        self.classes: tuple[type, ...] = ()  # the answers whose objects never leave the child
        self.passed: dict[int, Passed] = {}  # so that one object of the test's is one here
        self.timer = Timer()
        self.turns: Turns | None = None  # where the answers are kept apart
        self.case = 0  # which of a request's calls an error belongs to
        self.has_own_seed = False  # whether the student's code set a seed as it loaded
        self.channel_lock = threading.RLock()  # an answer's threads share the one channel

    def serve_one(self, request: Unpacker, message: list[Any]) -> None:
        action, start, *arguments = message
        if start:
            seed, seconds, seed_globals, notice = start
            Noticed.current = Noticed() if notice else None
            seeding.reseed(seed, seed_globals and not self.has_own_seed)
            notebook_shims.output.text = ""
            self.timer.start(seconds)

        def reply(packer: Packer, status: str, value: Any) -> None:
            cpu = self.timer.elapsed()
            output = paths.without_folder(notebook_shims.output.text)
            steps = list(entered)
            noticed = Noticed.current.report() if Noticed.current else []
            self.channel.send(packer.frame([status, value, cpu, output, steps, *noticed]))
            entered.difference_update(steps)  # A reply that is too large has told nothing.

        packer = Packer(self._export, kept=self.classes)
        try:
            value = getattr(self, f"_do_{action}")(packer, request, *arguments)
            if self.timer.expired:
                raise OutOfTime
            reply(packer, "ok", value)
        except BaseException as error:
            reply(Packer(self._export), "raised", self._describe(error))

    def receive(self) -> tuple[Unpacker, list[Any]]:
        request = Unpacker(self.channel.receive(), self._resolve)
        return request, request.value()

    def _do_plan(self, packer: Packer, request: Unpacker, *arguments: Any) -> Any:
        # The collector would walk the growing syntax trees again and again.
        gc.disable()
        try:
            return json.dumps(make_plan(*arguments))
        finally:
            gc.enable()

    def _do_plan_cell(self, packer: Packer, request: Unpacker, *arguments: Any) -> Any:
        return json.dumps(plan_cell(*arguments))

    def _do_edits(self, packer: Packer, request: Unpacker, *arguments: Any) -> Any:
        return json.dumps(list_edits(*arguments))

    def _do_appraise(self, packer: Packer, request: Unpacker, *arguments: Any) -> Any:
        return json.dumps(appraise(*arguments))

    def _do_arrange(self, packer: Packer, request: Unpacker, files: Any, others: str) -> Any:
        return json.dumps(arrange(files, *json.loads(others)))

    def _do_go(self, packer: Packer, request: Unpacker, folder: str) -> None:
        with suppress(OSError, ValueError):  # No folder can have its name.
            os.chdir(folder)

    def _do_cell(self, packer: Packer, request: Unpacker, *arguments: Any) -> Any:
        from . import kernel

        cell = self.timer.run(kernel.run, *arguments)
        error = None if cell.error is None else self._describe(cell.error)
        texts = [cell.value, cell.warned, cell.example, cell.expected]
        return packer.pack([error, texts, cell.checks, cell.commands, cell.pictures])

    def _do_probe(self, packer: Packer, request: Unpacker, secrets: list[str]) -> Any:
        return self_test.faults(secrets, self.config)

    def _do_load(
        self, packer: Packer, request: Unpacker, text: str, borrowed: Any, *room: int
    ) -> Any:
        load: Load = json.loads(text)
        seeding.seeded.clear()
        import_libraries(load, self.config["packages"])
        self.turns = Turns(self.folder) if load["apart"] else None
        self.objects = []  # The grader knows the answers by their places in this list.
        skipped: dict[int, BaseException] = {}
        for part in _parts(load):
            if self.turns:
                seeding.restart_load()
            modules = Modules(
                part,
                packages=self.config["packages"],
                timer=self.timer,
                announce=self._announce,
                is_full=partial(is_full, self.folder, Room(*room)),
                borrowed=borrowed,
            )
            self.objects += [vars(modules.main).get(name) for name in part["answers"]]
            skipped |= modules.skipped
            if self.turns:
                self.turns.add(modules.main)
        self.has_own_seed = bool(seeding.seeded)
        self.namespace = vars(modules.main)
        self.timer.start(load["seconds"])
        classes = (self.objects[load["answers"].index(name)] for name in load["classes"])
        self.classes = tuple(each for each in classes if isinstance(each, type))
        found = [[callable(each), each is not None and each is not ...] for each in self.objects]
        for place in map(load["answers"].index, load["plots"]):
            self.objects[place] = Drawing(self.objects[place])
        errors = {step: self._describe(error) for step, error in skipped.items()}
        return packer.pack([found, errors])

    def _announce(self, step: int, seconds: float) -> None:
        self._tell("running", step, float(seconds))

    def _do_show(self, packer: Packer, request: Unpacker, text: str, *room: int) -> None:
        def send(kind: str, content: Any) -> None:
            self._tell("shown", kind, content)
            if self.timer.expired and self.timer.interruptible:
                raise OutOfTime

        load: CellLoad = json.loads(text)
        screen = Screen(load, send)
        import_libraries(load["above"], self.config["packages"])
        modules = CellModules(
            load,
            packages=self.config["packages"],
            timer=self.timer,
            announce=self._announce,
            is_full=partial(is_full, self.folder, Room(*room)),
        )
        self.timer.start(0)
        send("skipped", {step: self._describe(error) for step, error in modules.skipped.items()})
        try:
            modules.run_cell(screen)
        except Exception:
            with suppress(Exception):  # As in Jupyter, what was drawn before the error is shown.
                self.timer.run(screen.show_all)
            raise

    def _tell(self, *message: Any) -> None:
        """Send a message that has no reply. The timer must not cut it in two."""
        with self.channel_lock:
            before = self.timer.interruptible
            self.timer.interruptible = False
            try:
                packer = Packer(repr)
                self.channel.send(packer.frame(packer.pack(list(message))))
            finally:
                self.timer.interruptible = before

    def _do_call(self, packer: Packer, request: Unpacker, target: int, *cases: Any) -> Any:
        results = []
        for index, (args, keywords) in enumerate(cases):
            self.case = index
            # Packed at once: an answer may return the same array again, changed.
            results.append(packer.pack(self._call(target, args, keywords)))
        return results

    def _do_repeat(self, packer: Packer, request: Unpacker, target: int, times: int, _: Any) -> Any:
        """Call an answer `times` times, each time with a fresh copy of the request's arguments."""
        return [packer.pack(self._call(target, request.value(i)[-1], {})) for i in range(times)]

    def _do_versions(self, packer: Packer, request: Unpacker, *arguments: Any) -> Any:
        """Call each edited version of the answer once, or `times` times if that is not 0."""
        entry, versions, seconds, times, *_ = arguments

        def once(copy: int) -> Any:
            args, keywords = request.value(copy)[-2:]
            return self.namespace[entry](*args, **keywords)

        def call() -> Any:
            return list(map(once, range(times))) if times else once(0)

        edited = json.loads(versions)
        return [try_versions(self.namespace, edited, call, packer.pack, self.timer, seconds)]

    def _call(self, target: int, args: Any, keywords: Any) -> Any:
        if self.turns:
            self.turns.give_to(target)
        run = partial(self.timer.run, self.objects[target], *args, **keywords)
        return Noticed.current.call(run, [*args, *keywords.values()]) if Noticed.current else run()

    def _do_apply(self, packer: Packer, request: Unpacker, target: int, *operation: Any) -> Any:
        name, *arguments = operation
        if self.turns:
            self.turns.give_to(target)
        return [packer.pack(self.timer.run(_OPERATIONS[name], self.objects[target], *arguments))]

    def _do_group(self, packer: Packer, request: Unpacker, objects: list[Any]) -> Any:
        self.objects.append(self.timer.run(Group, objects))
        return [len(self.objects) - 1]

    def _do_steps(self, packer: Packer, request: Unpacker, *steps: Any) -> Any:
        """Give the results of the last step. An error's case counts the calls before it.

        Each step is its group, its method, whether its results are wanted, and its columns.
        """
        results = []
        done = 0
        for target, method, is_asked, *columns in steps:
            group = self.objects[target]
            group.place = 0
            try:
                pack = packer.pack if is_asked else None
                results = self.timer.run(group.call, method, columns, pack)
            except BaseException:
                self.case = done + group.place
                raise
            done += group.size
        return compact(results, packer.pack)

    def _describe(self, error: BaseException) -> list[Any]:
        classes = type(error).__mro__
        known = (c for c in classes if c in _OUR_ERRORS or hasattr(builtins, c.__name__))
        kind = OutOfTime if self.timer.expired else next(known)
        try:
            message = paths.without_folder(str(error)[:2000])[:1000]
        except BaseException:
            message = ""
        message = f"{type(error).__name__}: {message}"
        return [kind.__name__, message, student_line(error), self.case, missing_name(error)]

    def _export(self, value: Any) -> Any:
        if type(value) is Callback or isinstance(value, Passed):
            return {"yours": value._number}
        self.objects.append(value)
        return {"mine": [len(self.objects) - 1, type(value).__name__]}

    def _resolve(self, tag: str, body: Any) -> Any:
        if tag in ("mine", "lent"):
            return (Callback if tag == "mine" else Borrowed)(self._ask, body)
        if tag == "object":
            number, name, methods, attributes = body
            if number not in self.passed:
                kind = passed_class(name, tuple(methods), tuple(attributes))
                self.passed[number] = kind(self._ask, number)
            return self.passed[number]
        return self.objects[body] if tag == "yours" else Path(body)

    def _ask(self, *message: Any, lender: bool = False) -> Any:
        """Ask the grader to make a call, and wait for its result.

        If the call is for the `lender`, the model, a borrowed argument goes back as its own object.
        """

        def export(value: Any) -> Any:
            is_theirs = lender and type(value) is Borrowed
            return {"yours": value._number} if is_theirs else self._export(value)

        with self.channel_lock:
            before = self.timer.interruptible
            self.timer.interruptible = False
            try:
                packer = Packer(export, kept=self.classes)
                self.channel.send(packer.frame(packer.pack(list(message))))
                # The test's function may itself call a closure that the answer passed to it.
                while (received := self.receive())[1][0] not in ("return", "raise"):
                    self.serve_one(*received)
            finally:
                self.timer.interruptible = before
        if self.timer.expired:
            raise OutOfTime
        match received[1]:
            case ["raise", kind, text]:
                raise getattr(builtins, kind)(text)
        return received[1][1]


def _parts(load: Load) -> list[Load]:
    """Cut a load into one for each module that its answers are to have."""
    if not load["apart"]:
        return [load]
    steps = dict(load["steps"])
    return [
        {**load, "answers": [answer], "steps": [(index, steps[index]) for index in own]}
        for answer, own in zip(load["answers"], load["apart"], strict=True)
    ]


def serve(channel: Channel, config: Config, folder: str) -> NoReturn:
    """Answer requests until the grader hangs up."""
    try:
        paths.enter(folder)
        notebook_shims.shut_in()
        child = _Child(channel, config, folder)
        channel.send(Packer(repr).frame("ready"))
        while True:
            child.serve_one(*child.receive())
    finally:
        os._exit(0)

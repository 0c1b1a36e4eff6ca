"""Run a student's statements one by one, as modules, inside the child."""

import __future__

import ast
import builtins
import contextlib
import copy
import sys
import traceback
from collections.abc import Callable, Sequence
from types import CodeType, FrameType, ModuleType
from typing import Any

from ..source.plan import MAIN, Load, Step
from .stand_ins import STAND_INS, Unused
from .timer import OutOfTime, Timer

SOURCE_PREFIX = "<student>"
# A type hint earns no points, so a name that only a hint uses must not cost any.
_FLAGS = __future__.annotations.compiler_flag
# Past either of these, the file has spent its budget and a statement gets a small share of its own.
_FILE_BUDGETS = 2
_OVERRUNS = 6
_SMALL_SHARE = 0.05
_ENTER = "<enter>"  # No student's code can spell this name.

entered: set[int] = set()
"""The watched steps whose functions have been entered, since the grader was last told."""


def line_of(frame: FrameType, line: int) -> list[int] | None:
    """The step that a frame runs and `line`, if its code is the student's."""
    source = frame.f_code.co_filename
    if not source.startswith(SOURCE_PREFIX):
        return None
    return [int(source.removeprefix(SOURCE_PREFIX)), line]


def compiled(source: str | ast.Module, name: str, mode: str = "exec") -> CodeType:
    code: CodeType = compile(source, name, mode, _FLAGS)
    return code


def _watched(source: str, index: int) -> CodeType:
    """Compile a function's definition so that each call puts its step into `entered`."""
    name = f"{SOURCE_PREFIX}{index}"
    try:
        tree: Any = ast.parse(source)
        function = tree.body[0]
        mark = ast.Expr(ast.Call(ast.Name(_ENTER, ast.Load()), [ast.Constant(index)], []))
        ast.fix_missing_locations(ast.copy_location(mark, function.body[0]))
        function.body.insert(ast.get_docstring(function) is not None, mark)
        return compiled(tree, name)
    except RecursionError:  # Python compiles deeper expressions from text than from a tree.
        entered.add(index)
        return compiled(source, name)


def import_libraries(load: Load, packages: Sequence[str]) -> None:
    """Import the libraries that the steps name, even inside a function, so no test pays for it."""
    for name in dict.fromkeys(name for _, step in load["steps"] for name in step["imports"]):
        if name not in sys.modules and name.partition(".")[0] in packages:
            with contextlib.suppress(Exception):
                __import__(name)


def student_line(error: BaseException) -> list[int] | None:
    """The step, and the line within it, at which `error` last left the student's own code."""
    place = None
    trace = error.__traceback__
    while trace:
        place = line_of(trace.tb_frame, trace.tb_lineno) or place
        trace = trace.tb_next
    return place


def missing_name(error: BaseException) -> str:
    """The global of the student's whose absence caused `error`; empty if that is not the cause."""
    of_module = isinstance(error, AttributeError) and isinstance(error.obj, _StudentModule)
    return str(getattr(error, "name", "") or "") if of_module or type(error) is NameError else ""


class FolderFull(BaseException):
    """A statement has passed the quota on files, which ends the load."""


class _StudentModule(ModuleType):
    """A module that the student wrote."""


class _KeptNames:
    """Undoes a later line that takes a function's name for data: `f = f(3)` or `sum = 0`.

    `uses` has the attributes that the student's functions use on each name. A value with none of
    them cannot be what those functions mean.
    """

    def __init__(self, namespace: dict[str, Any], uses: dict[str, list[str]]) -> None:
        self._namespace = namespace
        self._uses = uses
        self._last_usable: dict[str, Any] = {}

    def remember(self, names: list[str]) -> None:
        for name in names:
            if name in self._uses and self._is_usable(name):
                self._last_usable[name] = self._namespace[name]

    def forget(self, names: list[str]) -> None:
        for name in names:
            self._namespace.pop(name, None)
            self._last_usable.pop(name, None)

    def restore(self) -> None:
        for name in self._uses:
            if self._is_usable(name):
                continue
            if name in self._last_usable:
                self._namespace[name] = self._last_usable[name]
            elif hasattr(builtins, name):
                self._namespace.pop(name, None)

    def _is_usable(self, name: str) -> bool:
        try:
            return any(hasattr(self._namespace[name], use) for use in self._uses[name])
        except Exception:  # The name is unbound, or a property of the student's has raised.
            return name in self._namespace


class Modules:
    """The student's main module and helpers, loaded. `skipped` has each failed step's error.

    `announce(step, seconds)` is called before a step runs, so that the grader knows which one to
    leave out if this process has to be killed. `borrowed` has the values that stand in for the
    student's own, by name.
    """

    def __init__(
        self,
        load: Load,
        packages: Sequence[str],
        timer: Timer,
        announce: Callable[[int, float], None],
        is_full: Callable[[], bool],
        borrowed: dict[str, Any],
    ) -> None:
        self._is_full = is_full
        self._borrowed = borrowed
        self._load = load
        self._packages = packages
        self._timer = timer
        self._announce = announce
        self._steps = dict(load["steps"])
        self._watched = set(load["watched"])
        self._helpers = load["kept"].keys() - {MAIN}
        self._loaded: dict[str, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import, _ENTER: entered.add}
        self._running: list[int] = []
        self._retried: set[tuple[int, str]] = set()
        self._spent = 0.0
        self._overruns = 0
        self.skipped: dict[int, BaseException] = {}
        del sys.modules[MAIN]
        self.main = self._run_module(MAIN)
        for name in sorted(self._helpers):
            self._helper(name)

    def _run_module(self, name: str) -> ModuleType:
        module = self._loaded[name] = _StudentModule(name)
        namespace = vars(module)
        namespace.update(__builtins__=self._builtins, __file__=f"{name}.py")
        if name in sys.stdlib_module_names:
            # A stray `random.py` supplies what it defines, and the library all the rest.
            with contextlib.suppress(ImportError):
                namespace["__getattr__"] = __import__(name).__getattribute__
        sys.modules.setdefault(name, module)
        if name == MAIN:
            exec("\n".join(self._load["parameters"]), namespace)
            namespace.update(copy.deepcopy(self._borrowed))
        kept = _KeptNames(namespace, self._load["kept"][name])
        due = unfinished = [i for i, step in self._steps.items() if step["module"] == name]
        bound_by: dict[str, int] = {}
        while due:
            for index in due:
                step = self._steps[index]
                if step["error"]:
                    # An earlier draft must not stand in for a definition with a syntax error.
                    kept.forget(step["binds"])
                    self._put_back_borrowed(step, namespace)
                elif index in self._load["dropped"]:
                    self._overruns += 1
                else:
                    self._run_step(index, namespace)
                    self._put_back_borrowed(step, namespace)
                    kept.remember(step["binds"])
                    if index not in self.skipped:
                        bound_by.update(dict.fromkeys(step["binds"], index))
                    elif self._load["script"] and isinstance(self.skipped[index], SystemExit):
                        del self.skipped[index]
                        break
            # A notebook's cells may have been run in another order than they stand in.
            # One whose names a later statement has bound is an old draft, and stays skipped.
            unfinished = [
                index
                for index in unfinished
                if index in self.skipped
                and all(bound_by.get(key, 0) <= index for key in self._steps[index]["binds"])
            ]
            due = [index for index in unfinished if self._can_run_now(index, namespace)]
        kept.restore()
        return module

    def _put_back_borrowed(self, step: Step, namespace: dict[str, Any]) -> None:
        for name, value in self._borrowed.items():
            if name in step["binds"] or (name in namespace and name in step["source"]):
                namespace[name] = copy.deepcopy(value)

    def _can_run_now(self, index: int, namespace: dict[str, Any]) -> bool:
        """Whether the name that a step lacked has been defined. Each name gives one more try."""
        lacked = missing_name(self.skipped[index])
        if lacked not in namespace or (index, lacked) in self._retried:
            return False
        self._retried.add((index, lacked))
        return True

    def _run_step(self, index: int, namespace: dict[str, Any]) -> None:
        self.skipped.pop(index, None)
        self._running.append(index)
        self._start_timer()
        try:
            source = self._steps[index]["source"]
            if index in self._watched:
                code = _watched(source, index)
            else:
                code = compiled(source, f"{SOURCE_PREFIX}{index}")
            self._timer.run(exec, code, namespace)
        except BaseException as error:
            self.skipped[index] = error
            # Its frames would keep all that the statement had allocated.
            traceback.clear_frames(error.__traceback__)
        if self._timer.expired:
            self.skipped[index] = OutOfTime()
            self._overruns += 1
        else:
            self._spent += self._timer.elapsed()
        self._running.pop()
        if not self._steps[index]["plain"] and self._is_full():
            raise FolderFull
        if self._running:  # This was a helper's step, and the import of the helper goes on.
            self._start_timer()

    def _start_timer(self) -> None:
        seconds = self._load["seconds"]
        spent = self._spent > _FILE_BUDGETS * seconds or self._overruns >= _OVERRUNS
        if spent and not self._steps[self._running[-1]]["needed"]:
            seconds *= _SMALL_SHARE
        self._announce(self._running[-1], seconds)
        self._timer.start(seconds)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        if level and globals and (package_name := self._package(globals["__name__"], level)):
            name = f"{package_name}.{name}".rstrip(".")
        top = name.partition(".")[0]
        if name in self._helpers:
            module = self._helper(name)
            for part in fromlist or ():
                if f"{name}.{part}" in self._helpers:
                    self._helper(f"{name}.{part}")
            return module if fromlist else self._helper(top)
        if level and not name:
            package = ModuleType(MAIN)
            vars(package).update({n: self._helper(n) for n in fromlist if n in self._helpers})
            return package
        # Compiled library code imports through its caller's builtins, with an empty list.
        if top in sys.stdlib_module_names or top in (*self._packages, MAIN) or fromlist == []:
            return __import__(name, globals, locals, fromlist, 0)
        if name in STAND_INS:
            return STAND_INS[name if fromlist else top]
        importer = sys._getframe(1).f_code.co_filename.removeprefix(SOURCE_PREFIX)
        if importer.isdigit() and top in self._steps[int(importer)]["unused"]:
            return Unused()
        raise ModuleNotFoundError(
            f"{name if top in STAND_INS else top} is not available here; answers may import "
            f"the standard library, {', '.join(self._packages)} and their own files",
            name=top,
        )

    def _package(self, importer: str, level: int) -> str:
        """Where a relative import starts from; empty for the submission's own folder."""
        is_package = any(helper.startswith(f"{importer}.") for helper in self._helpers)
        return ".".join(importer.split(".")[: is_package - level or None])

    def _helper(self, name: str) -> ModuleType:
        parent, _, last = name.rpartition(".")
        package = self._helper(parent) if parent else None
        if name not in self._loaded:
            module = self._run_module(name)
            if package:
                setattr(package, last, module)
        return self._loaded[name]

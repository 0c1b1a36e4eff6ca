"""Run a notebook's cells in IPython, as Jupyter's kernel would. Only notebook tests use this."""

import contextlib
import copy
import doctest
import inspect
import io
import mimetypes
import os
import re
import sys
import tempfile
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

from IPython.core import pylabtools
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from matplotlib import pyplot
from traitlets.config import Config

from ..imported.outline import CELL, DOCTEST
from . import event_loop
from .figures import pixels
from .run_code import SOURCE_PREFIX
from .stand_ins import nothing
from .timer import OutOfTime

_KEPT_TEXT = 2000
_NUMPY_SCALAR = re.compile(
    r"\bnp\.(?:(True|False)_|(?:u?int\d+|float\d+|str_)\(('[^']*'|[^()]*)\))"
)
# Told so, joblib works in one process. Left to find out, it warns, which would fail a test cell.
_ENVIRONMENT = {"JOBLIB_MULTIPROCESSING": "0", "NBGRADER_EXECUTION": "autograde"}


@dataclass
class RunningCell:
    """The running cell, and what it has done so far."""

    number: int = 0  # its place among all that this child has run
    shows_value: bool = False  # whether its last value is worked out as text
    most_pictures: int = 0  # 0 unless it belongs to a written answer
    error: BaseException | None = None
    value: str = ""  # its last value, or what a doctest's failed example gave
    warned: str = ""  # what it wrote to standard error
    example: str = ""  # a doctest's first failed example
    expected: str = ""  # what that example should have given
    checks: list[str] = field(default_factory=list)  # the names that it gave to `grader.check`
    commands: bool = False  # whether it had a shell command, which was left out
    pictures: list[Any] = field(default_factory=list)  # the pixels of its figures


_cell = RunningCell()
# For each `grader.check` of the last cell, the values of the variables that it rebound afterwards.
_checked: dict[str, dict[str, Any]] = {}


def run(
    number: int, form: str, source: str, context: str, shows_value: bool, most_pictures: int
) -> RunningCell:
    """Run a cell after the code `context`, or one of otter's tests for the check of that name."""
    global _cell
    cell = _cell = RunningCell(number=number, shows_value=shows_value, most_pictures=most_pictures)
    shell: Any = _Shell.instance()
    try:
        if form == CELL:
            _checked.clear()
            exec("" if source.startswith("%%") else context, shell.user_ns)
            result = event_loop.LOOP.run_until_complete(_run_cell(shell, source))
            cell.error = result.error_before_exec or result.error_in_exec or cell.error
            for name, then in _checked.items():
                _checked[name] = {k: v for k, v in then.items() if shell.user_ns.get(k) is not v}
        else:
            rebound = _checked.get(context)
            with patch.dict(shell.user_ns, rebound) if rebound else contextlib.nullcontext():
                (_run_doctest if form == DOCTEST else _call_test)(source, shell.user_ns)
    except Exception as error:
        cell.error = error
    return cell


async def _run_cell(shell: Any, source: str) -> Any:
    """As in Jupyter, the event loop is running, and a cell may wait on it."""
    plain = shell.transform_cell(source) if "await" in source or "async" in source else ""
    if not (plain and shell.should_run_async(source, transformed_cell=plain)):
        return shell.run_cell(source, store_history=True)
    result = await shell.run_cell_async(source, store_history=True, transformed_cell=plain)
    shell.events.trigger("post_execute")
    return result


def _run_doctest(source: str, namespace: dict[str, Any]) -> None:
    test = doctest.DocTestParser().get_doctest(source, namespace, "test", None, None)
    _FirstFailure(_EitherNumpy(), verbose=False).run(test, clear_globs=False)


def _call_test(source: str, namespace: dict[str, Any]) -> None:
    """otter gives each parameter the notebook's variable of that name, and `env` all of them."""
    own: dict[str, Any] = {}
    exec(compile(source, "<test>", "exec"), own)
    test = list(own.values())[-1]
    names = inspect.signature(test).parameters
    test(**{name: namespace if name == "env" else namespace.get(name) for name in names})


class _EitherNumpy(doctest.OutputChecker):
    """NumPy 2 shows as `np.True_` and `np.float64(0.5)` what NumPy 1 showed as `True` and `0.5`."""

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        if super().check_output(want, got, optionflags):
            return True
        plain = partial(_NUMPY_SCALAR.sub, r"\1\2")
        return super().check_output(plain(want), plain(got), optionflags)


class _FirstFailure(doctest.DocTestRunner):
    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        if not _cell.example:
            _cell.example = example.source.strip()
            _cell.expected = example.want.strip()
            _cell.value = got.strip()[:_KEPT_TEXT]

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, raised: Any) -> None:
        if isinstance(raised[1], OutOfTime):
            raise raised[1]
        if not _cell.example:
            _cell.example = example.source.strip()
            _cell.error = raised[1]


def _draw(figure: Any, *args: Any, **keywords: Any) -> None:
    """Showing a figure lays it out, which a test may depend on. Only a marker needs its pixels."""
    if len(_cell.pictures) < _cell.most_pictures and (figure.axes or figure.lines):
        _cell.pictures.append(_pixels_of_copy(figure))
    figure.draw_without_rendering()


def _pixels_of_copy(figure: Any) -> Any:
    """`pixels` changes a figure. One that cannot be copied gives no picture, and no error."""
    with contextlib.suppress(Exception), contextlib.ExitStack() as undo:
        duplicate = copy.deepcopy(figure)
        undo.callback(pyplot.close, duplicate)
        return pixels(duplicate)
    return None


class _Errors(io.TextIOBase):
    """Standard error. nbgrader fails a test cell that writes to it, even with a warning."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        _cell.warned += text[: _KEPT_TEXT - len(_cell.warned)]
        return len(text)


class _Compiler(CachingCompiler):
    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"{SOURCE_PREFIX}{_cell.number}"


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def compute_format_data(self, result: Any) -> Any:
        formatter: Any = self.shell and self.shell.display_formatter
        if _cell.shows_value and not _cell.value:
            forms = formatter.format(result, include=["text/plain"])[0]
            _cell.value = forms.get("text/plain", "")[:_KEPT_TEXT]
        return {"text/plain": ""}, {}

    def write_format_data(self, *data: Any) -> None:
        pass

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Displays(DisplayPublisher):
    """Prints what a written answer displays, other than its figures, and drops all the rest."""

    def publish(self, data: Any, *args: Any, **keywords: Any) -> None:
        if _cell.most_pictures and not (text := data.get("text/plain", "")).startswith("<Figure"):
            print(text)

    def clear_output(self, wait: bool = False) -> None:
        pass


class _Shell(InteractiveShell):
    """Starts no process and no window, and spends no time on tracebacks."""

    def system(self, command: str) -> None:
        _cell.commands = True

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        _cell.commands = True
        return SList() if split else ""

    def enable_matplotlib(self, gui: Any = None) -> Any:
        shell: Any = super()
        return shell.enable_matplotlib("agg" if gui == "agg" else "inline")

    def showtraceback(self, *args: Any, **keywords: Any) -> None:
        _cell.error = _cell.error or sys.exc_info()[1]

    showsyntaxerror = showindentationerror = showtraceback
    enable_gui = ask_exit = nothing

    def _format_exception_for_storage(self, *args: Any, **keywords: Any) -> dict[str, Any]:
        return {}


class _OtterNotebook:
    """otter's `grader`. Like the real one, it opens the notebook that it is told of."""

    def __init__(self, nb_path: str | None = None, *args: Any, **keywords: Any) -> None:
        if nb_path:
            Path(nb_path).stat()

    def check(self, question: str = "", *args: Any, **keywords: Any) -> None:
        _cell.checks.append(str(question))
        variables = _Shell.instance().user_ns.items()
        _checked[str(question)] = {name: value for name, value in variables if name[:1] != "_"}

    def __getattr__(self, name: str) -> Any:
        return nothing


def start(imports: list[str]) -> None:
    """Make the shell and load `imports`, in the fork server, while that may still write files."""
    os.environ.update(_ENVIRONMENT)
    # Libraries look for IPKernelApp to tell a notebook from a terminal.
    config = Config(HistoryManager={"enabled": False}, IPKernelApp={})
    # Newer versions of tqdm look for ipykernel instead, or for this small module of JupyterLite's.
    with contextlib.suppress(ImportError):
        __import__("IPython.utils._process_emscripten")
    vars(pylabtools).update(print_figure=_draw)
    mimetypes.init()
    with tempfile.TemporaryDirectory() as folder:
        shell: Any = _Shell.instance(
            config=config,
            ipython_dir=folder,
            compiler_class=_Compiler,
            displayhook_class=_LastValue,
            display_pub_class=_Displays,
        )
        shell.run_cell("%matplotlib inline")
        # What a first cell or a first figure loads, a child then has already.
        pyplot.semilogy([1, 100], label="$x$")
        pyplot.legend()
        pyplot.show()
    for name in imports:
        with contextlib.suppress(Exception):  # The cell that imports it will say what is wrong.
            package, _, last = name.rpartition(".")
            __import__(package or last, fromlist=[last] if package else [])


def settle() -> None:
    """Finish what `notebook_shims.settle` began, for a notebook's cells."""
    sys.stderr = _Errors()
    vars(pyplot).update(pause=nothing)
    event_loop.install()
    for name, members in (
        ("otter", {"Notebook": _OtterNotebook}),
        ("lt", {"check": _OtterNotebook().check, "submit": nothing}),
    ):
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(members)
    os.environ.update(_ENVIRONMENT)

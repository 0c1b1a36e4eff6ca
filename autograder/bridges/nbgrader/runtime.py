"""What `lt` is in a notebook exported to nbgrader."""

import contextlib
import io
import os
import sys
from functools import cached_property
from html import escape
from pathlib import Path

from ...engine.sandbox.launch import REPEATABLE
from ...errors import UserError
from ...rendering.as_html import figures_html
from ...rendering.as_text import explain_exercise
from ...result import ExerciseResult, Result
from ...student.notebook import for_handout
from ..kernel_common import exercise_of, grade_saved, shell

STAFF_FOLDER = "ltgrade"

_KERNEL_BYTES = 2 << 30


class NotPassed(AssertionError):
    """The error by which `nbgrader validate` learns of a failure. It shows no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).split("\n")


def cell_output(result: Result, exercise: ExerciseResult) -> dict[str, str]:
    """Make a test cell's value. nbgrader reads the mark from the text, and shows the HTML.

    It gives full marks for any text but a plain number from 0 to the cell's points.
    """
    style = "white-space:pre-wrap;word-break:normal"
    html = f'<pre style="{style}">{escape(explain_exercise(result, exercise))}</pre>'
    html += figures_html(exercise)
    return {
        "text/plain": repr(float(exercise.score)),
        "text/html": f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>',
    }


class _Mark:
    def __init__(self, output: dict[str, str]) -> None:
        self._output = output

    def __repr__(self) -> str:
        return self._output["text/plain"]

    def _repr_html_(self) -> str:
        return self._output["text/html"]


class Cells:
    """The calls in the test cells of the assignment `name`, whose files are in `folder`."""

    def __init__(self, name: str, folder: Path) -> None:
        self._name = name
        self._folder = folder
        self._marking = False
        autograding = os.environ.get("NBGRADER_EXECUTION") == "autograde"
        self._public = None if autograding else for_handout(folder)
        if autograding:
            _shield_kernel()

    def use_hidden_tests(self) -> None:
        """Make the next check give the mark. Only the staff's copy of a test cell calls this."""
        self._marking = True

    def check(self, name: str, hints: bool = False) -> None:
        """Run the public tests of an exercise on the cells that you have run."""
        if self._marking:
            self._marking = False
            self._give_mark(name)
            return
        if self._public is None:
            raise NotPassed("A check outside a test cell is not run while autograding.")
        report = self._public.report(name, hints)
        sys.modules["IPython"].display.display(report)
        if not report.passed:
            validating = os.environ.get("NBGRADER_EXECUTION") == "validate"
            raise NotPassed(repr(report) if validating else f"{name} does not pass yet.")

    def _give_mark(self, name: str) -> None:
        result = self._result
        mark = _Mark(cell_output(result, exercise_of(result, name)))
        # Anything on stderr before the value would score 0. A cell without a value would score in
        # full, and a notebook can turn values off, so this one is not left to the cell to show.
        sys.stderr.flush()
        with contextlib.redirect_stderr(io.StringIO()):
            shell().display_pub.clear_output()
            shell().displayhook(mark)

    @cached_property
    def _result(self) -> Result:
        return grade_saved(self._folder, self._bundle, draws=True)

    def _bundle(self) -> Path:
        """Find the file with the hidden tests.

        It is kept out of source/, since nbgrader releases every file there.
        """
        place = Path(STAFF_FOLDER, f"{self._name}.json")
        for folder in self._folder.parents:
            if (folder / place).exists():
                return folder / place
        raise UserError(f"The nbgrader course has no {place}. Export the assignment to it again.")


def _shield_kernel() -> None:
    """Let the notebook's own cells fail, rather than end the kernel and with it every mark."""
    shell().ask_exit = lambda: None
    if sys.platform == "linux":
        import resource

        # Each BLAS thread reserves memory that counts against the limit.
        os.environ.update({k: v for k, v in REPEATABLE.items() if k.endswith("_THREADS")})
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_KERNEL_BYTES, hard))

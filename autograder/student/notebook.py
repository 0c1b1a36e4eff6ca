"""`lt.check` and `lt.submit` inside a notebook."""

import atexit
import sys
from dataclasses import replace
from pathlib import Path

from ..bundle import Bundle, Work
from ..engine.imported.outline import fingerprints_of_tests
from ..engine.workers.worker import Worker
from ..errors import UserError
from ..result import Result, Status
from ..text import warn
from . import colab, commands
from .display import Report
from .handout import read_handout
from .history import History, unsaved_names
from .work_files import gather, to_hand_in, with_data

# A place then reads "this notebook as run, cell 7, line 2", where 7 is the cell's `In [7]`.
_HISTORY = "this notebook as run"


class _Shown(Report):
    """A report that the notebook has shown already."""

    def _ipython_display_(self) -> None:
        pass


class Checker:
    """The `lt` of a notebook.

    It checks the running notebook against `bundle`; outside IPython, the files in `folder`. In a
    notebook its worker warms up at once, so that the first check is as quick as the rest.
    """

    def __init__(self, bundle: Bundle, folder: Path) -> None:
        self._bundle = bundle
        self._folder = folder
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self._history = History(shell, fingerprints_of_tests(bundle)) if shell else None
        self._worker = commands.start_worker(bundle) if shell else None
        atexit.register(self.close)

    def check(self, name: str | None = None, hints: bool = False) -> Report:
        """Run the public tests of one exercise, or of all, on the cells that you have run."""
        report = self.report(name, hints)
        if not self._history:
            return report
        # Jupyter shows only a cell's last value, so a check in a loop would show nothing.
        sys.modules["IPython"].display.display(report)
        return _Shown(**vars(report))

    def report(self, name: str | None = None, hints: bool = False) -> Report:
        """Check, and show nothing."""
        spec = self._bundle.spec
        names = [exercise.name for exercise in spec.exercises]
        name = getattr(name, "__name__", name)
        if name is not None and name not in names:
            reason = f"There is no exercise {name!r}. Use one of: {', '.join(names)}."
            return Report(spec, Result.ungraded(spec, Status.EMPTY, reason))
        work = replace(self._work(), exercises=(name,) if name else None, draws=True)
        result = self._warm_worker().grade(work).result.for_student()
        if self._history and result.status in (Status.EMPTY, Status.WRONG_ASSIGNMENT):
            reason = f"Run the cell that defines {name or 'an exercise'}, then check again."
            result = replace(result, reason=reason)
        report = Report(spec, result, hints)
        # Jupyter has already shown the errors of other cells, some of which are long since fixed.
        return replace(report, result=replace(result, notes=())) if report.passed else report

    def submit(self, file: str | None = None) -> None:
        """Check and pack your work as it was last saved, so save the notebook first.

        In Colab, this packs the notebook as the browser shows it, and downloads the zip.
        """
        try:
            path = Path(file) if file else self._open_notebook()
            packed = commands.submit(self._warm_worker(), self._folder, path)
            if names := self._unsaved(path):
                warn(
                    f"Warning: what was packed differs from the cells that you have run, in "
                    f"{', '.join(names)}. If those are newer, save this notebook and submit again."
                )
            if colab.is_running():
                colab.download(packed)
        except UserError as error:
            warn(f"Error: {error}")

    def _open_notebook(self) -> Path | None:
        """The notebook that is nearest to the cells that were run, if the usual choice is not."""
        if colab.is_running():
            return colab.save_notebook(self._folder / f"{self._bundle.spec.name}-colab.ipynb")
        others = sorted(self._folder.glob("*.ipynb")) if self._unsaved(None) else []
        return min([None, *others], key=lambda path: len(self._unsaved(path))) if others else None

    def _unsaved(self, file: Path | None) -> list[str]:
        """Name what has run and would not be packed with `file`."""
        if not self._history:
            return []
        saved = gather(self._folder, file)
        if self._bundle.is_imported:
            home = file.parent if file else self._folder
            return self._history.unsaved_cells(to_hand_in(saved, self._bundle, home))
        return unsaved_names(self._work(), saved, self._bundle.spec)

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def _work(self) -> Work:
        work = gather(self._folder)
        if not self._history:
            return work
        # The other notebooks are checked as they are saved.
        several = len({exercise.notebook for exercise in self._bundle.spec.exercises}) > 1
        saved = {p: data for p, data in work.files.items() if several or p.endswith(".py")}
        files = {**saved, _HISTORY: self._history.notebook(in_order=self._bundle.is_imported)}
        return with_data(Work(files, main=_HISTORY), self._folder)

    def _warm_worker(self) -> Worker:
        self._worker = self._worker or commands.start_worker(self._bundle)
        return self._worker


def for_handout(folder: Path) -> Checker:
    return Checker(read_handout(folder), folder)

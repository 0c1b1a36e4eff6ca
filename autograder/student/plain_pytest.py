"""Let plain `pytest` report the public tests, as the grader runs them on the student's work."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import pytest

from ..bundle import Bundle, Work
from ..engine.confinement.isolation import PLAIN, Isolation
from ..engine.grader import Grader
from ..engine.imported.outline import describe_tests, kernel_imports
from ..engine.sandbox.sandbox import Sandbox
from ..engine.trials.fixtures import Fixtures
from ..engine.trials.suite import Suite
from ..errors import UserError
from ..rendering.as_text import explain_test
from ..result import Outcome, TestResult
from ..text import printable
from .handout import read_handout
from .work_files import gather


def configure(config: pytest.Config, folder: Path) -> None:
    """What a handout's conftest.py calls."""
    try:
        config.pluginmanager.register(_Plugin(folder, read_handout(folder), gather(folder)))
    except UserError as error:
        raise pytest.UsageError(str(error)) from None


class _NotebookTest(pytest.Item):
    """Stands for a test of an imported assignment. The plugin reports it, and never runs it."""

    def runtest(self) -> None:
        raise pytest.UsageError("This test runs only as part of its notebook.")


class _Plugin(Fixtures):
    """Grades the marked tests first and then reports them. Any other test runs as usual."""

    def __init__(self, folder: Path, bundle: Bundle, work: Work) -> None:
        self._folder = folder
        self._bundle = bundle
        self._work = work
        self._results: dict[pytest.Item, TestResult] = {}
        self._closing_lines: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        for test in describe_tests(self._bundle):
            items.append(_NotebookTest.from_parent(session, name=test.id, nodeid=test.id))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        items = [item for item in session.items if item.get_closest_marker("exercise")]
        cells = [item for item in session.items if isinstance(item, _NotebookTest)]
        if (items or cells) and not (session.config.option.collectonly or session.testsfailed):
            try:
                self._grade(items, cells)
            except UserError as error:
                raise pytest.UsageError(str(error)) from None

    def _grade(self, items: list[pytest.Item], cells: Sequence[pytest.Item]) -> None:
        spec = self._bundle.spec
        suite = Suite(self._folder, spec, self, items)
        kernel = kernel_imports(self._bundle)
        with closing(Sandbox(Isolation(PLAIN), spec.packages, kernel)) as sandbox:
            result = Grader(self._bundle, suite, sandbox).grade(self._work).result
        if not result.file:
            raise UserError(result.reason)
        by_id = {test.id: test for exercise in result.exercises for test in exercise.tests}
        self._results = {
            item: by_id[info.id] for item, info in zip(items, suite.tests, strict=True)
        }
        self._results |= {cell: by_id[cell.name] for cell in cells}
        self._closing_lines = [f"Checked {result.file}.", *(f"Note: {n}" for n in result.notes)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool | None:
        if not (test := self._results.get(item)):
            return None
        passed = test.outcome is Outcome.PASSED
        place = {"nodeid": item.nodeid, "location": item.location}
        item.ihook.pytest_runtest_logstart(**place)
        report = pytest.TestReport(
            item.nodeid,
            item.location,
            keywords={},
            outcome="passed" if passed else "failed",
            longrepr=None if passed else explain_test(test),
            when="call",
        )
        item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(**place)
        return True

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        for line in self._closing_lines:
            terminalreporter.write_line(printable(line))

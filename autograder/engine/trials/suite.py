"""An assignment's tests, collected by pytest once and then run again for each submission."""

import ast
import re
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pytest

from ...bundle import HIDDEN_TESTS, PUBLIC_TESTS, TestInfo
from ...errors import UserError
from ...spec import Spec
from ...text import points
from .. import seeding
from .fixtures import Fixtures, TestRun, describe_test

_UNUSED_PLUGINS = """cacheprovider capture debugging doctest faulthandler junitxml logging pastebin
    stepwise terminal threadexception unittest unraisableexception warnings"""
# An answer can put the test's own code to work, through a callback or an odd value.
_TEST_CPU_SECONDS = 60
_TEST_MEMORY = 2 << 30


class Overtime(BaseException):
    """The test's own code ran too long. No `except Exception` on the way may swallow this."""


class Suite:
    """The collected tests of the files in `folder`."""

    def __init__(self, folder: Path, spec: Spec, fixtures: Fixtures, items: list[Any]) -> None:
        self.folder = folder
        self._fixtures = fixtures
        self.tests = tuple(describe_test(item, spec) for item in items)
        self._items = {info.id: item for info, item in zip(self.tests, items, strict=True)}
        # A generator at the top of a test file would give each student other data.
        self._generators = [
            (value.bit_generator, value.bit_generator.state)
            for module in {item.module for item in items}
            for value in vars(module).values()
            if isinstance(value, np.random.Generator)
        ]
        for file in _test_files(folder):
            _check_names(file)
        if (folder / HIDDEN_TESTS).exists():
            _check_points(spec, self.tests)

    def run(self, test_run: TestRun) -> None:
        """Run one test with fresh fixtures, and let out whatever it raises."""
        item = self._items[test_run.info.id]
        self._fixtures.test_run = test_run
        seeding.reseed(test_run.seed("globals"))
        for generator, state in self._generators:
            generator.state = state
        item._initrequest()
        _interrupt_after(_TEST_CPU_SECONDS)
        try:
            item.ihook.pytest_runtest_setup(item=item)
            item.runtest()
        finally:
            _interrupt_after(0)
            item.session._setupstate.teardown_exact(None)

    def explain(self, error: BaseException) -> str:
        """An error of a test's own, with the line of the test."""
        return _explain(error, self.folder)


def with_suite(folder: Path, spec: Spec, key: bytes, use: Callable[[Suite], None]) -> None:
    """Collect the tests in `folder`, and call `use` while pytest's session is open."""
    fixtures = Fixtures()
    errors: list[BaseException] = []

    class Driver:
        def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
            assert call.excinfo
            error = call.excinfo.value
            errors.append(UserError(f"{_explain(error.__cause__ or error, folder)}. Fix the test."))

        def pytest_runtestloop(self, session: pytest.Session) -> bool:
            try:
                if not errors:
                    _limit_memory()
                    use(Suite(folder, spec, fixtures, session.items))
                    errors.append(StopIteration())
            except Exception as error:
                errors.append(error)
            return True

    seeding.capture()
    seeding.reseed(int.from_bytes(key, "big"))
    (folder / "pytest.ini").write_text("[pytest]\n", encoding="utf-8")
    files = map(str, _test_files(folder))
    unused = [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    pytest.main([*unused, f"--rootdir={folder}", *files], plugins=[fixtures, Driver()])
    if not errors:
        raise UserError("pytest could not load the tests. Check the assignment's conftest.py.")
    if not isinstance(errors[0], StopIteration):
        raise errors[0]


def _test_files(folder: Path) -> list[Path]:
    return [folder / name for name in (PUBLIC_TESTS, HIDDEN_TESTS) if (folder / name).exists()]


def _explain(error: BaseException, folder: Path) -> str:
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    ours = [f"{Path(file).name}, line {line}: " for file, line in places if str(folder) in file]
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, pytest.FixtureLookupError):
        ours_are = "ours are student, check, rng, variant, data and hidden_data"
        message = f"there is no fixture {error.argname!r}; {ours_are}"
    text = f"{''.join(ours[-1:])}{type(error).__name__}: {message}"
    return re.sub(re.escape(str(folder)) + r"[/\\]?", "", text)[:2000]


def _check_names(file: Path) -> None:
    """Refuse the tests that pytest would pass over in silence."""
    seen = set()
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.FunctionDef):
            where = f"{file.name}, line {node.lineno}: {node.name}"
            marked = any("exercise(" in ast.unparse(d) for d in node.decorator_list)
            if marked and not node.name.startswith("test"):
                raise UserError(f"{where} would never run. Start its name with test_.")
            if node.name.startswith("test") and node.name in seen:
                raise UserError(f"{where} hides an earlier test of that name. Rename one.")
            seen.add(node.name)


def _check_points(spec: Spec, tests: tuple[TestInfo, ...]) -> None:
    for exercise in spec.protected_exercises:
        own = [test for test in tests if test.exercise == exercise.name]
        total = sum(test.points for test in own)
        if abs(total - exercise.points) > 1e-6:
            places = "; ".join(f"{t.id.partition('::')[0]}, line {t.line}" for t in own)
            raise UserError(
                f"assignment.toml gives {exercise.name} {points(exercise.points)} points, but its "
                f"tests add up to {points(total)} ({places or 'it has none'}). Make the two agree."
            )


def _limit_memory() -> None:
    """A soft limit, so that the sandbox, which inherits it, can still set its own."""
    if sys.platform == "linux":
        import resource

        from ..confinement.guards import address_space

        if resource.getrlimit(resource.RLIMIT_AS)[1] == resource.RLIM_INFINITY:
            limit = address_space() + _TEST_MEMORY
            resource.setrlimit(resource.RLIMIT_AS, (limit, resource.RLIM_INFINITY))


@contextmanager
def own_time_limited(seconds: float) -> Iterator[None]:
    """Raise Overtime if a test's functions, called outside their test, take too long."""
    _interrupt_after(seconds)
    try:
        yield
    finally:
        _interrupt_after(0)


def _interrupt_after(seconds: float) -> None:
    def interrupt(*_: object) -> NoReturn:
        raise Overtime(f"the test's own code ran for more than {seconds} s")

    if hasattr(signal, "setitimer"):
        if seconds:
            signal.signal(signal.SIGPROF, interrupt)
        signal.setitimer(signal.ITIMER_PROF, seconds)

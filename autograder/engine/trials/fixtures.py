"""The pytest plugin: the `exercise` marker and the fixtures of an assignment's tests."""

import copy
import hmac
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from ...bundle import DATA, HIDDEN_DATA, HIDDEN_TESTS, PUBLIC_TESTS, TestInfo
from ...errors import UserError
from ...spec import Spec
from ...variants import Values
from ..answers.gates import Gate
from ..answers.session import Session
from ..checks import Budget, Check
from ..checks.failure import Misuse, TestFault

_EXAMPLE = '@pytest.mark.exercise("function_name", points=2)'


@dataclass
class TestRun:
    """One test's run on one answer: its seeds, and the check that it used, if any."""

    __test__ = False

    info: TestInfo
    session: Session
    key: bytes
    budget: Budget
    cache: dict[Any, Any] = field(default_factory=dict)
    check: Check | None = None
    values: Values = field(default_factory=dict)  # those of the student's variant
    gate: Gate | None = None  # for a hidden test in a practice check

    def seed(self, purpose: str) -> int:
        """Streams of different purposes, or tests, tell nothing about each other."""
        message = f"{self.info.id}\0{purpose}".encode()
        return int.from_bytes(hmac.digest(self.key, message, "sha256")[:16], "big")


class StudentFixture:
    """The submission, as far as one test may see it: the answer to its own exercise."""

    def __init__(self, name: str, answer: Any) -> None:
        self._name = name
        setattr(self, name, answer)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise Misuse(
            f"a test of {self._name} may use only student.{self._name}, not student.{name}, "
            "so that one bug costs once"
        )


class Fixtures:
    """The pytest plugin that serves the fixtures of the current `test_run`."""

    test_run: TestRun

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "exercise(name, points): the exercise a test grades")

    @pytest.fixture
    def student(self) -> StudentFixture:
        return StudentFixture(self.test_run.info.exercise, self.test_run.session.answer)

    @pytest.fixture
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.test_run.seed("test"))

    @pytest.fixture
    def check(self) -> Check:
        test_run = self.test_run
        test_run.check = Check(
            np.random.default_rng(test_run.seed("check")),
            last_call=lambda: test_run.session.transcript.last_call(),
            recent=lambda: tuple(test_run.session.transcript.recent),
            cache=test_run.cache,
            budget=test_run.budget,
            allows=test_run.gate.allows if test_run.gate else lambda call: True,
        )
        return test_run.check

    @pytest.fixture
    def variant(self) -> Values:
        if not self.test_run.values:
            raise TestFault("this assignment has no variants. Set `variants` in assignment.toml")
        return copy.deepcopy(self.test_run.values)

    # The paths are relative, so that one under `data` means the same file to an answer.
    @pytest.fixture
    def data(self, request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Path:
        monkeypatch.chdir(request.path.parent)
        return Path(DATA)

    @pytest.fixture
    def hidden_data(self, request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Path:
        monkeypatch.chdir(request.path.parent)
        if not self.test_run.info.hidden:
            raise TestFault(f"only a hidden test may read {HIDDEN_DATA}. Move it to {HIDDEN_TESTS}")
        return Path(HIDDEN_DATA)


def describe_test(item: pytest.Item, spec: Spec) -> TestInfo:
    """Read a collected test's marker and label. UserError says where and how they are wrong."""
    function = getattr(item, "function", None)
    line = (item.location[1] or 0) + 1
    where = f"{item.path.name}, line {line}: {item.name}"
    marker = item.get_closest_marker("exercise")
    if not marker or len(marker.args) != 1 or set(marker.kwargs) != {"points"}:
        raise UserError(f"{where} must name its exercise and its points. Write {_EXAMPLE}.")
    exercise = marker.args[0]
    points = marker.kwargs["points"]
    names = [e.name for e in spec.exercises]
    if exercise not in names:
        raise UserError(
            f"{where} grades {exercise!r}, which assignment.toml does not list. "
            f"Add it there, or use one of: {', '.join(names)}."
        )
    if exercise in (e.name for e in spec.notebook_exercises):
        raise UserError(
            f"{where} grades {exercise}, whose tests are cells of its notebook. To grade it here, "
            "give it another kind in assignment.toml."
        )
    if type(points) not in (int, float) or not math.isfinite(points) or points < 0:
        raise UserError(f"{where} has points={points!r}. Give a number, 0 or more.")
    label = (function.__doc__ or "").strip().partition("\n")[0]
    label = label or item.name.partition("[")[0].removeprefix("test_").replace("_", " ")
    if case := getattr(item, "callspec", None):
        # A case's own id could spell out a hidden input.
        siblings = [i for i in item.session.items if getattr(i, "function", None) is function]
        number = siblings.index(item) + 1 if item in siblings else case.id
        label = f"{label} (case {number})"
    name = f"{item.path.name}::{item.nodeid.partition('::')[2]}"
    hidden = item.path.name != PUBLIC_TESTS
    fixtures = getattr(item, "fixturenames", ())
    return TestInfo(
        id=name,
        exercise=exercise,
        label=label,
        points=float(points),
        hidden=hidden,
        line=line,
        reads_hidden_data=HIDDEN_DATA in fixtures,
        uses_variant="variant" in fixtures,
    )

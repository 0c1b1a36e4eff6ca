"""Plans and grades of small programs, for an assignment `hw` with the exercises `f` and `g`."""

import json
from textwrap import dedent

from rig import bundle

from autograder.bundle import Work
from autograder.engine.confinement.isolation import Isolation
from autograder.engine.source import make_plan
from autograder.engine.workers.worker import Worker


def notebook(*cells):
    """A cell that starts with "md:" is markdown."""
    entries = [
        {"cell_type": "markdown" if c.startswith("md:") else "code", "source": c.splitlines(True)}
        for c in cells
    ]
    return json.dumps({"cells": entries, "nbformat": 4, "metadata": {}}).encode()


def as_files(files):
    """Text alone stands for hw.py."""
    files = files if isinstance(files, dict) else {"hw.py": files}
    return {p: dedent(d).encode() if isinstance(d, str) else d for p, d in files.items()}


def plan(files, main=None):
    return make_plan(
        as_files(files),
        "hw",
        {
            name: {"kind": "function", "methods": [], "forbid": [], "borrowed": False}
            for name in "fg"
        },
        main,
    )


class Judge:
    """Grades in the real sandbox. `f()` and `g()` earn a point each for the value that is asked."""

    TESTS = """
    import ast, pathlib

    def expected(name):
        return ast.literal_eval(pathlib.Path({path!r}).read_text(encoding="utf-8"))[name]

    @exercise("g", points=1)
    def test_g(student):
        assert student.g() == expected("g")

    @exercise("f", points=1)
    def test_f(student):
        assert student.f() == expected("f")
    """

    def __init__(self, folder, level=None):
        self._expected = folder / "expected.txt"
        tests = self.TESTS.format(path=str(self._expected))
        self.worker = Worker(
            bundle(tests, {"g": 1, "f": 1}, cpu_seconds=1), Isolation(level, allow_plain=True)
        )

    def grade(self, files, f=1, g=1, main=None):
        self._expected.write_text(repr({"f": f, "g": g}), encoding="utf-8")
        return self.worker.grade(Work(as_files(files), main=main)).result

    def f(self, files, value=1, main=None):
        """The result of the one test of `f`."""
        return self.grade(files, value, main=main).exercises[1].tests[0]

    def accepts(self, files, value=1, main=None):
        return self.f(files, value, main).outcome == "passed"

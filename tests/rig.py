"""Small bundles and work, written inline, for tests of the engine."""

import json
import os
from textwrap import dedent

import pytest

from autograder.bundle import Bundle, Work
from autograder.engine.confinement.isolation import LANDLOCK, UID
from autograder.spec import Exercise, Spec

# The uid level needs root. CI is root, and must never leave it out.
CONFINED = [LANDLOCK, UID] if os.geteuid() == 0 or os.environ.get("CI") else [LANDLOCK]
# For slow tests that are not about a guard. `make test-full` repeats them at the uid level.
CONFINED_IN_FULL = [
    LANDLOCK,
    *(pytest.param(each, marks=pytest.mark.full) for each in CONFINED[1:]),
]


def some_in_full(cases, *slow):
    """Give a test's parameters, with the `slow` ones left to `make test-full`."""
    assert set(slow) <= set(cases)
    return [pytest.param(each, marks=pytest.mark.full) if each in slow else each for each in cases]


def script(source, name="work.py", **helpers):
    files = {name: source, **{f"{key}.py": text for key, text in helpers.items()}}
    return Work({path: dedent(text).encode() for path, text in files.items()})


def notebook(*cells, name="work.ipynb", kernel="python3"):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    document = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {"kernelspec": {"name": kernel, "display_name": kernel}},
        "cells": [{**blank, "source": dedent(cell)} for cell in cells],
    }
    return Work({name: json.dumps(document).encode()})


def bundle(tests, points, model=None, mistakes=(), **limits):
    """`tests` is the hidden file, less its imports; `points` is by exercise."""
    exercises = tuple(Exercise(name, name, worth, **limits) for name, worth in points.items())
    source = "import numpy as np\nimport pytest\n\nexercise = pytest.mark.exercise\n" + dedent(
        tests
    )
    files = {"test_hidden.py": source.encode()}
    return Bundle(Spec("work", "Work", exercises), files, b"key", model and script(model), mistakes)


def outcomes(result):
    return {exercise.name: exercise.outcome.value for exercise in result.exercises}


TOTAL = "def total(values):\n    return float(sum(values))\n"
POSITIVE = "def positive(values):\n    return [v > 0 for v in values]\n"
PAIR = bundle(
    """
    st, eps = "the test's own", 1e-9

    @exercise("total", points=2)
    def test_total(student, check, rng):
        values = rng.normal(size=20)
        check.equal(student.total(values), values.sum(), rtol=eps)
        assert st == "the test's own"

    @exercise("positive", points=1)
    def test_positive(student, check, rng):
        values = rng.normal(size=20)
        check.equal(student.positive(values), values > 0)
    """,
    {"total": 2, "positive": 1},
    TOTAL + POSITIVE,
    cpu_seconds=0.5,
    memory_mb=256,
)

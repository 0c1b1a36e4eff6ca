"""A variable that was right until a later line changed it."""

from dataclasses import replace

import pytest
from rig import bundle, notebook

from autograder.engine.workers.worker import Worker

TESTS = """
@exercise("table", points=1)
def test_table(student, check):
    check.equal(student.table, {"a": [1, 2], "b": [3, 4]})
"""
RIGHT = 'table = {"a": [1, 2]}\ntable["b"] = [3, 4]'


@pytest.fixture(scope="module")
def worker():
    with Worker(bundle(TESTS, {"table": 1}, RIGHT, kind="variable")) as started:
        yield started


def diagnosis(worker, *cells):
    work = replace(notebook(*cells), exercises=("table",))
    (result,) = worker.grade(work).result.exercises
    assert result.score == 0
    return result.diagnosis


@pytest.mark.parametrize(
    ("cell", "place"),
    [
        ('print(table)\ntable["a"][0] = 7\nsize = len(table)', 'line 2: `table["a"][0] = 7`'),
        ('table = {"a": table["a"]}', "line 1: `table = "),
        ("other = table\nx = 1\nother.clear()\ny = 2", "line 3: `other.clear()`"),
    ],
)
def test_the_line_is_named(worker, cell, place):
    assert f"work.ipynb, cell 2, {place}" in diagnosis(worker, RIGHT, cell)


def test_the_line_that_changes_a_data_frame_is_named():
    tests = """
    import pandas as pd

    @exercise("table", points=1)
    def test_table(student, check):
        check.equal(student.table, pd.DataFrame({"a": [2, 1]}))
    """
    right = 'import pandas as pd\ntable = pd.DataFrame({"a": [2, 1]})'
    built = bundle(tests, {"table": 1}, right, kind="variable")
    with Worker(replace(built, spec=replace(built.spec, packages=("pandas",)))) as worker:
        found = diagnosis(worker, right, "table.head()", 'table.sort_values("a", inplace=True)')
    assert "cell 3, line 1" in found


def test_no_line_is_named_if_the_value_was_never_right(worker):
    assert diagnosis(worker, RIGHT.replace("3", "5"), 'table["a"][0] = 7') == ""

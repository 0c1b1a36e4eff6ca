"""A child has SciPy and pyplot only if its code uses them."""

import pytest
from rig import bundle, script

from autograder.engine.workers.worker import Worker

TEST = """
@exercise("loaded", points=1)
def test_loaded(student):
    assert False, student.loaded()
"""
# The call in its first line rules the quick pass out. The names are spelt so as to be no mention.
FILE = """
NAMES = list(["scipy." + "sta" + "ts", "matplotlib.pyplot"])
import sys
import matplotlib.pyplot as plt
from scipy import stats

def loaded():
    return [name.partition(".")[0] for name in NAMES if name in sys.modules]

def draw():
    plt.plot([1, 2])

def figure():
    draw()
"""


@pytest.fixture(scope="module")
def worker():
    with Worker(bundle(TEST, {"loaded": 1})) as started:
        yield started


@pytest.mark.parametrize(
    ("end", "libraries"),
    [
        ("", []),
        ("figure()", ["matplotlib"]),
        ("stats.norm.cdf(0)", ["scipy"]),
        ("def unused(law=stats.norm):\n    pass", ["scipy"]),
        ("globals()['fig' + 'ure']()", ["scipy", "matplotlib"]),
    ],
    ids=["neither", "through two functions", "at the top", "in a default", "by a lookup"],
)
def test_a_whole_file_runs_with_the_libraries_that_it_needs(worker, end, libraries):
    result = worker.grade(script(FILE + end)).result
    assert f"AssertionError: {libraries}" in result.exercises[0].tests[0].detail.message
    assert result.notes == ()

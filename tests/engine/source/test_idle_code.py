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


RIGHT_TEST = """
@exercise("apply", points=1)
def test_apply(student, check):
    check.equal(student.apply("expit"), 0.5)
"""
# In each, the name that the answer needs comes from the test, or is not spelt as it was bound.
NAMED_BY_THE_TEST = """
from scipy.special import expit
ZERO = float(0)

def apply(name):
    return globals()[name](ZERO)
"""
IN_A_HELPER = """
import operator
import links

def apply(name):
    return operator.methodcaller(name + "_link", 0)(links)
"""
LINKS = """
from scipy import special

def expit_link(x):
    return special.expit(x)
"""
UNDER_ANOTHER_NAME = """
import matplotlib as mpl
import matplotlib.animation
HALF = float(0.5)

def apply(name):
    return mpl.animation.FuncAnimation and HALF
"""
IN_GREEK = """
from scipy.special import ndtr as \N{GREEK PHI SYMBOL}, expit
ZERO = float(0)

def apply(name):
    return \N{GREEK PHI SYMBOL}(ZERO)
"""


@pytest.fixture(scope="module")
def strict_worker():
    with Worker(bundle(RIGHT_TEST, {"apply": 1})) as started:
        yield started


@pytest.mark.parametrize(
    "source",
    [NAMED_BY_THE_TEST, IN_A_HELPER, UNDER_ANOTHER_NAME, IN_GREEK],
    ids=["a lookup of an import", "a lookup in a helper", "a submodule", "a normalised name"],
)
def test_no_right_answer_lacks_an_import_that_seemed_idle(strict_worker, source):
    assert strict_worker.grade(script(source, links=LINKS)).result.score == 1

"""Causes in what an answer passes to a learner or a sampler, and in a simulation's values."""

from dataclasses import replace

import pytest
from rig import bundle, script

from autograder.engine.workers.worker import Worker

TESTS = """
from scipy import stats

@exercise("risks", points=1)
def test_risks(student, check, rng):
    check.equal(student.risks(lambda x, y, at, k: 0 * at, 12, 5, 30, rng), np.zeros(30))

@exercise("means", points=0.5)
@pytest.mark.parametrize("n", [4, 5])
def test_means(student, check, rng, n):
    got = student.means(lambda n: rng.normal(size=n), n, 400)
    check.law(got, stats.halfnorm(0, n**-0.5))
"""
RISKS = """
def risks(learner, n, m, reps, rng):
    once = rng.integers(10, size=n)
    for _ in range(reps):
        x = rng.integers(10, size=n)
        y = np.sin(x)
        at = rng.random(m)
        learner(x, y, at, n // 2)
    return np.zeros(reps)
"""
MEANS = """
def means(draw, n, reps):
    return np.abs([draw(n).mean() for _ in range(reps)])
"""


def source(text):
    return f"import numpy as np\n{text}"


@pytest.fixture(scope="module")
def worker():
    with Worker(bundle(TESTS, {"risks": 1, "means": 1}, source(RISKS + MEANS))) as started:
        yield started


def diagnosis(worker, name, text):
    (result,) = worker.grade(replace(script(source(text)), exercises=(name,))).result.exercises
    assert result.score == 0
    return result.diagnosis


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("x = rng.integers(10, size=n)", "x = once", "the same first argument and the same second"),
        ("y, at,", "y, x[:m],", "rows in its third argument that are also in its first"),
        ("y = np.sin(x)", "y = rng.integers(2, size=n)", "so the two do not belong together"),
        ("x = rng.integers(10, size=n)", "x = rng.permutation(10)", "a row twice"),
        ("x = rng.integers(10, size=n)", "x = rng.integers(10, size=m)", "it should have `n`"),
        ("x = rng.integers(10,", "x = rng.integers(9,", "the largest value"),
        ("y = np.sin(x)", "y = np.sin(x) + 5", "second argument that are too large"),
        ("n // 2", "n // 3", "too small a number as its fourth argument"),
        ("range(reps)", "range(1)", "calls `learner` only once"),
        # These are other ways to do the same, and the fault lies elsewhere.
        ("x = rng.integers(10, size=n)", "x = np.sort(rng.choice(10, n))", ""),
        ("learner(x, y, at, n // 2)", "[learner(x, y, at[[i]], 6) for i in range(m)]", ""),
        ("learner(x, y, at, n // 2)", "learner(x, y, k=6, at=at)", ""),
    ],
)
def test_what_a_learner_is_given(worker, old, new, cause):
    text = RISKS.replace(old, new).replace("np.zeros(reps)", "rng.random(reps)")
    found = diagnosis(worker, "risks", text)
    assert cause in found
    assert bool(found) == bool(cause)


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ("np.abs([draw(9 * n).mean() for _ in range(reps)])", "too large a number as its argument"),
        ("np.abs(draw(n).mean() + np.zeros(reps))", "calls `draw` only once"),
        ("np.abs(np.convolve(draw(reps + 15), np.ones(16) / 8, 'valid'))", "not independent"),
        ("np.abs([draw(n).mean() for _ in range(reps)]).astype(int)", "only whole numbers"),
        ("np.zeros_like(draw(reps))", ""),
        # To draw all at once is no fault.
        ("np.abs(draw(n * reps).reshape(reps, n)).max(axis=1)", ""),
    ],
)
def test_what_a_simulation_draws_and_returns(worker, result, cause):
    found = diagnosis(worker, "means", f"def means(draw, n, reps):\n    return {result}")
    assert cause in found
    assert bool(found) == bool(cause)

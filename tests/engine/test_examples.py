"""Examples for objects, for long arrays and for errors above a ceiling."""

import re
from dataclasses import replace
from textwrap import dedent

import numpy as np
import pytest
from rig import bundle, script

from autograder.bundle import StaffAnswer
from autograder.engine.workers.worker import Worker

TESTS = """
@exercise("Shrunk", points=1)
def test_refits(student, check, rng):
    lam = rng.uniform(1, 2)
    model = student.Shrunk(lam)
    for y in rng.normal(size=(2, 3)):
        model.fit(y)
        check.equal(model.predict(), y.sum() / (3 + lam))

@exercise("Total", points=1)
def test_rounds(student, check, rng):
    # A transcript keeps fewer round trips than these.
    rewards = rng.random(80)
    total = student.Total()
    got = []
    for reward in rewards:
        total.add(float(reward))
        got.append(total.value())
    check.equal(got, rewards.cumsum())

@exercise("Total", points=1)
def test_fixed_rounds(student, check, rng):
    student.Total().add(rng.random())
    total = student.Total()
    total.add(-4.25)
    check.equal(total.value(), -4.25)

@exercise("grid", points=1)
def test_grid(student, check, rng):
    step = rng.uniform(1, 2)
    check.equal(student.grid(step), step * np.arange(6000).reshape(2000, 3))

@exercise("shrink", points=1)
def test_shrink(student, check, rng):
    sigma = rng.uniform(10, 20)

    def errors(n):
        fits = [student.shrink(rng.normal(50, sigma, n), sigma) for _ in range(60)]
        return (check.array(fits) - 50) ** 2

    ceiling = lambda n: 10 * sigma**2 / n
    check.learner_rate(errors, [16, 64], (-np.inf, 0), ceiling, exponent=-1, reps=60)
"""
MODEL = """
import numpy as np

class Shrunk:
    def __init__(self, lam):
        self.lam = lam

    def fit(self, y):
        self.mean = y.sum() / (len(y) + self.lam)

    def predict(self):
        return self.mean

class Total:
    def __init__(self):
        self.rewards = []

    def add(self, reward):
        self.rewards.append(reward)

    def value(self):
        return sum(self.rewards)

def grid(step):
    return step * np.arange(6000).reshape(2000, 3)

def shrink(y, sigma):
    return y.mean() - sigma / len(y) ** 0.5
"""
PENALTY = "sigma / len(y) ** 0.5"
TOO_MUCH = MODEL.replace(PENALTY, f"12 * {PENALTY}")


@pytest.fixture(scope="module")
def worker():
    work = replace(script(TOO_MUCH), exercises=("shrink",))
    mistake = StaffAnswer("shrink", "twelve", "Your penalty is 12 times too large.", work)
    points = {"Shrunk": 1, "Total": 2, "grid": 1, "shrink": 1}
    built = bundle(TESTS, points, MODEL, (mistake,))
    kinds = (replace(e, kind="class") if e.name.istitle() else e for e in built.spec.exercises)
    with Worker(replace(built, spec=replace(built.spec, exercises=tuple(kinds)))) as started:
        yield started


def grade(worker, name, source):
    return worker.grade(replace(script(source), exercises=(name,))).result.exercises[0]


def run(source, example):
    """What the last line of an example gives after the others."""
    *first, last = example.called.split("\n")
    exec("\n".join([dedent(source), *first]), names := {})
    return eval(last, names)


@pytest.mark.parametrize(
    ("name", "old", "new", "lines"),
    [
        # It is made, and then fitted and asked twice.
        ("Shrunk", "+ self.lam)", "+ self.lam); self.lam *= 2", 5),
        # It is made, and first goes wrong after its fourth round of two calls.
        ("Total", "sum(self.rewards)", "sum(self.rewards[-3:])", 9),
    ],
)
def test_an_example_has_the_calls_that_led_to_it(worker, name, old, new, lines):
    source = MODEL.replace(old, new)
    example = grade(worker, name, source).example
    assert len(example.called.split("\n")) == lines
    assert np.isclose(run(source, example), float(example.returned))
    assert np.isclose(run(MODEL, example), float(example.expected))


def test_an_example_has_the_calls_that_led_to_an_error(worker):
    source = MODEL.replace("+ self.lam)", "+ self.lam); del self.lam")
    example = grade(worker, "Shrunk", source).example
    assert example.called.count("obj.fit(") == 2
    assert "lam" in example.message


def test_calls_that_a_hidden_test_always_makes_are_not_shown(worker):
    result = grade(worker, "Total", MODEL.replace("append(reward)", "append(abs(reward))"))
    assert result.score == 1
    assert result.example is None


def test_a_long_array_is_shown_with_its_first_wrong_entry(worker):
    source = MODEL.replace("np.arange(6000)", "np.arange(6000).clip(0, 4500)")
    assert "Entry [1500, 1] is" in grade(worker, "grid", source).example.message


def test_an_error_above_a_ceiling_is_shown_with_the_ceiling_and_the_setting(worker):
    result = grade(worker, "shrink", MODEL.replace(PENALTY, "sigma**2 / len(y) ** 0.5"))
    example = result.example
    sigma = float(re.fullmatch(r"shrink\(<array of shape \(16,\)>, (.*)\)", example.called)[1])
    found = re.search(
        r"n = 16 the median error is (.*), and the ceiling is (.*)\.", example.message
    )
    assert float(found[1]) == pytest.approx(sigma**4 / 16, rel=0.2)
    assert float(found[2]) == pytest.approx(10 * sigma**2 / 16, rel=1e-3)
    assert str(sigma) not in result.tests[0].detail.called


def test_errors_that_only_resemble_a_mistakes_do_not_name_it(worker):
    assert grade(worker, "shrink", TOO_MUCH + "\n").mistake == "twelve"
    # The sign is wrong too, but the errors have the same law.
    assert not grade(worker, "shrink", MODEL.replace(PENALTY, f"-12 * {PENALTY}")).mistake

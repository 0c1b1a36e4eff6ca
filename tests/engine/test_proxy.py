"""What tests can pass to an answer and get back from it."""

import pytest
from rig import bundle, script

from autograder.engine.workers.worker import Worker

TESTS = """
@exercise("apply", points=1)
def test_callbacks(student, check, rng):
    check.equal(student.apply(lambda x, by: x * by, np.arange(3), by=2), [0, 2, 4])
    check.equal(student.apply(lambda f: f(20) + 1, None), 41)
    check.array(student.apply(lambda g: g.random(3), rng), (3,))

@exercise("fit", points=1)
def test_fitted_objects_and_closures(student, check):
    model, closure = student.fit([1.0, 3.0])
    check.equal(model.mean, 2)
    check.equal(model.predict(np.zeros(2)), [2, 2])
    check.equal(closure.map([(1,), (2,)]), [3, 4])
    check.equal(student.fit(model), 2)

@exercise("draw", points=1)
def test_each_repeat_gets_fresh_arguments(student, rng):
    results = student.draw.repeat(50, np.zeros(2), rng)
    assert len({result[0] for result in results}) == 50
    assert {result[1] for result in results} == {1}

@exercise("draw", points=1)
def test_expected_errors(student, rng):
    with pytest.raises(ValueError):
        student.draw(np.zeros(0), rng)

@exercise("noise", points=0)
def test_shows_the_value(student, check):
    check.equal(student.noise(), -1)
"""
ANSWERS = """
import random, secrets
import numpy as np

def apply(f, x, **keywords):
    return f(lambda v: 2 * v) if x is None else f(x, **keywords)

class Model:
    def __init__(self, mean): self.mean = mean
    def predict(self, x): return x + self.mean

def fit(data):
    if isinstance(data, Model):
        return data.mean
    mean = np.mean(data)
    return Model(mean), lambda x: x + mean

SHARED = np.zeros(2)
def draw(counts, rng):
    if not len(counts):
        raise ValueError("empty")
    counts += 1
    SHARED[:] = np.random.Generator(rng.bit_generator.jumped()).random(), counts[1]
    return SHARED

def noise():
    sources = [np.random, np.random.default_rng(), np.random.RandomState(), random, random.Random()]
    return sum(s.random() for s in sources) + secrets.randbelow(1000) + hash("a") % 1000
"""
BUNDLE = bundle(TESTS, {"apply": 1, "fit": 1, "draw": 2, "noise": 0})


@pytest.fixture(scope="module")
def worker():
    with Worker(BUNDLE) as worker:
        yield worker


def test_callbacks_closures_objects_and_generators(worker):
    result = worker.grade(script(ANSWERS)).result
    assert result.score == 4, result


def test_default_entropy_follows_the_key_alone(worker):
    first = worker.grade(script(ANSWERS)).result
    with Worker(BUNDLE) as other:
        assert other.grade(script(ANSWERS), key=b"another").result != first
        assert other.grade(script(ANSWERS)).result == first


def test_a_bad_call_of_a_callback_is_the_answers_error(worker):
    test = worker.grade(script("def apply(f, x, by):\n    return f()")).result.exercises[0].tests[0]
    assert (test.outcome, test.location.line) == ("error", 2)
    assert "TypeError" in test.detail.message


def test_a_hidden_input_cannot_be_smuggled_into_the_students_view(worker):
    cheat = "def fit(data):\n    print(data)\n    raise type(f'E{data}', (Exception,), {})(data)"
    result = worker.grade(script(cheat)).result
    assert "3.0]" in str(result)
    assert "3.0]" not in str(result.for_student())

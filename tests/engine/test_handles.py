"""Values that keep their type through the real sandbox, and what a test can do with a handle."""

from dataclasses import replace

import pytest
from rig import CONFINED, bundle, outcomes, script

from autograder.bundle import StaffAnswer
from autograder.engine.confinement.isolation import Isolation
from autograder.engine.workers.worker import Worker

TESTS = """
import pandas as pd
from scipy import sparse

@exercise("means", points=1)
def test_tables(student, check):
    frame = pd.DataFrame({"rule": ["a", "b", "a"], "loss": [1.0, 2.0, 3.0]})
    check.equal(student.means(frame), pd.Series({"a": 2.0, "b": 2.0}))

@exercise("gram", points=1)
def test_sparse_and_named(student, check):
    result = student.gram(sparse.csr_array([[1, 0], [0, 2]]))
    assert sparse.issparse(result.matrix)
    check.equal(result.matrix, [[1, 0], [0, 4]])

@exercise("squares", points=1)
def test_sequence(student):
    squares = student.squares(4)
    assert (len(squares), squares[3], squares[1:3], list(squares)) == (4, 9, [1, 4], [0, 1, 4, 9])
    assert 4 in squares and 5 not in squares
    assert not hasattr(squares, "absent")
    squares.n = 2
    assert len(squares) == 2

@exercise("count", points=1)
def test_generator(student):
    numbers = student.count(3)
    assert next(numbers) == 0
    assert list(numbers) == [1, 2]

@exercise("root", points=1)
def test_message(student):
    with pytest.raises(ValueError, match="^negative"):
        student.root(-1)
    assert all(map(student.root, [1, 4]))
"""
ANSWERS = """
from collections import namedtuple

def means(frame):
    return frame.groupby("rule")["loss"].mean()

Gram = namedtuple("Gram", "matrix size")

def gram(x):
    return Gram(x @ x.T, x.nnz)

class Squares:
    def __init__(self, n): self.n = n
    def __len__(self): return self.n
    def __getitem__(self, i): return [k * k for k in range(self.n)][i]

def squares(n):
    return Squares(n)

def count(n):
    yield from range(n)

def root(x):
    if x < 0:
        raise ValueError("negative input")
    return x ** 0.5
"""
NAMES = ("means", "gram", "squares", "count", "root")
TOTALS = ANSWERS.replace(".mean()", ".sum()")
PLAIN = bundle(
    TESTS, dict.fromkeys(NAMES, 1), ANSWERS, (StaffAnswer("means", "sum", "Sums.", script(TOTALS)),)
)
BUNDLE = replace(PLAIN, spec=replace(PLAIN.spec, packages=("numpy", "scipy", "pandas")))


@pytest.fixture(scope="module")
def worker():
    with Worker(BUNDLE) as started:
        yield started


def graded(worker, name, old, new):
    assert old in ANSWERS
    return worker.grade(script(ANSWERS.replace(old, new))).result.exercises[NAMES.index(name)]


@pytest.mark.parametrize("level", CONFINED)
def test_right_answers_pass_without_importing_the_libraries(level):
    with Worker(BUNDLE, Isolation(level)) as worker:
        assert outcomes(worker.grade(script(ANSWERS)).result) == dict.fromkeys(NAMES, "passed")


def test_a_sparse_matrix_reaches_an_answer_whose_assignment_has_no_pandas():
    with Worker(PLAIN) as worker:
        work = replace(script(ANSWERS), exercises=("gram",))
        assert outcomes(worker.grade(work).result) == {"gram": "passed"}


def test_a_wrong_table_is_described_and_diagnosed(worker):
    result = graded(worker, "means", ".mean()", '.agg("sum")')
    assert result.tests[0].detail.returned == "<Series of 2 rows: 'a': 4.0, 'b': 2.0>"
    assert result.mistake == "sum"


def test_the_same_numbers_under_other_labels_are_another_mistake(worker):
    assert graded(worker, "means", ".mean()", ".sum().rename(str.upper)").mistake == ""


def test_another_message_fails(worker):
    assert graded(worker, "root", "negative input", "bad input").outcome == "failed"


def test_a_generator_that_ends_early_is_told_so(worker):
    (test,) = graded(worker, "count", "range(n)\n\ndef root", "()\n\ndef root").tests
    assert "ran out of values" in test.reason


def test_stop_iteration_from_a_call_does_not_end_the_tests_loop(worker):
    assert graded(worker, "root", "return x ** 0.5", "raise StopIteration").outcome == "error"


def test_an_object_that_lacks_something_is_told_what(worker):
    (test,) = graded(worker, "squares", "__len__", "length").tests
    assert test.reason == "Your object does not work with len()."
    (test,) = graded(worker, "gram", "Gram(x @ x.T, x.nnz)", "object()").tests
    assert test.reason == "Your object has no attribute `matrix`."

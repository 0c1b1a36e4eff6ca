"""Plain asserts, so that the benchmark can give nbgrader and otter the very same tests."""

import numpy as np
import pytest


@pytest.mark.exercise("hoeffding_tail", points=1)
def test_hoeffding_example(student):
    assert np.isclose(student.hoeffding_tail(100, 0.1), 0.2706705665)


@pytest.mark.exercise("knn_classify", points=1)
def test_knn_example(student):
    points = np.array([[0.0], [1.0], [5.0], [6.0]])
    assert list(student.knn_classify(points, np.array([0, 0, 1, 1]), points + 0.1, 1)) == [
        0,
        0,
        1,
        1,
    ]


@pytest.mark.exercise("tail_frequency", points=1)
def test_tail_example(student):
    assert student.tail_frequency(4, 0.5, 0.75, 100, np.random.default_rng(0)) == 0

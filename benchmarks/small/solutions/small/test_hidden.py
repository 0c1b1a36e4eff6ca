import numpy as np
import pytest


@pytest.mark.exercise("hoeffding_tail", points=1)
def test_hoeffding(student):
    for n, t in [(50, 0.2), (400, 0.05), (1000, 0.1)]:
        assert np.isclose(student.hoeffding_tail(n, t), 2 * np.exp(-2 * n * t * t), atol=0)


@pytest.mark.exercise("knn_classify", points=1)
def test_knn(student):
    rng = np.random.default_rng(1)
    points = rng.random((1000, 2))
    labels = rng.integers(0, 2, 1000)
    queries = rng.random((50, 2))
    order = np.linalg.norm(queries[:, None] - points, axis=2).argsort(axis=1)
    expected = labels[order[:, :5]].sum(axis=1) > 2
    assert np.array_equal(student.knn_classify(points, labels, queries, 5), expected)


@pytest.mark.exercise("tail_frequency", points=1)
def test_tail(student):
    share = student.tail_frequency(16, 0.25, 0.125, 20_000, np.random.default_rng(2))
    assert abs(share - 0.1896546) < 0.017

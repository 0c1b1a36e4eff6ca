"""The handout's examples. The hidden tests check the same statements on other inputs."""

import math

import numpy as np
import pytest


def column(*values):
    return np.array(values, dtype=float)[:, None]


def on_the_line(X_train, y_train, X_test, k):
    """k-NN regression for d = 1, so that later exercises do not depend on your first."""
    distances = np.abs(np.asarray(X_test) - np.asarray(X_train)[:, 0])
    return np.asarray(y_train)[np.argsort(distances)[:, :k]].mean(axis=1)


@pytest.mark.exercise("knn_regress", points=1)
def test_regress_example(student, check):
    """k-NN regression on four points of the plane."""
    X, y = np.array([[0.0, 0], [3, 0], [2, 2], [5, 5]]), np.array([1.0, 2, 4, 9])
    X_test = np.array([[0.0, 0], [5, 4]])
    check.equal(student.knn_regress(X, y, X_test, 2), [2.5, 6.5])
    check.equal(student.knn_regress(X, y, X_test, 3), [7 / 3, 5.0])


@pytest.mark.exercise("knn_classify", points=1)
def test_classify_example(student, check):
    """k-NN classification with three classes on the line."""
    X, y, X_test = column(0, 1, 2, 6, 7), np.array([2, 0, 0, 1, 1]), column(0.1, 6.2)
    check.equal(student.knn_classify(X, y, X_test, 3), [0, 1])
    check.equal(student.knn_classify(X, y, X_test, 1), [2, 1])


@pytest.mark.exercise("partition_regress", points=1)
def test_partition_example(student, check):
    """The partition estimate in a full cell, in an empty cell and at 1."""
    X, y = column(0.1, 0.2, 0.8), np.array([1.0, 2, 6])
    check.equal(student.partition_regress(X, y, column(0, 0.25, 1), 4), [1.5, 3.0, 6.0])


@pytest.mark.exercise("nadaraya_watson", points=1)
def test_kernel_example(student, check):
    """Nadaraya-Watson on two points, near them and far away."""
    X, y = column(0, 2), np.array([0.0, 4])
    check.equal(student.nadaraya_watson(X, y, column(0, 1, 1000), 2.0), [1.51016268, 2.0, 4.0])


@pytest.mark.exercise("error_curves", points=1)
def test_curves_example(student, check):
    """Both errors for three training points and one test point."""
    data = column(0, 1, 3), np.array([0.0, 2, 4]), column(2.5), np.array([1.0])
    check.equal(student.error_curves(on_the_line, *data, [1, 2]), [[0.0, 1.0], [9.0, 4.0]])


@pytest.mark.exercise("choose_k", points=1)
def test_choice_example(student, check):
    """Two-fold cross-validation on four points."""
    X, y = column(0, 1, 3, 7), np.array([0.0, 2, 4, 10])
    check.equal(student.choose_k(on_the_line, X, y, [2, 1], 2), (1, [26.0, 12.0]))


@pytest.mark.exercise("limit_risk", points=1)
def test_limit_example(student, check):
    """The limiting risk of 1-NN and of 3-NN, when eta is 0.2 everywhere."""
    check.equal(student.limit_risk(np.array([1.0]), np.array([0.2]), 1), 0.32)
    check.equal(student.limit_risk(np.array([1.0]), np.array([0.2]), 3), 0.2624)


@pytest.mark.exercise("excess_risks", points=1)
def test_risks_example(student, check, rng):
    """For n = 64 and d = 1, a method that predicts k where the target is 1 is off by 15."""

    def predicts_k(X_train, y_train, X_test, k):
        return np.full(len(X_test), float(k))

    def one(X):
        return np.ones(len(X))

    check.equal(student.excess_risks(predicts_k, one, 2.0, 64, 1, 5, 3, rng), [15.0**2] * 3)


@pytest.mark.exercise("excess_risks", points=1)
def test_risks_rate(student, check, rng):
    """For d = 1 and a target of 0, only the variance is left, and it shrinks like n^(-2/3)."""
    variances = {8: 1, 64: 1 / 4, 512: 1 / 16}

    def zero(X):
        return np.zeros(len(X))

    # At a single test input the error is the square of one Gaussian.
    check.rate(
        lambda n: student.excess_risks(on_the_line, zero, 2.0, n, 1, 1, 40, rng),
        reference=lambda n, rng: variances[n] * rng.chisquare(1, 1000),
        sizes=list(variances),
        reps=40,
        exponent=-2 / 3,
        y_label="mean excess risk",
    )


@pytest.mark.exercise("my_learner", points=0.5)
def test_learner_example(student, check):
    """On one easy sample of 512 points, the excess risk is below 0.04."""
    rng = np.random.default_rng(0)
    x, x_test = rng.random(512), np.linspace(0.05, 0.95, 16)
    y = rng.normal(2 * np.abs(x - 0.5), 0.5)
    predicted = check.array(student.my_learner(x, y, x_test), (16,))
    risk = np.mean((predicted - 2 * np.abs(x_test - 0.5)) ** 2)
    check.that(risk < 0.04, "The excess risk is too large.", got=risk, expected="below 0.04")


@pytest.mark.exercise("my_learner", points=0.5)
def test_learner_short_rate(student, check, rng):
    """A shorter run of the grader's test, which allows more for chance: 32 runs at each size."""
    sizes, reps = [64, 512, 4096], 32

    def errors(n):
        period, phase = rng.uniform(0.4, 0.6, (reps, 1)), rng.random((reps, 1))
        x = rng.random((reps, n + 16))
        target = rng.normal(size=(reps, 1)) + 2 * period * np.abs((x / period + phase) % 1 - 0.5)
        cases = list(zip(x[:, :n], rng.normal(target[:, :n], 0.5), x[:, n:], strict=True))
        predicted = np.array([check.array(got, (16,)) for got in student.my_learner.map(cases)])
        return np.mean((predicted - target[:, n:]) ** 2, axis=1)

    check.learner_rate(
        errors, sizes, (-math.inf, -0.4), lambda n: n ** (-2 / 3), reps=reps, exponent=-2 / 3
    )

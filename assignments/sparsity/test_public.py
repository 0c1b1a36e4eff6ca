"""The handout's examples and a few more. The hidden tests check the same on other inputs."""

import math

import numpy as np
import pytest

CLOSE = {"rtol": 1e-5, "atol": 1e-9}
PHI, Y = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 2, 6])


@pytest.mark.exercise("estimated_risk", points=1)
def test_estimated_risk_example(student, check):
    """The estimates for the empty support, for one feature and for two."""
    check.equal(student.estimated_risk(PHI, Y, [0], 3.0), 32 / 3, **CLOSE)
    check.equal(student.estimated_risk(PHI, Y, [0, 1], 3.0), 12.5, **CLOSE)
    check.equal(student.estimated_risk(PHI, Y, [], 3.0), 41 / 3, **CLOSE)


@pytest.mark.exercise("best_subset", points=1)
def test_best_subset_example(student, check):
    """The best subset at five prices, and two features that are useful only together."""
    choices = {0.1: [0, 2.8], 0.01: [0.5, 2.5], 7.0: [0, 0], 0.07: [0, 2.8], 0.04: [0.5, 2.5]}
    for lam, theta in choices.items():
        check.equal(student.best_subset(PHI, Y, lam), theta, atol=0.005)
    Phi, y = np.array([[5.0, 5], [4, 3], [3, 4]]), np.array([0.0, 3, -3])
    check.equal(student.best_subset(Phi, y, 0.7), [3.0, -3.0], atol=0.005)


@pytest.mark.exercise("thresholds", points=1)
def test_thresholds_example(student, check):
    """Both thresholdings of four values."""
    got = student.thresholds(np.array([5, -3.5, 2, -7]), 4.5)
    check.equal(got, [[5, -3.5, 0, -7], [0.5, 0, 0, -2.5]], **CLOSE)


@pytest.mark.exercise("null_selection", points=1)
def test_null_selection_example(student, check):
    """What AIC keeps of 100 useless features, and what a price five times as high keeps."""
    check.equal(student.null_selection(900, 100, 3.0, 0.01), [15.729921, 0.5724067], **CLOSE)
    check.equal(student.null_selection(900, 100, 3.0, 0.05), [0.15654023, 0.018566135], **CLOSE)


@pytest.mark.exercise("duality_gap", points=1)
def test_duality_gap_example(student, check):
    """The gap on both sides of the minimiser and at it, and with two features."""
    Phi, y = np.ones((3, 1)), np.array([1.0, 3, 8])
    for theta, gap in [(1.0, 53 / 24), (3.0, 1.5), (2.5, 0.0)]:
        check.equal(student.duality_gap(Phi, y, 1.5, np.array([theta])), gap, **CLOSE)
    check.equal(student.duality_gap(PHI, Y, 0.5, np.array([-1.0, 5])), 7.1829427, **CLOSE)


@pytest.mark.exercise("lasso", points=1)
def test_lasso_example(student, check):
    """The objective is within a factor $1 + 10^{-6}$ of the least, at three penalties."""

    def objective(theta, lam):
        return np.mean((Y - PHI @ theta) ** 2) / 2 + lam * np.abs(theta).sum()

    for lam, best in [(0.1, [0.4, 2.5]), (3.0, [0.0, 1.0]), (5.0, [0.0, 0.0])]:
        theta = check.array(student.lasso(PHI, Y, lam), (2,))
        close = objective(theta, lam) <= (1 + 1e-6) * objective(best, lam)
        check.that(close, "The objective is not close enough to its least value.", got=theta)


@pytest.mark.exercise("plot_path", points=1)
def test_path_example(student, check):
    """The path of two features at three penalties, on labelled axes with the right scales."""
    figure = student.plot_path(PHI, Y, 3)
    panel = check.axes(figure, xscale="log", yscale="linear", labelled=True)
    lams = [14 / 300, 14 / 30, 14 / 3]
    check.curve(panel, lams, [34 / 75, 1 / 30, 0], name="the path of feature 0", atol=0.01)
    check.curve(panel, lams, [2.5, 2.5, 0], name="the path of feature 1", atol=0.01)


@pytest.mark.exercise("safe_penalty", points=1)
def test_safe_penalty_example(student, check):
    """The penalty for five columns of ones, and for two columns of different lengths."""
    check.equal(student.safe_penalty(np.ones((100, 5)), 3.0, 0.1), 1.8209126, **CLOSE)
    check.equal(student.safe_penalty(PHI, 0.7, 0.05), 3.0891876, **CLOSE)


@pytest.mark.exercise("sparse_learner", points=0.5)
def test_learner_rate(student, check, rng):
    r"""With $\sigma = 1$, $k = 2$ and $d = 64$, the error is under the ceiling and falls with n."""

    def errors(n):
        truths = np.zeros((48, 64))
        truths[:, :2] = rng.uniform(4, 8, (48, 2)) * rng.choice([-1, 1], (48, 2))
        values = []
        for truth in rng.permuted(truths, axis=1):
            Phi = rng.normal(size=(n, 64))
            theta = check.array(student.sparse_learner(Phi, rng.normal(Phi @ truth), 1.0), (64,))
            values.append(np.sum((theta - truth) ** 2))
        return values

    check.learner_rate(
        errors,
        [32, 128, 512],
        (-math.inf, -0.7),
        lambda n: 20 * math.log(64) / n,
        reps=48,
        exponent=-1,
        y_label="median error",
    )


@pytest.mark.exercise("sparse_learner", points=0.5)
def test_learner_in_noise(student, check, rng):
    r"""In pure noise with $\sigma = 1$, at most a third of the errors are above the ceiling."""
    Phi = rng.normal(size=(128, 2048))

    def errors():
        fits = [student.sparse_learner(Phi, y, 1.0) for y in rng.normal(size=(16, 128))]
        return [np.sum(check.array(theta, (2048,)) ** 2) for theta in fits]

    check.seldom_above(errors, math.log(2048) / 128 / 3, probability=1 / 3, batches=6)

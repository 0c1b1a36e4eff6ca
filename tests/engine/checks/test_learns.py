"""`check.learns`: its level and power, what it says of the error, and what it refuses."""

import numpy as np
import pytest
from checking import Local, failure_of, make_check, sequential_rejection_chance

from autograder.engine.checks import Budget, significance
from autograder.engine.checks.failure import Misuse

SETTINGS = {"sizes": (10, 1000), "noise": 1.0, "exponent": -1, "slope": -0.7, "ceiling": 1.0}


def constant(n, rng):
    height = rng.normal()
    return lambda x: np.full(len(x), height)


def predicting(estimate):
    return Local(lambda x, y, at: np.full(len(at), estimate(y)))


def rejection_chance(p, alpha):
    """The exact chance that `mostly_true` says yes."""
    return sequential_rejection_chance(p, 1 / 2, significance.LIKELY, alpha)


def test_the_sign_test_keeps_its_level():
    assert rejection_chance(0.5, 1e-8) <= 1e-8


@pytest.mark.parametrize(("p", "missed"), [(0.75, 0.015), (0.8, 1e-3), (0.9, 1e-6)])
def test_the_sign_test_has_its_stated_power(p, missed):
    assert 1 - rejection_chance(p, 1e-8) <= missed


@pytest.mark.parametrize("p", [0.5, 0.65])
def test_the_sign_test_rejects_as_often_as_computed(p):
    rng, runs = np.random.default_rng(0), 2000
    count = sum(significance.mostly_true(lambda: rng.random() < p, 0.1) for _ in range(runs))
    # Four standard errors of a share of 2,000 are at most 0.045.
    assert count / runs == pytest.approx(rejection_chance(p, 0.1), abs=0.045)


def test_the_sample_mean_passes_and_gets_its_curve():
    budget = Budget()
    check = make_check(budget=budget)
    check.learns(predicting(np.mean), constant, **SETTINGS)
    assert check._rate.sizes == [10, 1000]
    assert check._rate.observed[1] < check._rate.high[1]
    assert budget.spent == 1e-8


@pytest.mark.parametrize(
    ("predict", "start"),
    [
        (
            lambda x, y, at: np.resize(y, len(at)),
            "The error shrinks too slowly as n grows. Variance makes up most",
        ),
        (
            lambda x, y, at: 0 * at + y.mean() + 0.5,
            "The error shrinks too slowly as n grows. Bias makes up most",
        ),
        (
            lambda x, y, at: 0 * at + 1e200,
            "The error shrinks too slowly as n grows. Bias makes up most",
        ),
    ],
)
def test_a_failure_names_the_part_of_the_error_that_was_measured(predict, start):
    failure = failure_of(make_check().learns, Local(predict), constant, **SETTINGS)
    assert failure.reason.startswith(start)


def test_a_bias_is_not_put_down_to_smoothing():
    def sorts_only_x(x, y, at):
        return np.interp(at, np.sort(x), np.convolve(y, np.ones(9) / 9, "same"))

    def line(n, rng):
        return lambda x: 10 * x

    reason = failure_of(make_check().learns, Local(sorts_only_x), line, **SETTINGS).reason
    assert "Bias makes up most" in reason
    assert "smoothing" not in reason


def test_equal_bias_and_variance_are_not_told_apart():
    # Each prediction is one noisy output plus 1, so the squared bias and the variance are both 1.
    learner = Local(lambda x, y, at: np.resize(y, len(at)) + 1)
    assert "Neither" in failure_of(make_check().learns, learner, constant, **SETTINGS).reason


def test_the_right_rate_can_still_miss_the_ceiling():
    settings = {**SETTINGS, "ceiling": 1e-6}
    failure = failure_of(make_check().learns, predicting(np.mean), constant, **settings)
    assert failure.reason.startswith("The error is above the ceiling. Variance")


def test_an_exact_fit_passes_although_its_rounding_does_not_shrink():
    check = make_check()
    check.learns(predicting(np.mean), constant, **{**SETTINGS, "noise": 0})
    assert max(check._rate.observed) < 1e-28


def test_inputs_may_have_several_columns():
    def linear(n, rng):
        theta = rng.normal(size=3)
        return lambda X: X @ theta

    def inputs(count, rng):
        return rng.normal(size=(count, 3))

    check, learner = make_check(), Local(lambda X, y, at: at @ np.linalg.lstsq(X, y, rcond=None)[0])
    check.learns(learner, linear, inputs=inputs, **SETTINGS)
    assert check._rate.slope < -0.7


@pytest.mark.parametrize("result", [None, 0.5, [0.5], np.full(32, np.nan)])
def test_a_result_that_is_no_prediction_fails_without_blame(result):
    failure = failure_of(make_check().learns, Local(lambda *_: result), constant, **SETTINGS)
    assert "most of it" not in failure.reason


@pytest.mark.parametrize(
    "change",
    [
        {"sizes": (1000, 10)},
        {"sizes": (10, 100, 1000)},
        {"sizes": (10.5, 1000)},
        {"slope": -1.5},
        {"noise": -1},
        {"ceiling": 0},
        {"inputs": lambda count, rng: rng.random(count + 1)},
    ],
)
def test_a_bad_argument_is_the_fault_of_the_test(change):
    with pytest.raises(Misuse):
        make_check().learns(predicting(np.mean), constant, **{**SETTINGS, **change})

"""Values that were computed independently of the library."""

import numpy as np
import pytest
from pytest import approx

from lt_reference import concentration, experiments, laws, no_free_lunch, problems


def test_binomial_tails():
    assert concentration.bernoulli_tail(16, 1 / 4, 1 / 8) == approx(0.1896546, abs=5e-8)
    assert concentration.bernoulli_tail(20, 0.5, 0.45) == approx(2.00272e-5, abs=5e-11)
    assert concentration.hoeffding_tail(20, 0.45, two_sided=False) == approx(3.03539e-4, abs=5e-10)


@pytest.mark.parametrize(("M", "mean"), [(1, 0), (10, 1.538753), (100, 2.507594), (1000, 3.241436)])
def test_expected_gaussian_maximum(M, mean):
    assert laws.GaussianMaximum(M).mean() == approx(mean, abs=5e-7)


def test_smallest_frequency_of_a_thousand_coins():
    assert laws.bernoulli_mean(10, 0.5).minimum_of(1000).mean() == approx(0.0376444, abs=5e-8)


def test_memoriser_averaged_over_labellings():
    assert no_free_lunch.labelling_risks(no_free_lunch.memoriser, 4, 3).mean() == approx(27 / 128)


def test_two_gaussians():
    problem = problems.TwoGaussians(2.0)
    assert problem.bayes_risk == approx(0.0227501, abs=5e-8)
    assert problem.one_nn_limit == approx(0.034299, abs=5e-7)


def test_polynomial_experiment():
    problem = problems.PolynomialRegression()
    assert problem.bayes_risk == 1 / 16
    assert [problem.approximation_error(k) for k in range(4)] == approx([4 / 45, 4 / 45, 0, 0])

    expected = (19 - np.arange(2, 16)) / 320
    exact = [laws.least_squares_training_error(20, k + 1, 1 / 4).mean() for k in range(2, 16)]
    training, _ = experiments.polynomial_errors(problem, 20, 15, 100, np.random.default_rng(0))
    assert exact == approx(expected)
    assert np.all(np.abs(training.mean[2:] - expected) < 4 * training.standard_error[2:])
    assert np.all(np.diff(training.mean) < 0)


def test_local_averaging_experiment():
    _, risk = experiments.knn_errors(problems.tent(), 100, 25, 500, np.random.default_rng(0))
    assert risk.mean.min() == approx(0.01125, abs=1e-4)
    assert 10 <= risk.x[risk.mean.argmin()] <= 14

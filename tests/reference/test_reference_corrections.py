"""In each example of solutions/CORRECTIONS.md, the printed statement fails and ours holds."""

import numpy as np
import pytest
from pytest import approx

from lt_reference import concentration, decision, laws, martingales, models, pac, problems
from lt_reference.surrogates import SQUARE

SIGN = laws.random_walk(1)


def test_bernstein_needs_a_bound_on_the_centred_variable():
    # Z = 2 B - 1 deviates twice as far as the Bernoulli variable B.
    exact = concentration.bernoulli_tail(1000, 0.01, 0.08 / 2, two_sided=True)
    printed = concentration.bernstein_tail(1000, 0.08, 4 * 0.01 * 0.99, c=1)
    assert (f"{exact:.1e}", f"{printed:.1e}") == ("8.3e-20", "2.1e-21")
    assert exact <= concentration.bernstein_tail(1000, 0.08, 4 * 0.01 * 0.99, c=1.98)


def test_the_two_sided_bernstein_radius_needs_log_two_over_delta():
    printed = concentration.bernstein_radius(1, 0.8, 1, 1, two_sided=False)
    assert printed == approx(0.817, abs=5e-4)
    assert SIGN.map(np.abs).tail(printed) == approx(1)
    assert SIGN.map(np.abs).tail(concentration.bernstein_radius(1, 0.8, 1, 1)) == 0


def test_bernstein_does_not_always_improve_on_hoeffding():
    assert concentration.bernstein_tail(100, 0.2, 1, 1) == approx(0.307, abs=5e-4)
    assert concentration.hoeffding_tail(100, 0.2, -1, 1) == approx(0.271, abs=5e-4)
    assert not concentration.bernstein_beats_hoeffding(0.2, 1, 1, -1, 1)


def test_the_vector_bound_needs_mean_zero():
    radius = martingales.vector_mean_radius(100, 0.05)
    assert radius == approx(0.372, abs=5e-4)
    assert np.linalg.norm(np.tile([1, 0], (100, 1)).mean(axis=0)) > radius
    assert laws.random_walk(100).map(np.abs).tail(100 * radius) <= 0.05


def test_mcdiarmids_proof_needs_the_width_of_the_increments():
    # A fair sign has |V| <= 1, but it lies in an interval of length 2.
    mgf = SIGN.map(np.exp).mean()
    assert np.exp(1 / 8) < mgf <= concentration.hoeffding_mgf_bound(1, -1, 1)


def test_consistency_is_about_the_excess_risk():
    problem = problems.NoisyThreshold(0.5, noise=0.25)
    X, y = problem.sample(4000, np.random.default_rng(0))
    assert np.mean((X[:, 0] >= 0.5) != y) == approx(0.25, abs=0.03)
    assert problem.excess_risk(0.5) == 0


@pytest.mark.parametrize(("eta", "optimal"), [(0, True), (0.5, True), (1, True), (0.25, False)])
def test_random_prediction_is_also_optimal_at_one_half(eta, optimal):
    joint, loss = decision.binary_joint([1], [eta]), 1 - np.eye(2)
    risk = decision.randomised_risk(joint, loss, decision.posterior(joint))
    assert decision.bayes_risk(joint, loss) == min(eta, 1 - eta)
    assert (risk == decision.bayes_risk(joint, loss)) == optimal


def test_martingale_differences_are_centred_given_the_past_not_the_present():
    up, down = (np.diff(martingales.doob_martingale(sum, SIGN, [1, last])) for last in (1, -1))
    assert (up[-1], down[-1]) == approx((1, -1))


def test_bounded_differences_needs_independence():
    c = martingales.bounded_differences(np.mean, [0, 1], 10)
    bound = martingales.mcdiarmid_tail(0.4, c)
    assert bound == approx(0.082, abs=5e-4)
    mean_of_ten_copies_of_one_coin = laws.mean_deviation(1, 0.5)
    assert mean_of_ten_copies_of_one_coin.tail(0.4) == approx(1)
    assert laws.mean_deviation(10, 0.5).tail(0.4) <= bound


def test_bernsteins_lemma_needs_its_leading_one():
    mgf, printed = SIGN.map(np.exp).mean(), np.e - 2
    assert (mgf, printed) == approx((1.543, 0.718), abs=5e-4)
    assert printed < mgf <= 1 + printed <= concentration.bernstein_mgf_bound(1, 1, 1)


def test_inverting_bernstein_takes_the_sum_of_the_two_terms_not_the_larger():
    n, M, delta, variance = 100, 10, 0.05, 0.05
    level = np.log(M / delta)
    terms = np.sqrt(2 * variance * level / n), 4 * level / (3 * n)
    at_max, at_sum = concentration.bernstein_tail(
        n, [max(terms), sum(terms)], variance, 2, two_sided=False
    )
    assert at_max == approx(0.068, abs=5e-4)
    assert at_sum <= delta / M < at_max
    assert M * (1 - pac.noiseless_bound(n, M, delta)) ** n <= delta


def test_squared_weights_shrink_the_class():
    X = np.array([[1.0], [-1.0]])
    y = -X[:, 0]

    def trained_risk(model):
        theta = models.gradient_descent(
            lambda theta: models.risk_gradient(model, SQUARE.derivative, theta, X, y),
            np.full(model.size(1), 0.5),
            0.05,
            200,
        )
        return decision.empirical_risk(SQUARE.loss, y, models.predict(model, theta, X))

    assert trained_risk(models.SquaredWeights()) == approx(1)
    assert trained_risk(models.DifferenceOfSquares()) == approx(0, abs=1e-12)

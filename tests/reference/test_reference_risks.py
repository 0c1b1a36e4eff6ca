"""Bayes predictors against exhaustive search, and exact risks against samples."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, special, stats

from lt_reference import decision, erm, experiments, problems, surrogates
from lt_reference import local_averaging as local
from lt_reference import no_free_lunch as nfl

generators = st.integers(0, 2**32).map(np.random.default_rng)
small = st.integers(1, 3)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def random_joint(rng, inputs, outputs):
    """The last input is impossible."""
    return np.pad(rng.dirichlet(np.ones(inputs * outputs)).reshape(inputs, -1), ((0, 1), (0, 0)))


def assert_mean_is(losses, expected):
    assert abs(np.mean(losses) - expected) < 4 * stats.sem(losses)


@given(generators, small, small, small)
def test_no_rule_beats_the_bayes_predictor(rng, inputs, outputs, actions):
    joint, loss = random_joint(rng, inputs, outputs), rng.normal(size=(outputs, actions))
    rules = list(product(range(actions), repeat=inputs + 1))
    risks = [np.sum(joint * loss[:, rule].T) for rule in rules]
    best, some = decision.bayes_risk(joint, loss), rng.integers(len(rules))
    assert best == approx(min(risks))
    assert decision.risk(joint, loss, decision.bayes_predictor(joint, loss)) == approx(best)
    assert decision.excess_risk(joint, loss, rules[some]) == approx(risks[some] - best)
    mixed = rng.dirichlet(np.ones(actions), inputs + 1)
    assert decision.randomised_risk(joint, loss, mixed) >= best - 1e-12


@given(generators)
def test_closed_forms_are_bayes_predictors(rng):
    joint, outputs = random_joint(rng, 3, 4), rng.normal(size=4)
    bits, corners = rng.integers(2, size=(4, 3)), nfl.all_labellings(3)
    for loss, values, answer, rivals in (
        (decision.square_loss, outputs, decision.conditional_mean, np.linspace(-3, 3, 200)),
        (decision.absolute_loss, outputs, decision.conditional_median, outputs),
        (decision.hamming_loss, bits, decision.hamming_bayes_predictor, corners),
    ):
        table = decision.loss_matrix(loss, values, np.concatenate([answer(joint, values), rivals]))
        assert decision.excess_risk(joint, table, range(4)) == approx(0)


@given(generators)
def test_binary_identities(rng):
    marginal, eta, rule = rng.dirichlet(np.ones(5)), rng.random(5), rng.integers(2, size=5)
    joint, loss = decision.binary_joint(marginal, eta), 1 - np.eye(2)
    excess, best = decision.excess_risk(joint, loss, rule), decision.bayes_risk(joint, loss)
    assert decision.binary_excess_risk(marginal, eta, rule) == approx(excess)
    assert best <= marginal @ local.knn_limit_risk(eta) <= local.cover_hart_bound(best)
    weighted = decision.bayes_predictor(joint, [[0, 3], [1, 0]])
    assert np.array_equal(weighted, eta > decision.cost_threshold(3, 1))


@given(generators)
def test_the_decomposition_adds_up_and_obeys_the_uniform_bound(rng):
    risks, seen = rng.uniform(0.1, 1, (2, 6))
    parts = erm.decompose_risk(risks, seen, seen.argmin(), 0.1)
    assert parts.excess == approx(risks[seen.argmin()] - 0.1)
    assert parts.optimisation <= 0 <= parts.approximation
    assert parts.estimation <= 2 * np.abs(risks - seen).max() + parts.optimisation


def test_threshold_risks_match_samples(rng):
    for problem in (problems.TwoGaussians(0.7), problems.NoisyThreshold(0.3, 0.1)):
        X, y = problem.sample(50_000, rng)
        assert_mean_is((X[:, 0] >= 0.8) != y, problem.bayes_risk + problem.excess_risk(0.8))
    X, y = problems.TwoGaussians(0.7).sample(50_000, rng)
    assert_mean_is((y - problems.TwoGaussians(0.7).eta(X[:, 0])) * X[:, 0], 0)


@pytest.mark.parametrize("k", [1, 2, 5])
def test_knn_with_a_fixed_k_is_inconsistent(k, rng):
    problem = problems.NoisyThreshold(1, noise=0.2)
    (X, y), (test, truth) = problem.sample(50_000, rng), problem.sample(4000, rng)
    ones = local.knn_regress(X, y, test, k) + rng.uniform(-0.01, 0.01, 4000) > 0.5
    assert_mean_is(ones != truth, local.knn_limit_risk(0.2, k))
    assert local.knn_limit_risk(0.2, k) > problem.bayes_risk


@pytest.mark.parametrize("norm", [0, 0.1, 3, 200])
def test_logistic_risk(norm, rng):
    problem, weights = problems.GaussianLogistic([1.2, -1.6]), norm * np.array([0.6, -0.8])

    def conditional(g):
        return surrogates.LOGISTIC.conditional_risk(special.expit(2 * g), norm * g)

    exact = integrate.quad(
        lambda g: 2 * conditional(g) * np.exp(-g * g / 2), 0, 12, points=[0.01, 0.1, 1]
    )[0]
    assert problem.risk(weights) == approx(exact / np.sqrt(2 * np.pi), rel=1e-8)
    (X, y), weights = problem.sample(50_000, rng), weights + 1
    losses = surrogates.LOGISTIC.loss(y, X @ weights)
    assert_mean_is(losses, problem.bayes_risk + problem.excess_risk(weights))


def test_polynomial_risk_is_exact(rng):
    problem, fitted = problems.PolynomialRegression(rng.normal(size=5), 0.3), rng.normal(size=16)
    gap = np.polynomial.Polynomial(fitted) - np.polynomial.Polynomial(problem.coefficients)
    assert problem.excess_risk(fitted) == approx((gap**2).integ(lbnd=-1)(1) / 2)
    X, y = problem.sample(50_000, rng)
    errors = y - erm.polynomial_features(X[:, 0], 2) @ problem.best_coefficients(2)
    assert_mean_is(errors**2, problem.bayes_risk + problem.approximation_error(2))
    assert_mean_is(errors * X[:, 0] ** 2, 0)


def test_polynomials_overfit_in_a_fixed_design(rng):
    problem, nodes = problems.PolynomialRegression(), erm.chebyshev_nodes(20)
    _, risk = experiments.polynomial_errors(problem, nodes, 15, 30, rng)
    assert risk.mean.argmin() == 2


def test_knn_risk_is_exact_given_its_jumps(rng):
    problem = problems.CubeRegression(lambda X: X[:, 0], 0.2)
    X, y = problem.sample(30, rng)
    predictor, jumps = partial(local.knn_regress, X, y, k=4), local.knn_jumps(X[:, 0], 4)
    edges = np.concatenate([[0], jumps, [1]])
    heights = predictor((edges[1:] + edges[:-1])[:, None] / 2)
    exact = np.sum((edges[1:] - heights) ** 3 - (edges[:-1] - heights) ** 3) / 3
    assert problem.excess_risk(predictor, jumps) == approx(exact, rel=1e-12)
    assert problem.estimate_excess_risk(predictor, 70_000, rng) == approx(exact, rel=0.02)


@pytest.mark.parametrize("d", [1, 2])
def test_knn_shows_the_minimax_rate_on_the_wave(d, rng):
    def trial(n, rng):
        problem, k = problems.lipschitz_wave(n, d), round(1 / local.lipschitz_rate(n, d))
        predictor = partial(local.knn_regress, *problem.sample(n, rng), k=k)
        return problem.estimate_excess_risk(predictor, 100, rng)

    curve = experiments.learning_curve(trial, [64, 1024], 60, rng)
    assert curve.slope() == approx(-2 / (2 + d), abs=0.08)


def test_a_curve_holds_the_mean_and_its_standard_error(rng):
    values = rng.normal(size=20)
    draws = iter(values)
    curve = experiments.learning_curve(lambda n, rng: next(draws), [1, 2], 10, rng)
    assert curve.mean == approx(values.reshape(10, 2).mean(axis=0))
    assert curve.standard_error == approx(stats.sem(values.reshape(10, 2)))


def test_no_learner_wins_on_average(rng):
    def contrarian(X, y, test):
        return 1 - nfl.memoriser(X, y, test)

    bound, nearest = nfl.nfl_lower_bound(3, 2), partial(local.knn_classify, k=1)
    assert nfl.labelling_risks(nearest, 3, 2).mean() == approx(bound)
    assert nfl.labelling_risks(contrarian, 3, 2).mean() == approx(1 - bound)
    labelling, risk = nfl.worst_labelling(partial(nfl.memoriser, default=1), 3, 2)
    assert (labelling.tolist(), risk) == ([0, 0, 0], approx(2 * bound))
    assert decision.bayes_risk(nfl.hard_distribution([0, 1, 1]), 1 - np.eye(2)) == 0
    assert_mean_is(nfl.simulated_risks(nfl.memoriser, 10, 8, 500, rng), nfl.nfl_lower_bound(10, 8))


@pytest.mark.parametrize("exponent", [1.5, 2.0])
def test_a_heavier_tail_gives_a_slower_rate(exponent):
    first, last = nfl.slow_rate_risk(nfl.power_law(200_000, exponent), [50, 500])
    assert np.log10(last / first) == approx(1 / exponent - 1, abs=0.02)

"""Exact laws against SciPy, against enumeration, and against the experiments they describe."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from lt_reference import concentration, erm, laws, martingales, no_free_lunch, pac, problems


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def assert_drawn_from(law, sample):
    """On the support, and within the DKW band at level 1e-4."""
    if isinstance(law, laws.FiniteLaw):
        index = np.abs(np.subtract.outer(sample, law.values)).argmin(axis=1)
        assert law.values[index] == approx(sample)
        seen = np.bincount(index, minlength=len(law.values)) / len(sample)
        gap = np.abs(np.cumsum(seen - law.probabilities)).max()
    else:
        gap = martingales.cdf_deviation(sample, law.cdf)
    assert martingales.dkw_tail(len(sample), gap) > 1e-4


@pytest.mark.parametrize(
    ("law", "same"),
    [
        (laws.Normal(1, 3), stats.norm(1, 3)),
        (laws.GaussianMaximum(1), stats.norm()),
        (laws.GaussianMaximum(2), stats.skewnorm(1)),
        (laws.ScaledChiSquare(5, 0.3), stats.chi2(5, scale=0.3)),
        (laws.ScaledChi(5, 0.3), stats.chi(5, scale=0.3)),
        (laws.ScaledF(3, 9, 0.3), stats.f(3, 9, scale=0.3)),
        (laws.ScaledF(3, 2), stats.f(3, 2)),
    ],
)
def test_continuous_laws_match_scipy(law, same):
    x, q = np.array([-np.inf, -2, 0, 0.1, 1, 7, np.inf]), np.array([0, 1e-6, 0.3, 0.999, 1])
    assert law.cdf(x) == approx(same.cdf(x))
    assert law.ppf(q) == approx(same.ppf(q))
    assert law.mean() == approx(same.mean())


@given(st.integers(1, 2000), st.integers(0, 20), st.integers(-25, 25))
def test_binomial_matches_scipy_and_keeps_the_atom_at_a_decimal_threshold(n, twentieths, shift):
    p, t, law = twentieths / 20, shift / 20, laws.binomial(n, twentieths / 20)
    k = np.arange(n + 1)
    masses, gaps = stats.binom.pmf(k, n, p), 20 * k - n * twentieths
    np.testing.assert_allclose(law.probabilities, masses, rtol=1e-9, atol=1e-250)
    assert (law.mean(), law.variance()) == approx((n * p, n * p * (1 - p)))
    one_side, both = masses[gaps >= n * shift].sum(), masses[np.abs(gaps) >= n * shift].sum()
    assert concentration.bernoulli_tail(n, p, t) == approx(one_side, rel=1e-8, abs=1e-250)
    assert concentration.bernoulli_tail(n, p, t, two_sided=True) == approx(
        both, rel=1e-8, abs=1e-250
    )
    assert laws.mean_deviation(n, p).tail(t) == approx(both, rel=1e-8, abs=1e-250)
    assert len(laws.mean_deviation(n, p).values) == len(set(np.abs(gaps)))


def test_operations_on_a_finite_law_match_enumeration(rng):
    law = laws.FiniteLaw([3, -1, 0.5], [0.2, 0.3, 0.5])
    draws = np.array(list(product(law.values, repeat=3)))
    masses = np.prod(list(product(law.probabilities, repeat=3)), axis=1)
    for derived, values in (
        (law.sum_of(3), draws.sum(axis=1)),
        (law.maximum_of(3), draws.max(axis=1)),
        (law.minimum_of(3), draws.min(axis=1)),
    ):
        assert derived.probabilities == approx([masses[values == v].sum() for v in derived.values])
    assert law.median() == 0.5
    assert_drawn_from(law, law.sample(2000, rng))


def test_simulations_follow_their_laws(rng):
    frequencies = [concentration.tail_frequency(16, 1 / 4, 1 / 8, 100, rng) for _ in range(500)]
    assert_drawn_from(laws.tail_frequency(16, 1 / 4, 1 / 8, 100), frequencies)
    assert_drawn_from(laws.mean_deviation(9, 0.3), concentration.mean_deviations(9, 0.3, 5000, rng))
    assert_drawn_from(laws.GaussianMaximum(32), concentration.gaussian_maxima(32, 5000, rng))
    assert_drawn_from(laws.random_walk_maximum(15), martingales.random_walk_maxima(15, 5000, rng))
    on_a_line = laws.random_walk(9).map(lambda end: np.abs(end) / 9)
    assert_drawn_from(on_a_line, martingales.vector_mean_norms(9, 1, 5000, rng))
    assert np.mean(martingales.vector_mean_norms(9, 40, 2000, rng) ** 2) == approx(1 / 9, rel=0.02)


def test_missing_mass_and_good_turing_by_enumeration():
    p, samples = np.array([0.5, 0.3, 0.2]), np.array(list(product(range(3), repeat=4)))
    masses = p[samples].prod(axis=1)
    before, after = martingales.expected_missing_mass(p, [3, 4])
    assert masses @ [martingales.missing_mass(p, sample) for sample in samples] == approx(after)
    assert masses @ [martingales.good_turing(sample) for sample in samples] == approx(before)
    missed = [martingales.missing_mass([1 / 3] * 3, sample) for sample in samples]
    law = laws.uniform_missing_mass(3, 4)
    assert law.probabilities == approx([np.isclose(missed, v).mean() for v in law.values])


def test_cdf_deviation_is_the_kolmogorov_smirnov_statistic(rng):
    for shift in (-0.5, 0.5):
        sample = rng.normal(shift, size=30)
        expected = stats.ks_1samp(sample, stats.norm.cdf).statistic
        assert martingales.cdf_deviation(sample, laws.Normal().cdf) == approx(expected)


def test_least_squares_follows_its_three_laws(rng):
    problem, fixed = problems.GaussianLinear([1.0, -2.0, 0.5], sigma=0.5), rng.random((6, 3))
    results = []
    for _ in range(1500):
        X, y = problem.sample(6, rng)
        theta = erm.least_squares(X, y)
        error = erm.least_squares(fixed, rng.normal(0, 0.5, 6))
        training, in_design = np.mean((y - X @ theta) ** 2), np.mean((fixed @ error) ** 2)
        results.append([problem.excess_risk(theta), training, in_design])
    excess, training, in_design = np.transpose(results)
    assert_drawn_from(laws.gaussian_design_excess_risk(6, 3, 0.5), excess)
    assert_drawn_from(laws.least_squares_training_error(6, 3, 0.5), training)
    assert_drawn_from(laws.fixed_design_excess_risk(6, 3, 0.5), in_design)


@pytest.mark.parametrize("mass", [None, 0.1])
def test_erm_on_noisy_cells_follows_its_law(mass, rng):
    hypotheses = np.pad(no_free_lunch.all_labellings(4), ((0, 0), (0, mass is not None)))

    def excess():
        problem = problems.noisy_cells(rng.integers(2, size=4), 0.5, mass)
        X, y = problem.sample(12, rng)
        chosen = hypotheses[pac.finite_erm(hypotheses[:, X[:, 0]] != y)]
        return problem.excess_risk(lambda X: chosen[X[:, 0]])

    assert_drawn_from(pac.cell_excess_risk(12, 4, 0.5, mass), [excess() for _ in range(1000)])


def test_cells_show_the_slow_and_the_fast_rates():
    def slope(design):
        small, large = (pac.cell_excess_risk(n, 4, *design(n)).mean() for n in (256, 1024))
        return np.log(large / small) / np.log(4)

    assert slope(lambda n: (np.sqrt(4 / n), None)) == approx(-0.5, abs=0.02)
    assert slope(lambda n: (1, 1 / n)) == approx(-1, abs=0.02)
    assert slope(lambda n: (0.5, 4 / n)) == approx(-1, abs=0.02)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=4), st.integers(1, 4))
def test_selection_probabilities_match_enumeration(quarters, n):
    risks = np.divide(quarters, 4)
    errors = np.array(list(product(range(n + 1), repeat=len(risks))))
    best = errors == errors.min(axis=1, keepdims=True)
    expected = stats.binom.pmf(errors, n, risks).prod(axis=1) @ (best / best.sum(axis=1)[:, None])
    assert pac.selection_probabilities(risks, n) == approx(expected)


def test_the_interval_covers_the_chosen_filter_whose_training_error_flatters_it(rng):
    losses = rng.random((200, 500)) < 0.3
    low, high = pac.selected_risk_interval(losses, 0.05)
    assert low < (low + high) / 2 < 0.27 < 0.3 < high
    assert high - low == approx(pac.oracle_bound(500, 200, 0.05))
    assert martingales.uniform_deviation(losses, [0.3] * 200) >= 0.3 - (low + high) / 2 - 1e-12

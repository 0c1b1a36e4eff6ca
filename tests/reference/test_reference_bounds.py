"""Every bound lies above the exact probability, and its three forms agree."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from lt_reference import concentration as con
from lt_reference import laws, pac
from lt_reference import martingales as mart

sizes = st.integers(1, 40)
deltas = st.floats(1e-6, 0.99)
shares = st.floats(0.01, 0.99)
seeds = st.integers(0, 2**32)


@st.composite
def centred_laws(draw):
    values = draw(st.lists(st.integers(-4, 4), min_size=2, max_size=4, unique=True))
    weights = np.array([draw(st.integers(1, 50)) for _ in values])
    law = laws.FiniteLaw(values, weights / weights.sum())
    return law.map(lambda z: z - law.mean())


def below(*chain):
    return all(np.all(a <= b * (1 + 1e-9)) for a, b in pairwise(chain))


@given(centred_laws(), st.integers(1, 12), shares, st.booleans())
def test_tails_of_a_mean(law, n, share, two_sided):
    a, b, variance = law.values[0], law.values[-1], law.variance()
    c, t = max(-a, b), share * b
    total = law.sum_of(n)
    exact = (total.map(np.abs) if two_sided else total).tail(n * t)
    bennett = con.bennett_tail(n, t, variance, c, two_sided=two_sided)
    bernstein = con.bernstein_tail(n, t, variance, c, two_sided=two_sided)
    hoeffding = con.hoeffding_tail(n, t, a, b, two_sided=two_sided)
    assert below(exact, bennett, bernstein)
    assert below(exact, min(hoeffding, con.chebyshev_tail(n, t, variance)))
    assert below(total.tail(n * t), con.chernoff_tail(n, t, law), min(bennett, hoeffding))
    assert con.bernstein_beats_hoeffding(t, variance, c, a, b) == (bernstein < hoeffding)
    assert mart.sub_gaussian_tail(n, t, (b - a) / 2, two_sided=two_sided) == approx(hoeffding)
    assert mart.mcdiarmid_tail(t, [(b - a) / n] * n, two_sided=two_sided) == approx(hoeffding)


@given(centred_laws(), st.floats(0, 1), st.integers(1, 1000), shares)
def test_lemmas_markov_and_maxima(law, s, M, t):
    a, b = law.values[0], law.values[-1]
    mgf = law.map(lambda z: np.exp(s * z)).mean()
    assert below(mgf, con.hoeffding_mgf_bound(s, a, b))
    assert below(mgf, con.bernstein_mgf_bound(s, law.variance(), max(-a, b)))
    assert below(law.map(np.abs).tail(t), con.markov_tail(law.map(np.abs).mean(), t))
    assert below(law.maximum_of(M).tail(t), con.union_bound([law.tail(t)] * M) + 1e-12)
    assert law.maximum_of(M).mean() <= con.expected_maximum_bound(M, (b - a) / 2) + 1e-12
    assert laws.GaussianMaximum(M).mean() <= con.expected_maximum_bound(M, 1) + 1e-12


@given(centred_laws(), centred_laws(), centred_laws(), shares)
def test_unequal_ranges(first, second, third, t):
    a, b = np.transpose([law.values[[0, -1]] for law in (first, second, third)])
    exact = first.plus(second).plus(third).map(np.abs).tail(9 * t)
    assert below(exact, con.hoeffding_tail_unequal(3 * t, a, b))
    assert con.hoeffding_tail_unequal(3 * t, a, b) == approx(mart.azuma_tail(9 * t, b - a))


@given(sizes, shares, st.floats(0, 1))
def test_the_kl_bound_is_chernoffs_optimum(n, p, t):
    bound = con.chernoff_bernoulli_tail(n, p, t)
    assert below(con.bernoulli_tail(n, p, t), bound)
    assert con.chernoff_tail(n, t, laws.binomial(1, p)) == approx(bound, rel=1e-5, abs=0)


def test_chernoff_is_exact_at_the_largest_value_and_for_a_constant():
    assert con.chernoff_tail(3, 0.5, laws.binomial(1, 0.5)) == approx(1 / 8)
    assert con.chernoff_tail(3, 0.5, laws.binomial(1, 0.0)) == 0
    assert con.bernstein_tail(3, [0, 0.5], 0, 0).tolist() == [2, 0]


def test_the_clt_is_a_limit_and_not_a_bound():
    exact = con.bernoulli_tail(10**6, 0.25, 5e-4, two_sided=True)
    assert con.clt_tail(10**6, 5e-4, 3 / 16) == approx(exact, rel=5e-3)
    assert con.clt_tail(100, 0.1, 0.09, two_sided=False) < con.bernoulli_tail(100, 0.1, 0.1)


@pytest.mark.parametrize(
    ("module", "name", "constants"),
    [
        (con, "chebyshev", (0.3,)),
        (con, "hoeffding", (-1, 2)),
        (con, "bernstein", (0.3, 2)),
        (mart, "sub_gaussian", (0.7,)),
        (mart, "sub_exponential", (2, 4)),
    ],
)
@given(n=sizes, t=shares, delta=deltas, two_sided=st.booleans())
def test_radius_and_sample_size_invert_the_tail(module, name, constants, n, t, delta, two_sided):
    side = {} if name == "chebyshev" else {"two_sided": two_sided}

    def form(kind, *first):
        return getattr(module, f"{name}_{kind}")(*first, *constants, **side)

    at_radius = form("tail", n, form("radius", n, delta))
    assert below(at_radius, delta) if name == "bernstein" else at_radius == approx(delta)
    size = form("sample_size", t, delta)
    assert below(form("tail", size, t), delta)
    assert size == 1 or below(delta, form("tail", size - 1, t))


def test_a_whole_sample_size_is_not_rounded_past():
    t, delta, variance = np.meshgrid(*[np.arange(1, 20)] * 3)
    exact = -(-variance * 400 // (delta * t**2))
    assert np.array_equal(con.chebyshev_sample_size(t / 20, delta / 100, variance / 100), exact)


@given(seeds, shares, deltas)
def test_azuma_holds_for_the_maximum_of_a_betting_martingale(seed, share, delta):
    signs = np.array(list(product([-1, 1], repeat=8)))
    limits = np.random.default_rng(seed).uniform(0.1, 1, 8)
    stakes = limits * np.where(signs.cumsum(axis=1) - signs > 0, share, 1)
    paths = (stakes * signs).cumsum(axis=1)
    highest, t = np.abs(paths).max(axis=1), share * limits.sum()
    assert below(np.mean(highest >= t), mart.azuma_tail(t, 2 * limits))
    assert below(np.mean(highest >= t), mart.doob_tail(np.mean(paths[:, -1] ** 2), t**2))
    assert mart.azuma_tail(mart.azuma_radius(delta, limits), limits) == approx(delta)
    assert mart.stopped(paths, -t, 1).mean(axis=0) == approx(np.zeros(8))


@given(seeds, shares, deltas)
def test_mcdiarmid_holds_for_an_arbitrary_function(seed, p, delta):
    rng = np.random.default_rng(seed)
    weights, noise = rng.normal(size=5), rng.random((2,) * 5)

    def f(z):
        return abs(weights @ z) + noise[tuple(z.astype(int))]

    points = np.array(list(product([0, 1], repeat=5)))
    law = laws.FiniteLaw([f(z) for z in points], np.where(points, p, 1 - p).prod(axis=1))
    c = mart.bounded_differences(f, [0, 1], 5)
    deviation = law.map(lambda value: np.abs(value - law.mean()))
    assert below(deviation.tail(mart.mcdiarmid_radius(delta, c)), delta)
    path = mart.doob_martingale(f, laws.binomial(1, p), points[seed % 32])
    assert path[[0, -1]] == approx([law.mean(), f(points[seed % 32])])
    assert below(np.abs(np.diff(path)), c)


@given(sizes, sizes, shares, deltas)
def test_bounds_with_a_known_law(n, k, t, delta):
    missing = laws.uniform_missing_mass(k, n)
    assert missing.mean() == approx(mart.expected_missing_mass(np.full(k, 1 / k), n))
    deviation = missing.map(lambda mass: np.abs(mass - missing.mean()))
    assert below(deviation.tail(t), mart.missing_mass_tail(n, t))
    assert below(stats.kstwo.sf(t, n), mart.dkw_tail(n, t))
    assert below(2 * stats.norm.sf(t * np.sqrt(n)), mart.sub_gaussian_tail(n, t, 1))
    chi2 = stats.chi2.sf(n * (1 + 4 * t), n) + stats.chi2.cdf(n * (1 - 4 * t), n)
    assert below(chi2, mart.sub_exponential_tail(n, 4 * t, 2, 4))
    assert below(laws.random_walk(n).map(np.abs).tail(n * mart.vector_mean_radius(n, delta)), delta)


@given(st.lists(shares, min_size=1, max_size=6), st.integers(1, 300), deltas, shares)
def test_oracle_bounds(risks, n, delta, epsilon):
    M, chances = len(risks), pac.selection_probabilities(risks, n)
    regret = laws.FiniteLaw(np.subtract(risks, min(risks)), chances)
    assert below(regret.tail(pac.oracle_bound(n, M, delta)), delta)
    assert below(regret.tail(epsilon), pac.oracle_tail(n, M, epsilon))
    assert below(regret.mean(), pac.oracle_bound_in_expectation(n, M))
    assert regret.tail(pac.expectation_to_pac(regret.mean() + 1e-9, delta)) <= delta
    strays = con.bernoulli_tail(n, risks, pac.uniform_radius(n, M, delta), two_sided=True)
    assert below(1 - np.prod(1 - strays), delta)
    assert pac.oracle_tail(n, M, pac.oracle_bound(n, M, delta)) == approx(delta)
    for bound, complexity in (
        (pac.oracle_bound, pac.sample_complexity),
        (pac.noiseless_bound, pac.noiseless_sample_complexity),
    ):
        size = complexity(epsilon, M, delta)
        assert below(bound(size, M, delta), epsilon)
        assert size == 1 or below(epsilon, bound(size - 1, M, delta))


@given(st.integers(1, 200), st.integers(1, 5), st.floats(0.1, 1), shares, deltas)
def test_fast_rates(n, cells, margin, share, delta):
    M, mass = 2**cells, share / cells
    noisy, noiseless = (pac.cell_excess_risk(n, cells, h, mass) for h in (margin, 1))
    assert below(noisy.tail(pac.massart_bound(n, M, delta, margin)), delta)
    assert below(noiseless.tail(pac.noiseless_bound(n, M, delta)), delta)
    assert noiseless.mean() == approx(cells * mass * (1 - mass) ** n / 2, rel=1e-9, abs=0)


def test_integrating_a_pac_bound_gives_a_bound_in_expectation():
    expected = pac.pac_to_expectation(lambda delta: pac.noiseless_bound(50, 8, delta))
    assert expected == approx((1 + np.log(8)) / 50)
    with pytest.raises(ValueError, match="does not converge"):
        pac.pac_to_expectation(lambda delta: 1 / delta)

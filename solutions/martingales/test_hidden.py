"""Exact comparisons wherever the test supplies the data, and exact laws for the simulations."""

import numpy as np
import pytest
from scipy.special import expit

from lt_reference import laws, martingales


def azuma(t, lower, upper):
    return martingales.azuma_tail(t, upper - lower)


@pytest.mark.exercise("azuma_tail", points=2)
def test_azuma_unequal_intervals(student, check, rng):
    """Unequal and lopsided intervals, from $t = 0$ far into the tail."""
    cases = []
    for n in (1, 2, 7, 60):
        lower, upper = -rng.uniform(0.1, 1, n), rng.uniform(0.1, 4, n)
        lower[1::3] = upper[1::3] = 0
        scale = float(np.linalg.norm(upper - lower))
        cases += [(ratio * scale, lower, upper) for ratio in (0.8, 1.7, 5.0, 0.3, 0.0)]
    check.agrees(student.azuma_tail, azuma, cases, cap=1)


@pytest.mark.exercise("sub_exponential_tail", points=2)
def test_sub_exponential_regimes(student, check, rng):
    """Deviations on both sides of the point where the two cases meet."""
    cases = []
    for n in (1, 12, 150):
        for nu, b in rng.uniform([0.3, 1.5], [3, 4], (3, 2)).tolist():
            cases += [(n, ratio * nu**2 / b, nu, b) for ratio in (0.4, 0.9, 1.0, 1.1, 2.0, 0.0)]
    cases += [(1, 30.0, 0.5, 0.75), (40, 0.5, 0.5, 0.25)]
    cases += [(4, 1.5, 0.5, 0.25), (30, 0.75, 2.0, 4.0)]  # between nu / b and nu^2 / b
    check.agrees(student.sub_exponential_tail, martingales.sub_exponential_tail, cases, cap=1)


@pytest.mark.exercise("sub_exponential_tail", points=1)
def test_sub_gaussian(student, check, rng):
    """With $b = 0$ the tail is Gaussian for every t."""
    cases = [
        (n, ratio * nu / n**0.5, nu, 0.0)
        for n in (1, 9, 200)
        for nu in rng.uniform(0.2, 3, 2).tolist()
        for ratio in (1.5, 9.0, 0.0)
    ]

    def reference(n, t, nu, b):
        return martingales.sub_gaussian_tail(n, t, nu)

    check.agrees(student.sub_exponential_tail, reference, cases, cap=1)


@pytest.mark.exercise("stopped_paths", points=2)
def test_stopping_walks(student, check, rng):
    """Walks that touch a barrier, jump past it, come back or never leave."""
    lattice = rng.choice([-1.0, 1.0], (30, 14)).cumsum(axis=1)
    gaussian = rng.standard_normal((20, 25)).cumsum(axis=1)
    cases = [(lattice, -2.0, 4.0), (lattice, -5.0, 2.0), (gaussian, -4.5, 2.5)]
    check.agrees(student.stopped_paths, martingales.stopped, cases)


@pytest.mark.exercise("stopped_paths", points=1)
def test_stopping_at_the_ends(student, check, rng):
    """Paths that stop at the first or the last time, a single path and a single time."""
    paths = np.array([[5.0, 2, 3, 2], [1, 2, 3, 2], [2, 3, 2, 7], [2, 3, 2, 3], [3, 2, 0, 2]])
    paths[2:] += rng.uniform(-0.25, 0.25, (3, 4))
    cases = [(part, 1.0, 4.0) for part in (paths, paths[:1], paths[:, :1], paths[:, :2])]
    check.agrees(student.stopped_paths, martingales.stopped, cases)


def maxima(student, check, n, reps, rng):
    values = check.array(student.walk_maxima(n, reps, rng), (reps,))
    check.that(values >= 0, "Some of your maxima are negative.", values)
    return values


@pytest.mark.exercise("walk_maxima", points=1)
def test_short_walks(student, check, rng):
    """Short walks, in which every step counts."""
    for n in (2, int(rng.integers(3, 7))):
        check.law(maxima(student, check, n, 3000, rng), laws.random_walk_maximum(n))


@pytest.mark.exercise("walk_maxima", points=2)
def test_walk_rate(student, check, rng):
    """The maximum has its exact law at each n, and grows like the square root of n."""
    check.rate(
        lambda n: maxima(student, check, n, 600, rng),
        law=laws.random_walk_maximum,
        sizes=[1, *rng.integers([3, 11, 48], [7, 20, 80]).tolist()],
        reps=600,
        exponent=0.5,
        y_label="mean maximum",
    )


@pytest.mark.exercise("walk_maxima", points=1)
def test_walk_uses_rng(student, check, rng):
    """Single walks are independent from call to call, and all their randomness comes from rng."""
    n = int(rng.integers(20, 31))
    results = check.replays(student.walk_maxima, n, 1, rng, times=60)
    values = np.array([check.array(result, (1,))[0] for result in results])
    check.that(values >= 0, "Some of your maxima are negative.", values)
    check.law(values, laws.random_walk_maximum(n))


def differences(table):
    # An axis is padded by repeating its last value, which changes no difference.
    last = np.array(table.shape) - 1
    return martingales.bounded_differences(
        lambda z: table[tuple(np.minimum(z, last))], np.arange(max(table.shape)), table.ndim
    )


@pytest.mark.exercise("bounded_differences", points=2)
def test_differences_of_any_table(student, check, rng):
    """Functions of one to six variables, with axes of different lengths."""
    shapes = [(4, 5), (3, 4, 2), (4, 4, 4), (2, 1, 3, 3), (2,) * 6, (6,), (1, 3)]
    cases = [(rng.normal(-1, 2, shape),) for shape in shapes]
    check.agrees(student.bounded_differences, differences, cases)


@pytest.mark.exercise("bounded_differences", points=1)
def test_differences_of_statistics(student, check, rng):
    """A weighted sum, a median, a product and a count of distinct values."""
    z = np.moveaxis(np.indices((4, 4, 4)), 0, -1).astype(float)
    weights = rng.uniform(1, 3, 3) * [1, 0, -1]
    distinct = 1.0 + np.count_nonzero(np.diff(np.sort(z)), axis=-1)
    tables = [z @ weights, np.median(z, axis=-1), np.prod(z - weights, axis=-1), distinct]
    check.agrees(student.bounded_differences, differences, [(table,) for table in tables])


def doob(table, p, path):
    law = laws.FiniteLaw(np.arange(len(p)), p)
    return martingales.doob_martingale(lambda z: table[tuple(z.astype(int))], law, path)


@pytest.mark.exercise("doob_martingale", points=2)
def test_doob_of_any_table(student, check, rng):
    """Functions with no symmetry, of variables that are not uniform."""
    cases = [
        (rng.normal(1, 2, (k,) * n), rng.dirichlet(np.full(k, 2.0)), rng.integers(k, size=n))
        for k, n in [(3, 2), (2, 3), (3, 3), (4, 3), (3, 4), (2, 6)]
    ]
    check.agrees(student.doob_martingale, doob, cases)


@pytest.mark.exercise("doob_martingale", points=1)
def test_doob_edge_cases(student, check, rng):
    """One variable, one value, and a value of probability 0."""
    cases = [
        (rng.normal(size=4), rng.dirichlet(np.ones(4)), np.array([2])),
        (rng.normal(size=(1, 1)), np.ones(1), np.array([0, 0])),
        (rng.normal(size=(3, 3, 3)), np.array([0.25, 0.0, 0.75]), np.array([2, 2, 0])),
    ]
    check.agrees(student.doob_martingale, doob, cases)


def missing(p, sample):
    return [martingales.missing_mass(p, sample), martingales.good_turing(sample)]


@pytest.mark.exercise("missing_mass", points=2)
def test_missing_mass_of_words(student, check, rng):
    """Samples of words whose frequencies follow Zipf's law."""
    cases = []
    for k, n in [(8, 6), (40, 25), (30, 90), (500, 200)]:
        weights = 1 / np.arange(1, k + 1)
        for p in (weights / weights.sum(), rng.permutation(weights) / weights.sum()):
            cases.append((p, rng.choice(k, n, p=p)))
    check.agrees(student.missing_mass, missing, cases, atol=1e-12)


@pytest.mark.exercise("missing_mass", points=1)
def test_missing_mass_edge_cases(student, check, rng):
    """One draw, nothing missing, nothing seen once, and the last symbols unseen."""
    p = rng.dirichlet(np.full(5, 3.0))
    samples = [[3], [4, 2, 0, 1, 3, 2], [1, 4, 4, 1], [0, 0, 0], [1, 0, 1]]
    check.agrees(student.missing_mass, missing, [(p, np.array(s)) for s in samples], atol=1e-12)


def logistic_cdf(x):
    return expit(np.asarray(x, dtype=float))


def exponential_cdf(x):
    return -np.expm1(-np.maximum(x, 0.0))


@pytest.mark.exercise("cdf_deviation", points=3)
def test_deviation_on_both_sides(student, check, rng):
    """Unsorted samples whose largest gap is above F, or below it."""
    cases = []
    for n in (3, 10, 40):
        sample = rng.logistic(0.7, 1, n)
        cases += [(sample, logistic_cdf), (-sample, logistic_cdf)]
        cases.append((rng.exponential(size=n), exponential_cdf))
    check.agrees(student.cdf_deviation, martingales.cdf_deviation, cases)


@pytest.mark.exercise("cdf_deviation", points=1)
def test_deviation_edge_cases(student, check, rng):
    """A single point, and repeated values."""
    a, b = np.sort(rng.uniform(0.2, 1.5, 2))
    samples = [[a], [b, a, b, b, a], [b, b, b], [a, -b, a, a, a, b]]
    # Whatever a and b are, this sample needs its repeats: the gap is 0.63, and 0.45 without them.
    samples.append([2.0, -3.0, 2.0, 2.0])
    cases = [(sign * np.array(s), logistic_cdf) for s in samples for sign in (1, -1)]
    check.agrees(student.cdf_deviation, martingales.cdf_deviation, cases)


@pytest.mark.exercise("mean_norms", points=2)
@pytest.mark.parametrize("d", [2, 50])
def test_norm_rate(student, check, rng, d):
    """The norm of the mean shrinks like $n^{-1/2}$, whatever the dimension."""
    # The scale is secret, so the answer has to come from the sampler.
    scale = rng.uniform(2, 3) / np.sqrt(d)

    def draw(m):
        return rng.normal(0, scale, (m, d))

    check.rate(
        lambda n: student.mean_norms(draw, n, 200),
        law=lambda n: laws.ScaledChi(d, scale / np.sqrt(n)),
        sizes=[2, 8, 32],
        reps=200,
        exponent=-0.5,
        y_label=f"mean norm, d = {d}",
    )


@pytest.mark.exercise("mean_norms", points=2)
def test_norm_of_other_laws(student, check, rng):
    """Vectors whose mean is not zero, in one dimension too, and a single vector or replicate."""
    for d, n, reps in [(3, 4, 5), (1, 3, 4), (4, 1, 3), (2, 5, 1)]:
        vector = rng.normal(size=d)
        got = student.mean_norms(lambda m, vector=vector: np.tile(vector, (m, 1)), n, reps)
        check.equal(got, np.full(reps, np.linalg.norm(vector)))

    n, p = int(rng.integers(4, 8)), rng.uniform(0.65, 0.85)

    def draw(m):
        return np.outer(np.where(rng.random(m) < p, 1, -1), [0.6, 0, -0.8])

    norms = check.array(student.mean_norms(draw, n, 300), (300,))
    check.law(norms, laws.bernoulli_mean(n, p).map(lambda share: np.abs(2 * share - 1)))

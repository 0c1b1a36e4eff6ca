"""Inputs are drawn from the test's own generator, so fitting the public examples earns nothing."""

from functools import cache

import numpy as np
import pytest

from lt_reference import density, laws, trees

CLOSE = {"rtol": 1e-5, "atol": 1e-9}


def read_wine(data):
    return np.loadtxt(data / "wine.csv", delimiter=",", skiprows=1)


@pytest.mark.exercise("gaussian_kde", points=2)
def test_kde(student, check, rng, data):
    """The estimate for many sizes and bandwidths, for integers, and for the wines."""
    cases = [
        (rng.normal(1, 2, n), rng.normal(1, 3, m), h * rng.uniform(1, 1.5))
        for n, m in [(20, 7), (6, 6), (1, 4), (9, 1), (150, 30)]
        for h in (0.1, 0.6, 4)
    ]
    cases.append((rng.integers(-3, 4, 15), rng.integers(-5, 6, 8), 2))
    cases.append((read_wine(data)[:, 6], rng.uniform(0, 5, 20), rng.uniform(0.1, 0.3)))
    check.agrees(student.gaussian_kde, density.gaussian_kde, cases, **CLOSE)


@pytest.mark.exercise("knn_density", points=2)
def test_knn_density(student, check, rng):
    """The estimate for $k$ from 1 to $n$, with repeated values and at the observations."""
    shapes = [(20, 7, 1), (20, 7, 5), (6, 6, 6), (1, 4, 1), (9, 1, 4), (150, 30, 40)]
    cases = [(rng.normal(1, 2, n), rng.normal(1, 3, m), k) for n, m, k in shapes]
    sample = rng.normal(size=12)
    cases.append((sample, sample[:5], 3))
    cases.append((rng.permutation([0, 0, 1, 3, 3, 4, 6, 6, 9]), rng.permutation(11), 3))
    # Ties at the third distance put five observations in the interval around 2, and four around 5.
    cases.append((np.array([4.0, 0, 7, 1, 4, 3]), np.array([2.0, 5]), 3))
    check.agrees(student.knn_density, density.knn_density, cases, **CLOSE)


def normal_terms(n, h, sigma):
    return density.NormalMixture([1], [0], [sigma]).mise_terms(n, h)


def check_term(student, check, rng, which):
    cases = [
        (n, sigma * ratio * rng.uniform(1, 1.5), sigma)
        for n, sigma in [(1, rng.uniform(0.2, 0.7)), (7, rng.uniform(1.5, 4)), (1000, 3)]
        for ratio in (0.06, 0.4, 1.2, 12)
    ]
    for got, case in zip(student.mise_terms.map(cases), cases, strict=True):
        check.equal(check.array(got, (2,))[which], normal_terms(*case)[which], rtol=1e-5)


@pytest.mark.exercise("mise_terms", points=2)
def test_squared_bias(student, check, rng):
    """The integrated squared bias, for narrow and wide kernels."""
    check_term(student, check, rng, 0)


@pytest.mark.exercise("mise_terms", points=2)
def test_variance(student, check, rng):
    """The integrated variance, for small and large samples."""
    check_term(student, check, rng, 1)


def two_bumps(rng):
    weight, scale = rng.uniform(0.3, 0.7), rng.uniform(0.4, 0.7)
    means, scales = np.array([-1, 1.2]) * scale, rng.uniform(0.8, 1.2, 2) * scale
    return density.NormalMixture([weight, 1 - weight], means, scales), scale


def squared_errors(samples, law, roughness, grid):
    h, truth = density.best_bandwidth(len(samples[0]), roughness), law.pdf(grid)
    totals = [np.sum((density.gaussian_kde(sample, grid, h) - truth) ** 2) for sample in samples]
    return np.array(totals) * np.ptp(grid) / (len(grid) - 1)


@pytest.mark.exercise("kde_errors", points=2)
def test_errors_of_known_samples(student, check, rng):
    """The error of a given sample, for several sizes, densities and grids."""
    for n, size, reps in [(5, 9, 40), (1, 2, 2), (40, 40, 1), (200, 17, 4)]:
        law, _ = two_bumps(rng)
        sample, roughness = law.sample(n, rng), law.roughness() * rng.uniform(1, 3)
        grid = np.linspace(rng.uniform(-2, -1), rng.uniform(1, 2), size)

        def draw(n, sample=sample):
            return np.resize(sample, n)

        got = student.kde_errors(draw, law.pdf, roughness, grid, n, reps)
        check.equal(got, squared_errors([sample] * reps, law, roughness, grid), **CLOSE)


@pytest.mark.exercise("kde_errors", points=3)
def test_rate(student, check, rng):
    """At the best bandwidth the error has the right law, and it shrinks like $n^{-4/5}$."""
    law, scale = two_bumps(rng)
    roughness, grid = law.roughness(), np.linspace(-4.5, 4.5, 33) * scale

    def draw(n):
        return law.sample(int(np.prod(n)), rng).reshape(n)

    def reference(n, rng):
        return squared_errors(law.sample(300 * n, rng).reshape(300, n), law, roughness, grid)

    check.rate(
        lambda n: student.kde_errors(draw, law.pdf, roughness, grid, n, 100),
        reference=reference,
        sizes=[16, 64, 256],
        reps=100,
        exponent=-0.8,
        y_label="mean integrated squared error",
    )


@pytest.mark.exercise("exponents", points=2)
def test_exponents(student, check):
    """The exponents of the bandwidth and of the error, in six dimensions."""
    check.equal(student.exponents, [-1 / (4 + 6), -4 / (4 + 6)], rtol=5e-3)


@pytest.mark.exercise("cv_score", points=3)
def test_score(student, check, rng):
    """The score for many sizes, and for narrow and wide kernels."""
    cases = [
        (rng.normal(1, 2, n), h * rng.uniform(1, 1.5))
        for n in (8, 2, 3, 40)
        for h in (0.05, 0.6, 5)
    ]
    check.agrees(student.cv_score, density.cv_score, cases, **CLOSE)


@pytest.mark.exercise("cv_score", points=1)
def test_score_with_repeats(student, check, rng, data):
    """The score when values repeat, as integers and the wines' measurements do."""
    cases = [(rng.integers(0, 6, 12), 2), (read_wine(data)[:, 6], rng.uniform(0.1, 0.3))]
    check.agrees(student.cv_score, density.cv_score, cases, **CLOSE)


def cheapest_splits(X, y):
    """Every split that rounding could make the cheapest."""
    features, thresholds, costs = trees.split_costs(X, y)
    tied = costs <= costs.min(initial=np.inf) + 1e-10 * (y @ y)
    return list(zip(features[tied].tolist(), thresholds[tied].tolist(), strict=True))


def regression(rng, n, d):
    X = rng.normal(size=(n, d)) * rng.uniform(0.5, 5, d)
    return X, rng.normal(np.sin(X @ rng.normal(size=d) / 3) + 2, 0.5)


def whole_numbers(rng, n, d):
    return rng.integers(-2, 3, (n, d)), rng.integers(-5, 10, n)


def alcohol(rng, data):
    """The wines in a random order: twelve measurements, and the alcohol content to predict."""
    wine = rng.permutation(read_wine(data))
    return wine[:, 1:], wine[:, 0]


def exclusive_or(rng):
    """No first split gains anything, and two levels fit exactly."""
    X = rng.permutation([[0.0, 0], [0, 3], [3, 0], [3, 3]])
    return X, np.where(X[:, 0] == X[:, 1], 1.0, 4.0)


def check_splits(student, check, cases):
    for case in cases:
        got, best = student.best_split(*case), cheapest_splits(*case)
        if not best:
            check.that(got is None, "Equal rows have no split, so the result is None.", got=got)
            continue
        found = np.isclose(check.array(got, (2,)), best, **CLOSE).all(axis=1).any()
        reason = "This is not the feature and the midpoint of a split with the least cost."
        check.that(found, reason, got=got, expected=best[0])


@pytest.mark.exercise("best_split", points=3)
def test_split(student, check, rng, data):
    """A cheapest split of random data, of data with an outlier at either end, and of the wines."""
    shapes = [(2, 1), (3, 3), (5, 1), (8, 6), (12, 2), (20, 3), (30, 1), (40, 4)]
    cases = [regression(rng, *shape) for shape in shapes * 2]
    for end in (np.argmin, np.argmax):
        X, y = regression(rng, 15, 3)
        y[end(X[:, 2])] += 30
        cases.append((X, y))
    X, y = alcohol(rng, data)
    check_splits(student, check, [*cases, (X[:120], y[:120])])


@pytest.mark.exercise("best_split", points=2)
def test_split_extremes(student, check, rng):
    """Repeated values, integers, constant features, splits that gain nothing, and no split."""
    cases = [whole_numbers(rng, n, d) for n in (4, 9, 25) for d in (1, 2, 3)]
    X, y = regression(rng, 10, 2)
    cases += [(np.column_stack([np.ones(10), X]), y), (X, np.full(10, 3.0)), exclusive_or(rng)]
    check_splits(student, check, [*cases, (X[:1], y[:1]), (X[[0, 0, 0]], y[:3])])


def possible_predictions(X, y, X_test, max_depth):
    """For each test point, its predictions under every way of breaking ties."""

    @cache
    def splits(rows):
        return cheapest_splits(X[list(rows)], y[list(rows)])

    def predictions(x):
        nodes, leaves = {tuple(range(len(y)))}, set()
        for _ in range(max_depth):
            leaves |= {rows for rows in nodes if not splits(rows)}
            nodes = {
                tuple(i for i in rows if (X[i, j] <= t) == left)
                for rows in nodes
                for j, t in splits(rows)
                # A midpoint of decimals is rounded, so a point that is on it may go either way.
                for left in {x[j] <= t - 1e-9, x[j] <= t + 1e-9}
            }
        return [y[list(rows)].mean() for rows in sorted(nodes | leaves)]

    return [predictions(x) for x in X_test]


def check_tree(check, tree, X, y, X_test, max_depth):
    tree.fit(X, y)
    got = check.array(tree.predict(X_test), (len(X_test),))
    possible = check.once(lambda _: possible_predictions(X, y, X_test, max_depth))
    nearest = [
        min(values, key=lambda value: abs(value - prediction))
        for prediction, values in zip(got, possible, strict=True)
    ]
    check.equal(got, nearest, **CLOSE)


@pytest.mark.exercise("RegressionTree", points=3)
def test_tree(student, check, rng):
    """Predictions at training rows and at new points, for shallow and deep trees."""
    shapes = [(10, 2, 0), (15, 3, 1), (30, 1, 2), (40, 3, 3), (25, 2, 5), (12, 2, 15)]
    for n, d, depth in shapes:
        X, y = regression(rng, n + 15, d)
        check_tree(check, student.RegressionTree(depth), X[:n], y[:n], X[n - 10 :], depth)


@pytest.mark.exercise("RegressionTree", points=2)
def test_tree_extremes(student, check, rng):
    """Integers, equal rows, a first split that gains nothing, refitting, and thresholds."""
    tree = student.RegressionTree(3)
    for n, d in [(20, 2), (14, 1), (1, 2)]:
        X, y = whole_numbers(rng, n, d)
        check_tree(check, tree, X, y, X, 3)
        check_tree(check, student.RegressionTree(2), X, y, X[:1], 2)
    X, y = exclusive_or(rng)
    check_tree(check, student.RegressionTree(2), X, y, X, 2)
    # Three levels separate four rows, and each odd number is then a threshold.
    y = rng.normal(size=4)
    tree.fit(np.array([[0.0], [2], [4], [6]]), y)
    check.equal(tree.predict(np.array([[1.0], [3], [5]])), y[:3], **CLOSE)


@pytest.mark.exercise("RegressionTree", points=1)
def test_tree_on_wine(student, check, rng, data):
    """A tree of depth 4 predicts the alcohol content of wines that it has not seen."""
    X, y = alcohol(rng, data)
    check_tree(check, student.RegressionTree(4), X[:120], y[:120], X[120:], 4)


@pytest.mark.exercise("bagging", points=2)
def test_bags_are_averaged(student, check, rng):
    """Each bag has $n$ rows with their own outputs, and the result is the mean over the bags."""
    for n, d, m, bags in [(12, 3, 5, 7), (30, 1, 4, 4), (9, 2, 1, 1), (1, 2, 3, 2)]:
        (X, y), X_test, calls = regression(rng, n, d), rng.normal(size=(m, d)), []

        def learner(X_bag, y_bag, X_test, calls=calls):
            predicted = np.sum(X_test, axis=1) * np.sum(X_bag) + np.mean(y_bag)
            calls.append((np.column_stack([X_bag, y_bag]), predicted))
            return predicted

        got = student.bagging(learner, X, y, X_test, bags, rng)
        check.that(len(calls) == bags, "Call the learner once for each bag.")
        for bag, _ in calls:
            check.that(bag.shape == (n, d + 1), "A bag has the shape of the training set.")
            known = np.isclose(bag[:, None], np.column_stack([X, y])).all(axis=2).any(axis=1)
            check.that(known, "Each row of a bag must be a training row, with its own output.")
        check.equal(got, np.mean([predicted for _, predicted in calls], axis=0), **CLOSE)
        check.that(np.shape(got) == (m,), "Give the learner all the test points.")


def count_rows(X_bag, y_bag, X_test):
    """How often each test point is in the bag."""
    return (np.asarray(X_test) == np.ravel(X_bag)).sum(axis=1).astype(float)


@pytest.mark.exercise("bagging", points=2)
def test_bags_are_bootstrap_samples(student, check, rng):
    """The rows are drawn from rng, uniformly, with replacement, and afresh for each bag."""
    n, bags = int(rng.integers(4, 8)), int(rng.integers(4, 6))
    X, y = regression(rng, n, 1)
    arguments = count_rows, X, y, X, bags, rng
    check.replays(student.bagging, *arguments, times=3)
    counts = bags * check.sample(student.bagging, *arguments, times=120, shape=(n,))
    for row in (0, n - 1):
        check.law(counts[:, row], laws.binomial(n * bags, 1 / n))

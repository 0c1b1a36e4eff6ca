"""Inputs are drawn from the test's own generator, so fitting the public examples earns nothing."""

import math

import numpy as np
import pytest

from lt_reference import sparsity as reference

CLOSE = {"rtol": 1e-5, "atol": 1e-9}
NOT_LEAST = "The objective is not close enough to its least value."
REPS = 48


def design(rng, n, d):
    """Correlated columns of different lengths, conditioned well enough for any sound solver."""
    left, _, right = np.linalg.svd(rng.normal(0.5, 1, (n, d)), full_matrices=False)
    spread = np.geomspace(2.5, 0.5, min(n, d)) * rng.uniform(0.8, 1.25, min(n, d))
    return left * spread * np.sqrt(n) @ right * rng.uniform(0.6, 1.6, d)


def regression(rng, n, d):
    """Coefficients of all sizes, so that every penalty has some to keep and some to drop."""
    Phi = design(rng, n, d)
    theta = rng.permutation(np.geomspace(3, 0.05, d)) * rng.choice([-1, 1], d)
    return Phi, rng.normal(Phi @ theta + 0.5, 0.5)


@pytest.mark.exercise("estimated_risk", points=2)
def test_estimated_risk(student, check, rng):
    """The estimate for supports of several sizes, in any order, also when $d > n$."""
    cases = [
        (*regression(rng, n, d), rng.permutation(d)[:k].tolist(), sigma * rng.uniform(1, 1.5))
        for n, d, k in [(30, 6, 3), (12, 5, 5), (7, 1, 1), (8, 20, 2), (4, 4, 4)]
        for sigma in (0.4, 2.5)
    ]
    check.agrees(student.estimated_risk, reference.mallows_cp, cases, **CLOSE)


@pytest.mark.exercise("estimated_risk", points=1)
def test_estimated_risk_empty(student, check, rng):
    """The estimate for the empty support."""
    cases = [(*regression(rng, n, d), [], rng.uniform(0.5, 3)) for n, d in [(9, 3), (1, 1)]]
    check.agrees(student.estimated_risk, reference.mallows_cp, cases, **CLOSE)


def subset_objective(Phi, y, lam, theta):
    return np.mean((y - Phi @ theta) ** 2) / 2 + lam * np.count_nonzero(theta)


def check_least(check, answer, solve, objective, make_cases):
    """Each result must come within the handout's factor of the least value of the objective."""
    cases = check.once(make_cases)
    leasts = check.once(lambda _: [objective(*case, solve(*case)) for case in cases])
    for case, got, least in zip(cases, answer.map(cases), leasts, strict=True):
        theta = check.array(got, (case[0].shape[1],))
        check.that(objective(*case, theta) <= (1 + 1e-6) * least, NOT_LEAST, got=theta)


@pytest.mark.exercise("best_subset", points=2)
def test_best_subset(student, check):
    """The least objective, at prices that keep all the features, some of them and none."""

    def cases(rng):
        Phi, y = regression(rng, 25, 5)
        ladder = [(Phi, y, float(lam)) for lam in np.geomspace(1e-4, 100, 25)]
        shapes = [(40, 8), (6, 6), (7, 1), (1, 1)]
        return ladder + [(*regression(rng, *shape), rng.uniform(0.02, 0.1)) for shape in shapes]

    check_least(check, student.best_subset, reference.best_subset, subset_objective, cases)


def decoy_case(rng, decoys):
    """The output is the difference of two similar columns; the decoys add up to nearly as much."""
    n = 20
    basis = np.linalg.qr(rng.normal(size=(n, decoys + 3)))[0].T * math.sqrt(n)
    y, common, noise, others = basis[0], basis[1], basis[2], basis[3:]
    columns = [4 * common + y, 4 * common - y + 0.1 * noise, *(y + 0.5 * others)]
    order = rng.permutation(len(columns))
    return np.column_stack(columns)[:, order], y * rng.uniform(2.5, 3), rng.uniform(0.1, 0.15)


@pytest.mark.exercise("best_subset", points=1)
def test_best_subset_decoys(student, check):
    """The least objective, when the best feature alone is not in the best subset."""

    def cases(rng):
        return [decoy_case(rng, decoys) for decoys in (1, 3, 4)]

    check_least(check, student.best_subset, reference.best_subset, subset_objective, cases)


def threshold_cases(rng):
    """Values of both signs that lie just inside and just outside both thresholds, and zero."""
    cases = []
    for size in (0.03, 0.6, 7.0):
        lam = size * rng.uniform(1, 1.5)
        z = np.outer([lam, -lam, math.sqrt(2 * lam), -math.sqrt(2 * lam)], [0.3, 0.99, 1.01, 4])
        cases.append((rng.permutation([0, *z.ravel() * rng.uniform(0.995, 1.005, 16)]), lam))
    return [*cases, (rng.uniform(-5, -3, 1), 0.4)]


def check_threshold(student, check, cases, part, solve):
    for (z, lam), got in zip(cases, student.thresholds.map(cases), strict=True):
        check.equal(check.array(got, (2, len(z)))[part], solve(z, lam), **CLOSE)


@pytest.mark.exercise("thresholds", points=1.5)
def test_hard_threshold(student, check, rng):
    """Hard thresholding, for small and large penalties."""
    check_threshold(student, check, threshold_cases(rng), 0, reference.hard_threshold)


@pytest.mark.exercise("thresholds", points=1.5)
def test_soft_threshold(student, check, rng):
    """Soft thresholding, for small and large penalties."""
    check_threshold(student, check, threshold_cases(rng), 1, reference.soft_threshold)


def null_cases(rng):
    cases = []
    for n, d, price in [(50, 7, 1), (400, 400, 5), (30, 1, 0.1), (10**5, 3000, 12)]:
        sigma = rng.uniform(0.2, 4)
        cases.append((n, d, sigma, price * rng.uniform(1, 1.2) * sigma**2 / n))
    return cases


def check_null(student, check, cases, part):
    for case, got in zip(cases, student.null_selection.map(cases), strict=True):
        check.equal(check.array(got, (2,))[part], reference.null_selection(*case)[part], rtol=1e-5)


@pytest.mark.exercise("null_selection", points=1)
def test_null_count(student, check, rng):
    """The expected number of useless features kept, from low prices to high ones."""
    check_null(student, check, null_cases(rng), 0)


@pytest.mark.exercise("null_selection", points=2)
def test_null_risk(student, check, rng):
    """The expected excess risk in pure noise, from low prices to high ones."""
    check_null(student, check, null_cases(rng), 1)


@pytest.mark.exercise("duality_gap", points=2)
def test_duality_gap(student, check, rng):
    """The gap where the residual has to be scaled down, and where it does not."""
    cases = []
    for n, d in [(20, 4), (6, 15), (9, 1), (1, 3)]:
        (Phi, y), theta = regression(rng, n, d), rng.normal(size=d)
        edge = reference.largest_penalty(Phi, y - Phi @ theta)
        for share in (0.1, 0.6, 1.5):
            lam = edge * share * rng.uniform(1, 1.3)
            cases += [(Phi, y, lam, theta), (Phi, -y, lam, -theta)]
    check.agrees(student.duality_gap, reference.duality_gap, cases, **CLOSE)


@pytest.mark.exercise("duality_gap", points=1)
def test_duality_gap_extremes(student, check, rng):
    """The gap at a minimiser, at 0, and where the residual is exactly 0."""
    Phi, y = regression(rng, 15, 4)
    largest = reference.largest_penalty(Phi, y)
    whole, theta = rng.integers(1, 5, (5, 3)).astype(float), np.array([3.0, -1, 2])
    cases = [
        (Phi, y, 1.5 * largest, np.zeros(4)),
        (Phi, y, 0.3 * largest, np.zeros(4)),
        (whole, whole @ theta, rng.uniform(0.2, 0.8), theta),
    ]
    check.agrees(student.duality_gap, reference.duality_gap, cases, **CLOSE)


def lasso_case(Phi, y, share):
    """The penalty is this share of the one from which the solution is 0."""
    return Phi, y, share * reference.largest_penalty(Phi, y)


def check_lasso(student, check, cases):
    check_least(check, student.lasso, reference.lasso, reference.lasso_objective, cases)


@pytest.mark.exercise("lasso", points=3)
def test_lasso(student, check):
    """The least objective with no more columns than rows, from weak penalties to strong ones."""

    def cases(rng):
        barely_moves = lasso_case(*regression(rng, 50, 3), 0.99)
        return [barely_moves] + [
            lasso_case(*regression(rng, *shape), share * rng.uniform(1, 1.3))
            for shape in [(30, 5), (60, 12), (8, 8), (7, 1), (1, 1)]
            for share in (0.3, 0.01, 0.7, 1.2)
        ]

    check_lasso(student, check, cases)


@pytest.mark.exercise("lasso", points=1)
def test_lasso_singular(student, check):
    """The least objective with $d > n$, and with constant, repeated and zero columns."""

    def cases(rng):
        Phi, y = regression(rng, 20, 3)
        data = [regression(rng, *shape) for shape in [(10, 25), (25, 40)]]
        data.append((np.column_stack([np.ones(20), Phi, Phi[:, 0], np.zeros(20)]), y))
        return [lasso_case(*pair, share) for pair in data for share in (0.4, 0.1)]

    check_lasso(student, check, cases)


@pytest.mark.exercise("lasso", points=1)
def test_lasso_slow(student, check):
    """The least objective for strongly correlated columns, and for tiny and huge outputs."""

    def cases(rng):
        basis = np.linalg.qr(rng.normal(size=(12, 3)))[0] * math.sqrt(12)
        close = basis[:, :2] @ [[1, 1], [0.04, -0.04]]
        data = [lasso_case(close, basis @ [0.3, rng.uniform(1, 1.5), 0.1], 0.02)]
        Phi, y = regression(rng, 20, 6)
        return data + [lasso_case(Phi, scale * y, 0.02) for scale in (1e-4, 1e4)]

    check_lasso(student, check, cases)


def exact_path(Phi, y, count):
    """The penalties, the solutions, and how far from those an allowed solution can be."""
    lams = reference.largest_penalty(Phi, y) * np.logspace(-2, 0, count)
    path = np.array([reference.lasso(Phi, y, lam) for lam in lams])
    # The objective is strongly convex, and its least value is at most its value at 0.
    curvature = np.linalg.eigvalsh(Phi.T @ Phi / len(y))[0]
    return lams, path, 1.1 * math.sqrt(1e-6 * np.mean(y**2) / curvature)


def check_path(student, check, Phi, y, count):
    lams, path, slack = check.once(lambda _: exact_path(Phi, y, count))
    figure = student.plot_path(Phi, y, count)
    for heights in path.T:
        curve = check.curve(figure, lams, heights, name="the path of every feature", atol=slack)
        # The slack is meant for the heights alone.
        check.equal(np.sort(curve.x), lams, rtol=1e-5)


@pytest.mark.exercise("plot_path", points=1)
def test_path_on_wine(student, check, rng, data):
    """The path of ten features of the wine data."""
    table = np.loadtxt(data / "wine.csv", delimiter=",", skiprows=1)
    # Answers to earlier handouts may label the curves from a list of only ten names.
    X, y = table[:, :10], table[:, -1]
    Phi = (X - X.mean(axis=0)) / X.std(axis=0)
    check_path(student, check, Phi, y - y.mean(), int(rng.integers(5, 8)))


@pytest.mark.exercise("plot_path", points=2)
def test_path(student, check, rng):
    """The path for random data, and for the same data with the outputs negated."""
    Phi, y = regression(rng, 30, 4)
    check_path(student, check, Phi, y, 4)
    check_path(student, check, Phi, -y, 6)


@pytest.mark.exercise("safe_penalty", points=1)
def test_safe_penalty_standardised(student, check, rng):
    r"""For columns of signs, the penalty follows $\sqrt{\log(d) / n}$ with the right constants."""
    cases = [
        (rng.choice([-1.0, 1.0], shape), rng.uniform(0.2, 4), delta * rng.uniform(1, 2))
        for shape in [(10, 3), (300, 3), (10, 3000), (1, 1)]
        for delta in (0.3, 1e-4)
    ]
    check.agrees(student.safe_penalty, reference.safe_penalty, cases, rtol=1e-5)


@pytest.mark.exercise("safe_penalty", points=2)
def test_safe_penalty(student, check, rng):
    """The penalty for columns of different lengths, whose means are not 0."""
    cases = [
        (rng.normal(1, 1, (n, d)) * rng.uniform(0.2, 3, d), rng.uniform(0.2, 4), delta)
        for n, d, delta in [(20, 5, 0.05), (6, 30, 0.01), (8, 8, 0.4), (9, 1, 0.2)]
    ]
    check.agrees(student.safe_penalty, reference.safe_penalty, cases, rtol=1e-5)


def learner_errors(student, check, rng, n, d, k, sigma, sizes=(4, 8), reps=REPS):
    """The errors on fresh problems. `sizes` bounds the non-zero entries, in units of sigma."""
    errors = []
    for _ in range(reps):
        Phi, truth = rng.normal(size=(n, d)), np.zeros(d)
        truth[rng.permutation(d)[:k]] = sigma * rng.uniform(*sizes, k) * rng.choice([-1, 1], k)
        got = student.sparse_learner(Phi, rng.normal(Phi @ truth, sigma), sigma)
        errors.append(np.sum((check.array(got, (d,)) - truth) ** 2))
    return errors


@pytest.mark.exercise("sparse_learner", points=1.5)
def test_rate_in_n(student, check, rng):
    """With much noise, the error is under the ceiling and shrinks like $1/n$."""
    sigma = rng.uniform(12, 20)
    check.learner_rate(
        lambda n: learner_errors(student, check, rng, n, 64, 2, sigma),
        [32, 128, 512],
        (-math.inf, -0.7),
        lambda n: 10 * sigma**2 * 2 * math.log(64) / n,
        reps=REPS,
        exponent=-1,
        y_label="median error",
    )


@pytest.mark.exercise("sparse_learner", points=1)
def test_rate_in_d(student, check, rng):
    r"""With little noise, the error stays under a ceiling that grows only like $\log d$."""
    sigma, widths = rng.uniform(0.01, 0.02), {math.log(d): d for d in (16, 64, 256)}
    check.learner_rate(
        lambda log_d: learner_errors(student, check, rng, 64, widths[log_d], 3, sigma),
        list(widths),
        (-math.inf, math.inf),
        lambda log_d: 10 * sigma**2 * 3 * log_d / 64,
        reps=REPS,
        exponent=1,
        x_label="log d",
        y_label="median error",
    )


@pytest.mark.exercise("sparse_learner", points=1.5)
def test_rate_in_k(student, check, rng):
    """The error is under the ceiling for every $k$, with weak entries and with many strong ones."""
    # With the least noise, a threshold that ignores sigma erases the weak entries.
    sigma = rng.uniform(0.01, 0.011)
    unit = math.sqrt(math.log(32) / 256)
    check.learner_rate(
        lambda k: learner_errors(student, check, rng, 256, 32, k, sigma, (unit, 10 * unit)),
        [1, int(rng.integers(4, 8)), 14],
        (-math.inf, math.inf),
        lambda k: 10 * k * (sigma * unit) ** 2,
        reps=REPS,
        exponent=1,
        x_label="k",
        y_label="median error",
    )
    # Missing a single strong entry costs more than the ceiling, so any cap below 14 shows.
    loud = rng.uniform(12, 20)
    check.seldom_above(
        lambda: learner_errors(student, check, rng, 256, 32, 14, loud, reps=32),
        ceiling=10 * 14 * (loud * unit) ** 2,
        probability=1 / 2,
        batches=10,
        enough=1 / 3,
    )


@pytest.mark.exercise("sparse_learner", points=1)
def test_pure_noise(student, check, rng):
    """When none of 2,048 features is of any use, the error is seldom above the ceiling."""
    # With the most noise, a threshold that ignores sigma lets useless features in.
    sigma = rng.uniform(18, 20)
    # The grader keeps the arguments of each call, so the replicates share one large design.
    Phi = rng.normal(size=(128, 2048))

    def errors():
        fits = [student.sparse_learner(Phi, y, sigma) for y in rng.normal(0, sigma, (16, 128))]
        return [np.sum(check.array(theta, (2048,)) ** 2) for theta in fits]

    ceiling = sigma**2 * math.log(2048) / 128 / 3
    check.seldom_above(errors, ceiling, probability=1 / 3, batches=6)

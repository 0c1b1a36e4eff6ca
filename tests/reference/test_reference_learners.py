"""Learners against scikit-learn and SciPy, and gradients against finite differences."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, stats
from sklearn import cluster, decomposition, linear_model, metrics, model_selection, neighbors

from lt_reference import decision, erm, models, surrogates, unsupervised, validation
from lt_reference import local_averaging as local

SURROGATES = [surrogates.HINGE, surrogates.SQUARE, surrogates.LOGISTIC, surrogates.EXPONENTIAL]
generators = st.integers(0, 2**32).map(np.random.default_rng)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("d", [1, 3, 20])
@pytest.mark.parametrize("k", [1, 4, 300])
def test_knn(d, k, rng):
    X, test, y = rng.normal(size=(300, d)), rng.normal(size=(250, d)), rng.choice([-1, 3, 8], 300)
    classifier = neighbors.KNeighborsClassifier(k, algorithm="kd_tree").fit(X, y)
    regressor = neighbors.KNeighborsRegressor(k, algorithm="kd_tree").fit(X, y)
    assert np.array_equal(local.nearest_neighbours(X, test, k), classifier.kneighbors(test)[1])
    assert np.array_equal(local.knn_classify(X, y, test, k), classifier.predict(test))
    assert local.knn_regress(X, y, test, k) == approx(regressor.predict(test))


def test_nadaraya_watson_and_partition(rng):
    X, test, y = rng.random((300, 2)), rng.random((250, 2)), rng.normal(size=300)
    weights = metrics.pairwise.rbf_kernel(test, X, gamma=1 / (2 * 0.2**2))
    assert local.nadaraya_watson(X, y, test, 0.2) == approx(weights @ y / weights.sum(axis=1))
    ball = neighbors.RadiusNeighborsRegressor(0.2).fit(X, y).predict(test)
    assert local.nadaraya_watson(X, y, test, 0.2, "box") == approx(ball)
    assert local.nadaraya_watson(X, y, [[9, 9]], 0.2, "box") == approx([y.mean()])
    cells = stats.binned_statistic_dd(X, y, bins=3, range=[(0, 1)] * 2).statistic
    assert local.partition_regress(X, y, test, 3) == approx(cells[tuple(np.int_(3 * test).T)])


@pytest.mark.parametrize(("n", "d"), [(30, 4), (4, 30)])
def test_ridge_and_least_squares(n, d, rng):
    Phi, y = rng.normal(size=(n, d)), rng.normal(size=n)
    Phi[:, 0] = Phi[:, 1]
    theirs = linear_model.Ridge(n * 0.3, fit_intercept=False).fit(Phi, y)
    assert erm.ridge(Phi, y, 0.3) == approx(theirs.coef_)
    assert erm.least_squares(Phi, y) == approx(np.linalg.lstsq(Phi, y, rcond=None)[0])


@given(generators, st.integers(1, 8), st.integers(1, 8), st.floats(1e-3, 10))
def test_constrained_least_squares_is_optimal(rng, n, d, radius):
    Phi, y = rng.normal(size=(n, d)), rng.normal(size=n)
    theta = erm.constrained_least_squares(Phi, y, radius)
    gradient = Phi.T @ (Phi @ theta - y)
    assert np.linalg.norm(theta) <= radius * (1 + 1e-9)
    # No point of the ball lies further downhill.
    assert gradient @ theta == approx(-radius * np.linalg.norm(gradient), abs=1e-9)


def test_ridge_bias_and_variance_match_the_hat_matrix(rng):
    Phi, theta = rng.normal(size=(9, 4)), rng.normal(size=4)
    hat = Phi @ np.linalg.solve(Phi.T @ Phi + 9 * 0.3 * np.eye(4), Phi.T)
    expected = np.mean((hat @ Phi @ theta - Phi @ theta) ** 2), 0.25 * np.sum(hat**2) / 9
    assert erm.ridge_bias_variance(Phi, theta, 0.5, 0.3) == approx(expected)
    assert erm.ridge_bias_variance(Phi, theta, 0.5, 0) == approx((0, 0.25 * 4 / 9))


def test_cross_validation_and_selection(rng):
    X, y = rng.normal(size=(53, 2)), rng.normal(size=53)
    learners = [partial(local.knn_regress, k=k) for k in (1, 15, 2)]
    theirs = model_selection.cross_val_score(
        neighbors.KNeighborsRegressor(15), X, y, cv=5, scoring="neg_mean_squared_error"
    )
    folds = validation.k_fold(53, 5)
    ours = validation.cross_validation_risk(learners[1], decision.square_loss, X, y, folds)
    assert ours == approx(-theirs.mean())

    train, _, test = parts = validation.split([25, 18, 10], rng)
    for indices in (np.concatenate(parts), np.concatenate(validation.k_fold(53, 5, rng))):
        assert sorted(indices) == list(range(53)) != list(indices)
    result = validation.select_and_test(learners, decision.square_loss, X, y, parts)
    assert result.chosen == 1
    predicted = learners[1](X[train], y[train], X[test])
    assert result.test_risk == approx(metrics.mean_squared_error(y[test], predicted))


@pytest.mark.parametrize("lam", [0, 0.05])
def test_logistic_regression_by_newton_and_by_gradient_descent(lam, rng):
    X = rng.normal(size=(100, 3))
    y = np.sign(X[:, 0] + 2 * rng.normal(size=100))
    C = 1 / (2 * 100 * lam) if lam else 1e12
    theirs = linear_model.LogisticRegression(C=C, fit_intercept=False, tol=1e-10).fit(X, y)
    assert surrogates.logistic_regression(X, y, lam) == approx(theirs.coef_[0], abs=1e-6)
    slope = surrogates.LOGISTIC.derivative
    gradient = partial(models.risk_gradient, models.Linear(), slope, X=X, y=y, lam=lam)
    descended = models.gradient_descent(gradient, np.zeros(3), 2.0, 100)
    assert descended == approx(theirs.coef_[0], abs=1e-6)
    scores = X @ descended
    assert surrogates.HINGE.loss(y, scores).mean() == approx(metrics.hinge_loss(y, scores))
    log_loss = metrics.log_loss(y, theirs.predict_proba(X))
    assert surrogates.LOGISTIC.loss(y, scores).mean() == approx(log_loss)


@given(generators, st.integers(1, 12), st.integers(1, 3))
def test_logistic_regression_refuses_exactly_the_separable_samples(rng, n, d):
    X, y = rng.normal(size=(n, d)), rng.choice([-1, 1], n)
    if optimize.linprog(np.zeros(d), -X * y[:, None], -np.ones(n), bounds=(None, None)).success:
        with pytest.raises(ValueError, match="separable"):
            surrogates.logistic_regression(X, y)
        lam = 1e-8
    else:
        lam = 0
    theta, slope = surrogates.logistic_regression(X, y, lam), surrogates.LOGISTIC.derivative
    assert models.risk_gradient(models.Linear(), slope, theta, X, y, lam) == approx(np.zeros(d))


@pytest.mark.parametrize("surrogate", SURROGATES, ids=lambda s: s.name)
def test_optimal_scores_and_calibration(surrogate):
    eta, scores = np.linspace(0.05, 0.95, 19), np.linspace(-4, 4, 801)
    risks, least = surrogate.conditional_risk(eta[:, None], scores), surrogate.optimal_risk(eta)
    assert surrogate.conditional_risk(eta, surrogate.optimal_score(eta)) == approx(least)
    assert risks.min(axis=1) == approx(least, abs=1e-4)
    with_the_wrong_sign = risks[9:, scores <= 0].min(axis=1) - least[9:]
    assert surrogate.calibration(np.abs(2 * eta[9:] - 1)) == approx(with_the_wrong_sign)
    assert surrogate.optimal_risk([0, 1]).tolist() == [0, 0]


@pytest.mark.parametrize("surrogate", SURROGATES, ids=lambda s: s.name)
@pytest.mark.parametrize(
    "model",
    [
        models.Linear(),
        models.SquaredWeights(),
        models.DifferenceOfSquares(),
        models.TwoLayerReLU(4),
        models.DeepReLU(4, 2),
        models.DeepReLU(4, 4),
    ],
    ids=repr,
)
def test_gradients(model, surrogate, rng):
    X, y = rng.normal(size=(20, 3)), rng.choice([-1, 1], 20)
    theta = rng.normal(0, 0.6, model.size(3))

    def objective(theta):
        return surrogate.loss(y, models.predict(model, theta, X)).mean() + 0.1 * theta @ theta

    gradient = models.risk_gradient(model, surrogate.derivative, theta, X, y, 0.1)
    assert gradient == approx(optimize.approx_fprime(theta, objective), rel=1e-5, abs=1e-6)


def test_unsupervised_learners(rng):
    Z = rng.normal(size=(80, 4)) @ rng.normal(size=(4, 4))
    Z -= Z.mean(axis=0)
    theirs = decomposition.PCA(2).fit(Z)
    residuals = np.sum((Z - theirs.inverse_transform(theirs.transform(Z))) ** 2, axis=1)
    assert unsupervised.pca_loss(Z, unsupervised.pca(Z, 2)) == approx(residuals)
    assert unsupervised.pca(Z[:1], 3).shape == (3, 4)

    theirs = cluster.KMeans(3, init=Z[:3], n_init=1, tol=0).fit(Z)
    centres = unsupervised.kmeans(Z, Z[:3])
    assert centres == approx(theirs.cluster_centers_)
    assert unsupervised.kmeans_loss(Z, centres).sum() == approx(theirs.inertia_)

    mean, covariance = unsupervised.gaussian_mle(Z + 1)
    assert covariance == approx(stats.multivariate_normal.fit(Z + 1)[1])
    expected = -stats.multivariate_normal(np.ones(4), covariance).logpdf(Z)
    assert unsupervised.gaussian_loss(Z, mean, covariance) == approx(expected)

"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import density_and_trees as model
import numpy as np


def gaussian_kde__sum(sample, points, h):
    """Your estimate integrates to $n$. The bumps are averaged, not added."""
    return len(sample) * model.gaussian_kde(sample, points, h)


def gaussian_kde__height_ignores_h(sample, points, h):
    """Your estimate integrates to $h$. A narrower bump must be taller."""
    return h * model.gaussian_kde(sample, points, h)


def gaussian_kde__variance(sample, points, h):
    """You treat $h$ as the variance of a bump. It is the standard deviation."""
    return model.gaussian_kde(sample, points, np.sqrt(h))


def gaussian_kde__no_half(sample, points, h):
    """Your bumps have the right height, but they are too narrow. Look again at the exponent."""
    return model.gaussian_kde(sample, points, h / np.sqrt(2)) / np.sqrt(2)


def gaussian_kde__no_constant(sample, points, h):
    r"""Your estimate integrates to $\sqrt{2 \pi}$. Each bump must be a density."""
    return np.sqrt(2 * np.pi) * model.gaussian_kde(sample, points, h)


def knn_density__radius_for_length(sample, points, k):
    """Your estimate is twice too large. The interval reaches out on both sides of the point."""
    return 2 * model.knn_density(sample, points, k)


def knn_density__one_too_far(sample, points, k):
    """Your interval reaches one neighbour too far. The nearest is at index 0."""
    used = min(k + 1, len(sample))
    return model.knn_density(sample, points, used) * k / used


def knn_density__count(sample, points, k):
    """You give observations per unit of length. A density gives probability per unit of length."""
    return len(sample) * model.knn_density(sample, points, k)


def knn_density__span_of_neighbours(sample, points, k):
    """Your interval only just holds the point and its neighbours. It must be centred on it."""
    gaps = sample - points[:, None]
    near = np.take_along_axis(gaps, np.argsort(np.abs(gaps))[:, :k], axis=1)
    return k / len(sample) / (near.max(axis=1, initial=0) - near.min(axis=1, initial=0))


def knn_density__mean_distance(sample, points, k):
    """Your radius is the mean distance to the $k$ neighbours. The interval must reach them all."""
    distances = np.sort(np.abs(sample - points[:, None]))
    return k / len(sample) / (2 * distances[:, :k].mean(axis=1))


def knn_density__counts_ties(sample, points, k):
    """You count every observation in the interval. Use $k / n$, even if ties put more in it."""
    distances = np.sort(np.abs(sample - points[:, None]))
    radii = distances[:, k - 1]
    inside = np.sum(distances <= radii[:, None], axis=1)
    return inside / len(sample) / (2 * radii)


def mise_terms__small_h_bias(n, h, sigma):
    """Your squared bias is the approximation of order $h^4$. The exact one stays bounded."""
    return 3 * h**4 / (32 * np.sqrt(np.pi) * sigma**5), model.mise_terms(n, h, sigma)[1]


def mise_terms__mean_square(n, h, sigma):
    """Your variance uses the mean square of a bump, without taking away its squared mean."""
    return model.mise_terms(n, h, sigma)[0], 1 / (2 * np.sqrt(np.pi) * n * h)


def mise_terms__one_observation(n, h, sigma):
    """Your variance is that of a single bump. The estimate is a mean of $n$ independent ones."""
    return model.mise_terms(1, h, sigma)


def mise_terms__deviations_add(n, h, sigma):
    """You add standard deviations. For independent variables it is the variances that add."""
    squared_bias, _ = model.mise_terms(n, np.sqrt((sigma + h) ** 2 - sigma**2), sigma)
    return squared_bias, (1 / h - 1 / (sigma + h)) / (2 * np.sqrt(np.pi) * n)


def mise_terms__one_cross_term(n, h, sigma):
    """Your squared bias has its cross term only once. Expand the square again."""
    squared_bias, variance = model.mise_terms(n, h, sigma)
    return squared_bias + 1 / np.sqrt(2 * np.pi * (2 * sigma**2 + h**2)), variance


def _errors_at(h, draw, density, grid, n, reps):
    return model.kde_errors(draw, density, 1 / (2 * np.sqrt(np.pi) * n * h**5), grid, n, reps)


def kde_errors__fixed_bandwidth(draw, density, roughness, grid, n, reps):
    """Your bandwidth does not shrink as $n$ grows, so the bias never goes away."""
    return model.kde_errors(draw, density, roughness / n, grid, n, reps)


def kde_errors__cube_root(draw, density, roughness, grid, n, reps):
    """Your bandwidth shrinks like $n^{-1/3}$. That suits a squared bias of order $h^2$."""
    h = (2 * np.sqrt(np.pi) * roughness * n) ** (-1 / 3)
    return _errors_at(h, draw, density, grid, n, reps)


def kde_errors__equal_terms(draw, density, roughness, grid, n, reps):
    """You make the bound's two terms equal. That gives the right order, but not the minimum."""
    return model.kde_errors(draw, density, roughness / 4, grid, n, reps)


def kde_errors__no_constant(draw, density, roughness, grid, n, reps):
    """Your bandwidth is $n^{-1/5}$ for every density. A rougher one needs a smaller bandwidth."""
    return _errors_at(n**-0.2, draw, density, grid, n, reps)


def kde_errors__mean_over_grid(draw, density, roughness, grid, n, reps):
    """You average over the grid. In an integral, each point counts for the spacing."""
    errors = model.kde_errors(draw, density, roughness, grid, n, reps)
    return errors / (len(grid) * (grid[1] - grid[0]))


def kde_errors__one_sample(draw, density, roughness, grid, n, reps):
    """Your values are all the same. Each replicate needs a new sample, and keeps its own error."""
    return np.repeat(model.kde_errors(draw, density, roughness, grid, n, 1), reps)


def kde_errors__spacing_from_points(draw, density, roughness, grid, n, reps):
    """You divide the grid's length by its number of points. It has one gap fewer than that."""
    return model.kde_errors(draw, density, roughness, grid, n, reps) * (1 - 1 / len(grid))


def kde_errors__trapezoids(draw, density, roughness, grid, n, reps):
    """You give the two ends of the grid half weight, as the trapezoid rule does. All are equal."""
    h = (2 * np.sqrt(np.pi) * roughness * n) ** (-1 / 5)
    estimates = np.array([model.gaussian_kde(draw(n), grid, h) for _ in range(reps)])
    squares = (estimates - density(grid)) ** 2
    return (grid[1] - grid[0]) * np.sum(squares[:, 1:] + squares[:, :-1], axis=1) / 2


def exponents__lipschitz():
    """Those exponents belong to a squared bias of order $h^2$. Here the bias is smaller."""
    return -1 / 8, -1 / 4


def exponents__signs():
    """Check the signs. The bandwidth and the error both shrink as $n$ grows."""
    return 1 / 10, 2 / 5


def exponents__one_dimension():
    """Those are the exponents on the line. The variance depends on the dimension."""
    return -1 / 5, -4 / 5


def _at_observations(sample, h):
    return np.mean(model.gaussian_kde(sample, sample, h))


def cv_score__nothing_left_out(sample, h):
    """You evaluate the estimate at its own observations, which rewards a tiny $h$."""
    return _at_observations(sample, np.sqrt(2) * h) - 2 * _at_observations(sample, h)


def cv_score__divides_by_n(sample, h):
    """Your estimate without $X_i$ is still divided by $n$. How many bumps does it have?"""
    integral = _at_observations(sample, np.sqrt(2) * h)
    return integral + (model.cv_score(sample, h) - integral) * (len(sample) - 1) / len(sample)


def cv_score__no_factor_two(sample, h):
    """You subtract only half of the middle term. Look again at the expansion of the square."""
    return (model.cv_score(sample, h) + _at_observations(sample, np.sqrt(2) * h)) / 2


def cv_score__double_width(sample, h):
    """Your integral uses a normal density of width $2h$. In the product rule, variances add."""
    change = _at_observations(sample, 2 * h) - _at_observations(sample, np.sqrt(2) * h)
    return model.cv_score(sample, h) + change


def cv_score__drops_equal_values(sample, h):
    """You drop the bumps of all observations equal to $X_i$. Only $X_i$ itself is left out."""
    n = len(sample)
    twins = np.sum(sample[:, None] == sample) - n
    return model.cv_score(sample, h) + 2 * twins / (n * (n - 1) * h * np.sqrt(2 * np.pi))


def cv_score__same_width(sample, h):
    """Your integral uses a normal density of width $h$. The product rule gives a wider one."""
    change = _at_observations(sample, h) - _at_observations(sample, np.sqrt(2) * h)
    return model.cv_score(sample, h) + change


def cv_score__integral_without_diagonal(sample, h):
    """Your integral leaves out each bump's product with itself. Only the second term omits any."""
    return model.cv_score(sample, h) - 1 / (2 * np.sqrt(np.pi) * h * len(sample))


def _split_by(spread, X, y):
    splits = []
    for j, column in enumerate(X.T):
        values = np.unique(column)
        for t in (values[:-1] + values[1:]) / 2:
            splits.append((spread(y[column <= t]) + spread(y[column > t]), j, t))
    return min(splits)[1:] if splits else None


def best_split__adds_variances(X, y):
    """You add the two sides' variances, so a side with one point counts as much as a large one."""
    return _split_by(np.var, X, y)


def best_split__absolute_errors(X, y):
    """You add up absolute errors. The cost is made of squared ones."""
    return _split_by(lambda side: np.abs(side - side.mean()).sum(), X, y)


def best_split__observed_threshold(X, y):
    """Your threshold is the last value on the left. It belongs halfway to the next one."""
    split = model.best_split(X, y)
    return split and (split[0], X[X[:, split[0]] <= split[1], split[0]].max())


def best_split__first_feature(X, y):
    """You split only on the first feature. Every feature competes."""
    return model.best_split(X[:, :1], y)


def best_split__needs_a_gain(X, y):
    """You return None when no split lowers the error. None is only for rows that are all equal."""
    split = model.best_split(X, y)
    if split and np.isclose(y[X[:, split[0]] <= split[1]].mean(), y.mean()):
        return None
    return split


class RegressionTree__one_too_deep(model.RegressionTree):
    """Your tree is one level too deep. At depth 0 it makes no split."""

    def __init__(self, max_depth):
        super().__init__(max_depth + 1)


class RegressionTree__one_too_shallow(model.RegressionTree):
    """Your tree is one level too shallow. At depth 1 it makes one split."""

    def __init__(self, max_depth):
        super().__init__(max(max_depth - 1, 0))


class RegressionTree__threshold_goes_right(model.RegressionTree):
    """You send a point that is exactly on a threshold to the right. It belongs on the left."""

    def predict(self, X_test):
        return super().predict(np.nextafter(X_test, np.inf))


class RegressionTree__integer_predictions(model.RegressionTree):
    """Where the data are integers, your predictions lose their fractions. Keep them as floats."""

    def fit(self, X, y):
        self.dtype = y.dtype
        return super().fit(X, y)

    def predict(self, X_test):
        return super().predict(X_test).astype(self.dtype)


def _mean_over(samples, learner, X, y, X_test):
    return np.mean([learner(X[rows], y[rows], X_test) for rows in samples], axis=0)


def bagging__without_replacement(learner, X, y, X_test, bags, rng):
    """Each of your bags holds every row exactly once. Draw with replacement."""
    return _mean_over([rng.permutation(len(y)) for _ in range(bags)], learner, X, y, X_test)


def bagging__one_bag(learner, X, y, X_test, bags, rng):
    """Your result varies more than a mean over independent bags does. Draw each bag afresh."""
    return _mean_over([rng.integers(len(y), size=len(y))] * bags, learner, X, y, X_test)


def bagging__unpaired(learner, X, y, X_test, bags, rng):
    """Your bags pair inputs with the outputs of other rows. Use the same rows for both."""
    draws = rng.integers(len(y), size=(bags, 2, len(y)))
    return np.mean([learner(X[first], y[second], X_test) for first, second in draws], axis=0)


def bagging__own_generator(learner, X, y, X_test, bags, rng):
    """Your random numbers do not come from rng, so nobody can repeat your experiment."""
    return model.bagging(learner, X, y, X_test, bags, np.random.default_rng())


def bagging__distinct_rows(learner, X, y, X_test, bags, rng):
    """A row that you draw several times enters its bag only once, so the bags are too small."""
    samples = map(np.unique, rng.integers(len(y), size=(bags, len(y))))
    return _mean_over(samples, learner, X, y, X_test)


def bagging__size_of_test_set(learner, X, y, X_test, bags, rng):
    """Your bags have as many rows as `X_test`. Each should be as large as the training set."""
    return _mean_over(rng.integers(len(y), size=(bags, len(X_test))), learner, X, y, X_test)

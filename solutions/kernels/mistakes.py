"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import kernels as model
import matplotlib.pyplot as plt
import numpy as np


def _monomials(X, weight):
    padded = np.column_stack([np.ones(len(X)), X])
    i, j = np.triu_indices(padded.shape[1])
    return padded[:, i] * padded[:, j] * np.where(i == j, 1, weight)


def quadratic_features__no_weights(X):
    """Your features are the bare monomials. Some terms appear twice when you expand the square."""
    return _monomials(X, 1)


def quadratic_features__whole_factor(X):
    """You put the whole factor of 2 in the features, so an inner product picks it up twice."""
    return _monomials(X, 2)


def quadratic_features__weighted_squares(X):
    """You give the squares the same weight as the cross terms. Each square appears only once."""
    features = model.quadratic_features(X)
    i, j = np.triu_indices(X.shape[1] + 1)
    return features * np.where((i == j) & (i > 0), np.sqrt(2), 1)


def quadratic_features__bare_linear_terms(X):
    """Your linear features have no weight. They too appear twice when you expand the square."""
    features = model.quadratic_features(X)
    features[:, 1 : X.shape[1] + 1] = X
    return features


def quadratic_features__bare_cross_terms(X):
    """Your products of two coordinates have no weight, but each appears twice in the square."""
    features = _monomials(X, 1)
    features[:, 1 : X.shape[1] + 1] *= np.sqrt(2)
    return features


def gaussian_kernel__no_half(A, B, h):
    """Your exponent is twice too large. Look again at its denominator."""
    return model.gaussian_kernel(A, B, h) ** 2


def gaussian_kernel__h_not_squared(A, B, h):
    """You treat $h$ as a variance. It is a length, like the distance."""
    return model.gaussian_kernel(A, B, np.sqrt(h))


def gaussian_kernel__distance_not_squared(A, B, h):
    """Your exponent holds the distance, where it should hold its square."""
    return np.exp(-np.linalg.norm(A[:, None] - B, axis=2) / (2 * h**2))


def gaussian_kernel__transposed(A, B, h):
    """Your matrix is transposed. Its rows belong to A."""
    return model.gaussian_kernel(B, A, h)


def gaussian_kernel__square_of_sum(A, B, h):
    """You add up the differences and then square. In a distance, they must not cancel."""
    return np.exp(-(np.sum(A[:, None] - B, axis=2) ** 2) / (2 * h**2))


def gaussian_kernel__times_bandwidth(A, B, h):
    """Your exponent is multiplied by $h^2$. Check the brackets around its denominator."""
    return model.gaussian_kernel(A, B, 1 / h)


class KernelRidge__missing_n(model.KernelRidge):
    """You penalise the sum of the squared errors, not their mean. Follow the $1/n$ through."""

    def fit(self, X, y):
        self.inputs = X
        self.alpha = np.linalg.solve(self.kernel(X, X) + self.lam * np.eye(len(y)), y)
        return self


class KernelRidge__penalises_alpha(model.KernelRidge):
    r"""You penalise $\|\alpha\|^2$. The penalty is $\|\theta\|^2$, which involves the kernel."""

    def fit(self, X, y):
        K, self.inputs = self.kernel(X, X), X
        self.alpha = np.linalg.solve(K @ K + len(y) * self.lam * np.eye(len(y)), K @ y)
        return self


class KernelRidge__centres_outputs(model.KernelRidge):
    """You centre the outputs, and add their mean back. This objective has no intercept."""

    def fit(self, X, y):
        self.mean = np.mean(y)
        return super().fit(X, y - self.mean)

    def predict(self, X):
        return super().predict(X) + self.mean


class KernelRidge__ignores_kernel(model.KernelRidge):
    """Your predictions are those of the linear kernel. Use the kernel that you are given."""

    def __init__(self, kernel, lam):
        super().__init__(np.inner, lam)


class KernelRidge__added_everywhere(model.KernelRidge):
    """You add the penalty to every entry of the Gram matrix, and not to its diagonal alone."""

    def fit(self, X, y):
        self.inputs = X
        self.alpha = np.linalg.pinv(self.kernel(X, X) + len(y) * self.lam) @ y
        return self


class KernelRidge__mean_on_one_side(model.KernelRidge):
    """Your predictions are $n$ times too large. Check the $1/n$ on both sides of your equation."""

    def fit(self, X, y):
        return super().fit(X, len(y) * y)


def one_versus_rest__positions(kernel, X, labels, X_test, lam):
    """You return the position of the best class in the list of classes, and not its label."""
    return np.searchsorted(np.unique(labels), model.one_versus_rest(kernel, X, labels, X_test, lam))


def one_versus_rest__regresses_labels(kernel, X, labels, X_test, lam):
    """You fit the labels as numbers. But a 4 is not halfway between a 3 and a 5."""
    classes = np.unique(labels)
    predicted = model.KernelRidge(kernel, lam).fit(X, labels).predict(X_test)
    return classes[np.abs(predicted[:, None] - classes).argmin(axis=1)]


def one_versus_rest__missing_n(kernel, X, labels, X_test, lam):
    """Your penalty is too weak. The objective is that of exercise 3, with its $1/n$."""
    return model.one_versus_rest(kernel, X, labels, X_test, lam / len(X))


def one_versus_rest__absolute_scores(kernel, X, labels, X_test, lam):
    """You choose the score that is largest in size. A very negative one speaks against a class."""
    classes = np.unique(labels)
    scores = model.KernelRidge(kernel, lam).fit(X, labels[:, None] == classes).predict(X_test)
    return classes[np.abs(scores).argmax(axis=1)]


def bias_variance__missing_n(K, f_star, sigma, lam):
    """Your penalty is $n$ times too weak. The objective is that of exercise 3, with its $1/n$."""
    return model.bias_variance(K, f_star, sigma, lam / len(K))


def bias_variance__trace(K, f_star, sigma, lam):
    """Your variance uses the trace of the fitting matrix. That is right only for a projection."""
    n = len(K)
    trace = np.trace(np.linalg.solve(K + n * lam * np.eye(n), K))
    return model.bias_variance(K, f_star, sigma, lam)[0], sigma**2 * trace / n


def bias_variance__sums(K, f_star, sigma, lam):
    """You add up over the inputs. Both terms are means."""
    return len(K) * np.array(model.bias_variance(K, f_star, sigma, lam))


def bias_variance__sigma_not_squared(K, f_star, sigma, lam):
    r"""You treat $\sigma$ as the variance of the noise. It is the standard deviation."""
    return model.bias_variance(K, f_star, np.sqrt(sigma), lam)


def bias_variance__squared_diagonal(K, f_star, sigma, lam):
    """Your variance uses only the diagonal of the fitting matrix. `**` works entry by entry."""
    n = len(K)
    diagonal = np.diag(np.linalg.solve(K + n * lam * np.eye(n), K))
    return model.bias_variance(K, f_star, sigma, lam)[0], sigma**2 * np.mean(diagonal**2)


def plot_freedom__unscaled(K, lams, s, d):
    """Your degrees of freedom come from the eigenvalues of $K$, and not those of $K / n$."""
    model.plot_freedom(len(K) * K, lams, s, d)


def plot_freedom__radius(K, lams, s, d):
    """Your power gives the radius of a ball of frequencies. Count the frequencies inside it."""
    model.plot_freedom(K, lams, s, 1)


def plot_freedom__norm_not_squared(K, lams, s, d):
    """Your exponent is twice too large. The weight holds the square of the frequency's norm."""
    model.plot_freedom(K, lams, s / 2, d)


def plot_freedom__linear_axes(K, lams, s, d):
    """Your axes are not both logarithmic. A power is a straight line only when they are."""
    model.plot_freedom(K, lams, s, d)
    plt.xscale("linear")


def plot_freedom__squared_shares(K, lams, s, d):
    """Your degrees of freedom add up the squares of the shares that ridge keeps."""
    model.plot_freedom(K, lams, s, d)
    eigenvalues = np.linalg.eigvalsh(K / len(K))
    plt.gca().lines[0].set_ydata([np.sum((1 - lam / (eigenvalues + lam)) ** 2) for lam in lams])


def _risks_at(lam, K, f_star, observe, reps):
    smoother = np.linalg.solve(K + len(K) * lam * np.eye(len(K)), K)
    return [np.mean((smoother @ observe() - f_star) ** 2) for _ in range(reps)]


def excess_risks__fixed_penalty(K, f_star, observe, s, d, reps):
    """Your penalty does not shrink as $n$ grows, so the bias never goes away."""
    return _risks_at(0.25, K, f_star, observe, reps)


def excess_risks__root_n(K, f_star, observe, s, d, reps):
    """Your penalty is $n^{-1/2}$ for every kernel. The balance depends on $s$ and $d$."""
    return _risks_at(len(K) ** -0.5, K, f_star, observe, reps)


def excess_risks__ignores_dimension(K, f_star, observe, s, d, reps):
    """Your penalty is right on the line only. The degrees of freedom depend on $d$."""
    return model.excess_risks(K, f_star, observe, s, 1, reps)


def excess_risks__half_the_smoothness(K, f_star, observe, s, d, reps):
    """Your penalty suits half the smoothness. Check your exponent $a$ from exercise 6."""
    return model.excess_risks(K, f_star, observe, s / 2, d, reps)


def excess_risks__missing_n(K, f_star, observe, s, d, reps):
    """Your penalty is $n$ times too weak. The objective is that of exercise 3, with its $1/n$."""
    return model.excess_risks(len(K) * K, f_star, observe, s, d, reps)


def excess_risks__training_error(K, f_star, observe, s, d, reps):
    """You compare the fit with the noisy outputs that it saw. That is the training error."""
    outputs = [observe() for _ in range(reps)]
    return [model.excess_risks(K, y, y.copy, s, d, 1)[0] for y in outputs]


def excess_risks__one_sample(K, f_star, observe, s, d, reps):
    """Your values are all the same. Each replicate needs new outputs, and keeps its own risk."""
    return np.repeat(model.excess_risks(K, f_star, observe, s, d, 1), reps)


def excess_risks__coefficients_for_fit(K, f_star, observe, s, d, reps):
    r"""You compare the coefficients $\alpha$ with the target. They are not the fitted values."""
    n = len(K)
    inverse = np.linalg.inv(K + n ** (d / (2 * s + d)) * np.eye(n))
    return [np.mean((inverse @ observe() - f_star) ** 2) for _ in range(reps)]


def excess_risks__sum(K, f_star, observe, s, d, reps):
    """You add up the squared errors. The risk is their mean over the $n$ inputs."""
    return len(K) * model.excess_risks(K, f_star, observe, s, d, reps)


def excess_risks__squared_penalty_in_bias(K, f_star, observe, s, d, reps):
    r"""Your penalty balances the variance with a squared bias of order $\lambda^2$."""
    return _risks_at(len(K) ** (-1 / (2 + d / (2 * s))), K, f_star, observe, reps)


def smoothness_needed__least_allowed():
    """That is the smoothness above which the kernel exists. The rate there is only $n^{-1/2}$."""
    return 32


def smoothness_needed__twice():
    """That is twice too large. Follow the factor of 2 in front of $s$."""
    return 256


def random_features__h_for_frequency(X, h, m, rng):
    r"""Your features do not match the kernel's bandwidth. Check how $\tau$ depends on $h$."""
    return model.random_features(X, 1 / h, m, rng)


def random_features__half_the_kernel(X, h, m, rng):
    """Your features are too small. What is the mean of the square of a cosine?"""
    return model.random_features(X, h, m, rng) / np.sqrt(2)


def random_features__new_for_each_row(X, h, m, rng):
    """Equal rows get different features. All rows must share their frequencies and phases."""
    return np.vstack([model.random_features(row[None], h, m, rng) for row in X])


def random_features__own_generator(X, h, m, rng):
    """Your random numbers do not come from rng, so nobody can repeat your experiment."""
    return model.random_features(X, h, m, np.random.default_rng())


def random_features__frequency_for_variance(X, h, m, rng):
    r"""You use $\tau$ as the variance of a frequency. It is the standard deviation."""
    return model.random_features(X, np.sqrt(h), m, rng)


def random_features__variance_for_frequency(X, h, m, rng):
    r"""You use $\tau^2$ as the standard deviation of a frequency. It is the variance."""
    return model.random_features(X, h**2, m, rng)

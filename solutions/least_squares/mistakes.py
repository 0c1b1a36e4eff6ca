"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import least_squares as model
import matplotlib.pyplot as plt
import numpy as np
from scipy import special


def hat_matrix__missing_n(Phi, lam):
    """You penalise the sum of the squared errors, not their mean. Follow the $1/n$ through."""
    return model.hat_matrix(Phi, lam / len(Phi))


def hat_matrix__gives_coefficients(Phi, lam):
    r"""Your matrix maps $y$ to $\hat\theta$. The hat matrix goes on to the fitted values."""
    n, d = Phi.shape
    return np.linalg.solve(Phi.T @ Phi + n * lam * np.eye(d), Phi.T)


def hat_matrix__n_times(Phi, lam):
    r"""Your matrix is $n$ times too large. Check the $1/n$ on both sides of your equation."""
    return len(Phi) * model.hat_matrix(Phi, lam)


def hat_matrix__no_penalty(Phi, lam):
    """This is the projection of least squares, whatever the penalty is."""
    return Phi @ np.linalg.pinv(Phi)


def hat_matrix__added_everywhere(Phi, lam):
    """You add the penalty to every entry of the matrix. Which entries does its gradient touch?"""
    return Phi @ np.linalg.pinv(Phi.T @ Phi + len(Phi) * lam) @ Phi.T


def hat_matrix__d_for_n(Phi, lam):
    """You scale the penalty by the number of features. The mean is over the observations."""
    return model.hat_matrix(Phi, lam * Phi.shape[1] / len(Phi))


def fixed_design_guarantee__training_error(Phi, y, delta):
    """Your estimate is the training error, which is too small: the fit absorbs some noise."""
    n, d = Phi.shape
    return np.multiply(model.fixed_design_guarantee(Phi, y, delta), (n - d) / n)


def fixed_design_guarantee__one_parameter(Phi, y, delta):
    """You divide by $n - 1$, which is right for one fitted parameter. How many are there?"""
    n, d = Phi.shape
    return np.multiply(model.fixed_design_guarantee(Phi, y, delta), (n - d) / (n - 1))


def fixed_design_guarantee__wrong_tail(Phi, y, delta):
    r"""Your bound holds with probability $\delta$. It should fail with that probability."""
    return model.fixed_design_guarantee(Phi, y, 1 - delta)


def fixed_design_guarantee__known_noise(Phi, y, delta):
    r"""Your bound treats the estimate as if it were $\sigma^2$ itself. It is random too."""
    variance, _ = model.fixed_design_guarantee(Phi, y, delta)
    return variance, variance * special.chdtri(Phi.shape[1], delta) / len(y)


def fixed_design_guarantee__swapped_degrees(Phi, y, delta):
    """Your degrees of freedom are in the wrong order. The first belongs to the numerator."""
    (n, d), (variance, _) = Phi.shape, model.fixed_design_guarantee(Phi, y, delta)
    return variance, variance * d / n * special.fdtri(n - d, d, 1 - delta)


def fixed_design_guarantee__centred_residuals(Phi, y, delta):
    """You centre the residuals, as `np.var` does. With no intercept, their mean counts too."""
    residuals = y - model.hat_matrix(Phi, 0) @ y
    share = np.var(residuals) / np.mean(residuals**2)
    return np.multiply(model.fixed_design_guarantee(Phi, y, delta), share)


def fixed_design_guarantee__two_sided(Phi, y, delta):
    r"""Your bound fails with probability $\delta / 2$. Only one tail matters here."""
    return model.fixed_design_guarantee(Phi, y, delta / 2)


def fixed_design_guarantee__quantile_alone(Phi, y, delta):
    """Your bound is the variance times the quantile. The excess risk is not itself that ratio."""
    variance, bound = model.fixed_design_guarantee(Phi, y, delta)
    return variance, bound * len(Phi) / Phi.shape[1]


def fixed_design_guarantee__missing_d(Phi, y, delta):
    """Your bound is $d$ times too small. Fisher's ratio divides each variable by its degrees."""
    variance, bound = model.fixed_design_guarantee(Phi, y, delta)
    return variance, bound / Phi.shape[1]


def risk_given_inputs__fixed_design(Phi, Sigma, sigma):
    """This is the risk at the training inputs. A new input is described by Sigma."""
    return sigma**2 * Phi.shape[1] / len(Phi)


def risk_given_inputs__coefficients(Phi, Sigma, sigma):
    """You measure the error of the coefficients. Sigma says how much each direction matters."""
    return model.risk_given_inputs(Phi, np.eye(len(Sigma)), sigma)


def risk_given_inputs__diagonals(Phi, Sigma, sigma):
    """Only the diagonal of Sigma counts in your result. Note that `*` is not a matrix product."""
    return model.risk_given_inputs(Phi, np.diag(np.diag(Sigma)), sigma)


def risk_given_inputs__n_times(Phi, Sigma, sigma):
    r"""Your result is $n$ times too large. Check it at $\Sigma = \hat\Sigma$."""
    return len(Phi) * model.risk_given_inputs(Phi, Sigma, sigma)


def risk_given_inputs__inverts_the_other(Phi, Sigma, sigma):
    """You invert Sigma, and not the matrix of the training inputs. Compare their roles."""
    return sigma**2 * np.trace(np.linalg.solve(Sigma, Phi.T @ Phi)) / len(Phi) ** 2


def random_design_risks__training_inputs(sample, theta, Sigma, n, reps):
    """You judge each fit at its own training inputs, which is the risk of fixed design."""
    sets = [sample(n) for _ in range(reps)]
    return [np.mean((Phi @ (np.linalg.pinv(Phi) @ y - theta)) ** 2) for Phi, y in sets]


def random_design_risks__coefficients(sample, theta, Sigma, n, reps):
    """You measure the error of the coefficients. Sigma says how much each direction matters."""
    return model.random_design_risks(sample, theta, np.eye(len(theta)), n, reps)


def random_design_risks__one_training_set(sample, theta, Sigma, n, reps):
    """Your replicates all have the same value. Each needs observations of its own."""
    return np.repeat(model.random_design_risks(sample, theta, Sigma, n, 1), reps)


def _errors(sample, theta, n, reps):
    Phi, y = sample(reps * n)
    return (np.linalg.pinv(Phi.reshape(reps, n, -1)) @ y.reshape(reps, n, 1))[:, :, 0] - theta


def random_design_risks__covariance_twice(sample, theta, Sigma, n, reps):
    """You take the squared norm of Sigma times the error, so that Sigma enters twice."""
    return model.random_design_risks(sample, theta, Sigma @ Sigma, n, reps)


def random_design_risks__diagonal(sample, theta, Sigma, n, reps):
    """Only the diagonal of Sigma counts in your risks. The features may be correlated."""
    return model.random_design_risks(sample, theta, np.diag(np.diag(Sigma)), n, reps)


def random_design_risks__factor_not_transposed(sample, theta, Sigma, n, reps):
    """You multiply the error by the Cholesky factor of Sigma on the wrong side."""
    return np.sum((_errors(sample, theta, n, reps) @ np.linalg.cholesky(Sigma).T) ** 2, axis=1)


def random_design_risks__inverse_covariance(sample, theta, Sigma, n, reps):
    """You weigh the error by the inverse of Sigma. A direction of large variance matters more."""
    return model.random_design_risks(sample, theta, np.linalg.inv(Sigma), n, reps)


def ridge_bias_variance__trace(Phi, theta, sigma, lam):
    """Your variance uses the trace of $H$. That is right only when $H$ is a projection."""
    bias, _ = model.ridge_bias_variance(Phi, theta, sigma, lam)
    return bias, sigma**2 * np.trace(model.hat_matrix(Phi, lam)) / len(Phi)


def ridge_bias_variance__missing_n(Phi, theta, sigma, lam):
    """You penalise the sum of the squared errors, not their mean. Follow the $1/n$ through."""
    return model.ridge_bias_variance(Phi, theta, sigma, lam / len(Phi))


def ridge_bias_variance__sums(Phi, theta, sigma, lam):
    """Both of your terms add up over the $n$ inputs. The risk is their mean."""
    return np.multiply(model.ridge_bias_variance(Phi, theta, sigma, lam), len(Phi))


def ridge_bias_variance__unsquared_sigma(Phi, theta, sigma, lam):
    """You take sigma for the variance of the noise. It is the standard deviation."""
    return model.ridge_bias_variance(Phi, theta, np.sqrt(sigma), lam)


def ridge_bias_variance__bias_of_coefficients(Phi, theta, sigma, lam):
    """Your bias is that of the coefficients. The risk is measured on the fitted values."""
    shrunk = hat_matrix__gives_coefficients(Phi, lam) @ Phi @ theta
    return np.sum((shrunk - theta) ** 2), model.ridge_bias_variance(Phi, theta, sigma, lam)[1]


def ridge_bias_variance__squared_diagonal(Phi, theta, sigma, lam):
    """Your variance uses only the diagonal of $H$. Note that `*` is not a matrix product."""
    bias, _ = model.ridge_bias_variance(Phi, theta, sigma, lam)
    return bias, sigma**2 * np.mean(np.diag(model.hat_matrix(Phi, lam)) ** 2)


def ridge_bias_variance__rows_for_columns(Phi, theta, sigma, lam):
    r"""You rotate $\theta$ the wrong way. The eigenvectors are the columns of their matrix."""
    _, V = np.linalg.eigh(Phi.T @ Phi / len(Phi))
    return model.ridge_bias_variance(Phi, V @ V @ theta, sigma, lam)


def plot_tradeoff__linear_heights(Phi, theta, sigma, lams):
    """Your curves are right, but the axes or the legend are not as the exercise asks."""
    model.plot_tradeoff(Phi, theta, sigma, lams)
    plt.yscale("linear")


def plot_tradeoff__swapped_labels(Phi, theta, sigma, lams):
    """Your curves are right, but the legend mixes them up. Which one rises with the penalty?"""
    model.plot_tradeoff(Phi, theta, sigma, lams)
    plt.legend(["variance", "squared bias", "their sum"])


def plot_tradeoff__missing_n(Phi, theta, sigma, lams):
    """Your curves penalise the sum of the squared errors, not their mean. Follow the $1/n$."""
    model.plot_tradeoff(Phi, theta, sigma, np.divide(lams, len(Phi)))
    for line in plt.gca().lines:
        line.set_xdata(lams)
    plt.gca().relim()
    plt.autoscale()


def ridge_penalty__does_not_shrink(Phi, radius, sigma):
    """Your penalty does not shrink as $n$ grows, so the bias never goes away."""
    return model.ridge_penalty(Phi, radius, sigma) * np.sqrt(len(Phi))


def ridge_penalty__shrinks_too_fast(Phi, radius, sigma):
    """At a fixed trace your penalty shrinks like $1/n$, which leaves too much variance."""
    return model.ridge_penalty(Phi, radius, sigma) / np.sqrt(len(Phi))


def ridge_penalty__no_root(Phi, radius, sigma):
    r"""You return the square of the best penalty. Setting the derivative to 0 gives $\lambda^2$."""
    return model.ridge_penalty(Phi, radius, sigma) ** 2


def ridge_penalty__returns_guarantee(Phi, radius, sigma):
    """You return the guarantee $G$. The exercise asks for the penalty that reaches it."""
    return model.ridge_penalty(Phi, radius, sigma) * radius**2 / 2


def ridge_penalty__counts_directions(Phi, radius, sigma):
    """Your penalty grows with the rank, however faint the directions are. The bounds do not."""
    return (sigma / radius) ** 2 * np.linalg.matrix_rank(Phi) / len(Phi)


def ridge_penalty__mean_of_entries(Phi, radius, sigma):
    """Your trace is $d$ times too small. It is a mean over rows, but a sum over features."""
    return model.ridge_penalty(Phi, radius, sigma) / np.sqrt(Phi.shape[1])


def decay_exponent__no_gain():
    """That is the rate for any design. With this decay, you can prove a better one."""
    return -0.5


def decay_exponent__positive():
    """The guarantee shrinks as $n$ grows, so its exponent is negative."""
    return 0.8


class LeaveOneOutRidge__training_error(model.LeaveOneOutRidge):
    """Your errors are training errors: each point has helped to make its own prediction."""

    def fit(self, X, y):
        fits = [model.LeaveOneOutRidge([lam]).fit(X, y) for lam in self.lams]
        self.errors_ = [np.mean((y - each.predict(X)) ** 2) for each in fits]
        return _keep_best(self, fits)

    def predict(self, X):
        return self.best.predict(X)


class LeaveOneOutRidge__forgets_the_mean(LeaveOneOutRidge__training_error):
    """Your $S_{ii}$ leaves out the intercept, through which $y_i$ also pulls on its own fit."""

    def fit(self, X, y):
        fits = [model.LeaveOneOutRidge([lam]).fit(X, y) for lam in self.lams]
        pulls = [np.diag(model.hat_matrix(X - X.mean(axis=0), lam)) for lam in self.lams]
        residuals = np.array([y - each.predict(X) for each in fits])
        self.errors_ = np.mean((residuals / (1 - np.array(pulls))) ** 2, axis=1)
        return _keep_best(self, fits)


class LeaveOneOutRidge__divides_by_fewer(LeaveOneOutRidge__training_error):
    """Your left-out fits divide their sum by $n - 1$. Here the factor $1/n$ stays as it is."""

    def fit(self, X, y):
        weaker = [lam * (1 - 1 / len(y)) for lam in self.lams]
        self.errors_ = model.LeaveOneOutRidge(weaker).fit(X, y).errors_
        return _keep_best(self, [model.LeaveOneOutRidge([lam]).fit(X, y) for lam in self.lams])


def _keep_best(estimator, fits):
    estimator.best = fits[np.argmin(estimator.errors_)]
    estimator.lam_ = estimator.best.lam_
    return estimator


class LeaveOneOutRidge__mean_as_intercept(model.LeaveOneOutRidge):
    """Your intercept is the mean of $y$. That is right only for inputs centred as in `fit`."""

    def fit(self, X, y):
        super().fit(X, y)
        self.intercept_ = np.mean(y)
        return self


class LeaveOneOutRidge__refits_with_the_last(LeaveOneOutRidge__training_error):
    """You choose the right penalty, but your predictions use the last one in `lams`."""

    def fit(self, X, y):
        chosen = model.LeaveOneOutRidge(self.lams).fit(X, y)
        self.errors_ = chosen.errors_
        self.lam_ = chosen.lam_
        self.best = model.LeaveOneOutRidge(self.lams[-1:]).fit(X, y)
        return self


class LeaveOneOutRidge__missing_n(LeaveOneOutRidge__training_error):
    """You penalise the sum of the squared errors, not their mean. Follow the $1/n$ through."""

    def fit(self, X, y):
        self.best = model.LeaveOneOutRidge([lam / len(y) for lam in self.lams]).fit(X, y)
        self.errors_ = self.best.errors_
        self.lam_ = self.lams[np.argmin(self.errors_)]
        return self


class LeaveOneOutRidge__penalised_intercept(model.LeaveOneOutRidge):
    """You penalise the intercept along with the other coefficients. Here it is free."""

    def fit(self, X, y):
        Phi = np.column_stack([np.ones(len(y)), X])
        hats = [model.hat_matrix(Phi, lam) for lam in self.lams]
        self.errors_ = [np.mean(((y - S @ y) / (1 - np.diag(S))) ** 2) for S in hats]
        self.lam_ = self.lams[np.argmin(self.errors_)]
        theta = hat_matrix__gives_coefficients(Phi, self.lam_) @ y
        self.intercept_ = theta[0]
        self.slopes_ = theta[1:]
        return self

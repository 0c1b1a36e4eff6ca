"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import erm as model
import numpy as np
from numpy.polynomial import polynomial


def polynomial_features__descending(x, degree):
    """Your columns run from the highest power downwards. The constant comes first."""
    return np.vander(x, degree + 1)


def polynomial_features__no_constant(x, degree):
    """Your features lack the constant, so every predictor would pass through the origin."""
    return model.polynomial_features(x, degree)[:, 1:]


def polynomial_features__one_short(x, degree):
    """You stop one power early. A polynomial has one more coefficient than its degree."""
    return np.vander(x, degree, increasing=True)


def least_squares__slight_penalty(Phi, y):
    """You add a little to the diagonal. That is ridge regression, and it shrinks the solution."""
    return np.linalg.solve(Phi.T @ Phi + 1e-6 * np.eye(Phi.shape[1]), Phi.T @ y)


def least_squares__featurewise(Phi, y):
    """You fit each feature by itself. That is right only when the columns are orthogonal."""
    return y @ Phi / (Phi**2).sum(axis=0)


def least_squares__drops_features(Phi, y):
    """When $d > n$ you fit exactly, but by dropping features. Another exact fit is shorter."""
    n, d = Phi.shape
    return np.pad(model.least_squares(Phi[:, :n], y), (0, max(d - n, 0)))


def least_squares__adds_intercept(Phi, y):
    r"""You fit an intercept as well. The columns of $\Phi$ are the only features."""
    return model.least_squares(Phi - Phi.mean(axis=0), y - y.mean())


def degree_errors__refits_on_test(x_train, y_train, x_test, y_test, max_degree):
    """You fit again on the test points, so your test error is another training error."""
    return [
        model.degree_errors(x, y, x, y, max_degree)[0]
        for x, y in ((x_train, y_train), (x_test, y_test))
    ]


def degree_errors__one_short(x_train, y_train, x_test, y_test, max_degree):
    """You leave out the last degree. max_degree is included."""
    return np.array(model.degree_errors(x_train, y_train, x_test, y_test, max_degree))[:, :-1]


def degree_errors__truncates_one_fit(x_train, y_train, x_test, y_test, max_degree):
    """You cut short the coefficients of one fit. They all change when the degree does."""
    theta = polynomial.polyfit(x_train, y_train, max_degree)
    return [
        [np.mean((y - polynomial.polyval(x, theta[: k + 1])) ** 2) for k in range(len(theta))]
        for x, y in ((x_train, y_train), (x_test, y_test))
    ]


def degree_errors__sums(x_train, y_train, x_test, y_test, max_degree):
    """You add up the squared errors, so sets of different sizes cannot be compared."""
    training, test = model.degree_errors(x_train, y_train, x_test, y_test, max_degree)
    return training * len(y_train), test * len(y_test)


def degree_errors__reversed_on_test(x_train, y_train, x_test, y_test, max_degree):
    """At the test points you read the coefficients in reverse. `np.polyval` starts at the top."""
    training, _ = model.degree_errors(x_train, y_train, x_test, y_test, max_degree)
    fits = [polynomial.polyfit(x_train, y_train, k) for k in range(max_degree + 1)]
    return training, [np.mean((y_test - np.polyval(theta, x_test)) ** 2) for theta in fits]


def degree_errors__reversed_coefficients(x_train, y_train, x_test, y_test, max_degree):
    """You evaluate each fit with its coefficients in reverse. Check which power comes first."""
    fits = [polynomial.polyfit(x_train, y_train, k) for k in range(max_degree + 1)]
    return [
        [np.mean((y - np.polyval(theta, x)) ** 2) for theta in fits]
        for x, y in ((x_train, y_train), (x_test, y_test))
    ]


def polynomial_risk__excess_only(theta, target, sigma):
    """You return the excess risk. Even the Bayes predictor pays for the noise."""
    return model.polynomial_risk(theta, target, 0)


def polynomial_risk__no_density(theta, target, sigma):
    """You integrate over $[-1, 1]$ without the density of X, which is not 1."""
    return sigma**2 + 2 * model.polynomial_risk(theta, target, 0)


def polynomial_risk__no_cross_terms(theta, target, sigma):
    """You square each term by itself. Different powers of X are not orthogonal."""
    return sigma**2 + sum(
        c**2 / (2 * j + 1) for j, c in enumerate(polynomial.polysub(theta, target))
    )


def polynomial_risk__odd_moments(theta, target, sigma):
    """Your odd moments are those of $[0, 1]$. Here X is symmetric about 0."""
    square = polynomial.polypow(polynomial.polysub(theta, target), 2)
    return sigma**2 + square @ (1 / np.arange(1, len(square) + 1))


def polynomial_risk__cross_terms_once(theta, target, sigma):
    """You count each product of two different powers once. The square has it twice."""
    diagonal = polynomial_risk__no_cross_terms(theta, target, sigma)
    return (model.polynomial_risk(theta, target, sigma) + diagonal) / 2


def polynomial_risk__cuts_the_longer(theta, target, sigma):
    """You drop the last coefficients of the longer polynomial. The shorter one has zeros there."""
    return model.polynomial_risk(theta[: len(target)], target[: len(theta)], sigma)


def polynomial_risk__sigma_not_squared(theta, target, sigma):
    r"""You add $\sigma$ for the noise. The square loss pays its variance."""
    return model.polynomial_risk(theta, target, np.sqrt(sigma))


def error_decomposition__truncated_target(theta, target):
    """You take the target's first terms as the best in the class. Low powers can mimic the rest."""
    approximation = model.polynomial_risk(target[: len(theta)], target, 0)
    return approximation, model.polynomial_risk(theta, target, 0) - approximation


def error_decomposition__whole_excess(theta, target):
    """Your estimation error is measured from the target. It starts at the best in the class."""
    approximation, estimation = model.error_decomposition(theta, target)
    return approximation, approximation + estimation


def error_decomposition__swapped(theta, target):
    r"""Your two errors are in the wrong order. The first does not depend on $\theta$'s values."""
    return model.error_decomposition(theta, target)[::-1]


def error_decomposition__distance_of_coefficients(theta, target):
    """Your estimation error is a distance between coefficients. It is a difference of risks."""
    legendre = np.polynomial.legendre
    best = legendre.leg2poly(legendre.poly2leg(target)[: len(theta)])
    approximation, _ = model.error_decomposition(theta, target)
    return approximation, np.sum(polynomial.polysub(theta, best) ** 2)


def ridge__missing_n(Phi, y, lam):
    """You penalise the sum of the squared errors, not their mean. Follow the $1/n$ through."""
    return model.ridge(Phi, y, lam / len(y))


def ridge__penalty_doubled(Phi, y, lam):
    """Your penalty is twice too strong. Both terms give a factor of 2 in the gradient."""
    return model.ridge(Phi, y, 2 * lam)


def ridge__d_for_n(Phi, y, lam):
    """You scale by the number of features. The mean is over the observations."""
    return model.ridge(Phi, y, lam * Phi.shape[1] / len(y))


def ridge__free_intercept(Phi, y, lam):
    """You leave the first coordinate unpenalised. Here the penalty covers them all."""
    penalty = np.diag(np.arange(Phi.shape[1]) > 0) * len(y) * lam
    return np.linalg.solve(Phi.T @ Phi + penalty, Phi.T @ y)


def ridge__added_everywhere(Phi, y, lam):
    """You add the penalty to every entry of the matrix. Which entries does its gradient touch?"""
    return np.linalg.pinv(Phi.T @ Phi + len(y) * lam) @ Phi.T @ y


def ridge__no_penalty(Phi, y, lam):
    """This is least squares. Your result should shrink as lam grows."""
    return model.least_squares(Phi, y)


def ridge__mean_on_one_side(Phi, y, lam):
    """Your result is $n$ times too large. Check the $1/n$ on both sides of your equation."""
    return len(y) * model.ridge(Phi, y, lam)


def ridge__penalty_squared(Phi, y, lam):
    """Your penalty is the square of the right one. Rows that are added to a design get squared."""
    return model.ridge(Phi, y, len(y) * lam**2)


def constrained_least_squares__rescaled(Phi, y, radius):
    """You shrink least squares onto the ball. The nearest point there is not the best fit."""
    theta = model.least_squares(Phi, y)
    return theta * min(1, radius / np.linalg.norm(theta))


def constrained_least_squares__radius_on_square(Phi, y, radius):
    """You compare the squared norm with the radius. The limit is on the norm itself."""
    return model.constrained_least_squares(Phi, y, np.sqrt(radius))


def constrained_least_squares__always_on_sphere(Phi, y, radius):
    """You always end on the sphere. The constraint is an inequality, and it may not bind."""
    theta = model.constrained_least_squares(Phi, y, radius)
    return theta * radius / np.linalg.norm(theta)


def constrained_least_squares__clips(Phi, y, radius):
    """You clip each coordinate of least squares. The limit is on the norm of the whole vector."""
    return np.clip(model.least_squares(Phi, y), -radius, radius)


def _error(Phi, y, theta):
    return np.mean((y - Phi @ theta) ** 2)


def select_and_test__chooses_on_test(fit, Phi, y, lams, n_train, n_validation):
    """You choose lam on the test set, which then flatters the winner."""
    results = [model.select_and_test(fit, Phi, y, [lam], n_train, n_validation) for lam in lams]
    return min(results, key=lambda result: result[2])


def select_and_test__refits(fit, Phi, y, lams, n_train, n_validation):
    r"""You fit again with the validation rows.

    That is common, but here the same $\theta$ is tested.
    """
    lam, validation, _ = model.select_and_test(fit, Phi, y, lams, n_train, n_validation)
    end = n_train + n_validation
    return lam, validation, _error(Phi[end:], y[end:], fit(Phi[:end], y[:end], lam))


def select_and_test__tests_last_fit(fit, Phi, y, lams, n_train, n_validation):
    """Your test error belongs to the last lam that you tried, not to the winner."""
    lam, validation, _ = model.select_and_test(fit, Phi, y, lams, n_train, n_validation)
    return lam, validation, model.select_and_test(fit, Phi, y, lams[-1:], n_train, n_validation)[2]


def _fits(Phi, f_star, sigma, reps, rng):
    outputs = rng.normal(f_star, sigma, (reps, len(f_star)))
    return outputs, outputs @ np.linalg.pinv(Phi).T @ Phi.T


def select_and_test__ignores_fit(fit, Phi, y, lams, n_train, n_validation):
    """Your results are those of ridge, whatever the method. Call the `fit` that you are given."""
    return model.select_and_test(model.ridge, Phi, y, lams, n_train, n_validation)


def select_and_test__test_includes_validation(fit, Phi, y, lams, n_train, n_validation):
    """Your test set starts right after the training rows, so it holds the validation rows too."""
    lam, validation, _ = model.select_and_test(fit, Phi, y, lams, n_train, n_validation)
    theta = fit(Phi[:n_train], y[:n_train], lam)
    return lam, validation, _error(Phi[n_train:], y[n_train:], theta)


def excess_risks__training_error(Phi, f_star, sigma, reps, rng):
    """You compare the fit with the noisy outputs that it saw. That is the training error."""
    outputs, fitted = _fits(Phi, f_star, sigma, reps, rng)
    return np.mean((fitted - outputs) ** 2, axis=1)


def excess_risks__sum(Phi, f_star, sigma, reps, rng):
    """You add up the squared errors. The risk is their mean over the n inputs."""
    return len(f_star) * model.excess_risks(Phi, f_star, sigma, reps, rng)


def excess_risks__variance_for_sigma(Phi, f_star, sigma, reps, rng):
    """Your noise has the wrong size. numpy asks for a standard deviation, not a variance."""
    return model.excess_risks(Phi, f_star, sigma**2, reps, rng)


def excess_risks__expectation(Phi, f_star, sigma, reps, rng):
    """You return the theorem's mean every time. Each value needs its own noise and its own fit."""
    return model.excess_risks(Phi, f_star, 0, reps, rng) + sigma**2 * Phi.shape[1] / len(Phi)


def excess_risks__fixed_seed(Phi, f_star, sigma, reps, rng):
    """You seed a generator of your own, so every call repeats the same noise. Use rng."""
    return model.excess_risks(Phi, f_star, sigma, reps, np.random.default_rng(0))


def excess_risks__own_generator(Phi, f_star, sigma, reps, rng):
    """Your random numbers do not come from rng, so nobody can repeat your experiment."""
    return model.excess_risks(Phi, f_star, sigma, reps, np.random.default_rng())


def excess_risks__no_approximation_error(Phi, f_star, sigma, reps, rng):
    """You measure from the best fit in the class, and so lose the approximation error."""
    return model.excess_risks(Phi, Phi @ model.least_squares(Phi, f_star), sigma, reps, rng)


def excess_risks__one_noise_for_all(Phi, f_star, sigma, reps, rng):
    """You add the same noise to all $n$ outputs of a replicate. Each output needs its own."""
    outputs = f_star + rng.normal(0, sigma, (reps, 1))
    return np.mean((outputs @ np.linalg.pinv(Phi).T @ Phi.T - f_star) ** 2, axis=1)


def excess_risks__noise_accumulates(Phi, f_star, sigma, reps, rng):
    """Your noise piles up from one replicate to the next. Is an array changed in place?"""
    outputs = f_star + rng.normal(0, sigma, (reps, len(f_star))).cumsum(axis=0)
    return np.mean((outputs @ np.linalg.pinv(Phi).T @ Phi.T - f_star) ** 2, axis=1)


def excess_risks__whole_risk(Phi, f_star, sigma, reps, rng):
    """You compare the fit with new noisy outputs, which estimates the risk and not its excess."""
    _, fitted = _fits(Phi, f_star, sigma, reps, rng)
    return np.mean(rng.normal(fitted - f_star, sigma) ** 2, axis=1)


def excess_risks__bayes_risk_twice(Phi, f_star, sigma, reps, rng):
    r"""You subtract $\sigma^2$ from a distance to $f^*$, which is already an excess risk."""
    return model.excess_risks(Phi, f_star, sigma, reps, rng) - sigma**2


def excess_risks__norm_not_squared(Phi, f_star, sigma, reps, rng):
    """You divide the norm of the error by $n$. The risk has its square."""
    return np.sqrt(model.excess_risks(Phi, f_star, sigma, reps, rng) / len(f_star))

"""Right answers written differently from the model's. Each must earn full marks."""

import math

import numpy as np


def polynomial_features__lists(x, degree):
    return [[value**power for power in range(degree + 1)] for value in x.tolist()]


def least_squares__inverses(Phi, y):
    n, d = Phi.shape
    if d <= n:
        return np.linalg.inv(Phi.T @ Phi) @ Phi.T @ y
    return Phi.T @ np.linalg.inv(Phi @ Phi.T) @ y


def degree_errors__normal_equations(x_train, y_train, x_test, y_test, max_degree):
    errors = np.zeros((2, max_degree + 1))
    for k in range(max_degree + 1):
        Phi = np.vander(x_train, k + 1)
        theta = np.linalg.inv(Phi.T @ Phi) @ Phi.T @ y_train
        errors[0, k] = np.mean((Phi @ theta - y_train) ** 2)
        errors[1, k] = np.mean((np.polyval(theta, x_test) - y_test) ** 2)
    return errors


def _moment(j):
    return 0 if j % 2 else 1 / (j + 1)


def _product(first, second):
    return sum(a * b * _moment(i + j) for i, a in enumerate(first) for j, b in enumerate(second))


def _distance(first, second):
    return _product(first, first) - 2 * _product(first, second) + _product(second, second)


def polynomial_risk__moments(theta, target, sigma):
    return sigma * sigma + _distance(theta, target)


def polynomial_risk__quadrature(theta, target, sigma):
    x, weights = np.polynomial.legendre.leggauss(16)
    return sigma**2 + weights @ (np.polyval(theta[::-1], x) - np.polyval(target[::-1], x)) ** 2 / 2


def error_decomposition__normal_equations(theta, target):
    powers = range(len(theta))
    gram = [[_moment(i + j) for j in powers] for i in powers]
    cross = [sum(c * _moment(i + j) for j, c in enumerate(target)) for i in powers]
    approximation = _distance(np.linalg.inv(gram) @ cross, target)
    return [approximation, _distance(theta, target) - approximation]


def ridge__dual(Phi, y, lam):
    n = len(y)
    return list(Phi.T @ np.linalg.inv(Phi @ Phi.T / n + lam * np.eye(n)) @ y / n)


def ridge__extra_rows(Phi, y, lam):
    n, d = Phi.shape
    rows = np.vstack([Phi, math.sqrt(n * lam) * np.eye(d)])
    return np.linalg.lstsq(rows, np.concatenate([y, np.zeros(d)]), rcond=None)[0]


def ridge__coordinate_descent(Phi, y, lam):
    n, d = Phi.shape
    gram, pull, theta = Phi.T @ Phi / n + lam * np.eye(d), Phi.T @ y / n, np.zeros(d)
    while np.linalg.norm(pull - gram @ theta) > 1e-9 * np.linalg.norm(pull):
        for j in range(d):
            theta[j] += (pull[j] - gram[j] @ theta) / gram[j, j]
    return theta


def constrained_least_squares__projected_gradient(Phi, y, radius):
    theta, step = np.zeros(Phi.shape[1]), 1 / np.linalg.norm(Phi, 2) ** 2
    for _ in range(2000):
        theta = theta - step * Phi.T @ (Phi @ theta - y)
        theta = theta * radius / max(radius, math.hypot(*theta))
    return theta


def constrained_least_squares__geometric_search(Phi, y, radius):
    theta = np.linalg.lstsq(Phi, y, rcond=None)[0]
    if theta @ theta <= radius**2:
        return theta
    low, high = 1e-4, 1e6
    while high > 1.0001 * low:
        lam = math.sqrt(low * high)
        theta = ridge__extra_rows(Phi, y, lam)
        low, high = (lam, high) if theta @ theta > radius**2 else (low, lam)
    return theta


def select_and_test__loops(fit, Phi, y, lams, n_train, n_validation):
    def error(lam, rows):
        theta = fit(Phi[:n_train].tolist(), y[:n_train].tolist(), lam=lam)
        return sum((y[i] - Phi[i] @ theta) ** 2 for i in rows) / len(rows)

    end = n_train + n_validation
    validation, lam = min((error(lam, range(n_train, end)), lam) for lam in lams)
    return np.array([lam, validation, error(lam, range(end, len(y)))])


def excess_risks__loops(Phi, f_star, sigma, reps, rng):
    risks = []
    for child in rng.spawn(reps):
        y = [value + sigma * child.standard_normal() for value in f_star]
        theta = np.linalg.solve(Phi.T @ Phi, Phi.T @ y)
        risks.append(sum((Phi @ theta - f_star) ** 2) / len(y))
    return risks


def excess_risks__projection(Phi, f_star, sigma, reps, rng):
    basis, _ = np.linalg.qr(Phi)
    outputs = f_star[:, None] - sigma * rng.normal(size=(len(Phi), reps))
    return ((basis @ (basis.T @ outputs) - f_star[:, None]) ** 2).mean(axis=0)

"""Right answers written differently from the model's. Each must earn full points."""

import math

import numpy as np


def surrogate_loss__one_by_one(name, y, z):
    phi = {
        "hinge": lambda u: max(0.0, 1 - u),
        "square": lambda u: 1 - 2 * u + u * u,
        "logistic": lambda u: max(-u, 0.0) + math.log(1 + math.exp(-abs(u))),
        "exponential": lambda u: math.exp(-u),
    }[name]
    return [phi(label * score) for label, score in zip(y, z, strict=True)]


def optimal_score__bisection(name, eta):
    slope = {
        "hinge": lambda u: -float(u < 1),
        "square": lambda u: 2 * (u - 1),
        "logistic": lambda u: -1 / (1 + math.exp(u)),
        "exponential": lambda u: -math.exp(-u),
    }[name]
    low, high = -40.0, 40.0
    while high - low > 1e-8:
        z = (low + high) / 2
        low, high = (z, high) if eta * slope(z) < (1 - eta) * slope(-z) else (low, z)
    return low


def relu_network__loops(weights, biases, X):
    scores = []
    for h in X.tolist():
        for layer, (W, b) in enumerate(zip(weights, biases, strict=True)):
            if layer:
                h = [max(value, 0.0) for value in h]
            h = [b[i] + sum(W[i, j] * h[j] for j in range(len(h))) for i in range(len(b))]
        scores.append(h[0])
    return scores


def risk_terms__by_remainder(empirical, risks, chosen, bayes_risk):
    risk, seen = min(zip(risks, empirical, strict=True))
    first, third, fourth = risks[chosen] - empirical[chosen], seen - risk, risk - bayes_risk
    return [first, risks[chosen] - bayes_risk - first - third - fourth, third, fourth]


def gradient_descent__in_place_with_copies(gradient, start, step_size, steps):
    path = [start.tolist()]
    for _ in range(steps):
        start -= step_size * gradient(start)
        path.append(start.tolist())
    return path


def squares_gradient__loops(derivative, u, v, X, y):
    n, d = X.shape
    result = np.zeros((2, d))
    for x, label in zip(X, y, strict=True):
        score = sum((u[j] ** 2 - v[j] ** 2) * x[j] for j in range(d))
        for j in range(d):
            share = derivative(label, score) * x[j] / n
            result[:, j] += 2 * u[j] * share, -2 * v[j] * share
    return result


def kmeans_step__loops(X, centres):
    groups = [[] for _ in centres]
    for x in X:
        groups[min(range(len(centres)), key=lambda j: math.dist(x, centres[j]))].append(x)
    return [sum(g) / len(g) if g else c for g, c in zip(groups, centres, strict=True)]


def pca_projection__svd(X, k):
    return sum(np.outer(row, row) for row in np.linalg.svd(X)[2][:k])


def pca_projection__general_eig(X, k):
    values, vectors = np.linalg.eig(X.T @ X / len(X))
    basis = vectors[:, np.argsort(-values.real)[:k]].real
    return basis @ basis.T


def fit_logistic__newton(X, y, lam):
    n, d = X.shape
    theta = np.zeros(d)
    for _ in range(15):
        p = (1 + np.tanh(X @ theta / 2)) / 2
        hessian = (X.T * p * (1 - p)) @ X / n + 2 * lam * np.eye(d)
        theta -= np.linalg.solve(hessian, (p - (y == 1)) @ X / n + 2 * lam * theta)
    return theta.tolist()


def fit_logistic__scipy(X, y, lam):
    from scipy.optimize import minimize

    def objective(theta):
        return np.logaddexp(0, -y * (X @ theta)).mean() + lam * theta @ theta

    return minimize(objective, np.zeros(X.shape[1])).x

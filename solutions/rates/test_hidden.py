"""The boxes are those of the handout, with other secrets."""

import math
from itertools import product

import numpy as np
import pytest
from test_public import (
    heavy_mean_problem,
    median_risk_problem,
    neighbour_errors_problem,
    noisy_ridge_problem,
    sgd_paths_problem,
    steps_taken,
    tuned_kernel_problem,
)


@pytest.mark.exercise("measure_heavy_mean", points=5)
def test_heavy_mean_secret(student, check):
    """On new boxes, 90% of the intervals hold the exponent and are narrow enough."""
    check.exponent(
        student.measure_heavy_mean, heavy_mean_problem, budget=200_000, smallest=10, width=0.12
    )


@pytest.mark.exercise("measure_noisy_ridge", points=5)
def test_noisy_ridge_secret(student, check):
    """On new boxes, 90% of the intervals hold the exponent and are narrow enough."""
    check.exponent(
        student.measure_noisy_ridge, noisy_ridge_problem, budget=10**11, values=200, width=0.08
    )


@pytest.mark.exercise("measure_median_risk", points=5)
def test_median_risk_secret(student, check):
    """On new boxes, 90% of the intervals hold the exponent and are narrow enough."""
    check.exponent(
        student.measure_median_risk, median_risk_problem, budget=4_000_000, smallest=100, width=0.2
    )


@pytest.mark.exercise("measure_sgd_paths", points=5)
def test_sgd_paths_secret(student, check):
    """On new boxes, 90% of the intervals hold the exponent and are narrow enough."""
    check.exponent(
        student.measure_sgd_paths,
        sgd_paths_problem,
        budget=100_000,
        smallest=10,
        values=1000,
        width=0.5,
        cost=steps_taken,
    )


@pytest.mark.exercise("measure_neighbour_errors", points=5)
def test_neighbour_errors_secret(student, check):
    """On new boxes, 90% of the intervals hold the exponent and are narrow enough."""
    check.exponent(
        student.measure_neighbour_errors,
        neighbour_errors_problem,
        budget=3_000_000,
        smallest=30,
        width=0.14,
    )


@pytest.mark.exercise("measure_tuned_kernel", points=5)
def test_tuned_kernel_secret(student, check):
    """On new boxes, 90% of the intervals hold the exponent and are narrow enough."""
    check.exponent(
        student.measure_tuned_kernel, tuned_kernel_problem, budget=10**9, values=200, width=0.08
    )


def decaying_lasso_bound(n, d, sigma, R, a):
    penalty = sigma * math.sqrt(math.log(d) / n)
    return R ** (1 / a) * penalty ** (2 - 1 / a)


def has_some_large_entries(n, d, sigma, R, a):
    """The handout's assumption, with room for any constant in the penalty."""
    count = (R / (sigma * math.sqrt(math.log(d) / n))) ** (1 / a)
    return 30 <= count <= d / 30


@pytest.mark.exercise("decaying_lasso_rate", points=4)
def test_decaying_lasso_rate(student, check, rng):
    """The bound depends on each argument in the right way."""
    grid = product(
        rng.uniform(1, 9) * np.array([1e8, 1e16, 1e100]),
        rng.uniform(0.1, 1) * np.array([1e7, 1e70, 1e150]),
        rng.uniform(1, 9) * np.array([1e-12, 1, 1e12]),
        rng.uniform(1, 9) * np.array([1e-12, 1, 1e12]),
        [1, rng.uniform(1.2, 2.8), 3],
    )
    cases = [tuple(map(float, case)) for case in grid if has_some_large_entries(*case)]
    # With few features and very many copies, a log n in the penalty shows. 1,000 entries are large.
    n, d, sigma = 1e149, 1e7, 1e70
    cases += [(n, d, sigma, sigma * math.sqrt(math.log(d) / n) * 1000**a, a) for a in (1.0, 3.0)]
    check.scales_like(student.decaying_lasso_rate, decaying_lasso_bound, cases, spread=5)


def balanced_width(T, d, A, a):
    return (A * T / d**2) ** (1 / (2 + a))


@pytest.mark.exercise("width_for_compute", points=3)
def test_width_for_compute(student, check, rng):
    """The width depends on each argument in the right way."""
    grid = product(
        rng.uniform(1, 9) * np.array([1e12, 1e40, 1e100]),
        rng.integers(2, 10) * np.array([1, 1e4, 1e15]),
        rng.uniform(1, 9) * np.array([1e-6, 1, 1e6]),
        [0.5, *(np.linspace(0.55, 1.85, 14) + rng.uniform(0, 0.1)), 2],
    )
    cases = [tuple(map(float, case)) for case in grid if balanced_width(*case) >= 20]
    check.scales_like(student.width_for_compute, balanced_width, cases, spread=4)

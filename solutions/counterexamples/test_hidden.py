"""The public tests' checks, at every corner of the stated ranges and at random places inside."""

from itertools import product

import numpy as np
import pytest
from test_public import (
    verify_bad_minimum,
    verify_cheapest_errors,
    verify_decoy_design,
    verify_greedy_trap,
    verify_harmful_input,
    verify_heaviest_tail,
    verify_not_a_kernel,
    verify_unlucky_design,
    verify_uphill_step,
)


def log_uniform_draw(rng, low, high):
    return float(low * (high / low) ** rng.random())


def spread_over(rng, low, high, count):
    """One draw from each of `count` parts of the range, which are equal on a log scale."""
    places = (np.arange(count) + rng.random(count)) / count
    return (low * (high / low) ** places).tolist()


def ends_and_spread(rng, low, high, count):
    """Both ends of the range, after `count` draws that are spread over it."""
    return [*spread_over(rng, low, high, count), float(low), float(high)]


def tail_cases(rng, markov_is_smaller):
    for ratio in spread_over(rng, 1.1, 100, 12):
        mean = log_uniform_draw(rng, 0.01, 100)
        # The two bounds are equal where sigma / mean is this.
        border = (ratio - 1) ** 0.5
        if markov_is_smaller:
            spreads = [border * rng.uniform(1.02, 1.2), log_uniform_draw(rng, border, 100)]
        else:
            spreads = [border * rng.uniform(0.8, 0.98), log_uniform_draw(rng, 0.01, border)]
        for spread in spreads:
            yield mean, spread * mean, ratio * mean
    for mean, ratio in product((0.01, 100.0), (1.1, 100.0)):
        for spread in (100 if markov_is_smaller else 0.01, (ratio - 1) ** 0.5):
            yield mean, spread * mean, ratio * mean


@pytest.mark.exercise("heaviest_tail", points=2)
def test_heaviest_tail_cantelli(student, check, rng):
    """The tail reaches the bound where Cantelli's is the smaller."""
    for case in tail_cases(rng, markov_is_smaller=False):
        verify_heaviest_tail(check, student.heaviest_tail, *case)


@pytest.mark.exercise("heaviest_tail", points=2)
def test_heaviest_tail_markov(student, check, rng):
    """The tail reaches the bound where Markov's is the smaller."""
    for case in tail_cases(rng, markov_is_smaller=True):
        verify_heaviest_tail(check, student.heaviest_tail, *case)


@pytest.mark.exercise("unlucky_design", points=4)
def test_unlucky_design(student, check, rng):
    """The ratio rho reaches the goal, for small and large n and a."""
    sizes = [3, 100, *map(round, spread_over(rng, 4, 100, 5))]
    for n in sizes:
        for a in ends_and_spread(rng, 1e-4, 0.02, 2):
            verify_unlucky_design(check, student.unlucky_design, n, a)


@pytest.mark.exercise("cheapest_errors", points=2)
def test_cheapest_errors_large_excess(student, check, rng):
    """The bound is reached where delta is at least h."""
    for delta in ends_and_spread(rng, 0.01, 0.9, 8):
        for h in ends_and_spread(rng, 0.01, delta, 1):
            verify_cheapest_errors(check, student.cheapest_errors, delta, h)


@pytest.mark.exercise("cheapest_errors", points=3)
def test_cheapest_errors_small_excess(student, check, rng):
    """The bound is reached where delta is below h."""
    for h in ends_and_spread(rng, 0.01, 0.9, 8):
        for delta in [*spread_over(rng, 0.001, h, 2), 0.001, 0.99 * h]:
            verify_cheapest_errors(check, student.cheapest_errors, delta, h)


@pytest.mark.exercise("uphill_step", points=4)
def test_uphill_step(student, check, rng):
    """F rises and falls steeply enough, for g in any direction, including axes and diagonals."""
    for d in (2, 3, int(rng.integers(4, 20)), 20):
        axes = np.eye(d)
        directions = [*rng.normal(size=(3, d)), axes[0], -axes[0], axes[1], -axes[-1], np.ones(d)]
        corners = list(product((0.01, 100), (0.01, 0.99))) if d in (2, 20) else []
        for direction in directions:
            drawn = (log_uniform_draw(rng, 0.01, 100), float(rng.uniform(0.01, 0.99)))
            for size, s in [drawn, *corners]:
                g = size * direction / np.linalg.norm(direction)
                verify_uphill_step(check, student.uphill_step, g, s)


@pytest.mark.exercise("greedy_trap", points=5)
def test_greedy_trap(student, check, rng):
    """The greedy tree keeps 90% of the error, for each d and wherever the two features are."""
    for d in range(4, 8):
        order = rng.permutation(d).tolist()
        verify_greedy_trap(check, student.greedy_trap, d, *sorted(order[:2]))
        verify_greedy_trap(check, student.greedy_trap, d, *sorted(order[-2:], reverse=True))
    for d in (4, 7):
        for i, j in [(0, 1), (0, d - 1), (d - 1, 0), (d - 1, d - 2)]:
            verify_greedy_trap(check, student.greedy_trap, d, i, j)


@pytest.mark.exercise("not_a_kernel", points=4)
def test_not_a_kernel(student, check, rng):
    """Q is negative by the margin, from p = 2.02 to p = 10 and for any bandwidth."""
    powers = [2.02, 10.0, *(2 + excess for excess in spread_over(rng, 0.02, 8, 8))]
    for p in powers:
        for h in ends_and_spread(rng, 0.001, 1000, 2):
            verify_not_a_kernel(check, student.not_a_kernel, p, h)


@pytest.mark.exercise("decoy_design", points=4)
def test_decoy_design(student, check, rng):
    """The decoy is chosen first, for small and large k, even just above the theorem's limit."""
    for k in [2, 30, *map(round, spread_over(rng, 3, 30, 5))]:
        lowest = 1.01 / (2 * k - 1)
        for mu in ends_and_spread(rng, lowest, 0.9 / k, 2):
            verify_decoy_design(check, student.decoy_design, k, mu)


@pytest.mark.exercise("bad_minimum", points=5)
def test_bad_minimum(student, check, rng):
    """The network is a bad local minimum, for few and many points and neurons."""
    shapes = [(6, 6), (7, 7), (6, 40), (20, 21)]
    shapes += [(n, int(rng.integers(n, 41))) for n in rng.integers(8, 20, 4).tolist()]
    for n, m in shapes:
        least_gaps = 0.05 * np.arange(n)
        x = np.sort(rng.uniform(-3, 3 - least_gaps[-1], n)) + least_gaps
        if m == n:
            # All the inputs are on one side of 0, so a kink there is of no use.
            x = np.sort(rng.uniform(0.1, 3 - least_gaps[-1], n)) + least_gaps
        y = rng.choice([-1, 1]) * (-1) ** np.arange(n) * rng.uniform(1, 2, n)
        verify_bad_minimum(check, student.bad_minimum, x, y, m)
    for n, m in [(6, 6), (6, 40), (20, 20), (20, 40)]:
        least_gaps = 0.05 * np.arange(n)
        layouts = [least_gaps - 3, 3 - least_gaps[::-1], np.linspace(-3, 3, n)]
        for x, least_size in product(layouts, (1, 1.95)):
            # Equal sizes could make a right construction's weight exactly 0, so they still vary.
            y = rng.choice([-1, 1]) * (-1) ** np.arange(n) * (least_size + rng.uniform(0, 0.05, n))
            verify_bad_minimum(check, student.bad_minimum, x, y, m)


def random_rows(rng, norms, d):
    """Rows with these norms, which point in random directions."""
    rows = rng.normal(size=(len(norms), d))
    return rows * (norms / np.linalg.norm(rows, axis=1))[:, None]


def harmful_settings(rng):
    """Yield the norms of the rows, d, epsilon, and the norm of theta divided by epsilon."""
    middle = int(rng.integers(6, 30))
    for n, d in [(1, 2), (1, middle), (3, 30), (middle // 2, middle), (middle - 1, middle)]:
        norms = spread_over(rng, 0.1, 10, n)
        yield norms, d, log_uniform_draw(rng, 0.001, 1), log_uniform_draw(rng, 0.1, 1000)
    shapes = [(1, 2), (1, 30), (29, 30)]
    for (n, d), norm, epsilon, ratio in product(shapes, (0.1, 10), (0.001, 1.0), (0.1, 1000)):
        yield [norm] * n, d, epsilon, ratio


@pytest.mark.exercise("harmful_input", points=4)
def test_harmful_input(student, check, rng):
    """The risk takes small and large values as asked, from one old input up to d - 1 of them."""
    for norms, d, epsilon, ratio in harmful_settings(rng):
        X = random_rows(rng, rng.permutation(norms), d)
        theta = random_rows(rng, [ratio * epsilon], d)[0]
        lowest = 2 * float(theta @ theta + epsilon**2)
        for risk in ends_and_spread(rng, lowest, 1e8 * epsilon**2, 1):
            verify_harmful_input(check, student.harmful_input, X, theta, epsilon, risk)

"""Right answers, written differently from the model. Each must get full marks."""

import math
from statistics import NormalDist

import numpy as np


def chebyshev_tail__capped(n, t, variance):
    return min(1, (math.sqrt(variance / n) / t) ** 2)


def chernoff_tail__loops(n, t, values, probabilities, s_grid):
    pairs = list(zip(values.tolist(), probabilities.tolist(), strict=True))
    mu = sum(value * weight for value, weight in pairs)
    best = 1.0
    for s in s_grid:
        mgf = sum(weight * math.exp(s * (value - mu)) for value, weight in pairs)
        best = min(best, math.exp(-n * s * t) * mgf**n)
    return best


def chernoff_tail__logarithms(n, t, values, probabilities, s_grid):
    log_mgf = np.logaddexp.reduce(s_grid[:, None] * values + np.log(probabilities), axis=1)
    return np.exp(-n * np.max(s_grid * (t + np.sum(values * probabilities)) - log_mgf))


def hoeffding_tail__capped(n, t, a=0.0, b=1.0):
    return np.minimum(1.0, 2 / np.exp(2 * n * (t / (b - a)) ** 2))


def hoeffding_radius__loops(delta, lows, highs):
    total = 0.0
    for low, high in zip(lows, highs, strict=True):
        total += (high - low) ** 2
    return (-math.log(delta / 2) * total / (2 * len(lows) ** 2)) ** 0.5


def bernstein_tail__capped(n, t, variance, c):
    return min(1.0, 2 * np.exp(-(n * t * t / 2) / (variance + c * t / 3)))


def bernstein_radius__factored(n, delta, variance, c):
    rate = (np.log(2) - np.log(delta)) / n
    return np.sqrt(rate) * (np.sqrt(2 * variance) + c * np.sqrt(rate) / 1.5)


def sample_sizes__counting_up(t, delta, M, variance):
    sizes = []
    for exponent in (2 * t * t, t * t / (2 * variance + 2 * t / 3)):
        n = 1
        while M * 2 * math.exp(-n * exponent) > delta:
            n += 1
        sizes.append(n)
    return sizes


def sample_sizes__float_array(t, delta, M, variance):
    return np.ceil(np.array([0.5, 2 * (variance + t / 3)]) * np.log(2 * M / delta) / t**2)


def tail_frequency__loops(n, p, t, trials, rng):
    hits = 0
    for _ in range(trials):
        ones = 0
        for _ in range(n):
            if rng.random() < p:
                ones += 1
        if ones / n - p >= t:
            hits += 1
    return hits / trials


def tail_frequency__table_of_coins(n, p, t, trials, rng):
    coins = rng.choice([0, 1], size=(n, trials), p=[1 - p, p])
    return np.count_nonzero(coins.sum(axis=0) >= n * (p + t)) / trials


def tail_frequency__spawned_float32(n, p, t, trials, rng):
    coins = rng.spawn(1)[0].random((trials, n)) >= 1 - p
    return (coins.mean(axis=1) >= p + t).mean(dtype=np.float32)


def mean_deviations__loops(n, p, reps, rng):
    deviations = []
    for _ in range(reps):
        ones = sum(rng.random() < p for _ in range(n))
        deviations.append(abs(ones / n - p))
    return deviations


def mean_deviations__table_of_coins(n, p, reps, rng):
    return np.abs((rng.binomial(1, p, (n, reps)) - p).mean(axis=0))


def mean_deviations__spawned_float32(n, p, reps, rng):
    coins = rng.spawn(1)[0].random((reps, n)) < p
    return np.abs(coins.mean(axis=1, dtype=np.float32) - np.float32(p))


def gaussian_maxima__loops(M, reps, rng):
    return [max(rng.normal() for _ in range(M)) for _ in range(reps)]


def gaussian_maxima__negated_minimum(M, reps, rng):
    return -rng.standard_normal((M, reps), dtype=np.float32).min(axis=0)


def gaussian_maxima__inverse_cdf(M, reps, rng):
    return [NormalDist().inv_cdf(u ** (1 / M)) for u in rng.random(reps)]

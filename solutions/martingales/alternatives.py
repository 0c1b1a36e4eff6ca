"""Right answers written differently from the model's. Each must earn full points."""

import math
from collections import Counter
from itertools import product

import numpy as np


def azuma_tail__capped_loop(t, lower, upper):
    total = sum((b - a) ** 2 for a, b in zip(lower, upper, strict=True))
    return min(1.0, 2 * math.exp(-2 * t * t / total))


def sub_exponential_tail__capped_cases(n, t, nu, b):
    if b == 0 or t < nu * nu / b:
        return min(1.0, 2 * math.exp(-n * (t / nu) ** 2 / 2))
    return min(1.0, 2 * math.exp(-n * t / (2 * b)))


def stopped_paths__lists(paths, lower, upper):
    result = []
    for path in paths.tolist():
        for i, value in enumerate(path):
            if value <= lower or value >= upper:
                path[i:] = [value] * (len(path) - i)
                break
        result.append(path)
    return result


def stopped_paths__in_place(paths, lower, upper):
    for path in paths:
        exits = np.flatnonzero((path <= lower) | (path >= upper))
        if len(exits):
            path[exits[0] :] = path[exits[0]]
    return paths


def walk_maxima__step_by_step(n, reps, rng):
    maxima = []
    for _ in range(reps):
        position = highest = 0
        for _ in range(n):
            position += 1 if rng.random() < 0.5 else -1
            highest = max(highest, position)
        maxima.append(highest)
    return maxima


def walk_maxima__by_reflection(n, reps, rng):
    ends = 2 * rng.spawn(1)[0].binomial(n, 0.5, reps) - n
    return np.maximum(ends, -ends - 1)


def bounded_differences__every_change(table):
    c = [0.0] * table.ndim
    for z in np.ndindex(table.shape):
        for i, size in enumerate(table.shape):
            for other in range(size):
                c[i] = max(c[i], abs(table[z] - table[(*z[:i], other, *z[i + 1 :])]))
    return c


def doob_martingale__every_future(table, p, path):
    return [
        sum(
            math.prod(p[j] for j in future) * table[(*path[:i], *future)]
            for future in product(range(len(p)), repeat=len(path) - i)
        )
        for i in range(len(path) + 1)
    ]


def missing_mass__complement(p, sample):
    counts = Counter(sample.tolist())
    once = sum(count == 1 for count in counts.values())
    return np.array([1 - sum(p[j] for j in counts), once / len(sample)])


def cdf_deviation__counting(sample, cdf):
    largest = 0.0
    for x in sample:
        level = cdf(x)
        for count in (sum(z < x for z in sample), sum(z <= x for z in sample)):
            largest = max(largest, abs(count / len(sample) - level))
    return largest


def mean_norms__one_replicate_at_a_time(draw, n, reps):
    return [
        math.hypot(*(sum(column) / n for column in zip(*draw(n).tolist(), strict=True)))
        for _ in range(reps)
    ]


def mean_norms__running_sum(draw, n, reps):
    total = sum(draw(reps) for _ in range(n))
    return np.sqrt((total**2).sum(axis=1)) / n

"""Right answers, written differently from the model."""

import itertools
import math

import numpy as np


def finite_erm__last_tie(losses):
    totals = [sum(row) for row in losses.tolist()]
    return max(j for j, total in enumerate(totals) if total == min(totals))


def finite_erm__random_tie(losses):
    means = losses.mean(axis=1)
    return np.random.choice(np.flatnonzero(means == means.min()))


def oracle_bound__capped(n, M, delta):
    return min(1, 2 * np.sqrt((np.log(2 * M) - np.log(delta)) / (2 * n)))


def sample_complexity__search(epsilon, M, delta):
    n = 1
    while math.sqrt(2 * math.log(2 * M / delta) / n) > epsilon:
        n += 1
    return n


def filter_interval__loops(predictions, labels, delta):
    n = len(labels)
    fewest = min(sum(int(row[i] != labels[i]) for i in range(n)) for row in predictions)
    t = math.sqrt(-math.log(delta / (2 * len(predictions))) / (2 * n))
    return np.clip([fewest / n - t, fewest / n + t], 0, 1)


def markov_bound__capped(n, M, delta):
    return min(1.0, (2 * math.log(2 * M) / (n * delta**2)) ** 0.5)


def integrated_tail__midpoint_rule(C, a, power):
    step = ((math.log(C) + 20) / a) ** (1 / power) / 2000
    return step * sum(min(1, C * math.exp(-a * ((i + 0.5) * step) ** power)) for i in range(2000))


def fast_bound__capped(n, M, delta, margin):
    decay = n * margin / 2 if margin < 1 else n
    return min(1.0, (math.log(M) - math.log(delta)) / decay)


def worst_case_excess__one_label_at_a_time(n, margins):
    worst = 0.0
    for margin in margins:
        law = np.ones(1)
        for _ in range(n):
            law = np.convolve(law, [(1 - margin) / 2, (1 + margin) / 2])
        right = law @ (1 + np.sign(2 * np.arange(n + 1) - n)) / 2
        worst = max(worst, margin * (1 - right))
    return worst


def erm_excess_risks__one_example_at_a_time(n, cells, margin, mass, reps, rng):
    chances, risks = [mass] * cells + [1 - cells * mass], []
    for _ in range(reps):
        truth, votes = [rng.choice([-1, 1]) for _ in range(cells)], [0] * cells
        for _ in range(n):
            x = rng.choice(cells + 1, p=chances)
            if x < cells:
                votes[x] += truth[x] if rng.random() < (1 + margin) / 2 else -truth[x]
        guesses = [np.sign(vote) or rng.choice([-1, 1]) for vote in votes]
        risks.append(sum(mass * margin for x in range(cells) if guesses[x] != truth[x]))
    return risks


def erm_excess_risks__search_the_class(n, cells, margin, mass, reps, rng):
    hypotheses, risks = np.array(list(itertools.product([1, 0], repeat=cells))), []
    for child in rng.spawn(reps):
        truth = child.integers(2, size=cells)
        x = (child.random(n) / mass).astype(int)
        x = x[x < cells]
        y = truth[x] ^ (child.random(len(x)) < (1 - margin) / 2)
        eta = 0.5 + margin * (truth - 0.5)
        true_risks = mass * np.abs(hypotheses - eta).sum(axis=1)
        risks.append(true_risks[(hypotheses[:, x] != y).sum(axis=1).argmin()] - true_risks.min())
    return risks

"""Right answers, written differently from the model."""

import math
from fractions import Fraction


def _digits(number, base, length):
    return [number // base**i % base for i in range(length)]


def _errors(learner, labelling, sample):
    points = range(len(labelling) - 1, -1, -1)
    guesses = learner(sample, [labelling[x] for x in sample], list(points))
    return sum(int(guess != labelling[x]) for x, guess in zip(points, guesses, strict=True))


def hard_distribution__loops(labelling):
    return [[1 / len(labelling) if y == label else 0 for y in (0, 1)] for label in labelling]


def memoriser__linear_search(x_train, y_train, x_test, default=0):
    points = list(x_train)
    return [y_train[points.index(x)] if x in points else default for x in x_test]


def nfl_lower_bound__fractions(k, n):
    return Fraction(k - 1, k) ** n / 2


def nfl_lower_bound__logarithms(k, n):
    return 0.5 * math.exp(n * math.log1p(-1 / k))


def points_needed__search(n, epsilon):
    k = 1
    while 0.5 * ((k - 1) / k) ** n < 0.5 - epsilon:
        k += 1
    return k


def expected_risk__counting_in_base_k(learner, labelling, n):
    k = len(labelling)
    return sum(_errors(learner, labelling, _digits(i, k, n)) for i in range(k**n)) / k ** (n + 1)


def worst_labelling__last_tie(score, k):
    worst, highest = None, 0
    for i in range(2**k):
        labelling = _digits(i, 2, k)
        if (risk := score(labelling)) >= highest:
            worst, highest = labelling, risk
    return worst


def error_counts__loops(learner, x_train, k):
    counts = [0] * (k + 1)
    for i in range(2**k):
        counts[_errors(learner, _digits(i, 2, k), list(x_train))] += 1
    return counts


def simulated_risks__one_draw_at_a_time(learner, k, n, reps, rng):
    risks = []
    for child in rng.spawn(reps):
        sample = [int(child.random() * k) for _ in range(n)]
        labelling = [child.random() < 0.5 for _ in range(k)]
        risks.append(_errors(learner, labelling, sample) / k)
    return risks


def slow_rate_risk__one_minus_seen(p, n):
    return 0.5 - sum(q * (1 - (1 - q) ** n) for q in p.tolist()) / 2

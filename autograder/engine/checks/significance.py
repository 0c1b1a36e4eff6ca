"""Finite-sample tests. Each rejects with probability at most alpha under its null.

docs/statistics.md has the proofs. SciPy is imported late, as most test files never need it.
"""

import itertools
import math
from collections.abc import Callable

import numpy as np

from .compare import Floats, Mismatch, require
from .laws import Law, tie_groups

LEAST_SAMPLE = 8

# The sequential sign test is tuned to an event of this probability, which it misses with
# probability at most MISS, or by running out of rounds.
LIKELY = 0.8
MISS = 1e-3
MOST_ROUNDS = 400

# The shares of its capital that each gambler of `mean_exceeds` stakes.
_STAKES = np.array([1, 3 / 4, 1 / 2, 1 / 4, 1 / 8, 1 / 16])

_LOCATION = ("The values are too small on the whole.", "The values are too large on the whole.")
_SPREAD = ("The values vary too little.", "The values are too spread out.")
_SHAPE = "The values have the wrong distribution, though their centre and spread are plausible."
_DEPENDENT = "Neighbouring values are not independent; are they sorted, or do they share draws?"
_CONSTANT = "Every value is the same, but the values should vary."
_TOO_FEW = "Wrong shape: too few values."

# A p-value and what to say if it is too small.
_Finding = tuple[float, str]


def match_law(values: Floats, law: Law, rng: np.random.Generator, alpha: float) -> None:
    """Null: `values` are independent draws from `law`. Five tests share alpha."""
    from scipy.special import chdtr, chdtrc, ndtri

    count = len(values)
    level = alpha / 5
    if count < LEAST_SAMPLE:
        raise _too_few(count, LEAST_SAMPLE)
    if _constant(values):
        _reject(level, (law.all_equal(count), _CONSTANT))
    with np.errstate(all="ignore"):
        uniforms = np.clip(law.uniforms(values, rng), 1e-16, 1 - 1e-16)
    scores = ndtri(uniforms)

    shift = scores.sum() / math.sqrt(count)
    squares = count * scores.var()
    narrow = chdtr(count - 1, squares)
    wide = chdtrc(count - 1, squares)
    _reject(
        level,
        (_normal_tails(shift), _LOCATION[int(shift > 0)]),
        (2 * min(narrow, wide), _SPREAD[int(wide < narrow)]),
    )

    distance = np.abs(np.sort(uniforms) - (np.arange(count) + 0.5) / count).max() + 0.5 / count
    _reject(level, (2 * math.exp(-2 * count * distance**2), _SHAPE))

    # Given the first of each pair, this is a unit combination of independent standard normals.
    first = scores[: count - 1 : 2]
    second = scores[1::2]
    _reject(level, (_normal_tails(first @ second / math.sqrt(first @ first or 1.0)), _DEPENDENT))


def match_sample(values: Floats, reference: Floats, rng: np.random.Generator, alpha: float) -> None:
    """Null: both are independent draws from one law. Mann-Whitney and Siegel-Tukey share alpha."""
    m = len(values)
    n = len(reference)
    if m < (least := least_ranked(n, alpha)):
        raise _too_few(m, least)
    pooled = np.concatenate([values, reference])
    order = np.argsort(pooled)
    with np.errstate(all="ignore"):
        order = order[np.lexsort((rng.random(m + n), tie_groups(pooled[order])))]
    ranks = np.flatnonzero(order < m)
    from_top = m + n - 1 - ranks
    # Siegel-Tukey ranks count inwards from both ends, so a wide sample gets the small ones.
    inward = np.minimum(2 * ranks + ranks % 2, 2 * from_top + 1 - from_top % 2)
    above, inside = (int(r.sum()) - m * (m - 1) // 2 for r in (ranks, inward))
    location = _LOCATION[2 * above > m * n]
    spread = _SPREAD[2 * inside < m * n]
    if _constant(values):
        location = spread = _CONSTANT
    _reject(alpha / 2, (_rank_bound(above, m, n), location), (_rank_bound(inside, m, n), spread))


def least_ranked(reference: int, alpha: float) -> int:
    """The fewest values that a rank test against so many can reject. Misuse if those are few."""
    each = _least(lambda n: _rank_bound(0, n, n) <= alpha / 2)
    require(
        reference >= each,
        f"A reference sample of {reference} is too small for a rank test ever to fail at this "
        f"level. Use at least {each} values on each side.",
    )
    return _least(lambda m: _rank_bound(0, m, reference) <= alpha / 2)


def match_probability(successes: int, trials: int, p: float, at_most: bool, alpha: float) -> None:
    """Null: `successes` is binomial, with probability p (or at most p)."""
    from scipy.special import bdtr, bdtrc

    often = (bdtrc(successes - 1, trials, p) if successes else 1.0, "The event happens too often.")
    if at_most:
        _reject(alpha, often)
    else:
        _reject(alpha / 2, often, (bdtr(successes, trials, p), "The event happens too rarely."))


def match_mean(
    values: Floats, expected: float, bounds: tuple[float, float], at_most: bool, alpha: float
) -> None:
    """Null: `values` are independent, within `bounds`, with mean `expected` (or at most that)."""
    from scipy.special import rel_entr

    least, most = bounds
    if not len(values):
        raise Mismatch(_TOO_FEW, "There are none.")
    slack = 1e-6 * (most - least)
    if values.min() < least - slack or values.max() > most + slack:
        raise Mismatch("Some values lie outside the possible range.")
    seen = float(np.clip((values.mean() - least) / (most - least), 0, 1))
    true = (expected - least) / (most - least)
    # At an end of the range the divergence is infinite, and rounding alone would reject.
    if abs(seen - true) <= 1e-6 or (at_most and seen < true):
        return
    divergence = rel_entr(seen, true) + rel_entr(1 - seen, 1 - true)
    reason = "The average is too large." if seen > true else "The average is too small."
    _reject(alpha if at_most else alpha / 2, (math.exp(-len(values) * divergence), reason))


def median_rank(count: int, alpha: float) -> int:
    """The largest k such that the k-th smallest and k-th largest of `count` draws enclose the
    median except with probability alpha; 0 if there is none."""
    from scipy.special import bdtr

    return int(np.count_nonzero(2 * bdtr(np.arange(count // 2), count, 0.5) <= alpha))


def least_for_median(alpha: float) -> int:
    """The fewest draws for which `median_rank` is not 0."""
    return _least(lambda count: median_rank(count, alpha) > 0)


def mean_exceeds(values: Floats, alpha: float) -> bool:
    """Null: `values` are independent and not negative, and each has a mean of at most 1.

    A gambler stakes a fixed share of their capital on each value, and so expects no gain.
    """
    with np.errstate(divide="ignore"):
        capitals = np.log1p(np.outer(_STAKES, values - 1)).sum(axis=1)
    return bool(np.logaddexp.reduce(capitals) >= math.log(len(_STAKES) / alpha))


def least_bets(alpha: float) -> int:
    """How many values of 2 `mean_exceeds` is sure to reject. `is_majority` needs fewer."""
    return math.ceil(math.log2(len(_STAKES) / alpha))


def is_majority(count: int, trials: int, alpha: float) -> bool:
    """Null: `count` is that of independent events, each of probability at most 1/2."""
    ways = 0
    term = 1
    for misses in range(trials - count + 1):
        ways += term
        term = term * (trials - misses) // (misses + 1)
    return bool(ways / 2**trials <= alpha)


def mostly_true(event: Callable[[], bool], alpha: float) -> bool:
    """The sequential sign test: call `event` until it is clear whether it is usually true."""
    return true_too_often(event, 1 / 2, LIKELY, alpha)


def true_too_often(event: Callable[[], bool], allowed: float, likely: float, alpha: float) -> bool:
    """Wald's sequential test of the probability `allowed` against the higher one, `likely`.

    If each call is true with probability at most `allowed`, the result is True with at most alpha.
    """
    log_ratio = 0.0
    for _ in range(MOST_ROUNDS):
        log_ratio += math.log(likely / allowed if event() else (1 - likely) / (1 - allowed))
        if log_ratio >= -math.log(alpha):
            return True
        if log_ratio <= math.log(MISS):
            return False
    return False


def _least(is_enough: Callable[[int], bool]) -> int:
    return next(filter(is_enough, itertools.count(1)))


def _too_few(count: int, least: int) -> Mismatch:
    return Mismatch(_TOO_FEW, f"This check needs at least {least} values, and has {count}.")


def _constant(values: Floats) -> bool:
    return bool((values == values[0]).all())


def _normal_tails(score: float) -> float:
    return math.erfc(abs(score) / math.sqrt(2))


def _rank_bound(u: int, m: int, n: int) -> float:
    """Mann-Whitney's U is sub-Gaussian with its own variance, mn(m + n + 1)/12."""
    return 2 * math.exp(-6 * (u - m * n / 2) ** 2 / (m * n * (m + n + 1))) if m * n else 1.0


def _reject(level: float, *evidence: _Finding) -> None:
    p_value, reason = min(evidence, key=lambda item: item[0])
    if p_value <= level:
        raise Mismatch(reason)

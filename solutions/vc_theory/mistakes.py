"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import math
from itertools import product

import numpy as np
import vc_theory as model


def sine_shattering__even_points(n):
    """Your points are evenly spaced. The signs on such points form only polynomially many rows."""
    return np.arange(1.0, n + 1), model.sine_shattering(n)[1]


def sine_shattering__on_the_zeros(n):
    """Your frequencies put some sines at exactly 0. Move each to the middle of its range."""
    return 2.0 ** np.arange(n), 2 * np.pi * np.arange(2**n) / 2**n


def sine_shattering__half_period(n):
    """Your frequencies cover only half a period at the first point, so its sign never changes."""
    points, frequencies = model.sine_shattering(n)
    return points, frequencies / 2


def _subsets(n, d):
    return np.array([row for row in product((0, 1), repeat=n) if sum(row) <= d])


def tight_class__ball(labels, d):
    """Your rows are those within $d$ flips of the labels, which leaves out their opposite."""
    return (labels + _subsets(len(labels), d)) % 2


def tight_class__opposite_swapped_in(labels, d):
    """You swap the opposite labelling in for another row, and it completes a shattered set."""
    table = tight_class__ball(labels, d)
    table[-1] = 1 - labels
    return table


def tight_class__ignores_labels(labels, d):
    """Your class holds the two constant labellings, and takes no account of the given one."""
    return model.tight_class(np.zeros_like(labels), d)


def _gaps(draw, reps):
    """F_n(t) - t just before each point and at it, with a row for each sample."""
    points = np.sort([draw() for _ in range(reps)], axis=1)
    n = points.shape[1]
    before = np.arange(n) / n - points
    return before, before + 1 / n


def interval_deviations__half_lines(draw, reps):
    """You try only the intervals that start at 0. Both ends are free."""
    before, at = _gaps(draw, reps)
    return np.maximum(at.max(axis=1), -before.min(axis=1))


def interval_deviations__only_crowds(draw, reps):
    """You find only the intervals with too many points. One with too few can be worse."""
    before, at = _gaps(draw, reps)
    return np.max(at - np.minimum.accumulate(before, axis=1), axis=1)


def interval_deviations__half_open(draw, reps):
    """Your intervals hold one end and not the other. The worst holds both ends, or neither."""
    _, at = _gaps(draw, reps)
    return np.ptp(at, axis=1)


def interval_deviations__one_sample(draw, reps):
    """You draw the points once. Each replicate needs its own call of `draw`."""
    return np.repeat(model.interval_deviations(draw, 1), reps)


def interval_deviations__drops_repeats(draw, reps):
    """You count a repeated point once. Each copy adds to an interval's share."""
    return [model.interval_deviations(lambda: np.unique(draw()), 1)[0] for _ in range(reps)]


def dudley_rate__keeps_the_logarithm(n, v, p):
    r"""For $p = 0$ you keep a logarithm, but $\sqrt{\log(e / \varepsilon)}$ is integrable at 0."""
    return model.dudley_rate(n, v, p) * (math.sqrt(math.log(n / v)) if p == 0 else 1)


def dudley_rate__one_cover(n, v, p):
    """For $p > 0$ you have the order that one cover gives. The integral gives a smaller one."""
    return (v / n) ** (1 / (p + 2))


def dudley_rate__no_boundary(n, v, p):
    """You have only two regimes. Work out the integral again at the $p$ where they meet."""
    return (v / n) ** (1 / max(p, 2))


def dudley_rate__v_outside(n, v, p):
    r"""For large $p$ your factor is still $\sqrt{v}$, but the best $a$ depends on $v$ too."""
    return math.sqrt(v) * model.dudley_rate(n, 1, p)


def dudley_rate__logarithm_under_the_root(n, v, p):
    """For $p = 2$ your logarithm is under the square root. It comes from the integral."""
    return model.dudley_rate(n, v, p) / (math.sqrt(math.log(n / v)) if p == 2 else 1)


def fano_joint__symmetric_channel(prior, q):
    """You make the law of $Y$ given $J$ symmetric. The entropy is that of $J$ given $Y$."""
    M = len(prior)
    return prior[:, None] * np.where(np.eye(M), 1 - q, q / (M - 1))


def fano_joint__prior_on_y(prior, q):
    """You give the prior to $Y$. It is the rows that must add up to it."""
    return fano_joint__symmetric_channel(prior, q).T


def fano_joint__erasure(prior, q):
    """Your $Y$ reveals $J$ or nothing. For equality, every $Y$ must leave the same doubt."""
    erased = q / (1 - prior.max())
    return np.column_stack([np.diag(prior) * (1 - erased), prior * erased])


def hamming_packing__unchecked(m, rng):
    """You keep every random word. Each pair is likely to be far apart, but there are many pairs."""
    return rng.integers(2, size=(math.ceil(math.exp(m / 8)), m))


def hamming_packing__distance_rounded_down(m, rng):
    """You round $m / 4$ down, so some words are one place too close."""
    words = np.empty((0, m), dtype=int)
    while len(words) < math.exp(m / 8):
        word = rng.integers(2, size=m)
        if np.all(np.sum(words != word, axis=1) >= m // 4):
            words = np.vstack([words, word])
    return words


def hamming_packing__count_rounded_down(m, rng):
    """You return one word too few. Round $e^{m/8}$ up."""
    return model.hamming_packing(m, rng)[:-1]


def minimax_rate__not_squared(n, s, d, L, sigma):
    """This is the order of the distance between two functions. The error is its square."""
    return math.sqrt(model.minimax_rate(n, s, d, L, sigma))


def minimax_rate__one_bump(n, s, d, L, sigma):
    """This is the squared norm of one bump. Two functions differ in a quarter of all the cells."""
    return sigma**2 / n


def minimax_rate__width_ignores_l(n, s, d, L, sigma):
    """Your width does not depend on $L$, but higher bumps are easier to tell apart."""
    return L**2 * model.minimax_rate(n, s, d, 1, sigma)


def minimax_rate__one_dimension(n, s, d, L, sigma):
    """You count $1 / h$ cells, as on a line. The cube has $h^{-d}$."""
    return model.minimax_rate(n, s, 1, L, sigma)


def minimax_rate__no_constants(n, s, d, L, sigma):
    r"""Your rate has the right power of $n$, but it does not depend on $L$ or on $\sigma$."""
    return model.minimax_rate(n, s, d, 1, 1)

"""Hoeffding's, Bennett's and Bernstein's inequalities for bounded independent variables."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlog1py

from .. import _arguments as arg
from .._arguments import Array, Reals
from .._tails import exponential_tail, log_level, width


def hoeffding_mgf_bound(s: ArrayLike, a: ArrayLike = 0.0, b: ArrayLike = 1.0) -> Reals:
    """Hoeffding's lemma: E exp(s (Z - EZ)) <= exp(s^2 (b - a)^2 / 8) for Z in [a, b].

    Args:
        s: Any real number.
        a: The lower end of the range of Z.
        b: The upper end, at least a.

    Returns:
        The bound, in the arguments' broadcast shape; a float for scalars.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 6.1, for Z in [0, 1].

    >>> round(hoeffding_mgf_bound(2.0), 4)
    1.6487
    """
    return arg.unwrap(np.exp((arg.finite("s", s) * width(a, b)) ** 2 / 8))


def hoeffding_tail(
    n: ArrayLike, t: ArrayLike, a: ArrayLike = 0.0, b: ArrayLike = 1.0, *, two_sided: bool = True
) -> Reals:
    """P(|mean - E mean| >= t) <= 2 exp(-2 n t^2 / (b - a)^2), for n independent Z in [a, b].

    One-sided, the absolute value and the factor 2 go.

    Args:
        n: The number of variables, at least 1.
        t: The deviation of the mean, at least 0.
        a: The lower end of each variable's range.
        b: The upper end, at least a.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The bound, not capped at 1, in the arguments' broadcast shape; a float for scalars.

    Source:
        Hoeffding (1963), Probability inequalities for sums of bounded random variables, theorem 2.

    >>> f"{hoeffding_tail(20, 0.45, two_sided=False):.5e}"
    '3.03539e-04'
    """
    n = arg.counts("n", n)
    t = arg.nonnegative("t", t)
    return exponential_tail(2 * n * t**2, width(a, b) ** 2, two_sided)


def hoeffding_tail_unequal(
    t: ArrayLike, a: ArrayLike, b: ArrayLike, *, two_sided: bool = True
) -> Reals:
    """Hoeffding's tail for independent Z_i in [a_i, b_i]: 2 exp(-2 n^2 t^2 / sum (b_i - a_i)^2).

    Args:
        t: The deviation of the mean, at least 0.
        a: The lower ends, of shape (n,).
        b: The upper ends, of shape (n,). One of a and b may be a single number.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The bound, not capped at 1, in the shape of t; a float for a scalar.

    Source:
        Hoeffding (1963), Probability inequalities for sums of bounded random variables, theorem 2.

    >>> round(hoeffding_tail_unequal(1.0, [0, 0, -1], [1, 1, 1]), 4)
    0.0996
    """
    widths = arg.vector("b - a", width(a, b))
    return hoeffding_tail(len(widths), t, 0.0, np.sqrt(np.mean(widths**2)), two_sided=two_sided)


def hoeffding_radius(
    n: ArrayLike,
    delta: ArrayLike,
    a: ArrayLike = 0.0,
    b: ArrayLike = 1.0,
    *,
    two_sided: bool = True,
) -> Reals:
    """(b - a) sqrt(log(2 / delta) / (2 n)): the t at which `hoeffding_tail` equals delta.

    Args:
        n: The number of variables, at least 1.
        delta: The probability of failure, strictly between 0 and 1.
        a: The lower end of each variable's range.
        b: The upper end, at least a.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The radius, in the arguments' broadcast shape; a float for scalars.

    Source:
        Hoeffding (1963), Probability inequalities for sums of bounded random variables, theorem 2,
        inverted.

    >>> round(hoeffding_radius(100, 0.05), 4)
    0.1358
    """
    n = arg.counts("n", n)
    return arg.unwrap(width(a, b) * np.sqrt(log_level(delta, two_sided) / (2 * n)))


def hoeffding_sample_size(
    t: ArrayLike,
    delta: ArrayLike,
    a: ArrayLike = 0.0,
    b: ArrayLike = 1.0,
    *,
    two_sided: bool = True,
) -> int | Array:
    """The least n with `hoeffding_tail` <= delta: (b - a)^2 log(2 / delta) / (2 t^2), rounded up.

    Args:
        t: The radius to reach, above 0.
        delta: The probability of failure, strictly between 0 and 1.
        a: The lower end of each variable's range.
        b: The upper end, at least a.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The sample size, at least 1, in the arguments' broadcast shape; an int for scalars.

    Source:
        Hoeffding (1963), Probability inequalities for sums of bounded random variables, theorem 2,
        inverted.

    >>> hoeffding_sample_size(0.01, 0.05)
    18445
    """
    t = arg.positive("t", t)
    return arg.round_up(width(a, b) ** 2 * log_level(delta, two_sided) / (2 * t**2))


def bernstein_mgf_bound(s: ArrayLike, variance: ArrayLike, c: ArrayLike) -> Reals:
    """E exp(s (Z - EZ)) <= exp(variance (e^(sc) - 1 - sc) / c^2), for |Z - EZ| <= c and s >= 0.

    Args:
        s: A number that is at least 0.
        variance: The variance of Z, at least 0.
        c: The bound on |Z - EZ|, above 0.

    Returns:
        The bound, in the arguments' broadcast shape; a float for scalars.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 6.4.

    >>> round(bernstein_mgf_bound(1.0, 0.25, 1.0), 4)
    1.1967
    """
    s = arg.nonnegative("s", s)
    c = arg.positive("c", c)
    variance = arg.nonnegative("variance", variance)
    return arg.unwrap(np.exp(variance * (np.expm1(s * c) - s * c) / c**2))


def bennett_tail(
    n: ArrayLike, t: ArrayLike, variance: ArrayLike, c: ArrayLike, *, two_sided: bool = True
) -> Reals:
    """2 exp(-n variance h(c t / variance) / c^2), with h(u) = (1 + u) log(1 + u) - u.

    The conditions are those of `bernstein_tail`, which this never exceeds.

    Args:
        n: The number of variables, at least 1.
        t: The deviation of the mean, at least 0.
        variance: The average of the variables' variances, above 0.
        c: The bound on each |Z - EZ|, above 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The bound, not capped at 1, in the arguments' broadcast shape; a float for scalars.

    Source:
        Bennett's inequality: Bach (2020), Learning theory from first principles, lecture 1, section
        6.4, in the proof of Bernstein's.

    >>> bennett_tail(100, 0.1, 0.01, 1.0) < bernstein_tail(100, 0.1, 0.01, 1.0)
    True
    """
    n = arg.counts("n", n)
    t = arg.nonnegative("t", t)
    variance = arg.positive("variance", variance)
    c = arg.positive("c", c)
    u = c * t / variance
    return exponential_tail(n * variance * (xlog1py(1 + u, u) - u), c**2, two_sided)


def bernstein_tail(
    n: ArrayLike, t: ArrayLike, variance: ArrayLike, c: ArrayLike, *, two_sided: bool = True
) -> Reals:
    """P(|mean - E mean| >= t) <= 2 exp(-n t^2 / (2 variance + 2 c t / 3)).

    The n variables are independent, `variance` is the average of their variances, and c bounds
    the *centred* variables: |Z - EZ| <= c. A bound on |Z| is not enough.

    Args:
        n: The number of variables, at least 1.
        t: The deviation of the mean, at least 0.
        variance: The average of the variables' variances, at least 0.
        c: The bound on each |Z - EZ|, at least 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The bound, not capped at 1, in the arguments' broadcast shape; a float for scalars.

    Source:
        Rigollet (2015), Mathematics of Machine Learning, lecture 3, section 2.3, for one side.

    >>> round(bernstein_tail(100, 0.2, 1.0, 1.0), 3)
    0.307
    """
    n = arg.counts("n", n)
    t = arg.nonnegative("t", t)
    variance = arg.nonnegative("variance", variance)
    c = arg.nonnegative("c", c)
    return exponential_tail(n * t**2, 2 * variance + 2 * c * t / 3, two_sided)


def bernstein_radius(
    n: ArrayLike, delta: ArrayLike, variance: ArrayLike, c: ArrayLike, *, two_sided: bool = True
) -> Reals:
    """sqrt(2 variance L / n) + 2 c L / (3 n), with L = log(2 / delta), or log(1 / delta) one-sided.

    At this t, `bernstein_tail` is at most delta.

    Args:
        n: The number of variables, at least 1.
        delta: The probability of failure, strictly between 0 and 1.
        variance: The average of the variables' variances, at least 0.
        c: The bound on each |Z - EZ|, at least 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The radius, in the arguments' broadcast shape; a float for scalars.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 6.4, as corrected in
        solutions/CORRECTIONS.md.

    >>> round(bernstein_radius(1000, 0.05, 0.01, 1.0), 4)
    0.011
    """
    rate = log_level(delta, two_sided) / arg.counts("n", n)
    variance = arg.nonnegative("variance", variance)
    c = arg.nonnegative("c", c)
    return arg.unwrap(np.sqrt(2 * variance * rate) + 2 * c * rate / 3)


def bernstein_sample_size(
    t: ArrayLike, delta: ArrayLike, variance: ArrayLike, c: ArrayLike, *, two_sided: bool = True
) -> int | Array:
    """The least n with `bernstein_tail` <= delta: (2 variance + 2 c t / 3) log(2 / delta) / t^2.

    Args:
        t: The radius to reach, above 0.
        delta: The probability of failure, strictly between 0 and 1.
        variance: The average of the variables' variances, at least 0.
        c: The bound on each |Z - EZ|, at least 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The sample size, at least 1, in the arguments' broadcast shape; an int for scalars.

    Source:
        Direct, by solving `bernstein_tail` for n.

    >>> bernstein_sample_size(0.01, 0.05, 0.01, 1.0)
    984
    """
    t = arg.positive("t", t)
    variance = arg.nonnegative("variance", variance)
    c = arg.nonnegative("c", c)
    return arg.round_up((2 * variance + 2 * c * t / 3) * log_level(delta, two_sided) / t**2)


def bernstein_beats_hoeffding(
    t: ArrayLike, variance: ArrayLike, c: ArrayLike, a: ArrayLike = 0.0, b: ArrayLike = 1.0
) -> bool | Array:
    """Whether Bernstein's tail is the smaller at t > 0: variance + c t / 3 < (b - a)^2 / 4.

    Args:
        t: The deviation of the mean, above 0.
        variance: The average of the variables' variances, at least 0.
        c: The bound on each |Z - EZ|, at least 0.
        a: The lower end of each variable's range.
        b: The upper end, at least a.

    Returns:
        Booleans in the broadcast shape; a bool for scalars.

    Source:
        Direct, from the exponents of `bernstein_tail` and `hoeffding_tail`.

    >>> bernstein_beats_hoeffding(0.1, [0.01, 0.25], 1.0).tolist()
    [True, False]
    """
    variance = arg.nonnegative("variance", variance)
    c = arg.nonnegative("c", c)
    wins = np.asarray(variance + c * arg.positive("t", t) / 3 < width(a, b) ** 2 / 4)
    return bool(wins) if wins.ndim == 0 else wins

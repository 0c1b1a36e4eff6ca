"""Inequalities for martingales and for functions of independent variables."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _arguments as arg
from .._arguments import Array, Reals
from .._tails import exponential_tail, log_level


def _sum_of_squares(name: str, values: ArrayLike) -> Array:
    return np.asarray(np.sum(arg.shaped(name, arg.nonnegative(name, values), 1) ** 2))


def azuma_tail(t: ArrayLike, widths: ArrayLike, *, two_sided: bool = True) -> Reals:
    """P(|D_1 + ... + D_n| >= t) <= 2 exp(-2 t^2 / sum widths_i^2). For the mean, pass n t.

    E[D_i | F_(i-1)] = 0, and D_i lies in an interval of length widths[i] that is known at time
    i - 1; so |D_i| <= c has width 2 c. By Doob's inequality the bound also holds for the largest
    of the partial sums.

    Args:
        t: The deviation of the sum, at least 0.
        widths: The lengths of the steps' intervals, of shape (n,).
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The bound, not capped at 1, in the shape of t; a float for a scalar.

    Source:
        Rigollet (2015), Mathematics of Machine Learning, lecture 3, section 2.1, as corrected in
        solutions/CORRECTIONS.md. For the partial sums: Hoeffding (1963), Probability
        inequalities for sums of bounded random variables, section 2.

    >>> round(azuma_tail(20, [2] * 100, two_sided=False), 4)
    0.1353
    """
    t = arg.nonnegative("t", t)
    return exponential_tail(2 * t**2, _sum_of_squares("widths", widths), two_sided)


def azuma_radius(delta: ArrayLike, widths: ArrayLike, *, two_sided: bool = True) -> Reals:
    """sqrt(sum widths_i^2 log(2 / delta) / 2): the t at which `azuma_tail` equals delta.

    Args:
        delta: The probability of failure, strictly between 0 and 1.
        widths: The lengths of the steps' intervals, of shape (n,).
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The radius, in the shape of delta; a float for a scalar.

    Source:
        Direct, by solving `azuma_tail` for t.

    >>> round(azuma_radius(0.05, [2] * 100), 2)
    27.16
    """
    return arg.unwrap(np.sqrt(_sum_of_squares("widths", widths) * log_level(delta, two_sided) / 2))


def mcdiarmid_tail(t: ArrayLike, c: ArrayLike, *, two_sided: bool = True) -> Reals:
    """P(|f(Z) - E f(Z)| >= t) <= 2 exp(-2 t^2 / sum c_i^2).

    The Z_i are *independent*, and changing Z_i alone moves f by at most c[i].

    Args:
        t: The deviation of f, at least 0.
        c: The most that each variable can move f, of shape (n,).
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The bound, not capped at 1, in the shape of t; a float for a scalar.

    Source:
        Rigollet (2015), Mathematics of Machine Learning, lecture 3, section 2.2, as corrected in
        solutions/CORRECTIONS.md.

    >>> round(mcdiarmid_tail(0.4, [0.1] * 10), 3)
    0.082
    """
    return azuma_tail(t, arg.nonnegative("c", c), two_sided=two_sided)


def mcdiarmid_radius(delta: ArrayLike, c: ArrayLike, *, two_sided: bool = True) -> Reals:
    """sqrt(sum c_i^2 log(2 / delta) / 2): the t at which `mcdiarmid_tail` equals delta.

    Args:
        delta: The probability of failure, strictly between 0 and 1.
        c: The most that each variable can move f, of shape (n,).
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The radius, in the shape of delta; a float for a scalar.

    Source:
        Direct, by solving `mcdiarmid_tail` for t.

    >>> round(mcdiarmid_radius(0.05, [0.01] * 100), 4)
    0.1358
    """
    return azuma_radius(delta, arg.nonnegative("c", c), two_sided=two_sided)


def doob_tail(final_mean: ArrayLike, t: ArrayLike) -> Reals:
    """Doob's maximal inequality: P(max_(i <= n) M_i >= t) <= E M_n / t.

    M is a non-negative submartingale, such as S_i^2 for a martingale S.

    Args:
        final_mean: E M_n, at least 0.
        t: The level, above 0.

    Returns:
        The bound, not capped at 1, in the arguments' broadcast shape; a float for scalars.

    Source:
        Doob's maximal inequality.

    >>> doob_tail(100, 20**2)
    0.25
    """
    return arg.unwrap(arg.nonnegative("final_mean", final_mean) / arg.positive("t", t))


def vector_mean_radius(n: ArrayLike, delta: ArrayLike, c: ArrayLike = 1.0) -> Reals:
    """|mean| <= c (1 + sqrt(2 log(2 / delta))) / sqrt(n) with probability at least 1 - delta.

    The n vectors are independent, *have mean zero* and have norm at most c, in any dimension.

    Args:
        n: The number of vectors, at least 1.
        delta: The probability of failure, strictly between 0 and 1.
        c: The bound on each vector's Euclidean norm, at least 0.

    Returns:
        The radius, in the arguments' broadcast shape; a float for scalars.

    Source:
        An exercise in Bach (2020), Learning theory from first principles, lecture 1, section 6.3,
        as corrected in solutions/CORRECTIONS.md.

    >>> round(vector_mean_radius(100, 0.05), 3)
    0.372
    """
    scale = arg.nonnegative("c", c) / np.sqrt(arg.counts("n", n))
    return arg.unwrap(scale * (1 + np.sqrt(2 * log_level(delta, two_sided=True))))


def dkw_tail(n: ArrayLike, t: ArrayLike) -> Reals:
    """P(sup_x |F_n(x) - F(x)| >= t) <= 2 exp(-2 n t^2), for n i.i.d. draws from any F.

    This is the Dvoretzky-Kiefer-Wolfowitz inequality, with Massart's constant.

    Args:
        n: The number of draws, at least 1.
        t: The deviation, at least 0.

    Returns:
        The bound, not capped at 1, in the arguments' broadcast shape; a float for scalars.

    Source:
        A standard result, stated here without proof.

    >>> round(dkw_tail(100, 0.1), 4)
    0.2707
    """
    n = arg.counts("n", n)
    t = arg.nonnegative("t", t)
    return arg.unwrap(2 * np.exp(-2 * n * t**2))


def missing_mass_tail(n: ArrayLike, t: ArrayLike, *, two_sided: bool = True) -> Reals:
    """P(|U - E U| >= t) <= 2 exp(-n t^2), for the mass U that n i.i.d. draws miss.

    It holds for any distribution on a countable set.

    Args:
        n: The number of draws, at least 1.
        t: The deviation of the missing mass, at least 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The bound, not capped at 1, in the arguments' broadcast shape; a float for scalars.

    Source:
        A known inequality, stated here without proof.

    >>> round(missing_mass_tail(400, 0.1), 4)
    0.0366
    """
    n = arg.counts("n", n)
    t = arg.nonnegative("t", t)
    return exponential_tail(n * t**2, np.ones(()), two_sided)


def sub_gaussian_tail(
    n: ArrayLike, t: ArrayLike, sigma: ArrayLike, *, two_sided: bool = True
) -> Reals:
    """P(|mean - E mean| >= t) <= 2 exp(-n t^2 / (2 sigma^2)).

    The n variables are independent, with E exp(s (Z - EZ)) <= exp(s^2 sigma^2 / 2) for all s.

    Args:
        n: The number of variables, at least 1.
        t: The deviation of the mean, at least 0.
        sigma: The sub-Gaussian parameter of each variable, at least 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The bound, not capped at 1, in the arguments' broadcast shape; a float for scalars.

    Source:
        Chernoff's method, at s = t / sigma^2.

    >>> round(sub_gaussian_tail(1, 2.0, 1.0), 4)
    0.2707
    """
    n = arg.counts("n", n)
    t = arg.nonnegative("t", t)
    return exponential_tail(n * t**2, 2 * arg.nonnegative("sigma", sigma) ** 2, two_sided)


def sub_gaussian_radius(
    n: ArrayLike, delta: ArrayLike, sigma: ArrayLike, *, two_sided: bool = True
) -> Reals:
    """sigma sqrt(2 log(2 / delta) / n): the t at which `sub_gaussian_tail` equals delta.

    Args:
        n: The number of variables, at least 1.
        delta: The probability of failure, strictly between 0 and 1.
        sigma: The sub-Gaussian parameter of each variable, at least 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The radius, in the arguments' broadcast shape; a float for scalars.

    Source:
        Direct, by solving `sub_gaussian_tail` for t.

    >>> round(sub_gaussian_radius(100, 0.05, 1.0), 4)
    0.2716
    """
    rate = log_level(delta, two_sided) / arg.counts("n", n)
    return arg.unwrap(arg.nonnegative("sigma", sigma) * np.sqrt(2 * rate))


def sub_gaussian_sample_size(
    t: ArrayLike, delta: ArrayLike, sigma: ArrayLike, *, two_sided: bool = True
) -> int | Array:
    """The least n with `sub_gaussian_tail` <= delta: 2 sigma^2 log(2 / delta) / t^2, rounded up.

    Args:
        t: The radius to reach, above 0.
        delta: The probability of failure, strictly between 0 and 1.
        sigma: The sub-Gaussian parameter of each variable, at least 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The sample size, at least 1, in the arguments' broadcast shape; an int for scalars.

    Source:
        Direct, by solving `sub_gaussian_tail` for n.

    >>> sub_gaussian_sample_size(0.1, 0.05, 1.0)
    738
    """
    ratio = arg.nonnegative("sigma", sigma) / arg.positive("t", t)
    return arg.round_up(2 * ratio**2 * log_level(delta, two_sided))


def _sub_exponential_exponent(t: Array, nu: ArrayLike, b: ArrayLike) -> Array:
    nu = arg.positive("nu", nu)
    b = arg.positive("b", b)
    return np.asarray(np.minimum(t**2 / nu**2, t / b) / 2)


def sub_exponential_tail(
    n: ArrayLike, t: ArrayLike, nu: ArrayLike, b: ArrayLike, *, two_sided: bool = True
) -> Reals:
    """P(|mean - E mean| >= t) <= 2 exp(-n min(t^2 / nu^2, t / b) / 2).

    The n variables are independent, with E exp(s (Z - EZ)) <= exp(s^2 nu^2 / 2) for |s| < 1 / b.
    The square of a standard Gaussian has nu = 2 and b = 4.

    Args:
        n: The number of variables, at least 1.
        t: The deviation of the mean, at least 0.
        nu: The parameter that acts as a standard deviation, above 0.
        b: The parameter that limits s, above 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The bound, not capped at 1, in the arguments' broadcast shape; a float for scalars.

    Source:
        Chernoff's method, as s tends to min(t / nu^2, 1 / b).

    >>> round(sub_exponential_tail(8, 2.0, 2.0, 4.0), 4)
    0.2707
    """
    exponent = _sub_exponential_exponent(arg.nonnegative("t", t), nu, b)
    return exponential_tail(arg.counts("n", n) * exponent, np.ones(()), two_sided)


def sub_exponential_radius(
    n: ArrayLike, delta: ArrayLike, nu: ArrayLike, b: ArrayLike, *, two_sided: bool = True
) -> Reals:
    """max(nu sqrt(2 L / n), 2 b L / n), L = log(2 / delta): where `sub_exponential_tail` is delta.

    Args:
        n: The number of variables, at least 1.
        delta: The probability of failure, strictly between 0 and 1.
        nu: The parameter that acts as a standard deviation, above 0.
        b: The parameter that limits s, above 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The radius, in the arguments' broadcast shape; a float for scalars.

    Source:
        Direct, by solving `sub_exponential_tail` for t.

    >>> round(sub_exponential_radius(100, 0.05, 2.0, 4.0), 4)
    0.5432
    """
    rate = 2 * log_level(delta, two_sided) / arg.counts("n", n)
    nu = arg.positive("nu", nu)
    b = arg.positive("b", b)
    return arg.unwrap(np.maximum(nu * np.sqrt(rate), b * rate))


def sub_exponential_sample_size(
    t: ArrayLike, delta: ArrayLike, nu: ArrayLike, b: ArrayLike, *, two_sided: bool = True
) -> int | Array:
    """The least n with `sub_exponential_tail` <= delta.

    Args:
        t: The radius to reach, above 0.
        delta: The probability of failure, strictly between 0 and 1.
        nu: The parameter that acts as a standard deviation, above 0.
        b: The parameter that limits s, above 0.
        two_sided: Whether to cover deviations in both directions, or only upwards.

    Returns:
        The sample size, at least 1, in the arguments' broadcast shape; an int for scalars.

    Source:
        Direct, by solving `sub_exponential_tail` for n.

    >>> sub_exponential_sample_size(0.5, 0.05, 2.0, 4.0)
    119
    """
    exponent = _sub_exponential_exponent(arg.positive("t", t), nu, b)
    return arg.round_up(log_level(delta, two_sided) / exponent)

"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import math

import concentration as model
import numpy as np


def chebyshev_tail__single_variable(n, t, variance):
    """Your bound ignores n. The mean of n variables varies less than one of them does."""
    return variance / t**2


def chebyshev_tail__t_not_squared(n, t, variance):
    """Markov's inequality is applied to the squared deviation, so the threshold changes too."""
    return variance / (n * t)


def chebyshev_tail__variance_squared(n, t, variance):
    """You treat the argument as a standard deviation. It is already the variance."""
    return variance**2 / (n * t**2)


def chernoff_tail__not_centred(n, t, values, probabilities, s_grid):
    """You take the expectation for Z itself. The bound is about its deviation from the mean."""
    return model.chernoff_tail(n, t - probabilities @ values, values, probabilities, s_grid)


def chernoff_tail__single_variable(n, t, values, probabilities, s_grid):
    """Your bound ignores n. Each of the n independent variables contributes a factor."""
    return model.chernoff_tail(1, t, values, probabilities, s_grid)


def chernoff_tail__unweighted_mean(n, t, values, probabilities, s_grid):
    r"""Your $\mu$ treats all values as equally likely. An expectation weighs them."""
    shift = values.mean() - probabilities @ values
    return model.chernoff_tail(n, t + shift, values, probabilities, s_grid)


def chernoff_tail__threshold_once(n, t, values, probabilities, s_grid):
    """Your power $n$ covers the expectation, but not the factor that holds $t$."""
    return model.chernoff_tail(n, t / n, values, probabilities, s_grid)


def chernoff_tail__expectation_once(n, t, values, probabilities, s_grid):
    """Your power $n$ covers the factor that holds $t$, but not the expectation."""
    return model.chernoff_tail(1, n * t, values, probabilities, s_grid)


def chernoff_tail__unweighted_expectation(n, t, values, probabilities, s_grid):
    """Your expectation of the exponential treats all values as equally likely."""
    shift = probabilities @ values - values.mean()
    return model.chernoff_tail(n, t + shift, values, np.full(len(values), 1 / len(values)), s_grid)


def chernoff_tail__worst_on_the_grid(n, t, values, probabilities, s_grid):
    """You return the largest of the bounds. They all hold, so the best is another."""
    return max(model.chernoff_tail(n, t, values, probabilities, s[None]) for s in s_grid)


def hoeffding_tail__one_sided(n, t, a=0.0, b=1.0):
    r"""This is the one-sided bound. The mean can miss $\mu$ from above or from below."""
    return math.exp(-2 * n * t**2 / (b - a) ** 2)


def hoeffding_tail__width_not_squared(n, t, a=0.0, b=1.0):
    """The width of the range has the wrong power: a change of units must not change the bound."""
    return 2 * math.exp(-2 * n * t**2 / (b - a))


def hoeffding_tail__ignores_range(n, t, a=0.0, b=1.0):
    """Your bound ignores a and b, so it holds only for a range of width 1."""
    return 2 * math.exp(-2 * n * t**2)


def hoeffding_tail__sum_not_mean(n, t, a=0.0, b=1.0):
    """This is the bound for the sum. Here t is a deviation of the mean."""
    return 2 * math.exp(-2 * t**2 / (n * (b - a) ** 2))


def hoeffding_radius__one_sided(delta, lows, highs):
    r"""You inverted the one-sided bound. The two tails must share $\delta$."""
    return model.hoeffding_radius(2 * delta, lows, highs)


def hoeffding_radius__average_width(delta, lows, highs):
    """You combine the widths before squaring them, which understates the wide ranges."""
    return np.mean(highs - lows) * math.sqrt(math.log(2 / delta) / (2 * len(lows)))


def hoeffding_radius__widest_range(delta, lows, highs):
    """You give every variable the widest range. That is valid, but looser than the bound asked."""
    return np.max(highs - lows) * math.sqrt(math.log(2 / delta) / (2 * len(lows)))


def hoeffding_radius__square_of_sum(delta, lows, highs):
    """You add the widths and then square the total, so your radius does not shrink with n."""
    return np.mean(highs - lows) * math.sqrt(math.log(2 / delta) / 2)


def hoeffding_radius__widths_not_squared(delta, lows, highs):
    """You add up the widths themselves. The bound has their squares."""
    return model.hoeffding_radius(delta, 0 * lows, np.sqrt(highs - lows))


def bernstein_tail__one_sided(n, t, variance, c):
    r"""This is the one-sided bound. The mean can miss $\mu$ from above or from below."""
    return model.bernstein_tail(n, t, variance, c) / 2


def bernstein_tail__variance_squared(n, t, variance, c):
    """You treat the argument as a standard deviation. It is already the variance."""
    return model.bernstein_tail(n, t, variance**2, c)


def bernstein_tail__range_term_halved(n, t, variance, c):
    """The term in c is half of what it should be. Check the constants in the denominator."""
    return model.bernstein_tail(n, t, variance, c / 2)


def bernstein_tail__third_of_both_terms(n, t, variance, c):
    """Your division by 3 covers the variance term too. Check the brackets in the denominator."""
    return model.bernstein_tail(n, t, variance / 3, c)


def bernstein_radius__one_sided(n, delta, variance, c):
    r"""Your L belongs to the one-sided bound. The two tails must share $\delta$."""
    return model.bernstein_radius(n, 2 * delta, variance, c)


def bernstein_radius__gaussian_term_only(n, delta, variance, c):
    """Your radius ignores c. Rare large values matter even when the variance is tiny."""
    return model.bernstein_radius(n, delta, variance, 0.0)


def bernstein_radius__exact_root(n, delta, variance, c):
    """This is the exact root of the quadratic. The exercise asks for the simplified radius."""
    half = c * math.log(2 / delta) / (3 * n)
    return half + math.sqrt(half**2 + 2 * variance * math.log(2 / delta) / n)


def bernstein_radius__missing_brackets(n, delta, variance, c):
    """Your second term grows with n. Check the brackets around its denominator."""
    return model.bernstein_radius(n, delta, variance, c * n**2)


def bernstein_radius__all_under_the_root(n, delta, variance, c):
    """Your square root covers both terms. Check where its bracket closes."""
    return math.sqrt((2 * variance + 2 * c / 3) * math.log(2 / delta) / n)


def bernstein_radius__variance_squared(n, delta, variance, c):
    """You treat the argument as a standard deviation. It is already the variance."""
    return model.bernstein_radius(n, delta, variance**2, c)


def sample_sizes__no_union_bound(t, delta, M, variance):
    """Your sizes protect one classifier. All M must be accurate at the same time."""
    return model.sample_sizes(t, delta, 1, variance)


def sample_sizes__rounded_down(t, delta, M, variance):
    r"""You round down, so the bound at your n is still just above $\delta$."""
    return tuple(n - 1 for n in model.sample_sizes(t, delta, M, variance))


def sample_sizes__one_sided(t, delta, M, variance):
    """You inverted the one-sided bounds. An average can miss from above or from below."""
    return model.sample_sizes(t, 2 * delta, M, variance)


def sample_sizes__factor_outside_logarithm(t, delta, M, variance):
    """Your sizes grow in proportion to M. The union bound multiplies the probability, not n."""
    level = M * math.log(2 / delta)
    return math.ceil(level / (2 * t**2)), math.ceil(level * (2 * variance + 2 * t / 3) / t**2)


def sample_sizes__union_bound_once(t, delta, M, variance):
    """Your size from Bernstein's inequality protects one classifier. It too must cover all M."""
    hoeffding, _ = model.sample_sizes(t, delta, M, variance)
    return hoeffding, model.sample_sizes(t, delta, 1, variance)[1]


def tail_frequency__exact_value(n, p, t, trials, rng):
    """You return the exact probability. The exercise asks for a simulation, which varies."""
    return sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1) if k / n - p >= t)


def tail_frequency__half_the_trials(n, p, t, trials, rng):
    """Your result varies as if it came from only half of the trials."""
    return model.tail_frequency(n, p, t, max(trials // 2, 1), rng)


def tail_frequency__strict_inequality(n, p, t, trials, rng):
    """You leave out the experiments that land exactly on the threshold."""
    return np.mean(rng.binomial(n, p, trials) / n - p > t)


def tail_frequency__threshold_rounded_down(n, p, t, trials, rng):
    """Where $n (p + t)$ is not a whole number, you accept a count that lies just below it."""
    return np.mean(rng.binomial(n, p, trials) >= int(n * (p + t)))


def tail_frequency__two_sided(n, p, t, trials, rng):
    """You count deviations in both directions. This event is one-sided."""
    return np.mean(np.abs(rng.binomial(n, p, trials) / n - p) >= t)


def tail_frequency__fixed_seed(n, p, t, trials, rng):
    """Every call repeats the same experiments. Draw from rng, and do not seed a generator."""
    return model.tail_frequency(n, p, t, trials, np.random.default_rng(0))


def tail_frequency__global_generator(n, p, t, trials, rng):
    """Your random numbers do not come from rng, so nobody can reproduce your result."""
    return model.tail_frequency(n, p, t, trials, np.random)


def tail_frequency__coins_reversed(n, p, t, trials, rng):
    """Your variables equal 1 with probability $1 - p$, and not $p$."""
    return np.mean(rng.binomial(n, 1 - p, trials) / n - p >= t)


def tail_frequency__deviation_of_the_sum(n, p, t, trials, rng):
    """You compare $t$ with the deviation of the sum. It is a deviation of the mean."""
    return model.tail_frequency(n, p, t / n, trials, rng)


def tail_frequency__wrong_axis(n, p, t, trials, rng):
    """You average across the experiments, so that `n` and `trials` change places."""
    return model.tail_frequency(trials, p, t, n, rng)


def tail_frequency__centred_on_trials(n, p, t, trials, rng):
    """You measure from the average of your own experiments, and not from p."""
    means = rng.binomial(n, p, trials) / n
    return np.mean(means - means.mean() >= t)


def tail_frequency__count_carries_over(n, p, t, trials, rng):
    """Your count of ones goes on from one experiment to the next. Each starts from 0."""
    return np.mean(rng.binomial(n, p, trials).cumsum() / n - p >= t)


def mean_deviations__squared(n, p, reps, rng):
    """Your values shrink like $1/n$, as squared deviations do. The exercise asks for distances."""
    return model.mean_deviations(n, p, reps, rng) ** 2


def mean_deviations__signed(n, p, reps, rng):
    """Some of your values are negative. A distance from p cannot be."""
    return rng.binomial(n, p, reps) / n - p


def mean_deviations__gaussian_limit(n, p, reps, rng):
    """You draw from the Gaussian limit. The mean of n coins takes only $n + 1$ values."""
    return np.abs(rng.normal(0, math.sqrt(p * (1 - p) / n), reps))


def mean_deviations__one_draw_short(n, p, reps, rng):
    """Your means are a little too small, as if each experiment lost one of its n draws."""
    return np.abs(rng.binomial(n - 1, p, reps) / n - p)


def mean_deviations__wrong_axis(n, p, reps, rng):
    """You average across the experiments. Each experiment should give one value."""
    return np.abs((rng.random((reps, n)) < p).mean(axis=0) - p)


def mean_deviations__fixed_seed(n, p, reps, rng):
    """Every call repeats the same experiments. Draw from rng, and do not seed a generator."""
    return model.mean_deviations(n, p, reps, np.random.default_rng(0))


def mean_deviations__global_generator(n, p, reps, rng):
    """Your random numbers do not come from rng, so nobody can reproduce your result."""
    return model.mean_deviations(n, p, reps, np.random)


def mean_deviations__absolute_first(n, p, reps, rng):
    """You average each variable's distance from p, so deviations never cancel. Mind the order."""
    means = rng.binomial(n, p, reps) / n
    return means * (1 - p) + (1 - means) * p


def mean_deviations__coins_reversed(n, p, reps, rng):
    """Your variables equal 1 with probability $1 - p$, and not $p$."""
    return np.abs(rng.binomial(n, 1 - p, reps) / n - p)


def mean_deviations__fair_coins(n, p, reps, rng):
    """Your coins are fair, whatever p is."""
    return np.abs(rng.binomial(n, 0.5, reps) / n - p)


def gaussian_maxima__absolute_values(M, reps, rng):
    """You take the largest absolute value. The maximum keeps its sign, and can be negative."""
    return np.abs(rng.standard_normal((reps, M))).max(axis=1)


def gaussian_maxima__starts_from_zero(M, reps, rng):
    """Your maximum is never below 0. What if all M draws are negative?"""
    return np.maximum(model.gaussian_maxima(M, reps, rng), 0.0)


def gaussian_maxima__uniform_draws(M, reps, rng):
    """Your values all lie between 0 and 1, as uniform draws do. These should be Gaussian."""
    return rng.random((reps, M)).max(axis=1)


def gaussian_maxima__fixed_seed(M, reps, rng):
    """Every call repeats the same experiments. Draw from rng, and do not seed a generator."""
    return model.gaussian_maxima(M, reps, np.random.default_rng(0))


def gaussian_maxima__global_generator(M, reps, rng):
    """Your random numbers do not come from rng, so nobody can reproduce your result."""
    return model.gaussian_maxima(M, reps, np.random)


def gaussian_maxima__largest_in_size(M, reps, rng):
    """You keep the draw that is furthest from 0, even if it is negative. Keep the largest."""
    draws = rng.standard_normal((reps, M))
    return draws[np.arange(reps), np.abs(draws).argmax(axis=1)]


def gaussian_maxima__count_as_mean(M, reps, rng):
    """Your values are Gaussians with the mean M. That number should say how many are drawn."""
    return rng.normal(M, size=reps)


def gaussian_maxima__one_draw_too_many(M, reps, rng):
    """Your values are the largest of $M + 1$ Gaussians. Count the draws of one experiment."""
    return model.gaussian_maxima(M + 1, reps, rng)

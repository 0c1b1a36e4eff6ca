"""Wrong answers that students give. Each docstring is what the student reads."""

import martingales as model
import numpy as np


def azuma_tail__one_sided(t, lower, upper):
    """Your bound covers one direction only, but the sum can stray up or down."""
    return model.azuma_tail(t, lower, upper) / 2


def azuma_tail__square_of_sum(t, lower, upper):
    """You square the total length. Fluctuations add up like variances, one step at a time."""
    return 2 * np.exp(-2 * t**2 / np.sum(upper - lower) ** 2)


def azuma_tail__symmetric_intervals(t, lower, upper):
    """You treat each interval as symmetric about 0. A lopsided one is shorter than that."""
    return 2 * np.exp(-(t**2) / (2 * np.sum(np.maximum(-lower, upper) ** 2)))


def azuma_tail__mean(t, lower, upper):
    """This is the bound for the mean of the steps. Here t is a threshold for their sum."""
    return model.azuma_tail(len(lower) * t, lower, upper)


def azuma_tail__lengths_not_squared(t, lower, upper):
    """You add up the lengths themselves. The bound has their squares."""
    return 2 * np.exp(-2 * t**2 / np.sum(upper - lower))


def sub_exponential_tail__always_gaussian(n, t, nu, b):
    """You use the Gaussian tail for every t, but large deviations are likelier than that."""
    return 2 * np.exp(-n * t**2 / (2 * nu**2))


def sub_exponential_tail__cases_swapped(n, t, nu, b):
    """You take the smaller of the two bounds. Each holds only in its own range of t."""
    return 2 * np.exp(-n * t**2 / (2 * min(nu**2, b * t) if b * t else 2 * nu**2))


def sub_exponential_tail__wrong_threshold(n, t, nu, b):
    """You switch cases at the wrong t. The two bounds agree where they meet."""
    return 2 * np.exp(-n * t**2 / (2 * nu**2) if b * t <= nu else -n * t / (2 * b))


def sub_exponential_tail__nu_as_variance(n, t, nu, b):
    r"""You treat $\nu$ as a variance. It is on the scale of a standard deviation."""
    return model.sub_exponential_tail(n, t, nu**0.5, b)


def stopped_paths__clipped(paths, lower, upper):
    """You clip the paths, so they can move again. A path that has stopped stays where it is."""
    return np.clip(paths, lower, upper)


def stopped_paths__touching_goes_on(paths, lower, upper):
    """Your paths go on after landing exactly on a barrier. The interval is open."""
    return model.stopped_paths(paths, lower - 1e-9, upper + 1e-9)


def stopped_paths__frozen_at_barrier(paths, lower, upper):
    """You move an overshooting path back to the barrier, which makes the game unfair."""
    return np.clip(model.stopped_paths(paths, lower, upper), lower, upper)


def stopped_paths__never_leaves(paths, lower, upper):
    """A path that never leaves the interval is frozen at its start. When should it stop?"""
    first = ((paths <= lower) | (paths >= upper)).argmax(axis=1)
    times = np.minimum(np.arange(paths.shape[1]), first[:, None])
    return np.take_along_axis(paths, times, axis=1)


def stopped_paths__start_not_checked(paths, lower, upper):
    """A path that starts outside the interval goes on moving. The time 0 counts too."""
    return np.column_stack([paths[:, :1], model.stopped_paths(paths[:, 1:], lower, upper)])


def stopped_paths__moves_again(paths, lower, upper):
    """A path that has stopped moves again once the original comes back inside the interval."""
    stopped = np.array(paths, dtype=float)
    for i in range(1, stopped.shape[1]):
        is_inside = (lower < paths[:, i - 1]) & (paths[:, i - 1] < upper)
        stopped[:, i] = np.where(is_inside, paths[:, i], stopped[:, i - 1])
    return stopped


def stopped_paths__one_step_early(paths, lower, upper):
    """You freeze a path at its last value inside the interval. It keeps the one it lands on."""
    stays = np.cumprod((lower < paths) & (paths < upper), axis=1)
    times = np.maximum(stays.cumsum(axis=1) - 1, 0)
    return np.take_along_axis(paths, times, axis=1)


def walk_maxima__no_start(n, reps, rng):
    """Your maximum can be below the start, $S_0 = 0$. Which positions does it run over?"""
    return rng.choice([-1, 1], (reps, n)).cumsum(axis=1).max(axis=1)


def walk_maxima__one_step_short(n, reps, rng):
    """Your maxima are those of a walk of $n - 1$ steps. $S_0$ is a position, but not a step."""
    return model.walk_maxima(n - 1, reps, rng)


def walk_maxima__absolute(n, reps, rng):
    """You measure the furthest distance from 0 in either direction, not the highest point."""
    return np.abs(rng.choice([-1, 1], (reps, n)).cumsum(axis=1)).max(axis=1)


def walk_maxima__lazy_steps(n, reps, rng):
    """Your walk sometimes stands still. Check which values a step can take."""
    return rng.integers(-1, 2, (reps, n)).cumsum(axis=1).max(axis=1, initial=0)


def walk_maxima__global_generator(n, reps, rng):
    """Your walks are right, but their randomness does not come from the rng argument."""
    return np.random.choice([-1, 1], (reps, n)).cumsum(axis=1).max(axis=1, initial=0)


def walk_maxima__fixed_seed(n, reps, rng):
    """Every call gives the same walks. Do not seed a generator inside the function."""
    return model.walk_maxima(n, reps, np.random.default_rng(0))


def walk_maxima__one_step_too_many(n, reps, rng):
    """Your maxima are those of a walk of $n + 1$ steps. $S_0$ is a position, but not a step."""
    return model.walk_maxima(n + 1, reps, rng)


def walk_maxima__distance_at_the_end(n, reps, rng):
    """Your values have the law of $|S_n|$. That is close to the law of the maximum, but not it."""
    return np.abs(2 * rng.binomial(n, 0.5, reps) - n)


def walk_maxima__end_only(n, reps, rng):
    """You compare only the last position with the start. The highest point may come earlier."""
    return np.maximum(2 * rng.binomial(n, 0.5, reps) - n, 0)


def walk_maxima__steps_of_zero_or_one(n, reps, rng):
    """Your walk never goes down: its steps are 0 and 1."""
    return rng.binomial(n, 0.5, reps)


def walk_maxima__sums_across_walks(n, reps, rng):
    """You add up the steps across the walks, and not along each. Check the axis of your sum."""
    return rng.choice([-1, 1], (reps, n)).cumsum(axis=0).max(axis=1, initial=0)


def bounded_differences__neighbours_only(table):
    """You compare neighbouring values only. A variable may change to any other value."""
    return [np.abs(np.diff(table, axis=i)).max(initial=0) for i in range(table.ndim)]


def bounded_differences__whole_range(table):
    """This is the range of f when everything changes. Hold the other variables fixed."""
    return np.full(table.ndim, np.ptp(table))


def bounded_differences__average_change(table):
    """You average over the other variables. The constant must cover their worst setting."""
    return [np.ptp(table, axis=i).mean() for i in range(table.ndim)]


def bounded_differences__ends_only(table):
    """You compare only the first and last values of a variable. Any two may differ the most."""
    return [np.abs(table.take(-1, i) - table.take(0, i)).max() for i in range(table.ndim)]


def doob_martingale__uniform(table, p, path):
    """You average as if all values were equally likely. The hidden variables follow p."""
    return [table[tuple(path[:i])].mean() for i in range(len(path) + 1)]


def doob_martingale__no_start(table, p, path):
    """Your martingale is one value short. It starts before anything is revealed."""
    return model.doob_martingale(table, p, path)[1:]


def doob_martingale__axes_reversed(table, p, path):
    """You match the path to the axes from the wrong end. $Z_1$ indexes the first axis."""
    return model.doob_martingale(table.T, p, path)


def doob_martingale__averages_the_past(table, p, path):
    """You reveal the variables from the last to the first. Each step fixes the next from $Z_1$."""
    return model.doob_martingale(table.T, p, path[::-1])


def missing_mass__counts_symbols(p, sample):
    """You count the unseen symbols as if they were equally likely. A rare one weighs less."""
    return 1 - len(set(sample)) / len(p), model.missing_mass(p, sample)[1]


def missing_mass__share_of_distinct(p, sample):
    """Your estimate is a share of the distinct symbols. It should be a share of the draws."""
    counts = np.unique(sample, return_counts=True)[1]
    return model.missing_mass(p, sample)[0], np.mean(counts == 1)


def missing_mass__last_symbols_lost(p, sample):
    """You overlook the unseen symbols that are larger than every symbol in the sample."""
    counts = np.bincount(sample)
    return p[np.flatnonzero(counts == 0)].sum(), np.sum(counts == 1) / len(sample)


def missing_mass__count_not_share(p, sample):
    """Your estimate is the number of symbols seen once. It should be a share of the draws."""
    missing, estimate = model.missing_mass(p, sample)
    return missing, estimate * len(sample)


def missing_mass__share_of_symbols(p, sample):
    """Your estimate is divided by the number of symbols. It should be a share of the draws."""
    missing, estimate = model.missing_mass(p, sample)
    return missing, estimate * len(sample) / len(p)


def cdf_deviation__after_jumps_only(sample, cdf):
    """You look only at the top of each jump of $F_n$. The largest gap may come just before one."""
    return np.abs(np.arange(1, len(sample) + 1) / len(sample) - cdf(np.sort(sample))).max()


def cdf_deviation__unsorted(sample, cdf):
    """You take a point's place in the sample for its rank. The sample is not in order."""
    levels, steps = cdf(sample), np.arange(len(sample) + 1) / len(sample)
    return max(np.max(levels - steps[:-1]), np.max(steps[1:] - levels))


def cdf_deviation__before_jumps_only(sample, cdf):
    """You look only at the foot of each jump of $F_n$.

    At a sample point, $F_n$ counts that point.
    """
    return np.abs(np.arange(len(sample)) / len(sample) - cdf(np.sort(sample))).max()


def cdf_deviation__levels_too_high(sample, cdf):
    """Your levels of $F_n$ are all $1/n$ too high. Check whether you count from 0 or from 1."""
    return model.cdf_deviation(sample, lambda x: cdf(x) - 1 / len(sample))


def cdf_deviation__repeats_dropped(sample, cdf):
    """You count a repeated value only once. $F_n$ jumps by $1/n$ for each time that it occurs."""
    return model.cdf_deviation(np.unique(sample), cdf)


def mean_norms__mean_of_norms(draw, n, reps):
    """You average the norms, so opposite vectors never cancel. Mind the order of the steps."""
    return np.linalg.norm(draw(reps * n), axis=1).reshape(reps, n).mean(axis=1)


def mean_norms__squared(draw, n, reps):
    """Your values shrink like $1/n$: they are squared norms."""
    return model.mean_norms(draw, n, reps) ** 2


def mean_norms__sum(draw, n, reps):
    """Your values grow with n: they are norms of the sum, not of the mean."""
    return n * model.mean_norms(draw, n, reps)


def mean_norms__own_vectors(draw, n, reps):
    """Your values are those of standard Gaussian vectors. Take every vector from `draw`."""
    d, rng = draw(1).shape[1], np.random.default_rng()
    return model.mean_norms(lambda m: rng.standard_normal((m, d)), n, reps)


def mean_norms__one_sample(draw, n, reps):
    """All your replicates share one sample. Each needs fresh vectors."""
    return np.full(reps, np.linalg.norm(draw(n).mean(axis=0)))


def mean_norms__mean_of_coordinates(draw, n, reps):
    """You average the coordinates of each vector, and not the $n$ vectors. Check the axis."""
    return np.linalg.norm(draw(reps * n).reshape(reps, n, -1).mean(axis=2), axis=1)


def mean_norms__centred(draw, n, reps):
    """You subtract the mean of all the vectors. Use them as they come."""
    vectors = draw(reps * n)
    return model.mean_norms(lambda m: vectors - vectors.mean(axis=0), n, reps)


def mean_norms__sum_of_sizes(draw, n, reps):
    """You add up the sizes of the mean's coordinates. The norm here is Euclidean."""
    return np.abs(draw(reps * n).reshape(reps, n, -1).mean(axis=1)).sum(axis=1)


def mean_norms__mean_of_squares(draw, n, reps):
    r"""You average the squared coordinates, so your norms are too small by $\sqrt d$."""
    return np.sqrt(np.mean(draw(reps * n).reshape(reps, n, -1).mean(axis=1) ** 2, axis=1))

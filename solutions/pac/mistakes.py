"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import math

import numpy as np
import pac as model


def finite_erm__largest_loss(losses):
    """You pick the hypothesis with the largest mean. These are losses, not accuracies."""
    return losses.mean(axis=1).argmax()


def finite_erm__wrong_axis(losses):
    """You find the easiest example. A hypothesis is a row, so check the axis of your mean."""
    return losses.mean(axis=0).argmin()


def finite_erm__least_value(losses):
    """You return the least empirical risk itself, not the index of the row that has it."""
    return losses.mean(axis=1).min()


def finite_erm__best_single_loss(losses):
    """You pick the row that holds the smallest single loss. Every example counts."""
    return losses.min(axis=1).argmin()


def finite_erm__absolute_losses(losses):
    """You pick the mean that is closest to 0. A negative loss is better still."""
    return np.abs(losses.mean(axis=1)).argmin()


def oracle_bound__uniform_deviation(n, M, delta):
    """That bounds the gap between one risk and its estimate. How often does the proof pay it?"""
    return math.sqrt(math.log(2 * M / delta) / (2 * n))


def oracle_bound__one_sided(n, M, delta):
    """Your union bound covers one tail of each hypothesis. The theorem covers both."""
    return math.sqrt(2 * math.log(M / delta) / n)


def oracle_bound__base_ten(n, M, delta):
    """Your logarithm is to base 10. It has to undo an exponential."""
    return math.sqrt(2 * math.log10(2 * M / delta) / n)


def oracle_bound__delta_outside_logarithm(n, M, delta):
    r"""You divide the logarithm by $\delta$. Check which brackets $\delta$ stands in."""
    return math.sqrt(2 * math.log(2 * M) / delta / n)


def sample_complexity__rounds_down(epsilon, M, delta):
    r"""Your n is just too small: at that n, the bound is still above $\varepsilon$."""
    return int(2 * math.log(2 * M / delta) / epsilon**2)


def sample_complexity__not_squared(epsilon, M, delta):
    r"""Your n grows like $1/\varepsilon$. The bound has a square root to undo."""
    return math.ceil(2 * math.log(2 * M / delta) / epsilon)


def sample_complexity__uniform_deviation(epsilon, M, delta):
    r"""Your n estimates every risk to within $\varepsilon$.

    The excess risk can be larger than that.
    """
    return model.sample_complexity(2 * epsilon, M, delta)


def sample_complexity__rounds_to_nearest(epsilon, M, delta):
    r"""You round to the nearest integer, so the bound at your n can still exceed $\varepsilon$."""
    return round(2 * math.log(2 * M / delta) / epsilon**2)


def sample_complexity__one_sided(epsilon, M, delta):
    """Your union bound covers one tail of each hypothesis. The oracle bound covers both."""
    return model.sample_complexity(epsilon, M, 2 * delta)


def _interval(predictions, labels, t):
    seen = np.mean(predictions != labels, axis=1).min()
    return seen - t, seen + t


def filter_interval__no_union_bound(predictions, labels, delta):
    """Your interval suits a filter fixed in advance. The best of M looks better than it is."""
    t = math.sqrt(math.log(2 / delta) / (2 * len(labels)))
    return np.clip(_interval(predictions, labels, t), 0, 1)


def filter_interval__oracle_bound(predictions, labels, delta):
    """Your interval is too wide: you use the bound on the excess risk, which spans two gaps."""
    t = model.oracle_bound(len(labels), len(predictions), delta)
    return np.clip(_interval(predictions, labels, t), 0, 1)


def filter_interval__not_clipped(predictions, labels, delta):
    """Your interval can reach outside $[0, 1]$, where no error rate lies."""
    t = model.oracle_bound(len(labels), len(predictions), delta) / 2
    return _interval(predictions, labels, t)


def filter_interval__shifted_at_zero(predictions, labels, delta):
    """Where you cut the lower end at 0, your upper end moves up with it."""
    t = model.oracle_bound(len(labels), len(predictions), delta) / 2
    low, _ = model.filter_interval(predictions, labels, delta)
    return low, min(low + 2 * t, 1)


def filter_interval__mean_of_filters(predictions, labels, delta):
    """Your interval is centred on the mean error of all the filters. You buy only the best."""
    t = model.oracle_bound(len(labels), len(predictions), delta) / 2
    return np.clip(np.mean(predictions != labels) + np.array([-t, t]), 0, 1)


def filter_interval__signed_errors(predictions, labels, delta):
    """You average differences with their signs, so the two kinds of error cancel."""
    t = model.oracle_bound(len(labels), len(predictions), delta) / 2
    seen = np.abs(np.mean(predictions - labels, axis=1)).min()
    return max(seen - t, 0), min(seen + t, 1)


def markov_bound__confidence_for_delta(n, M, delta):
    r"""You mix up $\delta$ and $1 - \delta$. Markov's inequality bounds the chance of failure."""
    return model.markov_bound(n, M, 1 - delta)


def markov_bound__times_delta(n, M, delta):
    r"""Your bound shrinks with $\delta$, but more confidence must cost a larger $\varepsilon$."""
    return math.sqrt(2 * math.log(2 * M) / n) * delta


def markov_bound__delta_under_the_root(n, M, delta):
    r"""Your $\delta$ is under the square root. Markov's inequality uses the whole expectation."""
    return model.markov_bound(n, M, math.sqrt(delta))


def integrated_tail__no_minimum(C, a, power):
    """You integrate the bound even where it exceeds 1, which no probability does."""
    return C * math.gamma(1 + 1 / power) / a ** (1 / power)


def integrated_tail__flat_part_only(C, a, power):
    """You stop where the bound drops below 1. There is area beyond that point too."""
    return (math.log(C) / a) ** (1 / power)


def integrated_tail__curved_part_only(C, a, power):
    """You start where the bound drops below 1. There is area before that point too."""
    return model.integrated_tail(C, a, power) - (math.log(C) / a) ** (1 / power)


def integrated_tail__variable_not_scaled(C, a, power):
    """For the power 2, your curved part lacks the factor that the change of variable brings."""
    flat = (math.log(C) / a) ** (1 / power)
    return flat + (model.integrated_tail(C, a, power) - flat) * (math.sqrt(a) if power == 2 else 1)


def integrated_tail__stops_at_one(C, a, power):
    """You integrate only up to $t = 1$. This $Z$ may be larger than that."""
    if math.log(C) >= a:
        return 1.0
    if power == 1:
        return model.integrated_tail(C, a, power) - C * math.exp(-a) / a
    beyond = C * math.sqrt(math.pi / a) / 2 * math.erfc(math.sqrt(a))
    return model.integrated_tail(C, a, power) - beyond


def fast_bound__no_noiseless_case(n, M, delta, margin):
    """Your bound is true at margin 1, but the theorem's second line gives a better one."""
    return 2 * math.log(M / delta) / (n * margin)


def fast_bound__two_sided(n, M, delta, margin):
    """Your union bound counts two events for each hypothesis. Only one can mislead ERM here."""
    return model.fast_bound(n, 2 * M, delta, margin)


def fast_bound__times_margin(n, M, delta, margin):
    """Your bound improves as the margin shrinks, but a smaller margin means more noise."""
    return model.fast_bound(n, M, delta, margin) * margin**2


def fast_bound__capped_by_agnostic(n, M, delta, margin):
    """You return the agnostic bound where it is smaller. The exercise asks for this one always."""
    return min(model.fast_bound(n, M, delta, margin), model.oracle_bound(n, M, delta))


def _lost(n, margins, tie):
    """The chance that the vote goes wrong, if a tie does so with probability `tie`."""
    p = (1 + margins) / 2
    return sum(
        float(math.comb(n, k)) * p**k * (1 - p) ** (n - k) * (tie if 2 * k == n else 1)
        for k in range(n // 2 + 1)
    )


def worst_case_excess__ties_lost(n, margins):
    """You count every tied vote as a failure, but the coin toss sometimes rescues ERM."""
    return np.max(margins * _lost(n, margins, 1))


def worst_case_excess__ties_won(n, margins):
    """You leave out tied votes, on which ERM can be wrong too."""
    return np.max(margins * _lost(n, margins, 0))


def worst_case_excess__chance_of_error(n, margins):
    """You return the chance of the wrong choice. How much does that choice cost?"""
    return np.max(_lost(n, margins, 0.5))


def _chance(n, margins, ones):
    p = (1 + margins) / 2
    return float(math.comb(n, ones)) * p**ones * (1 - p) ** (n - ones)


def worst_case_excess__ties_at_odd_n(n, margins):
    """For an odd n you treat the closest loss as a tie, but no tie can happen there."""
    return np.max(margins * (_lost(n, margins, 1) - _chance(n, margins, n // 2) / 2))


def worst_case_excess__ties_counted_again(n, margins):
    """You add half the chance of a tie to a sum that already holds all of it."""
    return np.max(margins * _lost(n, margins, 1.5))


def worst_case_excess__likeliest_error(n, margins):
    """You pick the margin at which an error is likeliest. There it also costs the least."""
    return model.worst_case_excess(n, margins.min(keepdims=True))


def _votes(counts, truth, margin, rng):
    """Which cells a majority vote gets wrong."""
    ones = rng.binomial(counts, np.where(truth, 1 + margin, 1 - margin) / 2)
    return (2 * ones > counts) != truth


def _counts(n, cells, mass, reps, rng):
    return rng.multinomial(n, [mass] * cells + [1 - cells * mass], size=reps)[:, :-1]


def erm_excess_risks__margin_not_charged(n, cells, margin, mass, reps, rng):
    """You charge a wrong cell its whole mass, but even the true label makes errors there."""
    return model.erm_excess_risks(n, cells, margin, mass, reps, rng) / margin


def erm_excess_risks__equal_counts(n, cells, margin, mass, reps, rng):
    """You give each cell its expected number of examples. Independent inputs fall unevenly."""
    counts = np.full((reps, cells), int(n * mass))
    truth = rng.integers(2, size=(reps, cells))
    return mass * margin * _votes(counts, truth, margin, rng).sum(axis=1)


def erm_excess_risks__independent_counts(n, cells, margin, mass, reps, rng):
    """You draw each cell's count on its own, but the cells share the same n inputs."""
    counts = rng.binomial(n, mass, (reps, cells))
    truth = rng.integers(2, size=(reps, cells))
    return mass * margin * _votes(counts, truth, margin, rng).sum(axis=1)


def erm_excess_risks__nothing_outside(n, cells, margin, mass, reps, rng):
    """All your inputs land in the cells. Unless their masses sum to 1, some must miss."""
    return model.erm_excess_risks(n, cells, margin, 1 / cells, reps, rng) * cells * mass


def erm_excess_risks__ties_always_lost(n, cells, margin, mass, reps, rng):
    """Tied and empty cells always count against you. Half of them should come out right."""
    counts = _counts(n, cells, mass, reps, rng)
    return mass * margin * _votes(counts, 1, margin, rng).sum(axis=1)


def erm_excess_risks__fixed_seed(n, cells, margin, mass, reps, rng):
    """Every call runs the same experiment. Use the generator that you are given, unseeded."""
    return model.erm_excess_risks(n, cells, margin, mass, reps, np.random.default_rng(0))


def erm_excess_risks__own_generator(n, cells, margin, mass, reps, rng):
    """Your random numbers do not come from `rng`, so nobody can repeat your experiment."""
    return model.erm_excess_risks(n, cells, margin, mass, reps, np.random.default_rng())


def erm_excess_risks__ties_always_won(n, cells, margin, mass, reps, rng):
    """Tied and empty cells never count against you. Half of them should come out wrong."""
    counts = _counts(n, cells, mass, reps, rng)
    return mass * margin * _votes(counts, 0, margin, rng).sum(axis=1)


def erm_excess_risks__ties_half_charged(n, cells, margin, mass, reps, rng):
    """You charge a tied or empty cell half its cost. It gets a label, and costs all or nothing."""
    counts = _counts(n, cells, mass, reps, rng)
    lead = 2 * rng.binomial(counts, (1 + margin) / 2) - counts
    return mass * margin * np.sum(1 - np.sign(lead), axis=1) / 2


def erm_excess_risks__margin_as_probability(n, cells, margin, mass, reps, rng):
    r"""Your labels are right with probability $\gamma$, which is too seldom. Read step 2 again."""
    counts = _counts(n, cells, mass, reps, rng)
    truth = rng.integers(2, size=(reps, cells))
    return mass * margin * _votes(counts, truth, 2 * margin - 1, rng).sum(axis=1)


def erm_excess_risks__one_vote_a_cell(n, cells, margin, mass, reps, rng):
    """Only one label counts in each cell. `+=` with repeated indices adds just once."""
    counts = np.minimum(_counts(n, cells, mass, reps, rng), 1)
    truth = rng.integers(2, size=(reps, cells))
    return mass * margin * _votes(counts, truth, margin, rng).sum(axis=1)

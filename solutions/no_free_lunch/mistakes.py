"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import itertools
import math

import no_free_lunch as model
import numpy as np


def _labellings(k):
    return np.array(list(itertools.product([0, 1], repeat=k)))


def _wrong(learner, labelling, sample):
    x = np.array(sample)
    return learner(x, labelling[x], np.arange(len(labelling))) != labelling


def hard_distribution__conditional(labelling):
    """Your rows are the law of Y given X. A joint table also says how likely each X is."""
    return np.eye(2)[labelling]


def hard_distribution__columns_swapped(labelling):
    """Your columns are in the wrong order: column y belongs to the label y."""
    return np.column_stack([labelling, 1 - labelling]) / len(labelling)


def hard_distribution__independent(labelling):
    """Your table makes the label independent of the point. Each point has just one label."""
    return np.outer(np.ones(len(labelling)), model.hard_distribution(labelling).mean(axis=0))


def memoriser__ignores_default(x_train, y_train, x_test, default=0):
    """You say 0 at every unseen point, whatever `default` is."""
    return model.memoriser(x_train, y_train, x_test)


def memoriser__zero_means_unseen(x_train, y_train, x_test, default=0):
    """You treat a remembered label of 0 as if the point had never been seen."""
    seen = dict(zip(x_train, y_train, strict=True))
    return [seen.get(x) or default for x in x_test]


def memoriser__last_point_only(x_train, y_train, x_test, default=0):
    """You remember only the last training point. A later miss must not undo an earlier match."""
    return model.memoriser(x_train[-1:], y_train[-1:], x_test, default)


def nfl_lower_bound__no_half(k, n):
    """That is the chance that the test point is unseen. Is the learner always wrong there?"""
    return (1 - 1 / k) ** n


def nfl_lower_bound__exponential(k, n):
    """You use the approximation for large k. It lies above the exact value, so it is no bound."""
    return math.exp(-n / k) / 2


def nfl_lower_bound__without_replacement(k, n):
    """You assume that n draws show n different points, but a point can be drawn twice."""
    return max(1 - n / k, 0) / 2


def nfl_lower_bound__half_inside(k, n):
    """Your factor 1/2 is raised to the power n. Only one label has to be guessed."""
    return ((1 - 1 / k) / 2) ** n


def nfl_lower_bound__roles_swapped(k, n):
    """You have swapped k, the number of points, with n, the number of draws."""
    return (1 - 1 / max(n, 1)) ** k / 2


def points_needed__rounds_down(n, epsilon):
    """Your k is just too small: put it back into the inequality."""
    return model.points_needed(n, epsilon) - 1


def points_needed__gap_not_doubled(n, epsilon):
    r"""Your k is too large, by a factor near 2 where $\varepsilon$ is small.

    What happens to $\varepsilon$ when you clear the factor 1/2?
    """
    return model.points_needed(n, epsilon / 2)


def points_needed__linearised(n, epsilon):
    """You replace the power by $1 - n/k$. That gives a k that is enough, but not the smallest."""
    return math.ceil(n / (2 * epsilon))


def points_needed__exponential(n, epsilon):
    """You replace the power by an exponential, which can give a k that is too small."""
    return math.ceil(-n / math.log(1 - 2 * epsilon))


def expected_risk__unordered_samples(learner, labelling, n):
    """You list each sample in one order only, but some can be drawn in more ways than others."""
    samples = itertools.combinations_with_replacement(range(len(labelling)), n)
    return np.mean([_wrong(learner, labelling, x) for x in samples])


def expected_risk__no_repeats(learner, labelling, n):
    """You leave out the samples in which a point is drawn more than once."""
    samples = list(itertools.permutations(range(len(labelling)), n))
    return sum(_wrong(learner, labelling, x).mean() for x in samples) / max(len(samples), 1)


def expected_risk__training_error(learner, labelling, n):
    """You test the learner on its own sample. The risk is over all k points."""
    samples = itertools.product(range(len(labelling)), repeat=n)
    return np.mean([_wrong(learner, labelling, x)[list(x)] for x in samples])


def expected_risk__unseen_points_only(learner, labelling, n):
    """You count errors only outside the sample. A learner may get its training points wrong."""
    samples = itertools.product(range(len(labelling)), repeat=n)
    errors = [np.delete(_wrong(learner, labelling, x), x).sum() for x in samples]
    return np.mean(errors) / len(labelling)


def worst_labelling__easiest(score, k):
    """You find the labelling on which the learner does best. The score is a risk."""
    return min(_labellings(k), key=score)


def worst_labelling__returns_score(score, k):
    """You return the largest score, not the labelling that has it."""
    return max(map(score, _labellings(k)))


def worst_labelling__stops_early(score, k):
    """Your search stops just short of the end. How many labellings do k points have?"""
    return max(_labellings(k)[:-1], key=score)


def error_counts__too_short(learner, x_train, k):
    """Your array stops at the most errors that occur. It needs an entry for each of 0 to k."""
    return np.trim_zeros(model.error_counts(learner, x_train, k), "b")


def error_counts__counts_correct(learner, x_train, k):
    """You count the points that the learner gets right, not its errors."""
    return model.error_counts(learner, x_train, k)[::-1]


def error_counts__assumes_memory(learner, x_train, k):
    """You assume that the learner is right on its training points. Some learners are not."""
    seen = len(set(x_train))
    return [2**seen * math.comb(k - seen, j) for j in range(k + 1)]


def error_counts__each_once(learner, x_train, k):
    """You count each number of errors at most once. `+=` with a list of indices does that."""
    return np.minimum(model.error_counts(learner, x_train, k), 1)


def error_counts__drops_repeats(learner, x_train, k):
    """You sort the training points and drop their repeats. Pass them as they are."""
    return model.error_counts(learner, np.unique(x_train), k)


def simulated_risks__one_labelling(learner, k, n, reps, rng):
    """Your labellings vary too little. Each repetition needs its own, drawn from all $2^k$."""
    labelling = rng.integers(2, size=k)
    return [_wrong(learner, labelling, x).mean() for x in rng.integers(k, size=(reps, n))]


def simulated_risks__one_sample(learner, k, n, reps, rng):
    """All your repetitions share the same training points. Each needs a sample of its own."""
    sample = rng.integers(k, size=n)
    return [_wrong(learner, r, sample).mean() for r in rng.integers(2, size=(reps, k))]


def simulated_risks__without_replacement(learner, k, n, reps, rng):
    """Your samples never repeat a point, but independent draws can."""
    labellings = rng.integers(2, size=(reps, k))
    return [_wrong(learner, r, rng.permutation(k)[:n]).mean() for r in labellings]


def simulated_risks__sorted_sample(learner, k, n, reps, rng):
    """You put the sample in order. A learner may depend on the order in which it was drawn."""
    samples = np.sort(rng.integers(k, size=(reps, n)))
    return [_wrong(learner, rng.integers(2, size=k), x).mean() for x in samples]


def simulated_risks__returns_the_bound(learner, k, n, reps, rng):
    """You return the expected risk. Each repetition has a risk of its own, which varies."""
    return np.full(reps, model.nfl_lower_bound(k, n))


def simulated_risks__ignores_learner(learner, k, n, reps, rng):
    """Your risks are those of a memoriser, whatever the learner. Train the one you are given."""
    unseen = [k - len(set(sample)) for sample in rng.integers(k, size=(reps, n))]
    return rng.binomial(unseen, 0.5) / k


def simulated_risks__fixed_seed(learner, k, n, reps, rng):
    """Every call runs the same experiment. Use the generator that you are given, unseeded."""
    return model.simulated_risks(learner, k, n, reps, np.random.default_rng(0))


def simulated_risks__own_generator(learner, k, n, reps, rng):
    """Your random numbers do not come from `rng`, so nobody can repeat your experiment."""
    return model.simulated_risks(learner, k, n, reps, np.random.default_rng())


def _problems(k, n, reps, rng):
    return zip(rng.integers(2, size=(reps, k)), rng.integers(k, size=(reps, n)), strict=True)


def simulated_risks__fresh_labels(learner, k, n, reps, rng):
    """Your training labels have nothing to do with the labelling on which you test."""
    problems = _problems(k, n, reps, rng)
    return [np.mean(learner(x, rng.integers(2, size=n), np.arange(k)) != r) for r, x in problems]


def simulated_risks__random_test_points(learner, k, n, reps, rng):
    """You estimate each risk on random test points. The exact risk uses each point once."""
    return [rng.choice(_wrong(learner, r, x), k).mean() for r, x in _problems(k, n, reps, rng)]


def simulated_risks__unseen_points_only(learner, k, n, reps, rng):
    """You average the errors over the unseen points alone. The risk is over all k points."""
    errors = [np.delete(_wrong(learner, r, x), x) for r, x in _problems(k, n, reps, rng)]
    return [each.sum() / max(len(each), 1) for each in errors]


def simulated_risks__last_point_never_drawn(learner, k, n, reps, rng):
    """Your samples never hold the last point. `rng.integers` leaves out its upper end."""
    samples = rng.integers(k - 1, size=(reps, n))
    return [_wrong(learner, rng.integers(2, size=k), x).mean() for x in samples]


def slow_rate_risk__unweighted(p, n):
    """You average over the points as if they were equally likely at test time."""
    return np.mean((1 - p) ** n) / 2


def slow_rate_risk__no_half(p, n):
    """That is the chance that the test point is unseen. A guess there is sometimes right."""
    return np.sum(p * (1 - p) ** n)


def slow_rate_risk__power_outside(p, n):
    """You average over X and then take the power. The n misses are independent only given X."""
    return np.sum(p * (1 - p)) ** n / 2

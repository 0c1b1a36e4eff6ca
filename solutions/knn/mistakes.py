"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import math
from collections import Counter

import knn as model
import numpy as np


def _distances(X_train, X_test, norm=2):
    return np.linalg.norm(X_test[:, None] - X_train, norm, axis=2)


def _ranked(X_train, y_train, X_test, norm=2):
    return y_train[np.argsort(_distances(X_train, X_test, norm), axis=1)]


def _vote(rows):
    return np.array([np.bincount(row).argmax() for row in rows])


def knn_regress__one_too_many(X_train, y_train, X_test, k):
    """You average $k + 1$ outputs. Check where your slice or loop stops."""
    return model.knn_regress(X_train, y_train, X_test, k + 1)


def knn_regress__skips_nearest(X_train, y_train, X_test, k):
    """You leave out the nearest training point. It counts, even at distance 0."""
    ranked = _ranked(X_train, y_train, X_test)
    return ranked[:, 1 : k + 1].mean(axis=1)


def knn_regress__manhattan(X_train, y_train, X_test, k):
    """You add up absolute differences. That is the Euclidean distance only when $d = 1$."""
    return _ranked(X_train, y_train, X_test, 1)[:, :k].mean(axis=1)


def _expanded_distances(X_train, X_test):
    squares = (X_test**2).sum(axis=1)[:, None] + (X_train**2).sum(axis=1)
    return np.sqrt(squares - 2 * X_test @ X_train.T)


def knn_regress__negative_square(X_train, y_train, X_test, k):
    """You lose neighbours at distance 0. Rounding can make a square negative, and its root NaN."""
    return y_train[np.argsort(_expanded_distances(X_train, X_test))[:, :k]].mean(axis=1)


def knn_regress__farthest(X_train, y_train, X_test, k):
    """You use the k farthest points. Check the direction of your sort."""
    return _ranked(X_train, y_train, X_test)[:, -k:].mean(axis=1)


def knn_regress__median(X_train, y_train, X_test, k):
    """You take the neighbours' median, which suits the absolute loss, not the square loss."""
    return np.median(_ranked(X_train, y_train, X_test)[:, :k], axis=1)


def knn_regress__integer_result(X_train, y_train, X_test, k):
    """With integer outputs your predictions lose their fractions. Check your result's dtype."""
    return model.knn_regress(X_train, y_train, X_test, k).astype(y_train.dtype)


def knn_regress__square_of_sum(X_train, y_train, X_test, k):
    """You add up the differences before squaring, so they can cancel when $d > 1$."""
    sums = (X.sum(axis=1, keepdims=True) for X in (X_train, X_test))
    return model.knn_regress(next(sums), y_train, next(sums), k)


def knn_regress__first_of_each_tie(X_train, y_train, X_test, k):
    """Among points at the same distance, you take the first one again and again."""
    rows = _distances(X_train, X_test).tolist()
    return [np.mean([y_train[row.index(each)] for each in sorted(row)[:k]]) for row in rows]


def knn_classify__rounded_mean(X_train, y_train, X_test, k):
    """You average the labels. They are names: votes for 0 and for 2 are not votes for 1."""
    return np.rint(model.knn_regress(X_train, y_train, X_test, k)).astype(int)


def knn_classify__two_classes(X_train, y_train, X_test, k):
    """You only ever predict 0 or 1. There may be any number of classes."""
    return (model.knn_regress(X_train, y_train, X_test, k) > 0.5).astype(int)


def knn_classify__position_for_label(X_train, y_train, X_test, k):
    """You return the winner's position in a list of classes. It need not equal the label."""
    return np.searchsorted(np.unique(y_train), model.knn_classify(X_train, y_train, X_test, k))


def knn_classify__one_too_many(X_train, y_train, X_test, k):
    """You let $k + 1$ neighbours vote. Check where your slice or loop stops."""
    return model.knn_classify(X_train, y_train, X_test, k + 1)


def knn_classify__one_too_many_nearest_wins(X_train, y_train, X_test, k):
    """You let $k + 1$ neighbours vote. Check where your slice or loop stops."""
    # One more vote can only make a tie, so each usual rule for ties needs a mistake of its own.
    rows = _ranked(X_train, y_train, X_test)[:, : k + 1]
    return [Counter(row).most_common(1)[0][0] for row in rows]


def knn_classify__negative_square(X_train, y_train, X_test, k):
    """You lose neighbours at distance 0. Rounding can make a square negative, and its root NaN."""
    return _vote(y_train[np.argsort(_expanded_distances(X_train, X_test))[:, :k]])


def knn_classify__manhattan(X_train, y_train, X_test, k):
    """You add up absolute differences. That is the Euclidean distance only when $d = 1$."""
    return _vote(_ranked(X_train, y_train, X_test, 1)[:, :k])


def knn_classify__ignores_k(X_train, y_train, X_test, k):
    """You always return the nearest point's label. All k neighbours have a vote."""
    return model.knn_classify(X_train, y_train, X_test, 1)


def knn_classify__median(X_train, y_train, X_test, k):
    """You take the median of the labels. That is a majority vote only for two classes."""
    return np.median(_ranked(X_train, y_train, X_test)[:, :k], axis=1).astype(int)


def knn_classify__position_among_neighbours(X_train, y_train, X_test, k):
    """You return the winner's position among the neighbours' distinct labels, not the label."""
    rows = _ranked(X_train, y_train, X_test)[:, :k]
    return [np.unique(row, return_counts=True)[1].argmax() for row in rows]


def _cell_means(train_cells, y_train, test_cells, empty):
    together = (test_cells[:, None] == train_cells).all(axis=2)
    return np.array([y_train[row].mean() if row.any() else empty for row in together])


def partition_regress__empty_is_zero(X_train, y_train, X_test, bins):
    """You predict 0 in an empty cell. Read again what the estimate is there."""
    train, test = (np.minimum(np.floor(X * bins), bins - 1) for X in (X_train, X_test))
    return _cell_means(train, y_train, test, 0.0)


def partition_regress__one_has_own_cell(X_train, y_train, X_test, bins):
    """A coordinate equal to 1 lands in a cell of its own. It belongs to the last interval."""
    return _cell_means(np.floor(X_train * bins), y_train, np.floor(X_test * bins), y_train.mean())


def partition_regress__first_axis_only(X_train, y_train, X_test, bins):
    """Your cells depend on the first coordinate alone. Every axis is cut."""
    return model.partition_regress(X_train[:, :1], y_train, X_test[:, :1], bins)


def _cells(X, bins):
    return np.minimum(np.floor(X * bins), bins - 1)


def partition_regress__any_axis(X_train, y_train, X_test, bins):
    """You average the points that share an interval on some axis. A cell needs all the axes."""
    together = (_cells(X_test, bins)[:, None] == _cells(X_train, bins)).any(axis=2)
    return [np.mean(y_train[row] if row.any() else y_train) for row in together]


def partition_regress__sum_of_indices(X_train, y_train, X_test, bins):
    """You name a cell by the sum of its indices, so different cells merge when $d > 1$."""
    train, test = (_cells(X, bins).sum(axis=1, keepdims=True) for X in (X_train, X_test))
    return _cell_means(train, y_train, test, y_train.mean())


def partition_regress__mean_of_cells(X_train, y_train, X_test, bins):
    """In an empty cell you average the other cells' means. Every training point counts equally."""
    train = _cells(X_train, bins)
    means = _cell_means(train, y_train, np.unique(train, axis=0), 0.0)
    return _cell_means(train, y_train, _cells(X_test, bins), means.mean())


def partition_regress__right_ends(X_train, y_train, X_test, bins):
    """A point on a boundary goes to the interval below it. Each interval holds its left end."""
    train, test = (np.maximum(np.ceil(X * bins), 1) for X in (X_train, X_test))
    return _cell_means(train, y_train, test, y_train.mean())


def nadaraya_watson__underflow(X_train, y_train, X_test, h):
    """Far from the data all your weights round to 0. Only their ratios matter: rescale them."""
    weights = np.exp(-(_distances(X_train, X_test) ** 2) / (2 * h**2))
    return weights @ y_train / weights.sum(axis=1)


def nadaraya_watson__padded_denominator(X_train, y_train, X_test, h):
    """A small number in the denominator hides 0 / 0, but the true ratio is not 0 there."""
    weights = np.exp(-(_distances(X_train, X_test) ** 2) / (2 * h**2))
    return weights @ y_train / (weights.sum(axis=1) + 1e-12)


def nadaraya_watson__missing_half(X_train, y_train, X_test, h):
    """Your kernel is too narrow by a constant factor. Check the denominator in the exponent."""
    return model.nadaraya_watson(X_train, y_train, X_test, h / math.sqrt(2))


def nadaraya_watson__bandwidth_not_squared(X_train, y_train, X_test, h):
    """You use h as a variance. It is a length, so it needs the same power as the distance."""
    return model.nadaraya_watson(X_train, y_train, X_test, math.sqrt(h))


def nadaraya_watson__shifts_before_squaring(X_train, y_train, X_test, h):
    """You subtract the least distance before you square, which changes the weights' ratios."""
    distances = _distances(X_train, X_test)
    weights = np.exp(-((distances - distances.min(axis=1, keepdims=True)) ** 2) / (2 * h**2))
    return weights @ y_train / weights.sum(axis=1)


def nadaraya_watson__distance_not_squared(X_train, y_train, X_test, h):
    """Your exponent holds the distance, where it should hold its square."""
    distances = _distances(X_train, X_test)
    weights = np.exp((distances.min(axis=1, keepdims=True) - distances) / (2 * h**2))
    return weights @ y_train / weights.sum(axis=1)


def error_curves__swapped(predict, X_train, y_train, X_test, y_test, ks):
    """Your two curves are in the wrong order."""
    return model.error_curves(predict, X_train, y_train, X_test, y_test, ks)[::-1]


def error_curves__sums(predict, X_train, y_train, X_test, y_test, ks):
    """You add up the squared errors, so sets of different sizes cannot be compared."""
    training, test = model.error_curves(predict, X_train, y_train, X_test, y_test, ks)
    return training * len(y_train), test * len(y_test)


def error_curves__root(predict, X_train, y_train, X_test, y_test, ks):
    """You take a square root. The risk for the square loss has none."""
    return np.sqrt(model.error_curves(predict, X_train, y_train, X_test, y_test, ks))


def error_curves__ignores_predict(predict, X_train, y_train, X_test, y_test, ks):
    """Your errors are those of k-NN, whatever the method. Call the `predict` that you are given."""
    return model.error_curves(model.knn_regress, X_train, y_train, X_test, y_test, ks)


def error_curves__sorted(predict, X_train, y_train, X_test, y_test, ks):
    """Your errors are in increasing order of k. Keep the order of `ks`."""
    return model.error_curves(predict, X_train, y_train, X_test, y_test, sorted(ks))


def error_curves__trains_on_test(predict, X_train, y_train, X_test, y_test, ks):
    """For the test error you train on the test set itself, so it is another training error."""
    training, _ = model.error_curves(predict, X_train, y_train, X_test, y_test, ks)
    return training, [np.mean((y_test - predict(X_test, y_test, X_test, k)) ** 2) for k in ks]


def choose_k__ignores_predict(predict, X, y, ks, folds):
    """Your scores are those of k-NN, whatever the method. Call the `predict` that you are given."""
    return model.choose_k(model.knn_regress, X, y, ks, folds)


def _fold_errors(predict, X, y, ks, parts):
    def error(k, held):
        guess = predict(np.delete(X, held, axis=0), np.delete(y, held), X[held], k)
        return np.mean((y[held] - guess) ** 2)

    return np.array([[error(k, held) for held in parts] for k in ks])


def choose_k__position_for_k(predict, X, y, ks, folds):
    """You return the position of the best k in the list, not that k."""
    _, scores = model.choose_k(predict, X, y, ks, folds)
    return np.argmin(scores), scores


def choose_k__leak(predict, X, y, ks, folds):
    """The held-out fold is still in your training set, so your scores are training errors."""
    return model.choose_k(lambda _X, _y, at, k: predict(X, y, at, k), X, y, ks, folds)


def choose_k__blocks(predict, X, y, ks, folds):
    """Your folds are blocks of consecutive rows. Here the rows are dealt out in turn."""
    parts = np.array_split(np.arange(len(y)), folds)
    scores = _fold_errors(predict, X, y, ks, parts).mean(axis=1)
    return ks[np.argmin(scores)], scores


def choose_k__pooled(predict, X, y, ks, folds):
    """You average over all the points at once. Here each fold counts equally, whatever its size."""
    parts = [np.arange(j, len(y), folds) for j in range(folds)]
    scores = _fold_errors(predict, X, y, ks, parts) @ [len(part) / len(y) for part in parts]
    return ks[np.argmin(scores)], scores


def choose_k__trains_on_the_fold(predict, X, y, ks, folds):
    """You train on one fold and test on all the others. It is the fold that is held out."""
    parts = [np.flatnonzero(np.arange(len(y)) % folds != j) for j in range(folds)]
    scores = _fold_errors(predict, X, y, ks, parts).mean(axis=1)
    return ks[np.argmin(scores)], scores


def limit_risk__bayes_risk(probabilities, eta, k):
    """This is the Bayes risk. A vote of k noisy labels sometimes picks the less likely class."""
    return probabilities @ np.minimum(eta, 1 - eta)


def limit_risk__ignores_k(probabilities, eta, k):
    """You return the limit for 1-NN whatever k is. A larger vote is more reliable."""
    return model.limit_risk(probabilities, eta, 1)


def limit_risk__equal_regions(probabilities, eta, k):
    """You treat the regions as equally likely. Each has its own probability."""
    return model.limit_risk(np.full(len(eta), 1 / len(eta)), eta, k)


def _says_one(eta, k, votes):
    """The chance of at least so many ones among k labels."""
    return sum(math.comb(k, j) * eta**j * (1 - eta) ** (k - j) for j in range(votes, k + 1))


def limit_risk__one_vote_short(probabilities, eta, k):
    """Your vote says 1 with one label fewer than a majority. Check where your sum starts."""
    says_one = _says_one(eta, k, k // 2)
    return probabilities @ (says_one * (1 - eta) + (1 - says_one) * eta)


def limit_risk__bare_majority_lost(probabilities, eta, k):
    """Your vote does not say 1 when the ones have a bare majority. Check where your sum starts."""
    says_one = _says_one(eta, k, k // 2 + 2)
    return probabilities @ (says_one * (1 - eta) + (1 - says_one) * eta)


def limit_risk__differs_from_bayes(probabilities, eta, k):
    """You return how often the vote differs from the Bayes classifier. But Y is random too."""
    return probabilities @ _says_one(np.minimum(eta, 1 - eta), k, k // 2 + 1)


def excess_risks__truncated_k(predict, target, sigma, n, d, m, reps, rng):
    """You round k down. It should be the nearest integer."""
    k = int(n ** (2 / (2 + d)))
    return model.excess_risks(
        lambda X, y, at, _: predict(X, y, at, k), target, sigma, n, d, m, reps, rng
    )


def excess_risks__noisy_test_outputs(predict, target, sigma, n, d, m, reps, rng):
    """You compare with noisy outputs, which measures the risk. The excess risk leaves that out."""

    def noisy(X, y, at, k):
        return rng.normal(predict(X, y, at, k), sigma)

    return model.excess_risks(noisy, target, sigma, n, d, m, reps, rng)


def excess_risks__variance_for_sigma(predict, target, sigma, n, d, m, reps, rng):
    """Your noise has the wrong size. numpy asks for a standard deviation, not a variance."""
    return model.excess_risks(predict, target, sigma**2, n, d, m, reps, rng)


def excess_risks__ignores_predict(predict, target, sigma, n, d, m, reps, rng):
    """Your risks do not come from the `predict` that you are given. Call it in each replicate."""
    return model.excess_risks(model.knn_regress, target, sigma, n, d, m, reps, rng)


def excess_risks__one_training_set(predict, target, sigma, n, d, m, reps, rng):
    """Your replicates share one training set, so they are not independent."""
    X = rng.random((n, d))
    y = rng.normal(target(X), sigma)
    return model.excess_risks(
        lambda _X, _y, at, k: predict(X, y, at, k), target, sigma, n, d, m, reps, rng
    )


def excess_risks__own_generator(predict, target, sigma, n, d, m, reps, rng):
    """Your random numbers do not come from rng, so nobody can repeat your experiment."""
    return model.excess_risks(predict, target, sigma, n, d, m, reps, np.random.default_rng())


def excess_risks__fixed_seed(predict, target, sigma, n, d, m, reps, rng):
    """You seed a generator of your own, so every call repeats the same experiment. Use rng."""
    return model.excess_risks(predict, target, sigma, n, d, m, reps, np.random.default_rng(0))


def _experiments(predict, target, n, d, m, reps, rng, noise):
    """Each replicate's errors at its test inputs, where `noise()` is added to the outputs."""
    k = round(n ** (2 / (2 + d)))
    inputs = ((rng.random((n, d)), rng.random((m, d))) for _ in range(reps))
    return np.array([predict(X, target(X) + noise(), at, k) - target(at) for X, at in inputs])


def excess_risks__square_of_mean(predict, target, sigma, n, d, m, reps, rng):
    """You average the errors before you square them, so that they cancel."""
    errors = _experiments(predict, target, n, d, m, reps, rng, lambda: rng.normal(0, sigma, n))
    return errors.mean(axis=1) ** 2


def excess_risks__one_noise_for_all(predict, target, sigma, n, d, m, reps, rng):
    """You add the same noise to all $n$ training outputs. Each output needs its own."""
    errors = _experiments(predict, target, n, d, m, reps, rng, lambda: rng.normal(0, sigma))
    return np.mean(errors**2, axis=1)


def excess_risks__uniform_noise(predict, target, sigma, n, d, m, reps, rng):
    r"""Your noise is uniform between 0 and $\sigma$. It should be Gaussian, with mean 0."""
    errors = _experiments(predict, target, n, d, m, reps, rng, lambda: sigma * rng.random(n))
    return np.mean(errors**2, axis=1)


def excess_risks__rounds_k_up(predict, target, sigma, n, d, m, reps, rng):
    """You round k up. It should be the nearest integer."""
    k = math.ceil(n ** (2 / (2 + d)))
    return model.excess_risks(
        lambda X, y, at, _: predict(X, y, at, k), target, sigma, n, d, m, reps, rng
    )


def _knn_on_the_line(x_train, y_train, x_test, k):
    """In one dimension the neighbours are k consecutive points, which is quick to compute."""
    order = np.argsort(x_train)
    x, sums = x_train[order], np.concatenate([[0], np.cumsum(y_train[order])])
    first = np.searchsorted((x[:-k] + x[k:]) / 2, x_test)
    return (sums[first + k] - sums[first]) / k


def my_learner__fixed_k(x_train, y_train, x_test):
    """Your error stops falling. A fixed number of neighbours never averages the noise away."""
    return _knn_on_the_line(x_train, y_train, x_test, 10)


def my_learner__nearest_point(x_train, y_train, x_test):
    """Your error is as large as the noise. One neighbour passes all of its noise on to you."""
    return _knn_on_the_line(x_train, y_train, x_test, 1)


def my_learner__root_n_neighbours(x_train, y_train, x_test):
    r"""With $\sqrt{n}$ neighbours the variance falls only like $n^{-1/2}$. Let k grow faster."""
    return _knn_on_the_line(x_train, y_train, x_test, math.isqrt(len(x_train)))


def my_learner__too_many_neighbours(x_train, y_train, x_test):
    """Your neighbourhoods shrink too slowly as n grows, so they smooth the finer zigzags away."""
    return _knn_on_the_line(x_train, y_train, x_test, round(len(x_train) ** 0.8))


def my_learner__fixed_share(x_train, y_train, x_test):
    """Your neighbours are a fixed share of the data, so they never close in on the test point."""
    return _knn_on_the_line(x_train, y_train, x_test, len(x_train) // 5)


def my_learner__fixed_bins(x_train, y_train, x_test):
    """Your cells never shrink, so the bias stays. Their number must grow with n."""
    cells, at = (x_train * 10).astype(int), (x_test * 10).astype(int)
    counts, sums = np.bincount(cells, minlength=10), np.bincount(cells, y_train, 10)
    return np.where(counts > 0, sums / np.maximum(counts, 1), y_train.mean())[at]


def my_learner__straight_line(x_train, y_train, x_test):
    """Your error stops falling. A model of fixed size cannot follow the target, whatever n is."""
    return np.polyval(np.polyfit(x_train, y_train, 1), x_test)

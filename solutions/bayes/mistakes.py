"""Wrong answers. Each docstring is what a student who makes that mistake reads."""

import bayes as model
import numpy as np


def _posterior(joint):
    return joint / joint.sum(axis=1, keepdims=True)


def empirical_risk__hamming_share(y, z, kind):
    """Your Hamming loss is the share of wrong labels. Here it is their number in one example."""
    return np.mean(y != z) if kind == "hamming" else model.empirical_risk(y, z, kind)


def empirical_risk__distance_between_labels(y, z, kind):
    """Your 0-1 loss grows with the distance between labels, but all errors cost the same."""
    return model.empirical_risk(y, z, "absolute" if kind == "zero_one" else kind)


def empirical_risk__total(y, z, kind):
    """You return the total loss, which grows with n. A risk is an average."""
    return model.empirical_risk(y, z, kind) * len(y)


def empirical_risk__hamming_whole_rows(y, z, kind):
    """Your Hamming loss charges a row 1 if any of its labels is wrong. Each wrong label counts."""
    return np.mean((y != z).any(axis=1)) if kind == "hamming" else model.empirical_risk(y, z, kind)


def empirical_risk__signs_only(y, z, kind):
    """Your 0-1 loss compares only the signs of the labels. They may be any integers."""
    if kind == "zero_one":
        return np.mean(np.sign(y) != np.sign(z))
    return model.empirical_risk(y, z, kind)


def conditional_risk__not_conditioned(joint, loss):
    """Your weights are joint probabilities. Given $X = x$, what should they add up to?"""
    return joint @ loss


def conditional_risk__conditioned_on_y(joint, loss):
    """Your weights are the law of X given Y. Check which axis you normalise."""
    return joint / joint.sum(axis=0) @ loss


def conditional_risk__integer_result(joint, loss):
    """With integer losses your risks lose their fractions. Check your result's dtype."""
    return model.conditional_risk(joint, loss).astype(loss.dtype)


def bayes_predictor__most_likely_class(joint, loss):
    """You pick the most likely class, which is best only if all errors cost the same."""
    return joint.argmax(axis=1)


def bayes_predictor__largest_risk(joint, loss):
    """You pick the action with the largest conditional risk. A loss is a cost, not a score."""
    return (joint @ loss).argmax(axis=1)


def bayes_predictor__transposed_loss(joint, loss):
    """You read the table of losses the wrong way round. Which index is the truth?"""
    return (joint @ loss.T).argmin(axis=1)


def bayes_predictor__wrong_axis(joint, loss):
    """You find the best input for each action. Check the axis along which you minimise."""
    return (joint @ loss).argmin(axis=0)


def bayes_predictor__least_value(joint, loss):
    """You return the least conditional risk itself, not the action that achieves it."""
    return (_posterior(joint) @ loss).min(axis=1)


def bayes_predictor__trusts_likeliest_output(joint, loss):
    """You pick the best action against the most likely output alone. The others cost too."""
    return loss[joint.argmax(axis=1)].argmin(axis=1)


def bayes_predictor__conditioned_on_y(joint, loss):
    """Your weights are the law of X given Y. Check which axis you normalise."""
    return (joint / np.maximum(joint.sum(axis=0), 1e-300) @ loss).argmin(axis=1)


def bayes_risk__zero_one_only(joint, loss):
    """Your formula holds for the 0-1 loss alone. The table of losses has to enter."""
    return 1 - joint.max(axis=1).sum()


def bayes_risk__inputs_equally_likely(joint, loss):
    """You average over the inputs as if they were equally likely."""
    return (_posterior(joint) @ loss).min(axis=1).mean()


def bayes_risk__weights_left_out(joint, loss):
    """You add up the least conditional risks. An expectation over X needs weights."""
    return (_posterior(joint) @ loss).min(axis=1).sum()


def bayes_risk__weighted_twice(joint, loss):
    """$P(X = x)$ enters your sum twice: the entries of `joint` already contain it."""
    return joint.sum(axis=1) @ (joint @ loss).min(axis=1)


def bayes_risk__best_constant(joint, loss):
    """You find the best single action for all inputs. A predictor may look at x first."""
    return (joint @ loss).sum(axis=0).min()


def bayes_risk__transposed_loss(joint, loss):
    """You read the table of losses the wrong way round. Which index is the truth?"""
    return (joint @ loss.T).min(axis=1).sum()


def bayes_risk__sees_the_output(joint, loss):
    """You pick the best action for each output, but a predictor sees only the input."""
    return joint.sum(axis=0) @ loss.min(axis=1)


def excess_risk__whole_risk(marginal, eta, predictor):
    """You return the whole risk, part of which even the Bayes classifier cannot avoid."""
    return marginal @ np.where(predictor == 1, 1 - eta, eta)


def excess_risk__disagreement(marginal, eta, predictor):
    """You return how often f differs from $f^*$. Not every such decision costs the same."""
    return marginal @ (predictor != (eta > 0.5))


def excess_risk__half(marginal, eta, predictor):
    """You are off by a constant factor. At one x, how far apart are the two actions' risks?"""
    return marginal @ (np.abs(eta - 0.5) * (predictor != (eta > 0.5)))


def excess_risk__signed(marginal, eta, predictor):
    r"""Your errors count as gains where $\eta < 1/2$. A wrong decision never lowers the risk."""
    return marginal @ ((2 * eta - 1) * (predictor != (eta > 0.5)))


def excess_risk__inputs_equally_likely(marginal, eta, predictor):
    """You average over the inputs as if they were equally likely."""
    return model.excess_risk(np.full(len(eta), 1 / len(eta)), eta, predictor)


def regression_predictor__unsorted(joint, values, kind):
    """Your median adds up probabilities in the order given, but `values` is not sorted."""
    if kind == "square":
        return model.regression_predictor(joint, values, kind)
    return values[(_posterior(joint).cumsum(axis=1) >= 0.5).argmax(axis=1)]


def regression_predictor__mode(joint, values, kind):
    """For the absolute loss you return the most likely value, which need not be a median."""
    if kind == "square":
        return model.regression_predictor(joint, values, kind)
    return values[joint.argmax(axis=1)]


def regression_predictor__not_conditioned(joint, values, kind):
    """Your mean uses joint probabilities as weights. Given $X = x$, they should add up to 1."""
    return joint @ values if kind == "square" else model.regression_predictor(joint, values, kind)


def _with_median(joint, values, kind, choose):
    """The right means, and as medians what `choose` picks from the sorted values."""
    if kind == "square":
        return model.regression_predictor(joint, values, kind)
    order = np.argsort(values)
    return choose(_posterior(joint)[:, order].cumsum(axis=1), values[order])


def regression_predictor__sorts_values_alone(joint, values, kind):
    """For the median you sort the values, but leave their probabilities in the old order."""
    return model.regression_predictor(joint, values if kind == "square" else np.sort(values), kind)


def regression_predictor__position_in_unsorted(joint, values, kind):
    """You find the median's place in sorted order, and look it up among the unsorted values."""
    return _with_median(joint, values, kind, lambda sums, _: values[(sums >= 0.5).argmax(axis=1)])


def regression_predictor__closest_to_half(joint, values, kind):
    """Your median has the cumulative probability closest to 1/2, which may fall short of it."""
    return _with_median(
        joint, values, kind, lambda sums, ordered: ordered[np.abs(sums - 0.5).argmin(axis=1)]
    )


def regression_predictor__unweighted_median(joint, values, kind):
    """Your median is that of the list of values. It takes no account of their probabilities."""
    return _with_median(joint, values, kind, lambda sums, _: np.full(len(sums), np.median(values)))


def hamming_predictor__most_likely_vector(joint, tags):
    """The most likely vector is best if any wrong tag spoils everything. Here each tag counts."""
    return tags[joint.argmax(axis=1)]


def hamming_predictor__not_conditioned(joint, tags):
    """You compare a joint probability with 1/2, so an unlikely input never gets a tag."""
    return joint @ tags > 0.5


def hamming_predictor__listed_vectors_only(joint, tags):
    """You search only the rows of `tags`. The best action may be a vector that never occurs."""
    return tags[(joint @ (tags[:, None] != tags).sum(axis=2)).argmin(axis=1)]


def hamming_predictor__ignores_input(joint, tags):
    """You give every input the same tags, from the overall law of Y. A predictor looks at x."""
    return np.tile(joint.sum(axis=0) @ tags > 0.5, (len(joint), 1))


def matching_risk__ignores_input(joint, loss):
    """Your prediction is drawn from the overall law of Y. The rule looks at x first."""
    return joint.sum(axis=0) @ loss @ joint.sum(axis=0)


def matching_risk__weighted_twice(joint, loss):
    """$P(X = x)$ enters your sum twice, although the truth and the prediction share one X."""
    return np.sum((joint @ loss) * joint)


def matching_risk__zero_one_only(joint, loss):
    """You return the chance of an error, which is the risk for the 0-1 loss alone."""
    return 1 - np.sum(joint * _posterior(joint))


def matching_risk__free_diagonal(joint, loss):
    """You charge nothing when the prediction equals the truth, but that loss need not be 0."""
    return model.matching_risk(joint, loss * (1 - np.eye(len(loss))))


def matching_risk__inputs_equally_likely(joint, loss):
    """You average over the inputs as if they were equally likely."""
    return model.matching_risk(_posterior(joint) / len(joint), loss)


def holdout_estimates__independent_labels(joint, loss, predictor, n, reps, rng):
    """You draw X and Y separately, so a label has nothing to do with its input."""
    independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    return model.holdout_estimates(independent, loss, predictor, n, reps, rng)


def holdout_estimates__inputs_equally_likely(joint, loss, predictor, n, reps, rng):
    """You draw every input equally often. The table also says how likely each one is."""
    return model.holdout_estimates(_posterior(joint) / len(joint), loss, predictor, n, reps, rng)


def holdout_estimates__counts_errors(joint, loss, predictor, n, reps, rng):
    """You count wrong predictions instead of looking up what each one costs."""
    return model.holdout_estimates(joint, 1 - np.eye(*loss.shape), predictor, n, reps, rng)


def holdout_estimates__exact_risk(joint, loss, predictor, n, reps, rng):
    """You return the true risk. An estimate from a finite test set varies around it."""
    return np.full(reps, np.sum(joint * loss[:, predictor].T))


def holdout_estimates__fixed_seed(joint, loss, predictor, n, reps, rng):
    """Every call draws the same test sets. Use the generator that you are given, unseeded."""
    return model.holdout_estimates(joint, loss, predictor, n, reps, np.random.default_rng(0))


def holdout_estimates__global_generator(joint, loss, predictor, n, reps, rng):
    """Your random numbers do not come from `rng`, so nobody can repeat your experiment."""
    return model.holdout_estimates(joint, loss, predictor, n, reps, np.random)


def holdout_estimates__labels_not_drawn(joint, loss, predictor, n, reps, rng):
    """You draw only the inputs and charge each its mean loss, so your estimates vary too little."""
    risks = np.sum(_posterior(joint) * loss[:, predictor].T, axis=1)
    return rng.choice(risks, (reps, n), p=joint.sum(axis=1)).mean(axis=1)


def holdout_estimates__flattened_by_columns(joint, loss, predictor, n, reps, rng):
    """Your probabilities go with the wrong pairs: one table is read by rows, one by columns."""
    return rng.choice(loss[:, predictor].ravel(), (reps, n), p=joint.ravel()).mean(axis=1)

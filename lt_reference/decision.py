"""Decision theory: losses, risks and the best prediction when the distribution is known.

A finite problem is `joint[x, y]`, which sums to 1, with `loss[y, z]`, the cost of the action z when
the truth is y. A predictor is an array with one action index for each x. Ties go to the first.
"""

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as arg
from ._arguments import Array, Reals
from ._types import Loss

__all__ = [
    "absolute_loss",
    "bayes_predictor",
    "bayes_risk",
    "binary_excess_risk",
    "binary_joint",
    "conditional_mean",
    "conditional_median",
    "conditional_risk",
    "cost_threshold",
    "empirical_risk",
    "excess_risk",
    "hamming_bayes_predictor",
    "hamming_loss",
    "loss_matrix",
    "posterior",
    "randomised_risk",
    "risk",
    "square_loss",
    "zero_one_loss",
]


def zero_one_loss(y: ArrayLike, z: ArrayLike) -> Reals:
    """1 where y differs from z, else 0, for labels of any kind.

    Args:
        y: The true outputs, of any shape.
        z: The predictions, which broadcast against y.

    Returns:
        The losses, in the broadcast shape; a float for scalars.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> zero_one_loss(["spam", "ham"], "ham").tolist()
    [1.0, 0.0]
    """
    return arg.unwrap(np.not_equal(y, z))


def square_loss(y: ArrayLike, z: ArrayLike) -> Reals:
    """(y - z)^2.

    Args:
        y: The true outputs, of any shape.
        z: The predictions, which broadcast against y.

    Returns:
        The losses, in the broadcast shape; a float for scalars.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> square_loss(1, 4)
    9.0
    """
    return arg.unwrap((arg.finite("y", y) - arg.finite("z", z)) ** 2)


def absolute_loss(y: ArrayLike, z: ArrayLike) -> Reals:
    """|y - z|.

    Args:
        y: The true outputs, of any shape.
        z: The predictions, which broadcast against y.

    Returns:
        The losses, in the broadcast shape; a float for scalars.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> absolute_loss(1, 4)
    3.0
    """
    return arg.unwrap(np.abs(arg.finite("y", y) - arg.finite("z", z)))


def hamming_loss(y: ArrayLike, z: ArrayLike) -> Reals:
    """The number (not the share) of labels that differ, along the last axis.

    Args:
        y: The true labels, of shape (..., k).
        z: The predictions, which broadcast against y.

    Returns:
        The counts, of shape (...); a float for two vectors.

    Source:
        A standard definition.

    >>> hamming_loss([1, 0, 1], [0, 0, 0])
    2.0
    """
    return arg.unwrap(np.not_equal(y, z).sum(axis=-1))


def loss_matrix(loss: Loss, outputs: ArrayLike, actions: ArrayLike) -> Array:
    """The table `loss[y, z]` of a loss function. For the Hamming loss, give rows of labels.

    Args:
        loss: A function loss(y, z) that broadcasts.
        outputs: The possible truths, of shape (outputs,), or (outputs, k) for rows of labels.
        actions: The possible predictions, of shape (actions,) or (actions, k).

    Returns:
        The table, of shape (outputs, actions).

    Source:
        A standard definition.

    >>> loss_matrix(zero_one_loss, [0, 1], [0, 1]).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    return arg.matrix("the losses", loss(np.expand_dims(outputs, 1), np.expand_dims(actions, 0)))


def empirical_risk(loss: Loss, y: ArrayLike, z: ArrayLike) -> float:
    """(1/n) sum loss(y_i, z_i).

    Args:
        loss: A function loss(y, z) that returns the n losses.
        y: The true outputs, of shape (n,), or (n, k) for rows of labels.
        z: The predictions, of the same shape.

    Returns:
        The mean loss.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> empirical_risk(square_loss, [0, 2], [0, 0])
    2.0
    """
    y = np.asarray(y)
    z = np.asarray(z)
    arg.require(y.shape == z.shape, f"y has shape {y.shape} but z has shape {z.shape}")
    return float(arg.vector("the losses", loss(y, z)).mean())


def binary_joint(marginal: ArrayLike, eta: ArrayLike) -> Array:
    """The table `joint[x, y]` with P(X = x) = marginal[x] and P(Y = 1 | X = x) = eta[x].

    Args:
        marginal: The probabilities P(X = x), of shape (inputs,).
        eta: P(Y = 1 | X = x), of shape (inputs,), or one number for all inputs.

    Returns:
        The table, of shape (inputs, 2).

    Source:
        A standard definition.

    >>> binary_joint([0.5, 0.5], [0.25, 1.0]).tolist()
    [[0.375, 0.125], [0.0, 0.5]]
    """
    marginal = arg.distribution("marginal", marginal)
    eta = arg.probability("eta", eta)
    arg.require(eta.shape in ((), marginal.shape), "give one eta for each x")
    return np.column_stack([marginal * (1 - eta), marginal * eta])


def posterior(joint: ArrayLike) -> Array:
    """P(Y = y | X = x). Where x has probability 0, any law will do, and it is the uniform one.

    Args:
        joint: The probabilities P(X = x, Y = y), of shape (inputs, outputs).

    Returns:
        One law in each row, of shape (inputs, outputs).

    Source:
        A standard definition.

    >>> posterior([[0.375, 0.125], [0.0, 0.5]]).tolist()
    [[0.75, 0.25], [0.0, 1.0]]
    """
    joint = arg.distribution("joint", joint, ndim=2)
    weights = np.where(joint.any(axis=1, keepdims=True), joint, 1.0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _expect(weights: Array, name: str, table: ArrayLike) -> Array:
    """The sums over y of weights[x, y] table[y, z]. An error calls the table `name`."""
    table = arg.matrix(name, table)
    arg.require(
        len(table) == weights.shape[1],
        f"joint has {weights.shape[1]} values of y, but {name} has {len(table)} rows",
    )
    return np.asarray(weights @ table)


def _costs(joint: ArrayLike, loss: ArrayLike) -> Array:
    """P(X = x) r(z | x): what predicting z at x adds to the risk."""
    return _expect(arg.distribution("joint", joint, ndim=2), "loss", loss)


def _chosen(costs: Array, predictor: ArrayLike) -> float:
    """The total over the inputs of the cost of the predictor's action."""
    actions = arg.counts("predictor", predictor, least=0).astype(int)
    arg.require(actions.shape == (len(costs),), f"give one action for each of {len(costs)} inputs")
    arg.require(actions < costs.shape[1], f"actions must be less than {costs.shape[1]}")
    return float(costs[np.arange(len(costs)), actions].sum())


def conditional_risk(joint: ArrayLike, loss: ArrayLike) -> Array:
    """r[x, z] = E[loss(Y, z) | X = x].

    Args:
        joint: The probabilities P(X = x, Y = y), of shape (inputs, outputs).
        loss: The cost of each action under each truth, of shape (outputs, actions).

    Returns:
        The conditional risks, of shape (inputs, actions).

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> conditional_risk([[0.75, 0.25]], [[0, 1], [4, 0]]).tolist()
    [[1.0, 0.75]]
    """
    return _expect(posterior(joint), "loss", loss)


def bayes_predictor(joint: ArrayLike, loss: ArrayLike) -> Array:
    """For each x, an action that minimises the conditional risk.

    Args:
        joint: The probabilities P(X = x, Y = y), of shape (inputs, outputs).
        loss: The cost of each action under each truth, of shape (outputs, actions).

    Returns:
        The actions' indices, of shape (inputs,).

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> bayes_predictor([[0.75, 0.25]], [[0, 1], [4, 0]]).tolist()
    [1]
    """
    return np.asarray(conditional_risk(joint, loss).argmin(axis=1))


def bayes_risk(joint: ArrayLike, loss: ArrayLike) -> float:
    """R* = E min_z r(z | X). For the 0-1 loss, it is 1 - E max_y P(Y = y | X).

    Args:
        joint: The probabilities P(X = x, Y = y), of shape (inputs, outputs).
        loss: The cost of each action under each truth, of shape (outputs, actions).

    Returns:
        The least risk of any predictor.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> bayes_risk([[0.75, 0.25]], [[0, 1], [4, 0]])
    0.75
    """
    return float(_costs(joint, loss).min(axis=1).sum())


def risk(joint: ArrayLike, loss: ArrayLike, predictor: ArrayLike) -> float:
    """R(f) = E loss(Y, f(X)).

    Args:
        joint: The probabilities P(X = x, Y = y), of shape (inputs, outputs).
        loss: The cost of each action under each truth, of shape (outputs, actions).
        predictor: The index of the action at each input, of shape (inputs,).

    Returns:
        The predictor's expected loss.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> risk([[0.75, 0.25]], [[0, 1], [4, 0]], [0])
    1.0
    """
    return _chosen(_costs(joint, loss), predictor)


def excess_risk(joint: ArrayLike, loss: ArrayLike, predictor: ArrayLike) -> float:
    """R(f) - R*, which is never negative, even after rounding.

    Args:
        joint: The probabilities P(X = x, Y = y), of shape (inputs, outputs).
        loss: The cost of each action under each truth, of shape (outputs, actions).
        predictor: The index of the action at each input, of shape (inputs,).

    Returns:
        The predictor's risk minus the Bayes risk.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> excess_risk([[0.75, 0.25]], [[0, 1], [4, 0]], [0])
    0.25
    """
    costs = _costs(joint, loss)
    return _chosen(costs - costs.min(axis=1, keepdims=True), predictor)


def binary_excess_risk(marginal: ArrayLike, eta: ArrayLike, predictor: ArrayLike) -> float:
    """The 0-1 excess risk by the identity E[|2 eta(X) - 1| 1(f(X) != f*(X))], for labels 0 and 1.

    Args:
        marginal: The probabilities P(X = x), of shape (inputs,).
        eta: P(Y = 1 | X = x), of shape (inputs,), or one number for all inputs.
        predictor: The label, 0 or 1, at each input, of shape (inputs,).

    Returns:
        The predictor's risk minus the Bayes risk.

    Source:
        Rigollet (2015), Mathematics of Machine Learning, lecture 3, section 3.1, uses this
        identity.

    >>> binary_excess_risk([0.5, 0.5], [0.25, 1.0], [1, 1])
    0.25
    """
    joint = binary_joint(marginal, eta)
    margin = joint[:, 1] - joint[:, 0]
    return _chosen(np.maximum(np.column_stack([margin, -margin]), 0), predictor)


def randomised_risk(joint: ArrayLike, loss: ArrayLike, rule: ArrayLike) -> float:
    """The risk of taking the action z at x with probability `rule[x, z]`.

    With `rule = posterior(joint)` and two classes, the 0-1 risk is E 2 eta (1 - eta). That is the
    Bayes risk if and only if eta is 0, 1/2 or 1 almost surely.

    Args:
        joint: The probabilities P(X = x, Y = y), of shape (inputs, outputs).
        loss: The cost of each action under each truth, of shape (outputs, actions).
        rule: A law over the actions in each row, of shape (inputs, actions).

    Returns:
        The expected loss, over the data and the rule's own draw.

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3, as corrected in
        solutions/CORRECTIONS.md.

    >>> randomised_risk([[0.75, 0.25]], [[0, 1], [1, 0]], [[0.75, 0.25]])
    0.375
    """
    costs = _costs(joint, loss)
    rule = arg.probability("rule", rule)
    arg.require(rule.shape == costs.shape, f"rule must have shape {costs.shape}, got {rule.shape}")
    arg.require(np.abs(rule.sum(axis=1) - 1) <= 1e-8, "each row of rule must sum to 1")
    return float(np.sum(costs * rule))


def cost_threshold(false_positive: ArrayLike, false_negative: ArrayLike) -> Reals:
    """The eta above which predicting 1 is best: false_positive / (the sum of the two costs).

    Args:
        false_positive: The cost of saying 1 when the truth is 0, above 0.
        false_negative: The cost of saying 0 when the truth is 1, above 0.

    Returns:
        The threshold, in the broadcast shape; a float for scalars.

    Source:
        Direct, by equating the conditional risks of the two actions.

    >>> cost_threshold(9, 1)
    0.9
    """
    cost = arg.positive("false_positive", false_positive)
    return arg.unwrap(cost / (cost + arg.positive("false_negative", false_negative)))


def conditional_mean(joint: ArrayLike, outputs: ArrayLike) -> Array:
    """E[Y | X = x], the Bayes predictor for the square loss. Column y has the value outputs[y].

    Args:
        joint: The probabilities P(X = x, Y = y), of shape (inputs, outputs).
        outputs: The value that each column of joint stands for, of shape (outputs,).

    Returns:
        The means, of shape (inputs,).

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> conditional_mean([[0.75, 0.25]], [0, 8]).tolist()
    [2.0]
    """
    return _expect(posterior(joint), "outputs", arg.vector("outputs", outputs)[:, None])[:, 0]


def conditional_median(joint: ArrayLike, outputs: ArrayLike) -> Array:
    """The least median of Y given X = x, a Bayes predictor for the absolute loss.

    Args:
        joint: The probabilities P(X = x, Y = y), of shape (inputs, outputs).
        outputs: The value that each column of joint stands for, of shape (outputs,).

    Returns:
        The medians, of shape (inputs,).

    Source:
        Bach (2020), Learning theory from first principles, lecture 1, section 3.

    >>> conditional_median([[0.75, 0.25]], [0, 8]).tolist()
    [0.0]
    """
    outputs = arg.vector("outputs", outputs)
    weights = posterior(joint)
    arg.require(len(outputs) == weights.shape[1], "give one output for each column of joint")
    order = np.argsort(outputs)
    reached = weights[:, order].cumsum(axis=1) >= 0.5 - 1e-12
    return np.asarray(outputs[order][reached.argmax(axis=1)])


def hamming_bayes_predictor(joint: ArrayLike, outputs: ArrayLike) -> Array:
    """The Bayes predictor for the Hamming loss: each label's own majority, one row for each x.

    Column y of `joint` stands for the 0/1 vector outputs[y]. The answer may be none of them.

    Args:
        joint: The probabilities P(X = x, Y = y), of shape (inputs, outputs).
        outputs: The vector that each column of joint stands for, of shape (outputs, k).

    Returns:
        Zeros and ones, of shape (inputs, k).

    Source:
        The Bayes predictor of Bach (2020), Learning theory from first principles, lecture 1,
        section 3, taken one label at a time.

    >>> hamming_bayes_predictor([[0.4, 0.3, 0.3]], np.eye(3)).tolist()
    [[0, 0, 0]]
    """
    arg.require(np.isin(outputs, (0, 1)), "outputs must hold only 0 and 1")
    return (_expect(posterior(joint), "outputs", outputs) > 0.5).astype(int)

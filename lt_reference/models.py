"""Parametrised predictors f(theta, x), and gradient descent on their empirical risk.

Every model takes a flat vector theta of `size(d)` numbers, for inputs of dimension d. For a feature
map, give the features to `Linear`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as arg
from ._arguments import Array
from ._types import Loss

__all__ = [
    "DeepReLU",
    "DifferenceOfSquares",
    "Linear",
    "Model",
    "SquaredWeights",
    "TwoLayerReLU",
    "gradient_descent",
    "predict",
    "risk_gradient",
]

_Pullback = Callable[[Array], Array]


class Model(Protocol):
    """What `predict` and `risk_gradient` need of a family of predictors.

    Source:
        A standard definition.
    """

    def size(self, d: int) -> int:
        """The number of parameters."""

    def forward(self, theta: Array, X: Array) -> tuple[Array, _Pullback]:
        """The scores z, and the function that maps a vector v to the gradient of v . z in theta.

        Args:
            theta: The parameters, of shape (size(d),).
            X: The inputs, of shape (n, d).

        Returns:
            The scores, of shape (n,), and a function from shape (n,) to the shape of theta.
        """


@dataclass(frozen=True)
class Linear:
    """f = theta . x.

    Source:
        A standard definition.

    >>> predict(Linear(), [1, 2], [[3, 4]]).tolist()
    [11.0]
    """

    def size(self, d: int) -> int:
        return d

    def forward(self, theta: Array, X: Array) -> tuple[Array, _Pullback]:
        return X @ theta, lambda v: v @ X


@dataclass(frozen=True)
class SquaredWeights:
    """f = theta^2 . x: only the linear predictors whose weights are non-negative.

    Source:
        Chizat (2025), Topics in ML, lecture 1, section 5, as corrected in
        solutions/CORRECTIONS.md.

    >>> predict(SquaredWeights(), [-1, 2], [[3, 4]]).tolist()
    [19.0]
    """

    def size(self, d: int) -> int:
        return d

    def forward(self, theta: Array, X: Array) -> tuple[Array, _Pullback]:
        return X @ theta**2, lambda v: 2 * theta * (v @ X)


@dataclass(frozen=True)
class DifferenceOfSquares:
    """f = (u^2 - v^2) . x, with theta = (u, v): all linear predictors, but other dynamics.

    Source:
        A standard reparametrisation: every real number is a difference of two squares.

    >>> predict(DifferenceOfSquares(), [1, 2], [[1]]).tolist()
    [-3.0]
    """

    def size(self, d: int) -> int:
        return 2 * d

    def forward(self, theta: Array, X: Array) -> tuple[Array, _Pullback]:
        return SquaredWeights().forward(theta, np.hstack([X, -X]))


@dataclass(frozen=True)
class TwoLayerReLU:
    """f = sum_j c_j max(a_j . x + b_j, 0), with theta = (a_1, b_1, c_1, a_2, b_2, c_2, ...).

    Args:
        width: The number of hidden units, at least 1. Each has d + 2 parameters.

    Source:
        Chizat (2025), Topics in ML, lecture 1, section 5.

    >>> predict(TwoLayerReLU(width=2), [1, 0, 1, -1, 0, 1], [[-3], [2]]).tolist()
    [3.0, 2.0]
    """

    width: int

    def __post_init__(self) -> None:
        arg.count("width", self.width)

    def size(self, d: int) -> int:
        return self.width * (d + 2)

    def forward(self, theta: Array, X: Array) -> tuple[Array, _Pullback]:
        units = theta.reshape(self.width, -1)
        a = units[:, :-2]
        b = units[:, -2]
        c = units[:, -1]
        hidden = np.maximum(X @ a.T + b, 0)

        def pullback(v: Array) -> Array:
            back = np.outer(v, c) * (hidden > 0)
            return np.column_stack([back.T @ X, back.sum(axis=0), v @ hidden]).ravel()

        return hidden @ c, pullback


@dataclass(frozen=True)
class DeepReLU:
    """f = W_L relu(... W_2 relu(W_1 x)), with L = depth, no biases, and theta = each W row by row.

    Args:
        width: The number of units in each hidden layer, at least 1.
        depth: The number of matrices, at least 2.

    Source:
        Chizat (2025), Topics in ML, lecture 1, section 5.

    >>> predict(DeepReLU(width=1, depth=3), [1, 2, 3], [[-1], [1]]).tolist()
    [0.0, 6.0]
    """

    width: int
    depth: int

    def __post_init__(self) -> None:
        arg.count("width", self.width)
        arg.count("depth", self.depth, least=2)

    def size(self, d: int) -> int:
        return self.width * (d + (self.depth - 2) * self.width + 1)

    def forward(self, theta: Array, X: Array) -> tuple[Array, _Pullback]:
        ends = self.width * (X.shape[1] + self.width * np.arange(self.depth - 1))
        *flat, last = np.split(theta, ends)
        matrices = [W.reshape(self.width, -1) for W in flat]
        layers = [X]
        for W in matrices:
            layers.append(np.maximum(layers[-1] @ W.T, 0))

        def pullback(v: Array) -> Array:
            gradients = [v @ layers[-1]]
            back = np.outer(v, last)
            for i in reversed(range(len(matrices))):
                back = back * (layers[i + 1] > 0)
                gradients.append((back.T @ layers[i]).ravel())
                back = back @ matrices[i]
            return np.concatenate(gradients[::-1])

        return layers[-1] @ last, pullback


def _forward(model: Model, theta: ArrayLike, X: Array) -> tuple[Array, _Pullback]:
    theta = arg.vector("theta", theta)
    size = model.size(X.shape[1])
    arg.require(len(theta) == size, f"{model} needs {size} parameters here, got {len(theta)}")
    return model.forward(theta, X)


def predict(model: Model, theta: ArrayLike, X: ArrayLike) -> Array:
    """f(theta, x) for each row x of X.

    Args:
        model: The family of predictors.
        theta: The parameters, of shape (model.size(d),).
        X: The inputs, of shape (n, d).

    Returns:
        The scores, of shape (n,).

    Source:
        A standard definition.

    >>> predict(Linear(), [2], [[1], [3]]).tolist()
    [2.0, 6.0]
    """
    return _forward(model, theta, arg.matrix("X", X))[0]


def risk_gradient(
    model: Model, derivative: Loss, theta: ArrayLike, X: ArrayLike, y: ArrayLike, lam: float = 0.0
) -> Array:
    """The gradient in theta of (1/n) sum loss(y_i, f(theta, x_i)) + lam |theta|^2.

    `derivative(y, z)` is the loss's derivative in z. The ReLU's slope at 0 is taken to be 0.

    Args:
        model: The family of predictors.
        derivative: A function of the outputs and the scores, each of shape (n,), to that shape.
        theta: The parameters, of shape (model.size(d),).
        X: The inputs, of shape (n, d).
        y: The outputs, of shape (n,).
        lam: The penalty, at least 0.

    Returns:
        The gradient, in the shape of theta.

    Source:
        Back-propagation, which is the chain rule.

    >>> from lt_reference.surrogates import LOGISTIC
    >>> risk_gradient(Linear(), LOGISTIC.derivative, [0], [[2]], [1]).tolist()
    [-1.0]
    """
    X, y = arg.paired(X, y)
    scores, pullback = _forward(model, theta, X)
    penalty = 2 * arg.nonnegative("lam", lam) * np.asarray(theta)
    return np.asarray(pullback(np.asarray(derivative(y, scores))) / len(y) + penalty)


def gradient_descent(
    gradient: Callable[[Array], ArrayLike], start: ArrayLike, step_size: float, steps: int
) -> Array:
    """The point after `steps` updates of theta <- theta - step_size gradient(theta).

    For a convex F whose gradient is L-Lipschitz and step_size = 1 / L, the result has
    F - min F <= L |start - minimiser|^2 / (2 steps).

    Args:
        gradient: A function from a point of shape (p,) to the gradient there.
        start: The first point, of shape (p,).
        step_size: The factor on each gradient, above 0.
        steps: The number of updates, at least 0.

    Returns:
        The last point, of shape (p,).

    Source:
        A standard method. The bound is `optimisation.descent_bound`.

    >>> gradient_descent(lambda theta: 2 * theta, [8], 0.25, 3).tolist()
    [1.0]
    """
    theta = arg.vector("start", start).copy()
    step_size = float(arg.positive("step_size", step_size))
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(arg.count("steps", steps, least=0)):
            theta = theta - step_size * np.reshape(gradient(theta), theta.shape)
            arg.require(np.isfinite(theta), "gradient descent diverged; use a smaller step_size")
    return theta

"""Gradient descent, its acceleration and stochastic gradient descent, with their guarantees.

A function is L-smooth if its gradient is L-Lipschitz. Its gap at theta is F(theta) - min F. Plain
gradient descent is `models.gradient_descent`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as arg
from ._arguments import Array, Reals
from .surrogates import HINGE

__all__ = [
    "NoisyAxes",
    "averaged_sgd",
    "best_step",
    "descent_bound",
    "hinge_pass",
    "nesterov",
    "nesterov_bound",
    "quadratic_gaps",
    "ridge_curvatures",
    "sgd_bound",
    "worst_quadratic_gap",
]


def ridge_curvatures(Phi: ArrayLike, lam: float) -> tuple[float, float]:
    """The least and greatest eigenvalues of the Hessian of |y - Phi theta|^2 / n + lam |theta|^2.

    Args:
        Phi: The design matrix, of shape (n, d).
        lam: The penalty, at least 0.

    Returns:
        The pair (mu, L): the objective is mu-strongly convex and L-smooth.

    Source:
        Direct: the Hessian is 2 (Phi' Phi / n + lam I).

    >>> [round(value, 6) for value in ridge_curvatures([[1, 0], [0, 3]], 0.25)]
    [1.5, 9.5]
    """
    Phi = arg.matrix("Phi", Phi)
    lam = float(arg.nonnegative("lam", lam))
    n, d = Phi.shape
    singular = np.linalg.svd(Phi, compute_uv=False)
    least = singular[-1] if d <= n else 0.0
    return float(2 * (least**2 / n + lam)), float(2 * (singular[0] ** 2 / n + lam))


def quadratic_gaps(H: ArrayLike, error: ArrayLike, step_size: float, times: ArrayLike) -> Array:
    """The gaps of gradient descent on a convex quadratic, without running it.

    After t steps the gap is e' H e / 2, where e = (I - step_size H)^t error.

    Args:
        H: The Hessian, symmetric and positive semidefinite, of shape (d, d).
        error: The start minus a minimiser, of shape (d,).
        step_size: The step size, positive.
        times: The numbers of steps, each at least 0, of shape (m,).

    Returns:
        The gap at each time, of shape (m,).

    Source:
        Direct: each step multiplies the error by I - step_size H.

    >>> quadratic_gaps([[2]], [8], 0.25, [0, 1, 3]).tolist()
    [64.0, 16.0, 1.0]
    """
    H = arg.matrix("H", H)
    error = arg.vector("error", error)
    arg.require(H.shape == (len(error),) * 2, "H needs a row and a column for each entry of error")
    rounding = 1e-10 * np.abs(H).max()
    arg.require(np.abs(H - H.T) <= rounding, "H must be symmetric")
    arg.require(np.linalg.eigvalsh(H) >= -rounding, "H must be positive semidefinite")
    step = np.eye(len(H)) - float(arg.positive("step_size", step_size)) * H
    times = arg.shaped("times", arg.counts("times", times, least=0), 1)
    errors = [np.linalg.matrix_power(step, int(t)) @ error for t in times]
    return np.array([max(e @ H @ e / 2, 0.0) for e in errors])


def best_step(mu: float, L: float, epsilon: float) -> tuple[float, int]:
    """The best constant step for quadratics with curvatures in [mu, L], and how many to take.

    The step 2 / (L + mu) multiplies the distance to the minimiser by at most (L - mu) / (L + mu).

    Args:
        mu: The least curvature, positive.
        L: The greatest curvature, at least mu.
        epsilon: The share of the first distance that may remain, strictly between 0 and 1.

    Returns:
        The step size, and the least number of steps that is enough for every such quadratic.

    Source:
        Direct: this step minimises the larger of |1 - step mu| and |1 - step L|.

    >>> best_step(1, 3, 0.1)
    (0.5, 4)
    """
    mu = float(arg.positive("mu", mu))
    L = float(arg.positive("L", L))
    arg.require(mu <= L, "mu must be at most L")
    arg.require(arg.positive("epsilon", epsilon) < 1, "epsilon must be less than 1")
    steps = 1.0 if mu == L else -math.log(epsilon) / math.log1p(2 * mu / (L - mu))
    return 2 / (L + mu), int(arg.round_up(steps))


def _scale(L: ArrayLike, distance: ArrayLike) -> Array:
    """L distance^2, the factor that the bounds for smooth functions share."""
    return np.asarray(arg.positive("L", L) * arg.nonnegative("distance", distance) ** 2)


def descent_bound(L: ArrayLike, distance: ArrayLike, t: ArrayLike) -> Reals:
    """L distance^2 / (2 t), which bounds the gap of gradient descent with step size 1 / L.

    Args:
        L: The smoothness of the function, which must be convex.
        distance: The distance from the start to a minimiser.
        t: The number of steps, at least 1.

    Returns:
        The bound, broadcast over the arguments.

    Source:
        A standard result. The gap never rises, and after a step it is at most L / 2 times that
        step's fall in the squared distance to the minimiser.

    >>> descent_bound(4, 3, 6)
    3.0
    """
    return arg.unwrap(_scale(L, distance) / (2 * arg.counts("t", t)))


def worst_quadratic_gap(L: ArrayLike, distance: ArrayLike, t: ArrayLike) -> Reals:
    """The largest gap that t steps of size 1 / L leave on any L-smooth convex quadratic.

    It is reached at the curvature L / (2 t + 1), and is near L distance^2 / (4 e t) for large t.

    Args:
        L: The smoothness, positive.
        distance: The greatest distance from the start to a minimiser.
        t: The number of steps, at least 1.

    Returns:
        The gap, broadcast over the arguments.

    Source:
        Direct, by maximising mu (1 - mu / L)^(2 t) distance^2 / 2 over the curvature mu in [0, L].

    >>> round(worst_quadratic_gap(3, 3, 1), 6)
    2.0
    """
    twice = 2 * arg.counts("t", t)
    return arg.unwrap(_scale(L, distance) / (2 * twice + 2) * np.exp(-twice * np.log1p(1 / twice)))


def _evaluate(gradient: Callable[[Array], ArrayLike], theta: Array) -> Array:
    """The gradient at theta. It is given a copy, which it may change."""
    value = arg.finite("the gradient", gradient(theta.copy()))
    arg.require(value.shape == theta.shape, "the gradient must have the shape of start")
    return value


def nesterov(
    gradient: Callable[[Array], ArrayLike], start: ArrayLike, L: float, steps: int
) -> Array:
    """The path of accelerated gradient descent.

    From eta_0 = theta_0, it repeats theta_(t+1) = eta_t - gradient(eta_t) / L and
    eta_(t+1) = theta_(t+1) + t (theta_(t+1) - theta_t) / (t + 3).

    Args:
        gradient: Maps a point of shape (d,) to the gradient there.
        start: The point theta_0, of shape (d,).
        L: The smoothness, positive.
        steps: The number of steps, at least 0.

    Returns:
        The points theta_0 to theta_steps, of shape (steps + 1, d).

    Source:
        Su, Boyd and Candès (2016), A differential equation for modeling Nesterov's accelerated
        gradient method, equation 1.

    >>> nesterov(lambda theta: theta, [16], 2, 3).ravel().round(6).tolist()
    [16.0, 8.0, 4.0, 1.5]
    """
    start = arg.vector("start", start)
    L = float(arg.positive("L", L))
    path = np.tile(start, (arg.count("steps", steps, least=0) + 1, 1))
    # The equivalent form with a far-sighted point, of which each query takes a falling share.
    far = start
    for t in range(len(path) - 1):
        share = 2 / (t + 2)
        far = far - _evaluate(gradient, (1 - share) * path[t] + share * far) / (share * L)
        path[t + 1] = (1 - share) * path[t] + share * far
    return path


def nesterov_bound(L: ArrayLike, distance: ArrayLike, t: ArrayLike) -> Reals:
    """2 L distance^2 / (t + 1)^2, which bounds the gap of `nesterov`.

    Args:
        L: The smoothness of the function, which must be convex.
        distance: The distance from the start to a minimiser.
        t: The number of steps, at least 0.

    Returns:
        The bound, broadcast over the arguments.

    Source:
        Su, Boyd and Candès (2016), A differential equation for modeling Nesterov's accelerated
        gradient method, equation 6.

    >>> nesterov_bound(4, 3, 5)
    2.0
    """
    return arg.unwrap(2 * _scale(L, distance) / (arg.counts("t", t, least=0) + 1) ** 2)


def _project(points: Array, radius: float) -> Array:
    """The nearest point of the centred ball, along the last axis."""
    norms = np.linalg.norm(points, axis=-1, keepdims=True)
    return np.asarray(points / np.maximum(norms / radius, 1))


def averaged_sgd(
    gradient: Callable[[Array], ArrayLike],
    start: ArrayLike,
    steps: int,
    step_size: float,
    radius: float,
) -> Array:
    """Projected stochastic gradient descent with a constant step, and its iterates averaged.

    theta_(t+1) is theta_t - step_size gradient(theta_t), projected on the centred ball.

    Args:
        gradient: Maps a point of shape (d,) to an estimate of a subgradient there. It is called
            steps - 1 times, in order.
        start: The point theta_0, of shape (d,).
        steps: The number of points to average, at least 1.
        step_size: The step size, positive.
        radius: The radius of the ball, positive.

    Returns:
        The mean of theta_0 to theta_(steps-1), of shape (d,).

    Source:
        Shalev-Shwartz and Ben-David (2014), Understanding Machine Learning, sections 14.3 and
        14.4.1.

    >>> averaged_sgd(lambda theta: [-4], [0], 4, 0.5, 3).tolist()
    [2.0]
    """
    theta = arg.vector("start", start)
    steps = arg.count("steps", steps)
    step_size = float(arg.positive("step_size", step_size))
    radius = float(arg.positive("radius", radius))
    total = theta
    for _ in range(steps - 1):
        theta = _project(theta - step_size * _evaluate(gradient, theta), radius)
        total = total + theta
    return total / steps


def sgd_bound(steps: ArrayLike, step_size: ArrayLike, radius: ArrayLike, bound: ArrayLike) -> Reals:
    """radius^2 / (2 step_size steps) + step_size bound^2 / 2, the guarantee of `averaged_sgd`.

    It bounds the expected gap to the least value on the ball, for a convex function, a start at 0
    and estimates that are unbiased given the past. The step size radius / (bound sqrt(steps))
    makes it least, at radius bound / sqrt(steps).

    Args:
        steps: The number of points averaged, at least 1.
        step_size: The step size, positive.
        radius: The radius of the ball, positive.
        bound: The largest norm of an estimate of the subgradient.

    Returns:
        The bound on the gap, broadcast over the arguments.

    Source:
        Shalev-Shwartz and Ben-David (2014), Understanding Machine Learning, theorem 14.8 and
        section 14.4.1, for the best step size.

    >>> sgd_bound(16, 0.25, 2, 2)
    1.0
    """
    step_size = arg.positive("step_size", step_size)
    travel = arg.positive("radius", radius) ** 2 / (step_size * arg.counts("steps", steps))
    return arg.unwrap((travel + step_size * arg.nonnegative("bound", bound) ** 2) / 2)


def _hinge_passes(signed: Array, step_size: float, radius: float) -> Array:
    """One pass over each of several samples at once; `signed` holds y x, as (samples, n, d)."""
    step_size = float(arg.positive("step_size", step_size))
    radius = float(arg.positive("radius", radius))
    thetas = np.zeros_like(signed[:, 0])
    total = np.zeros_like(signed[:, 0])
    for rows in signed.transpose(1, 0, 2):
        total += thetas
        active = np.sum(thetas * rows, axis=1, keepdims=True) < 1
        thetas = _project(thetas + step_size * active * rows, radius)
    return np.asarray(total / signed.shape[1])


def hinge_pass(X: ArrayLike, y: ArrayLike, step_size: float, radius: float) -> Array:
    """`averaged_sgd` on the hinge loss from 0, with one step for each example, in order.

    On independent examples, `sgd_bound` holds for its excess hinge risk over the ball, with
    `bound` the largest possible norm of an input.

    Args:
        X: The inputs, of shape (n, d).
        y: The labels, -1 or 1, of shape (n,).
        step_size: The step size, positive.
        radius: The radius of the ball, positive.

    Returns:
        The mean of theta_0 to theta_(n-1), of shape (d,).

    Source:
        Shalev-Shwartz and Ben-David (2014), Understanding Machine Learning, section 14.5.1, for any
        convex Lipschitz loss.

    >>> hinge_pass([[2], [3], [1], [5]], [1, 1, -1, 1], 0.25, 4).tolist()
    [0.3125]
    """
    X, y = arg.paired(X, arg.finite("y", y))
    arg.require(np.abs(y) == 1, "labels must be -1 or 1")
    return np.asarray(_hinge_passes((X * y[:, None])[None], step_size, radius)[0])


@dataclass(frozen=True)
class NoisyAxes:
    """A classification problem whose hinge risk is known exactly, at every point of a ball.

    The input is uniform on the 2 d points at distance `bound` from 0 along the axes. The label is
    the sign of its non-zero coordinate, reversed with probability `flip`.

    Args:
        d: The dimension, at least 1.
        flip: The probability of a reversed label, from 0 to 1/2.
        bound: The norm of every input, positive.
        radius: The radius of the ball of predictors, positive.

    Source:
        Direct: the risk is a mean of one conditional hinge risk for each axis.

    >>> NoisyAxes(d=2, flip=0.25, bound=1, radius=2).excess_risk([0, 1])
    0.25
    """

    d: int
    flip: float
    bound: float
    radius: float

    def __post_init__(self) -> None:
        arg.count("d", self.d)
        arg.require(arg.probability("flip", self.flip) <= 0.5, "flip must be at most 1/2")
        arg.positive("bound", self.bound)
        arg.positive("radius", self.radius)

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Independent examples: inputs of shape (n, d), and labels of shape (n,)."""
        n = arg.count("n", n)
        rng = arg.generator(rng)
        sides = np.where(rng.random(n) < 0.5, -1.0, 1.0)
        X = np.zeros((n, self.d))
        X[np.arange(n), rng.integers(self.d, size=n)] = self.bound * sides
        return X, np.where(rng.random(n) < self.flip, -sides, sides)

    def excess_risk(self, theta: ArrayLike) -> float:
        """The hinge risk of theta, of shape (d,), minus the least on the ball."""
        theta = arg.vector("theta", theta)
        arg.require(len(theta) == self.d, f"theta needs {self.d} entries")
        return float(self._excess_risks(theta))

    def sgd_excess_risks(
        self, n: int, step_size: float, reps: int, rng: np.random.Generator
    ) -> Array:
        """The excess risk of `hinge_pass` on each of `reps` fresh samples of size n."""
        n = arg.count("n", n)
        risks = np.empty(arg.count("reps", reps))
        # Each part's samples hold about 2^19 numbers, so memory does not grow with reps.
        for part in np.array_split(risks, min(reps, 1 + reps * n * self.d // 2**19)):
            X, y = self.sample(len(part) * n, rng)
            signed = (X * y[:, None]).reshape(len(part), n, self.d)
            part[:] = self._excess_risks(_hinge_passes(signed, step_size, self.radius))
        return risks

    def _excess_risks(self, thetas: Array) -> Array:
        # By symmetry and convexity, some minimiser has equal coordinates.
        best = min(1, self.bound * self.radius / math.sqrt(self.d))
        risks = np.mean(HINGE.conditional_risk(1 - self.flip, self.bound * thetas), axis=-1)
        return np.asarray(risks - HINGE.conditional_risk(1 - self.flip, best))

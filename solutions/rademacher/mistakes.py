"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import math

import numpy as np
import rademacher as model

PHI = {
    "hinge": lambda u: np.maximum(1 - u, 0),
    "square": lambda u: (1 - u) ** 2,
    "logistic": lambda u: np.logaddexp(0, -u),
}


def _best(name, eta):
    if name == "logistic":
        return np.log(eta / (1 - eta))
    return np.sign(2 * eta - 1) if name == "hinge" else 2 * eta - 1


def _risk(name, p, eta, g):
    return p @ (eta * PHI[name](g) + (1 - eta) * PHI[name](-g))


def approximation_error__whole_risk(name, p, eta, B):
    """This is the least risk in the class. Part of it is noise, which no class could remove."""
    return _risk(name, p, eta, np.clip(_best(name, eta), -B, B))


def approximation_error__one_side(name, p, eta, B):
    """You limit the scores from above only. A very negative score is outside the class too."""
    best = _best(name, eta)
    return _risk(name, p, eta, np.minimum(best, B)) - _risk(name, p, eta, best)


def approximation_error__always_at_the_edge(name, p, eta, B):
    """You make every score as large as is allowed, even where the best one is inside the class."""
    return _risk(name, p, eta, B * np.sign(2 * eta - 1)) - _risk(name, p, eta, _best(name, eta))


def approximation_error__equal_weights(name, p, eta, B):
    """You give every input the same weight, but some are more likely than others."""
    return model.approximation_error(name, np.full(len(p), 1 / len(p)), eta, B)


def approximation_error__hinge_as_square(name, p, eta, B):
    r"""For the hinge loss your best score is $2 \eta - 1$. That one belongs to the square loss."""
    best = _best("square" if name == "hinge" else name, eta)
    return _risk(name, p, eta, np.clip(best, -B, B)) - _risk(name, p, eta, best)


def _correlations(values, draws, rng):
    return rng.choice([-1, 1], (draws, values.shape[1])) @ values.T / values.shape[1]


def rademacher_complexity__absolute(values, draws, rng):
    """Your law is right only if each row's opposite is a row too. Is there an absolute value?"""
    return np.abs(_correlations(values, draws, rng)).max(axis=1).mean()


def rademacher_complexity__mean_first(values, draws, rng):
    """With several rows your law is wrong. Do all face the same signs? Does each draw pick anew?"""
    return _correlations(values, draws, rng).mean(axis=0).max()


def rademacher_complexity__one_draw(values, draws, rng):
    """Your result varies too much to be a mean of that many independent draws."""
    return _correlations(values, 1, rng).max()


def rademacher_complexity__never_negative(values, draws, rng):
    """Your suprema are never below 0. What if every row disagrees with the signs?"""
    return _correlations(values, draws, rng).max(axis=1, initial=0).mean()


def rademacher_complexity__zeros_and_ones(values, draws, rng):
    """Your signs are 0 and 1. They should be -1 and 1."""
    n = values.shape[1]
    return np.max(rng.integers(2, size=(draws, n)) @ values.T, axis=1).mean() / n


def rademacher_complexity__best_draw(values, draws, rng):
    """You take the largest over the draws and the mean over the rows. Check your axes."""
    return _correlations(values, draws, rng).max(axis=0).mean()


def rademacher_complexity__signs_for_each_row(values, draws, rng):
    """You draw new signs for each row. In one draw, all the rows face the same signs."""
    signs = rng.choice([-1, 1], (draws, *values.shape))
    return np.mean(signs * values, axis=2).max(axis=1).mean()


def ball_suprema__same_norm(X, noise, D, p):
    r"""You measure the vector in the ball's own norm. That is right only for $p = 2$."""
    return D * np.linalg.norm(noise @ X, p, axis=1) / len(X)


def ball_suprema__positive_corners(X, noise, D, p):
    r"""For $p = 1$ you try only half of the corners: an entry of $\theta$ may be negative."""
    if p == 1:
        return D * (noise @ X).max(axis=1) / len(X)
    return model.ball_suprema(X, noise, D, p)


def ball_suprema__sum(X, noise, D, p):
    """You sum over the sample where the definition takes a mean."""
    return len(X) * model.ball_suprema(X, noise, D, p)


def ball_suprema__unit_ball(X, noise, D, p):
    """These are the suprema over the ball of radius 1, whatever $D$ is."""
    return model.ball_suprema(X, noise, 1, p)


def ball_suprema__size_of_largest(X, noise, D, p):
    """For $p = 1$ you take the size of the largest coordinate. Another may be larger in size."""
    return np.abs(ball_suprema__positive_corners(X, noise, D, p))


def ball_suprema__signed_sum(X, noise, D, p):
    r"""For $p = \infty$ your coordinates cancel. Each entry of $\theta$ may have its own sign."""
    if p == np.inf:
        return D * np.abs((noise @ X).sum(axis=1)) / len(X)
    return model.ball_suprema(X, noise, D, p)


def sampled_suprema__one_sample(draw, n, D, p, reps, rng):
    """Your law is right only while the inputs are constant. Does each replicate get new ones?"""
    return model.ball_suprema(draw(n), rng.choice([-1, 1], (reps, n)), D, p)


def sampled_suprema__no_signs(draw, n, D, p, reps, rng):
    """Your law is right only for symmetric inputs. Does each replicate get new random signs?"""
    samples = np.split(draw(n * reps), reps)
    return [model.ball_suprema(X, np.ones((1, n)), D, p)[0] for X in samples]


def _signed_means(draw, n, reps, signs):
    """The mean of each replicate's inputs times `signs`, which may have one for each coordinate."""
    return np.mean(draw(reps * n).reshape(reps, n, -1) * signs, axis=1)


def sampled_suprema__same_norm(draw, n, D, p, reps, rng):
    r"""You measure the vector in the ball's own norm. That is right only for $p = 2$."""
    means = _signed_means(draw, n, reps, rng.choice([-1, 1], (reps, n, 1)))
    return D * np.linalg.norm(means, p, axis=1)


def sampled_suprema__zeros_and_ones(draw, n, D, p, reps, rng):
    """Your signs are 0 and 1. They should be -1 and 1."""
    means = _signed_means(draw, n, reps, rng.integers(2, size=(reps, n, 1)))
    return D * np.linalg.norm(means, {1: np.inf, 2: 2, np.inf: 1}[p], axis=1)


def sampled_suprema__sign_for_each_entry(draw, n, D, p, reps, rng):
    """You draw a sign for each coordinate. All the coordinates of one input share its sign."""
    X = draw(reps * n).reshape(reps, n, -1)
    means = np.mean(X * rng.choice([-1, 1], X.shape), axis=1)
    return D * np.linalg.norm(means, {1: np.inf, 2: 2, np.inf: 1}[p], axis=1)


def slepian_bounds__no_root_two(values, expected_maximum):
    r"""Your bounds are too large by a factor of $\sqrt{2}$. What is the variance of $Z_j - Z_k$?"""
    return np.sqrt(2) * np.array(model.slepian_bounds(values, expected_maximum))


def slepian_bounds__root_n(values, expected_maximum):
    r"""Your bounds are too large by a factor of $\sqrt{n}$. A variance squares the $1/n$."""
    return np.sqrt(values.shape[1]) * np.array(model.slepian_bounds(values, expected_maximum))


def slepian_bounds__own_distance(values, expected_maximum):
    """Your lower bound is always 0, as it is if you compare a row with itself."""
    return 0.0, model.slepian_bounds(values, expected_maximum)[1]


def slepian_bounds__neighbours(values, expected_maximum):
    """You compare each row only with the next. The lemma asks about every pair."""
    scales = np.linalg.norm(np.diff(values, axis=0), axis=1) / (values.shape[1] * np.sqrt(2))
    return scales.min() * expected_maximum, scales.max() * expected_maximum


def slepian_bounds__squared_distances(values, expected_maximum):
    """Your $c$ is the square of the right one. The lemma compares variances, which hold $c^2$."""
    return np.square(model.slepian_bounds(values, 1)) * expected_maximum


def _slope(name, reach):
    return {"hinge": 1, "square": 2 * (1 + reach), "logistic": 1 / (1 + np.exp(-reach))}[name]


def _calibrated(name, excess):
    return {"hinge": excess, "square": np.sqrt(excess), "logistic": np.sqrt(2 * excess)}[name]


def classification_bound__no_symmetrisation(name, A, R, D, n):
    """Your estimation error is half of what it should be. Look again at symmetrisation."""
    return model.classification_bound(name, A, R, D, 4 * n)


def classification_bound__two_suprema(name, A, R, D, n):
    """Your estimation error is twice what these steps give. Step 1 has a single supremum."""
    return model.classification_bound(name, A, R, D, n / 4)


def classification_bound__surrogate_risk(name, A, R, D, n):
    """This bounds the excess surrogate risk. One more step leads to the excess 0-1 risk."""
    return A + 2 * _slope(name, R * D) * R * D / np.sqrt(n)


def classification_bound__global_slope(name, A, R, D, n):
    """The logistic loss is 1-Lipschitz, but on a bounded interval a smaller constant is valid."""
    G = 1 if name == "logistic" else _slope(name, R * D)
    return _calibrated(name, A + 2 * G * R * D / np.sqrt(n))


def classification_bound__near_end(name, A, R, D, n):
    """Your $G$ is too small for the square loss, which is steepest at the most negative margin."""
    G = 2 * R * D if name == "square" else _slope(name, R * D)
    return _calibrated(name, A + 2 * G * R * D / np.sqrt(n))


def classification_bound__approximation_outside(name, A, R, D, n):
    """You add $A$ after the calibration. It is part of the excess surrogate risk."""
    return A + model.classification_bound(name, 0, R, D, n)


def classification_bound__psi_not_inverted(name, A, R, D, n):
    r"""You apply $\psi$ to the excess surrogate risk. To bound $t$, you must undo it."""
    excess = classification_bound__surrogate_risk(name, A, R, D, n)
    return {"hinge": excess, "square": excess**2, "logistic": excess**2 / 2}[name]


def greedy_net__last_centre(points, epsilon):
    """You compare a point with the latest centre only. It may be close to an earlier one."""
    centres = [0]
    for i, point in enumerate(points):
        if np.linalg.norm(point - points[centres[-1]]) > epsilon:
            centres.append(i)
    return centres


def greedy_net__squared_distance(points, epsilon):
    r"""You compare a squared distance with $\epsilon$, so your net has another radius."""
    return model.greedy_net(points, np.sqrt(epsilon))


def greedy_net__all_earlier_points(points, epsilon):
    """You pass over a point that is near any earlier point, even one that is not a centre."""
    return [
        i
        for i, point in enumerate(points)
        if np.all(np.linalg.norm(points[:i] - point, axis=1) > epsilon)
    ]


def greedy_net__far_from_any(points, epsilon):
    """You take a point that is far from some centre. It must be far from all of them."""
    centres = [0]
    for i, point in enumerate(points):
        if np.any(np.linalg.norm(points[centres] - point, axis=1) > epsilon):
            centres.append(i)
    return centres


def ellipsoid_entropy__all_axes(axes, epsilon):
    """Your lower bound uses every axis. A short axis weakens it, and you may project that away."""
    return np.log(axes / epsilon).sum(), model.ellipsoid_entropy(axes, epsilon)[1]


def ellipsoid_entropy__no_room(axes, epsilon):
    r"""Your upper bound takes $r = \epsilon$, which leaves no room for the dropped coordinates."""
    logs = np.log(axes[axes > epsilon] / epsilon)
    return logs.sum(), (logs + np.log(3)).sum()


def ellipsoid_entropy__whole_radius(axes, epsilon):
    """Your upper bound is too small. The balls that do not overlap have only half the radius."""
    r = epsilon / np.sqrt(2)
    return model.ellipsoid_entropy(axes, epsilon)[0], np.log(1.5 * axes[axes > r] / r).sum()


def ellipsoid_entropy__same_axes(axes, epsilon):
    r"""Your upper bound keeps only the axes above $\epsilon$. Its set $J$ has another threshold."""
    r = epsilon / np.sqrt(2)
    return model.ellipsoid_entropy(axes, epsilon)[0], np.log(3 * axes[axes > epsilon] / r).sum()


def ellipsoid_entropy__factor_once(axes, epsilon):
    """Your upper bound has its constant factor once. A volume gains it along every axis."""
    lower, upper = model.ellipsoid_entropy(axes, epsilon)
    kept = np.sum(axes > epsilon / np.sqrt(2))
    return lower, upper - max(kept - 1, 0) * np.log(3)


def _masses(n, eta):
    return np.array([math.comb(n, k) * eta**k * (1 - eta) ** (n - k) for k in range(n + 1)])


def _mean_risk(n, low, high, says_one):
    under_low, under_high = _masses(n, low) @ says_one, _masses(n, high) @ (1 - says_one)
    return ((1 - 2 * low) * under_low + (2 * high - 1) * under_high) / 2


def two_point_bound__majority(n, low, high):
    """This is the risk of the majority vote. A learner that knows both laws can do better."""
    return _mean_risk(n, low, high, (1 + np.sign(np.arange(n + 1) - n / 2)) / 2)


def two_point_bound__likelier_law(n, low, high):
    """Your learner backs the likelier law, but the two wrong predictions do not cost the same."""
    return _mean_risk(n, low, high, 1.0 * (_masses(n, high) > _masses(n, low)))


def two_point_bound__testing_error(n, low, high):
    """This is the least chance of naming the wrong law. The excess risk also counts the cost."""
    return np.minimum(_masses(n, low), _masses(n, high)).sum() / 2


def two_point_bound__sum(n, low, high):
    """This is the sum of the two expected excess risks, and not their mean."""
    return 2 * model.two_point_bound(n, low, high)


def two_point_bound__no_binomial_coefficient(n, low, high):
    """You count one sequence for each number of positive labels. Many have that number."""
    k = np.arange(n + 1)
    costs = [abs(2 * eta - 1) * eta**k * (1 - eta) ** (n - k) for eta in (low, high)]
    return np.minimum(*costs).sum() / 2

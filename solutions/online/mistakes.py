"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import numpy as np
import online as model


def defeat_learner__leader_only(learner, K, T):
    """You charge the experts in turn. That defeats one rule, but you must ask this learner."""
    return np.eye(K)[np.arange(T) % K]


def defeat_learner__whole_table(learner, K, T):
    """You show the learner rows of rounds that are not yet played, which may change its pick."""
    losses = np.zeros((T, K))
    for t in range(T):
        losses[t, learner(losses)] = 1
    return losses


def defeat_learner__spares_one(learner, K, T):
    """You charge experts that were not picked, so the best expert's total is too large."""
    losses = np.ones((T, K))
    for t in range(T):
        losses[t, learner(losses[:t]) - 1] = 0
    return losses


def _softmin(scores):
    weights = np.exp(scores.min() - scores)
    return weights / weights.sum()


class ExponentialWeights__constant_step_tuning(model.ExponentialWeights):
    r"""Your $c$ is too large by $\sqrt 2$. The steps add up to about $2 c \sqrt T$."""

    def weights(self):
        return _softmin(np.sqrt(8 * np.log(len(self.totals)) / self.t) * self.totals)


class ExponentialWeights__late_step(model.ExponentialWeights):
    """Your steps are one round late. The weights after one loss are those of round 2."""

    def weights(self):
        step = 2 * np.sqrt(np.log(len(self.totals)) / max(self.t - 1, 1))
        return _softmin(step * self.totals)


class ExponentialWeights__old_steps(model.ExponentialWeights):
    """Each loss keeps the step that it first had. This round's step must multiply them all."""

    def weights(self):
        return _softmin(self.totals)

    def update(self, losses):
        self.t += 1
        self.totals += 2 * np.sqrt(np.log(len(losses)) / self.t) * losses


class ExponentialWeights__last_losses_only(model.ExponentialWeights):
    """Your weights depend on the last round's losses alone. They need the totals."""

    def update(self, losses):
        self.totals = np.array(losses, dtype=float)
        self.t += 1


class ExponentialWeights__step_never_falls(model.ExponentialWeights):
    """Your step stays at its value for round 2. It must fall as the rounds go by."""

    def weights(self):
        return _softmin(np.sqrt(2 * np.log(len(self.totals))) * self.totals)


class OnlineDescent__radius_for_diameter(model.OnlineDescent):
    r"""For $\mu = 0$ your steps are half the right size. Points of the ball can be $2r$ apart."""

    def update(self, gradient):
        super().update(gradient if self.mu else gradient / 2)


class OnlineDescent__ignores_curvature(model.OnlineDescent):
    r"""You take the steps for $\mu = 0$ even when $\mu > 0$, so the first sum does not vanish."""

    def __init__(self, d, r, G, mu):
        super().__init__(d, r, G, 0)


class OnlineDescent__clips(model.OnlineDescent):
    """You clip each coordinate, which finds the nearest point of a cube and not of the ball."""

    def update(self, gradient):
        step = 1 / (self.mu * self.t) if self.mu else np.sqrt(2 / self.t) * self.r / self.G
        self.theta = np.clip(self.theta - step * gradient, -self.r, self.r)
        self.t += 1


class OnlineDescent__no_projection(model.OnlineDescent):
    """Your points leave the ball. Each step ends at the nearest point inside it."""

    def update(self, gradient):
        step = 1 / (self.mu * self.t) if self.mu else np.sqrt(2 / self.t) * self.r / self.G
        self.theta = self.theta - step * gradient
        self.t += 1


class OnlineDescent__early_step(model.OnlineDescent):
    """Your steps are one round ahead. The first update uses the step of round 1."""

    def __init__(self, d, r, G, mu):
        super().__init__(d, r, G, mu)
        self.t = 2


def online_to_batch__last_point(learner, loss, sample, B, delta):
    """You return the learner's final point. A small regret says nothing about that one point."""
    _, bound = model.online_to_batch(learner, loss, sample, B, delta)
    return learner.point(), bound


def online_to_batch__points_after(learner, loss, sample, B, delta):
    """You average the points after each update. Use those that were played on the examples."""
    first = np.array(learner.point())
    point, bound = model.online_to_batch(learner, loss, sample, B, delta)
    return point + (learner.point() - first) / len(sample), bound


def online_to_batch__wide_interval(learner, loss, sample, B, delta):
    r"""Your margin is twice too large. Given the past, only the loss varies, not the risk."""
    return model.online_to_batch(learner, loss, sample, 2 * B, delta)


def online_to_batch__two_sided(learner, loss, sample, B, delta):
    r"""You spend half of $\delta$ on each tail, but only one of them matters here."""
    return model.online_to_batch(learner, loss, sample, B, delta / 2)


def online_to_batch__training_loss(learner, loss, sample, B, delta):
    """Your bound starts from the averaged point's loss on the sample, which it has already seen."""
    point, _ = model.online_to_batch(learner, loss, sample, B, delta)
    margin = B * np.sqrt(-np.log(delta) / (2 * len(sample)))
    return point, np.mean([loss(point, z)[0] for z in sample]) + margin


def stable_penalty__no_root(n, G, r):
    r"""This is the square of the right order. Equating the two terms gives $\lambda^2$."""
    return G**2 / (r**2 * n)


def stable_penalty__distance_for_gap(n, G, r):
    r"""Your power of $G$ is too small. The theorem's bound on the gap has $G^2$."""
    return np.sqrt(G / n) / r


def stable_penalty__radius_not_squared(n, G, r):
    """Your power of $r$ is wrong. The penalty at $u$ holds the square of its norm."""
    return G / np.sqrt(r * n)


def unstable_pair__zeros(n, lam, theta):
    """Your shared entries are 0, so the first minimiser does not depend on `theta`."""
    return np.append(1, np.zeros(n - 1)), np.append(-1, np.zeros(n - 1))


def unstable_pair__removes(n, lam, theta):
    """You change the entry by 1, which moves the minimiser half as far. It can change by more."""
    first, _ = model.unstable_pair(n, lam, theta)
    return first, np.append(0, first[1:])


def unstable_pair__forgets_changed_entry(n, lam, theta):
    """The entry that changes counts in the first mean too, so the others must offset it."""
    shared = np.full(n - 1, lam * theta)
    return np.append(1, shared), np.append(-1, shared)


class Exp3__raw_loss(model.Exp3):
    """Your estimate is the loss itself, whose mean is too small for an arm that is seldom drawn."""

    def update(self, arm, loss):
        super().update(arm, loss * self.p[arm])


class Exp3__uniform_probability(model.Exp3):
    """You multiply the loss by $K$, which is unbiased only while the arms are equally likely."""

    def update(self, arm, loss):
        super().update(arm, loss * self.p[arm] * len(self.p))


class Exp3__no_arms_in_step(model.Exp3):
    r"""Your steps are too large by $\sqrt K$. Each arm can add 1 to the last expectation."""

    def weights(self):
        self.p = _softmin(np.sqrt(np.log(len(self.estimates)) / self.t) * self.estimates)
        return self.p


class Exp3__next_rounds_probability(model.Exp3):
    """You divide by a probability with the next round's step. The arm was drawn with this one's."""

    def update(self, arm, loss):
        self.t += 1
        self.estimates[arm] += loss / self.weights()[arm]

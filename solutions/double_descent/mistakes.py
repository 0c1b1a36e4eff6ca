"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import math

import double_descent as model
import matplotlib.pyplot as plt
import numpy as np


def descent_limit__ignores_start(Phi, y, start):
    """This is the limit from 0. When $d > n$, part of the start is never forgotten."""
    return np.linalg.pinv(Phi) @ y


def descent_limit__adds_whole_start(Phi, y, start):
    """You add the whole start to the limit from 0. The sum no longer minimises the error."""
    return start + np.linalg.pinv(Phi) @ y


def descent_limit__move_only(Phi, y, start):
    """You return the move from the start to the limit, and not the limit itself."""
    return model.descent_limit(Phi, y, start) - start


def descent_limit__keeps_seen_part(Phi, y, start):
    """You keep the part of the start that lies along the rows. That is the part that moves."""
    return np.linalg.pinv(Phi) @ (y + Phi @ start)


def isotropic_risk__no_bias(n, d, sigma, theta_norm):
    r"""You count the noise alone. When $d > n$, part of $\theta$ is missed even without noise."""
    return model.isotropic_risk(n, d, sigma, 0)


def isotropic_risk__seen_part(n, d, sigma, theta_norm):
    r"""You charge for the part of $\theta$ along the rows. That is the part that the fit finds."""
    return model.isotropic_risk(n, d, sigma, 0) + (d > n) * theta_norm**2 * n / d


def isotropic_risk__unsquared_norm(n, d, sigma, theta_norm):
    r"""You take theta_norm for the squared norm of $\theta$. It is the norm itself."""
    return model.isotropic_risk(n, d, sigma, math.sqrt(theta_norm))


def isotropic_risk__wrong_trace(n, d, sigma, theta_norm):
    """For $d > n$ your noise term is too large. What size is the matrix that you invert there?"""
    return model.isotropic_risk(n, d, 0, theta_norm) + sigma**2 * d / (abs(n - d) - 1)


def isotropic_risk__squared_share(n, d, sigma, theta_norm):
    r"""You square the share of $\theta$ that is missed, as if $P$ were its own mean."""
    return model.isotropic_risk(n, d, sigma, theta_norm * math.sqrt(max(1 - n / d, 0)))


def isotropic_risk__no_minus_one(n, d, sigma, theta_norm):
    """Your noise term divides by the gap between $n$ and $d$. Read the first fact again."""
    return model.isotropic_risk(n, d, 0, theta_norm) + sigma**2 * min(n, d) / abs(n - d)


def truncated_risks__forgets_omitted(sample, theta, n, d, reps):
    """You compare the first d coefficients alone. The others, set to 0, are wrong too."""
    return model.truncated_risks(sample, theta[:d], n, d, reps)


def truncated_risks__all_features(sample, theta, n, d, reps):
    """You fit all the features, whatever d is. The model sees the first d alone."""
    return model.truncated_risks(sample, theta, n, len(theta), reps)


def truncated_risks__unsquared(sample, theta, n, d, reps):
    r"""You return the distance from $\theta$. The excess risk is its square."""
    return np.sqrt(model.truncated_risks(sample, theta, n, d, reps))


def truncated_risks__one_training_set(sample, theta, n, d, reps):
    """Your replicates all have the same value. Each needs observations of its own."""
    return np.repeat(model.truncated_risks(sample, theta, n, d, 1), reps)


def truncated_risks__cuts_the_full_fit(sample, theta, n, d, reps):
    """You fit all the features and then keep the first d coefficients. Fit those d alone."""
    fits = [np.linalg.pinv(Phi) @ y for Phi, y in (sample(n) for _ in range(reps))]
    return np.sum((np.array(fits) - theta)[:, :d] ** 2, axis=1) + np.sum(theta[d:] ** 2)


def plot_double_descent__other_heights(theta, n, sigma):
    """Neither curve has the expected points. Check their ranges, and both costs of leaving out."""
    for branch in range(1, n - 1), range(n + 2, len(theta) + 1):
        risks = [model.isotropic_risk(n, d, sigma, np.linalg.norm(theta[:d])) for d in branch]
        plt.semilogy(branch, risks)
    plt.gca().set(xlabel="d", ylabel="risk")


def plot_double_descent__linear_heights(theta, n, sigma):
    """Your curves are right, but the axes are not as the exercise asks."""
    model.plot_double_descent(theta, n, sigma)
    plt.yscale("linear")


def plot_double_descent__joined(theta, n, sigma):
    """Your points are right, but a line joins the two curves. Draw each with a call of its own."""
    model.plot_double_descent(theta, n, sigma)
    below, above = plt.gca().lines
    below.set_data(*np.vstack([below.get_xydata(), above.get_xydata()]).T)
    above.remove()


def _plot_risks(theta, n, risk):
    for branch in range(1, n - 1), range(n + 2, len(theta) + 1):
        plt.semilogy(branch, [risk(theta[:d], np.sum(theta[d:] ** 2)) for d in branch])
    plt.gca().set(xlabel="d", ylabel="risk")


def plot_double_descent__omitted_not_noise(theta, n, sigma):
    """You charge for the omitted coefficients, but not for the noise that they add to the fit."""

    def risk(kept, omitted):
        return omitted + model.isotropic_risk(n, len(kept), sigma, np.linalg.norm(kept))

    _plot_risks(theta, n, risk)


def plot_double_descent__omitted_only_noise(theta, n, sigma):
    """You count the omitted features as noise, but not the error of setting their weights to 0."""

    def risk(kept, omitted):
        noise = math.sqrt(sigma**2 + omitted)
        return model.isotropic_risk(n, len(kept), noise, np.linalg.norm(kept))

    _plot_risks(theta, n, risk)


def tuned_ridge__missing_n(Phi, sigma, theta_norm):
    r"""You return $n \lambda$, the penalty for the sum of the squared errors and not their mean."""
    lam, risk = model.tuned_ridge(Phi, sigma, theta_norm)
    return len(Phi) * lam, risk


def tuned_ridge__drops_unseen(Phi, sigma, theta_norm):
    """When $d > n$ your risk has only $n$ terms. The directions that the data miss cost too."""
    n, d = Phi.shape
    lam, risk = model.tuned_ridge(Phi, sigma, theta_norm)
    return lam, risk - max(d - n, 0) * theta_norm**2 / d


def tuned_ridge__whole_norm_each(Phi, sigma, theta_norm):
    r"""You give each direction the whole squared norm of $\theta$. The $d$ directions share it."""
    return model.tuned_ridge(Phi, sigma, theta_norm * math.sqrt(Phi.shape[1]))


def tuned_ridge__variance_only(Phi, sigma, theta_norm):
    """Your risk counts the noise alone. The penalty also causes a bias."""
    lam, _ = model.tuned_ridge(Phi, sigma, theta_norm)
    squares = np.linalg.svd(Phi, compute_uv=False) ** 2
    return lam, sigma**2 * np.sum(squares / (squares + len(Phi) * lam) ** 2)


def tangent_kernel__output_weights_only(A, B, W, a):
    """You differentiate in the $a_j$ alone. The $w_j$ are trained too."""
    return model.tangent_kernel(A, B, W, 0 * a)


def tangent_kernel__input_weights_only(A, B, W, a):
    """You differentiate in the $w_j$ alone. The $a_j$ are trained too."""
    return model.tangent_kernel(A, B, W, a) - model.tangent_kernel(A, B, W, 0 * a)


def tangent_kernel__one_root(A, B, W, a):
    r"""You divide by $\sqrt m$ once. Each of the two gradients carries that factor."""
    return model.tangent_kernel(A, B, W, a) * math.sqrt(len(a))


def tangent_kernel__no_output_weight(A, B, W, a):
    """Your result does not depend on `a`. By the chain rule, the derivative in $w_j$ does."""
    return model.tangent_kernel(A, B, W, np.ones(len(a)))


def tangent_kernel__output_weight_once(A, B, W, a):
    """Your term from the $w_j$ has each $a_j$ once. Both gradients carry that factor."""
    inner = (A @ B.T) * (((A @ W.T > 0) * a) @ (B @ W.T > 0).T)
    return model.tangent_kernel(A, B, W, 0 * a) + inner / len(a)


def tangent_kernel__no_indicators(A, B, W, a):
    """Your term from the $w_j$ counts neurons that are off, where the ReLU is flat."""
    return model.tangent_kernel(A, B, W, 0 * a) + A @ B.T * np.mean(a**2)


def tangent_kernel__no_inner_product(A, B, W, a):
    """Your term from the $w_j$ lacks a factor. The derivative in $w_j$ is a vector."""
    inner = ((A @ W.T > 0) * a**2) @ (B @ W.T > 0).T
    return model.tangent_kernel(A, B, W, 0 * a) + inner / len(a)


def tangent_kernel__size_of_output_weight(A, B, W, a):
    """Your term from the $w_j$ has each $|a_j|$ once. Both gradients carry a factor $a_j$."""
    return model.tangent_kernel(A, B, W, np.sqrt(np.abs(a)))


def _terms(A, B):
    norms = np.outer(np.linalg.norm(A, axis=1), np.linalg.norm(B, axis=1))
    angles = np.arccos(np.clip(A @ B.T / norms, -1, 1))
    return norms * (np.sin(angles) + (np.pi - angles) * np.cos(angles)) / (2 * np.pi), angles


def limit_kernel__given_term_only(A, B):
    """This is the term that the handout gives. The derivatives in the $w_j$ add another."""
    return _terms(A, B)[0]


def limit_kernel__independent_signs(A, B):
    """You take the two signs to be independent. That holds only for orthogonal inputs."""
    return _terms(A, B)[0] + A @ B.T / 4


def limit_kernel__same_sign(A, B):
    """Your probability is twice too large. Both values must be positive, not just of one sign."""
    given, angles = _terms(A, B)
    return given + A @ B.T * (1 - angles / np.pi)


def limit_kernel__probability_alone(A, B):
    """You add the probability by itself. At a finite width, what does it multiply?"""
    given, angles = _terms(A, B)
    return given + (np.pi - angles) / (2 * np.pi)


def limit_kernel__wrong_wedge(A, B):
    """Your probability grows with the angle. Inputs that are close are more often both active."""
    given, angles = _terms(A, B)
    return given + A @ B.T * angles / (2 * np.pi)


def kernel_errors__squared(draw, x, z, m, reps):
    """You return the squared distance, which shrinks like $1/m$."""
    return model.kernel_errors(draw, x, z, m, reps) ** 2


def kernel_errors__signed(draw, x, z, m, reps):
    """You return the difference with its sign. A distance is never negative."""
    A, B = x[None], z[None]
    kernels = [model.tangent_kernel(A, B, *draw(m)).item() for _ in range(reps)]
    return np.array(kernels) - model.limit_kernel(A, B).item()


def kernel_errors__one_network(draw, x, z, m, reps):
    """Your replicates all have the same value. Each needs neurons of its own."""
    return np.repeat(model.kernel_errors(draw, x, z, m, 1), reps)


def _neuron_terms(draw, x, z, m, reps):
    """Each neuron's two terms of the kernel, with a row for each replicate, and the limit."""
    W, a = draw(reps * m)
    outer = (np.maximum(W @ x, 0) * np.maximum(W @ z, 0)).reshape(reps, m)
    inner = (outer > 0) * a.reshape(reps, m) ** 2 * (x @ z)
    return outer, inner, model.limit_kernel(x[None], z[None]).item()


def kernel_errors__absolute_first(draw, x, z, m, reps):
    """You average each neuron's distance from the limit, so errors never cancel. Mind the order."""
    outer, inner, limit = _neuron_terms(draw, x, z, m, reps)
    return np.abs(outer + inner - limit).mean(axis=1)


def kernel_errors__active_neurons_only(draw, x, z, m, reps):
    """You average over the neurons that are active at both inputs. The others count as 0."""
    outer, inner, limit = _neuron_terms(draw, x, z, m, reps)
    return np.abs((outer + inner).sum(axis=1) / np.maximum((outer > 0).sum(axis=1), 1) - limit)


def kernel_errors__no_output_weight(draw, x, z, m, reps):
    """Your kernel of width $m$ does not depend on the output weights that `draw` returns."""
    outer, _, limit = _neuron_terms(draw, x, z, m, reps)
    return np.abs(np.mean(outer + (outer > 0) * (x @ z), axis=1) - limit)


def kernel_errors__centred_on_replicates(draw, x, z, m, reps):
    """You measure from the mean of your own replicates, and not from the exact limit."""
    outer, inner, _ = _neuron_terms(draw, x, z, m, reps)
    kernels = np.mean(outer + inner, axis=1)
    return np.abs(kernels - kernels.mean())


class LinearisedNetwork__always_the_limit(model.LinearisedNetwork):
    """You fit the data exactly, whatever `steps` is. That happens only in the limit."""

    def __init__(self, kernel, step_size, steps):
        super().__init__(kernel, step_size, None)


class LinearisedNetwork__one_more_step(model.LinearisedNetwork):
    """You take one step too many. With `steps = 0` every prediction is 0."""

    def __init__(self, kernel, step_size, steps):
        super().__init__(kernel, step_size, None if steps is None else steps + 1)


class LinearisedNetwork__doubled_gradient(model.LinearisedNetwork):
    """Your steps are twice too long. The 2 from the square cancels the one in the objective."""

    def __init__(self, kernel, step_size, steps):
        super().__init__(kernel, 2 * step_size, steps)


class LinearisedNetwork__missing_n(model.LinearisedNetwork):
    """Your steps are $n$ times too long. The objective is a mean over the data, not a sum."""

    def fit(self, X, y):
        self.longer = model.LinearisedNetwork(self.kernel, len(y) * self.step_size, self.steps)
        self.longer.fit(X, y)
        return self

    def predict(self, X):
        return self.longer.predict(X)


class LinearisedNetwork__ignores_kernel(model.LinearisedNetwork):
    """Your results are those of `limit_kernel`. Call the `kernel` that you are given."""

    def __init__(self, kernel, step_size, steps):
        super().__init__(model.limit_kernel, step_size, steps)


class LinearisedNetwork__descends_in_alpha(model.LinearisedNetwork):
    r"""You follow the gradient in $\alpha$, which has one more factor $K$. Descend in $u$."""

    def fit(self, X, y):
        super().fit(X, y)
        if self.steps is not None:
            K = np.asarray(self.kernel(X, X))
            self.alpha_ = np.zeros(len(y))
            for _ in range(self.steps):
                self.alpha_ += self.step_size / len(y) * K @ (y - K @ self.alpha_)
        return self

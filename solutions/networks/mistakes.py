"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import networks as model
import numpy as np


def interpolating_network__slopes(knots, values):
    """Each neuron carries a whole slope, but the earlier neurons are still on and add theirs."""
    W, b, _ = model.interpolating_network(knots, values)
    return W, b, np.append(values[0], np.diff(values) / np.diff(knots))


def interpolating_network__no_constant(knots, values):
    """Your network has the right shape, but starts from 0 and not from the first value."""
    return [part[1:] for part in model.interpolating_network(knots, values)]


def interpolating_network__constant_in_bias(knots, values):
    """Your network is too high when the first value is negative. A ReLU's output never is."""
    W, b, a = model.interpolating_network(knots, values)
    b[0], a[0] = values[0], 1
    return W, b, a


def interpolating_network__even_knots(knots, values):
    """Your slopes are differences of values, which is right only for knots that are 1 apart."""
    W, b, _ = model.interpolating_network(knots, values)
    return W, b, np.append(values[0], np.diff(np.diff(values), prepend=0))


def interpolating_network__mirrored_corners(knots, values):
    """Your neurons bend at minus the knots. Check the sign of the biases."""
    W, _, a = model.interpolating_network(knots, values)
    return W, np.append(1, knots[:-1]), a


def _plot(g, widths, knots, size, bounds):
    import matplotlib.pyplot as plt

    x = np.linspace(0, 1, 501)
    errors = [size(np.interp(x, knots(m), g(knots(m))) - g(x)) for m in widths]
    plt.loglog(widths, errors, label="error")
    plt.loglog(widths, bounds, label="bound")
    plt.gca().set(xlabel="m", ylabel="error")
    plt.legend()


def _even(m):
    return np.linspace(0, 1, m)


def _largest(errors):
    return np.abs(errors).max()


def plot_grid_errors__spacing(g, C, widths):
    """Your errors are right, but your bound is not. How far apart are $m$ knots from 0 to 1?"""
    _plot(g, widths, _even, _largest, C / (8 * widths**2))


def plot_grid_errors__signed(g, C, widths):
    """Your errors are right only for a convex function. A distance counts on either side."""
    _plot(g, widths, _even, np.max, C / (8 * (widths - 1) ** 2))


def plot_grid_errors__short_grid(g, C, widths):
    """Your errors are not those of the stated grid. Is the first knot 0, and the last 1?"""
    _plot(g, widths, lambda m: np.arange(m) / m, _largest, C / (8 * (widths - 1) ** 2))


def plot_grid_errors__mean_error(g, C, widths):
    """You plot the mean of the errors. The bound is on the largest."""
    _plot(g, widths, _even, lambda errors: np.abs(errors).mean(), C / (8 * (widths - 1) ** 2))


def two_layer_gradients__no_mask(X, y, W, b, a):
    """Your gradients in $W$ and $b$ count points where the neuron is off, and so is flat."""
    back = np.outer(model.predict(X, W, b, a) - y, a) / len(y)
    return back.T @ X, back.sum(axis=0), model.two_layer_gradients(X, y, W, b, a)[2]


def two_layer_gradients__no_output_weight(X, y, W, b, a):
    """Your gradients in $W$ and $b$ lack a factor. How does a neuron reach the output?"""
    back = (model.predict(X, W, b, a) - y)[:, None] * (X @ W.T + b > 0) / len(y)
    return back.T @ X, back.sum(axis=0), model.two_layer_gradients(X, y, W, b, a)[2]


def two_layer_gradients__sum(X, y, W, b, a):
    """These are the gradients of a sum over the points. The risk is a mean."""
    return [len(y) * part for part in model.two_layer_gradients(X, y, W, b, a)]


def two_layer_gradients__no_half(X, y, W, b, a):
    """Your gradients are twice what they should be. This risk has a factor of 1/2."""
    return [2 * part for part in model.two_layer_gradients(X, y, W, b, a)]


def two_layer_gradients__finite_differences(X, y, W, b, a):
    """Your gradients are wrong very near a corner, as those from finite differences are."""
    parts = [np.array(part) for part in (W, b, a)]
    gradients = [np.zeros_like(part) for part in parts]
    for part, gradient in zip(parts, gradients, strict=True):
        for index, value in np.ndenumerate(part.copy()):
            for step in (1e-6, -1e-6):
                part[index] = value + step
                gradient[index] += np.mean((model.predict(X, *parts) - y) ** 2) / (4 * step)
            part[index] = value
    return gradients


def two_layer_gradients__before_the_relu(X, y, W, b, a):
    """Your gradient in $a$ uses each neuron's input, from before the ReLU."""
    in_W, in_b, _ = model.two_layer_gradients(X, y, W, b, a)
    return in_W, in_b, (model.predict(X, W, b, a) - y) @ (X @ W.T + b) / len(y)


def two_layer_gradients__relu_for_its_slope(X, y, W, b, a):
    """Your gradients in $W$ and $b$ use the value of the ReLU, where its derivative belongs."""
    back = np.outer(model.predict(X, W, b, a) - y, a) * np.maximum(X @ W.T + b, 0) / len(y)
    return back.T @ X, back.sum(axis=0), model.two_layer_gradients(X, y, W, b, a)[2]


class TwoLayerRegressor__double_decay(model.TwoLayerRegressor):
    r"""Your weight decay is twice what it should be. The penalty carries $\lambda / 2$."""

    def fit(self, X, y, step_size, lam, steps):
        return super().fit(X, y, step_size, 2 * lam, steps)


class TwoLayerRegressor__free_biases(model.TwoLayerRegressor):
    """Your biases do not decay. Here they are part of the penalty."""

    def fit(self, X, y, step_size, lam, steps):
        for _ in range(steps):
            before = self.b.copy()
            super().fit(X, y, step_size, lam, 1)
            self.b += step_size * lam * before
        return self


class TwoLayerRegressor__in_turn(model.TwoLayerRegressor):
    """You compute a gradient after moving another parameter. All three belong to one point."""

    def fit(self, X, y, step_size, lam, steps):
        parts = self.W, self.b, self.a
        for _ in range(steps):
            for i, part in enumerate(parts):
                part -= step_size * (model.two_layer_gradients(X, y, *parts)[i] + lam * part)
        return self


class TwoLayerRegressor__decay_without_step(model.TwoLayerRegressor):
    """Your weight decay is not multiplied by the step size. It is part of the gradient."""

    def fit(self, X, y, step_size, lam, steps):
        return super().fit(X, y, step_size, lam / step_size, steps)


class TwoLayerRegressor__decay_after_step(model.TwoLayerRegressor):
    """You shrink the parameters after moving them. Both terms belong to the same point."""

    def fit(self, X, y, step_size, lam, steps):
        for _ in range(steps):
            super().fit(X, y, step_size, 0, 1)
            for part in self.W, self.b, self.a:
                part *= 1 - step_size * lam
        return self


def _rescaled(W, b, a, norms, power):
    live = norms * a != 0
    c = (np.where(live, np.abs(a), 1) / np.where(live, norms, 1)) ** power
    return W * (live * c)[:, None], b * live * c, a * live / c


def _norms(W, b):
    return np.linalg.norm(np.column_stack([W, b]), axis=1)


def rebalance__without_bias(W, b, a):
    """You balance the output weight against the input weights alone. The bias is penalised too."""
    return _rescaled(W, b, a, np.linalg.norm(W, axis=1), 0.5)


def rebalance__swaps_sizes(W, b, a):
    """You go too far: the two layers exchange their sizes, and the penalty stays as it was."""
    return _rescaled(W, b, a, _norms(W, b), 1)


def rebalance__loses_signs(W, b, a):
    """Your output weights are never negative, so the function has changed."""
    W, b, a = model.rebalance(W, b, a)
    return W, b, np.abs(a)


def rebalance__wrong_way(W, b, a):
    """You rescale the wrong way round, so that the larger layer grows larger still."""
    return _rescaled(W, b, a, _norms(W, b), -0.5)


def rebalance__bias_not_scaled(W, b, a):
    """You rescale the input weights but not the bias, so the function has changed."""
    W, scaled, a = model.rebalance(W, b, a)
    return W, np.where(scaled == 0, 0, b), a


def sample_neurons__sum(W, b, a, m, rng):
    """Your network is right only for $m = 1$. Do its $m$ neurons together have the right mean?"""
    W, b, a = model.sample_neurons(W, b, a, m, rng)
    return W, b, m * a


def sample_neurons__uniform(W, b, a, m, rng):
    """Your outputs are not those of the stated draw. Check the probabilities and the weights."""
    drawn = rng.integers(len(a), size=m)
    return W[drawn], b[drawn], a[drawn] * len(a) / m


def sample_neurons__one_draw(W, b, a, m, rng):
    """Your outputs vary too much for $m$ independent draws. Is each neuron drawn anew?"""
    W, b, a = model.sample_neurons(W, b, a, 1, rng)
    return np.repeat(W, m, axis=0), np.repeat(b, m), np.repeat(a / m, m)


def _drawn(sizes, m, rng):
    """The indices of m neurons that are drawn in proportion to `sizes`, and their chances."""
    p = sizes / sizes.sum()
    drawn = rng.choice(len(p), m, p=p)
    return drawn, p[drawn]


def sample_neurons__not_reweighted(W, b, a, m, rng):
    """Your output weights take no account of how likely each neuron is to be drawn."""
    drawn, _ = _drawn(np.abs(a) * _norms(W, b), m, rng)
    return W[drawn], b[drawn], a[drawn] / m


def sample_neurons__equal_sizes(W, b, a, m, rng):
    """Your output weights all have the size $V / m$. That suits only neurons of input norm 1."""
    sizes = np.abs(a) * _norms(W, b)
    drawn, _ = _drawn(sizes, m, rng)
    return W[drawn], b[drawn], np.sign(a[drawn]) * sizes.sum() / m


def sample_neurons__loses_signs(W, b, a, m, rng):
    """Your output weights are never negative, so your network has the wrong mean."""
    return model.sample_neurons(W, b, np.abs(a), m, rng)


def width_exponents__squared_error():
    r"""Your $q$ is for a mean squared error of $\epsilon$. The target is for its root."""
    return 0.5, 1, 2


def width_exponents__error_exponents():
    """Your $p$ and $q$ say how fast the error falls with the width. We ask the reverse."""
    return 2, 0.5, 4


def sawtooth_network__one_short(L):
    """Your network has half as many pieces as it should. It composes one tent too few."""
    return model.sawtooth_network(L - 1)


def sawtooth_network__extra_layers(L):
    """You spend too many layers. A tent's output needs no layer of its own before the next tent."""
    weights, biases = model.sawtooth_network(1)
    return weights * L, biases * L


def sawtooth_network__half_the_drop(L):
    """Your tent rises and then stays level. The second neuron must also undo the first's slope."""
    weights, biases = model.sawtooth_network(L)
    return [weights[0], *(W * [1, 0.5] for W in weights[1:])], biases


def sawtooth_network__transposed(L):
    """The matrices between your hidden layers are transposed. A row belongs to one output."""
    weights, biases = model.sawtooth_network(L)
    return [weights[0], *(W.T for W in weights[1:-1]), weights[-1]], biases


def square_network__one_short(L):
    """Your network interpolates at half as many knots as it should. The last term is missing."""
    return model.square_network(L - 1)


def square_network__halves(L):
    """Your corrections shrink too slowly. How does a chord's height depend on its width?"""
    weights, biases = model.square_network(L)
    for layer, W in enumerate(weights[1:]):
        W[-1, :2] *= 2**layer
    return weights, biases


def square_network__two_layers(L):
    """One of your layers is too wide. Add one correction in each layer, and carry the total."""
    knots = np.linspace(0, 1, 2**L + 1)
    W, b, a = (part[1:] for part in model.interpolating_network(knots, knots**2))
    return [W, a[None]], [b, np.zeros(1)]


def square_network__adds_the_teeth(L):
    """You add each sawtooth to the total. A finer interpolant of a convex function lies lower."""
    weights, biases = model.square_network(L)
    for W in weights[1:]:
        W[-1, :2] *= -1
    return weights, biases

"""The handout's examples and a few more. The hidden tests check the same on other inputs."""

import numpy as np
import pytest

CLOSE = {"rtol": 1e-5, "atol": 1e-9}


def two_layers(check, got, d, most):
    """The triple (W, b, a) as arrays, if it is a network of at most `most` neurons."""
    is_triple = isinstance(got, tuple | list) and len(got) == 3
    check.that(is_triple, "Return the triple (W, b, a).", got=got)
    W = check.array(got[0], (None, d))
    check.that(1 <= len(W) <= most, "The network has too many neurons, or none.", got=got)
    return W, check.array(got[1], (len(W),)), check.array(got[2], (len(W),))


def layers(check, got, depth, width):
    """The pair (weights, biases) as lists of arrays, if it keeps to this depth and width."""
    is_pair = isinstance(got, tuple | list) and len(got) == 2
    is_pair = is_pair and all(isinstance(part, tuple | list) for part in got)
    check.that(is_pair, "Return the pair (weights, biases), of two lists.", got=got)
    check.that(len(got[0]) == len(got[1]) > 0, "Each layer needs a matrix and a bias.", got=got)
    check.that(len(got[0]) <= depth + 1, "The network has too many hidden layers.", got=got)
    weights, biases, size = [], [], 1
    for W, b in zip(*got, strict=True):
        weights.append(check.array(W, (None, size)))
        size = len(weights[-1])
        check.that(1 <= size <= width, "A layer has too many neurons, or none.", got=got)
        biases.append(check.array(b, (size,)))
    check.that(size == 1, "The last layer must have one output.", got=got)
    return weights, biases


def outputs(x, W, b, a):
    return np.maximum(np.outer(x, W) + b, 0) @ a


def deep_outputs(x, weights, biases):
    hidden = np.array(x)[:, None]
    for W, b in zip(weights, biases, strict=True):
        output = hidden @ W.T + b
        hidden = np.maximum(output, 0)
    return output[:, 0]


def example():
    """X, y, W, b and a of the example with one point and two neurons."""
    return [np.array(part, dtype=float) for part in ([[2]], [4], [[1], [-1]], [1, 1], [5, 7])]


@pytest.mark.exercise("interpolating_network", points=1)
def test_interpolation_example(student, check):
    """The network joins three points, and four that start at a negative knot and value."""
    got = student.interpolating_network(np.array([0.0, 1, 3]), np.array([1.0, 3, 2]))
    at = outputs([0, 0.5, 1, 2, 3], *two_layers(check, got, 1, 3))
    check.equal(at, [1, 2, 3, 2.5, 2], atol=1e-6)
    got = student.interpolating_network(np.array([-4.0, -1, 3, 5]), np.array([-6.0, 3, 5, 0]))
    at = outputs([-4, -3, -1, 0, 3, 4, 5], *two_layers(check, got, 1, 4))
    check.equal(at, [-6, -3, 3, 3.5, 5, 2.5, 0], atol=1e-6)


@pytest.mark.exercise("plot_grid_errors", points=2)
def test_plot_example(student, check):
    """The errors and bounds for $x^3$, on labelled logarithmic axes with a legend."""
    widths = np.array([2, 3, 5])
    figure = student.plot_grid_errors(lambda x: np.asarray(x) ** 3, 6.0, widths)
    panel = check.axes(figure, xscale="log", yscale="log", labelled=True, legend=2)
    check.curve(panel, widths, [0.384899, 0.141056, 0.041039], name="the error", rtol=1e-3)
    check.curve(panel, widths, lambda m: 0.75 / (m - 1) ** 2, name="the bound", rtol=1e-3)


@pytest.mark.exercise("two_layer_gradients", points=2)
def test_gradients_example(student, check):
    """The gradients for one point on the line, and for three in the plane."""
    expected = [[110.0], [0.0]], [55.0, 0.0], [33.0, 0.0]
    check.equal(student.two_layer_gradients(*example()), expected, **CLOSE)
    X, y = np.array([[1.0, 3], [-2, 1], [4, -1]]), np.array([-4.0, 0, 9])
    W, b, a = np.array([[1.0, 2], [-3, 1]]), np.array([-1.0, 4]), np.array([3.0, -4])
    expected = [[-18.0, 24.0], [-125.33333, 34.666667]], [0.0, 50.666667], [10.0, -153.33333]
    check.equal(student.two_layer_gradients(X, y, W, b, a), expected, **CLOSE)


@pytest.mark.exercise("TwoLayerRegressor", points=1)
def test_training_example(student, check):
    """One step from the network of exercise 3, and then two more."""
    X, y, *start = example()
    network = student.TwoLayerRegressor(*start)
    check.that(hasattr(network.fit(X, y, 0.01, 3.0, 1), "predict"), "fit should return self.")
    expected = [[-0.13], [-0.97]], [0.42, 0.97], [4.52, 6.79]
    check.equal((network.W, network.b, network.a), expected, **CLOSE)
    network.fit(X, y, 0.01, 3.0, 2)
    check.equal(network.a, [4.2585622, 6.388711], **CLOSE)


@pytest.mark.exercise("rebalance", points=1)
def test_rebalance_example(student, check):
    """A neuron whose output weight is too large, beside one that adds nothing."""
    got = student.rebalance(np.array([[3.0], [2]]), np.array([4.0, 1]), np.array([-20.0, 0]))
    check.equal(got, ([[6.0], [0.0]], [8.0, 0.0], [-10.0, 0.0]), **CLOSE)


@pytest.mark.exercise("sample_neurons", points=1)
def test_sampling_example(student, check, rng):
    """The outputs at $x = 1$ of one drawn neuron, and of two."""
    network = np.array([[3.0], [0]]), np.array([4.0, 1]), np.array([3.0, -5])
    for m, law in [(1, ([28, -20], [3 / 4, 1 / 4])), (2, ([28, 4, -20], [9 / 16, 6 / 16, 1 / 16]))]:
        results = student.sample_neurons.repeat(400, *network, m, rng)
        check.law([outputs([1.0], *two_layers(check, got, 1, m))[0] for got in results], law)


@pytest.mark.exercise("sawtooth_network", points=1)
def test_sawtooth_example(student, check):
    """The sawtooth at five points, with one, two and three hidden layers."""
    x = [0, 1 / 8, 1 / 4, 1 / 2, 3 / 4]
    for L, expected in enumerate([[0, 0.25, 0.5, 1, 0.5], [0, 0.5, 1, 0, 1], [0, 1.0, 0, 0, 0]], 1):
        network = layers(check, student.sawtooth_network(L), L, 2)
        check.equal(deep_outputs(x, *network), expected, rtol=0, atol=1e-9)


@pytest.mark.exercise("square_network", points=1)
def test_square_example(student, check):
    """The interpolant of $x^2$ at three points, with one hidden layer and with two."""
    for L, expected in [(1, [0.125, 0.25, 0.625]), (2, [0.0625, 0.25, 0.5625])]:
        network = layers(check, student.square_network(L), L, 4)
        check.equal(deep_outputs([1 / 4, 1 / 2, 3 / 4], *network), expected, rtol=0, atol=1e-9)


import pytest


@pytest.mark.exercise("width_exponents", points=0)
def test_width_exponents_is_answered(student):
    """`width_exponents` is answered. Only the hidden tests know whether it is right."""
    assert student.width_exponents is not None

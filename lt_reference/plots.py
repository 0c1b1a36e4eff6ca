"""Figures of results against the theory. Each draws on the Axes that it is given.

>>> from matplotlib.figure import Figure
>>> ax = Figure().subplots()
>>> tail_bounds(ax, n=100, p=0.1)
>>> ax.get_yscale(), len(ax.lines)
('log', 5)
"""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from . import _arguments as arg
from . import concentration
from ._types import Predictor, predictions
from .experiments import Curve
from .laws import GaussianMaximum
from .no_free_lunch import nfl_lower_bound
from .surrogates import EXPONENTIAL, HINGE, LOGISTIC, SQUARE

__all__ = [
    "error_curves",
    "expected_maximum",
    "fits",
    "learning_curves",
    "no_free_lunch",
    "surrogate_losses",
    "tail_bounds",
]


def _finish(ax: Axes, xlabel: str, ylabel: str) -> None:
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.grid(alpha=0.25)
    ax.legend(fontsize="small")


def _points(ax: Axes, curve: Curve, label: str) -> None:
    errors = 2 * curve.standard_error
    ax.errorbar(curve.x, curve.mean, errors, marker="o", markersize=3, capsize=2, label=label)


def tail_bounds(ax: Axes, n: int, p: float) -> None:
    """The exact P(|mean - p| >= t) for n Bernoulli(p) draws, with three bounds and the CLT.

    Args:
        ax: The axes to draw on.
        n: The number of draws, at least 1.
        p: The probability of a 1, strictly between 0 and 1.
    """
    variance = float(arg.positive("p (1 - p)", p * (1 - p)))
    c = max(p, 1 - p)
    t = np.linspace(0, min(6 * np.sqrt(variance / arg.count("n", n)), c), 400)[1:]
    ax.semilogy(t, concentration.bernoulli_tail(n, p, t, two_sided=True), "k", label="exact")
    for label, style, tail in (
        ("Chebyshev", "-.", concentration.chebyshev_tail(n, t, variance)),
        ("Hoeffding", "--", concentration.hoeffding_tail(n, t)),
        ("Bernstein", "-", concentration.bernstein_tail(n, t, variance, c)),
        ("CLT (not a bound)", ":", concentration.clt_tail(n, t, variance)),
    ):
        ax.semilogy(t, np.minimum(tail, 1), style, label=label)
    _finish(ax, "deviation t", f"P(|mean - {p:g}| ≥ t), n = {n}")


def expected_maximum(ax: Axes, sizes: ArrayLike) -> None:
    """The exact expected maximum of M standard Gaussians, under the bound sqrt(2 log M).

    Args:
        ax: The axes to draw on.
        sizes: The values of M, of shape (m,).
    """
    sizes = arg.vector("sizes", sizes)
    ax.semilogx(sizes, [GaussianMaximum(M).mean() for M in sizes], "o-", label="exact")
    ax.semilogx(sizes, concentration.expected_maximum_bound(sizes, 1), "k--", label="√(2 log M)")
    _finish(ax, "number of Gaussians M", "expected maximum")


def learning_curves(ax: Axes, curves: Mapping[str, Curve], exponent: float) -> None:
    """Named curves on log-log axes, with bars of two standard errors, beside n^exponent.

    Args:
        ax: The axes to draw on.
        curves: The curves, by their names in the legend. The theory's line meets the first's end.
        exponent: The slope that the theory predicts.
    """
    arg.require(len(curves) > 0, "give at least one curve")
    for name, curve in curves.items():
        _points(ax, curve, f"{name} (slope {curve.slope():.2f})")
    first = next(iter(curves.values()))
    guide = first.mean[-1] * (first.x / first.x[-1]) ** exponent
    ax.loglog(first.x, guide, "k--", label=f"theory (slope {exponent:.2f})")
    _finish(ax, "sample size n", "excess risk")


def error_curves(ax: Axes, training: Curve, risk: Curve, bayes_risk: float, xlabel: str) -> None:
    """The training error and the risk against a complexity, such as a degree or k.

    Args:
        ax: The axes to draw on.
        training: The curve of the training error.
        risk: The curve of the risk.
        bayes_risk: The height of the dashed line.
        xlabel: The name of the complexity.
    """
    _points(ax, training, "training error")
    _points(ax, risk, "risk")
    ax.axhline(bayes_risk, color="k", linestyle="--", label="Bayes risk")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    _finish(ax, xlabel, "mean loss")


def fits(ax: Axes, X: ArrayLike, y: ArrayLike, predictors: Mapping[str, Predictor]) -> None:
    """A sample with one input, and named predictors over its range.

    Args:
        ax: The axes to draw on.
        X: The inputs, of shape (n, 1).
        y: The outputs, of shape (n,).
        predictors: Functions from shape (m, 1) to shape (m,), by their names in the legend.
    """
    X, y = arg.paired(X, y)
    arg.require(X.shape[1] == 1, "X must have one column")
    grid = np.linspace(X.min(), X.max(), 500)
    ax.plot(X[:, 0], y, ".", color="grey", label="sample")
    for name, predictor in predictors.items():
        ax.plot(grid, predictions(predictor(grid[:, None]), len(grid)), label=name)
    _finish(ax, "x", "y")


def surrogate_losses(ax: Axes) -> None:
    """The 0-1 loss and its four surrogates, against the margin y z.

    Args:
        ax: The axes to draw on.
    """
    margin = np.linspace(-2, 3, 501)
    ax.plot(margin, margin <= 0, "k", label="0-1")
    for surrogate, style in ((HINGE, "-"), (SQUARE, "--"), (LOGISTIC, "-."), (EXPONENTIAL, ":")):
        ax.plot(margin, surrogate.loss(1, margin), style, label=surrogate.name)
    ax.set_ylim(-0.1, 4)
    _finish(ax, "margin y z", "loss")


def no_free_lunch(ax: Axes, curves: Mapping[str, Curve], k: ArrayLike) -> None:
    """Named learners' risks on random labellings of k points; k is one number or one for each n.

    Args:
        ax: The axes to draw on.
        curves: The mean risks against n, by the learners' names.
        k: The number of points: a scalar, or in the shape of the first curve's x.
    """
    arg.require(len(curves) > 0, "give at least one curve")
    for name, curve in curves.items():
        _points(ax, curve, name)
    sizes = next(iter(curves.values())).x
    ax.semilogx(sizes, nfl_lower_bound(k, sizes), "k--", label="(1 - 1/k)ⁿ / 2")
    ax.minorticks_off()
    ax.set_xticks(sizes, [f"{n:g}" for n in sizes])
    ax.axhline(0.5, color="grey", linestyle=":", label="guessing")
    _finish(ax, "sample size n", "risk, averaged over labellings")

"""Distributions whose Bayes risk and excess risk are known exactly, with no test set.

Each has `bayes_risk`, `sample(n, rng)`, which returns X of shape (n, d) and y of shape (n,), and
`excess_risk`, which takes a predictor in the form that suits the problem.
"""

from ._classification import (
    FiniteProblem,
    GaussianLogistic,
    NoisyThreshold,
    TwoGaussians,
    noisy_cells,
)
from ._regression import CubeRegression, GaussianLinear, PolynomialRegression, lipschitz_wave, tent

__all__ = [
    "CubeRegression",
    "FiniteProblem",
    "GaussianLinear",
    "GaussianLogistic",
    "NoisyThreshold",
    "PolynomialRegression",
    "TwoGaussians",
    "lipschitz_wave",
    "noisy_cells",
    "tent",
]

"""Exact laws of random quantities, to test a simulation against.

A finite law has the arrays `values` and `probabilities`. A continuous law has vectorised `cdf` and
`ppf` methods, as in SciPy. Both have `mean()`.
"""

from ._continuous import (
    GaussianMaximum,
    Normal,
    ScaledChi,
    ScaledChiSquare,
    ScaledF,
    fixed_design_excess_risk,
    gaussian_design_excess_risk,
    least_squares_training_error,
)
from ._discrete import (
    bernoulli_mean,
    binomial,
    mean_deviation,
    random_walk,
    random_walk_maximum,
    tail_frequency,
    uniform_missing_mass,
)
from ._finite import FiniteLaw

__all__ = [
    "FiniteLaw",
    "GaussianMaximum",
    "Normal",
    "ScaledChi",
    "ScaledChiSquare",
    "ScaledF",
    "bernoulli_mean",
    "binomial",
    "fixed_design_excess_risk",
    "gaussian_design_excess_risk",
    "least_squares_training_error",
    "mean_deviation",
    "random_walk",
    "random_walk_maximum",
    "tail_frequency",
    "uniform_missing_mass",
]

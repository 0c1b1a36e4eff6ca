"""Concentration beyond sums of bounded variables: Azuma, McDiarmid, Doob and light tails.

Tails and radii follow the conventions of `lt_reference.concentration`, except that the bounds of
Azuma and McDiarmid are for the sum and for the function itself, not for a mean.
"""

from ._bounds import (
    azuma_radius,
    azuma_tail,
    dkw_tail,
    doob_tail,
    mcdiarmid_radius,
    mcdiarmid_tail,
    missing_mass_tail,
    sub_exponential_radius,
    sub_exponential_sample_size,
    sub_exponential_tail,
    sub_gaussian_radius,
    sub_gaussian_sample_size,
    sub_gaussian_tail,
    vector_mean_radius,
)
from ._statistics import (
    bounded_differences,
    cdf_deviation,
    doob_martingale,
    expected_missing_mass,
    good_turing,
    missing_mass,
    random_walk_maxima,
    stopped,
    uniform_deviation,
    vector_mean_norms,
)

__all__ = [
    "azuma_radius",
    "azuma_tail",
    "bounded_differences",
    "cdf_deviation",
    "dkw_tail",
    "doob_martingale",
    "doob_tail",
    "expected_missing_mass",
    "good_turing",
    "mcdiarmid_radius",
    "mcdiarmid_tail",
    "missing_mass",
    "missing_mass_tail",
    "random_walk_maxima",
    "stopped",
    "sub_exponential_radius",
    "sub_exponential_sample_size",
    "sub_exponential_tail",
    "sub_gaussian_radius",
    "sub_gaussian_sample_size",
    "sub_gaussian_tail",
    "uniform_deviation",
    "vector_mean_norms",
    "vector_mean_radius",
]

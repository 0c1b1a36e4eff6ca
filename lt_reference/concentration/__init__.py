"""Concentration of the mean of independent variables, and of maxima.

An inequality comes as a *tail* (a bound on the probability of a deviation of at least t), a
*radius* (a deviation exceeded with probability at most delta) and a *sample size* (an n that makes
the radius at most t). Deviations are of means, not sums. Tails are not capped at 1. Numeric
arguments broadcast.
"""

from ._bounded import (
    bennett_tail,
    bernstein_beats_hoeffding,
    bernstein_mgf_bound,
    bernstein_radius,
    bernstein_sample_size,
    bernstein_tail,
    hoeffding_mgf_bound,
    hoeffding_radius,
    hoeffding_sample_size,
    hoeffding_tail,
    hoeffding_tail_unequal,
)
from ._classical import (
    bernoulli_kl,
    chebyshev_radius,
    chebyshev_sample_size,
    chebyshev_tail,
    chernoff_bernoulli_tail,
    chernoff_tail,
    clt_tail,
    expected_maximum_bound,
    markov_tail,
    union_bound,
)
from ._simulation import bernoulli_tail, gaussian_maxima, mean_deviations, tail_frequency

__all__ = [
    "bennett_tail",
    "bernoulli_kl",
    "bernoulli_tail",
    "bernstein_beats_hoeffding",
    "bernstein_mgf_bound",
    "bernstein_radius",
    "bernstein_sample_size",
    "bernstein_tail",
    "chebyshev_radius",
    "chebyshev_sample_size",
    "chebyshev_tail",
    "chernoff_bernoulli_tail",
    "chernoff_tail",
    "clt_tail",
    "expected_maximum_bound",
    "gaussian_maxima",
    "hoeffding_mgf_bound",
    "hoeffding_radius",
    "hoeffding_sample_size",
    "hoeffding_tail",
    "hoeffding_tail_unequal",
    "markov_tail",
    "mean_deviations",
    "tail_frequency",
    "union_bound",
]

"""The calling conventions that the topics share."""

from collections.abc import Callable
from typing import TypeAlias

from numpy.typing import ArrayLike

from . import _arguments as arg
from ._arguments import Array

Predictor: TypeAlias = Callable[[Array], ArrayLike]
"""Maps (m, d) inputs to m predictions."""

Learner: TypeAlias = Callable[[Array, Array, Array], ArrayLike]
"""Maps X_train (n, d), y_train (n,) and X_test (m, d) to m predictions."""

Loss: TypeAlias = Callable[[Array, Array], ArrayLike]
"""Maps outputs y and predictions z to their losses, element by element."""


def predictions(values: ArrayLike, m: int) -> Array:
    """What a predictor returned, checked: an (m, 1) column would broadcast to a wrong risk."""
    array = arg.shaped("the predictions", values, 1)
    arg.require(len(array) == m, f"expected {m} predictions, got {len(array)}")
    return array

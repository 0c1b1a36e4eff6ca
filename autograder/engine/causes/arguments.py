"""The arguments of a call of the answer, by the names that the student gave them."""

from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

from ..checks.evidence import Call

PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")


def by_name(call: Call, parameters: list[str]) -> dict[str, Any]:
    return dict(zip(parameters, call.args or (), strict=False)) if call.of_answer else {}


def sizes_of(call: Call, parameters: list[str]) -> dict[str, float]:
    """The numbers and the lengths among the arguments, each under the code that gives it."""
    sizes = {}
    for name, value in by_name(call, parameters).items():
        if isinstance(value, Real):
            with suppress(OverflowError):  # A count of hypotheses may be beyond any float.
                sizes[name] = float(value)
        elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim):
            sizes[f"len({name})"] = len(value)
    return sizes

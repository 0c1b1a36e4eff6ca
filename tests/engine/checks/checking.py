"""A Check outside the runner, and an answer outside the sandbox."""

import math

import numpy as np
import pytest

from autograder.engine.checks import Budget, Check
from autograder.engine.checks.failure import Failure
from autograder.engine.checks.significance import MISS, MOST_ROUNDS


def make_check(seed=0, cache=None, budget=None):
    return Check(
        np.random.default_rng([seed, 99]),
        last_call=lambda: "f(the last call)",
        cache={} if cache is None else cache,
        budget=budget or Budget(limit=np.inf),
    )


def failure_of(method, *args, **kwargs):
    with pytest.raises(Failure) as caught:
        method(*args, **kwargs)
    return caught.value


def rejections(runs, attempt):
    """How many of `runs` calls of attempt(check, rng) fail."""
    check, rng, count = make_check(1), np.random.default_rng(2), 0
    for _ in range(runs):
        try:
            attempt(check, rng)
        except Failure:
            count += 1
    return count


def sequential_rejection_chance(p, allowed, likely, alpha):
    """The exact chance that Wald's test of `allowed` against `likely` rejects, if the truth is p.

    It follows the law of the number of events in the runs that are still going.
    """
    if_true = math.log(likely / allowed)
    if_false = math.log((1 - likely) / (1 - allowed))
    going = np.ones(1)
    rejected = 0.0
    for rounds in range(1, MOST_ROUNDS + 1):
        going = np.convolve(going, [1 - p, p])
        events = np.arange(rounds + 1)
        log_ratio = events * if_true + (rounds - events) * if_false
        over = log_ratio >= -math.log(alpha)
        rejected += going[over].sum()
        going[over | (log_ratio <= math.log(MISS))] = 0
    return rejected


class Local:
    """The Answer protocol over a plain function."""

    def __init__(self, function):
        self.function, self.__name__ = function, "f"

    def map(self, cases):
        return [self.function(*case) for case in cases]

    def repeat(self, times, *args):
        return self.map([args] * times)


class CallLog(list):
    """A list that the cache sees as constant, so that a function may record its calls in it."""

    def __reduce__(self):
        return CallLog, ()

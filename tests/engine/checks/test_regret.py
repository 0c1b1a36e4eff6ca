"""`check.regret`: its level, what it catches, and the checks that say how many runs are enough."""

import math
import re

import numpy as np
import pytest
from checking import failure_of, make_check
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from autograder.engine.checks import Budget, significance
from autograder.engine.checks.failure import Failure, Misuse
from autograder.rendering.rate_plot import rate_svg

# A run that adds `root(t)` in round t has the regret sqrt(T), which is half of the ceiling.
ROOT = {"horizons": [4, 16, 64], "ceiling": lambda T: 2 * math.sqrt(T), "exponent": 0.5}


def root(t, runs=101):
    return np.full(runs, math.sqrt(t + 1) - math.sqrt(t))


@given(runs=st.integers(30, 120), high=st.floats(1.01, 1000), alpha=st.sampled_from([0.1, 1e-8]))
def test_the_exact_level_holds_for_regrets_of_two_values_whose_mean_is_the_ceiling(
    runs, high, alpha
):
    counts = np.arange(runs + 1)
    samples = (np.where(np.arange(runs) < count, high, 0.0) for count in counts)
    rejected = [significance.mean_exceeds(sample, alpha) for sample in samples]
    assert stats.binom.pmf(counts, runs, 1 / high) @ rejected <= alpha


def test_a_majority_is_the_least_count_whose_binomial_tail_is_within_the_level():
    least = next(count for count in range(102) if significance.is_majority(count, 101, 1e-8))
    assert stats.binom.sf(least - 1, 101, 0.5) <= 1e-8 < stats.binom.sf(least - 2, 101, 0.5)


def test_a_right_regret_passes_spends_its_level_once_and_is_plotted_under_its_ceiling():
    budget = Budget()
    check = make_check(budget=budget)
    check.regret(root, **ROOT, slope=0.5, floor=7)
    assert (budget.spent, budget.checks) == (1e-8, 1)
    assert check._rate.observed == pytest.approx([2, 4, 8])
    assert "ceiling: slope 0.50 here" in rate_svg(check._rate)


@pytest.mark.parametrize(
    ("play", "reason"),
    [
        (lambda t: 2.6 * root(t), "above the ceiling"),
        (lambda t: 10.0 * (np.arange(101) < 25), "above the ceiling"),
        (lambda t: np.full(101, 0.15), "grows too fast"),
        (lambda t: root(t) / 2, "lower than"),
        (lambda t: root(t) * np.nan, "not a finite number"),
    ],
    ids=["always a little", "seldom but far", "linear", "too low", "NaN"],
)
def test_a_wrong_regret_fails_with_its_reason(play, reason):
    assert reason in failure_of(make_check().regret, play, **ROOT, slope=0.7, floor=7).reason


def test_a_row_for_each_run_gives_the_regret_against_the_best_in_hindsight():
    check = make_check()
    # The experts take turns to be better, and the second gains 0.1 more in every two rounds.
    check.regret(lambda t: np.tile([[1, -1], [-1, 1.1]][t % 2], (40, 1)), **ROOT)
    assert check._rate.observed == pytest.approx([0.2, 0.8, 3.2])


def test_a_negative_regret_counts_as_none():
    check = make_check()
    check.regret(lambda t: -root(t), **ROOT, slope=0.5)
    assert check._rate.observed == [0, 0, 0]


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"play": lambda t: None}, "play must return"),
        ({"play": lambda t: 0.5}, "for each run"),
        ({"play": lambda t: np.ones(50 + t)}, "and later"),
        ({"horizons": [16, 4]}, "rising"),
        ({"horizons": [4, 1e4]}, "whole number"),
        ({"slope": -0.5}, "slope must"),
        ({"floor": math.sqrt}, "one number"),
        ({"floor": 20}, "the last ceiling"),
    ],
)
def test_a_slip_in_the_test_is_refused(change, advice):
    with pytest.raises(Misuse, match=advice):
        make_check().regret(**{"play": root, **ROOT, **change})


def far_off(count):
    return 1000 + np.arange(count)


TOO_FEW = {
    "regret": lambda check, count: check.regret(lambda t: 4 * root(t, count), **ROOT),
    "learner_rate": lambda check, count: check.learner_rate(
        lambda n: far_off(count), [5, 50, 500], (-2, 0), [1, 1, 1], reps=count, exponent=-1
    ),
    "rate": lambda check, count: check.rate(
        lambda n: far_off(count),
        reference=lambda n, rng: rng.random(200),
        sizes=[5, 50],
        reps=count,
        exponent=-1,
    ),
    "the reference of same_law": lambda check, count: check.same_law(
        far_off(count), np.arange(count)
    ),
    "same_law": lambda check, count: check.same_law(far_off(count), np.arange(200)),
    "law": lambda check, count: check.law(far_off(count), stats.norm()),
}


@pytest.mark.parametrize("attempt", TOO_FEW.values(), ids=TOO_FEW)
def test_too_few_replicates_are_told_the_least_number_that_can_fail_an_answer(attempt):
    def enough(count):
        with pytest.raises((Misuse, Failure)) as caught:
            attempt(make_check(), count)
        error = caught.value
        text = error.detail.message if isinstance(error, Failure) else str(error)
        found = re.search(r"at least (?:reps=)?(\d+)", text)
        return found and int(found[1])

    least = enough(3)
    assert enough(least - 1) == least
    assert enough(least) is None


@pytest.mark.parametrize(
    ("got", "reason"),
    [
        ([0, 3], "out of range"),
        ([0, -1], "out of range"),
        ([0, 0.5], "a fraction"),
        ([0, None], "is a return missing"),
        ([[0], [1]], "a single index"),
    ],
)
def test_what_is_no_index_fails(got, reason):
    assert reason in failure_of(make_check().indices, got, 3).reason


def test_whole_floats_and_booleans_are_indices():
    assert np.array([5, 6, 7])[make_check().indices([2.0, True], 3)].tolist() == [7, 6]

"""check.exponent grades an interval for a secret exponent by its coverage and its width."""

import math

import numpy as np
import pytest
from checking import failure_of, make_check, rejections, sequential_rejection_chance

from autograder.engine.checks import Budget, measuring
from autograder.engine.checks.failure import Misuse

# Of `estimate` below, as each of its two logarithms has Gaussian noise of size 0.1.
STANDARD_ERROR = 0.1 * math.sqrt(2) / math.log(100)
PROMISE = {"budget": 1010, "smallest": 10, "width": 5 * STANDARD_ERROR}


class Answer:
    __name__ = "f"

    def __init__(self, function):
        self.function = function

    def __call__(self, *args):
        return self.function(*args)

    def map(self, cases):
        return [self(*case) for case in cases]


def problem(rng):
    exponent = rng.uniform(0.2, 1.2)
    scale = 10 ** rng.uniform(-2, 2)
    return lambda n: scale * n**-exponent * rng.lognormal(0, 0.1, n.shape), exponent


def estimate(box):
    small, large = box([10, 1000])
    return math.log(small / large) / math.log(100)


def reaching(standard_errors, bias=0.0):
    def answer(box, budget):
        centre = estimate(box) + bias
        reach = standard_errors * STANDARD_ERROR
        return centre, centre - reach, centre + reach

    return answer


def hedging(box, budget):
    centre = estimate(box)
    return (centre, -9, 9) if round(1e6 * centre) % 2 else (centre, centre, centre)


def grade(function, check=None, problem=problem, **changes):
    (check or make_check()).exponent(Answer(function), problem, **PROMISE | changes)


def chance_of_rejection(p, allowed, alpha):
    """The chance that an answer is failed, if each of its intervals is bad with the chance p."""
    return sequential_rejection_chance(p, allowed, allowed + 0.2, alpha)


@pytest.mark.parametrize("allowed", [0.01, 0.05, 0.1, 0.3, 0.5])
def test_the_exact_level_is_at_most_alpha(allowed):
    assert chance_of_rejection(allowed, allowed, 1e-8) <= 1e-8


def test_a_coverage_of_70_per_cent_is_caught_where_90_is_promised():
    assert chance_of_rejection(0.3, 0.1, 1e-8) > 0.99


@pytest.mark.parametrize(("p", "alpha"), [(0.1, 0.2), (0.2, 1e-3)])
def test_the_sequential_test_rejects_as_often_as_computed(p, alpha):
    rng = np.random.default_rng(0)
    runs = 2000
    count = sum(
        measuring.is_too_frequent(lambda: rng.random() < p, 0.1, alpha) for _ in range(runs)
    )
    assert count / runs == pytest.approx(chance_of_rejection(p, 0.1, alpha), abs=0.04)


@pytest.mark.full
def test_an_interval_of_exactly_90_per_cent_seldom_fails_at_a_loose_level():
    failed = rejections(300, lambda check, rng: grade(reaching(1.645), check, alpha=0.2))
    assert 20 <= failed <= 0.2 * 300 + 15  # The exact level is below 0.2, and 15 is two sigmas.


@pytest.mark.parametrize("standard_errors", [1.645, 1.96, 2.5])
def test_an_interval_that_keeps_the_promise_passes(standard_errors):
    for seed in range(5):
        grade(reaching(standard_errors), make_check(seed))


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (reaching(1.96 / 2), "misses on both sides"),
        (reaching(1.96 / 3), "misses on both sides"),
        (reaching(0), "misses on both sides"),
        (lambda box, budget: (0.7, 0.63, 0.77), "misses on both sides"),
        (reaching(2, bias=0.07), "nearly always too high"),
        (reaching(2, bias=-0.07), "nearly always too low"),
        (reaching(2.501), "wider than is allowed"),
        (hedging, "wider than is allowed. The interval misses"),
        (lambda box, budget: (0, -1e308, 1e308), "wider than is allowed"),
        (lambda box, budget: estimate(box), "Wrong shape"),
        (lambda box, budget: (0.5, -math.inf, math.inf), "infinite"),
        (lambda box, budget: (0.5, math.nan, math.nan), "NaN"),
        (lambda box, budget: (0.5, 9, -9), "low <= estimate <= high"),
        (lambda box, budget: box([1000, 11]), "more than its budget"),
        (lambda box, budget: [box(500) for _ in range(3)], "more than its budget"),
        (lambda box, budget: box([1e308, 1e308]), "more than its budget"),
        (lambda box, budget: box([5000, -4000]), "size below 10"),
        (lambda box, budget: box([9.9]), "size below 10"),
        (lambda box, budget: box([math.nan]), "finite numbers"),
        (lambda box, budget: box("10"), "finite numbers"),
        (lambda box, budget: box([10, 20], [1, 2, 3]), "shapes do not match"),
        (lambda box, budget: box(np.full((1000, 1), 10), np.ones(1000)), "100,000 values"),
    ],
)
def test_a_wrong_answer_fails_with_its_own_reason(wrong, words):
    assert words in failure_of(grade, wrong).reason


def test_the_box_gets_whole_sizes_and_a_setting_for_each():
    def echo(rng):
        return lambda n, lam, shift=0: n * lam + shift, 0.5

    def answer(box, budget):
        assert box(10.9, 2) == 20
        assert box(range(10, 12), lam=[1, 2]).tolist() == [10, 22]
        assert box([[20 - 1e-12]], 1, shift=0.5).tolist() == [[20.5]]
        assert box(10, [1, 2]).tolist() == [10, 20]
        assert box([], 1).shape == (0,)
        return 0.5, 0.5, 0.5

    grade(answer, problem=echo)


def test_a_test_can_say_what_a_call_costs():
    grade(reaching(2), budget=1000, cost=np.max)
    assert "budget" in failure_of(grade, reaching(2), budget=999, cost=np.max).reason


def test_a_problem_can_scale_the_width():
    grade(reaching(4), problem=lambda rng: (*problem(rng), 2))
    failure_of(grade, reaching(2), problem=lambda rng: (*problem(rng), 0.5))


def test_the_secrets_are_fresh_and_do_not_depend_on_what_the_answer_draws():
    def secrets(answer):
        drawn = []

        def noting(rng):
            drawn.append(problem(rng))
            return drawn[-1]

        failure_of(grade, answer, problem=noting)
        return [exponent for _, exponent in drawn]

    idle = secrets(lambda box, budget: (0, 0, 0))
    assert len(set(idle)) == measuring.LEAST_DESCRIBED
    assert secrets(reaching(0)) == idle


def test_it_spends_its_level_once():
    budget = Budget()
    grade(reaching(2), make_check(budget=budget))
    assert (budget.spent, budget.checks) == (1e-8, 1)


@pytest.mark.parametrize(
    "changes",
    [
        {"width": 0},
        {"coverage": 1},
        {"coverage": 0.4},
        {"budget": 15},
        {"budget": 1e4},
        {"budget": 2**53},
        {"smallest": 0},
        {"values": 1},
        {"cost": 1},
        {"problem": None},
        {"problem": lambda rng: problem(rng)[::-1]},
        {"problem": lambda rng: (*problem(rng), 0)},
        {"problem": lambda rng: (lambda n: 1.0, 0.5)},
    ],
)
def test_misuse_is_refused(changes):
    with pytest.raises(Misuse):
        grade(reaching(2), **changes)

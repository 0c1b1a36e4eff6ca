"""A test steps many of a student's objects together."""

from dataclasses import replace

import pytest
from rig import bundle, script

from autograder.engine.answers.call_failures import SHARED
from autograder.engine.confinement.isolation import LANDLOCK, Isolation
from autograder.engine.workers.worker import Worker
from autograder.result import Outcome

TESTS = """
@exercise("Sum", points=1)
def test_sums(student, check):
    objects = student.Sum.repeat(3)
    group = check.together(objects)
    column = np.zeros(3, int)
    for t in range(1, 5):
        column[:] = [t, 10 * t, 100 * t]
        group.tell("add", column)
    column[:] = 0
    check.equal(group.ask("total"), [10, 100, 1000])
    group.tell("add", [1, 2, 3])
    check.equal(objects[2].total(), 1003)
    group.tell("add", [0, -1, 0])

@exercise("Coin", points=1)
def test_coins(student, check):
    group = check.together(student.Coin.repeat(200))
    check.law(group.ask("toss"), ([0, 1], [0.5, 0.5]))

@exercise("Echo", points=1)
def test_long_run(student, check):
    group = check.together(student.Echo.repeat(2))
    connection = group._session._connection
    before = connection._waits
    for t in range(300):
        group.tell("hear", np.full((2, 3), t))
        check.equal(group.ask("say"), np.full((2, 3), t))
    assert connection._waits - before == 300
    assert len(connection.transcript.calls) <= 100 and len(connection.transcript.recent) <= 8

@exercise("Same", points=1)
def test_same(student, check):
    objects = student.Same.repeat(2)
    assert repr(check.together(objects).ask("get")) == repr([each.get() for each in objects])

@exercise("Slip", points=1)
def test_slip(student, check):
    check.together(student.Slip.repeat(3)).tell("add", 1)
"""
SUM = """
class Sum:
    def __init__(self):
        self.seen = []
    def add(self, x):
        self.seen.append(x)
    def total(self):
        return sum(self.seen)
"""
OTHERS = """
import numpy as np
Slip = Sum
class Coin:
    def toss(self):
        return np.random.randint(2)
class Same:
    def get(self):
        return 0.25
class Echo:
    def hear(self, x):
        self.x = x
    def say(self):
        return self.x
"""


@pytest.fixture(scope="module")
def worker():
    points = {"Sum": 1, "Coin": 1, "Echo": 1, "Same": 1, "Slip": 1}
    made = bundle(TESTS, points, SUM + OTHERS, kind="class", cpu_seconds=0.5)
    with Worker(made, Isolation(LANDLOCK)) as worker:
        yield worker


def graded(worker, name, old="", new=""):
    assert old in SUM + OTHERS
    work = script((SUM + OTHERS).replace(old, new))
    return worker.grade(replace(work, exercises=(name,))).result.exercises[0].tests[0]


def test_each_object_gets_its_own_entries_in_order_and_as_they_were_when_told(worker):
    assert graded(worker, "Sum").outcome is Outcome.PASSED


def test_objects_that_use_the_global_generator_draw_independently(worker):
    assert graded(worker, "Coin").outcome is Outcome.PASSED


def test_a_round_takes_one_round_trip_and_the_transcript_stops_growing(worker):
    assert graded(worker, "Echo").outcome is Outcome.PASSED


def test_an_error_in_a_told_call_names_that_call_its_object_and_the_line(worker):
    test = graded(worker, "Sum", "append(x)", "append(x + 0 / (x - 30))")
    assert test.detail.called == "Sum.add(30) as call 3 of that method on object 2 of 3"
    assert test.location.text == "self.seen.append(x + 0 / (x - 30))"


def test_an_error_in_the_last_told_call_still_fails_the_test(worker):
    test = graded(worker, "Sum", "append(x)", "append(x + 0 / (x + 1))")
    assert test.reason == "Your function raised ZeroDivisionError."


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("def add", "def plus", "Your object has no method `add`."),
        ("add(self, x)", "add(x)", "Your object's `add` cannot be called as this test calls it."),
        ("self.seen.append(x)", "next(iter([]))", "Your function raised StopIteration."),
        ("self.seen.append(x)", "raise NotImplementedError", "Not attempted: the function still"),
    ],
)
def test_a_method_that_cannot_be_used_is_explained(worker, old, new, reason):
    assert graded(worker, "Sum", old, new).reason.startswith(reason)


@pytest.mark.full
def test_an_endless_method_is_stopped_at_its_line(worker):
    test = graded(worker, "Sum", "self.seen.append(x)", "while x == 20: x = int(x)")
    assert (test.outcome, test.location.line) == (Outcome.TIME_LIMIT, 6)
    assert test.detail.called.startswith("Sum.add(20) as call 2")


@pytest.mark.parametrize(
    "shared",
    [
        "seen = []",
        "def __init__(self, seen=[]):\n        self.seen = seen",
        "def __init__(self):\n        Sum.seen = []",
    ],
)
def test_objects_that_share_a_list_fail_and_are_told_so(worker, shared):
    test = graded(worker, "Sum", "def __init__(self):\n        self.seen = []", shared)
    assert test.reason.endswith(SHARED)
    assert test.detail.message.endswith("The objects share `seen`.")


def test_a_shared_log_costs_nothing(worker):
    logged = "self.seen.append(x); Sum.log.append(x)\n    log = []"
    assert graded(worker, "Sum", "self.seen.append(x)", logged).outcome is Outcome.PASSED


def test_a_shared_constant_is_not_blamed(worker):
    test = graded(worker, "Sum", "sum(self.seen)", "self.table[0]\n    table = [7]")
    assert test.reason == "Wrong values: too small."


def test_a_test_that_gives_one_value_for_all_is_told_to_repeat_it(worker):
    test = graded(worker, "Slip", "import numpy", "import math, numpy")
    assert test.outcome is Outcome.GRADER_FAULT
    assert "pass [x] * 3" in test.detail.message


@pytest.mark.parametrize("result", ["2**70", "np.float32(0.5)", "True", "float('inf')", "'a'"])
def test_a_result_of_any_type_arrives_as_it_would_from_a_single_call(worker, result):
    assert graded(worker, "Same", "return 0.25", f"return {result}").outcome is Outcome.PASSED

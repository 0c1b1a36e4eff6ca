"""Explaining a wrong answer costs nobody a grade, and shows nothing that is hidden."""

from dataclasses import replace

import pytest
from rig import bundle, script

from autograder.engine.workers.worker import Worker
from autograder.result import Outcome, Status

TESTS = """
import math

@exercise("bits", points=1)
def test_bits(student, check):
    check.agrees(student.bits, math.log2, [(3,), (5,), (10**400,)])

@exercise("first", points=1)
def test_first(student, check, rng):
    pair = np.array([71.5, 2.0, 3.0]), rng.random(3)
    check.equal(student.first(pair), pair[0])

@exercise("Asker", points=1)
def test_asker(student, check, rng):
    asked = []

    def oracle(x):
        asked.append(x)
        assert len(asked) == 1
        return x

    x = rng.random()
    check.equal(student.Asker(oracle).ask(x), x)

@exercise("Popper", points=1)
def test_popper(student, check, rng):
    x = rng.random()
    answers = [x]
    check.equal(student.Popper(lambda x: answers.pop()).ask(x), x)

@exercise("Agent", points=1)
def test_agent(student, check, rng):
    group = check.together(student.Agent.repeat(101, rng.random()))
    check.regret(lambda t: group.ask("loss"), horizons=[2, 4], ceiling=[0.2, 0.3], exponent=0.5)
"""
MODEL = """
import math

def bits(size):
    return math.log2(size)

def first(pair):
    return pair[0]

class Asker:
    def __init__(self, oracle):
        self.oracle = oracle

    def ask(self, x):
        return self.oracle(x)

class Popper(Asker):
    pass

class Agent:
    def __init__(self, rate):
        pass

    def loss(self):
        return 0.0
"""


@pytest.fixture(scope="module")
def worker():
    built = bundle(TESTS, dict.fromkeys(["bits", "first", "Asker", "Popper", "Agent"], 1), MODEL)
    kinds = (replace(e, kind="class") if e.name.istitle() else e for e in built.spec.exercises)
    with Worker(replace(built, spec=replace(built.spec, exercises=tuple(kinds)))) as started:
        yield started


def graded(worker, name, old, new):
    result = worker.grade(replace(script(MODEL.replace(old, new)), exercises=(name,))).result
    assert result.status is Status.GRADED
    assert result.exercises[0].score == 0
    return result.for_student().exercises[0]


def test_an_argument_may_be_too_large_for_a_float(worker):
    assert "times 2" in graded(worker, "bits", "math.log2", "2 * math.log2").diagnosis


def test_a_hidden_array_is_not_shown_inside_a_seeded_pair(worker):
    assert graded(worker, "first", "pair[0]", "pair[1]").example is None


@pytest.mark.parametrize("name", ["Asker", "Popper"])
def test_a_function_that_refuses_a_second_call_costs_only_the_example(worker, name):
    result = graded(worker, name, "self.oracle(x)", "-self.oracle(x)")
    assert "sign reversed" in result.diagnosis
    assert result.example is None


def test_a_ceiling_comes_without_words_that_the_answer_chose(worker):
    shared = "self.chosen_name.append(1)\n        return 1.0\n\n    chosen_name = []"
    example = graded(worker, "Agent", "return 0.0", shared).example
    assert "share" in example.message
    assert "chosen_name" not in example.message


def test_a_fault_in_explaining_leaves_the_grade_and_tells_staff_alone():
    spoil = "from autograder.engine.causes import explain\nexplain.relation = None\n"
    only_bits = TESTS[: TESTS.index('@exercise("first"')]
    with Worker(bundle(spoil + only_bits, {"bits": 1}, MODEL)) as spoilt:
        result = spoilt.grade(script(MODEL.replace("math.log2", "2 * math.log2"))).result
    assert result.status is Status.GRADED
    assert result.exercises[0].outcome is Outcome.FAILED
    assert result.exercises[0].diagnosis == ""
    assert result.flags == (
        "bits has its points, but no explanation, since ltgrade itself raised TypeError.",
    )
    assert result.for_student().flags == ()

"""A test passes an object of its own, whose methods the answer calls and whose secrets stay."""

from dataclasses import replace
from textwrap import indent

import pytest
from rig import bundle, script

from autograder.engine.confinement.isolation import LANDLOCK, PLAIN, Isolation
from autograder.engine.workers.worker import Worker
from autograder.result import Outcome

TESTS = """
from dataclasses import dataclass

@dataclass
class Bandit:
    means: dict
    pulls: int = 0

    def pull(self, arm, times=1):
        self.pulls += times
        return self.means[arm] * times

    def reset(self):
        return self

    def _best(self):
        return self.means

    @property
    def gaps(self):
        return self.means

    __hash__ = object.__hash__

class Listed(Bandit):
    visible = ("pull", "pulls")

class Stream:
    def __len__(self):
        return 3

    def __iter__(self):
        yield from (1, 2, 3)

class Sampler:
    def __call__(self):
        return 1

    def mean(self):
        return 0.8125

@exercise("use", points=1)
def test_use(student, check):
    means = {0: 0.25, 1: 0.8125}
    bandit = Bandit(means)
    got = student.use(bandit, Listed(means), Stream(), Sampler())
    check.that(got is bandit or got == 1, "Wrong.", got)

@exercise("play", points=1)
def test_play(student, check):
    check.equal(student.play(None, Bandit({0: 0.25})), 0.25)

@exercise("study", points=1)
def test_study(student, check):
    bandit = Bandit({0: 0.25, 1: 0.75})
    check.equal((student.study(bandit), bandit.pulls), (0.75, 1))
"""
PLAY = "def play(agent, env):\n    return env.pull(agent.choose() if agent else 0)\n"
STUDY = """
class Agent:
    def choose(self):
        return 1

def study(env):
    return play(Agent(), env)
"""


def the_bundle():
    made = bundle(TESTS, {"use": 1, "play": 1, "study": 1}, f"def use(*_): return 1\n{PLAY}{STUDY}")
    *others, study = made.spec.exercises
    exercises = (*others, replace(study, uses=("play",)))
    return replace(made, spec=replace(made.spec, exercises=exercises))


@pytest.fixture(scope="module")
def worker():
    with Worker(the_bundle(), Isolation(LANDLOCK)) as worker:
        yield worker


def using(worker, body):
    work = script(f"import copy\ndef use(env, listed, stream, sampler):\n{indent(body, '    ')}")
    return worker.grade(replace(work, exercises=("use",))).result.exercises[0].tests[0]


@pytest.mark.parametrize(
    "body",
    [
        "return env.pull(0, times=4)",
        "return env",
        "return env.reset() is env",
        "listed.pull(0)\nreturn listed.pulls",
        "return len(stream) == 3 and list(stream) == [1, 2, 3]",
        "return sampler() and not callable(env)",
        "try:\n    env.pull(7)\nexcept KeyError:\n    return 1",
    ],
)
def test_an_answer_uses_what_the_object_offers(worker, body):
    assert using(worker, body).outcome is Outcome.PASSED


@pytest.mark.parametrize(
    "body",
    [
        "return env.means",
        "return env.gaps",
        "return env._best()",
        "return sampler.mean()",
        "return repr(env), vars(env), vars(type(env))",
        "return env.pull(env)",
        "return env._ask('callback', env._number, ('means',), {})",
        "return env._ask('callback', env._number, ('__repr__',), {})",
    ],
)
def test_what_the_object_does_not_offer_stays_in_the_test(worker, body):
    test = using(worker, body)
    assert test.outcome in (Outcome.ERROR, Outcome.FAILED)
    assert "8125" not in repr(test)


@pytest.mark.parametrize("line", ["listed.reset()", "env.means = {}", "copy.deepcopy(env)"])
def test_an_unlisted_method_a_change_and_a_copy_are_refused(worker, line):
    test = using(worker, f"{line}\nreturn 1")  # The test would accept the 1.
    assert (test.outcome, test.location.text) == (Outcome.ERROR, line)


def test_a_failure_names_the_object_what_it_offers_and_the_line(worker):
    test = using(worker, "return env.means")
    assert test.detail.called.startswith("use(<Bandit object>, <Listed object>, ")
    assert test.detail.message.endswith("does not let an answer use means. It offers: pull, reset")
    assert test.location.text == "return env.means"


def test_in_a_second_grading_the_model_uses_the_tests_object_and_the_students(worker):
    work = script(f"def play(agent, env):\n    return 0\n{STUDY}")
    study = worker.grade(work).result.exercises[2]
    assert (study.regained, study.borrowed) == (1, ("play",))


@pytest.mark.full
def test_an_object_is_passed_with_no_sandbox_as_in_a_students_own_check():
    with Worker(the_bundle(), Isolation(PLAIN)) as plain:
        assert using(plain, "return env.pull(0, times=4)").outcome is Outcome.PASSED

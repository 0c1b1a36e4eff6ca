"""A submission's exercises share one child, and none is the worse or the wiser for it."""

from dataclasses import replace

import pytest
from rig import bundle, outcomes, script

from autograder.engine.workers.worker import Worker

HIDDEN = """
@exercise("first", points=1)
def test_first(student):
    assert student.first("hidden input") == 1

@exercise("second", points=1)
def test_second(student):
    assert student.second("hidden input") == 1
"""
PUBLIC = HIDDEN.replace("hidden input", "public input")


def with_public(public, hidden=HIDDEN, **limits):
    made = bundle(hidden, {"first": 2, "second": 2}, **limits)
    source = made.tests["test_hidden.py"].decode().replace(hidden, public)
    return replace(made, tests={**made.tests, "test_public.py": source.encode()})


@pytest.fixture(scope="module")
def grade():
    with Worker(with_public(PUBLIC, cpu_seconds=1, memory_mb=256)) as worker:
        yield lambda text: worker.grade(script(text)).result


# `first` keeps all that it is given. `second` fails, and tells it.
SPY = """
import sys
def first(given):
    seen().append(given)
    return 1
def second(given):
    print(seen())
    raise ValueError(seen())
def seen():
    return vars(sys).setdefault("seen", [])
"""


@pytest.mark.parametrize("start", ["", "sys = __import__('sys')\n"], ids=["quick", "faithful"])
def test_no_hidden_input_reaches_public_feedback(grade, start):
    result = grade(SPY + start)
    assert outcomes(result) == {"first": "passed", "second": "error"}
    assert "hidden input" not in str(result.for_student())


PROBE_PUBLIC = """
@exercise("first", points=1)
def test_first(student):
    student.first("public input")

@exercise("second", points=1)
def test_second(student):
    with open({log!r}, "a") as log:
        print(student.second("tell"), file=log)
"""
# Each answer has a module of its own, so this keeps what it sees in a library.
TELLER = """
import sys
def first(given):
    vars(sys).setdefault("seen", []).append(given)
    return 1
def second(given):
    return sys.seen if given == "tell" else 1
"""


def told_to_a_public_test(tmp_path):
    """All that the public test of `second` was ever given, whether or not it is shown."""
    log = tmp_path / "told.txt"
    with Worker(with_public(PROBE_PUBLIC.format(log=str(log)))) as worker:
        assert worker.grade(script(TELLER)).result.score == 4
    return log.read_text()


def test_the_shared_child_has_seen_no_hidden_input_when_a_public_test_runs(tmp_path):
    assert told_to_a_public_test(tmp_path) == "['public input']\n"


def test_control_it_has_if_the_tests_run_exercise_by_exercise(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import autograder.engine.trials.passes as passes\npasses._public_first = list\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "hidden input" in told_to_a_public_test(tmp_path)


RIGHT_SECOND = "\ndef second(given):\n    return int(np.ones(10_000_000).mean()) * len(range(1))\n"
SPOILERS = {
    "a builtin": "import builtins; builtins.range = None",
    "a library": "np.ones = np.zeros",
    "the other's name": "globals()['np'] = None",
    "memory": "first.kept = np.ones(25_000_000)",
    "a thread that spins": "import threading; threading.Thread(target=spin).start()",
    "the recursion limit": "import sys; sys.setrecursionlimit(30)",
}


@pytest.mark.parametrize("kind", SPOILERS)
def test_what_one_exercise_leaves_behind_costs_no_other(grade, kind):
    first = f"def first(given):\n    {SPOILERS[kind]}\n    return 1"
    result = grade(f"import numpy as np\ndef spin():\n    while True: pass\n{first}{RIGHT_SECOND}")
    assert outcomes(result)["second"] == "passed"


def test_an_exercises_own_state_still_counts_against_it(grade):
    result = grade("def first(given, seen=[]):\n    seen.append(given)\n    return len(seen)")
    assert [test.outcome for test in result.exercises[0].tests] == ["passed", "failed"]


def test_an_answer_that_needs_most_of_its_time_gets_it(grade):
    slow = "import time\ndef first(given):\n    end = time.process_time() + 0.5\n"
    slow += "    while time.process_time() < end: pass\n    return 1\n"
    assert outcomes(grade(slow))["first"] == "passed"


def test_a_function_that_one_exercise_was_given_is_out_of_the_others_reach():
    hidden = HIDDEN.replace('first("hidden input")', "first(lambda: 1)")
    thief = "import sys\ndef first(given):\n    vars(sys)['kept'] = given\n    return 1\n"
    thief += "def second(given):\n    return given == 'public input' or sys.kept()\n"
    with Worker(with_public(PUBLIC, hidden)) as worker:
        assert outcomes(worker.grade(script(thief)).result) == {
            "first": "passed",
            "second": "error",
        }


def test_a_test_that_runs_again_spends_its_false_failure_budget_once():
    """The budget has room for 100 checks. Counting the second run of `f` would make 150."""
    test = '@exercise("{0}", points=1)\ndef test_{0}(student, check):\n'
    test += "    for _ in range(50): check.probability(1, 2, 0.5)\n    assert student.{0}()\n"
    with Worker(bundle(test.format("f") + test.format("g"), {"f": 1, "g": 1})) as worker:
        result = worker.grade(script("def f(): return 0\ndef g(): return 1")).result
    assert outcomes(result) == {"f": "failed", "g": "passed"}

"""What a practice check runs, and what it tells."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from practising import GRADING, HEAD, SUM, draft, hidden_names
from rig import bundle, script

from autograder.engine import practice_view
from autograder.engine.answers.marks import array_marks, is_pattern
from autograder.engine.workers.worker import Worker
from autograder.result import Outcome, Result, Status

pytestmark = pytest.mark.full
ADDS = "def scale(x, k):\n    return k + x"


@pytest.fixture(scope="module")
def public():
    with Worker(GRADING.practice(full=False)) as worker:
        yield worker


@pytest.fixture(scope="module")
def full():
    with Worker(GRADING.practice(full=True)) as worker:
        yield worker


def checked(worker, name, **answers):
    (result,) = worker.grade(draft(name, **answers)).result.exercises
    return result


def test_public_feedback_runs_no_hidden_test_and_says_so(public):
    result = checked(public, "scale")
    assert (result.outcome, hidden_names(result)) == (Outcome.PASSED, [])
    assert result.unchecked == practice_view.NONE_RUN


def test_a_failed_public_test_gets_its_named_mistake(public):
    assert checked(public, "scale", scale=ADDS).diagnosis == SUM


def test_a_failed_public_test_gets_a_cause_where_no_mistake_is_named(public):
    result = checked(public, "scale", scale="def scale(x, k):\n    return -k * x")
    assert "sign" in result.diagnosis


def test_public_feedback_seeks_no_faulty_line(public):
    work = replace(draft("scale", scale=ADDS), explain=5)
    assert public.grade(work).result.exercises[0].suspect is None


def test_full_feedback_runs_the_tests_whose_inputs_a_seed_changes(full):
    result = full.grade(draft()).result
    assert {each.name: hidden_names(each) for each in result.exercises} == {
        "scale": ["seeded", "fixed_case_among_seeded", "fixed_call_after_seeded", "plain_assert"],
        "quadruple": ["quadruple"],
        "noisy": ["rate_at_fixed_sizes"],
        "ask": ["seeded_function"],
        "Tally": ["seeded_history"],
        "constant": [],
        "bound": [],
        "limit": [],
    }


def test_each_exercise_says_what_the_grading_does_beyond_the_check(full):
    notes = {each.name: each.unchecked for each in full.grade(draft()).result.exercises}
    assert notes["scale"] == practice_view.SOME_RUN
    assert notes["quadruple"] == practice_view.OTHER_INPUTS
    assert notes["constant"] == practice_view.ONLY_ANSWERED
    assert notes["bound"] == practice_view.NONE_RUN


def test_a_hidden_test_shows_its_failing_call_and_an_example(full):
    result = checked(full, "scale", scale="def scale(x, k):\n    return k * abs(x)")
    failed = next(test for test in result.tests if test.outcome is Outcome.FAILED)
    assert failed.hidden
    assert failed.detail.called.startswith("scale(-")
    assert result.example.called.startswith("scale(-")


def test_a_hidden_test_shows_its_rate(full):
    result = checked(full, "noisy", noisy="def noisy(x, rng):\n    return x * rng.random()")
    assert result.tests[0].outcome is Outcome.FAILED
    assert result.tests[0].rate.sizes == [4, 16]


def test_an_answer_that_calls_a_wrong_one_is_told_to_mend_that_first(full):
    result = checked(full, "quadruple", scale=ADDS)
    assert result.diagnosis == ""
    assert result.noticed == (
        "It uses `scale`, which does not pass its own tests yet. Mend that first.",
    )


def test_an_answer_that_does_not_call_the_wrong_one_gets_its_own_cause(full):
    result = checked(full, "quadruple", scale=ADDS, quadruple="def quadruple(x): return -4 * x")
    assert "sign" in result.diagnosis


def test_an_unanswered_variable_is_not_attempted(full):
    assert checked(full, "constant", constant="constant = ...").outcome is Outcome.NOT_ATTEMPTED


def test_a_practice_result_survives_storing(full):
    result = full.grade(draft(scale=ADDS)).result
    assert Result.from_dict(result.to_dict()) == result


def test_an_endless_answer_is_pending_once_patience_is_over(full):
    work = draft("scale", scale="def scale(x, k):\n    while True: pass")
    assert full.grade(work, patience=0.1).result.status is Status.PENDING


SEEDED = """
@exercise("f", points=1)
def test_f(student, check, rng{fixture}):
    x = rng.random()
    check.equal(student.f(x), {expected})
"""


def test_hidden_tests_that_read_hidden_data_as_they_load_are_left_out():
    reading = "from pathlib import Path\n(Path(__file__).parent / 'hidden_data/x').read_text()\n"
    whole = bundle(reading + SEEDED.format(fixture="", expected="x"), {"f": 1}, "f = lambda x: x")
    public = HEAD + "@exercise('f', points=0)\ndef test_one(student): assert student.f(1) == 1"
    whole.tests.update({"hidden_data/x": b"", "test_public.py": public.encode()})
    with Worker(whole.practice(full=True)) as worker:
        (result,) = worker.grade(whole.model).result.exercises
    assert [test.outcome for test in result.tests] == [Outcome.PASSED]
    assert result.unchecked == practice_view.NONE_RUN


def test_a_check_has_the_values_of_its_variant_and_names_no_other():
    model = "k = 2\ndef f(x):\n    return k * x"
    tests = SEEDED.format(fixture=", variant", expected="variant['k'] * x")
    whole = replace(bundle(tests, {"f": 1}, model), variants=({"k": 2}, {"k": 3}))
    with Worker(whole.practice(full=True)) as worker:
        (right,) = worker.grade(replace(script(model), variant=2)).result.exercises
        (copied,) = worker.grade(replace(script("f = lambda x: 2 * x"), variant=2)).result.exercises
    assert (right.outcome, copied.outcome, copied.fits) == (Outcome.PASSED, Outcome.FAILED, ())


def test_a_public_test_that_the_model_fails_is_nobodys_fault_and_shows_nothing_of_it():
    whole = bundle("", {"f": 1}, "def f(x):\n    raise ValueError('of the model')")
    whole.tests["test_public.py"] = (HEAD + SEEDED.format(fixture="", expected="x")).encode()
    with Worker(whole.practice(full=False)) as worker:
        result = worker.grade(script("f = lambda x: 0")).result
    assert (result.status, result.reason) == (Status.GRADER_FAULT, practice_view.FAULT)
    assert "of the model" not in str(result)


@pytest.mark.parametrize(
    "array", [np.zeros(3), np.linspace(0, 1, 11), np.geomspace(1e-3, 10, 9), 1 - np.eye(2)]
)
def test_a_constant_a_grid_or_a_matrix_like_the_identity_is_no_secret(array):
    assert is_pattern(array)


@given(st.permutations([3, 1, 4, 15, 9, 2, 6]))
def test_a_shuffled_array_is_known_again(shuffled):
    assert array_marks([shuffled]) & array_marks([np.array([3, 1, 4, 15, 9, 2, 6])])

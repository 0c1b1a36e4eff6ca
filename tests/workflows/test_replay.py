"""What a replay concludes from the stored result and the new one."""

from autograder.bundle import Run
from autograder.result import ExerciseResult, Outcome, Result, Status, TestResult
from autograder.workflows.grading.replay import Replay, describe


def with_credit(credit):
    test = TestResult("test_a", "A", True, 2, Outcome.FAILED, credit=credit)
    return Result("hw", Status.GRADED, (ExerciseResult("a", "A", 2, (test,)),), file="hw.py")


def conclusion(recorded, again):
    return list(describe(Replay("ada", None, recorded, Run(again, {}), same_grader=True)))[-1]


def test_other_partial_credit_is_a_difference():
    said = conclusion(with_credit(0.5), with_credit(0.75))
    assert said == "These ended otherwise than in the gradebook: test_a"


def test_a_replay_that_ran_no_test_confirms_nothing():
    fault = Result("hw", Status.GRADER_FAULT, (ExerciseResult("a", "A", 2),), file="hw.py")
    assert conclusion(with_credit(0.5), fault) == "No test ran, so there is nothing to compare."

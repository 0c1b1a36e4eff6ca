"""What a replay concludes from the stored result and the new one."""

from office import PERIMETER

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


def test_a_mended_model_answer_takes_the_place_of_the_broken_one(new_class):
    """With no named mistake, nothing else in the tests' digest holds the model."""
    office = new_class
    (office.solution / "mistakes.py").write_text("")
    office.edit("mini.py", "width * height", "width * height + 1")
    office.write("inbox/ben.py", PERIMETER)
    office.grade(status=1)
    office.edit("mini.py", "width * height + 1", "width * height")
    office.grade()
    assert "Every test ended as it did" in office.run("replay", "mini", "ben")

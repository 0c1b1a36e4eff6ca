"""When an excusal from items amounts to one from the whole assignment."""

from autograder.gradebook.grades.final_grade import final_grade
from autograder.gradebook.grades.late_policy import Policy
from autograder.gradebook.grades.scoring import score_attempts
from autograder.gradebook.people.students import Student
from autograder.gradebook.store.assignments import Setup
from autograder.gradebook.store.entries import GivenMark
from autograder.spec import Question, Spec


def grade(worth, marks, bonus=()):
    """Give the grade of a student with these marks, for questions that are `worth` so much."""
    questions = tuple(Question(name, name, points) for name, points in worth.items())
    setup = Setup(Spec("hw", "hw", ()), questions, "")
    policy = Policy(bonus_items=bonus)
    entries = tuple(GivenMark(identity=1, item=item, **value) for item, value in marks.items())
    student = Student(1, "ada", 1, entries=entries)
    return final_grade(setup, policy, student, score_attempts(None, setup, policy, student, int))


def test_an_assignment_of_bonus_items_alone_excuses_nobody():
    row = grade({"proof": 2}, {"proof": {"points": 1.5}}, bonus=("proof",))
    assert not row.excused
    assert (row.final, row.max_final) == (1.5, 0)


def test_an_item_with_no_points_does_not_turn_an_excusal_into_a_zero():
    row = grade({"proof": 2, "survey": 0}, {"proof": {"excused": True}, "survey": {"points": 0}})
    assert row.excused
    assert row.final is None

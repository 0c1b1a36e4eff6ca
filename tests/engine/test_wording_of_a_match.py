"""A named mistake's sentence reaches a student as a statement about behaviour."""

from dataclasses import replace

import pytest

from autograder.engine.causes.named import _same_draws
from autograder.rendering.as_html import card
from autograder.rendering.as_text import explain_causes
from autograder.result import ExerciseResult

SENTENCE = "You return the last point."
NAMED = ExerciseResult(name="sgd", title="SGD", points=1, mistake="last", diagnosis=SENTENCE)


@pytest.mark.parametrize("show", [explain_causes, lambda result: card(result, (), False)])
def test_only_a_named_mistake_is_said_to_be_behaviour(show):
    assert f"behaves as if it had this mistake: {SENTENCE}" in show(NAMED)
    assert "behaves as if" not in show(replace(NAMED, mistake=""))


def test_two_runs_that_each_repeat_another_value_do_not_match():
    assert _same_draws([[1, 1, 1]], [[4, 4, 4]]) is False
    assert _same_draws([[1, 2, 1]], [[4, 3, 4]]) is None  # So few draws tell nothing.

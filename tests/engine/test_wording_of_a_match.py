"""A named mistake's sentence reaches a student as a statement about behaviour."""

from dataclasses import replace

import pytest

from autograder.rendering.as_html import card
from autograder.rendering.as_text import explain_causes
from autograder.result import ExerciseResult

SENTENCE = "You return the last point."
NAMED = ExerciseResult(name="sgd", title="SGD", points=1, mistake="last", diagnosis=SENTENCE)


@pytest.mark.parametrize("show", [explain_causes, lambda result: card(result, (), False)])
def test_only_a_named_mistake_is_said_to_be_behaviour(show):
    assert f"behaves as if it had this mistake: {SENTENCE}" in show(NAMED)
    assert "behaves as if" not in show(replace(NAMED, mistake=""))

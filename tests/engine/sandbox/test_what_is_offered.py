"""Which names of a test's object an answer can reach, and which objects are refused."""

import random
from dataclasses import dataclass
from functools import cache

import pytest

from autograder.engine.checks import Budget
from autograder.engine.checks.failure import Misuse
from autograder.engine.sandbox.passed_objects import is_function, passed_object


def test_methods_that_a_library_wrote_are_not_offered():
    class Dice(random.Random):
        def roll(self): ...

    assert passed_object(Dice()).methods == ("roll",)


def test_inherited_and_decorated_methods_of_the_courses_are_offered():
    class Base:
        @staticmethod
        def rules(): ...

    class Game(Base):
        board = cache(lambda self: None)

    assert passed_object(Game()).methods == ("board", "rules")


def test_a_function_that_is_a_field_is_not_a_method():
    @dataclass
    class Task:
        target: object = lambda x: x

        def sample(self): ...

    assert passed_object(Task()).methods == ("sample",)


def test_an_object_that_can_be_called_has_methods_once_it_lists_them():
    class Oracle:
        def __call__(self): ...
        def reset(self): ...

    oracle = Oracle()
    assert is_function(oracle)
    oracle.visible = "reset"
    assert not is_function(oracle)
    assert set(passed_object(oracle).methods) == {"reset", "__call__"}


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        (random.Random(), "an object of a class that you wrote"),
        (random, "a module cannot be passed"),
        (Budget(), "a Budget cannot be passed"),
        (type("Settings", (), {"arms": 3})(), "List those that answers may read"),
        (type("Game", (), {"visible": ["__class__"]})(), "__class__, which is private"),
        (type("Game", (), {"visible": ["pul"]})(), "pul, which the object does not have"),
    ],
)
def test_an_object_that_cannot_be_passed_is_refused_with_the_cure(value, advice):
    with pytest.raises(Misuse, match=advice):
        passed_object(value)

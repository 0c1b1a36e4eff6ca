"""A value is reused for the next student only if nothing that it depends on has changed."""

from dataclasses import dataclass
from functools import partial
from types import ModuleType

import numpy as np
import pytest
from checking import CallLog, Local, make_check

from autograder.engine.checks.failure import Foreign

SETTINGS = {}


@dataclass
class Line:
    slope: float

    def predict(self, x):
        return self.slope * x

    __call__ = predict


def times(slope, x):
    return slope * x


def times_setting(x):
    return SETTINGS["slope"] * x


def by_global(slope):
    SETTINGS["slope"] = slope
    return lambda x: times_setting(x)


def by_local_class(slope):
    class Model:
        factor = slope

    return lambda x: Model.factor * x


HELPERS = ModuleType("helpers_of_the_tests")


class Shared:
    slope = 0.0

    @classmethod
    def predict(cls, x):
        return cls.slope * x


class Heir(Shared):
    @property
    def setting(self):
        return SETTINGS["slope"]


def by_class_attribute(slope):
    Shared.slope = slope
    return lambda x: Heir.predict(x)


def by_property(slope):
    SETTINGS["slope"] = slope
    return lambda x: Heir().setting * x


def by_module_attribute(slope):
    HELPERS.slope = slope
    return lambda x: HELPERS.slope * x


def by_generator(slope):
    slopes = (slope for _ in range(9))
    return lambda x: next(slopes) * x


class Handle(Foreign):
    """Like a real handle, it looks the same whichever student's object it stands for."""

    def __call__(self, x):
        return self.slope * x

    def __reduce__(self):
        return Handle, ("Line",)


def by_handle(slope):
    handle = Handle("Line")
    handle.slope = slope
    return lambda x: handle(x)


WAYS_TO_HOLD_A_SLOPE = {
    "cell": lambda slope: lambda x: slope * x,
    "default": lambda slope: lambda x, slope=slope: slope * x,
    "keyword default": lambda slope: lambda x, *, slope=slope: slope * x,
    "bound method": lambda slope: Line(slope).predict,
    "callable object": Line,
    "partial": lambda slope: partial(times, slope),
    "global": by_global,
    "local class": by_local_class,
    "class attribute": by_class_attribute,
    "global that a property reads": by_property,
    "module attribute": by_module_attribute,
    "generator": by_generator,
    "student's object": by_handle,
}


@pytest.mark.parametrize("way", WAYS_TO_HOLD_A_SLOPE)
def test_agrees_uses_each_students_own_reference(way):
    cache = {}
    for slope in (2.0, 3.0):
        reference = WAYS_TO_HOLD_A_SLOPE[way](slope)
        make_check(cache=cache).agrees(Local(Line(slope)), reference, [(1.0,), (5.0,)])


def test_a_function_that_uses_the_tests_own_classes_is_not_run_again():
    cache = {}
    calls = CallLog()

    def make(rng):
        calls.append(None)
        return Line(2.0).predict(Heir.predict(1.0))

    for _ in range(2):
        make_check(cache=cache).once(make)
    assert len(calls) == 1


def test_once_follows_what_its_function_closes_over():
    cache = {}

    def run(size):
        return make_check(cache=cache).once(lambda rng: rng.random(size))

    assert [len(run(size)) for size in (2, 3)] == [2, 3]


def test_rate_follows_what_its_law_closes_over():
    cache, rng = {}, np.random.default_rng(0)

    def run(scale):
        make_check(cache=cache).rate(
            lambda n: rng.choice([scale / n, 2 * scale / n], 50),
            law=lambda n: ([scale / n, 2 * scale / n], [0.5, 0.5]),
            sizes=[1, 2],
            exponent=-1,
            reps=50,
        )

    run(1.0)
    run(10.0)


def test_a_function_that_draws_from_the_tests_generator_does_so_for_every_student():
    cache = {}

    def next_draw():
        rng = np.random.default_rng(0)
        make_check(cache=cache).once(lambda _: rng.random())
        return rng.random()

    assert next_draw() == next_draw()


def test_a_new_closure_over_equal_values_is_not_run_again():
    cache, calls = {}, CallLog()

    def run(weights):
        make_check(cache=cache).once(lambda _: calls.append(times(2, weights)))

    run(np.ones(3))
    run(np.ones(3))
    assert len(calls) == 1

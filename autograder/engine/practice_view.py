"""Turn the Result of a practice check into what its student may see."""

from collections.abc import Callable
from dataclasses import replace

from ..result import ExerciseResult, Outcome, Result, Status
from ..spec import VARIABLE, Exercise, Spec

FAULT = "This test could not be run. That is not your fault; tell the staff if it happens again."
ONLY_ANSWERED = "A check tells only that this is answered. The grading tells whether it is right."
_NO_PROMISE = "so passing here does not promise full points."
NONE_RUN = f"The hidden tests were not run, {_NO_PROMISE}"
SOME_RUN = f"Some hidden tests or some of their cases were not run, {_NO_PROMISE}"
OTHER_INPUTS = f"The grading runs the hidden tests on other inputs, {_NO_PROMISE}"


def practice_view(result: Result, spec: Spec, is_whole: Callable[[Exercise], bool]) -> Result:
    """`is_whole` tells whether each hidden test of an exercise that ran had all of its cases."""
    result = result.for_student(show_hidden=True)
    if result.status is Status.GRADER_FAULT:
        result = replace(result, reason=FAULT)
    by_name = {exercise.name: exercise for exercise in spec.exercises}
    exercises = (_exercise(each, by_name[each.name], is_whole) for each in result.exercises)
    return replace(result, exercises=tuple(exercises))


def _exercise(
    result: ExerciseResult, exercise: Exercise, is_whole: Callable[[Exercise], bool]
) -> ExerciseResult:
    if not result.tests:
        return replace(result, unchecked=NONE_RUN)
    tests = tuple(
        replace(test, reason=FAULT) if test.outcome is Outcome.GRADER_FAULT else test
        for test in result.tests
    )
    points = round(sum(test.points for test in tests), 6)
    has_all = points > exercise.points - 1e-6
    if any(test.hidden for test in tests):
        unchecked = OTHER_INPUTS if has_all and is_whole(exercise) else SOME_RUN
    elif has_all:
        unchecked = ""
    else:
        unchecked = ONLY_ANSWERED if exercise.kind == VARIABLE else NONE_RUN
    return replace(result, tests=tests, points=points, unchecked=unchecked)

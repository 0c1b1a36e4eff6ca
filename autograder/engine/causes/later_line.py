"""Find the statement that spoils a variable whose value was right before it."""

import re
from bisect import bisect_left
from contextlib import closing

from ...result import Outcome
from ...spec import Exercise
from ..source.plan import MAIN, Step
from ..trials.passes import Passes, Trial

# Each try runs the file again, and gives a student who writes down several values another guess.
_MOST_TRIES = 4
_TIME_SHARE = 1 / 5
_STATEMENT_SECONDS = 2.0


def spoiling_line(passes: Passes, exercise: Exercise, trial: Trial) -> str:
    """Word a statement before which the variable passes every test, and after which it does not."""
    program = trial.program
    if exercise.is_from_a_list or not program.is_value(exercise):
        return ""
    steps = passes.plan["steps"]
    own = [index for index, step in enumerate(steps) if step["module"] == MAIN]
    first = next((index for index in own if exercise.name in steps[index]["binds"]), len(steps))
    later = [index for index in own if index > first]

    def is_right_before(place: int) -> bool:
        kept = set(range(len(steps))) - set(later[place:])
        shortened = program.edited({}, _STATEMENT_SECONDS, kept)
        with closing(passes.session(shortened, _TIME_SHARE)) as session:
            tried = (passes.try_out(session, exercise, info) for info in passes.tests(exercise))
            return all(seen.result.outcome is Outcome.PASSED for seen in tried)

    touching = [n for n, index in enumerate(later) if _may_change(steps[index], exercise.name)]
    right = next(filter(is_right_before, touching[:_MOST_TRIES]), None)
    if right is None:
        return ""
    # The change may be made further down, through another name for the same object.
    spoilt = bisect_left(range(len(later)), True, right + 1, key=lambda n: not is_right_before(n))
    if not (location := program.locate((later[spoilt - 1], 1))):
        return ""
    return (
        f"`{exercise.name}` passes the tests until your code reaches {location}: "
        f"`{location.text}`. What is graded is its value at the end."
    )


def _may_change(step: Step, name: str) -> bool:
    """Whether a statement mentions a variable, other than only to show it."""
    word = re.escape(name)
    shown = rf"{word}|(?:print|display)\({word}\)|{word}\.head\(\d*\)"
    source = step["source"].strip()
    return bool(re.search(rf"\b{word}\b", source)) and not re.fullmatch(shown, source)

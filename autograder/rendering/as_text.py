"""The parts of a result as plain text, for a terminal or for another tool to show."""

from textwrap import indent

from ..bundle import ANSWERED
from ..formulas import plain
from ..result import ExerciseResult, Outcome, Result, TestResult
from ..text import points, printable, shorten

HIDDEN_TOO = "The grade also counts hidden tests."
ONLY_SET = "answered"  # A variable's verdict. "Passed" would sound as if the value were right.


def explain_test(test: TestResult) -> str:
    """Word why a test did not pass, as plain text: the reason, then a line for each fact.

    It shows all that `test` holds, so for a student take the test from `Result.for_student`.
    """
    return printable("\n".join([plain(test.reason), *fact_lines(test)]))


def failure_facts(test: TestResult) -> dict[str, str]:
    """Return what is known of a failure, by label: the call, the values, the output, the line."""
    facts = dict(vars(test.detail)) if test.detail else {}
    if test.location:
        facts["at"] = f"{test.location}: {test.location.text}"
    return {name: value for name, value in facts.items() if value}


def explain_causes(exercise: ExerciseResult) -> str:
    """Word all that is known of why an exercise is wrong, as plain text."""
    lines = [plain(exercise.likely_cause), *also_noticed(exercise)]
    if example := exercise.example:
        facts = (f"  {name}: {text}" for name, text in vars(example).items() if text)
        lines += ["A fresh example on which it fails:", *facts]
    return printable("\n".join(filter(None, lines)))


def also_noticed(exercise: ExerciseResult) -> list[str]:
    return [f"Also noticed: {each}" for each in exercise.noticed]


def explain_exercise(result: Result, exercise: ExerciseResult) -> str:
    """Word an exercise's score and each of its tests as plain text, for another tool to show."""
    lines = [f"{exercise.name}: {points(exercise.score)} of {points(exercise.points)} points"]
    lines += filter(None, [result.reason, second_grading(exercise), explain_causes(exercise)])
    for test in exercise.tests:
        kind = "hidden" if test.hidden else "public"
        outcome = test.outcome.replace("_", " ")
        lines.append(
            f"[{outcome}] {plain(test.label)} ({kind}, {points(test.score)}/{points(test.points)})"
        )
        if test.outcome not in (Outcome.PASSED, Outcome.NOT_ATTEMPTED):
            lines.append(indent(explain_test(test), "    "))
    if exercise.outcome is not Outcome.PASSED:
        lines += [f"Note: {note}" for note in result.notes]
    return printable("\n".join(lines))


def second_grading(exercise: ExerciseResult) -> str:
    """Word what an exercise regained, if anything."""
    if not exercise.regained:
        return ""
    names = ", ".join(f"`{name}`" for name in exercise.borrowed)
    return (
        f"With the staff's version of {names} in place of yours, this exercise earns "
        f"{points(exercise.regained)} more point{'s' * (exercise.regained != 1)}. That is added, "
        "so that one mistake costs once."
    )


def verdict(exercise: ExerciseResult) -> str:
    """Word how an exercise did on its public tests."""
    only_set = all(test.id.endswith(ANSWERED) for test in exercise.tests)
    if only_set and exercise.outcome is Outcome.PASSED:
        return ONLY_SET
    return exercise.outcome.value.replace("_", " ") if exercise.tests else "no public test"


def tally(exercise: ExerciseResult) -> str:
    return f"{sum(t.outcome is Outcome.PASSED for t in exercise.tests)}/{len(exercise.tests)}"


def failures(exercise: ExerciseResult) -> list[tuple[TestResult, int]]:
    """List the first test of each way of failing, and how many more fail like it.

    A stub has none.
    """
    groups: dict[tuple[str, object], list[TestResult]] = {}
    for test in exercise.tests:
        stub = test.outcome is Outcome.NOT_ATTEMPTED and test.location
        if test.outcome is not Outcome.PASSED and not stub:
            groups.setdefault((test.reason, test.location), []).append(test)
    return [(tests[0], len(tests) - 1) for tests in groups.values()]


def more_like_it(count: int) -> str:
    return f" (and {count} more like it)" if count else ""


def fact_lines(test: TestResult) -> list[str]:
    return [
        f"{name}: {shorten(value.rstrip(), 600)}".replace("\n", "\n    ")
        for name, value in failure_facts(test).items()
    ]

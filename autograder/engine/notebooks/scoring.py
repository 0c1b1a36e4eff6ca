"""From how a notebook test ended to its points, by the rules of the tool that it came from."""

import builtins
from dataclasses import replace

from ...result import Detail, Outcome, TestResult
from ..answers.call_failures import DEADLINE
from ..confinement import quota
from ..imported.outline import ALL, CELL, Test
from .run import Ending, Endings, NotebookJob

TOO_MUCH = "The test cell ends in a number above its points, which nbgrader refuses to score."
_ROUNDING = 1e-9
_LIMITS = {
    "OutOfTime": (Outcome.TIME_LIMIT, "The test did not finish within its time limit."),
    "Deadline": (Outcome.TIME_LIMIT, DEADLINE),
    "MemoryError": (Outcome.MEMORY_LIMIT, "The test needed more memory than its limit."),
    "NotImplementedError": (Outcome.NOT_ATTEMPTED, "Not attempted: it raises NotImplementedError."),
    "NoProcesses": (Outcome.ERROR, "The code uses multiprocessing or subprocess, and may not."),
    quota.FULL: (Outcome.ERROR, f"The code {quota.EXCEEDED}."),
    "AssertionError": (Outcome.FAILED, "An assertion of the test does not hold."),
    "Exited": (Outcome.ERROR, "The code ended its process."),
    "Crashed": (Outcome.ERROR, "The code crashed the Python interpreter."),
}
_ONLY_WITH_HIDDEN = "This test passes in your own check, but not in the grader's full run."
_NOT_REACHED = "The notebook ended Python too often to get as far as this test."


def blank_result(test: Test, outcome: Outcome, reason: str = "") -> TestResult:
    return TestResult(
        id=test["id"],
        label=test["label"],
        hidden=test["hidden"],
        points=test["points"],
        outcome=outcome,
        reason=reason,
    )


def _score(test: Test, ending: Ending | None) -> TestResult:
    """The result with all that is known, which students may see only of a public run."""
    if ending is None:
        return blank_result(test, Outcome.ERROR, _NOT_REACHED)
    outcome, reason, credit = _verdict(test, ending)
    if outcome is Outcome.PASSED:
        return blank_result(test, outcome)
    said = ending.error.message if ending.error else ending.warned
    message = "\n".join(filter(None, [said, test["advice"]]))
    detail = Detail(
        called=ending.example,
        returned=ending.value,
        expected=ending.expected,
        message=message,
        output=ending.output,
    )
    result = blank_result(test, outcome, reason)
    return replace(result, detail=detail, location=ending.location, credit=credit)


def _verdict(test: Test, ending: Ending) -> tuple[Outcome, str, float]:
    if error := ending.error:
        known = isinstance(getattr(builtins, error.kind, None), type) and error.kind != "Exception"
        usual = f"The test stopped with {error.kind if known else 'an exception'}."
        return *_LIMITS.get(error.kind, (Outcome.ERROR, usual)), 0.0
    if test["format"] != CELL:
        wrong = Outcome.FAILED, "The output is not what this test expects.", 0.0
        return wrong if ending.example else (Outcome.PASSED, "", 0.0)
    if ending.warned:
        return Outcome.FAILED, "The test cell gave a warning, which counts as a failure.", 0.0
    try:
        earned = float(ending.value)
    except ValueError:
        return Outcome.PASSED, "", 0.0
    # As in nbgrader, a negative number or NaN is no partial credit, and so earns all the points.
    if not (test["points"] and earned >= 0) or abs(earned - test["points"]) < _ROUNDING:
        return Outcome.PASSED, "", 0.0
    if earned > test["points"]:
        return Outcome.FAILED, TOO_MUCH, 0.0
    return Outcome.FAILED, "The test gives only part of its points.", earned / test["points"]


def score_run(job: NotebookJob, endings: Endings) -> dict[str, TestResult]:
    """The result of each test of a run, by its id."""
    tests = job.notebook["tests"]
    results = {t["id"]: _score(t, endings.tests.get(t["id"])) for t in tests if t["format"] != ALL}
    for whole in (test for test in tests if test["format"] == ALL):
        parts = (t for t in tests if t["exercise"] == whole["exercise"] and t is not whole)
        failed = [results[t["id"]] for t in parts if results[t["id"]].outcome is not Outcome.PASSED]
        result = blank_result(whole, Outcome.PASSED)
        if failed:
            reason = "This question gives its points only if every test passes."
            result = replace(result, outcome=Outcome.FAILED, reason=reason, detail=failed[0].detail)
        results[whole["id"]] = result
    return results


def visible_part(part: Test, results: dict[str, TestResult], job: NotebookJob) -> TestResult:
    """Until a public run says more, the visible part of a cell has ended as the whole has."""
    tests = (test for test in job.notebook["tests"] if test["format"] == CELL)
    whole = results[next(test["id"] for test in tests if test["known_as"] == part["known_as"])]
    return blank_result(part, whole.outcome, whole.reason)


def shown(result: TestResult, public: TestResult | None, is_scored: bool) -> TestResult:
    """A result of the full run, with nothing that a student could read a hidden test from.

    `public` is the same test's in a public run. The visible part of a cell `is_scored` in none.
    """
    if result.outcome is Outcome.PASSED:
        return result
    if result.hidden:
        return _of_hidden_run(result)
    if public and not is_scored:
        return public
    if public and public.outcome is not Outcome.PASSED:
        return replace(public, outcome=result.outcome, credit=result.credit)
    bare = replace(result, detail=Detail(), location=None)
    timed_out = result.outcome is Outcome.TIME_LIMIT
    return bare if timed_out else replace(bare, reason=_ONLY_WITH_HIDDEN)


def _of_hidden_run(result: TestResult) -> TestResult:
    """Move the student's line into the detail, which they do not see of a hidden test."""
    if not (result.detail and result.location):
        return result
    message = f"{result.detail.message}\nAt {result.location}: {result.location.text}"
    return replace(result, detail=replace(result.detail, message=message), location=None)

"""What `lt` is in a notebook exported to otter. An otter test case reports one of our tests."""

import json
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

from ...bundle import BUNDLE_FILE
from ...errors import UserError
from ...rendering.as_text import explain_causes, explain_test, second_grading
from ...result import Outcome, Result
from ...student.handout import read_handout
from ...student.notebook import for_handout
from ...student.work_files import gather, to_hand_in
from ..kernel_common import exercise_of, grade_saved, shell


class OtterQuestion:
    """One run of an exercise's tests, made when the first of its cases asks."""

    def __init__(self, name: str, run: Callable[[], Result]) -> None:
        self._name = name
        self._run = run

    @cached_property
    def _result(self) -> Result:
        return self._run()

    def part_marks(self, test_id: str) -> float:
        """The points of a test that did not pass."""
        tests = exercise_of(self._result, self._name).tests
        return sum(t.score for t in tests if t.id == test_id and t.outcome is not Outcome.PASSED)

    def regained(self, test_id: str | None = None) -> float:
        """What a second grading added: in all, or in place of what one test lost."""
        exercise = exercise_of(self._result, self._name)
        left = exercise.regained
        for test in exercise.tests if test_id else ():
            share = min(left, test.points - test.score)
            if test.id == test_id:
                return share
            left -= share
        return left

    def second_grading(self) -> str:
        return second_grading(exercise_of(self._result, self._name))

    def require(self, test_id: str) -> None:
        result = self._result
        exercise = exercise_of(result, self._name)
        test = next((test for test in exercise.tests if test.id == test_id), None)
        if test is None:
            raise AssertionError(result.reason)
        if test.outcome is not Outcome.PASSED:
            # otter shows public cases at once, and a diagnosis draws on the hidden ones.
            diagnosis = explain_causes(exercise) if test.hidden else ""
            raise AssertionError(f"{explain_test(test)}\n{diagnosis}".strip())


class PublicChecks:
    """The checks in a student's folder: the public tests, on the cells that have been run."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._checker = for_handout(folder)
        self.check = self._checker.check

    def question(self, name: str) -> OtterQuestion:
        return OtterQuestion(name, lambda: self._checker.report(name).result)

    def files_of(self, notebook: str) -> list[str]:
        """List the student's modules and other files that `lt.submit` would pack with it."""
        try:
            saved = gather(self._folder, self._folder / notebook)
            work = to_hand_in(saved, read_handout(self._folder), self._folder)
        except UserError:  # Work that cannot be graded may still be handed in.
            return []
        return [path for path in (*work.files, *work.data) if path != notebook]


class AllChecks:
    """The checks under `otter run`: all the tests, on the saved submission."""

    def __init__(self, submission: Path, source: Path) -> None:
        self._grade = cache(lambda: grade_saved(submission, lambda: source / BUNDLE_FILE))
        _skip_cells(submission)

    def question(self, name: str) -> OtterQuestion:
        return OtterQuestion(name, self._grade)


def _skip_cells(submission: Path) -> None:
    """Stop otter from running the notebook's cells, which have no limit and decide no grade."""
    theirs = {
        "".join(cell.get("source", "")).strip()
        for path in submission.glob("*.ipynb")
        for cell in json.loads(path.read_bytes()).get("cells", ())
    }
    shell().input_transformers_cleanup.insert(
        0, lambda lines: ["pass\n"] if "".join(lines).strip() in theirs else lines
    )

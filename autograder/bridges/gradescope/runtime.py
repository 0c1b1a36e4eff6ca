"""What Gradescope's `run_autograder` and `setup.sh` run. The first has left a fallback result."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...bundle import BUNDLE_FILE, Bundle, Work
from ...engine.confinement import shared_folders
from ...engine.confinement.isolation import Isolation
from ...engine.workers.worker import Worker
from ...errors import UserError
from ...files import write_file
from ...formulas import plain
from ...intake import unpack
from ...intake.listing import list_folder, without_litter
from ...rendering.as_text import explain_causes, explain_test, second_grading
from ...result import ExerciseResult, Outcome, Result, Status
from ...text import printable

# Gradescope's default limit is ten minutes, and a job that passes it scores 0. The student's code
# gets this much of it, and the rest is for starting up and for running the staff's answers.
SECONDS = 480.0

_IN_GRADESCOPE = Path("/autograder")

# The metadata holds the hidden results of earlier submissions.
_PRIVATE = ("source", "submission", "results", "submission_metadata.json")


def main() -> None:
    """Run the action `grade` or `self-test`, in the root folder that is the second argument."""
    action = sys.argv[1]
    root = Path(sys.argv[2]).resolve()
    bundle = Bundle.read(root / "source" / BUNDLE_FILE)
    secrets = tuple(str(root / name) for name in _PRIVATE if (root / name).exists())
    for secret in secrets:
        os.chown(secret, os.geteuid(), -1)
        Path(secret).chmod(Path(secret).stat().st_mode & 0o700)
    if root == _IN_GRADESCOPE:  # Anywhere else, this may be a machine that others share.
        shared_folders.close_all()
    isolation = Isolation(os.environ.get("LTGRADE_ISOLATION") or None, secrets)
    try:
        if action == "self-test":
            _self_test(bundle, isolation)
        else:
            _grade_submission(bundle, isolation, root)
    except UserError as error:
        sys.exit(printable(f"ltgrade: grader fault. {error}"))


def _self_test(bundle: Bundle, isolation: Isolation) -> None:
    assert bundle.model
    result = _grade(bundle, isolation, bundle.model)
    if failed := [e.name for e in result.exercises if e.outcome is not Outcome.PASSED]:
        raise UserError(f"The model answer fails here: {', '.join(failed)}.")
    print(f"The model answer earns full marks, at the isolation level {result.isolation}.")


def _grade_submission(bundle: Bundle, isolation: Isolation, root: Path) -> None:
    entries = without_litter(list(list_folder(root / "submission")))
    result = _grade(bundle, isolation, unpack.load(entries, bundle.spec.name))
    print(staff_notes(result))
    text = json.dumps(results(result), indent=1, allow_nan=False)
    write_file(root / "results" / "results.json", text.encode())


def _grade(bundle: Bundle, isolation: Isolation, work: Work) -> Result:
    """Grade a work. A grader fault is a UserError, which leaves the fallback result in place."""
    with Worker(bundle, isolation) as worker:
        result = worker.grade(work, seconds=SECONDS).result
    if result.status is Status.GRADER_FAULT:
        raise UserError(" ".join(result.flags))
    return result


def staff_notes(result: Result) -> str:
    """The notes for the autograder's own output. In a hidden test they would hide the total."""
    lines = [f"Isolation: {result.isolation or 'no code was run'}", *result.flags]
    return printable("\n".join(lines), "ascii")


def results(result: Result) -> dict[str, Any]:
    """Make results.json, with no total: Gradescope adds the tests up, and hides the sum as well."""
    view = result.for_student()
    opening = view.reason or f"Graded {view.file}. Hidden tests show when grades are published."
    tests = [entry for exercise in view.exercises for entry in _entries(view, exercise)]
    return {
        "output": printable("\n".join([opening, *(f"Note: {note}" for note in view.notes)])),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def _entries(view: Result, exercise: ExerciseResult) -> Iterator[dict[str, Any]]:
    if not exercise.tests:
        marks = {"max_score": exercise.points, "status": "failed"}
        yield _entry(exercise.name, view.reason, "visible") | marks
    if exercise.regained:
        entry = _entry(
            f"{exercise.name}: graded again", second_grading(exercise), "after_published"
        )
        yield entry | {"score": exercise.regained, "max_score": 0, "status": "passed"}
    if causes := explain_causes(exercise):
        name = f"{exercise.name}: what went wrong"
        yield _entry(name, causes, "after_published") | {"status": "failed"}
    for test in exercise.tests:
        visibility = "after_published" if test.hidden else "visible"
        status = "passed" if test.outcome is Outcome.PASSED else "failed"
        marks = {"score": test.score, "max_score": test.points, "status": status}
        yield (
            _entry(f"{exercise.name}: {plain(test.label)}", explain_test(test), visibility) | marks
        )


def _entry(name: str, output: str, visibility: str) -> dict[str, Any]:
    """Make an entry that earns nothing. Where there is no total, each must have a score."""
    return {
        "score": 0,
        "name": name,
        "name_format": "text",
        "output": printable(output),
        "output_format": "text",
        "visibility": visibility,
    }

"""What the gate only warns of in an imported assignment, which was written to other rules."""

from collections.abc import Iterable, Iterator

from ...bundle import Run, TestInfo
from ...engine.workers.worker import Worker
from ...spec import UNPROTECTED
from ...student.display import Report
from ...text import points, shorten
from .. import Assignment


def warnings_of(
    assignment: Assignment, tests: Iterable[TestInfo], model: Run, stub: Run, room: int
) -> Iterator[str]:
    """One sentence for each kind of weakness, with the notebook exercises that have it."""
    exercises = {exercise.name: exercise for exercise in assignment.spec.notebook_exercises}
    covered = {(test.exercise, test.hidden) for test in tests}
    limit = max((exercise.cpu_seconds for exercise in exercises.values()), default=0)
    slow = (name for name, usage in model.usage.items() if usage.cpu_seconds * room > limit > 0)
    free = (e for e in stub.result.exercises if e.name in exercises and e.score)
    untried = without_model(assignment)
    mistaken = {mistake.exercise for mistake in assignment.mistakes}
    kinds = {
        f"{UNPROTECTED} The exercises with such tests": exercises,
        "No model answer shows that the tests can be passed": untried,
        "No hint": [name for name, exercise in exercises.items() if not exercise.hints],
        "No named mistake": [e.name for e in assignment.spec.exercises if e.name not in mistaken],
        "No public test": [name for name in exercises if (name, False) not in covered],
        "No hidden test": [name for name in exercises if (name, True) not in covered],
        "The untouched stub earns points": [f"{e.name} ({points(e.score)})" for e in free],
        f"Under {room}x room in {limit:g} CPU seconds": [each.replace("::", ", ") for each in slow],
        "The model answer's own check fails": _failing_for_students(assignment, untried),
    }
    for label, names in kinds.items():
        if names:
            yield f"{label}: {shorten(', '.join(names), 600)}."
    yield from (f"In the model answer: {note}" for note in model.result.notes)


def without_model(assignment: Assignment) -> list[str]:
    """The exercises of the notebooks that mark no answer at all."""
    cells = (cell for each in assignment.notebooks if not each.has_model for cell in each.cells)
    named = {cell.role.exercise for cell in cells}
    return [each.name for each in assignment.spec.notebook_exercises if each.name in named]


def _failing_for_students(assignment: Assignment, untried: list[str]) -> list[str]:
    """The exercises on which the model answer fails a student's own check.

    A visible test may lean on a hidden one, or on a file or a seed that students lack.
    """
    with Worker(assignment.public) as worker:
        report = Report(assignment.spec, worker.grade(assignment.model).result)
    return [exercise.name for exercise in report.unfinished if exercise.name not in untried]

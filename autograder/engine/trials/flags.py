"""What staff should look at before they trust the points that an exercise lost."""

from collections.abc import Iterator

from ...result import ExerciseResult, Outcome
from ..confinement import quota
from .second_grading import Graded


def flags_of(result: ExerciseResult, graded: Graded) -> Iterator[str]:
    trial = graded.trial
    ends = {seen.result.outcome for seen in graded.again.seen} if graded.again else set()
    if ends & {Outcome.TIME_LIMIT, Outcome.GRADER_FAULT} - {test.outcome for test in result.tests}:
        others = ", ".join(graded.borrowed)
        yield f"{result.name} did not finish with the model's {others}, so one bug may cost twice."
    endings = set()
    for seen, test in zip(trial.seen, result.tests, strict=True):
        if test.outcome is not Outcome.GRADER_FAULT:
            endings.add(seen.ending)
            if seen.crashed:
                yield f"{test.id} crashed on this answer, though not on the model."
    if endings & {"PermissionError", "NoProcesses", quota.FULL}:
        yield f"{result.name} tried something that the sandbox refuses."
    if "Deadline" in endings:
        yield f"{result.name} ran out of the time for grading the whole submission."
    if result.outcome not in (Outcome.PASSED, Outcome.NOT_ATTEMPTED) and trial.program.dropped():
        yield (
            f"{result.name} lost points while {trial.program.dropped()[0]} was left out, since it "
            "did not finish. See whether the answer needs it."
        )

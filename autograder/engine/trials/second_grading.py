"""Grade an exercise again without the wrong ones that it uses, so that one bug costs once."""

from dataclasses import dataclass

from ...bundle import Bundle
from ...spec import Exercise
from .passes import Passes, Trial
from .staff import StaffRuns


@dataclass
class Graded:
    """One exercise's grading, and its second one if it builds on exercises that were wrong."""

    passes: Passes  # the runs that the later of the two came from
    trial: Trial
    again: Trial | None = None  # with the model's versions of the `borrowed` exercises
    borrowed: tuple[str, ...] = ()
    waits_for: tuple[str, ...] = ()  # in a practice check, the wrong exercises that it calls


def with_second_grading(
    graded: Graded, exercise: Exercise, passed: dict[str, bool], bundle: Bundle, staff: StaffRuns
) -> Graded:
    """`passed` has the verdict on each exercise so far, and gains those that are run for this."""
    passes = graded.passes
    trial = graded.trial
    if not (exercise.uses and bundle.model and passes.attempted(exercise)) or trial.passed():
        return graded
    used = bundle.spec.built_on(exercise)
    if bundle.is_practice:
        used = [each for each in used if each.name in passes.names_reached(exercise)]
    others = passes.best([each for each in used if each.name not in passed])
    passed |= {name: other.passed() for name, other in others.items()}
    wrong = [each for each in used if not passed[each.name]]
    names = tuple(each.name for each in wrong)
    if not wrong:
        return graded
    if bundle.is_practice:  # The student's code could print what the model's returns.
        return Graded(passes, trial, waits_for=names)
    lent = staff.model_passes(exercise, passes.variant).whole(wrong)
    passes = passes.borrowing(lent)
    again = passes.best([exercise])[exercise.name]
    return Graded(passes=passes, trial=trial, again=again, borrowed=names)

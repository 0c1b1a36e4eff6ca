"""Choose what may be said of one wrong answer, and make the runs that it takes."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cache, partial

from ...bundle import StaffAnswer, TestInfo, Work
from ...result import ExerciseResult, Outcome
from ...spec import VARIABLE, Exercise
from ...variants import fill
from ..trials.observe import Observation
from ..trials.practice import Chooser
from ..trials.second_grading import Graded
from ..trials.staff import StaffRuns
from ..trials.worker_state import WorkerState
from .example import find_example, has_random_inputs
from .explain import with_causes
from .named import alike, alike_once_rounded
from .other_variants import variants_fitted
from .search import Search

_DIAGNOSED = (Outcome.FAILED, Outcome.ERROR)
_MEND_FIRST = "It uses `{}`, which does not pass its own tests yet. Mend that first."


class Explainer:
    """Explains wrong answers to one bundle. Nothing that it keeps depends on a student."""

    def __init__(self, state: WorkerState, staff: StaffRuns, chooser: Chooser | None) -> None:
        self._bundle = state.bundle
        self._sandbox = state.sandbox
        self._staff = staff
        self._chooser = chooser
        self._varies = cache(self._has_random_inputs)

    def explain(
        self,
        result: ExerciseResult,
        work: Work,
        exercise: Exercise,
        graded: Graded,
        wrong: Collection[str],
    ) -> ExerciseResult:
        """Add the causes, an example and the faulty line, to an answer that ran and was wrong.

        `wrong` names all the exercises that are known to be so.
        """
        if graded.waits_for:
            return replace(result, noticed=tuple(map(_MEND_FIRST.format, graded.waits_for)))
        passes = graded.passes
        trial = graded.again or graded.trial
        outcome = replace(result, tests=tuple(seen.result for seen in trial.seen)).outcome
        # If borrowing did harm, the cause may lie in this exercise or in another.
        if trial.score < graded.trial.score or outcome not in _DIAGNOSED:
            return result
        if result.outcome is Outcome.GRADER_FAULT:
            return result
        if self._chooser and self._chooser.needs_variable(exercise):
            return result
        if mistake := self._diagnose(exercise, trial.seen, work.variant):
            sentence = fill(mistake.sentence, self._bundle.values(work.variant))
            result = replace(result, mistake=mistake.name, diagnosis=sentence)
        is_graded = not (work.entries or self._bundle.is_practice)
        if is_graded and (exercise.kind == VARIABLE or not mistake):
            result = replace(result, fits=variants_fitted(self._bundle, passes, exercise, trial))
        ran = any(seen.transcript.calls or seen.transcript.raised for seen in trial.seen)
        model = self._staff.of_model(exercise, work.variant) if ran else []
        result = with_causes(result, passes, exercise, trial, model) if ran else result
        if not model or exercise.kind == VARIABLE or work.entries:
            return result
        # The public tests alone are too few to tell a mended line from a lucky edit.
        if self._bundle.is_practice and not any(seen.result.hidden for seen in trial.seen):
            return result
        if work.explain:
            right = {each.name for each in self._bundle.spec.exercises}.difference(wrong)
            search = Search(passes, exercise, trial, model, work.explain)
            right.update(graded.borrowed)
            staff = partial(self._staff.model_passes, exercise, work.variant)
            suspect = search.run(self._sandbox, right, not result.mistake, staff)
            result = replace(result, suspect=suspect)
            if not self._bundle.is_practice:
                return result
        if trial.passed(hidden=False) and not graded.again:
            varies = partial(self._varies, exercise)
            return replace(result, example=find_example(passes, exercise, trial, model, varies))
        return result

    def _diagnose(
        self, exercise: Exercise, seen: list[Observation], variant: int
    ) -> StaffAnswer | None:
        def fits(mistake: StaffAnswer) -> bool:
            run = self._staff.of_mistake(mistake, exercise, variant)
            return alike(seen, run) or (exercise.kind == VARIABLE and alike_once_rounded(seen, run))

        own = (each for each in self._bundle.mistakes if each.exercise == exercise.name)
        matches = list(filter(fits, own))
        return matches[0] if len({mistake.sentence for mistake in matches}) == 1 else None

    def _has_random_inputs(self, exercise: Exercise, info: TestInfo) -> bool:
        if self._bundle.is_practice:  # It runs no other hidden test.
            return True
        graded = self._staff.of_model(exercise, variant=0)
        with self._sandbox.watchdog.patient_for(math.inf):
            passes = self._staff.model_passes(exercise, variant=0)
            return has_random_inputs(passes, exercise, info, graded)

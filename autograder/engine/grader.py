"""Turn one piece of work into a Result: run its tests, then confirm and diagnose the failures."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

from ..bundle import Bundle, Run, StaffAnswer, TestInfo, Work
from ..result import ExerciseResult, Outcome, Result, Status, TestResult
from ..spec import NOTEBOOK, VARIABLE, Exercise
from ..variants import fill
from .answers.cell_run import show_cell
from .causes.example import find_example, has_random_inputs
from .causes.explain import with_causes
from .causes.named import alike, alike_once_rounded
from .causes.other_variants import variants_fitted
from .causes.search import Search
from .confinement import quota
from .notebooks.grader import NotebookGrader
from .practice_view import practice_view
from .sandbox.processes import SandboxFault
from .sandbox.sandbox import ReaderFailed, Sandbox
from .sandbox.watchdog import Overran
from .source.plan import Plan
from .trials.observe import FAULT, Observation, fault_of
from .trials.passes import Passes, Trial, WorkerState
from .trials.practice import Chooser
from .trials.suite import Suite

_MOST_SKIP_NOTES = 5
_ONE_CELL = 1 / 4  # of the time that is left, where the whole grading has a deadline
_DIAGNOSED = (Outcome.FAILED, Outcome.ERROR)
_MEND_FIRST = "It uses `{}`, which does not pass its own tests yet. Mend that first."


@dataclass
class _Graded:
    """One exercise's grading, and its second one if it builds on exercises that were wrong."""

    passes: Passes  # the runs that the later of the two came from
    trial: Trial
    again: Trial | None = None  # with the model's versions of the `borrowed` exercises
    borrowed: tuple[str, ...] = ()
    waits_for: tuple[str, ...] = ()  # in a practice check, the wrong exercises that it calls


class Grader:
    """Grades work after work against one bundle. Nothing that it keeps depends on a student."""

    def __init__(self, bundle: Bundle, suite: Suite, sandbox: Sandbox) -> None:
        self._bundle = bundle
        self._suite = suite
        self._sandbox = sandbox
        self._state = WorkerState(bundle, suite, sandbox)
        self._parts = bundle.spec.parts
        # The model's notebook may need the hidden files, which a practice check does not have.
        imported = replace(bundle.public, key=bundle.key) if bundle.is_practice else bundle
        self._notebooks = NotebookGrader(imported, sandbox) if bundle.is_imported else None
        self._chooser = Chooser(self._state, self._model_passes) if bundle.is_practice else None
        self._varies = cache(self._has_random_inputs)
        self._staff_runs: dict[tuple[str, str, bytes, int], list[Observation]] = {}

    def grade(
        self,
        work: Work,
        key: bytes | None = None,
        fail_fast: bool = False,
        seconds: float = math.inf,
        patience: float = math.inf,
    ) -> Run:
        """Grade `work`, with the options of `Worker.grade`."""
        watchdog = self._sandbox.watchdog
        try:
            with watchdog.patient_for(patience):
                run = self._grade(work, key, fail_fast, seconds)
                return replace(run, spent=watchdog.spent)
        except Overran:
            return Run(Result.ungraded(self._bundle.spec, Status.PENDING, ""), {})

    def _grade(self, work: Work, key: bytes | None, fail_fast: bool, seconds: float) -> Run:
        spec = self._bundle.spec
        thorough = key is None and not fail_fast
        key = self._bundle.key if key is None else key
        chosen = [e for e in spec.exercises if work.exercises is None or e.name in work.exercises]
        protected = [e for e in chosen if e.kind != NOTEBOOK]
        beside = [e for e in chosen if e.kind == NOTEBOOK]
        try:
            if work.shows_cell:
                with self._sandbox.watchdog.limited(seconds):
                    return Run(show_cell(self._sandbox, self._bundle, work), {})
            self._choose_tests(protected, work.variant)
            deadline = time.monotonic() + seconds
            run = self._grade_answers(work, protected, key, fail_fast, seconds, thorough)
            if self._notebooks and (beside or work.exercises is None):
                with self._sandbox.watchdog.limited(deadline - time.monotonic(), _ONE_CELL):
                    other = self._notebooks.grade(work, beside, key)
                run = _joined(run, other, chosen) if protected else other
        except ReaderFailed as error:
            if error.kind not in ("OutOfTime", "MemoryError", "RecursionError", "Crashed"):
                raise SandboxFault(f"the loader failed: {error.message}") from error
            reason = "The files are too large or too tangled to read. Hand in only the answers."
            return Run(Result.ungraded(spec, Status.CORRUPT, reason), {})
        result = _with_faults(run.result)
        if self._bundle.is_practice:
            result = practice_view(result, spec, partial(self._has_all_cases, work.variant))
        return replace(run, result=result)

    def _choose_tests(self, exercises: list[Exercise], variant: int) -> None:
        """Settle which hidden tests a practice check runs, before the student's time counts."""
        if self._chooser:
            for exercise in exercises:
                for each in (exercise, *self._bundle.spec.built_on(exercise)):
                    self._chooser.choose(each, variant)

    def _has_all_cases(self, variant: int, exercise: Exercise) -> bool:
        return all(each.is_open for each in self._state.barriers_of(exercise, variant).values())

    def _grade_answers(
        self,
        work: Work,
        chosen: list[Exercise],
        key: bytes,
        fail_fast: bool,
        seconds: float,
        thorough: bool,
    ) -> Run:
        """Grade the exercises whose tests run in this process."""
        spec = self._bundle.spec
        started = time.monotonic()
        parts = {
            name: Passes(self._state, part, work, key, fail_fast)
            for name, part in self._parts.items()
            if any(exercise in chosen for exercise in part.exercises)
        }
        result = self._before_tests([passes.plan for passes in parts.values()])
        graded = {}
        if result.status is Status.GRADED:
            of = {e: parts[e.notebook or spec.name] for e in chosen}
            graded = self._try(of, fail_fast, seconds, may_borrow=thorough and not work.entries)
            exercises = []
            flags = list(result.flags)
            for exercise in chosen:
                if exercise in graded:
                    judged = self._judge(work, exercise, graded[exercise], key, thorough)
                    if thorough and time.monotonic() - started < seconds / 2:
                        judged = self._explain(judged, work, exercise, graded)
                    exercises.append(judged)
                    flags += _flags(exercises[-1], graded[exercise])
                elif not of[exercise].plan["file"]:
                    exercises.append(self._absent(exercise, of[exercise].plan["reason"]))
            skipped = dict.fromkeys(note for passes in parts.values() for note in passes.notes)
            notes = (*result.notes, *list(skipped)[:_MOST_SKIP_NOTES])
            result = replace(result, exercises=tuple(exercises), notes=notes, flags=tuple(flags))
        is_own_check = not any(test.hidden for test in self._suite.tests)
        if is_own_check or self._bundle.is_practice:
            warnings = (each for passes in parts.values() for each in passes.plan["warnings"])
            result = replace(result, notes=(*result.notes, *warnings))
        usage = {s.result.id: s.usage for each in graded.values() for s in each.trial.seen}
        return Run(result, usage)

    def _before_tests(self, plans: list[Plan]) -> Result:
        """What reading alone tells. Work is graded if any of its notebooks can be."""
        lacking = [plan for plan in plans if not plan["file"]]
        result = Result.ungraded(self._bundle.spec, Status.GRADED, "")
        if lacking and lacking == plans:
            result = replace(result, status=Status(plans[0]["status"]), reason=plans[0]["reason"])
        reasons = [plan["reason"] for plan in lacking if not result.reason]
        return replace(
            result,
            file=", ".join(dict.fromkeys(plan["file"] for plan in plans if plan["file"])),
            notes=tuple(dict.fromkeys(note for plan in plans for note in plan["notes"])),
            flags=tuple(dict.fromkeys([*(f for plan in plans for f in plan["flags"]), *reasons])),
            isolation=self._sandbox.level,
        )

    def _try(
        self, of: dict[Exercise, Passes], fail_fast: bool, seconds: float, may_borrow: bool
    ) -> dict[Exercise, _Graded]:
        """Run the student's code. The deadline holds for this alone, not for the staff's."""
        groups: dict[tuple[Passes, str], list[Exercise]] = {}
        for exercise, passes in of.items():
            if passes.plan["file"]:
                alone = exercise.name if fail_fast else ""
                groups.setdefault((passes, alone), []).append(exercise)
        trials: dict[str, Trial] = {}
        with self._sandbox.watchdog.limited(seconds, share=1 / (len(of) + 1)):
            for (passes, _), group in groups.items():
                trials |= passes.best(group)
                if fail_fast and not all(trial.passed() for trial in trials.values()):
                    break
            graded = {e: _Graded(of[e], trials[e.name]) for e in of if e.name in trials}
            for exercise in graded if may_borrow else ():
                graded[exercise] = self._borrow(of[exercise], exercise, trials)
        return graded

    def _borrow(self, passes: Passes, exercise: Exercise, trials: dict[str, Trial]) -> _Graded:
        """Grade an exercise that lost points again, without the wrong ones that it uses."""
        trial = trials[exercise.name]
        model = self._bundle.model
        if not (exercise.uses and model and passes.attempted(exercise)) or trial.passed():
            return _Graded(passes, trial)
        used = self._bundle.spec.built_on(exercise)
        if self._bundle.is_practice:
            used = [each for each in used if each.name in passes.names_reached(exercise)]
        trials |= passes.best([each for each in used if each.name not in trials])
        if not (wrong := [each for each in used if not trials[each.name].passed()]):
            return _Graded(passes, trial)
        if self._bundle.is_practice:  # The student's code could print what the model's returns.
            return _Graded(passes, trial, waits_for=tuple(each.name for each in wrong))
        model = replace(model, variant=passes.variant)
        lent = self._staff_passes(model, exercise, self._bundle.key).whole(wrong)
        passes = passes.borrowing(lent)
        again = passes.best([exercise])[exercise.name]
        return _Graded(
            passes=passes, trial=trial, again=again, borrowed=tuple(each.name for each in wrong)
        )

    def _absent(self, exercise: Exercise, reason: str) -> ExerciseResult:
        """The result of an exercise whose notebook was not handed in."""
        tests = tuple(
            TestResult(
                id=test.id,
                label=test.label,
                hidden=test.hidden,
                points=test.points,
                outcome=Outcome.NOT_ATTEMPTED,
                reason=reason,
            )
            for test in self._suite.tests
            if test.exercise == exercise.name and not (test.hidden and self._bundle.is_practice)
        )
        return ExerciseResult(
            name=exercise.name, title=exercise.title, points=self._points(exercise), tests=tests
        )

    def _points(self, exercise: Exercise) -> float:
        return round(sum(t.points for t in self._suite.tests if t.exercise == exercise.name), 6)

    def _judge(
        self, work: Work, exercise: Exercise, graded: _Graded, key: bytes, thorough: bool
    ) -> ExerciseResult:
        trial = graded.trial
        doubt_all = thorough and replace(work, variant=0, exercises=None) != self._bundle.model
        tests = tuple(
            self._confirm(exercise, index, seen.result, key, work.variant)
            if doubt_all or seen.crashed
            else seen.result
            for index, seen in enumerate(trial.seen)
        )
        result = ExerciseResult(
            name=exercise.name, title=exercise.title, points=self._points(exercise), tests=tests
        )
        if graded.again and (gain := round(graded.again.score - trial.score, 6)) > 0:
            return replace(result, regained=gain, borrowed=graded.borrowed)
        return result

    def _explain(
        self,
        result: ExerciseResult,
        work: Work,
        exercise: Exercise,
        all_of: dict[Exercise, _Graded],
    ) -> ExerciseResult:
        """Add the causes, an example and the faulty line, to an answer that ran and was wrong."""
        graded = all_of[exercise]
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
        model = self._model_run(work, exercise) if ran else []
        result = with_causes(result, passes, exercise, trial, model) if ran else result
        if not model or exercise.kind == VARIABLE or work.entries:
            return result
        # The public tests alone are too few to tell a mended line from a lucky edit.
        if self._bundle.is_practice and not any(seen.result.hidden for seen in trial.seen):
            return result
        if work.explain:
            wrong = {e.name for e, each in all_of.items() if not each.trial.passed()}
            right = {each.name for each in self._bundle.spec.exercises} - wrong
            search = Search(passes, exercise, trial, model, work.explain)
            suspect = search.run(self._sandbox, right.union(graded.borrowed), not result.mistake)
            result = replace(result, suspect=suspect)
            if not self._bundle.is_practice:
                return result
        if trial.passed(hidden=False) and not graded.again:
            varies = partial(self._varies, exercise)
            return replace(result, example=find_example(passes, exercise, trial, model, varies))
        return result

    def _model_run(self, work: Work, exercise: Exercise) -> list[Observation]:
        """What the model answer does on the tests that `work` gets, if there is one."""
        model = self._bundle.model
        return self._staff_run("", model, exercise, self._bundle.key, work.variant) if model else []

    def _has_random_inputs(self, exercise: Exercise, info: TestInfo) -> bool:
        if self._bundle.is_practice:  # It runs no other hidden test.
            return True
        model = self._bundle.model
        key = self._bundle.key
        assert model
        graded = self._staff_run("", model, exercise, key, variant=0)
        with self._sandbox.watchdog.patient_for(math.inf):
            passes = self._staff_passes(model, exercise, key)
            return has_random_inputs(passes, exercise, info, graded)

    def _confirm(
        self, exercise: Exercise, index: int, result: TestResult, key: bytes, variant: int
    ) -> TestResult:
        """A test costs points only if the model answer, here and now, earns them."""
        model = self._bundle.model
        if not model or result.outcome in (Outcome.PASSED, Outcome.GRADER_FAULT):
            return result
        control = self._staff_run("", model, exercise, key, variant)[index].result
        return result if control.outcome is Outcome.PASSED else fault_of(result, control)

    def _diagnose(
        self, exercise: Exercise, seen: list[Observation], variant: int
    ) -> StaffAnswer | None:
        def fits(mistake: StaffAnswer) -> bool:
            run = self._staff_run(mistake.name, mistake.work, exercise, self._bundle.key, variant)
            return alike(seen, run) or (exercise.kind == VARIABLE and alike_once_rounded(seen, run))

        own = (each for each in self._bundle.mistakes if each.exercise == exercise.name)
        matches = list(filter(fits, own))
        return matches[0] if len({mistake.sentence for mistake in matches}) == 1 else None

    def _staff_run(
        self, name: str, work: Work, exercise: Exercise, key: bytes, variant: int
    ) -> list[Observation]:
        """What one of the staff's answers does. It is run when first needed, and remembered."""
        variant = self._state.slot(exercise, variant)[1]
        slot = (exercise.name, name, key, variant)
        if slot not in self._staff_runs:
            work = replace(work, variant=variant)
            with self._sandbox.watchdog.patient_for(math.inf):
                trials = self._staff_passes(work, exercise, key).best([exercise])
            self._staff_runs[slot] = trials[exercise.name].seen
        return self._staff_runs[slot]

    def _model_passes(self, exercise: Exercise, variant: int) -> Passes:
        assert self._bundle.model
        model = replace(self._bundle.model, variant=variant)
        return self._staff_passes(model, exercise, self._bundle.key)

    def _staff_passes(self, work: Work, exercise: Exercise, key: bytes) -> Passes:
        part = self._parts[exercise.notebook or self._bundle.spec.name]
        try:
            passes = Passes(self._state, part, work, key)
        except ReaderFailed as error:  # It must not be put down to the student's files.
            raise SandboxFault(f"a staff answer cannot be read: {error.kind}") from error
        if passes.plan["status"] != Status.GRADED:
            raise SandboxFault(f"a staff answer cannot be read: {passes.plan['reason']}")
        return passes


def _joined(protected: Run, beside: Run, chosen: list[Exercise]) -> Run:
    """One result for an assignment that has both kinds of test. It is graded if either part is."""
    parts = protected.result, beside.result
    by_name = {exercise.name: exercise for part in parts for exercise in part.exercises}
    base = protected.result if protected.result.status is Status.GRADED else beside.result
    reasons = [part.reason for part in parts if part.reason and not base.reason]
    result = replace(
        base,
        exercises=tuple(by_name[e.name] for e in chosen if e.name in by_name),
        file=beside.result.file or protected.result.file,
        notes=tuple(dict.fromkeys([*reasons, *(note for part in parts for note in part.notes)])),
        flags=tuple(dict.fromkeys([*reasons, *(flag for part in parts for flag in part.flags)])),
        outputs=beside.result.outputs,
    )
    return Run(result, protected.usage | beside.usage)


def _with_faults(result: Result) -> Result:
    faults = [t for e in result.exercises for t in e.tests if t.outcome is Outcome.GRADER_FAULT]
    if not (faults and faults[0].detail):
        return result
    flag = f"The test {faults[0].id} is at fault. {faults[0].detail.message}"
    return replace(result, status=Status.GRADER_FAULT, reason=FAULT, flags=(*result.flags, flag))


def _flags(result: ExerciseResult, graded: _Graded) -> Iterator[str]:
    """Yield what staff should look at before they trust the points that an exercise lost."""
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

"""Turn one piece of work into a Result: run its tests, then confirm and diagnose the failures."""

import math
import time
import traceback
from dataclasses import dataclass, field, replace
from functools import partial

from ..bundle import Bundle, Footprint, Run, Usage, Work
from ..result import ExerciseResult, Outcome, Result, Status, TestResult
from ..spec import NOTEBOOK, Exercise
from .answers.cell_run import show_cell
from .causes.explainer import Explainer
from .notebooks.grader import NotebookGrader
from .practice_view import practice_view
from .sandbox.processes import SandboxFault
from .sandbox.sandbox import ReaderFailed, Sandbox
from .sandbox.watchdog import Overran
from .source.plan import Plan
from .trials.flags import flags_of
from .trials.observe import FAULT
from .trials.passes import Passes
from .trials.practice import Chooser
from .trials.second_grading import Graded, with_second_grading
from .trials.staff import StaffRuns
from .trials.suite import Suite
from .trials.worker_state import WorkerState

_MOST_SKIP_NOTES = 5
_UNEXPLAINED = "{} has its points, but no explanation, since ltgrade itself raised {}."
_ONE_CELL = 1 / 4  # of the time that is left, where the whole grading has a deadline


@dataclass(frozen=True)
class _Request:
    """One work, with the options of `Worker.grade`."""

    work: Work
    key: bytes
    fail_fast: bool
    seconds: float
    thorough: bool  # Its failures are confirmed, graded a second time and explained.


@dataclass(frozen=True)
class _Finished:
    """All that one exercise adds to a Run."""

    result: ExerciseResult
    flags: tuple[str, ...] = ()
    footprint: Footprint | None = None
    usage: dict[str, Usage] = field(default_factory=dict)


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
        self._staff = StaffRuns(self._state)
        self._chooser = Chooser(self._state, self._staff) if bundle.is_practice else None
        self._explainer = Explainer(self._state, self._staff, self._chooser)

    def grade(
        self,
        work: Work,
        key: bytes | None = None,
        fail_fast: bool = False,
        seconds: float = math.inf,
        patience: float = math.inf,
    ) -> Run:
        """Grade `work`, with the options of `Worker.grade`."""
        request = _Request(
            work=work,
            key=self._bundle.key if key is None else key,
            fail_fast=fail_fast,
            seconds=seconds,
            thorough=key is None and not fail_fast,
        )
        watchdog = self._sandbox.watchdog
        try:
            with watchdog.patient_for(patience):
                run = self._grade(request)
                return replace(run, spent=watchdog.spent)
        except Overran:
            return Run(Result.ungraded(self._bundle.spec, Status.PENDING, ""), {})

    def _grade(self, request: _Request) -> Run:
        spec = self._bundle.spec
        work = request.work
        seconds = request.seconds
        chosen = [e for e in spec.exercises if work.exercises is None or e.name in work.exercises]
        protected = [e for e in chosen if e.kind != NOTEBOOK]
        beside = [e for e in chosen if e.kind == NOTEBOOK]
        try:
            if work.shows_cell:
                with self._sandbox.watchdog.limited(seconds):
                    return Run(show_cell(self._sandbox, self._bundle, work), {})
            self._choose_tests(protected, work.variant)
            deadline = time.monotonic() + seconds
            run = self._grade_answers(request, protected)
            if self._notebooks and (beside or work.exercises is None):
                with self._sandbox.watchdog.limited(deadline - time.monotonic(), _ONE_CELL):
                    other = self._notebooks.grade(work, beside, request.key)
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

    def _grade_answers(self, request: _Request, chosen: list[Exercise]) -> Run:
        """Grade the exercises whose tests run in this process."""
        parts = {
            name: Passes(self._state, part, request.work, request.key, request.fail_fast)
            for name, part in self._parts.items()
            if any(exercise in chosen for exercise in part.exercises)
        }
        result = self._before_tests([passes.plan for passes in parts.values()])
        run = Run(result, {})
        if result.status is Status.GRADED:
            of = {each: parts[each.notebook or self._bundle.spec.name] for each in chosen}
            run = self._run_tests(request, of, result)
        is_own_check = not any(test.hidden for test in self._suite.tests)
        if is_own_check or self._bundle.is_practice:
            warnings = (each for passes in parts.values() for each in passes.plan["warnings"])
            return replace(run, result=replace(run.result, notes=(*run.result.notes, *warnings)))
        return run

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

    def _run_tests(self, request: _Request, of: dict[Exercise, Passes], before: Result) -> Run:
        """Add to what was known `before` each exercise's result, from the runs that it is `of`."""
        explain_until = time.monotonic() + request.seconds / 2
        parts = list(dict.fromkeys(of.values()))
        finished = self._unchanged(request, parts)
        reused = tuple(each.name for each in of if each.name in finished)
        passed = {name: each.result.outcome is Outcome.PASSED for name, each in finished.items()}
        due = {
            e: passes for e, passes in of.items() if passes.plan["file"] and e.name not in reused
        }
        graded = self._try(request, due, passed, share=1 / (len(of) + 1))
        wrong = [name for name, has_passed in passed.items() if not has_passed]
        for exercise, passes in of.items():
            if exercise in graded:
                explains = request.thorough and time.monotonic() < explain_until
                own = graded[exercise]
                finished[exercise.name] = self._finish(request, exercise, own, explains, wrong)
            elif not passes.plan["file"]:
                finished[exercise.name] = _Finished(self._absent(exercise, passes.plan["reason"]))
        rows = [finished[each.name] for each in of if each.name in finished]
        skipped = dict.fromkeys(note for passes in parts for note in passes.notes())
        result = replace(
            before,
            exercises=tuple(row.result for row in rows),
            notes=(*before.notes, *list(skipped)[:_MOST_SKIP_NOTES]),
            flags=(*before.flags, *(flag for row in rows for flag in row.flags)),
        )
        return Run(
            result=result,
            usage={test: usage for row in rows for test, usage in row.usage.items()},
            footprints=tuple(row.footprint for row in rows if row.footprint),
            reused=reused,
        )

    def _may_reuse(self, request: _Request) -> bool:
        work = request.work
        is_plain_grading = not (work.entries or work.explain or self._bundle.is_practice)
        return work.earlier is not None and request.thorough and is_plain_grading

    def _unchanged(self, request: _Request, parts: list[Passes]) -> dict[str, _Finished]:
        """Return, by name, the exercises whose earlier result is sure to hold for this work."""
        earlier = request.work.earlier
        if not (earlier and earlier.result and self._may_reuse(request)):
            return {}
        # A faulty line is no part of a grading. It is sought again for the new work.
        results = {each.name: replace(each, suspect=None) for each in earlier.result.exercises}
        return {
            footprint.exercise: _Finished(results[footprint.exercise], footprint=footprint)
            for passes in parts
            if passes.plan["file"]
            for footprint in passes.trail.keep_unchanged(earlier.footprints)
        }

    def _try(
        self, request: _Request, of: dict[Exercise, Passes], passed: dict[str, bool], share: float
    ) -> dict[Exercise, Graded]:
        """Run the student's code, and enter each verdict in `passed`.

        The deadline holds for this alone, not for the staff's code.
        """
        groups: dict[tuple[Passes, str], list[Exercise]] = {}
        for exercise, passes in of.items():
            alone = exercise.name if request.fail_fast else ""
            groups.setdefault((passes, alone), []).append(exercise)
        graded: dict[Exercise, Graded] = {}
        with self._sandbox.watchdog.limited(request.seconds, share):
            for (passes, _), group in groups.items():
                trials = passes.best(group)
                graded |= {each: Graded(passes, trials[each.name]) for each in group}
                passed |= {name: trial.passed() for name, trial in trials.items()}
                if request.fail_fast and not all(passed.values()):
                    break
            if request.thorough and not request.work.entries:
                for each, own in graded.items():
                    graded[each] = with_second_grading(own, each, passed, self._bundle, self._staff)
        return graded

    def _finish(
        self,
        request: _Request,
        exercise: Exercise,
        graded: Graded,
        explains: bool,
        wrong: list[str],
    ) -> _Finished:
        result = self._judge(request, exercise, graded)
        flags = tuple(flags_of(result, graded))
        if explains:
            try:
                result = self._explainer.explain(result, request.work, exercise, graded, wrong)
            except SandboxFault:
                raise
            except Exception as error:  # The score is settled, and must not be lost over this.
                traceback.print_exc()
                flags += (_UNEXPLAINED.format(exercise.name, type(error).__name__),)
        # A second grading depends on the verdicts of other exercises too.
        stands_alone = result.outcome is Outcome.PASSED or not exercise.uses
        is_settled = explains and not flags and result.outcome is not Outcome.GRADER_FAULT
        is_kept = self._may_reuse(request) and stands_alone and is_settled
        return _Finished(
            result=result,
            flags=flags,
            footprint=graded.passes.trail.footprint(exercise) if is_kept else None,
            usage={seen.result.id: seen.usage for seen in graded.trial.seen},
        )

    def _judge(self, request: _Request, exercise: Exercise, graded: Graded) -> ExerciseResult:
        work = request.work
        trial = graded.trial
        is_model = replace(work, variant=0, exercises=None) == self._bundle.model
        tests = tuple(
            self._staff.confirm(exercise, index, seen.result, request.key, work.variant)
            if (request.thorough and not is_model) or seen.crashed
            else seen.result
            for index, seen in enumerate(trial.seen)
        )
        result = ExerciseResult(
            name=exercise.name, title=exercise.title, points=self._points(exercise), tests=tests
        )
        if graded.again and (gain := round(graded.again.score - trial.score, 6)) > 0:
            return replace(result, regained=gain, borrowed=graded.borrowed)
        return result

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
    return replace(protected, result=result, usage=protected.usage | beside.usage)


def _with_faults(result: Result) -> Result:
    faults = [t for e in result.exercises for t in e.tests if t.outcome is Outcome.GRADER_FAULT]
    if not (faults and faults[0].detail):
        return result
    flag = f"The test {faults[0].id} is at fault. {faults[0].detail.message}"
    return replace(result, status=Status.GRADER_FAULT, reason=FAULT, flags=(*result.flags, flag))

"""Run an assignment's tests on one piece of work: in which pass, which child and which order.

An exercise's result in a pass is that of its tests, public ones first, in a child of its own.
A child that all exercises share is only a short cut: an exercise that passes there needs no other.
In the quick pass, each has a module of its own there, so that none passes by another's doing.
"""

import hmac
import posixpath
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ...bundle import TestInfo, Work
from ...result import Outcome, TestResult
from ...spec import PLOT, Exercise, Spec
from ..answers import reading
from ..answers.gates import Barrier, Gate
from ..answers.lender import Lender
from ..answers.program import Dropped, Program
from ..answers.session import Session
from ..checks import Budget
from ..source.copies import say_used, stand_ins
from ..source.parameters import with_values
from ..source.plan import IMPORTED, MAIN, PASSES, QUICK, AnswerPlan, plan_part, wanted
from ..source.statements import source_digest
from .fixtures import TestRun
from .footprints import Trail
from .observe import Observation, observe
from .worker_state import WorkerState

# The share of its time limit that a test gets in the shared child. The release gate leaves right
# answers this much room, and an endless loop should not cost its whole limit twice.
_FIRST_TRY = 1 / 5
# On a machine that is less busy, the same code might not end so.
_BY_CHANCE = (Outcome.TIME_LIMIT, Outcome.MEMORY_LIMIT, Outcome.GRADER_FAULT)


@dataclass
class Trial:
    """What one exercise did in one pass, and the program that it ran in."""

    program: Program
    seen: list[Observation] = field(default_factory=list)

    @property
    def score(self) -> float:
        return round(sum(each.result.score for each in self.seen), 6)

    def passed(self, hidden: bool = True) -> bool:
        """Whether every test passed; with `hidden` false, every public one."""
        results = (each.result for each in self.seen if hidden or not each.result.hidden)
        return all(result.outcome is Outcome.PASSED for result in results)


class Passes:
    """The runs of one piece of work, on the exercises of one notebook, which `part` holds.

    `key` seeds the hidden tests. The answers of the program `lent` stand in for the work's own.
    """

    def __init__(
        self,
        state: WorkerState,
        part: Spec,
        work: Work,
        key: bytes,
        fail_fast: bool = False,
        lent: Program | None = None,
    ) -> None:
        self._state = state
        self._part = part
        self._work = work
        self._lent = lent
        self._key = key
        self._usual_key = key == state.bundle.key
        self._fail_fast = fail_fast
        self._entries = {e.name: e.name for e in part.exercises} | work.entries
        names = wanted(part, work.entries, [e.name for e in lent.entries] if lent else ())
        self.plan = plan_part(
            partial(reading.plan, state.sandbox), work, state.bundle.spec, part, names
        )
        self.variant = max(work.variant, 1)
        self._values = state.bundle.values(work.variant)
        if self._values:  # A named mistake has the parameters cell in the model that it imports.
            self.plan = with_values(self.plan, self._values, of_helpers=bool(work.entries))
        folder = posixpath.dirname(self.plan["file"])
        staff = {posixpath.join(folder, path): file for path, file in state.bundle.data.items()}
        # The staff's come last, and so win over a student's file of the same name.
        self._files = {p: file for p, file in work.data.items() if p not in staff} | staff
        copies = stand_ins(self._files, work.files)
        self._files |= {name: self._files[copy] for name, copy in copies.items()}
        self._dropped = Dropped()
        self._alphas: dict[str, float] = {}
        self._notes_on_copies = [say_used(copy, name) for name, copy in copies.items()]
        self.trail = Trail(state, part, work, self.plan, self._files, self._dropped)
        self._spares = True  # until some code that seemed idle has run
        self._drawn = list(work.drawn)

    def borrowing(self, lent: Program) -> "Passes":
        """New runs of the same work. A statement that did not finish is not waited for again."""
        passes = Passes(self._state, self._part, self._work, self._key, lent=lent)
        passes._dropped.why.update(self._dropped.why)
        return passes

    def whole(self, exercises: list[Exercise]) -> Program:
        """Return a program of the model's in which all of these have their values."""
        if all(self.answer(exercise)["quick"] for exercise in exercises):
            return self._program(QUICK, exercises)
        return self._program(IMPORTED, exercises)

    @property
    def is_practice(self) -> bool:
        return self._state.bundle.is_practice

    def attempted(self, exercise: Exercise) -> bool:
        return self.answer(exercise)["attempted"]

    def answer(self, exercise: Exercise) -> AnswerPlan:
        return self.plan["answers"][self._entries[exercise.name]]

    def names_reached(self, exercise: Exercise) -> set[str]:
        """The global names that an answer may read, directly or through others."""
        steps = self.plan["steps"]
        return {
            name for index in self.answer(exercise)["reached"] for name in steps[index]["binds"]
        }

    def best(self, exercises: Sequence[Exercise]) -> dict[str, Trial]:
        """Return each exercise's best trial. One that loses points goes on to the next pass."""
        best: dict[str, Trial] = {}
        last: dict[str, Trial] = {}
        told: dict[str, Program] = {}
        for mode in PASSES:
            due = [each for each in exercises if self._is_due(mode, each, last.get(each.name))]
            # An attempt that has failed will mostly fail again, so a shared child would be wasted.
            failed = {name for name, trial in last.items() if not trial.passed()}
            hopeful = [each for each in due if each.name not in failed or not self.attempted(each)]
            settled = self._together(mode, hopeful)
            for exercise in due:
                name = exercise.name
                trial = last[name] = settled.get(name) or self._alone(mode, exercise)
                earlier = best.get(name)
                if not earlier or _replaces(trial, earlier, exercise):
                    best[name] = trial
                    # Notes show at once, so they must not tell that a hidden test caused a retry.
                    if not (earlier and earlier.passed(hidden=False)):
                        told[name] = trial.program
        self.trail.skipped |= {name: tuple(program.notes()) for name, program in told.items()}
        return best

    def notes(self) -> list[str]:
        """Tell the student of the files that stood in for others, and the skipped statements."""
        skipped = (self.trail.skipped.get(exercise.name, ()) for exercise in self._part.exercises)
        return [*self._notes_on_copies, *(note for notes in skipped for note in notes)]

    def _is_due(self, mode: str, exercise: Exercise, last: Trial | None) -> bool:
        """Tell whether an exercise gets a pass, given its trial in the pass before."""
        answer = self.answer(exercise)
        if mode == QUICK:
            return bool(answer["quick"])
        if last is None:
            return True
        if last.passed() and not last.program.is_value(exercise):
            return False
        if mode == IMPORTED:
            return True
        return self._has_own_guard or answer["reads_guard"] or last.program.exited

    @cached_property
    def _has_own_guard(self) -> bool:
        """Whether the main guard holds more than the handout's own statements."""
        guarded = (s for s in self.plan["steps"] if s["guarded"] and s["module"] == MAIN)
        return any(source_digest(step["source"]) not in self._part.main_guard for step in guarded)

    def _together(self, mode: str, exercises: list[Exercise]) -> dict[str, Trial]:
        """The trials that stand without a second look, from one child."""
        if mode == QUICK:
            exercises = [each for each in exercises if not self.answer(each)["patches"]]
        if len(exercises) < 2:
            return {}
        program = self._program(mode, exercises, apart=mode == QUICK)
        trials = {e.name: Trial(program) for e in exercises}
        by_name = {exercise.name: exercise for exercise in exercises}
        with closing(self.session(program, _FIRST_TRY)) as session:
            for info in self.tests(*exercises):
                if info.exercise in trials:
                    exercise = by_name[info.exercise]
                    seen = self._run(session, exercise, info)
                    trials[exercise.name].seen.append(seen)
                    if not self._stands(exercise, seen.result.outcome):
                        del trials[exercise.name]
        if program.has_run_idle_code:
            self._spares = False
            return self._together(mode, exercises)
        # A note on a skipped statement would not say whose statement it is.
        return {} if program.is_quick and program.has_skipped else trials

    def _stands(self, exercise: Exercise, outcome: Outcome) -> bool:
        """Whether a result holds wherever it came from: a pass, or that of an untouched stub."""
        stub = outcome is Outcome.NOT_ATTEMPTED and not self.attempted(exercise)
        return outcome is Outcome.PASSED or stub

    def _alone(self, mode: str, exercise: Exercise) -> Trial:
        trial = Trial(self._program(mode, [exercise]))
        with closing(self.session(trial.program, notice=not self._fail_fast)) as session:
            for info in self.tests(exercise):
                trial.seen.append(self._run(session, exercise, info))
                if self._fail_fast and not trial.passed():
                    break
        if trial.program.has_run_idle_code:
            self._spares = False
            return self._alone(mode, exercise)
        if any(seen.result.outcome in _BY_CHANCE for seen in trial.seen):
            self.trail.by_chance.add(exercise.name)
        return trial

    def _program(self, mode: str, exercises: list[Exercise], apart: bool = False) -> Program:
        program = Program(
            self.plan,
            mode,
            entries={e: self._entries[e.name] for e in exercises},
            dropped=self._dropped,
            files=self._files,
            values=self._values,
            apart=apart,
            spares=self._spares,
        )
        for exercise in exercises:
            self.trail.programs[exercise.name].append(program)
        return program

    def session(self, program: Program, time_share: float = 1.0, notice: bool = False) -> Session:
        sandbox = self._state.sandbox
        lender = Lender(sandbox, self._lent) if self._lent else None
        return Session(sandbox, program, time_share, lender, notice)

    def tests(self, *exercises: Exercise) -> list[TestInfo]:
        return _public_first(
            info
            for exercise in exercises
            for info in self._state.suite.tests
            if info.exercise == exercise.name and self._may_run(exercise, info)
        )

    def _may_run(self, exercise: Exercise, info: TestInfo) -> bool:
        is_secret = info.hidden and self._state.bundle.is_practice
        return not is_secret or self._barrier(exercise, info) is not None

    def _barrier(self, exercise: Exercise, info: TestInfo) -> Barrier | None:
        if not self._state.barriers:
            return None
        return self._state.barriers_of(exercise, self.variant).get(info.id)

    def try_out(
        self,
        session: Session,
        exercise: Exercise,
        info: TestInfo,
        salt: bytes = b"",
        variant: int = 0,
        gate: Gate | None = None,
    ) -> Observation:
        """Run a test for no grade. With a `salt`, it has seeds that no grade has.

        With a `variant`, the test has that one's values, while the answer keeps its own. A `gate`
        takes the place of the test's own barrier, and so is for the model answer alone.
        """
        usual = self._key if info.hidden else b""
        key = hmac.digest(self._key, salt, "sha256") if salt else usual
        variant = variant or self.variant
        test_run = TestRun(
            info=info,
            session=session,
            key=key,
            budget=Budget(),
            cache=self._state.cache(info, variant, salt),
            values=self._state.bundle.values(variant),
            gate=gate or self._barrier(exercise, info),
        )
        return observe(self._state.suite, exercise, test_run)

    def _run(self, session: Session, exercise: Exercise, info: TestInfo) -> Observation:
        key = b"" if self._usual_key and not info.hidden else self._key
        cache = self._state.cache(info, self.variant) if self._usual_key else {}
        # A test that runs again draws on the false-failure budget once.
        self._alphas.pop(info.id, None)
        budget = Budget(spent=sum(self._alphas.values()))
        test_run = TestRun(
            info=info,
            session=session,
            key=key,
            budget=budget,
            cache=cache,
            values=self._values,
            gate=self._barrier(exercise, info),
        )
        seen = observe(self._state.suite, exercise, test_run)
        self._alphas[info.id] = seen.usage.alpha
        worth_showing = not info.hidden or seen.result.outcome is not Outcome.PASSED
        if exercise.kind == PLOT and self._work.draws and worth_showing and not self._lent:
            return replace(seen, result=self._with_picture(session, seen.result))
        return seen

    def _with_picture(self, session: Session, result: TestResult) -> TestResult:
        """Drawing is slow, so a test that ends just as it did before has the same picture."""
        for earlier in self._drawn:
            if earlier.picture and replace(earlier, picture="") == result:
                return earlier
        self._drawn.append(replace(result, picture=session.picture()))
        return self._drawn[-1]


def _replaces(trial: Trial, earlier: Trial, exercise: Exercise) -> bool:
    """Tell whether a later pass counts. A tie goes to it, since it is nearer to Python.

    A variable has the value that the last pass gave it, right or wrong, so it cannot guess twice.
    """
    if trial.program.is_value(exercise):
        return trial.program.has(exercise)
    return trial.score >= earlier.score


def _public_first(tests: Iterable[TestInfo]) -> list[TestInfo]:
    """In this order, no public feedback can come from a child that has seen a hidden input."""
    return sorted(tests, key=lambda info: info.hidden)

"""The gate's runs of the staff's answers: which are due, in which order, and which to remember."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from operator import attrgetter

from ...bundle import Bundle, Run, StaffAnswer, TestInfo, Usage, Work
from ...engine.workers.worker import Worker
from ...result import Status
from ...spec import Exercise
from ...text import shorten
from .. import Assignment
from ..scripts.solution_markers import strip_solutions
from .cache import Cache
from .crew import Crew
from .findings import Finding, Level
from .imported import warnings_of
from .inputs import Inputs, Key
from .judging import MODEL, ROOM, STUB, Judge, function_of
from .progress import Tally

Case = tuple[str, int]
"""An exercise and the variant that it is run for, which is 0 if one run stands for all."""


@dataclass(frozen=True)
class _Task:
    """One run that is due once the model answer has passed."""

    who: str  # what is run, in words
    work: Work
    cases: tuple[Case, ...]  # its own, and then any others in which the model must have passed
    key: Key
    judge: Callable[[Run], Iterable[Finding]]


class Runs:
    """Makes the runs of the exercises `only`, or else of all, that are not remembered."""

    def __init__(
        self,
        assignment: Assignment,
        bundle: Bundle,
        inputs: Inputs,
        crew: Crew,
        cache: Cache,
        tally: Tally,
        only: Sequence[str] = (),
    ) -> None:
        self._assignment = assignment
        self._bundle = bundle
        self._inputs = inputs
        self._crew = crew
        self._cache = cache
        self._tally = tally
        self._is_whole = not only
        self._exercises = {e.name: e for e in bundle.spec.exercises if not only or e.name in only}
        self.tests = self._collect()
        self.varied = inputs.varied(self.tests)
        self._judge = Judge(assignment, bundle, self.tests)
        self._numbers = range(1, len(bundle.variants) + 1)
        self._cases = [(name, number) for name in self._exercises for number in self._for(name)]
        self._usage: dict[Case, dict[str, Usage]] = {}
        self._keys: dict[Case, Key] = {}
        self.broken: set[Case] = set()
        self.ran: set[str] = set()  # the exercises of which anything was run

    def models(self) -> list[Finding]:
        """Run the model answer once in every case, and nothing else."""
        batches = self._batches(self._cases)
        runs = self._crew.run([partial(self._grade_model, batch) for batch in batches])
        findings = []
        for batch, run in zip(batches, runs, strict=True):
            self._note_model(batch, run)
            findings += _in(batch, self._judge.right(run, self._assignment.model, MODEL))
        return [*findings, *self._budget()]

    def all(self) -> list[Finding]:
        """Run the model answer twice and the stub, and then the other answers."""
        due = self._due()
        tasks = [task for task in self._tasks() if self._cache.get(task.key) is None]
        self._tally.total += len(tasks)
        findings = self._first_steps(due)
        if due != self._cases and any(self._budget()):
            # Let the grader name the test that overspends.
            findings = self._first_steps(self._cases)
        findings += self._budget()
        # Where the model answer fails, every other would only repeat the news.
        useful = [task for task in tasks if self.broken.isdisjoint(task.cases)]
        self._tally.total -= len(tasks) - len(useful)
        # A worker compares a mistake with all the others of its exercise, and keeps their runs.
        groups = [list(own) for _, own in groupby(useful, lambda task: task.cases[0])]
        found = self._crew.run([partial(self._run_each, group) for group in groups])
        return [*findings, *(finding for own in found for finding in own)]

    def usage(self) -> dict[str, Usage]:
        """What the model answer used: the costliest variant's alphas, and the longest times."""
        costliest = max(map(self._student_usage, self._numbers or [0]), key=_alpha)
        for own in self._usage.values():
            for test_id, usage in own.items():
                if test_id in costliest and usage.cpu_seconds > costliest[test_id].cpu_seconds:
                    costliest[test_id] = replace(costliest[test_id], cpu_seconds=usage.cpu_seconds)
        return costliest

    def key(self, case: Case) -> Key:
        if case not in self._keys:
            name, number = case
            exercise = next(each for each in self._bundle.spec.exercises if each.name == name)
            tests = [test for test in self.tests if test.exercise in self._entangled[name]]
            self._keys[case] = self._inputs.of_exercise(exercise, tests, number)
        return self._keys[case]

    def _collect(self) -> tuple[TestInfo, ...]:
        key = self._inputs.of_collecting()
        if (known := self._cache.get(key)) is not None:
            return tuple(TestInfo(**each) for each in known)
        self._tally.total += 1
        with self._tally.running("loading the tests"):
            tests: tuple[TestInfo, ...] = self._crew.run([attrgetter("tests")])[0]
        self._cache.put(key, [vars(test) for test in tests])
        return tests

    @cached_property
    def _entangled(self) -> dict[str, set[str]]:
        return self._inputs.entangled(self.tests)

    def _for(self, name: str) -> Sequence[int]:
        return self._numbers if name in self.varied else [0]

    def _due(self) -> list[Case]:
        """Take up what is remembered of the first steps, and list the other cases."""
        for case in self._cases:
            if (known := self._cache.get(self.key(case))) is not None:
                self._usage[case] = {test_id: Usage(**usage) for test_id, usage in known.items()}
        stale = [case for case in self._cases if case not in self._usage]
        if self._lacks_imported_warnings():
            return self._cases
        dragged = {other for name, _ in stale for other in self._entangled[name] - {name}}
        return [case for case in self._cases if case in stale or case[0] in dragged]

    def _batches(self, cases: list[Case]) -> list[list[Case]]:
        """Put each variant's cases together. Those that do not vary go with the first."""
        numbers = sorted({max(number, 1) for _, number in cases})
        batches = [[case for case in cases if max(case[1], 1) == number] for number in numbers]
        # An imported notebook is run even if it has only written questions.
        return batches or [[]] * self._lacks_imported_warnings()

    def _first_steps(self, cases: list[Case]) -> list[Finding]:
        batches = self._batches(cases)
        self._tally.total += 3 * len(batches)
        steps = (self._grade_model_twice, self._grade_stub)
        runs = self._crew.run([partial(step, batch) for batch in batches for step in steps])
        findings = []
        for batch, (model, again), (stub,) in zip(batches, runs[::2], runs[1::2], strict=True):
            findings += self._judge_first_steps(batch, model, again, stub)
        if self._assignment.is_imported and self._is_whole and not batches:
            findings += _warnings(self._imported_warnings or ())
        return findings

    def _judge_first_steps(
        self, batch: list[Case], model: Run, again: Run, stub: Run
    ) -> list[Finding]:
        self._note_model(batch, model)
        found = list(self._judge.right(model, self._assignment.model, MODEL))
        if any(not finding.exercise for finding in found):
            return _in(batch, found)
        found += self._judge.repeated(model, again)
        found += self._judge.stub(stub, self._judge.broken(model))
        faulted = {finding.exercise for finding in found}
        for case in batch:
            if faulted.isdisjoint({"", *self._entangled[case[0]]}):
                usage = {test_id: vars(each) for test_id, each in self._usage[case].items()}
                self._cache.put(self.key(case), usage)
        if self._assignment.is_imported and self._is_whole:
            self._tally.total += 1
            with self._tally.running("a student's own check of the model answer"):
                warnings = list(warnings_of(self._assignment, self.tests, model, stub, ROOM))
            if not faulted:
                self._cache.put(self._imported_key(), warnings)
            found += _warnings(warnings)
        return _in(batch, found)

    def _note_model(self, batch: list[Case], run: Run) -> None:
        broken = self._judge.broken(run)
        is_lost = run.result.status is not Status.GRADED and not broken
        for case in batch:
            own = (test.id for test in self.tests if test.exercise == case[0])
            self._usage[case] = {each: run.usage[each] for each in own if each in run.usage}
            self.broken.discard(case)
            if is_lost or case[0] in broken:
                self.broken.add(case)

    def _imported_key(self) -> Key:
        assignment = self._assignment
        cells = [[each.source, each.stub, each.has_model] for each in assignment.notebooks]
        mistaken = [mistake.exercise for mistake in assignment.mistakes]
        return [self._inputs.of_collecting(), cells, assignment.spec.to_dict(), mistaken]

    @cached_property
    def _imported_warnings(self) -> list[str] | None:
        known: list[str] | None = self._cache.get(self._imported_key())
        return known

    def _lacks_imported_warnings(self) -> bool:
        is_wanted = self._assignment.is_imported and self._is_whole
        return is_wanted and self._imported_warnings is None

    def _student_usage(self, number: int) -> dict[str, Usage]:
        cases = (case for case in self._cases if case[1] in (0, number))
        return {name: usage for case in cases for name, usage in self._usage[case].items()}

    def _budget(self) -> Iterator[Finding]:
        for number in self._numbers if self.varied else [0]:
            alphas = [usage.alpha for usage in self._student_usage(number).values()]
            yield from (replace(each, variant=number) for each in self._judge.budget(alphas))

    def _tasks(self) -> Iterator[_Task]:
        for case in self._cases:
            name, number = case
            if self._exercises[name].uses and not self._assignment.is_imported:
                yield self._borrowing(self._exercises[name], number)
            for answer in (each for each in self._assignment.alternatives if each.exercise == name):
                who = f"the alternative {function_of(answer)}"
                yield _Task(
                    who=who,
                    work=answer.work,
                    cases=(case,),
                    key=["alternative", self.key(case), self._inputs.of_answers([answer])],
                    judge=partial(self._judge.right, work=answer.work, who=who),
                )
            mistakes = [each for each in self._assignment.mistakes if each.exercise == name]
            yield from self._mistakes(mistakes, case)

    def _mistakes(self, mistakes: list[StaffAnswer], case: Case) -> Iterator[_Task]:
        together = self._inputs.of_answers(mistakes)  # Each must be told from all the others.
        for answer in mistakes:
            yield _Task(
                who=f"the mistake {function_of(answer)}",
                work=answer.work,
                cases=(case,),
                key=["mistake", self.key(case), together, answer.name],
                judge=partial(self._judge.mistake, answer=answer),
            )

    def _borrowing(self, exercise: Exercise, number: int) -> _Task:
        script = next(each for each in self._assignment.scripts if exercise.name in each.exercises)
        used = set(exercise.uses)
        blank = (each for each in script.regions if used & {*each.functions[:1], *each.variables})
        work = self._assignment.work({script.name: strip_solutions(script.source, blank)})
        names = [exercise.name, *(each.name for each in self._bundle.spec.built_on(exercise))]
        cases = tuple((name, max(number, 1) if name in self.varied else 0) for name in names)
        return _Task(
            who=f"{exercise.name} without what it uses",
            work=replace(work, exercises=(exercise.name,)),
            cases=cases,
            key=["borrowing", *map(self.key, cases)],
            judge=partial(self._judge.borrowing, exercise=exercise),
        )

    def _run_each(self, tasks: list[_Task], worker: Worker) -> list[Finding]:
        findings = []
        for task in tasks:
            name, number = task.cases[0]
            self.ran.add(name)
            with self._tally.running(_in_variant(task.who, number)):
                run = worker.grade(replace(task.work, variant=number))
            if found := [replace(each, variant=number) for each in task.judge(run)]:
                findings += found
            else:
                self._cache.put(task.key, True)
        return findings

    def _grade_model_twice(self, batch: list[Case], worker: Worker) -> tuple[Run, ...]:
        """One worker makes both runs, so that a test which keeps anything between them shows."""
        return self._grade_model(batch, worker), self._grade_model(batch, worker)

    def _grade_model(self, batch: list[Case], worker: Worker) -> Run:
        return self._grade(self._assignment.model, MODEL, batch, worker)

    def _grade_stub(self, batch: list[Case], worker: Worker) -> tuple[Run, ...]:
        return (self._grade(self._assignment.stub, STUB, batch, worker),)

    def _grade(self, work: Work, who: str, batch: list[Case], worker: Worker) -> Run:
        names = tuple(name for name, _ in batch)
        number = max((number for _, number in batch), default=0)
        self.ran.update(names)
        if len(names) < len(self._bundle.spec.exercises):
            work = replace(work, exercises=names)
            who = f"{who} of {shorten(', '.join(names), 60)}"
        with self._tally.running(_in_variant(who, number)):
            return worker.grade(replace(work, variant=number))


def _in(batch: list[Case], findings: Iterable[Finding]) -> list[Finding]:
    """Give each finding of a batch's run its variant."""
    numbers = {"": max((number for _, number in batch), default=0), **dict(batch)}
    return [replace(each, variant=numbers.get(each.exercise, 0)) for each in findings]


def _in_variant(who: str, number: int) -> str:
    return f"{who}, in variant {number}" if number else who


def _warnings(texts: Iterable[str]) -> list[Finding]:
    return [Finding(Level.WARNING, "", text) for text in texts]


def _alpha(usage: dict[str, Usage]) -> float:
    return sum(each.alpha for each in usage.values())

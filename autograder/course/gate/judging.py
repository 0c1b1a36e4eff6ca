"""What is wrong with one of the gate's runs."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from ...bundle import SOURCE, Bundle, Run, StaffAnswer, TestInfo, Work
from ...engine.checks.budget import Budget
from ...result import ExerciseResult, Outcome, Status, TestResult
from ...spec import Exercise
from ...text import points, shorten
from .. import Assignment
from .findings import Finding, Level
from .imported import without_model

ROOM = 5
MODEL = "the model answer"
STUB = "the untouched stub"

_PLACE = re.compile(r"(?<![\w/\\.-])([\w-]+\.py), line (\d+)")


def exercise_result(run: Run, name: str) -> ExerciseResult:
    return next(exercise for exercise in run.result.exercises if exercise.name == name)


def failed_tests(run: Run, assignment: Assignment) -> list[TestResult]:
    """The tests that did not pass, but for notebook tests with no points or no model answer."""
    untried = without_model(assignment)
    imported = {exercise.name for exercise in assignment.spec.notebook_exercises}
    return [
        test
        for exercise in run.result.exercises
        for test in exercise.tests
        if test.outcome is not Outcome.PASSED
        and exercise.name not in untried
        and (test.points or exercise.name not in imported)
    ]


def why_ungraded(run: Run) -> str:
    """Return why a run earned no grade, in the words meant for staff."""
    return " ".join(run.result.flags) or run.result.reason


def placed(text: str, assignment: Assignment, work: Work | None = None) -> str:
    """Turn each "file, line N" of the engine's into the place where a TA wrote that line."""
    files = work.files if work else {}
    whole = (
        each.name for each in assignment.scripts if files.get(each.name) == each.source.encode()
    )
    known = {*assignment.modules, *whole}

    answers = (*assignment.mistakes, *assignment.alternatives)
    paths = {each.work.main: assignment.answer_path(each) for each in answers if each.work == work}

    def place(found: re.Match[str]) -> str:
        file, line = found.groups()
        if file in known:
            return assignment.place(file, int(line))
        return f"{paths.get(file, file)}, line {line}"

    return _PLACE.sub(place, text)


def function_of(answer: StaffAnswer) -> str:
    return answer.work.entries[answer.exercise]


class Judge:
    """Turns the runs of one assignment into findings."""

    def __init__(self, assignment: Assignment, bundle: Bundle, tests: Iterable[TestInfo]) -> None:
        self._assignment = assignment
        self._bundle = bundle
        self._tests = {test.id: test for test in tests}
        self._imported = {exercise.name for exercise in assignment.spec.notebook_exercises}

    def broken(self, run: Run) -> set[str]:
        """Name the exercises in which a test did not pass."""
        return {self._tests[test.id].exercise for test in self._failed(run)}

    def right(self, run: Run, work: Work, who: str) -> Iterator[Finding]:
        """Judge an answer that must pass."""
        yield from self._faults(run, work, who)
        for test in self._failed(run):
            if test.outcome is not Outcome.GRADER_FAULT:
                yield self._at(test.id, Level.DEFECT, f"fails {who}.", self._why(test, work))
        limits = {e.name: e.cpu_seconds for e in self._assignment.spec.protected_exercises}
        for info in (t for t in self._tests.values() if t.id in run.usage and t.exercise in limits):
            used = run.usage[info.id].cpu_seconds
            limit = limits[info.exercise]
            if used * ROOM > limit:
                detail = (
                    f"{used:.2f} of its {limit:g} CPU seconds, which leaves under {ROOM}x room. "
                    "Make the test smaller, or raise cpu_seconds in assignment.toml."
                )
                yield self._at(info.id, Level.WEAKNESS, f"takes {who}", detail)

    def repeated(self, first: Run, again: Run) -> Iterator[Finding]:
        """Compare two runs of the model answer."""
        for test_id, usage in first.usage.items():
            if test_id in again.usage and again.usage[test_id].inputs != usage.inputs:
                text = (
                    "sends different inputs on each run, so the same work could get two grades. "
                    "Draw all that is random from the `rng` fixture."
                )
                yield self._at(test_id, Level.DEFECT, text)
        broken = self.broken(first)
        for test in self._failed(again):
            if self._tests[test.id].exercise not in broken:
                why = self._why(test, self._assignment.model)
                yield self._at(test.id, Level.DEFECT, f"fails {MODEL} on a second run.", why)

    def stub(self, run: Run, broken: set[str]) -> Iterator[Finding]:
        """Judge the stub. On the `broken` exercises, a fault would only repeat the model's."""
        faults = self._faults(run, self._assignment.stub, STUB)
        yield from (each for each in faults if each.exercise not in broken)
        protected = (each for each in run.result.exercises if each.name not in self._imported)
        for test in (test for exercise in protected for test in exercise.tests if test.score):
            text = (
                f"gives {STUB} {points(test.score)} point(s). Make it check the answer, and put "
                "all of that between the markers."
            )
            yield self._at(test.id, Level.WEAKNESS, text)

    def borrowing(self, run: Run, exercise: Exercise) -> Iterator[Finding]:
        """Judge an exercise of the model, with those that it uses left blank."""
        result = exercise_result(run, exercise.name)
        if result.score < result.points:
            text = (
                f"{self._assignment.manifest_place(exercise.name)}: {exercise.name} loses points "
                "when what it uses runs in another process, so one mistake would cost twice. Call "
                "those fewer times, use only their public attributes, and inherit from none."
            )
            yield Finding(Level.WARNING, exercise.name, text)

    def mistake(self, run: Run, answer: StaffAnswer) -> Iterator[Finding]:
        who = f"the mistake {function_of(answer)}"
        if faults := list(self._faults(run, answer.work, who)):
            yield from faults
            return
        name = answer.exercise
        exercise = exercise_result(run, name)
        start = f"{self._answer_place(answer)}: {who}"
        failed = self._failed(run)
        if all(test.score == test.points for test in failed):
            yield Finding(
                level=Level.DEFECT,
                exercise=name,
                text=f"{start} loses no points. Add a test that catches it.",
                if_some=(
                    f"{start} happens to be right for some values, and there it loses no points. "
                    "Make variants.py avoid them, or add a test that catches it."
                ),
            )
        elif exercise.outcome is Outcome.NOT_ATTEMPTED:
            text = f"{start} counts as not attempted. Make it return its wrong answer."
            yield Finding(Level.DEFECT, name, text)
        elif exercise.outcome is Outcome.ERROR:
            yield Finding(
                level=Level.WARNING,
                exercise=name,
                text=f"{start} crashes; is that meant?",
                detail=self._why(failed[0], answer.work),
            )
        elif self._sentence_of(exercise) != answer.sentence:
            found = (
                f"is diagnosed as {exercise.mistake}" if exercise.mistake else "is not diagnosed"
            )
            text = (
                f"{start} loses points but {found}. "
                "Add a test on which it fails in a way of its own."
            )
            yield Finding(Level.WARNING, name, text)

    def budget(self, alphas: Sequence[float]) -> Iterator[Finding]:
        """Judge all that one student's tests spend. The grader sees only one notebook's share."""
        if sum(alphas) > Budget.limit * (1 + 1e-9):
            yield Finding(
                level=Level.DEFECT,
                exercise="",
                text=f"{self._assignment.folder}: the statistical checks together spend",
                detail=(
                    f"{sum(alphas):.2g}, which is over the false-failure budget of "
                    f"{Budget.limit:g}. Use fewer of them, or pass a smaller alpha."
                ),
            )

    def _faults(self, run: Run, work: Work, who: str) -> Iterator[Finding]:
        faults = [test for test in self._failed(run) if test.outcome is Outcome.GRADER_FAULT]
        for test in faults:
            why = self._why(test, work)
            yield self._at(test.id, Level.DEFECT, f"is itself at fault on {who}.", why)
        if run.result.status is not Status.GRADED and not faults:
            yield Finding(
                level=Level.DEFECT,
                exercise="",
                text=f"{self._assignment.folder}: {who} could not be graded.",
                detail=placed(why_ungraded(run), self._assignment, work),
            )

    def _sentence_of(self, result: ExerciseResult) -> str | None:
        """Give the sentence of the mistake that an answer matched. Several may share one."""
        own = (each for each in self._bundle.mistakes if each.exercise == result.name)
        return next((each.sentence for each in own if each.name == result.mistake), None)

    def _failed(self, run: Run) -> list[TestResult]:
        return failed_tests(run, self._assignment)

    def _why(self, test: TestResult, work: Work) -> str:
        detail = test.detail
        parts = [] if test.outcome is Outcome.GRADER_FAULT else [test.reason]
        if detail:
            labels = {"Called": detail.called, "Got": detail.returned, "Expected": detail.expected}
            parts += [f"{label} {shorten(text, 120)}." for label, text in labels.items() if text]
            parts += [shorten(line) for line in detail.message.strip().splitlines()[-1:]]
        if test.location:
            parts.append(f"({test.location})")
        return placed(" ".join(filter(None, parts)), self._assignment, work)

    def _at(self, test_id: str, level: Level, text: str, detail: str = "") -> Finding:
        file, _, name = test_id.partition("::")
        test = self._tests[test_id]
        if test.exercise in self._imported:
            place = f"{self._assignment.folder / SOURCE / file}, cell {test.line}"
        else:
            place = self._assignment.place(file, test.line)
        return Finding(
            level=level, exercise=test.exercise, text=f"{place}: {name} {text}", detail=detail
        )

    def _answer_place(self, answer: StaffAnswer) -> str:
        tree = ast.parse(answer.work.files[str(answer.work.main)])
        function = function_of(answer)
        line = next(node.lineno for node in tree.body if getattr(node, "name", "") == function)
        return f"{self._assignment.answer_path(answer)}, line {line}"

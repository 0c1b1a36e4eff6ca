"""The release gate: right answers pass, wrong ones fail, and nothing is left to luck."""

import ast
import builtins
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...bundle import HIDDEN_TESTS, PUBLIC_TESTS, SOURCE, Bundle, Run, StaffAnswer, TestInfo, Usage
from ...engine.workers.worker import Worker
from ...errors import UserError
from ...result import ExerciseResult, Outcome, Status, TestResult
from ...spec import NOTEBOOK
from ...text import points, shorten
from .. import Assignment
from ..config import MANIFEST
from ..handout.contents import handout_zip
from ..scripts.solution_markers import strip_solutions
from ..source import imports, parse, read_text
from ..toml_file import line_of
from .files import dead_links, stray_files
from .imported import warnings_of, without_model
from .leaks import find_leaks, unmarked_answers
from .options import FRESH, GateOptions
from .scripts import crashes

ROOM = 5


@dataclass(frozen=True)
class Verification:
    """What the release gate found.

    Any defect stops a release. `usage` is the model answer's, by test id.
    """

    defects: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    tests: tuple[TestInfo, ...] = ()
    usage: dict[str, Usage] = field(default_factory=dict)

    @property
    def cpu_seconds(self) -> float:
        return sum(usage.cpu_seconds for usage in self.usage.values())

    @property
    def alpha(self) -> float:
        return sum(usage.alpha for usage in self.usage.values())

    @property
    def statistical_checks(self) -> int:
        return sum(usage.statistical_checks for usage in self.usage.values())


def verify(
    assignment: Assignment,
    secret: bytes,
    options: GateOptions = FRESH,
    *,
    run_scripts: bool = False,
) -> Verification:
    """Grade the model answer, the stub, each alternative and each mistake; list every defect."""
    defects = [
        *unmarked_answers(assignment),
        *_unknown_forbids(assignment),
        *stray_files(assignment),
        *dead_links(assignment),
    ]
    try:
        with Worker(assignment.bundle(secret)) as worker:
            defects += _missing_for_students(assignment)
            gate = _Gate(assignment, worker)
            defects += gate.defects()
    except UserError as error:
        return Verification((*defects, str(error)))
    # What an imported assignment lacks was never asked of its author.
    if assignment.is_imported:
        gate.warnings += gate.weaknesses
    else:
        defects += gate.weaknesses
    defects += find_leaks(handout_zip(assignment), assignment, secret)
    if run_scripts and not defects:
        defects += [e for s in assignment.scripts for e in crashes(s, assignment.public.data)]
    return Verification(
        defects=tuple(dict.fromkeys(defects)),
        warnings=tuple(dict.fromkeys(gate.warnings)),
        tests=tuple(gate.tests.values()),
        usage=gate.model.usage,
    )


def refuse_defects(name: str, defects: Sequence[str]) -> None:
    if defects:
        raise UserError("\n".join([f"{name} fails its release gate.", *defects]))


def model_defects(assignment: Assignment, bundle: Bundle) -> list[str]:
    """Take only the gate's first step, which is that the model answer passes every test."""
    with Worker(bundle) as worker:
        return list(_Gate(assignment, worker).model_defects())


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


def _missing_hints(assignment: Assignment) -> Iterator[str]:
    for index, exercise in enumerate(assignment.spec.exercises):
        if not (exercise.hints or exercise.kind == NOTEBOOK):
            place = _manifest_place(assignment, index)
            yield f'{place}: {exercise.name} has no hint. Add hints = ["..."].'


def _unknown_forbids(assignment: Assignment) -> Iterator[str]:
    """Yield a defect for each entry that would forbid nothing, as `np.sort` for `numpy.sort`."""
    for index, exercise in enumerate(assignment.spec.exercises):
        for name in exercise.forbid:
            if name.startswith(".") or hasattr(builtins, name):
                continue
            try:
                pkgutil.resolve_name(name)
            except (ImportError, AttributeError):
                yield (
                    f"{_manifest_place(assignment, index)}: {exercise.name} forbids {name}, which "
                    "is no built-in and cannot be imported. Give its full name, as in numpy.sort."
                )


def _manifest_place(assignment: Assignment, index: int) -> str:
    path = assignment.folder / MANIFEST
    return f"{path}, line {line_of(read_text(path), ('exercises', index))}"


def _why(test: TestResult) -> str:
    detail = test.detail
    parts = [] if test.outcome is Outcome.GRADER_FAULT else [test.reason]
    if detail:
        labels = {"Called": detail.called, "Got": detail.returned, "Expected": detail.expected}
        parts += [f"{label} {shorten(text, 120)}." for label, text in labels.items() if text]
        parts += [shorten(line) for line in detail.message.strip().splitlines()[-1:]]
    if test.location:
        parts.append(f"({test.location})")
    return " ".join(filter(None, parts))


class _Gate:
    """The gate's runs of one assignment on one warm worker.

    `weaknesses` are those faults of its protected exercises that give nobody a wrong grade.
    """

    def __init__(self, assignment: Assignment, worker: Worker) -> None:
        self.assignment = assignment
        self.worker = worker
        self.tests = {test.id: test for test in worker.tests}
        self.model = worker.grade(assignment.model)
        self.warnings: list[str] = []
        self._imported = {exercise.name for exercise in assignment.spec.notebook_exercises}
        self.weaknesses = [*_missing_hints(assignment), *self._missing_tests()]

    def model_defects(self) -> Iterator[str]:
        return self._right(self.model, "the model answer")

    def defects(self) -> Iterator[str]:
        yield from self.model_defects()
        if self.model.result.status is not Status.GRADED and not self._failed(self.model):
            return
        yield from self._unrepeatable()
        yield from self._stub()
        # Where the model answer fails, every variant would only repeat the news.
        broken = {self.tests[test.id].exercise for test in self._failed(self.model)}
        if not broken:
            self.warnings += self._second_gradings()
        for variant in self.assignment.alternatives:
            if variant.exercise not in broken:
                who = f"the alternative {variant.exercise}__{variant.name}"
                yield from self._right(self.worker.grade(variant.work), who)
        for variant in self.assignment.mistakes:
            if variant.exercise not in broken:
                yield from self._mistake(variant)

    def _missing_tests(self) -> Iterator[str]:
        covered = {(test.exercise, test.hidden) for test in self.tests.values()}
        for index, exercise in enumerate(self.assignment.spec.exercises):
            for hidden, file in ((False, PUBLIC_TESTS), (True, HIDDEN_TESTS)):
                if (exercise.name, hidden) not in covered and exercise.kind != NOTEBOOK:
                    yield (
                        f"{_manifest_place(self.assignment, index)}: {exercise.name} has no "
                        f"{'hidden' if hidden else 'public'} test. Add one to {file}."
                    )

    def _right(self, run: Run, who: str) -> Iterator[str]:
        yield from self._faults(run, who)
        for test in self._failed(run):
            if test.outcome is not Outcome.GRADER_FAULT:
                yield f"{self._place(test.id)} fails {who}. {_why(test)}"
        limits = {e.name: e.cpu_seconds for e in self.assignment.spec.protected_exercises}
        for info in (t for t in self.tests.values() if t.id in run.usage and t.exercise in limits):
            used = run.usage[info.id].cpu_seconds
            limit = limits[info.exercise]
            if used * ROOM > limit:
                self.weaknesses.append(
                    f"{self._place(info.id)} takes {who} {used:.2f} of its "
                    f"{limit:g} CPU seconds, which leaves under {ROOM}x room. "
                    "Make the test smaller, or raise cpu_seconds in assignment.toml."
                )

    def _unrepeatable(self) -> Iterator[str]:
        again = self.worker.grade(self.assignment.model)
        for test_id, usage in self.model.usage.items():
            if test_id in again.usage and again.usage[test_id].inputs != usage.inputs:
                yield (
                    f"{self._place(test_id)} sends different inputs on each run, so the same "
                    "work could get two grades. Draw all that is random from the `rng` fixture."
                )
        if not self._failed(self.model):
            for test in self._failed(again):
                yield f"{self._place(test.id)} fails the model answer on a second run. {_why(test)}"

    def _stub(self) -> Iterator[str]:
        run = self.worker.grade(self.assignment.stub)
        if self.model.result.status is Status.GRADED:
            yield from self._faults(run, "the untouched stub")
        if self.assignment.is_imported:
            self.warnings += warnings_of(
                self.assignment, self.tests.values(), self.model, run, ROOM
            )
        protected = (each for each in run.result.exercises if each.name not in self._imported)
        for test in (test for exercise in protected for test in exercise.tests):
            if test.score:
                self.weaknesses.append(
                    f"{self._place(test.id)} gives the untouched stub {points(test.score)} "
                    "point(s). Make it check the answer, and put all of that between the markers."
                )

    def _second_gradings(self) -> Iterator[str]:
        """Grade each exercise of the model with those that it uses left blank."""
        for index, exercise in enumerate(self.assignment.spec.exercises):
            if not exercise.uses or self.assignment.is_imported:
                continue
            script = next(s for s in self.assignment.scripts if exercise.name in s.exercises)
            used = set(exercise.uses)
            blank = (r for r in script.regions if used & {*r.functions[:1], *r.variables})
            work = self.assignment.work({script.name: strip_solutions(script.source, blank)})
            run = self.worker.grade(replace(work, exercises=(exercise.name,)))
            result = exercise_result(run, exercise.name)
            if result.score < result.points:
                yield (
                    f"{_manifest_place(self.assignment, index)}: {exercise.name} loses points when "
                    "what it uses runs in another process, so one mistake would cost twice. Call "
                    "those fewer times, use only their public attributes, and inherit from none."
                )

    def _mistake(self, variant: StaffAnswer) -> Iterator[str]:
        run = self.worker.grade(variant.work)
        function = variant.work.entries[variant.exercise]
        who = f"the mistake {function}"
        if faults := list(self._faults(run, who)):
            yield from faults
            return
        exercise = exercise_result(run, variant.exercise)
        place = self._variant_place(variant)
        failed = self._failed(run)
        if all(test.score == test.points for test in failed):
            yield f"{place}: {who} loses no points. Add a test that catches it."
        elif exercise.outcome is Outcome.NOT_ATTEMPTED:
            yield f"{place}: {who} counts as not attempted. Make it return its wrong answer."
        elif exercise.outcome is Outcome.ERROR:
            self.warnings.append(f"{place}: {who} crashes; is that meant? {_why(failed[0])}")
        elif exercise.diagnosis != variant.sentence:
            found = (
                f"is diagnosed as {exercise.mistake}" if exercise.mistake else "is not diagnosed"
            )
            self.warnings.append(
                f"{place}: {who} loses points but {found}. "
                "Add a test on which it fails in a way of its own."
            )

    def _faults(self, run: Run, who: str) -> Iterator[str]:
        faults = [test for test in self._failed(run) if test.outcome is Outcome.GRADER_FAULT]
        for test in faults:
            yield f"{self._place(test.id)} is itself at fault on {who}. {_why(test)}"
        if run.result.status is not Status.GRADED and not faults:
            yield f"{self.assignment.folder}: {who} could not be graded. {why_ungraded(run)}"

    def _failed(self, run: Run) -> list[TestResult]:
        return failed_tests(run, self.assignment)

    def _place(self, test_id: str) -> str:
        (file, _, name) = test_id.partition("::")
        test = self.tests[test_id]
        if test.exercise in self._imported:
            return f"{self.assignment.folder / SOURCE / file}, cell {test.line}: {name}"
        return f"{self.assignment.folder / file}, line {test.line}: {name}"

    def _variant_place(self, variant: StaffAnswer) -> str:
        file = str(variant.work.main)
        function = variant.work.entries[variant.exercise]
        tree = ast.parse(variant.work.files[file])
        line = next(node.lineno for node in tree.body if getattr(node, "name", "") == function)
        return f"{self.assignment.folder / file}, line {line}"


def _missing_for_students(assignment: Assignment) -> Iterator[str]:
    """Yield a defect for each import and fixture that only staff have."""
    folder = assignment.folder
    allowed = {*sys.stdlib_module_names, *assignment.spec.packages}
    staff = {"lt_reference", "autograder", *(path.stem for path in folder.glob("*.py"))}
    public = parse(assignment.tests[PUBLIC_TESTS].decode(), folder / PUBLIC_TESTS)
    trees = {script.name: parse(script.source, script.path) for script in assignment.scripts}
    for file, tree in (trees | {PUBLIC_TESTS: public}).items():
        for line, module in imports(tree):
            place = f"{folder / file}, line {line}"
            if module in staff:
                yield f"{place}: {module} is for staff only. Use it in test_hidden.py instead."
            elif module not in allowed and (file, module) != (PUBLIC_TESTS, "pytest"):
                yield (
                    f"{place}: students do not have {module}. "
                    "Do without it, or add it to `packages` in assignment.toml."
                )
    conftest = parse(assignment.tests.get("conftest.py", b"").decode(), folder / "conftest.py")
    fixtures = _functions(conftest) - _functions(public)
    for node in public.body:
        for argument in ast.walk(node):
            if isinstance(argument, ast.arg) and argument.arg in fixtures:
                yield (
                    f"{folder / PUBLIC_TESTS}, line {argument.lineno}: students do not get "
                    f"conftest.py. Define the fixture {argument.arg} in this file."
                )


def _functions(tree: ast.Module) -> set[str]:
    return {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}

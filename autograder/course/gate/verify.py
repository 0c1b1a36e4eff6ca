"""The release gate: right answers pass, wrong ones fail, and nothing is left to luck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...bundle import Bundle, TestInfo, Usage
from ...errors import UserError
from ...spec import Exercise
from ...text import suggest
from .. import Assignment
from . import declarations, loopholes, variants
from .cache import Cache
from .crew import Crew
from .files import dead_links, stray_files
from .findings import Finding, Level, messages
from .inputs import Inputs
from .judging import placed
from .leaks import handout_leaks, unmarked_answers
from .options import FRESH, GateOptions
from .progress import Tally, tell_nobody
from .runs import Runs
from .scripts import crashes


@dataclass(frozen=True)
class Verification:
    """What the release gate found. Any defect stops a release."""

    defects: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    tests: tuple[TestInfo, ...] = ()  # of the exercises that were checked
    usage: dict[str, Usage] = field(default_factory=dict)  # the model answer's, by test id
    only: tuple[str, ...] = ()  # the exercises that were checked, if the others were not
    varied: tuple[str, ...] = ()  # the exercises that were checked for each variant
    remembered: tuple[str, ...] = ()  # those of which nothing had to be run again

    @property
    def checked(self) -> set[str]:
        """The exercises whose tests were run, now or in a run that is remembered."""
        return {test.exercise for test in self.tests}

    def seconds_of(self, exercise: str) -> list[float]:
        """List the model answer's CPU seconds in each test of an exercise that was checked."""
        return [self.usage[test.id].cpu_seconds for test in self.tests if test.exercise == exercise]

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
    only: Sequence[str] = (),
    run_scripts: bool = False,
) -> Verification:
    """Grade the model answer, the stub, each alternative and each mistake; list every defect.

    With `only`, no other exercise is checked. With `run_scripts`, an assignment that has no other
    defect also has its scripts run to their ends.
    """
    exercises = chosen(assignment, only)
    names = [exercise.name for exercise in exercises]
    only = tuple(names) if only and len(names) < len(assignment.spec.exercises) else ()
    defects = [
        *unmarked_answers(assignment),
        *declarations.unlisted_exercises(assignment),
        *declarations.unknown_forbids(assignment, exercises),
        *declarations.guessable_labels(assignment),
        *loopholes.unmeasured_samples(assignment),
        *variants.unfilled(assignment),
        *stray_files(assignment),
        *dead_links(assignment),
    ]
    bundle = assignment.bundle(secret)
    inputs = Inputs(assignment, bundle)
    cache = Cache(options.cache, secret, options.fresh)
    tally = Tally(options.progress)
    try:
        with Crew(bundle, options.jobs) as crew:
            defects += declarations.missing_for_students(assignment)
            runs = Runs(assignment, bundle, inputs, crew, cache, tally, only)
            findings = runs.all()
            of_variants = list(_variant_warnings(assignment, names, runs, crew, cache, tally))
    except UserError as error:
        return Verification((*defects, placed(str(error), assignment)), only=only)
    defects += variants.unfilled_labels(assignment, runs.tests)
    defects += _told(findings, Level.DEFECT, bundle)
    warnings = [*_told(findings, Level.WARNING, bundle), *of_variants]
    warnings += loopholes.other_spellings(assignment, exercises)
    weaknesses = [
        *declarations.incomplete(assignment, exercises, runs.tests),
        *_told(findings, Level.WEAKNESS, bundle),
    ]
    # What an imported assignment lacks was never asked of its author.
    (warnings if assignment.is_imported else defects).extend(weaknesses)
    defects += handout_leaks(assignment, secret)
    if run_scripts and not defects:
        defects += messages(
            crashes(assignment, inputs, cache, tally, options.jobs), bundle.variants
        )
    cache.prune()
    return Verification(
        defects=tuple(dict.fromkeys(defects)),
        warnings=tuple(dict.fromkeys(warnings)),
        tests=tuple(test for test in runs.tests if test.exercise in names),
        usage=runs.usage(),
        only=only,
        varied=tuple(name for name in names if name in runs.varied),
        remembered=tuple(name for name in names if name not in runs.ran),
    )


def chosen(assignment: Assignment, only: Sequence[str]) -> list[Exercise]:
    """Return the exercises that a TA named, or all if they named none."""
    exercises = assignment.spec.exercises
    names = [exercise.name for exercise in exercises]
    for name in (each for each in only if each not in names):
        if not names or name in (question.name for question in assignment.questions):
            advice = "A written question has nothing to run. Drop --exercise."
        else:
            advice = suggest(name, names)
        raise UserError(f"{assignment.spec.name} has no exercise {name!r}. {advice}")
    return [exercise for exercise in exercises if not only or exercise.name in only]


def refuse_defects(name: str, defects: Sequence[str]) -> None:
    if defects:
        raise UserError("\n".join([f"{name} fails its release gate.", *defects]))


def model_defects(assignment: Assignment, bundle: Bundle) -> list[str]:
    """Take only the gate's first step: the model answer passes every test, in every variant."""
    with Crew(bundle) as crew:
        inputs = Inputs(assignment, bundle)
        runs = Runs(assignment, bundle, inputs, crew, Cache(None, b""), Tally(tell_nobody))
        return _told(runs.models(), Level.DEFECT, bundle)


def _told(findings: list[Finding], level: Level, bundle: Bundle) -> list[str]:
    return list(messages((each for each in findings if each.level is level), bundle.variants))


def _variant_warnings(
    assignment: Assignment, names: list[str], runs: Runs, crew: Crew, cache: Cache, tally: Tally
) -> Iterator[str]:
    """Warn of the variants that a copied value would pass between."""
    yield from variants.variant_warnings(assignment, runs.tests)
    broken = {name for name, _ in runs.broken}
    for name in variants.copyable(assignment, runs.tests):
        if name in names and name not in broken:
            key = ["copies", runs.key((name, 1)), assignment.variants]
            if (fitted := cache.get(key)) is None:
                runs.ran.add(name)
                fitted = variants.variants_fitted(assignment, name, crew, tally)
                cache.put(key, fitted)
            yield from variants.copy_warnings(assignment, name, fitted)

"""The gate's search for variants that would not set students apart, and for unfilled text."""

import ast
import io
import re
import tokenize
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...bundle import HIDDEN_TESTS, PUBLIC_TESTS, TestInfo
from ...engine.workers.worker import Worker
from ...result import Outcome
from ...spec import VARIABLE
from ...text import shorten, suggest
from ...variants import Values
from .. import Assignment
from ..config import MANIFEST
from ..lines import joined
from ..parameters import parameter_cells
from ..scripts.script import Script
from .crew import Crew
from .findings import listed
from .judging import exercise_result
from .progress import Tally

# With no space inside, it is more likely to be LaTeX.
_UNFILLED = re.compile(r"\{\{(?=\s|\w+\s)\s*([A-Za-z]\w*)\s*\}\}")


def unfilled(assignment: Assignment) -> Iterator[str]:
    """Yield a defect for each `{{ name }}` that students or markers would read as it stands."""
    if not assignment.variants:
        return
    names = list(assignment.variants[0])
    for place, text in _texts(assignment.for_variant(1)):
        for found in _UNFILLED.finditer(text):
            if found[1] in names:
                yield (
                    f"{place}: {found[0]} is not filled in here. Move it to a hint or, in the "
                    "script, to a text cell, a docstring or a comment on a line of its own."
                )
            else:
                advice = suggest(found[1], names)
                yield f"{place}: {found[0]} is no parameter, so it would stay as it is. {advice}"


def unfilled_labels(assignment: Assignment, tests: Iterable[TestInfo]) -> Iterator[str]:
    for test in tests if assignment.variants else ():
        if found := _UNFILLED.search(test.label):
            place = assignment.place(test.id.partition("::")[0], test.line)
            yield f"{place}: {found[0]} is not filled in a test's docstring. Say it in words."


def _texts(assignment: Assignment) -> Iterator[tuple[str, str]]:
    """Yield each text for people, with its place."""
    for script in assignment.scripts:
        yield from ((assignment.place(script.name, n), text) for n, text in _prose(script.source))
    for name in (each for each in (PUBLIC_TESTS, HIDDEN_TESTS) if each in assignment.modules):
        source = joined(assignment.modules[name])  # A test's docstring is its label.
        yield from ((assignment.place(name, n), text) for n, text in _prose(source))
    manifest = str(assignment.folder / MANIFEST)
    yield manifest, assignment.spec.title
    for exercise in assignment.spec.exercises:
        if "{{" in (text := "\n".join([exercise.title, *exercise.hints])):
            yield assignment.manifest_place(exercise.name), text
    for question in assignment.questions:
        yield manifest, "\n".join([question.title, *(item.text for item in question.rubric)])
    yield from ((str(assignment.answer_path(m)), m.sentence) for m in assignment.mistakes)


def _prose(source: str) -> Iterator[tuple[int, str]]:
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    yield from ((each.start[0], each.string) for each in tokens if each.type == tokenize.COMMENT)
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            yield from ((n, lines[n - 1]) for n in range(node.lineno, (node.end_lineno or 0) + 1))


def variant_warnings(assignment: Assignment, tests: Iterable[TestInfo]) -> Iterator[str]:
    """Warn of variants with the same values, and of tests that are the same for all."""
    variants = assignment.variants
    manifest = assignment.folder / MANIFEST
    if variants and not any(test.uses_variant for test in tests):
        yield (
            f"{manifest}: no test uses the fixture `variant`, so an answer that is right for one "
            "student is right for all. Take the expected values from that fixture."
        )
    same = [{n for n, other in enumerate(variants, 1) if other == values} for values in variants]
    if groups := _groups(same):
        yield (
            f"{manifest}: these have the same values: {groups}. "
            "Let parameters() draw from more values, or ask for fewer variants."
        )


def copyable(assignment: Assignment, tests: Iterable[TestInfo]) -> list[str]:
    """Name the exercises whose answer is a value that should differ between variants."""
    asking = {test.exercise for test in tests if test.uses_variant}
    values = (e for e in assignment.spec.exercises if e.kind == VARIABLE and not e.is_from_a_list)
    return [exercise.name for exercise in values if exercise.name in asking]


def variants_fitted(assignment: Assignment, name: str, crew: Crew, tally: Tally) -> list[list[int]]:
    """For each variant's value of the exercise `name`, list the variants that it is right for."""
    variants = assignment.variants
    script = next(each for each in assignment.scripts if name in each.exercises)

    def fitted(number: int, worker: Worker) -> list[int]:
        values = variants[number - 1]
        later = [*range(number + 1, len(variants) + 1), *range(1, number)]
        other = next((each for each in later if variants[each - 1] != values), number)
        work = assignment.work({script.name: _pinned(script, values)})
        with tally.running(f"variant {number}'s {name}, copied to the others"):
            run = worker.grade(replace(work, exercises=(name,), variant=other))
        result = exercise_result(run, name)
        fits = [other] if result.outcome is Outcome.PASSED else result.fits
        return sorted({number, *(each for each in fits if variants[each - 1] != values)})

    tally.total += len(variants)
    return crew.run([partial(fitted, number) for number in range(1, len(variants) + 1)])


def copy_warnings(assignment: Assignment, name: str, fitted: list[list[int]]) -> Iterator[str]:
    if groups := _groups([set(each) for each in fitted]):
        yield (
            f"{assignment.manifest_place(name)}: a value of {name} that is copied from another "
            f"variant can earn full marks among these: {groups}. Spread the parameters more "
            "widely, or tighten the test."
        )


def _pinned(script: Script, values: Values) -> str:
    """The script, with `values` whichever variant it is graded on.

    The grader replaces plain settings in and just below the parameters cell, but not a call.
    """
    lines = script.source.split("\n")
    for statements in reversed(parameter_cells(script.lines, ast.parse(script.source)).values()):
        end = max((node.end_lineno or 0 for node in statements.values()), default=0)
        lines[end:end] = [f"{name} = (lambda: {values[name]!r})()" for name in statements]
    return "\n".join(lines)


def _groups(sets: Sequence[set[int]]) -> str:
    """Join the sets of variants that overlap, and list those of more than one."""
    groups: list[set[int]] = []
    for own in sets:
        touching = [group for group in groups if group & own]
        groups = [group for group in groups if not group & own] + [own.union(*touching)]
    several = sorted(sorted(group) for group in groups if len(group) > 1)
    return shorten("; ".join(map(listed, several)), 400)

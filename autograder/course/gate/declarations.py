"""What the gate can tell by reading the manifest, the scripts and the tests."""

import ast
import builtins
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...bundle import HIDDEN_TESTS, PUBLIC_TESTS, TestInfo
from ...spec import CLASS, NOTEBOOK, Exercise
from .. import Assignment
from ..config import MANIFEST, read_manifest
from ..scripts.solution_markers import BEGIN, END
from ..source import imports, parse
from ..steps import proofs_in


def unlisted_exercises(assignment: Assignment) -> Iterator[str]:
    """Yield a defect for each function or class that students would fill in for nothing."""
    seen = {exercise.name for exercise in assignment.spec.exercises}
    for script in assignment.scripts:
        for region in script.regions:
            if not region.functions or (name := region.functions[0]) in seen:
                continue
            seen.add(name)
            kind = f' and kind = "{CLASS}"' if region.functions[1:] else ""
            yield (
                f"{assignment.place(script.name, region.begin)}: {name} has solution markers, but "
                f"{MANIFEST} does not list it, so students would get a stub that earns nothing. "
                f'Add an [[exercises]] table with name = "{name}"{kind}. Or remove the markers, to '
                f"give students its code; or put {BEGIN} and {END} around all of it, to hide it."
            )


def incomplete(
    assignment: Assignment, exercises: Iterable[Exercise], tests: Iterable[TestInfo]
) -> Iterator[str]:
    """Yield what each exercise lacks of a hint, a public test and a hidden test."""
    covered = {(test.exercise, test.hidden) for test in tests}
    for exercise in (each for each in exercises if each.kind != NOTEBOOK):
        name = exercise.name
        lacking = [] if exercise.hints or exercise.steps else ['hint. Add hints = ["..."].']
        for hidden, file in ((False, PUBLIC_TESTS), (True, HIDDEN_TESTS)):
            if (name, hidden) not in covered:
                lacking.append(f"{'hidden' if hidden else 'public'} test. Add one to {file}.")
        yield from (f"{assignment.manifest_place(name)}: {name} has no {each}" for each in lacking)


def guessable_labels(assignment: Assignment) -> Iterator[str]:
    """Yield a defect for each proof of its own whose ids count its steps."""
    path = assignment.folder / MANIFEST
    for name, proof in proofs_in(path, read_manifest(path)).items():
        if proof.has_counted_ids:
            yield (
                f"{proof.place.place}: the ids of {name} count its steps. Labels are made from "
                "ids, so a student who has ltgrade could work the order out. "
                'Name each step after what it says, as in id = "union_bound".'
            )


def unknown_forbids(assignment: Assignment, exercises: Iterable[Exercise]) -> Iterator[str]:
    """Yield a defect for each entry that would forbid nothing, as `np.sort` for `numpy.sort`."""
    for exercise in exercises:
        for name in exercise.forbid:
            if name.startswith(".") or hasattr(builtins, name):
                continue
            try:
                pkgutil.resolve_name(name)
            except (ImportError, AttributeError):
                yield (
                    f"{assignment.manifest_place(exercise.name)}: {exercise.name} forbids {name}, "
                    "which is no built-in and cannot be imported. Give its full name, as in "
                    "numpy.sort."
                )


def missing_for_students(assignment: Assignment) -> Iterator[str]:
    """Yield a defect for each import and fixture that only staff have."""
    folder = assignment.folder
    allowed = {*sys.stdlib_module_names, *assignment.spec.packages}
    staff = {"lt_reference", "autograder", *(Path(name).stem for name in assignment.modules)}
    staff |= {path.stem for each in assignment.folders for path in each.glob("*.py")}
    public = parse(assignment.tests[PUBLIC_TESTS].decode(), folder / PUBLIC_TESTS)
    trees = {script.name: parse(script.source, script.path) for script in assignment.scripts}
    for file, tree in (trees | {PUBLIC_TESTS: public}).items():
        for line, module in imports(tree):
            place = assignment.place(file, line)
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
                    f"{assignment.place(PUBLIC_TESTS, argument.lineno)}: students do not get "
                    f"conftest.py. Define the fixture {argument.arg} in this file."
                )


def _functions(tree: ast.Module) -> set[str]:
    return {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}

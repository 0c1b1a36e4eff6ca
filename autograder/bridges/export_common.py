"""What the three exports share: the engine's copy, the checked bundle, and careful writing."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..bundle import Bundle, TestInfo
from ..course import Assignment
from ..course.gate.leaks import find_leaks
from ..course.handout import generated
from ..course.handout.contents import HandoutCell
from ..course.handout.general_text import rules
from ..engine.fingerprint import reference_files
from ..engine.workers.worker import Worker
from ..errors import UserError
from ..files import Files
from ..result import Outcome
from ..student.handout import DESCRIPTION, runtime_files, support_files


def template(name: str) -> bytes:
    """Read a template with Unix line endings, whatever git made of them."""
    return (Path(__file__).parent / "templates" / name).read_text(encoding="utf-8").encode()


def engine_files(*patterns: str) -> Files:
    """Return the package `_lt`: the portable modules, and those that match `patterns`."""
    return runtime_files("bridges/__init__.py", *patterns)


def public_files(assignment: Assignment) -> Files:
    """Return what a student's check reads."""
    public = assignment.public
    return public.tests | {DESCRIPTION: support_files(public)[DESCRIPTION]}


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def standalone_bundle(assignment: Assignment, secret: bytes) -> Bundle:
    """Return the bundle of `ltgrade grade`, with the reference library if the tests use it.

    It holds a key that is derived for this assignment, and never the course's secret.
    """
    bundle = assignment.bundle(secret)
    if b"lt_reference" not in b"".join(bundle.tests.values()):
        return bundle
    return replace(bundle, tests=reference_files() | bundle.tests)


def require_model_passes(bundle: Bundle) -> tuple[TestInfo, ...]:
    """Return the tests, provided that the model answer passes them all."""
    assert bundle.model
    with Worker(bundle) as worker:
        tests = worker.tests
        result = worker.grade(bundle.model, fail_fast=True).result
    for test in (test for exercise in result.exercises for test in exercise.tests):
        if test.outcome is not Outcome.PASSED:
            raise UserError(
                f"The model answer does not pass {test.id}: {test.reason} "
                f"Put that right; `ltgrade verify {bundle.spec.name}` says more."
            )
    return tests


def refuse_leaks(files: Files, assignment: Assignment, secret: bytes) -> None:
    """Refuse an export that would give a secret away.

    `files` are those that students get, other than the engine.
    """
    archive = generated.make_zip({f"handout/{path}": content for path, content in files.items()})
    if leaks := find_leaks(archive, assignment, secret):
        raise UserError("\n".join(leaks))


def write_tree(folder: Path, files: Files, archives: Iterable[Path] = ()) -> None:
    """Write the files, if all that they replace, `archives` included, is an earlier export."""
    generated.require_ours(folder, files, list(archives))
    generated.write_folder(folder, files)


def rule_cells(assignment: Assignment, cell: HandoutCell) -> Iterator[HandoutCell]:
    """Yield the rules of the exercises that a cell defines, as these notebooks have no table."""
    own = (e for e in assignment.spec.exercises if e.name in cell.exercises)
    if sentences := [sentence for exercise in own for sentence in rules(exercise)]:
        yield HandoutCell("\n\n".join(sentences), code=False)

"""`ltgrade import`: find an nbgrader or otter source, convert it, and try its model answer."""

import os
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ..bridges.nbgrader.settings import read_settings
from ..bundle import HIDDEN_FILES, SOURCE
from ..course import Assignment, Course
from ..course.assignment import read_assignment
from ..course.config import assignment_problem
from ..course.course import SOLUTIONS
from ..course.gate.imported import without_model
from ..course.gate.judging import why_ungraded
from ..course.imported.notebooks import load_notebook
from ..engine.workers.worker import Worker
from ..errors import UserError
from ..files import write_file
from ..result import ExerciseResult, Status
from ..text import shorten
from . import folder as import_folder
from . import nbgrader
from .draft import Draft, files_below, usable_name
from .otter import master as otter


@dataclass(frozen=True)
class Imported:
    """The new assignment, the tool that it came from, and what did not come over."""

    assignment: Assignment
    tool: str
    remarks: list[str]


def find_sources(source: Path) -> list[Path]:
    """Find the assignments at `source`: itself, an nbgrader course's, or otter masters in it."""
    if not source.exists():
        raise UserError(f"{source} does not exist. Name a source folder or a master notebook.")
    # A link is not followed: the course's settings stand above it, and not above its target.
    source = Path(os.path.abspath(source))  # noqa: PTH100
    if source.is_file() or _is_nbgrader(source):
        return [source]
    inner = source / read_settings(source)["source_directory"]
    folders = sorted((inner if inner.is_dir() else source).iterdir())
    found = [folder for folder in folders if folder.is_dir() and _is_nbgrader(folder)]
    notebooks = (path for path in files_below(source).values() if path.suffix == ".ipynb")
    found = found or [path for path in notebooks if otter.is_master(load_notebook(path))]
    if not found:
        raise UserError(
            f"{source} holds no notebook with nbgrader's graded cells, and no otter master. Name "
            "an assignment's folder under source/, or the notebook that `otter assign` reads."
        )
    return found


def _is_nbgrader(folder: Path) -> bool:
    return any(nbgrader.is_source(load_notebook(path)) for path in folder.glob("[!.]*.ipynb"))


def import_assignment(course: Course, source: Path, name: str | None) -> Imported:
    """Write solutions/<name>/, all of it or none. What the model answer fails is marked by hand."""
    old = source.name if source.is_dir() else source.stem
    name = name or usable_name([old, f"hw {old}"], assignment_problem)
    if problem := assignment_problem(name):
        raise UserError(problem)
    folder = course.root / SOLUTIONS / name
    if folder.exists():
        raise UserError(f"{folder} already exists. Delete it, or give another name with --name.")
    draft = _read(source)
    import_folder.settle_files(draft)
    import_folder.remark_on_cells(draft)
    packages = import_folder.find_packages(draft)
    order = len(course.folder_names()) + 1
    folder.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(prefix=".import-", dir=folder.parent) as scratch:

        def write() -> Assignment:
            shutil.rmtree(Path(scratch, name), ignore_errors=True)
            for path, content in import_folder.folder_files(draft, packages, order).items():
                write_file(Path(scratch, name, path), content)
            return read_assignment(Path(scratch, name), course.packages)

        failures, notes = _try_model(write(), course)
        if failures:
            for item in (item for item in draft.items if item.name in failures):
                item.by_hand = True
                draft.remarks.append(
                    f"{item.where}: {item.name} is marked by hand, as the model answer does not "
                    f"earn its points here. {failures[item.name]}"
                )
            draft.remarks += [f"That may follow from this, in the model answer: {n}" for n in notes]
            write()
        Path(scratch, name).rename(folder)
    return Imported(course.assignment(name), draft.tool, draft.remarks)


def _read(source: Path) -> Draft:
    if source.is_file() and source.suffix.lower() != ".ipynb":
        raise UserError(f"{source} is no .ipynb file. Name a notebook in Python, or a folder.")
    notebook = load_notebook(source) if source.is_file() else None
    if notebook and otter.is_master(notebook):
        draft = otter.read_master(source)
    elif notebook is None or nbgrader.is_source(notebook):
        draft = nbgrader.read_source(source)
    else:
        raise UserError(
            f"{source} has neither nbgrader's graded cells nor otter's # BEGIN QUESTION cells. "
            "Name the staff's notebook, and not one that was made for students."
        )
    if not draft.items:
        raise UserError(f"{source} has no question, so there is nothing to grade. Add one.")
    return draft


def _try_model(assignment: Assignment, course: Course) -> tuple[dict[str, str], tuple[str, ...]]:
    """Grade the model answer. Return why each exercise lost points, and its cells' errors."""
    isolation = course.isolation(None, allow_plain=True)
    bundle = assignment.bundle(course.secret())
    # A failure is explained from a run with the students' files. Here, those must be the staff's.
    withheld = {f"{SOURCE}/{path}": file for path, file in bundle.files_in(HIDDEN_FILES).items()}
    with Worker(replace(bundle, tests=bundle.tests | withheld), isolation) as worker:
        run = worker.grade(assignment.model)
    if run.result.status is not Status.GRADED:
        raise UserError(f"The model answer could not be run. {why_ungraded(run)}")
    untried = without_model(assignment)
    tried = (each for each in run.result.exercises if each.name not in untried)
    return {e.name: _cause(e) for e in tried if e.score < e.points}, run.result.notes


def _cause(exercise: ExerciseResult) -> str:
    test = next(test for test in exercise.tests if test.score < test.points)
    facts = {k: v for k, v in vars(test.detail).items() if k != "output"} if test.detail else {}
    told = (
        f"{label.capitalize()}: {' '.join(text.split())}" for label, text in facts.items() if text
    )
    return " ".join(shorten(text, 200) for text in told) or test.reason

"""From a source that passes the gate to assignments/<name>/ and dist/<name>.zip."""

from dataclasses import dataclass
from pathlib import Path

from ..files import Files, write_file
from . import Assignment, Course
from .course import ASSIGNMENTS, Shelf
from .gate.options import FRESH, GateOptions
from .gate.verify import Verification, verify
from .handout import generated
from .handout.contents import handout_files, handout_zip
from .handout.held_ids import require_same_ids

DIST = "dist"


@dataclass(frozen=True)
class Release:
    """The outcome of a release. `written` is empty when the verification has a defect."""

    verification: Verification
    written: tuple[Path, ...] = ()
    notices: tuple[str, ...] = ()


def release(
    assignment: Assignment,
    secret: bytes,
    root: Path,
    *,
    solutions: bool = False,
    options: GateOptions = FRESH,
) -> Release:
    """Run the gate, then write the handout under `root`; with `solutions`, a solved one too."""
    name = assignment.spec.name
    folder = root / ASSIGNMENTS / name
    require_same_ids(assignment, folder)
    verification = verify(assignment, secret, options, run_scripts=True)
    if verification.defects:
        return Release(verification)
    files = folder_files(assignment)
    first = assignment.for_variant(1)
    archives = {root / DIST / f"{name}.zip": handout_zip(first)}
    if solutions:
        archives[root / DIST / f"{name}-solutions.zip"] = handout_zip(first, solved=True)
    generated.require_ours(folder, files, list(archives))
    generated.write_folder(folder, files)
    for path, content in archives.items():
        write_file(path, content)
    return Release(verification, (folder, *archives))


def folder_files(assignment: Assignment) -> Files:
    """Make assignments/<name>/. It has the first variant as drawn, and so needs no gradebook."""
    return handout_files(assignment.for_variant(1))


def stale_files(course: Course, root: Path, name: str | None = None) -> list[Path]:
    """List what under assignments/ differs from its source, or has lost it."""
    names = [name] if name else course.names()
    stale = []
    shelf = Shelf()
    for each in names:
        folder = root / ASSIGNMENTS / each
        stale += generated.differences(folder, folder_files(shelf.assignment(course, each)))
    if not name:
        records = sorted((root / ASSIGNMENTS).glob(f"*/{generated.RECORD}"))
        stale += [record.parent for record in records if record.parent.name not in names]
    return stale

"""From a source that passes the gate to assignments/<name>/ and dist/<name>.zip."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from ..files import Files, write_file
from . import Assignment, Course
from .gate.verify import Verification, verify
from .handout import generated
from .handout.contents import handout_files, handout_zip
from .scripts.script import Script

ASSIGNMENTS = "assignments"
DIST = "dist"
_SCRIPT_SECONDS = 300


@dataclass(frozen=True)
class Release:
    """The outcome of a release. `written` is empty when the verification has a defect."""

    verification: Verification
    written: tuple[Path, ...] = ()


def release(
    assignment: Assignment, secret: bytes, root: Path, *, solutions: bool = False
) -> Release:
    """Run the gate, then write the handout under `root`; with `solutions`, a solved one too."""
    verification = verify(assignment, secret)
    crashes = (each for s in assignment.scripts for each in _crashes(s, assignment.public.data))
    if defects := verification.defects or tuple(crashes):
        return Release(replace(verification, defects=defects))
    name = assignment.spec.name
    folder = root / ASSIGNMENTS / name
    files = handout_files(assignment)
    archives = {root / DIST / f"{name}.zip": handout_zip(assignment)}
    if solutions:
        archives[root / DIST / f"{name}-solutions.zip"] = handout_zip(assignment, solved=True)
    generated.require_ours(folder, files, list(archives))
    generated.write_folder(folder, files)
    for path, content in archives.items():
        write_file(path, content)
    return Release(verification, (folder, *archives))


def stale_files(course: Course, root: Path, name: str | None = None) -> list[Path]:
    """List what under assignments/ differs from its source, or has lost it."""
    names = [name] if name else course.names()
    stale = []
    for each in names:
        files = handout_files(course.assignment(each))
        stale += generated.differences(root / ASSIGNMENTS / each, files)
    if not name:
        records = sorted((root / ASSIGNMENTS).glob(f"*/{generated.RECORD}"))
        stale += [record.parent for record in records if record.parent.name not in names]
    return stale


def _crashes(script: Script, data: Files) -> Iterator[str]:
    """Run the script from top to bottom, as grading never reaches its examples and figure."""
    for state, source in (("untouched", script.stub), ("solved", script.source)):
        problem = f"{script.path}: run {state}, the script"
        with tempfile.TemporaryDirectory() as scratch:
            for path, content in (data | {script.name: source.encode()}).items():
                write_file(Path(scratch, path), content)
            try:
                run = subprocess.run(
                    [sys.executable, "-X", "utf8", script.name],
                    cwd=scratch,
                    env={**os.environ, "MPLBACKEND": "Agg"},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_SCRIPT_SECONDS,
                )
            except subprocess.TimeoutExpired:
                yield f"{problem} takes over {_SCRIPT_SECONDS} seconds. Make its examples smaller."
                continue
        if run.returncode:
            lines = run.stderr.decode(errors="replace").strip().splitlines() or ["no message"]
            # Quote the line, as the stub numbers its lines differently.
            code = [b for a, b in pairwise(lines) if f'{script.name}", line' in a]
            place = f", at `{code[-1].strip()}`" if code else ""
            yield (
                f"{problem} stops with {lines[-1]}{place}. Make it run to the end; "
                "call exercises inside `try` ... `except NotImplementedError`."
            )

"""Running a script from top to bottom, as grading never reaches its examples and figure."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ...engine.workers.pool import cores
from ...files import Files, write_file
from .. import Assignment
from ..scripts.script import Script
from .cache import Cache
from .findings import Finding, Level
from .inputs import Inputs, Key
from .progress import Tally

_SCRIPT_SECONDS = 300


@dataclass(frozen=True)
class _Version:
    """A script as it is to be run."""

    script: Script
    state: str  # "untouched" or "solved"
    source: str
    variant: int  # 0 if it stands for all
    key: Key


def crashes(
    assignment: Assignment, inputs: Inputs, cache: Cache, tally: Tally, jobs: int | None
) -> list[Finding]:
    """Run each script, untouched and solved, for each variant that can make a difference."""
    due = [each for each in _versions(assignment, inputs) if cache.get(each.key) is None]
    data = assignment.public.data
    tally.total += len(due)

    def run(version: _Version) -> Finding | None:
        which = f", in variant {version.variant}" if version.variant else ""
        with tally.running(f"{version.script.name} to its end, {version.state}{which}"):
            problem, code = _problem(version.script.name, version.source, data)
        if not problem:
            cache.put(version.key, True)
            return None
        # The stub numbers its lines differently, so the line is known by its text.
        places = [line.place for line in version.script.lines if code and line.text.strip() == code]
        path = version.script.path if version.script.path.exists() else assignment.folder
        return Finding(
            level=Level.DEFECT,
            exercise="",
            text=f"{places[0] if len(places) == 1 else path}: run {version.state}, the script",
            detail=problem,
            variant=version.variant,
        )

    threads = ThreadPoolExecutor(jobs or cores())
    try:
        return [finding for finding in threads.map(run, due) if finding]
    finally:
        threads.shutdown(cancel_futures=True)


def _versions(assignment: Assignment, inputs: Inputs) -> list[_Version]:
    versions = []
    varying = {s.name for s in assignment.scripts if inputs.script_varies(s.name, s.source)}
    for number in range(1, len(assignment.variants) + 1) if varying else [1]:
        for script in assignment.for_variant(number).scripts:
            if number > 1 and script.name not in varying:
                continue
            versions += [
                _Version(
                    script=script,
                    state=state,
                    source=source,
                    variant=number if script.name in varying else 0,
                    key=inputs.of_script(script.name, source),
                )
                for state, source in (("untouched", script.stub), ("solved", script.source))
            ]
    return versions


def _problem(name: str, source: str, data: Files) -> tuple[str, str]:
    """Say what stops the script, if anything does, and return the text of the line that does."""
    with tempfile.TemporaryDirectory() as scratch:
        for path, content in (data | {name: source.encode()}).items():
            write_file(Path(scratch, path), content)
        try:
            run = subprocess.run(
                [sys.executable, "-X", "utf8", name],
                cwd=scratch,
                env={**os.environ, "MPLBACKEND": "Agg"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SCRIPT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return f"takes over {_SCRIPT_SECONDS} seconds. Make its examples smaller.", ""
    if not run.returncode:
        return "", ""
    lines = run.stderr.decode(errors="replace").strip().splitlines() or ["no message"]
    quoted = [b.strip() for a, b in pairwise(lines) if f'{name}", line' in a]
    code = quoted[-1] if quoted else ""
    place = f", at `{code}`" if code else ""
    problem = (
        f"stops with {lines[-1]}{place}. Make it run to the end; "
        "call exercises inside `try` ... `except NotImplementedError`."
    )
    return problem, code

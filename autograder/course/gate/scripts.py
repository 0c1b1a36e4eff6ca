"""Running a script from top to bottom, as grading never reaches its examples and figure."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ...files import Files, write_file
from ..scripts.script import Script

_SCRIPT_SECONDS = 300


def crashes(script: Script, data: Files) -> Iterator[str]:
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

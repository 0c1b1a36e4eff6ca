"""Measure a command: the CPU time of all of its processes, its wall time and its peak memory."""

import contextlib
import ctypes
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

_SET_CHILD_SUBREAPER = 36

# What a benchmark yields: each measure, and what was measured.
Rows = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    peak_mb: float


def measure(
    *command: object,
    cwd: Path | None = None,
    memory: bool = False,
    status: int = 0,
    **variables: str,
) -> Cost:
    """Run a command of this environment, with more `variables`. It must end with `status`.

    Memory is the largest sum of proportional set sizes.
    """
    # Orphans come to this process, so that their time is counted too.
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    tools = Path(sys.executable).parent
    environment = {**os.environ, **variables, "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # installed programs have their bytecode
    before = _children_cpu()
    started = time.perf_counter()
    peak = 0
    with tempfile.TemporaryFile() as log:
        words = list(map(str, command))
        process = subprocess.Popen(words, cwd=cwd, env=environment, stdout=log, stderr=log)
        while memory and process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = psutil.Process().children(recursive=True)
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            time.sleep(0.5)
        if process.wait() != status:
            log.seek(0)
            raise SystemExit(f"{' '.join(words)} failed:\n{log.read().decode()[-3000:]}")
    wall = time.perf_counter() - started
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return Cost(_children_cpu() - before, wall, peak / 2**20)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_of_family() -> float:
    """The CPU seconds so far of this process and all below it, living or waited for."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(member.cpu_times()[:4]) for member in family)

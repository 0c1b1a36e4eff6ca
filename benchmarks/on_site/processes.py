"""The CPU time and the memory of a running site's processes. It needs Linux."""

import contextlib
import ctypes
import re
import time
from pathlib import Path

import psutil


def family(server):
    serving = psutil.Process(server.process.pid)
    return [serving, *serving.children(recursive=True)]


def cpu_of(pid):
    """Return the CPU seconds of one process's threads, more finely than /proc gives them."""
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise psutil.NoSuchProcess(pid)
    return time.clock_gettime(clock.value)


def cpu_of_site(server):
    """Return the CPU seconds of the server and of all below it, living or waited for."""
    total = 0.0
    for member in family(server):
        with contextlib.suppress(psutil.Error, OSError):
            times = member.cpu_times()
            total += cpu_of(member.pid) + times.children_user + times.children_system
    return total


def queue_process(server):
    """Find the process that runs the tests on uploads, by the lock that it holds."""
    children = psutil.Process(server.process.pid).children()
    return next(c for c in children if any(f.path.endswith("/runs") for f in c.open_files()))


def peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6

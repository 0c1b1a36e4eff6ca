"""Start the product's processes from interpreters that have done their imports.

Importing takes far longer than most tests' work, and the tests start some 800 processes. So a
worker, a fork server or the site is forked here from a *nursery*, and then runs its real `main`.
It is not a child of its caller, so a test of how processes start or end is marked `cold`.
"""

import importlib
import json
import math
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil

from autograder.engine.sandbox import launch, processes, sandbox
from autograder.engine.workers import worker

FOLDER = "WARM_NURSERIES"
"""The environment variable that names the folder of their sockets. Without it, all start cold."""

_SERVER = "autograder.engine.child.fork_server"
_NURSERIES = {  # The `main` that is run is that of the first module.
    "worker": [
        *("autograder.engine.workers.worker_main", "autograder.engine.grader", "pyseccomp"),
        *(f"_pytest.{name}" for name in ("helpconfig", "setuponly", "setupplan", "warnings")),
        *("scipy.stats", "lt_reference"),
    ],
    "numpy": [_SERVER, *sandbox._NUMPY],
    "science": [_SERVER, *sandbox._NUMPY, *sandbox._SCIENCE],
    "kernel": [_SERVER, *sandbox._KERNEL, "autograder.engine.child.kernel"],
    "site": ["autograder.cli", "autograder.web.server"],
}


@contextmanager
def nurseries():
    """Keep one of each kind. Each ends when this process does, since its input then closes."""
    with tempfile.TemporaryDirectory() as folder:
        path = os.pathsep.join(filter(None, sys.path))
        environment = os.environ | launch.REPEATABLE | launch.THRIFTY | {"PYTHONPATH": path}
        started = []
        for kind, modules in _NURSERIES.items():
            with socket.create_server(f"{folder}/{kind}", family=socket.AF_UNIX) as listener:
                flags = ["-S"] if modules[0] == _SERVER else []
                command = [sys.executable, *flags, __file__, kind, str(listener.fileno())]
                pipes = {"stdin": subprocess.PIPE, "pass_fds": [listener.fileno()]}
                started.append(subprocess.Popen(command, env=environment, **pipes))
        os.environ[FOLDER] = folder
        yield
        for nursery in started:
            nursery.kill()
            nursery.communicate()


def popen(kind, command, **options):
    """Act as `subprocess.Popen(command)`, where the command runs the nursery's `main`."""
    if FOLDER not in os.environ:
        return subprocess.Popen(command, **options)
    return _Forked(kind, command, **options)


class _Forked:
    """As much of a Popen as the product uses. The exit status is not known, and is given as 0."""

    def __init__(self, kind, command, env=None, cwd=".", text=False, **streams):
        self.stdin = self.stdout = None
        theirs = [self._stream(name, streams.get(name), text) for name in ("stdin", "stdout")]
        theirs.append(os.dup(streams["stderr"].fileno() if "stderr" in streams else 2))
        request = {
            "argv": list(map(str, command)),
            "env": dict(env or os.environ),
            "cwd": str(Path(cwd).resolve()),
        }
        with socket.socket(socket.AF_UNIX) as nursery:
            nursery.connect(f"{os.environ[FOLDER]}/{kind}")
            socket.send_fds(nursery, [json.dumps(request).encode()], theirs)
            self.pid = int(nursery.recv(20))
            self._process = psutil.Process(self.pid)  # It waits for this socket to close.
        for descriptor in theirs:
            os.close(descriptor)

    def _stream(self, name, given, text):
        """Return the descriptor that the new process gets as this stream."""
        if given != subprocess.PIPE:
            return os.dup(given.fileno()) if given else os.open(os.devnull, os.O_RDWR)
        reader, writer = os.pipe()
        ours, theirs, mode = (writer, reader, "w") if name == "stdin" else (reader, writer, "r")
        setattr(self, name, os.fdopen(ours, mode if text else f"{mode}b"))
        return theirs

    def poll(self):
        return None if self._process.is_running() else 0

    def wait(self, timeout=math.inf):
        give_up = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > give_up:
                raise subprocess.TimeoutExpired(str(self.pid), timeout)
            time.sleep(0.003)
        return 0

    def communicate(self, timeout):
        self.wait(timeout)
        self.stdout.close()

    def terminate(self, number=signal.SIGTERM):
        with suppress(psutil.NoSuchProcess):
            self._process.send_signal(number)

    def kill(self):
        self.terminate(signal.SIGKILL)


def _module_with(kind):
    """Return a stand-in for `subprocess`, whose Popen forks from this kind of nursery."""
    return SimpleNamespace(**vars(subprocess) | {"Popen": lambda *a, **k: popen(kind, *a, **k)})


def install():
    """Have the product ask the nurseries, from now on and in this process."""
    start_cold = processes._start

    def start_server(config, **streams):
        preload = set(config["preload"])
        kind = "science" if preload >= set(sandbox._SCIENCE) else "numpy"
        kind = "kernel" if config["kernel"] is not None else kind
        processes.subprocess = _module_with(kind) if config["fork"] else subprocess
        return start_cold(config, **streams)

    processes._start = start_server
    worker.subprocess = _module_with("worker")


def _serve(kind, listener):
    modules = [importlib.import_module(name) for name in _NURSERIES[kind]]
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The kernel then reaps them.
    while listener in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as caller:
            if os.fork() == 0:
                listener.close()
                _become(modules[0], caller)


def _become(module, caller):
    try:
        with caller:
            text, streams, _, _ = socket.recv_fds(caller, 1 << 20, 3)
            os.setsid()
            caller.sendall(b"%d" % os.getpid())
            caller.recv(1)
        for number, descriptor in enumerate(streams):
            os.dup2(descriptor, number)
            os.close(descriptor)
        request = json.loads(text)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.environ.clear()
        os.environ.update(request["env"])
        os.chdir(request["cwd"])
        tempfile.tempdir = None
        sys.argv[:] = request["argv"]
        sys.path[:] = [path for path in sys.path if path != str(Path(__file__).parent)]
        if module.__name__ == _SERVER:
            sys.path[:] = os.environ["PYTHONPATH"].split(os.pathsep)
        module.main()
    except SystemExit:
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(0)


if __name__ in ("__main__", "__mp_main__"):  # The site's job runner imports this as the latter.
    install()
if __name__ == "__main__":
    _serve(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))

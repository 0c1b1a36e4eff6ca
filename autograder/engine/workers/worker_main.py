"""A worker's process: collect the tests, start the sandbox, then grade what arrives."""

import _thread
import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

from ...bundle import HIDDEN_TESTS, Bundle
from ...errors import UserError
from .. import temporary
from ..confinement.isolation import Isolation
from ..imported.outline import describe_tests, kernel_imports
from . import windows_pipes

if TYPE_CHECKING:
    from ..trials.suite import Suite


def main() -> None:
    """Serve pickled requests from standard input. A crash is told on standard error."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)

    def reply(value: Any) -> None:
        pickle.dump(value, replies)
        replies.flush()

    cleanup = ExitStack()
    ending = threading.RLock()

    def end(*_: object) -> NoReturn:
        """End this process and the sandbox's, which are all that its process group holds."""
        with ending:
            if threading.current_thread() is not threading.main_thread():
                # The main thread would answer its child's end by starting another. This sends it
                # here, where it waits.
                _thread.interrupt_main(signal.SIGTERM)
            try:
                cleanup.close()
            finally:
                if hasattr(os, "killpg"):
                    os.killpg(os.getpid(), signal.SIGKILL)
                os._exit(0)

    signal.signal(signal.SIGTERM, end)
    threading.Thread(target=_follow_parent, args=(os.getppid(), requests, end), daemon=True).start()
    try:
        bundle, isolation = pickle.load(requests)
        _serve(bundle, isolation, cleanup, requests, reply)
    except (EOFError, BrokenPipeError):
        pass
    except UserError as error:
        reply(error)
    except Exception:
        traceback.print_exc()
        sys.stderr.flush()
    finally:
        end()


def _serve(
    bundle: Bundle, isolation: Isolation, cleanup: ExitStack, requests: BinaryIO, reply: Any
) -> None:
    gc.disable()  # Nearly all that starting up makes is there to stay.
    # Imported in this order so that the caller, and then the fork server, need not wait for pytest.
    from ..sandbox.sandbox import Sandbox

    private = temporary.TemporaryFolder()
    cleanup.callback(private.remove)
    folder = private.path / "tests"
    folder.mkdir()
    isolation = replace(isolation, secrets=(*isolation.secrets, str(private.path)))
    sandbox = Sandbox(isolation, bundle.spec.packages, kernel_imports(bundle))
    cleanup.callback(sandbox.close)
    from ..grader import Grader
    from ..trials.suite import with_suite

    collected = False

    def grade_requests(suite: "Suite") -> None:
        nonlocal collected
        collected = True
        sandbox.confirm()
        grader = Grader(bundle, suite, sandbox)
        gc.freeze()
        gc.enable()
        reply((suite.tests + describe_tests(bundle), sandbox.level))
        while request := pickle.load(requests):
            reply(grader.grade(*request))

    for name, content in bundle.tests.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    try:
        with_suite(folder, bundle.spec, bundle.key, grade_requests)
    except UserError:
        if collected or not (bundle.is_practice and HIDDEN_TESTS in bundle.tests):
            raise
        # It may read the hidden data as it loads, and a practice check has none.
        (folder / HIDDEN_TESTS).unlink()
        with_suite(folder, bundle.spec, bundle.key, grade_requests)


def _follow_parent(parent: int, requests: BinaryIO, end: Callable[[], None]) -> None:
    """End with the caller, however it ends."""
    while os.getppid() == parent and not windows_pipes.is_abandoned(requests):
        time.sleep(0.2)
    end()

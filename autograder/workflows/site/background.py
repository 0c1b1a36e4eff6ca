"""The site's work in the background, in processes of their own so that pages stay quick."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable

from ...engine.workers.worker import BACKGROUND
from ...errors import UserError
from ...gradebook.store.database import now
from ...text import warn

RETRY_SECONDS = 30


def delay_after(tries: int, first: int, longest: int) -> int:
    """Return how many seconds to wait, which doubles with each failure."""
    return min(first << min(tries - 1, 20), longest)


def next_try(not_before: str) -> str:
    """Say when a wait ends, or return "" if it is over."""
    return f"The next try is at {not_before[11:16]} UTC." if not_before > now() else ""


def keep_running(serve: Callable[[], None], stopped: threading.Event) -> None:
    """Call `serve` in a child process, and in a new one whenever that dies."""
    while not stopped.is_set():
        context = multiprocessing.get_context("spawn")
        process = context.Process(target=_in_child, args=(serve,), daemon=True)
        process.start()
        while not stopped.wait(1) and process.is_alive():
            pass
        process.kill()
        process.join()


def _in_child(serve: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(BACKGROUND)
    serve()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)


def forever(what: str, work: Callable[[], None]) -> None:
    """Call `work` again after a delay whenever it fails, as on a full disk."""
    while True:
        try:
            work()
        except (UserError, OSError) as error:
            warn(f"{what} cannot go on for now: {error}")
            time.sleep(RETRY_SECONDS)
        except Exception:
            warn(traceback.format_exc())
            time.sleep(RETRY_SECONDS)

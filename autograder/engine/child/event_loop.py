"""An event loop for a notebook's `await`. The usual one needs sockets, which are refused."""

import asyncio
import threading
from typing import Any


class _Sleeper:
    """Stands in for a selector: there is nothing to wait for but time and other threads."""

    def __init__(self) -> None:
        self.woken = threading.Event()

    def select(self, timeout: float | None) -> list[Any]:
        self.woken.wait(timeout)
        self.woken.clear()
        return []


class Loop(asyncio.BaseEventLoop):
    """Runs tasks, timers and executors."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = _Sleeper()

    def _write_to_self(self) -> None:
        self._selector.woken.set()

    def _process_events(self, events: list[Any]) -> None:
        pass


LOOP = Loop()


def install() -> None:
    for module in (asyncio, asyncio.events):
        vars(module).update(new_event_loop=Loop)
    asyncio.set_event_loop(LOOP)

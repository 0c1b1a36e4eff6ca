"""The workers that make the gate's runs. None starts until it is needed."""

import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, TypeVar

from ...bundle import Bundle
from ...engine.workers.pool import cores
from ...engine.workers.worker import Worker
from ...errors import UserError

Reply = TypeVar("Reply")

# A worker takes about this long to start, so a shorter wait is not worth another.
_WAIT_SECONDS = 1.5
_WAKE_SECONDS = 0.1


class Crew:
    """Up to `jobs` warm workers. One more starts whenever tasks have long been waiting."""

    def __init__(self, bundle: Bundle, jobs: int | None = None) -> None:
        self._bundle = bundle
        self._jobs = jobs or cores()
        self._workers: list[Worker] = []
        self._tasks: queue.SimpleQueue[tuple[Callable[[Worker], Any], Future[Any]] | None]
        self._tasks = queue.SimpleQueue()
        self._ready: list[float] = []  # when each worker was

    def run(self, tasks: Sequence[Callable[[Worker], Reply]]) -> list[Reply]:
        """Return each task's reply, in their order."""
        futures: list[Future[Reply]] = [Future() for _ in tasks]
        for each in zip(tasks, futures, strict=True):
            self._tasks.put(each)
        for future in futures:
            while not future.done():
                if self._needs_another():
                    self._hire()
                wait([future], _WAKE_SECONDS)
            future.result()
        return [future.result() for future in futures]

    def _needs_another(self) -> bool:
        if not self._workers:
            return True
        if self._tasks.empty() or not len(self._ready) == len(self._workers) < self._jobs:
            return False
        return time.monotonic() - self._ready[0] > _WAIT_SECONDS

    def _hire(self) -> None:
        self._workers.append(Worker(self._bundle))
        threading.Thread(target=self._serve, args=(self._workers[-1],), daemon=True).start()

    def _serve(self, worker: Worker) -> None:
        try:
            worker.tests  # noqa: B018 (it waits, so that the others take the tasks meanwhile)
            self._ready.append(time.monotonic())
        except UserError:  # The first worker stays, so that its task fails with the same error.
            if worker is not self._workers[0]:
                return
        while waiting := self._tasks.get():
            task, future = waiting
            try:
                future.set_result(task(worker))
            except Exception as error:
                future.set_exception(error)

    def __enter__(self) -> "Crew":
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(queue.Empty):
            while True:
                self._tasks.get_nowait()
        for worker in self._workers:
            self._tasks.put(None)
            worker.close()

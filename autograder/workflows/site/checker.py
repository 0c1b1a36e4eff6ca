"""Running the public tests on each upload, in warm workers, so that its student need not wait.

These workers hold no hidden test, so nothing that they report can depend on one.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...engine.confinement.isolation import Isolation
from ...engine.workers.pool import cores, grade_or_fault
from ...engine.workers.worker import Worker
from ...errors import UserError
from ...gradebook.opening import open_book
from ...gradebook.site.uploads import Waiting, next_to_check, put_public_result
from ...gradebook.store.database import Book
from ...gradebook.store.stored_files import get_bundle, get_work
from ...text import warn

_SECONDS_AN_UPLOAD = 120
_RETRY_SECONDS = 30


class UploadChecker:
    """Empties the queue of uploads. `problem` says why it cannot, for as long as that is so."""

    def __init__(self, out: Path, isolation: Isolation, jobs: int | None) -> None:
        self.problem = ""
        self._out = out
        self._isolation = isolation
        # With one, a student's endless loop would hold everybody up.
        self._size = max(jobs or cores(), 2)
        self._changed = threading.Condition()
        self._stopped = threading.Event()
        self._busy: set[int] = set()
        self._idle: dict[Worker, str] = {}

    def start(self) -> None:
        for _ in range(self._size):
            threading.Thread(target=self._serve, daemon=True).start()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify()

    def warm(self, book: Book, bundle: str) -> None:
        """Start a worker for these tests, if there is none, while a student chooses their file."""
        with self._changed:
            if bundle not in self._idle.values() and not self._busy:
                self._keep(self._new_worker(book, bundle), bundle)

    def stop(self) -> None:
        """Leave the queue as it is. A worker that is busy ends with this process."""
        self._stopped.set()
        with self._changed:
            self._changed.notify_all()
            while self._idle:
                self._idle.popitem()[0].close()

    def _serve(self) -> None:
        while not self._stopped.is_set():
            try:
                with open_book(self._out) as book, self._next(book) as upload:
                    if upload:
                        self._check(book, upload)
                        self.problem = ""
            except (UserError, OSError) as error:
                if self.problem != str(error) and not self._stopped.is_set():
                    warn(f"Uploads are kept, but cannot be checked: {error}")
                self.problem = str(error)
                self._stopped.wait(_RETRY_SECONDS)

    @contextmanager
    def _next(self, book: Book) -> Iterator[Waiting | None]:
        """Take an upload, or wait a while for one. A student never has two workers at once."""
        with self._changed:
            if upload := next_to_check(book, self._busy):
                self._busy.add(upload.identity)
            else:
                self._changed.wait(_RETRY_SECONDS)
        try:
            yield upload
        finally:
            with self._changed:
                if upload:
                    self._busy.discard(upload.identity)

    def _check(self, book: Book, upload: Waiting) -> None:
        with self._changed:
            worker = next((w for w, bundle in self._idle.items() if bundle == upload.bundle), None)
            if worker:
                del self._idle[worker]
        worker = worker or self._new_worker(book, upload.bundle)
        try:
            run = grade_or_fault(worker, get_work(book, upload.work), _SECONDS_AN_UPLOAD)
        finally:
            with self._changed:
                self._keep(worker, upload.bundle)
        put_public_result(book, upload.id, run.result)

    def _new_worker(self, book: Book, bundle: str) -> Worker:
        return Worker(get_bundle(book, bundle).public, self._isolation, background=True)

    def _keep(self, worker: Worker, bundle: str) -> None:
        """Keep a worker warm, in place of the one that has been idle longest."""
        self._idle[worker] = bundle
        if len(self._idle) > self._size + 1:
            oldest = next(iter(self._idle))
            del self._idle[oldest]
            oldest.close()

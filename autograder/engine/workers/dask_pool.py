"""Grade on an existing Dask cluster. Tests and work travel with each task: no files are shared."""

import contextlib
import math
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

from ... import __version__
from ...bundle import Bundle, Run, Work
from ...errors import UserError
from ..confinement.isolation import Isolation
from ..fingerprint import code_digest
from .pool import fault, grade_or_fault
from .worker import Worker, WorkerDied

K = TypeVar("K")

_CONNECT_SECONDS = 10
# A client that was killed cannot say that it has finished.
_IDLE_SECONDS = 60

_idle: dict[Worker, tuple[str, threading.Timer]] = {}
_idle_lock = threading.Lock()
_busy: dict[Worker, str] = {}


def grade_all(
    bundle: Bundle,
    works: Iterable[tuple[K, Work]],
    *,
    isolation: Isolation,
    scheduler: str,
    private_paths: Callable[[], tuple[str, ...]] = tuple,
) -> Iterator[tuple[K, Run]]:
    """As the local pool's. Dask runs a task again if its worker dies; each key comes out once.

    `private_paths` is called on each worker, for what student code must not read there.
    """
    client = connect(scheduler)
    import distributed

    token = uuid.uuid4().hex
    waiting = iter(works)
    keys: dict[Any, K] = {}
    finished = distributed.as_completed(loop=client.loop)

    def top_up() -> None:
        room = max(2 * sum(client.nthreads().values()), 8) - len(keys)
        for key, work in islice(waiting, max(room, 0)):
            task = _Task(
                token=token,
                identity=_identity(),
                bundle=bundle,
                isolation=isolation,
                private_paths=private_paths,
                work=work,
            )
            future = client.submit(task, key=f"ltgrade-{uuid.uuid4().hex}")
            keys[future] = key
            finished.add(future)

    with client:
        try:
            top_up()
            for future in finished:
                yield keys.pop(future), _run_of(future, bundle)
                top_up()
        finally:
            with contextlib.suppress(Exception):
                client.run(_release, token, on_error="ignore")


class RemoteWorker:
    """Grades one Work at a time on a cluster. Like a Worker, it stays warm until it is closed."""

    def __init__(
        self,
        client: Any,
        bundle: Bundle,
        isolation: Isolation,
        private_paths: Callable[[], tuple[str, ...]],
    ) -> None:
        self.bundle = bundle
        self._client = client
        self._future: Any = None
        self._closed = False
        self._lock = threading.Lock()
        self._task = _Task(
            token=uuid.uuid4().hex,
            identity=_identity(),
            bundle=bundle,
            isolation=isolation,
            private_paths=private_paths,
            work=Work({}),
        )

    def grade(self, work: Work, *, seconds: float = math.inf, patience: float = math.inf) -> Run:
        task = replace(self._task, work=work, seconds=seconds, patience=patience)
        with self._lock:
            if self._closed:
                raise WorkerDied("Grading was stopped.")
            self._future = self._client.submit(task, key=f"ltgrade-{uuid.uuid4().hex}")
        return _run_of(self._future, self.bundle)

    def close(self) -> None:
        """End the run in hand, and the processes on the cluster. Any thread may call this."""
        with self._lock:
            self._closed = True
        with contextlib.suppress(Exception):
            if self._future:
                self._future.cancel()
            self._client.run(_release, self._task.token, busy_too=True, on_error="ignore")


def connect(scheduler: str) -> Any:
    """Return a client of the cluster."""
    try:
        import distributed
    except ImportError:
        raise UserError("--scheduler needs Dask. Install ltgrade with its `dask` extra.") from None
    try:
        return distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(
            f"No Dask scheduler answers at {scheduler} ({error}). Check the address, or leave "
            "--scheduler out to grade on this machine."
        ) from error


def _run_of(future: Any, bundle: Bundle) -> Run:
    import distributed

    try:
        run: Run = future.result()
    except distributed.KilledWorker:
        return fault(bundle, "Every Dask worker that took this submission died.")
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            f"The cluster could not grade ({error!r}). Check that the scheduler is up "
            f"and that it and every worker have ltgrade {__version__}, then run again."
        ) from error
    return run


def _identity() -> str:
    return f"ltgrade {__version__} (code {code_digest()[:12]})"


@dataclass(eq=False, repr=False)
class _Task:
    """Grades one Work on a Dask worker, in a warm Worker of this run's if one is idle."""

    token: str
    identity: str
    bundle: Bundle
    isolation: Isolation
    private_paths: Callable[[], tuple[str, ...]]
    work: Work
    seconds: float = math.inf
    patience: float = math.inf

    def __call__(self) -> Run:
        if self.identity != _identity():
            raise UserError(
                f"A Dask worker has {_identity()}, but this machine has {self.identity}. "
                "Install the same version everywhere."
            )
        worker = _take(self.token) or self._new_worker()
        _busy[worker] = self.token
        try:
            return grade_or_fault(worker, self.work, self.seconds, self.patience)
        finally:
            del _busy[worker]
            timer = threading.Timer(_IDLE_SECONDS, _release, [self.token])
            timer.daemon = True
            with _idle_lock:
                _idle[worker] = self.token, timer
            timer.start()

    def _new_worker(self) -> Worker:
        secrets = (*self.isolation.secrets, *self.private_paths())
        return Worker(self.bundle, replace(self.isolation, secrets=secrets))


def _take(token: str) -> Worker | None:
    with _idle_lock:
        for worker, (owner, timer) in _idle.items():
            if owner == token:
                timer.cancel()
                del _idle[worker]
                return worker
    return None


def _release(token: str, busy_too: bool = False) -> None:
    for busy, owner in list(_busy.items()) if busy_too else ():
        if owner == token:
            busy.close()
    while worker := _take(token):
        worker.close()

"""Where the site's runs are made: on this machine, or on the cluster that `--scheduler` names."""

import threading
from contextlib import closing
from typing import Any

from ...bundle import Bundle, Run, Work
from ...course.course import local_private_paths
from ...engine.confinement.isolation import Isolation
from ...engine.workers import dask_pool
from ...engine.workers.pool import Grades
from ...engine.workers.worker import Worker


class Workers:
    """Starts workers. It connects to a cluster when that is first needed."""

    def __init__(self, isolation: Isolation, scheduler: str | None) -> None:
        self._isolation = isolation
        self._scheduler = scheduler
        self._client: Any = None
        self._connecting = threading.Lock()
        # How many runs the cluster could make at once when it was last counted. None is no cluster.
        self.cluster_size = 1 if scheduler else None

    def start(self, bundle: Bundle, niceness: int = 0) -> Grades:
        if self._scheduler:
            client = self._connected()
            return dask_pool.RemoteWorker(client, bundle, self._isolation, local_private_paths)
        return Worker(bundle, self._isolation, niceness)

    def run_once(self, bundle: Bundle, work: Work) -> Run:
        with closing(self.start(bundle)) as worker:
            return worker.grade(work)

    def count_cluster(self) -> None:
        """Bring `cluster_size` up to date. A cluster with no workers may start one for a run."""
        if self._scheduler:
            self.cluster_size = max(sum(self._connected().nthreads().values()), 1)

    def _connected(self) -> Any:
        assert self._scheduler
        with self._connecting:
            if self._client is None or self._client.status != "running":
                self._client = dask_pool.connect(self._scheduler)
            return self._client

    def close(self) -> None:
        if self._client:
            self._client.close()

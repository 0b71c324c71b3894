"""Hands chunks to a Dask cluster, which schedules them and reruns those of lost workers."""

import hashlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import core
from core.basics.problems import InputError

T = TypeVar("T")
POLL_SECONDS = 0.5
RESTART_SECONDS = 15  # Dask restarts a worker that dies, so an empty cluster gets this long.


def source_digest() -> str:
    sources = sorted(Path(core.__file__).parent.rglob("*.py"))
    return hashlib.sha256("".join(path.read_text("utf-8") for path in sources).encode()).hexdigest()


class ClusterExecutor(Executor):
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                '--scheduler needs Dask. In the project folder, run: pip install ".[cluster]"'
            ) from None
        # Dask would log pages about a failure that is reported here in a sentence.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client = distributed.Client(address, timeout=5, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        self._address = address
        self._closing = threading.Event()
        with self._explaining_failures():
            self.threads: int = sum(self._client.nthreads().values())
            usable = self.threads > 0 and self._workers_match()
        if not usable:
            self._client.close()
            raise InputError(
                f"The cluster at {address} needs workers with this very Banditscope installed"
            )
        self._waiters = ThreadPoolExecutor(self.threads, "cluster")

    def _workers_match(self) -> bool:
        try:
            return set(self._client.run(source_digest).values()) == {source_digest()}
        except (ImportError, AttributeError):
            return False

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        with self._explaining_failures():
            task = self._client.submit(function, *arguments, pure=False, **keywords)
        return self._waiters.submit(self._wait_for, task)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closing.set()
        self._waiters.shutdown(cancel_futures=True)
        self._client.close()

    def _wait_for(self, task: Any) -> Any:
        """Its result. Dask alone would wait for ever once the last worker has gone."""
        worker_seen = time.monotonic()
        with self._explaining_failures():
            while not self._closing.is_set():
                with suppress(TimeoutError):
                    return task.result(timeout=POLL_SECONDS)
                if self._client.nthreads():
                    worker_seen = time.monotonic()
                elif time.monotonic() - worker_seen > RESTART_SECONDS:
                    raise InputError(f"The cluster at {self._address} has lost all its workers")
        raise CancelledError

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except KilledWorker:
            raise InputError(
                f"Workers of the cluster at {self._address} keep dying, perhaps for lack of memory"
            ) from None
        except (CancelledError, ClosedClientError, OSError):
            raise InputError(f"Lost the Dask scheduler at {self._address}") from None

"""Hands chunks to a Dask cluster, which schedules them and reruns those of lost workers."""

import hashlib
from collections.abc import Callable
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import Any, TypeVar

import core
from core.problems import InputError

T = TypeVar("T")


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
        try:
            self._client = distributed.Client(address, timeout=5, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self.threads: int = sum(self._client.nthreads().values())
        if not self.threads or not self._workers_match():
            self.shutdown()
            raise InputError(
                f"The cluster at {address} needs workers with this very Banditscope installed"
            )

    def _workers_match(self) -> bool:
        try:
            return set(self._client.run(source_digest).values()) == {source_digest()}
        except (ImportError, AttributeError):
            return False

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        future: Future[T] = self._executor.submit(function, *arguments, **keywords)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()

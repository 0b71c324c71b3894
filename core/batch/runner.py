"""Hands a batch's chunks to workers, and gathers their outcomes in order."""

from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

import numpy as np

from core.basics.memory import check_memory
from core.batch.chunks import QUANTILE_RUNS, Job, Outcome, Total, simulate
from core.batch.results import Result
from core.engine.books import CELL_BYTES
from core.engine.failures import RuleError
from core.engine.needed_kernels import kernels_for
from core.engine.sizes import run_needs
from core.native.kernels import Kernel, usable_cores

RESULT_BYTES_PER_RUN = 8 * len(Total)
CHUNKS_IN_FLIGHT = 8  # For each worker.


class Batch:
    def __init__(self, jobs: Sequence[Job], workers: int | None = None) -> None:
        self.jobs = jobs
        # Threads do not speed up a policy that runs as Python.
        all_compiled = all(job.policy.kind.compiled for job in jobs)
        self.workers = workers or (usable_cores() if all_compiled else 1)
        self.results = [Result.empty(job) for job in jobs]
        self.failures: dict[int, RuleError] = {}
        self._cancelled = np.zeros(1, np.int64)

    @property
    def work(self) -> int:
        return sum(job.runs * job.run_work for job in self.jobs)

    @property
    def progress(self) -> float:
        done = sum(result.runs * result.job.run_work for result in self.results)
        return done / max(1, self.work)

    def kernels(self) -> list[type[Kernel]]:
        return [kernel for job in self.jobs for kernel in kernels_for(job.world, [job.policy])]

    def cancel(self) -> None:
        """Safe from any thread. The results keep the runs that had finished."""
        self._cancelled[0] = 1

    def run(self, executor: Executor | None = None) -> Generator[int, None, None]:
        """Yields a job's index whenever its result has grown, or its rule has failed."""
        stores = [np.empty((len(Total), job.runs)) for job in self.jobs]
        with self._working(executor) as pool:
            for index, future in self._submitted(pool):
                while not wait([future], timeout=0.1).done:
                    if self._cancelled[0]:  # A cluster's workers cannot see this flag.
                        return
                if index in self.failures:
                    continue
                try:
                    outcome = future.result()
                except RuleError as error:
                    self.failures[index] = error
                else:
                    if outcome is None:
                        return
                    self.results[index] = self.results[index].extended(outcome, stores[index])
                yield index

    def _submitted(self, pool: Executor) -> Iterator[tuple[int, Future[Outcome | None]]]:
        """Jobs advance side by side, with few chunks in flight so that memory stays flat."""
        chunks = [(runs, index) for index, job in enumerate(self.jobs) for runs in job.chunks()]
        chunks.sort(key=lambda chunk: chunk[0].start)
        flying: deque[tuple[int, Future[Outcome | None]]] = deque()
        try:
            for runs, index in chunks:
                if self._cancelled[0]:
                    break
                if index in self.failures:
                    continue
                future = pool.submit(simulate, self.jobs[index], runs, self._cancelled)
                flying.append((index, future))
                if len(flying) >= CHUNKS_IN_FLIGHT * self.workers:
                    yield flying.popleft()
            while flying:
                yield flying.popleft()
        finally:
            for _, future in flying:
                future.cancel()

    @contextmanager
    def _working(self, executor: Executor | None) -> Iterator[Executor]:
        with executor or ThreadPoolExecutor(self.workers, "batch") as pool:
            try:
                yield pool
            finally:
                self.cancel()

    def check_memory(self) -> None:
        blocks = (run_needs(job.world, job.policy, job.lanes * self.workers) for job in self.jobs)
        needs = max(blocks, key=Counter.total, default=Counter[str]())
        needs["fewer runs or policies"] = sum(job.runs for job in self.jobs) * RESULT_BYTES_PER_RUN
        curve_points = sum(min(job.runs, QUANTILE_RUNS) * len(job.marks()) for job in self.jobs)
        needs["fewer policies"] = curve_points * CELL_BYTES
        check_memory(needs)

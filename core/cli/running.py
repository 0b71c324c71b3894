"""Runs a batch from the command line."""

from collections.abc import Sequence

from core.batch.chunks import Job
from core.batch.results import Result
from core.batch.runner import Batch
from core.cli.terminal import progress
from core.native import kernels


def simulate(jobs: Sequence[Job], threads: int | None, scheduler: str | None) -> list[Result]:
    batch = Batch(jobs, threads)
    executor = None
    if scheduler:
        from core.batch.cluster import ClusterExecutor

        executor = ClusterExecutor(scheduler)
        batch.workers = executor.threads
    else:
        load(batch.kernels())
    with progress("Running") as show:
        for _ in batch.run(executor):
            show(lambda: batch.progress)
            for failure in batch.failures.values():
                raise failure
    return batch.results


def load(needed: list[type[kernels.Kernel]]) -> None:
    with progress("Compiling (only the first time)") as show:
        kernels.load(needed, lambda done, of: show(lambda: done / of))

"""A study that plays many runs of some policies."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Self

from core.batch.chunks import Job
from core.batch.pace import estimate_seconds
from core.batch.results import Result
from core.batch.runner import Batch
from core.engine.failures import RuleError
from core.native.kernels import Kernel
from core.studies.loading import Compiling
from core.studies.study import Expense, Findings, Study

UNASKED_SECONDS = 3.0
SURELY_CHEAP_WORK = 20_000_000
MOST_REUSED = 100  # Jobs cannot be hashed, so each is compared with every result on offer.


@dataclass(frozen=True)
class Execution:
    """How the runs are carried out, which has no effect on their results."""

    threads: int | None = None  # By default, one for each core.
    scheduler: str | None = None  # The address of a Dask cluster.
    raise_failures: bool = False  # Otherwise the policies that have not failed go on.


class BatchStudy(Study[Findings]):
    """`conclude` makes the findings from the jobs' results. It must leave slow work for later."""

    streams = True

    def __init__(
        self,
        jobs: Sequence[Job],
        conclude: Callable[[list[Result]], Findings],
        execution: Execution | None = None,
        settings: Sequence[str] = (),
    ) -> None:
        """`settings` tell apart the jobs of one policy, should one fail."""
        self.jobs, self._settings = list(jobs), settings
        self.conclude = conclude
        self._execution = execution or Execution()
        self._cluster: Executor | None = None
        self._start_from({})

    def _start_from(self, reused: dict[int, Result]) -> None:
        """`reused` holds finished results, by the index of their job. The batch plays the rest."""
        self._reused = reused
        self._played = [index for index in range(len(self.jobs)) if index not in reused]
        self._batch = Batch([self.jobs[index] for index in self._played], self._execution.threads)

    def kernels(self) -> list[type[Kernel]]:
        return self._batch.kernels()

    def prepare(self, compiling: Compiling = lambda done, of: None) -> None:
        self._batch.check_memory()
        if self._execution.scheduler:
            from core.batch.cluster import ClusterExecutor

            cluster = ClusterExecutor(self._execution.scheduler)
            self._cluster, self._batch.workers = cluster, cluster.threads
        else:
            super().prepare(compiling)

    def run(self) -> None:
        with closing(self._batch.run(self._cluster)) as changes:
            for index in changes:
                if self._execution.raise_failures and index in self._batch.failures:
                    raise self._failure(index)

    def cancel(self) -> None:
        self._batch.cancel()

    @property
    def progress(self) -> float:
        return self._batch.progress

    @property
    def complete(self) -> bool:
        return all(result.complete for result in self._batch.results)

    @property
    def runs_wanted(self) -> int:
        return self.jobs[0].runs

    @property
    def runs_done(self) -> int:
        """Those that every job has finished."""
        return min(result.runs for result in self._results())

    @property
    def failures(self) -> dict[int, str]:
        """Why policies failed while running, by their entry in the experiment."""
        return {self.jobs[job].policy.entry: cause for job, cause in self.failures_by_job.items()}

    @property
    def failures_by_job(self) -> dict[int, str]:
        return {job: error.cause for job, error in self.errors_by_job.items()}

    @property
    def errors_by_job(self) -> dict[int, RuleError]:
        failed = sorted(self._batch.failures)  # A copy, since another thread adds to them.
        return {self._played[index]: self._failure(index) for index in failed}

    def _failure(self, index: int) -> RuleError:
        """Of the job that the batch knows by that index."""
        job, error = self._played[index], self._batch.failures[index]
        place = f"at {self._settings[job]}, " if self._settings and self._settings[job] else ""
        return RuleError(self.jobs[job].policy, place + error.cause, error.round)

    def findings(self) -> Findings | None:
        results = self.results()
        if not any(result.runs for result in results):
            return None
        return self.conclude(results)

    def results(self) -> list[Result]:
        """A result may have been made for an equal job with another name."""
        pairs = zip(self._results(), self.jobs, strict=True)
        return [replace(result, job=job) for result, job in pairs]

    def _results(self) -> list[Result]:
        by_index = self._reused | dict(zip(self._played, self._batch.results, strict=True))
        return [by_index[index] for index in range(len(self.jobs))]

    def expense(self) -> Expense | None:
        if self._batch.work <= SURELY_CHEAP_WORK:
            return None
        self._batch.check_memory()
        super().prepare()  # The estimate comes from a short trial on this machine.
        seconds = estimate_seconds(self._batch.jobs, self._batch.workers)
        return Expense(seconds) if seconds > UNASKED_SECONDS else None

    def adopt(self, newer: Self) -> bool:
        if newer.jobs != self.jobs:
            return False
        self.jobs, self.conclude, self._settings = newer.jobs, newer.conclude, newer._settings
        return True

    def reuse(self, earlier: Self) -> None:
        finished = [result for result in earlier._results() if result.complete][-MOST_REUSED:]
        reused = {}
        for index, job in enumerate(self.jobs):
            for result in finished:
                # Policies are much quicker to compare than worlds, so they go first.
                if result.job.policy == job.policy and result.job == job:
                    reused[index] = result
                    break
        self._start_from(reused)

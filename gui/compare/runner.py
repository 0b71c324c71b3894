"""Runs batches off the window's thread, and keeps the results that still hold."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from PySide6.QtCore import QObject, Signal

from core.basics.problems import InputError
from core.batch.chunks import Job
from core.batch.results import Result
from core.batch.runner import Batch, estimate_seconds
from core.native import kernels
from gui.background import Background

UNASKED_SECONDS = 3.0
SURELY_CHEAP_WORK = 20_000_000
REPORT_SECONDS = 0.15
MOST_REUSED = 100


class BatchRunner(QObject):
    """`results` belong to `jobs`. A costly batch waits, with an `estimate`, until it is forced."""

    changed = Signal()
    grew = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self.results: list[Result] = []
        self.estimate: float | None = None
        self.refusal = ""
        self.failures: dict[int, str] = {}
        self._batch: Batch | None = None
        self._places: list[int] = []
        self._reported = 0.0
        self.worker = Background(self)
        self.worker.waited.connect(self._report)
        self.worker.failed.connect(self._refuse)

    @property
    def running(self) -> bool:
        return self.worker.busy

    @property
    def progress(self) -> float:
        return self._batch.progress if self._batch else 0.0

    @property
    def complete(self) -> bool:
        return bool(self.results) and all(result.complete for result in self.results)

    def request(self, jobs: Sequence[Job], *, forced: bool = False) -> None:
        """Whatever was running is dropped. Jobs that have already finished are not run again."""
        self.abandon()
        finished = [result for result in self.results if result.complete]
        self.jobs, self.estimate, self.refusal, self.failures = list(jobs), None, "", {}
        self.results = [_among(finished[-MOST_REUSED:], job) for job in jobs]
        self._places = [place for place, result in enumerate(self.results) if not result.complete]
        try:
            batch = self._batch = Batch([jobs[place] for place in self._places])
        except InputError as error:
            self._refuse(str(error))
            return
        self._reported = perf_counter()
        self.worker.start(lambda: _perform(batch, forced), self._finish)
        self.changed.emit()

    def rename(self, jobs: Sequence[Job]) -> None:
        """Take over the names and colours of jobs that are otherwise the same."""
        self.jobs = list(jobs)
        self._collect()

    def cancel(self) -> None:
        if self._batch:
            self._batch.cancel()

    def abandon(self) -> None:
        self.cancel()
        self.worker.drop()
        self._batch = None

    def _collect(self) -> None:
        fresh = dict(zip(self._places, self._batch.results, strict=True)) if self._batch else {}
        latest = (fresh.get(place, result) for place, result in enumerate(self.results))
        self.results = [replace(r, job=job) for r, job in zip(latest, self.jobs, strict=True)]

    def _report(self) -> None:
        if perf_counter() - self._reported > REPORT_SECONDS:
            self._reported = perf_counter()
            self._collect()
            self.changed.emit()
            self.grew.emit()

    def _finish(self, estimate: float | None) -> None:
        assert self._batch
        self._collect()
        self.failures = {e.policy.entry: e.cause for e in self._batch.failures.values()}
        self.estimate, self._batch = estimate, None
        if estimate is None:
            self.grew.emit()
        self.changed.emit()

    def _refuse(self, cause: str) -> None:
        self.refusal, self._batch = cause, None
        self.changed.emit()


def _among(finished: list[Result], job: Job) -> Result:
    same = (result for result in finished if result.job.policy == job.policy and result.job == job)
    return replace(next(same, Result.empty(job)), job=job)


def _perform(batch: Batch, forced: bool) -> float | None:
    """Run the batch; or, if it is costly and nobody asked, give the seconds that it would take."""
    kernels.load(batch.kernels())
    if not forced and sum(job.runs * job.run_work for job in batch.jobs) > SURELY_CHEAP_WORK:
        seconds = estimate_seconds(batch.jobs, batch.workers)
        if seconds > UNASKED_SECONDS:
            return seconds
    for _ in batch.run():
        pass
    return None

"""Sweep: an experiment over a grid of settings."""

from dataclasses import dataclass
from functools import partial

from core.batch.results import Result
from core.batch.sweep import Sweep
from core.charts.chart import Chart
from core.charts.sweep import sweep_chart
from core.output import records, tables
from core.output.verdicts import Verdict, sweep_notes, sweep_verdict
from core.studies.batch import BatchStudy, Execution

__all__ = ["Sweep", "SweepFindings", "sweep_study"]


@dataclass(frozen=True)
class SweepFindings:
    sweep: Sweep
    results: list[Result]  # One for each of the sweep's jobs.

    def verdict(self) -> Verdict:
        return sweep_verdict(self.sweep, self.results)

    def notes(self) -> list[str]:
        return sweep_notes(self.sweep, self.results)

    def grid(self) -> tables.Grid:
        return tables.sweep_grid(self.sweep, self.results)

    def chart(self, policy: int) -> Chart:
        """A heat map has room for only one policy: that with this index."""
        return sweep_chart(self.sweep, self.results, policy)

    def record(self) -> records.Record:
        return records.sweep_record(self.sweep, self.results)


def sweep_study(sweep: Sweep, execution: Execution | None = None) -> BatchStudy[SweepFindings]:
    return BatchStudy(sweep.jobs, partial(SweepFindings, sweep), execution)

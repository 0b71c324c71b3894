"""Compare: the policies of an experiment, over many runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from core.basics.formatting import number
from core.batch.chunks import Job
from core.batch.results import Result
from core.batch.verdicts import Comparison, compare
from core.charts.compare import Options
from core.engine.failures import RuleError
from core.experiment import editing
from core.experiment.files import Source
from core.experiment.model import Experiment
from core.output import records, report, tables
from core.output.table_formats import write_tables
from core.output.verdicts import Verdict, caveats, comparison_verdict
from core.studies.batch import BatchStudy, Execution

__all__ = ["CompareFindings", "Result", "compare_study"]


@dataclass(frozen=True)
class CompareFindings:
    source: Source
    experiment: Experiment
    results: list[Result]  # One for each policy.
    left_out: Sequence[RuleError] = ()  # The failures of policies that are no longer among them.

    def without(self, failures: Sequence[RuleError]) -> "CompareFindings":
        """As if the policies that failed had been switched off. Even their finished runs go."""
        failed = {failure.policy.entry for failure in failures}
        document = editing.switched_off(self.source.document, failed)
        results = [result for result in self.results if result.job.policy.entry not in failed]
        experiment = replace(self.experiment, policies=tuple(each.job.policy for each in results))
        source = replace(self.source, document=document)
        return CompareFindings(source, experiment, results, failures)

    @property
    def started(self) -> list[Result]:
        """The results that have runs."""
        return [result for result in self.results if result.runs]

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.results)

    def verdict(self) -> Verdict:
        return comparison_verdict(self.comparison)

    def notes(self) -> list[str]:
        return caveats(self.started)

    def notable_run(self, result: Result, quantile: float) -> tuple[int, str]:
        """By the measure that judges: the best run at 0 and the worst at 1, and how it did."""
        judge = self.comparison.judge
        run = judge.notable_run(result, quantile)
        return run, f"{judge.noun} {number(judge.measure(result)[run - 1])}"

    def summary_grid(self) -> tables.Grid:
        return tables.summary_grid(self.started)

    def stopping_grid(self) -> tables.Grid:
        return tables.stopping_grid(self.started)

    def differences_grid(self) -> tables.Grid:
        return tables.differences_grid(self.comparison)

    def record(self) -> records.Record:
        return records.run_record(self.experiment, self.results, self.left_out)

    def write_summary(self, path: Path) -> None:
        grids = tables.with_failures(self.summary_grid(), self.left_out), self.stopping_grid()
        write_tables([grid for grid in grids if grid.rows], path)

    def write_runs(self, path: Path) -> None:
        tables.write_csv(path, tables.run_lines(self.started))

    def write_curves(self, path: Path) -> None:
        tables.write_csv(path, tables.curve_lines(self.started))

    def write_report(self, path: Path, options: Options | None = None) -> None:
        report.write_report(path, self.source, self.results, options, self.left_out)


def compare_study(
    source: Source,
    experiment: Experiment,
    execution: Execution | None = None,
    *,
    with_curves: bool = True,
) -> BatchStudy[CompareFindings]:
    """`experiment` is what `source` resolves to. Without curves, a batch needs less memory."""
    jobs = [
        Job(experiment.world, policy, experiment.runs, with_curves)
        for policy in experiment.policies
    ]
    return BatchStudy(jobs, partial(CompareFindings, source, experiment), execution)

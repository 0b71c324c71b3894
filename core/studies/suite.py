"""Suite: the same policies on several problems, with one ranking."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from core.batch.ranking import Ranking, rank
from core.batch.results import Result
from core.batch.suite import ProblemResults, Suite
from core.experiment import editing
from core.experiment.files import Source
from core.experiment.suite_files import detached
from core.output import suite as words
from core.output.records import Record
from core.output.suite_matrix import Matrix, matrix
from core.output.suite_report import write_suite_report
from core.output.tables import Grid
from core.output.verdicts import Verdict
from core.studies.batch import BatchStudy, Execution

__all__ = ["Suite", "SuiteFindings", "SuiteStudy"]


@dataclass(frozen=True)
class SuiteFindings:
    suite: Suite
    results: list[Result]  # One for each of the suite's jobs.
    failures: Mapping[int, str] = field(default_factory=dict)  # By the index of the job.

    @cached_property
    def rows(self) -> list[ProblemResults]:
        return self.suite.rows(self.results, self.failures)

    @cached_property
    def ranking(self) -> Ranking:
        comparisons = [row.comparison for row in self.rows if row.comparison]
        failed = [row.failures for row in self.rows if row.comparison]
        return rank(self.suite.names, comparisons, failed)

    def verdict(self) -> Verdict:
        return words.suite_verdict(self.rows, self.ranking)

    def failure_sentences(self) -> list[str]:
        return words.failure_sentences(self.rows)

    def main_notes(self) -> list[str]:
        return words.main_notes(self.rows, self.ranking)

    def notes(self) -> list[str]:
        return words.suite_notes(self.rows, self.ranking)

    def totals_grid(self) -> Grid:
        return words.totals_grid(self.rows)

    def matrix(self, *, final: bool = True) -> Matrix:
        """The best policy goes first, but not before the end: the columns would jump about."""
        ranked = [standing.name for standing in self.ranking.standings]
        return matrix(self.rows, ranked if final else self.suite.names, marked=final)

    def ranking_grid(self) -> Grid:
        return words.ranking_grid(self.ranking)

    def record(self) -> Record:
        return words.suite_record(self.suite.names, self.rows, self.ranking)

    def write_report(self, path: Path) -> None:
        write_suite_report(path, self.suite, self.rows, self.ranking)

    def experiment_of(self, problem: int, policy: str) -> Source:
        """A cell's problem, ready for Compare. Other policies that cannot run there are off."""
        row = self.rows[problem]
        entries = self.suite.entries.items()
        absent = [entry for entry, name in entries if name != policy and row.absence(name)]
        document = editing.switched_off(row.problem.source.document, absent)
        return detached(replace(row.problem.source, document=document))

    def entry_of(self, policy: str) -> int:
        return next(entry for entry, name in self.suite.entries.items() if name == policy)


class SuiteStudy(BatchStudy[SuiteFindings]):
    """A policy that fails on one problem goes on with the others."""

    def __init__(self, suite: Suite, execution: Execution | None = None) -> None:
        super().__init__(suite.jobs, partial(SuiteFindings, suite), execution)
        self.suite = suite

    @property
    def complete(self) -> bool:
        failures = self.failures_by_job
        return all(each.complete or job in failures for job, each in enumerate(self.results()))

    def findings(self) -> SuiteFindings | None:
        failures, results = self.failures_by_job, self.results()
        if not (failures or any(result.runs for result in results)):
            return None
        return replace(self.conclude(results), failures=failures)

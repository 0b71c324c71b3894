"""Plan: an A/B test against bandits, over whole days of traffic."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from core.charts.chart import Chart
from core.charts.plan import losses_chart, traffic_chart
from core.experiment.files import Source
from core.native.kernels import Kernel
from core.output import plan_sentences as sentences
from core.output import plan_tables as tables
from core.output import report
from core.output.records import Record
from core.output.tables import Grid
from core.plan.assess import Assessment, Assessor, CancelledError, days_searched, plan_kernels
from core.plan.model import Plan
from core.plan.verdict import judge
from core.studies.study import Expense, Study

UNASKED_WORK = 4_000_000  # Runs × arms × days.


class PlanFindings:
    """All that the window, the terminal and the report show of a plan."""

    def __init__(self, plan: Plan, designs: Sequence[Assessment]) -> None:
        self.plan, self.designs = plan, designs
        self.judgement = judge(plan, designs)
        self.setting = sentences.setting(plan)
        by_design = {each.design: each for each in designs}
        self.verdict = sentences.conclusion(plan, by_design, self.judgement)

    @property
    def runs_needed(self) -> int | None:
        """The runs that would settle which design loses least, if that is open and any would."""
        losses = self.judgement.losses
        return losses.runs_needed(self.plan) if losses else None

    def grid(self) -> Grid:
        return tables.designs_grid(self.plan, self.designs)

    def charts(self) -> list[Chart]:
        traffic = [traffic_chart(self.plan, each) for each in self.designs]
        return [losses_chart(self.designs), *traffic]

    def record(self) -> Record:
        return {
            "arms": self.plan.names,
            "runs": self.plan.runs,
            "days_searched": days_searched(self.plan),
            "designs": [tables.design_record(each) for each in self.designs],
            "winner": self.judgement.winner,
            "verdict": self.verdict,
        }

    def write_report(self, path: Path, source: Source) -> None:
        biases = tables.bias_grid(self.plan, self.designs)
        sections = [
            report.paragraph(self.setting, "muted"),
            report.paragraph(self.verdict, "verdict"),
            report.table("The designs", self.grid()),
            report.paragraph(sentences.METHOD, "muted"),
            report.figures(self.charts()),
            report.table("Bias of each arm's final estimate", biases),
        ]
        report.write_page(
            path, "Bandit or A/B test?", sections, source, "banditscope plan experiment.toml"
        )


class PlanStudy(Study[PlanFindings]):
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._assessor = Assessor(plan)
        # These may be of an earlier plan. They are handed on, since an undo may return to it.
        self._last_findings: PlanFindings | None = None

    def kernels(self) -> list[type[Kernel]]:
        return plan_kernels(self.plan)

    def run(self) -> None:
        if not self.complete:
            with suppress(CancelledError):
                self._last_findings = PlanFindings(self.plan, self._assessor.assess())

    def cancel(self) -> None:
        self._assessor.cancelled = True

    @property
    def progress(self) -> float:
        return self._assessor.progress

    @property
    def complete(self) -> bool:
        return self.findings() is not None

    def findings(self) -> PlanFindings | None:
        findings = self._last_findings
        return findings if findings and findings.plan == self.plan else None

    def expense(self) -> Expense | None:
        work = self.plan.runs * len(self.plan.rates) * days_searched(self.plan)
        return None if self.complete or work <= UNASKED_WORK else Expense()

    def adopt(self, newer: Self) -> bool:
        return newer.plan == self.plan

    def reuse(self, earlier: Self) -> None:
        self._last_findings = earlier._last_findings

"""All that the window, the terminal and the report show of a plan."""

from collections.abc import Sequence
from pathlib import Path

from core.charts.chart import Chart
from core.charts.plan import losses_chart, traffic_chart
from core.experiment.files import Source
from core.output import plan_sentences as sentences
from core.output import plan_tables as tables
from core.output import report
from core.output.records import Record
from core.output.tables import Grid
from core.plan.assess import Assessment, days_searched
from core.plan.model import Plan
from core.plan.verdict import judge


class Findings:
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

"""Plan: would a bandit serve you better than an A/B test?"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy

from core.basics.problems import DocumentError, Problem
from core.charts.chart import Chart
from core.charts.plan import design_keys
from core.experiment.schema import PLAN
from core.output.plan_sentences import METHOD
from core.output.tables import Grid
from core.output.verdicts import Verdict
from core.plan.model import read_plan
from core.studies.plan import PlanFindings, PlanStudy
from gui.model import Model
from gui.plots.card import ChartCard, share_time
from gui.setup.fields import TypedField
from gui.shell.dialogs import save_slowly
from gui.shell.tables import savable
from gui.studies.view import StudyView
from gui.widgets.controls import (
    button,
    column,
    frame,
    label,
    offer,
    row,
    show_text,
)
from gui.widgets.folding import Fold, Folding
from gui.widgets.legend import Legend
from gui.widgets.table import Table
from gui.widgets.wrapping import WrappingRow
from gui.widgets.zoomed import keep_least_width

CAPTIONS = {
    "rates": "Conversion rates",
    "visitors": "Visitors a day",
    "days": "Days",
    "update_every": "Update every",
    "delay": "Delay, days",
    "least_share": "Least share",
    "weekly_swing": "Weekly swing",
    "test_days": "Test days",
    "runs": "Runs",
}
DESIGN_TABS = ("Even split", "Roll out", "Thompson", "Top-two")


@dataclass(frozen=True)
class PlanDisplay:
    findings: PlanFindings
    grid: Grid
    charts: list[Chart]
    verdict: Verdict


def compose(findings: PlanFindings) -> PlanDisplay:
    verdict = Verdict(findings.verdict, findings.runs_needed)
    return PlanDisplay(findings, findings.grid(), findings.charts(), verdict)


def _as_on_the_form(problem: Problem) -> str:
    match problem.place:
        case ("plan", str(key), *_) if key in CAPTIONS:
            return f"{CAPTIONS[key]}: {problem.cause}"
    return str(problem)


class PlanView(StudyView[PlanStudy, PlanDisplay]):
    runs_place = ("plan", "runs")
    run_tip = "Simulate the plan, or stop"
    purpose = "Plan asks whether a bandit would serve your traffic better than an A/B test."
    settle_caption = "Use {runs:,} runs"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.fields = {
            key: TypedField(model, ("plan", key), PLAN[key], CAPTIONS[key]) for key in PLAN
        }
        self.fields["rates"].edit.setPlaceholderText("the arms’ own")
        self.fields["test_days"].edit.setPlaceholderText("half")
        self.fields["runs"].edit.setAccessibleName("Runs of the plan")
        form = WrappingRow(*(self._captioned(key) for key in self.fields))
        self.problem = label(role="problem", wrap=True)
        self.export = button("Export…", "Save these findings as a web page", self._export)
        bar = row(self.bar, self.export, spacing=8, grow=self.bar)

        self.table = savable(Table("The designs", sortable=True))
        self.cards = [
            ChartCard("Conversions lost", flat=True),
            *(ChartCard("Traffic") for _ in range(4)),
        ]
        model.opened.connect(share_time(self, *self.cards).reset)
        self.legend = Legend(ink="text")
        self.parts = self._arrange_results()
        self.body.setLayout(column(self.verdict, self.parts, grow=self.parts))
        self.lay_out(column(form, self.problem, bar, margin=8))

    def _captioned(self, key: str) -> QFrame:
        """The field is as wide as its caption, unless that is very short."""
        field = self.fields[key]
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        keep_least_width(field, 76 if key == "runs" else 52)
        return frame(column(label(CAPTIONS[key], "muted"), field, spacing=1))

    def _arrange_results(self) -> Folding:
        lost, *days = self.cards
        method = label(METHOD, "muted", wrap=True)
        table = frame(column(self.table, method, None, margin=6, spacing=2), "card")
        cards = row(spacing=8)
        for card in days:
            cards.addWidget(card, stretch=1)
        traffic = frame(column(self.legend, cards, grow=cards))
        layout = column(table, lost)
        layout.setStretchFactor(lost, 1)
        layout.addWidget(traffic, stretch=2)
        singly = {title: [card] for title, card in zip(DESIGN_TABS, days, strict=True)}
        return Folding(
            "Parts of the plan",
            frame(layout),
            Fold(60, 35, {"Designs": [table, lost], "Traffic": days}),
            Fold(60, 24, {"Designs": [table], "Conversions lost": [lost], **singly}),
        )

    def propose(self, forced: bool) -> None:
        for field in self.fields.values():
            field.refresh()
        experiment = self.model.experiment
        try:
            plan = read_plan(self.model.document, experiment.world if experiment else None)
        except DocumentError as error:
            self.hold("\n".join(map(_as_on_the_form, error.problems)))
        else:
            self.begin(PlanStudy(plan), forced)

    def composer(self, findings: PlanFindings) -> Callable[[], PlanDisplay]:
        return partial(compose, findings)

    def show_display(self, display: PlanDisplay) -> None:
        self.verdict.show_verdict(display.verdict)
        titles = [*display.grid.stacked_titles[:-1], "time to\n80% power"]
        self.table.show_grid(
            display.grid, {0: design_keys(display.findings.designs)}, titles=titles
        )
        self.table.fit_height(len(display.grid.rows))
        self.legend.show_keys(display.charts[1].keys)
        for card, chart in zip(self.cards, display.charts, strict=True):
            self.plot_soon(card, chart)

    def status(self) -> str:
        study = self.runner.study
        if not study or self.runner.refusal:
            return ""  # The problem is shown in full, under the form.
        if findings := study.findings():
            return findings.setting
        return "Simulating…" if self.runner.running else "Press Run."

    def lag(self) -> str:
        """A plan plays none of the set-up's policies, so their files do not matter to it."""
        return super().lag() if self.model.catching_up else ""

    def show_state(self) -> None:
        super().show_state()
        show_text(self.problem, self.obstacle or self.runner.refusal)
        self.export.setEnabled(self.display is not None and not self.stale)

    def offer_exports(self, menu: QMenu) -> None:
        if self.exportable(menu):
            offer(menu, "Report (HTML)…", self._export)

    def _export(self) -> None:
        if self.display:
            write = partial(self.display.findings.write_report, source=self.model.source)
            save_slowly(self, "plan", "Report", "html", write)

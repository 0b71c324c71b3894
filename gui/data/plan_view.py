"""Plan: would a bandit serve you better than an A/B test?"""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QProgressBar

from core.basics.problems import InputError
from core.charts.plan import design_keys
from core.experiment.schema import PLAN
from core.output.plan_findings import Findings
from core.output.plan_sentences import METHOD
from core.plan.assess import Assessor, CancelledError, days_searched
from core.plan.model import Plan, read_plan
from gui.background import Background
from gui.model import Model
from gui.plots.card import ChartCard
from gui.setup.fields import TypedField
from gui.shell.dialogs import save_slowly
from gui.widgets.controls import (
    Elided,
    button,
    column,
    described,
    frame,
    label,
    row,
    show_text,
)
from gui.widgets.legend import Legend
from gui.widgets.table import Table
from gui.widgets.veil import Veil

CAPTIONS = {
    "rates": "Conversion rates",
    "visitors": "Visitors a day",
    "days": "Days",
    "update_every": "Update every",
    "delay": "Days late",
    "least_share": "Least share",
    "weekly_swing": "Weekly swing",
    "test_days": "Test days",
    "runs": "Runs",
}
UNASKED_WORK = 4_000_000  # Runs × arms × days, past which a plan waits for Run.


def _findings(assessor: Assessor) -> Findings | None:
    try:
        return Findings(assessor.plan, assessor.assess())
    except CancelledError:
        return None


class PlanView(QFrame):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        self.findings: Findings | None = None
        self._assessor: Assessor | None = None
        self._plan: Plan | None = None
        self.worker = Background(self, poll_milliseconds=20)
        self.worker.waited.connect(self._show_state)
        self.worker.failed.connect(self._refuse)

        self.fields = {
            key: TypedField(model, ("plan", key), PLAN[key], CAPTIONS[key]) for key in PLAN
        }
        self.fields["rates"].edit.setPlaceholderText("the arms’ own")
        self.fields["test_days"].edit.setPlaceholderText("half")
        self.fields["runs"].edit.setAccessibleName("Runs of the plan")
        form = QGridLayout()
        form.setVerticalSpacing(1)
        for index, (key, field) in enumerate(self.fields.items()):
            form.addWidget(label(CAPTIONS[key], "muted"), 0, index)
            form.addWidget(field, 1, index)
            form.setColumnStretch(index, 5 if key == "rates" else 2)
        self.problem = label(role="problem", wrap=True)
        self.run_button = button(
            "Run", "Simulate the plan, or stop", self._run_or_cancel, "primary"
        )
        self.run_button.setFixedWidth(76)
        self.progress = described(QProgressBar(maximum=100, textVisible=False), "Progress")
        self.progress.setFixedWidth(110)
        self.status = Elided("muted")
        self.export = button("Report…", "Save these findings as a web page", self._export)
        bar = row(
            self.run_button, self.progress, self.status, self.export, spacing=8, grow=self.status
        )

        self.verdict = label(role="notice", wrap=True)
        self.more_runs = button("More runs", "Settle which design loses least", self._settle)
        verdict = row(self.verdict, self.more_runs, spacing=8, grow=self.verdict)
        self.table = Table("The designs", sortable=True)
        self.cards = [
            ChartCard("Conversions lost", flat=True),
            *(ChartCard("Traffic") for _ in range(4)),
        ]
        self.cards[0].title.setFixedWidth(140)
        self.legend = Legend(ink="text")
        traffic = row(*self.cards[1:], spacing=8)
        table = frame(
            column(self.table, label(METHOD, "muted", wrap=True), margin=6, spacing=2), "card"
        )
        self.body = frame(
            layout := column(verdict, table, self.cards[0], self.legend, traffic, grow=traffic)
        )
        layout.setStretchFactor(self.cards[0], 1)
        self.veil = Veil(self.body)
        self.setLayout(
            outer := column(
                frame(column(form, self.problem, bar, margin=8), "card"), self.body, grow=self.body
            )
        )
        outer.addStretch()
        model.opened.connect(self._forget)
        model.settled.connect(self.request)

    def showEvent(self, event: QShowEvent) -> None:
        self.request()

    def request(self, forced: bool = False) -> None:
        if not self.isVisible():
            return
        for field in self.fields.values():
            field.refresh()
        experiment = self.model.experiment
        try:
            plan = read_plan(self.model.document, experiment.world if experiment else None)
            assessor = Assessor(plan)
        except InputError as error:
            self._refuse(str(error).replace("plan, ", ""))
            return
        self.problem.hide()
        if plan != self._plan or forced:
            self.cancel()
            self._plan = plan
            if forced or plan.runs * len(plan.rates) * days_searched(plan) <= UNASKED_WORK:
                self._assessor = assessor
                self.worker.start(partial(_findings, assessor), self._show)
        self._show_state()

    def cancel(self) -> None:
        if self._assessor:
            self._assessor.cancelled = True
        self.worker.drop()

    def _run_or_cancel(self) -> None:
        if self.worker.busy:
            self.cancel()
            self._show_state()
        else:
            self.request(forced=True)

    def _settle(self) -> None:
        if self.findings:
            self.model.assign(("plan", "runs"), self.findings.runs_needed)
            self.request(forced=True)

    def _refuse(self, cause: str) -> None:
        self.cancel()
        self._plan = None
        show_text(self.problem, cause)
        self._show_state()

    def _show(self, findings: Findings | None) -> None:
        if findings:
            self.findings = findings
            grid, charts = findings.grid(), findings.charts()
            self.verdict.setText(findings.verdict)
            runs = findings.runs_needed
            self.more_runs.setText(f"Use {runs:,} runs" if runs else "")
            self.more_runs.setVisible(runs is not None)
            titles = [title.replace(" ", "\n", 1) for title in grid.titles[:-1]]
            self.table.show_grid(
                grid, {0: design_keys(findings.designs)}, titles=[*titles, "time to\n80% power"]
            )
            self.table.fit_height(len(grid.rows))
            self.legend.show_keys(charts[1].keys)
            for card, chart in zip(self.cards, charts, strict=True):
                card.show_chart(chart)
        self._show_state()

    def _show_state(self) -> None:
        running = self.worker.busy
        current = self.findings if self.findings and self.findings.plan == self._plan else None
        self.run_button.setText("Cancel" if running else "Run")
        self.run_button.setEnabled(running or bool(self._plan and not current))
        self.progress.setVisible(running)
        self.progress.setValue(round(100 * self._assessor.progress) if self._assessor else 0)
        waiting = "Simulating…" if running else "Press Run." if self._plan else ""
        self.status.show_text(
            current.setting
            if current
            else "Out of date. " * bool(self.findings and not running) + waiting
        )
        self.export.setEnabled(bool(current))
        self.more_runs.setEnabled(bool(current))
        self.body.setVisible(bool(self.findings))
        self.veil.setVisible(not current)

    def _forget(self) -> None:
        self.cancel()
        self.findings = self._plan = None

    def _export(self) -> None:
        if self.findings:
            write = partial(self.findings.write_report, source=self.model.source)
            save_slowly(self, "plan", "Report", "html", write)

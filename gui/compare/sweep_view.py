"""Sweep: how the results depend on one or two settings."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from core.basics.problems import InputError
from core.batch.chunks import Job
from core.batch.results import Result
from core.batch.sweep import Sweep
from core.charts.chart import Chart
from core.charts.sweep import sweep_chart
from core.experiment.variations import read_variation, targets
from core.output import tables
from core.output.verdicts import Verdict, sweep_notes, sweep_verdict
from gui.background import Background
from gui.compare.axis_editor import AxisEditor
from gui.compare.batch_view import BatchView
from gui.model import Model
from gui.plots.card import ChartCard
from gui.shell.dialogs import save_slowly
from gui.widgets.controls import Select, button, column, frame, row
from gui.widgets.legend import Legend
from gui.widgets.splitter import Splitter
from gui.widgets.table import Table

QUICK_TO_LAY_OUT = 3000  # Points × arms, past which the grid is resolved on a thread.


@dataclass(frozen=True)
class Sheet:
    chart: Chart
    grid: tables.Grid
    verdict: Verdict
    notes: list[str]


def compose(sweep: Sweep, results: list[Result], column: int, withheld: Verdict | None) -> Sheet:
    return Sheet(
        sweep_chart(sweep, results, column),
        tables.sweep_grid(sweep, results),
        withheld or sweep_verdict(sweep, results),
        sweep_notes(sweep, results),
    )


class SweepView(BatchView[Sheet]):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._sweep: Sweep | None = None
        self._forced = False
        self.builder = Background(self)
        self.builder.failed.connect(self._refuse)
        self.axes = [AxisEditor("Vary"), AxisEditor("and")]
        for axis in self.axes:
            axis.edited.connect(self._store_axes)
        self.policy = Select("The policy that the heat map shows", chosen=self.present)
        self.policy.setFixedWidth(190)
        export = button("Export…", "Save the table as CSV", self._export)
        controls = column(*self.axes, row(self.bar, export, grow=self.bar), margin=8)
        self.legend = Legend(lines=3, ink="text")
        self.card = ChartCard("Sweep", self.policy)
        self.table = Table("Each point of the sweep", sortable=True)
        lower = frame(column(self.table, margin=4), "card")
        split = Splitter("sweep", {self.card: 380, lower: 150}, stacked=True, steady=lower)
        self.body.setLayout(column(self.verdict, self.legend, split, grow=split))
        self.setLayout(layout := column(frame(controls, "card"), self.body, grow=self.body))
        layout.addStretch()

    def jobs(self) -> list[Job]:
        assert self.model.experiment
        source, texts = self.model.source, self.model.experiment.sweep
        known = targets(source.document)
        for axis, text in zip(self.axes, [*texts, "", ""], strict=False):
            axis.show_axis(text, known)
        self.axes[1].setEnabled(bool(texts))
        if not texts:
            raise InputError("Choose what to vary.")
        axes = [read_variation(text, source.document) for text in texts]
        self.builder.drop()
        if not (self._sweep and self._sweep.source is source):
            size = math.prod(len(axis.values) for axis in axes)
            if size * (len(self.model.experiment.world.arms) + 10) > QUICK_TO_LAY_OUT:
                self.builder.start(partial(Sweep, source, axes), self._take)
                raise InputError(f"Laying out {size:,} points…")
            self._sweep = Sweep(source, axes)
        sweep = self._sweep
        self.policy.set_options([sweep.policies[c].name for c in sweep.varied_policies()])
        self.policy.setVisible(len(texts) == 2 and self.policy.count() > 1)
        return sweep.jobs

    def request(self, forced: bool = False) -> None:
        self._forced = forced
        super().request(forced)

    def _take(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self.request(self._forced)

    def _refuse(self, cause: str) -> None:
        self.obstacle = cause
        self._show_state()

    def composer(self, results: list[Result]) -> Callable[[], Sheet]:
        assert self._sweep
        shown = self._sweep.varied_policies()[self.policy.currentIndex()]
        return partial(compose, self._sweep, results, shown, self.withheld_verdict())

    def show_sheet(self, sheet: Sheet) -> None:
        self.verdict.show_verdict(sheet.verdict, sheet.notes)
        self.legend.show_keys(sheet.chart.keys)
        self.legend.setVisible(bool(sheet.chart.keys))
        self.card.show_chart(sheet.chart)
        self.table.show_grid(sheet.grid)

    def _store_axes(self) -> None:
        texts = [axis.text for axis in self.axes if axis.text]
        self.model.assign(("sweep", "vary"), texts or None)

    def _export(self) -> None:
        if self.sheet:
            save_slowly(
                self,
                "sweep",
                "CSV file",
                "csv",
                partial(tables.write_csv, lines=self.sheet.grid.lines()),
            )

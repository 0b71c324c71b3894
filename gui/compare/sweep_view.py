"""Sweep: how the results depend on one or two settings."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QMenu

from core.basics.problems import InputError
from core.charts.chart import Chart
from core.experiment.editing import BASELINE
from core.experiment.variations import read_variation, targets
from core.experiment.varying import most_arms
from core.output import tables
from core.output.verdicts import Verdict
from core.studies.sweep import Point, Sweep, SweepFindings, opening_variation, sweep_study
from gui.compare.axis_editor import AxisEditor
from gui.compare.batch_view import BatchView
from gui.model import Model
from gui.plots.card import ChartCard
from gui.shell.tables import offer_saving, savable
from gui.widgets.controls import Select, button, column, frame, row, with_menu
from gui.widgets.folding import Fold, Folding
from gui.widgets.legend import Legend
from gui.widgets.splitter import Splitter
from gui.widgets.table import Table
from gui.widgets.zoomed import fix_width

QUICK_TO_LAY_OUT = 3000  # Points × arms, past which the grid is resolved on a thread.
NO_BASELINE = "no baseline"


@dataclass(frozen=True)
class SweepDisplay:
    sweep: Sweep
    chart: Chart
    grid: tables.Grid
    points_of_rows: list[Point]
    verdict: Verdict
    notes: list[str]


def compose(findings: SweepFindings, policy: int, withheld: Verdict | None) -> SweepDisplay:
    return SweepDisplay(
        findings.sweep,
        findings.chart(policy),
        findings.grid(),
        findings.points_of_rows(),
        withheld or findings.verdict(),
        findings.notes(),
    )


class SweepView(BatchView[SweepDisplay]):
    purpose = "Sweep repeats the comparison as one or two settings vary."

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._sweep: Sweep | None = None
        self.axes = [AxisEditor("Vary"), AxisEditor("and")]
        for axis in self.axes:
            axis.edited.connect(self._store_axes)
        self.policy = Select("The policy that the heat map shows", chosen=self.present)
        fix_width(self.policy, 190)
        export = with_menu(button("Export…", "Save the table"), self.offer_exports)
        self.baseline = Select(
            "The baseline to subtract from each policy", [NO_BASELINE], self._choose_baseline
        )
        fix_width(self.baseline, 190)
        last_row = row(self.bar, self.baseline, export, grow=self.bar)
        controls = column(*self.axes, last_row, margin=8)
        self.legend = Legend(lines=2, ink="text")
        self.card = ChartCard("Sweep", self.policy)
        self.table = savable(Table("Each point of the sweep", sortable=True))
        self.table_card = frame(column(self.table, margin=4), "card")
        split = Splitter(
            "sweep", {self.card: 380, self.table_card: 150}, stacked=True, steady=self.table_card
        )
        fold = Fold(0, 26, {"Plot": [self.card], "Table": [self.table_card]})
        self.parts = Folding("Parts of the sweep", split, fold)
        self.body.setLayout(column(self.verdict, self.legend, self.parts, grow=self.parts))
        self.lay_out(controls)

    def propose(self, forced: bool) -> None:
        experiment, source = self.sound_experiment(), self.model.source
        texts = experiment.sweep or [opening_variation(experiment)]
        self._show_axes(texts)
        if self._sweep and self._sweep.source is source:
            self._begin_sweep(self._sweep, forced)
            return
        variations = [read_variation(text, source.document) for text in texts]
        points = math.prod(len(variation.values) for variation in variations)
        arms = max(len(experiment.world.arms), most_arms(source.document, variations))
        if points * (arms + 10) <= QUICK_TO_LAY_OUT:
            self._begin_sweep(Sweep(source, variations), forced)
        else:
            then = partial(self._begin_sweep, forced=forced)
            self.builder.start(partial(Sweep, source, variations), then)
            self.hold(f"Laying out {points:,} points…")

    def _show_axes(self, texts: Sequence[str]) -> None:
        known = targets(self.model.document)
        for index, axis in enumerate(self.axes):
            axis.show_axis(texts[index] if index < len(texts) else "", known)

    def _begin_sweep(self, sweep: Sweep, forced: bool) -> None:
        retargeted = not self._sweep or self._sweep.targets != sweep.targets
        self._sweep = sweep
        # An option starts with a word, so that no policy's name can pass for "no baseline".
        self.baseline.set_options([NO_BASELINE, *(f"minus {each.name}" for each in sweep.policies)])
        self.baseline.setCurrentIndex(self._saved_choice(sweep))
        self.baseline.setVisible(len(sweep.policies) > 1)
        self._offer_policies(sweep)
        for target in sweep.targets:
            if retargeted and target.policy:  # Any other policy's map would be mere stripes.
                self.policy.setCurrentText(target.policy)
        self.begin(sweep_study(sweep), forced)

    def _saved_choice(self, sweep: Sweep) -> int:
        """The option for the document's baseline. One that is switched off counts as none."""
        experiment = self.sound_experiment()
        try:
            return 1 + sweep.baseline_column(experiment.policy(experiment.sweep_baseline))
        except InputError:
            return 0

    def _baseline_column(self, sweep: Sweep) -> int | None:
        chosen = self.baseline.currentIndex()
        return chosen - 1 if chosen > 0 and len(sweep.policies) > 1 else None

    def _offer_policies(self, sweep: Sweep) -> None:
        columns = sweep.varied_policies(self._baseline_column(sweep))
        self.policy.set_options([sweep.policies[index].name for index in columns])
        self.policy.setVisible(len(sweep.variations) == 2 and len(columns) > 1)

    def _choose_baseline(self) -> None:
        if self._sweep:
            column = self._baseline_column(self._sweep)
            name = None if column is None else self._sweep.policies[column].name
            self._offer_policies(self._sweep)
            self.present()
            self.model.assign(BASELINE, name)

    def composer(self, findings: SweepFindings) -> Callable[[], SweepDisplay]:
        baseline = self._baseline_column(findings.sweep)
        shown = findings.sweep.varied_policies(baseline)[self.policy.currentIndex()]
        return partial(compose, findings.against(baseline), shown, self.withheld_verdict())

    def show_display(self, display: SweepDisplay) -> None:
        self.verdict.show_verdict(display.verdict, display.notes)
        self.legend.show_keys(display.chart.keys)
        self.legend.setVisible(bool(display.chart.keys))
        self.card.show_chart(display.chart)
        self.table.show_grid(display.grid, titles=display.grid.stacked_titles)

    @property
    def axis_texts(self) -> list[str]:
        return [axis.text for axis in self.axes if axis.text]

    def _store_axes(self) -> None:
        self.model.assign(("sweep", "vary"), self.axis_texts or None)

    def offer_exports(self, menu: QMenu) -> None:
        if display := self.exportable(menu):
            offer_saving(menu, self, "sweep", display.grid)

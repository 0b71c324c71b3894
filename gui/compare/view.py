"""Compare: which policy is better, by how much, and how sure that is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu, QTabWidget

from core.basics.formatting import shortened
from core.charts.bands import Band
from core.charts.chart import Chart, Key
from core.charts.common import policy_key
from core.charts.compare import Options, Plot, all_charts
from core.course.glossary import meaning_of
from core.output import tables
from core.output.stopping import STOPPING_COLUMNS
from core.output.verdicts import METHOD, Verdict
from core.studies.compare import CompareFindings, Result, compare_study
from gui.compare.batch_view import BatchView
from gui.model import Model
from gui.plots.card import ChartCard, share_time
from gui.shell.dialogs import save_slowly
from gui.shell.tables import offer_saving, savable
from gui.widgets.controls import (
    Elided,
    Select,
    button,
    check_box,
    column,
    frame,
    offer,
    quiet_button,
    row,
    styled,
    tool,
    with_menu,
)
from gui.widgets.folding import Fold, Folding
from gui.widgets.legend import Legend
from gui.widgets.splitter import Splitter
from gui.widgets.table import Table
from gui.widgets.wrapping import WrappingRow

NOTABLE_RUNS = {"worst": 1.0, "median": 0.5, "best": 0.0}
ROWS_ON_SHOW = 6
FURTHER_TOTALS = (  # These wait behind All columns.
    *(f"reward_{figure}" for figure in ("sd", "min", "max", "ci95_low", "ci95_high")),
    *(f"regret_{figure}" for figure in ("sd", "min", "max")),
    "runs",
)
ROWS_OF_PLOTS = (  # Each plot has its share of its row's width.
    {Plot.STOPPING: 3, Plot.REGRET: 2, Plot.REWARD: 2, Plot.BEST: 2, Plot.RATE: 2},
    {Plot.FINAL_REGRET: 3, Plot.PULLS: 2},
)
BANDS = {
    "95% interval": Band.INTERVAL,
    "Spread of runs": Band.SD,
    "Median, quantiles": Band.QUANTILES,
}


@dataclass(frozen=True)
class CompareDisplay:
    findings: CompareFindings
    options: Options
    charts: dict[Plot, Chart]
    summary: tables.Grid
    differences: tables.Grid
    stopping: tables.Grid
    verdict: Verdict
    final: bool  # Whether the verdict is given.


def compose(
    findings: CompareFindings, options: Options, withheld: Verdict | None
) -> CompareDisplay:
    differences = findings.differences_grid()
    if withheld:
        differences = differences.only([name for name in differences.header if name != "verdict"])
    return CompareDisplay(
        findings,
        options,
        all_charts(findings.started, options),
        findings.summary_grid(),
        differences,
        findings.stopping_grid(),
        withheld or findings.verdict(),
        final=withheld is None,
    )


class CompareView(BatchView[CompareDisplay]):
    run_chosen = Signal(int, int)  # The policy's entry, and the run.
    purpose = "Compare plays many runs of each policy, to tell skill from luck."

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._shows_lower_bound = False
        self.further_totals = list(FURTHER_TOTALS)
        self.band = Select("What the bands show", list(BANDS), self.present)
        self.span = Select("Reward and best-arm pulls", ["So far", "At each round"], self.present)
        self.log_time = check_box("Log time", "Draw the rounds on a logarithmic axis", self.present)
        self.open_run = with_menu(
            button("Open a run…", "See one of these runs in Live"), self._offer_runs
        )
        self.export = with_menu(button("Export…", "Save the results"), self.offer_exports)
        options = self.band, self.span, self.log_time
        self.suite = quiet_button("Suite…", "Suite", "Try these policies on many other problems")
        self.suite.hide()
        controls = WrappingRow(self.bar, *options, self.open_run, self.export, self.suite)

        self.legend = Legend(lines=2, ink="text")
        self.cards = {plot: ChartCard(plot.value) for plot in Plot}
        for plot in (Plot.FINAL_REGRET, Plot.RATE, Plot.STOPPING):
            self.cards[plot].view.picked.connect(self._open_picked)
        self.cards[Plot.REGRET].menu_filled.connect(self._offer_lower_bound)
        model.opened.connect(share_time(self, *self.cards.values()).reset)
        plots, self.tables = self._arrange_plots(), self._make_tables()
        split = Splitter("compare", {plots: 1000, self.tables: 1}, stacked=True, steady=self.tables)
        singly = {plot.value: [card] for plot, card in self.cards.items()}
        self.parts = Folding(
            "Parts of the results",
            split,
            Fold(56, 39, {"Plots": list(self.cards.values()), "Tables": [self.tables]}),
            Fold(56, 28, singly | {"Tables": [self.tables]}),
        )
        self.parts.leave_out([self.cards[Plot.RATE], self.cards[Plot.STOPPING]])
        self.body.setLayout(column(self.verdict, self.legend, self.parts, grow=self.parts))
        self.lay_out(column(controls, margin=6))

    def offer_suite(self, show: Callable[[], object]) -> None:
        """Lessons go without it."""
        self.suite.clicked.connect(lambda: show())
        self.suite.show()

    def _arrange_plots(self) -> QFrame:
        rows = row(spacing=8), row(spacing=8)
        for layout, widths in zip(rows, ROWS_OF_PLOTS, strict=True):
            for plot, width in widths.items():
                layout.addWidget(self.cards[plot], width)
        plots = column(spacing=8)
        for layout, height in zip(rows, (10, 7), strict=True):
            plots.addWidget(frame(layout), height)
        return frame(plots)

    def _make_tables(self) -> QFrame:
        self.summary = savable(Table("Totals of a run", sortable=True))
        self.summary.fit_height(ROWS_ON_SHOW, may_grow=True)
        self.differences = savable(Table("Paired differences", sortable=True))
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Tables")
        self.picks_best = Elided("muted")
        self.picks_best.show_text(meaning_of("picks best"))
        self.picks_best.setContentsMargins(5, 0, 0, 0)
        tip = (
            "Add the spread, the extremes and the reward's interval. A saved table always has them"
        )
        self.all_columns = check_box("All columns", tip, self.present)
        footer = row(self.picks_best, self.all_columns, grow=self.picks_best)
        footer.setAlignment(self.all_columns, Qt.AlignmentFlag.AlignRight)
        totals = column(self.summary, footer, spacing=0, grow=self.summary)
        self.tabs.addTab(frame(totals), "Totals of a run")
        self.tabs.addTab(self.differences, "Paired differences")
        self.tabs.setTabToolTip(1, METHOD)
        self.stopping = savable(Table("Stopping", sortable=True))
        self._stopping_tab = self.tabs.addTab(self.stopping, "Stopping")
        self.tabs.setTabToolTip(self._stopping_tab, STOPPING_COLUMNS)
        self.tabs.setTabVisible(self._stopping_tab, False)
        copy = tool("copy", "Copy the table", lambda: self._shown_table().copy())
        more = with_menu(
            tool("more", "Copy or save the table"), lambda menu: self._shown_table().fill_menu(menu)
        )
        self.tabs.setCornerWidget(frame(row(styled(copy, "slim"), styled(more, "slim"), spacing=0)))
        return frame(column(self.tabs, margin=4), "card")

    def propose(self, forced: bool) -> None:
        self.begin(compare_study(self.model.source, self.sound_experiment()), forced)

    def composer(self, findings: CompareFindings) -> Callable[[], CompareDisplay]:
        band = BANDS[self.band.currentText()]
        each_round = self.span.currentIndex() == 1
        options = Options(band, self.log_time.isChecked(), each_round, self._shows_lower_bound)
        return partial(compose, findings, options, self.withheld_verdict())

    def show_display(self, display: CompareDisplay) -> None:
        keys = [policy_key(result.job.policy) for result in display.findings.started]
        self.verdict.show_verdict(display.verdict, display.findings.notes())
        self.legend.show_keys(keys)
        self.parts.leave_out(self.cards[plot] for plot in Plot if plot not in display.charts)
        for plot, chart in display.charts.items():
            self.plot_soon(self.cards[plot], chart)
        self.band.setVisible(Plot.REGRET in display.charts)
        totals = display.summary
        if not self.all_columns.isChecked():
            totals = totals.without(self.further_totals)
        self.summary.show_grid(
            totals, {0: keys}, titles=totals.stacked_titles, whole=display.summary
        )
        self.picks_best.setVisible("picks_best" in display.summary.header)
        by_name = {key.name: key for key in keys}
        better = [by_name[str(line[0])] for line in display.differences.rows]
        worse = [by_name[str(line[1])] for line in display.differences.rows]
        self.differences.show_grid(display.differences, {0: better, 1: worse})
        self._show_stopping(display.stopping, by_name)

    def _show_stopping(self, grid: tables.Grid, keys: Mapping[str, Key]) -> None:
        """Its tab is there while some policy can stop, and opens itself if all of them can."""
        is_new = not self.tabs.isTabVisible(self._stopping_tab)
        self.tabs.setTabVisible(self._stopping_tab, bool(grid.rows))
        if is_new and len(grid.rows) == len(keys):
            self.tabs.setCurrentIndex(self._stopping_tab)
        row_keys = [keys[str(line[0])] for line in grid.rows]
        self.stopping.show_grid(grid, {0: row_keys}, titles=grid.stacked_titles)

    def offer_exports(self, menu: QMenu) -> None:
        if not (display := self.exportable(menu)):
            return
        findings = display.findings
        name = str(findings.source.document.get("title", "results"))
        report = partial(findings.write_report, options=display.options)
        save_report = partial(save_slowly, self, name, "Report", "html", report)
        offer(menu, "Report (HTML)…", save_report).setEnabled(display.final)
        offer_saving(menu.addMenu("Totals"), self, f"{name} totals", display.summary)
        differences = menu.addMenu("Differences")
        differences.setEnabled(display.final)
        offer_saving(differences, self, f"{name} differences", display.differences)
        if display.stopping.rows:
            offer_saving(menu.addMenu("Stopping"), self, f"{name} stopping", display.stopping)
        for title, write in ("Runs", findings.write_runs), ("Curves", findings.write_curves):
            save = partial(save_slowly, self, f"{name} {title}", "CSV file", "csv", write)
            offer(menu, f"{title} (CSV)…", save)

    def _offer_lower_bound(self, menu: QMenu) -> None:
        if not (self.display and self.display.findings.experiment.world.lower_bound()):
            return
        menu.addSeparator()
        action = offer(menu, "Show the Lai–Robbins bound", self._toggle_lower_bound)
        action.setCheckable(True)
        action.setChecked(self._shows_lower_bound)

    def _toggle_lower_bound(self) -> None:
        self._shows_lower_bound = not self._shows_lower_bound
        self.present()

    def _offer_runs(self, menu: QMenu) -> None:
        if self.stale or not self.display:
            return
        findings = self.display.findings
        for result in findings.started:
            submenu = menu.addMenu(shortened(result.job.policy.name, 40).replace("&", "&&"))
            submenu.aboutToShow.connect(partial(self._offer_notable, submenu, findings, result))

    def _offer_notable(self, menu: QMenu, findings: CompareFindings, result: Result) -> None:
        menu.clear()
        for word, quantile in NOTABLE_RUNS.items():
            run, outcome = findings.notable_run(result, quantile)
            text = f"{word.title()}: run {run:,}, {outcome}"
            offer(menu, text, partial(self._open_picked, (result, run)))

    def _open_picked(self, choice: tuple[Result, int]) -> None:
        result, run = choice
        if not self.stale:  # An old result's run would not be the one that Live plays.
            self.run_chosen.emit(result.job.policy.entry, run)

    def _shown_table(self) -> Table:
        return next(table for table in self.tabs.findChildren(Table) if table.isVisible())

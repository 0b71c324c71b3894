"""Compare: which policy is better, by how much, and how sure that is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QTabWidget

from core.basics.formatting import number, shortened
from core.batch.chunks import Job
from core.batch.results import Result
from core.batch.verdicts import compare
from core.charts.chart import Chart
from core.charts.common import policy_key
from core.charts.compare import Options, all_charts
from core.experiment.files import Source
from core.output import tables
from core.output.report import write_report
from core.output.verdicts import METHOD, Verdict, caveats, comparison_verdict
from gui.compare.batch_view import BatchView
from gui.model import Model
from gui.plots.card import ChartCard
from gui.shell.dialogs import save_slowly
from gui.widgets.controls import (
    Select,
    button,
    check_box,
    column,
    frame,
    offer,
    row,
    tool,
    with_menu,
)
from gui.widgets.legend import Legend
from gui.widgets.splitter import Splitter
from gui.widgets.table import Table

NOTABLE_RUNS = {"worst": 1.0, "median": 0.5, "best": 0.0}


@dataclass(frozen=True)
class Sheet:
    source: Source
    options: Options
    all_results: list[Result]
    results: list[Result]  # Those that have runs.
    charts: list[Chart]
    summary: tables.Grid
    differences: tables.Grid
    verdict: Verdict


def compose(
    source: Source, results: list[Result], options: Options, withheld: Verdict | None
) -> Sheet:
    comparison, started = compare(results), [result for result in results if result.runs]
    grids = tables.summary_grid(started), tables.differences_grid(comparison)
    verdict = withheld or comparison_verdict(comparison)
    return Sheet(source, options, results, started, all_charts(started, options), *grids, verdict)


class CompareView(BatchView[Sheet]):
    run_chosen = Signal(int, int)  # The policy's entry, and the run.

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.band = Select("What the bands show", ["95% interval", "Spread of runs"], self.present)
        self.span = Select("Reward and best-arm pulls", ["So far", "At each round"], self.present)
        self.log_time = check_box("Log time", "Draw the rounds on a logarithmic axis", self.present)
        self.open_run = with_menu(
            button("Open a run…", "See one of these runs in Live"), self._offer_runs
        )
        self.export = with_menu(button("Export…", "Save the results"), self.offer_exports)
        controls = row(
            self.bar,
            self.band,
            self.span,
            self.log_time,
            self.open_run,
            self.export,
            spacing=8,
            margin=6,
            grow=self.bar,
        )

        self.legend = Legend(lines=3, ink="text")
        self.cards = [ChartCard(name) for name in ("Regret", "Reward", "Best-arm pulls")]
        self.cards += [
            ChartCard("Final regret"),
            ChartCard("Mean pulls per arm"),
        ]
        self.cards[3].view.picked.connect(self._open_picked)
        curves, ends = row(*self.cards[:3], spacing=8), row(*self.cards[3:], spacing=8)
        plots = column(curves, ends, spacing=8)
        for layout, stretches in ((curves, (1, 1, 1)), (ends, (3, 2)), (plots, (10, 7))):
            for index, stretch in enumerate(stretches):
                layout.setStretch(index, stretch)

        self.summary = Table("Totals of a run", sortable=True)
        self.differences = Table("Paired differences", sortable=True)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Tables")
        self.tabs.addTab(self.summary, "Totals of a run")
        self.tabs.addTab(self.differences, "Paired differences")
        self.tabs.setTabToolTip(1, METHOD)
        self.tabs.setCornerWidget(tool("copy", "Copy the table", self._copy))
        lower = frame(column(self.tabs, margin=4), "card")
        split = Splitter("compare", {frame(plots): 416, lower: 184}, stacked=True, steady=lower)
        self.body.setLayout(column(self.verdict, self.legend, split, grow=split))
        self.setLayout(layout := column(frame(controls, "card"), self.body, grow=self.body))
        layout.addStretch()

    def jobs(self) -> list[Job]:
        experiment = self.model.experiment
        assert experiment
        self._source = self.model.source
        return [Job(experiment.world, policy, experiment.runs) for policy in experiment.policies]

    def composer(self, results: list[Result]) -> Callable[[], Sheet]:
        options = Options(
            self.band.currentIndex() == 1, self.log_time.isChecked(), self.span.currentIndex() == 1
        )
        return partial(compose, self._source, results, options, self.withheld_verdict())

    def show_sheet(self, sheet: Sheet) -> None:
        keys = [policy_key(result.job.policy) for result in sheet.results]
        self.verdict.show_verdict(sheet.verdict, caveats(sheet.results))
        self.legend.show_keys(keys)
        for card, chart in zip(self.cards, sheet.charts, strict=True):
            card.show_chart(chart)
        titles = [title.replace(" ", "\n", 1) for title in sheet.summary.titles]
        self.summary.show_grid(sheet.summary, {0: keys}, titles=titles)
        by_name = {key.name: key for key in keys}
        pairs = {
            side: [by_name[str(line[side])] for line in sheet.differences.rows] for side in (0, 1)
        }
        self.differences.show_grid(sheet.differences, pairs)

    def offer_exports(self, menu: QMenu) -> None:
        if not (sheet := self.sheet):
            offer(menu, "Open Compare first, to have results", print).setEnabled(False)
            return
        name = str(sheet.source.document.get("title", "results"))
        report = partial(
            write_report, source=sheet.source, results=sheet.all_results, options=sheet.options
        )
        offer(menu, "Report (HTML)…", partial(save_slowly, self, name, "Report", "html", report))
        contents = {
            "Totals": sheet.summary.lines,
            "Differences": sheet.differences.lines,
            "Runs": partial(tables.run_lines, sheet.results),
            "Curves": partial(tables.curve_lines, sheet.results),
        }
        for title, lines in contents.items():
            write = partial(lambda lines, path: tables.write_csv(path, lines()), lines)
            offer(
                menu,
                f"{title} (CSV)…",
                partial(save_slowly, self, f"{name} {title}", "CSV file", "csv", write),
            )

    def _offer_runs(self, menu: QMenu) -> None:
        for result in self.sheet.results if self.sheet and not self.stale else ():
            submenu = menu.addMenu(shortened(result.job.policy.name, 40).replace("&", "&&"))
            submenu.aboutToShow.connect(partial(self._offer_notable, submenu, result))

    def _offer_notable(self, menu: QMenu, result: Result) -> None:
        menu.clear()
        for word, quantile in NOTABLE_RUNS.items():
            run = result.run_by_regret(quantile)
            text = f"{word.title()}: run {run:,}, regret {number(result.regret[run - 1])}"
            offer(menu, text, partial(self._open_picked, (result, run)))

    def _open_picked(self, choice: tuple[Result, int]) -> None:
        if not self.stale:  # An old result's run would not be the one that Live plays.
            self.run_chosen.emit(choice[0].job.policy.entry, choice[1])

    def _copy(self) -> None:
        (self.differences if self.tabs.currentIndex() else self.summary).copy()

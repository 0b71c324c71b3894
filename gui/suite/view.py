"""Suite: where each policy wins and fails, and how they rank."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu

from core.basics import limits
from core.basics.formatting import counted
from core.basics.problems import InputError
from core.experiment.files import Source
from core.experiment.schema import hides_truth
from core.experiment.suite_files import check_policies, open_problems, policies_of, with_baselines
from core.maths.parameters import Whole
from core.output.suite import METHOD
from core.output.suite_matrix import LEGEND, SHADING, Matrix
from core.output.tables import Grid
from core.output.verdicts import Verdict
from core.studies.suite import Suite, SuiteFindings, SuiteStudy
from gui.model import Model
from gui.shell.dialogs import save_slowly
from gui.shell.tables import offer_saving, savable
from gui.studies.view import StudyView
from gui.suite.matrix import MatrixView
from gui.suite.problem_choice import ProblemChoice
from gui.widgets.controls import (
    button,
    check_box,
    column,
    frame,
    label,
    offer,
    plain_tip,
    row,
    with_menu,
)
from gui.widgets.folding import Fold, Folding
from gui.widgets.table import Table
from gui.widgets.typed import TypedEdit
from gui.widgets.wrapping import WrappingRow

RUNS = Whole(None, "The runs of each problem; empty for its own", low=1, high=limits.RUNS)
ROWS_ON_SHOW = 8
MOST_NOTES = 2


@dataclass(frozen=True)
class SuiteDisplay:
    findings: SuiteFindings
    matrix: Matrix
    ranking: Grid
    verdict: Verdict
    notes: list[str]
    totals: Grid | None = None  # Only once the runs are done.


def lay_out_suite(paths: Sequence[Path], policies: Source, runs: int | None) -> Suite:
    check_policies(policies)
    problems = open_problems(paths)
    for problem in problems:
        if hides_truth(problem.document):
            raise InputError(f"{problem.name} hides the truth, which a suite would give away.")
    return Suite(problems, policies, runs)


def compose(findings: SuiteFindings, final: bool) -> SuiteDisplay:
    """A verdict that is watched as the runs come in would be wrong more often than it says."""
    matrix = findings.matrix(final=final)
    if not final:
        verdict = Verdict("The ranking comes when the runs are done.", awaited=True)
        unranked = Grid(["policy", "mean_rank"], [[name, "…"] for name in matrix.policies])
        return SuiteDisplay(findings, matrix, unranked, verdict, [])
    notes = findings.main_notes()[:MOST_NOTES]
    ranking, totals = findings.ranking_grid(), findings.totals_grid()
    return SuiteDisplay(findings, matrix, ranking, findings.verdict(), notes, totals)


class SuiteView(StudyView[SuiteStudy, SuiteDisplay]):
    cell_chosen = Signal(object, int)  # The cell's experiment, and its policy's entry.
    run_tip = "Run the suite, or stop and keep what is done"
    purpose = (
        "Suite plays the set-up's policies on many problems, to show where each wins and fails.\n"
        "The set-up's own arms play no part."
    )

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.problems = ProblemChoice(self, self.request)
        self.baselines = check_box(
            "Baselines", "Run five strong policies beside yours", self.request, checked=True
        )
        self.runs = TypedEdit("Runs of each problem", RUNS, 72)
        self.runs.setPlaceholderText("as set")
        self.runs.entered.connect(lambda: self.request())
        runs = frame(row(label("Runs"), self.runs))
        self.export = with_menu(button("Export…", "Save the results"), self.offer_exports)
        controls = WrappingRow(self.bar, self.problems.button, self.baselines, runs, self.export)

        self.ranking = savable(Table("Ranking", sortable=True))
        self.ranking.fit_height(ROWS_ON_SHOW, may_grow=True)
        self.ranking_card = frame(column(self.ranking, margin=4), "card")
        self.ranking_card.setToolTip(plain_tip(METHOD))
        matrix_card = self._make_matrix()
        cards = frame(column(matrix_card, self.ranking_card, grow=matrix_card))
        fold = Fold(0, 36, {"Problems": [matrix_card], "Ranking": [self.ranking_card]})
        self.parts = Folding("Parts of the suite", cards, fold)
        self.body.setLayout(column(self.verdict, self.parts, grow=self.parts))
        self.lay_out(column(controls, margin=6))

    def _make_matrix(self) -> QFrame:
        self.matrix = MatrixView()
        self.matrix.moved.connect(self._show_cell)
        self.matrix.opened.connect(self._open_cell)
        self.detail = label(role="muted", wrap=True)
        self.open_cell = button(
            "Open in Compare", "Open the chosen cell in a window of its own", self._open_cell
        )
        footer = row(self.detail, self.open_cell, spacing=12, margin=4, grow=self.detail)
        return frame(column(self.matrix, footer, spacing=2, margin=4, grow=self.matrix), "card")

    def propose(self, forced: bool) -> None:
        runs = self._typed_runs()
        policies = policies_of(self.model.source)
        if self.baselines.isChecked():
            policies = with_baselines(policies)
        # The files are read afresh, as they may have been edited, and a large table takes a while.
        work = partial(lay_out_suite, self.problems.paths, policies, runs)
        self.builder.start(work, lambda suite: self.begin(SuiteStudy(suite), forced))
        self.stale = True
        self.show_state()

    def _typed_runs(self) -> int | None:
        runs: int | None = RUNS.clean(self.runs.value)
        is_sound = runs is not None or self.runs.value is None
        self.runs.mark(not is_sound)
        if not is_sound:
            raise InputError(f"Runs must be {RUNS.allowed}.")
        return runs

    def composer(self, findings: SuiteFindings) -> Callable[[], SuiteDisplay]:
        return partial(compose, findings, final=not self.runner.running)

    def show_display(self, display: SuiteDisplay) -> None:
        self.verdict.show_verdict(display.verdict, display.notes)
        self.matrix.show_matrix(display.matrix)
        self.ranking.show_grid(display.ranking)
        self._show_cell()

    def progress_words(self, study: SuiteStudy) -> str:
        if self.runner.running:
            return f"{study.progress:.0%}" if study.progress else "Getting ready…"
        if study.complete:
            return counted(len(self.problems.paths), "problem")
        return f"Cancelled at {study.progress:.0%}"

    def offer_exports(self, menu: QMenu) -> None:
        if not (display := self.exportable(menu)):
            return
        if not display.totals:
            menu.addAction("Run the suite first, to have results").setEnabled(False)
            return
        report = display.findings.write_report
        offer(menu, "Report (HTML)…", partial(save_slowly, self, "suite", "Report", "html", report))
        matrix = display.matrix.grid(with_multiples=False)
        offer_saving(menu.addMenu("Matrix"), self, "suite matrix", matrix)
        offer_saving(menu.addMenu("Totals"), self, "suite totals", display.totals)
        offer_saving(menu.addMenu("Ranking"), self, "suite ranking", display.ranking)

    def _show_cell(self) -> None:
        tile = self.matrix.tile
        self.detail.setText(tile.detail if tile else f"{LEGEND} {SHADING}")
        self.detail.setToolTip(plain_tip(f"{LEGEND} {SHADING}"))
        self.open_cell.setEnabled(tile is not None)

    def _open_cell(self) -> None:
        cell = self.matrix.cell
        if cell and self.display and not self.stale:  # A policy's file may since have changed.
            findings = self.display.findings
            self.cell_chosen.emit(findings.experiment_of(*cell), findings.entry_of(cell[1]))

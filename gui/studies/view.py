"""A view of a study that follows the set-up."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QMenu

from core.basics.formatting import duration
from core.basics.problems import InputError, Place
from core.charts.chart import Chart
from gui.background import Background, Turns
from gui.model import Model
from gui.plots.card import ChartCard
from gui.studies.run_bar import RunBar
from gui.studies.runner import AnyStudy, StudyRunner
from gui.studies.verdict_bar import VerdictBar
from gui.widgets.controls import column, frame, label
from gui.widgets.veil import Veil

Display = TypeVar("Display")


class StudyView(QFrame, Generic[AnyStudy, Display]):
    """A `Display` is all that the view shows of a study's findings: charts, tables and words.

    A subclass fills `body`, calls `lay_out`, and writes the five methods that follow it.
    """

    runs_place: ClassVar[Place] = ("runs",)  # Where the document has the study's runs.
    run_tip = "Run the experiment, or stop and keep what is done"
    settle_caption = "Run {runs:,}"
    purpose = ""  # Shown in place of the results until there are some.

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        self.display: Display | None = None
        self.stale = False  # Whether the display is of an earlier set-up.
        self.obstacle = ""  # Why there is no study.
        self.runner: StudyRunner[AnyStudy] = StudyRunner(self)
        self.bar = RunBar(self.run_tip, self._run_or_cancel)
        self.verdict = VerdictBar(self.settle_caption, self.raise_runs)
        self.body = QFrame()
        self.blank = label(self.purpose, "muted", wrap=True)
        self.blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.veil = Veil(self.body)
        self.builder = Background(self)  # For a study that is slow even to lay out.
        self.builder.failed.connect(self.hold)
        self._presenter = Background(self)
        self._plotter = Turns(self)
        self.behind = True  # Whether the set-up has changed while the view was hidden.
        self._present_again = False
        self._force_next = False
        self.runner.changed.connect(self.show_state)
        self.runner.grew.connect(self.present)
        model.opened.connect(self._forget)
        model.settled.connect(self._follow)
        model.lagged.connect(self.show_state)

    def lay_out(self, controls: QLayout) -> None:
        self.controls = frame(controls, "card")
        layout = column(self.controls, self.body, grow=self.body)
        layout.addWidget(self.blank, stretch=1)
        self.setLayout(layout)

    def propose(self, forced: bool) -> None:
        """Make a study of the set-up and `begin` it. An `InputError` says why there is none."""
        raise NotImplementedError

    def composer(self, findings: Any) -> Callable[[], Display]:
        """The work of making a display. It runs on a thread, so it must not touch widgets."""
        raise NotImplementedError

    def show_display(self, display: Display) -> None:
        raise NotImplementedError

    def progress_words(self, study: AnyStudy) -> str:
        """How far a study that has started has got."""
        raise NotImplementedError

    def offer_exports(self, menu: QMenu) -> None:
        raise NotImplementedError

    def status(self) -> str:
        """A word on how things stand."""
        runner = self.runner
        if runner.expense:
            return f"This takes about {duration(runner.expense.seconds or 0)}. Press Run."
        if not runner.study or runner.refusal:
            return runner.refusal or self.obstacle
        return self.progress_words(runner.study)

    def lag(self) -> str:
        """Why not even a finished study is of the set-up as it stands, if it is not."""
        return self.model.lag

    def showEvent(self, event: QShowEvent) -> None:
        if self.behind:
            self._follow()

    def request(self, forced: bool = False) -> None:
        """Catch up with the set-up. Unless `forced`, a costly study waits for Run."""
        self.builder.drop()
        try:
            self.propose(forced)
        except InputError as error:
            self.hold(str(error))

    def begin(self, study: AnyStudy, forced: bool) -> None:
        self.obstacle = ""
        if not forced and self.runner.adopt(study):
            self.present()  # Only names can have changed, so no work is lost.
        else:
            self.stale = True
            self._presenter.drop()
            self.runner.start(study, forced=forced)
        self.show_state()

    def hold(self, obstacle: str) -> None:
        """Stop, and say why nothing can run for now."""
        self.obstacle, self.stale = obstacle, True
        self._presenter.drop()
        self.runner.abandon()
        self.show_state()

    def present(self) -> None:
        """Bring the display up to date with the findings."""
        self._present_again = self._presenter.busy
        if self._presenter.busy or not self.runner.study:
            return
        if findings := self.runner.study.findings():
            self._presenter.start(self.composer(findings), self._presented)

    def plot_soon(self, card: ChartCard, chart: Chart) -> None:
        """For a view with several plots, which would stall the window if drawn all at once."""
        self._plotter.add(card, partial(card.show_chart, chart))

    def exportable(self, menu: QMenu) -> Display | None:
        """The display, if it is of the set-up as it stands. Otherwise the menu says why not."""
        if self.runner.running:
            obstacle = "Wait for the runs, or cancel them"
        elif self.display is None or self.stale or self.behind or self.lag():
            obstacle = "Run it first: there are no results for this set-up"
        else:
            return self.display
        menu.addAction(obstacle).setEnabled(False)
        return None

    def raise_runs(self, runs: int) -> None:
        self._force_next = True
        self.model.assign(self.runs_place, runs)

    def show_state(self) -> None:
        study, running, lag = self.runner.study, self.runner.running, self.lag()
        if study and running:
            self.bar.show_running(study.progress)
        else:
            done = bool(study and study.complete)
            self.bar.show_idle(can_run=bool(study) and not done, done=done and not lag)

        outdated = (self.stale or bool(lag)) and self.display is not None
        arriving = running or self.builder.busy or self._presenter.busy
        if not arriving:
            self.verdict.stop_waiting()
        if outdated and lag:
            self.bar.show_status(f"Out of date. {lag}", warning=True)
        elif outdated and not arriving:
            self.bar.show_status(f"Out of date. {self.status()}", warning=True)
        else:
            self.bar.show_status(self.status(), warning=bool(self.runner.refusal))
        # Findings that stream in replace the old ones so soon that a veil would only flicker.
        replaced_soon = arriving and not lag and bool(study and study.streams)
        self.veil.setVisible(outdated and not replaced_soon)
        self.verdict.settle.setEnabled(not (self.stale or lag))
        self.body.setVisible(self.display is not None)
        self.blank.setVisible(self.display is None)

    def _run_or_cancel(self) -> None:
        if self.runner.running:
            self.runner.cancel()
        else:
            self.request(forced=True)

    def _presented(self, display: Display) -> None:
        self.display, self.stale = display, False
        self.show_display(display)
        if self._present_again:
            self.present()
        self.show_state()

    def _follow(self) -> None:
        self.builder.drop()  # It is laying out the earlier set-up.
        self.behind = not self.isVisible()
        if not self.behind:
            self.request(self._force_next)
        self._force_next = False

    def _forget(self) -> None:
        self.runner.abandon()
        self.builder.drop()
        self._presenter.drop()
        self._plotter.drop()
        self.display = None
        self.body.hide()
        self.blank.show()

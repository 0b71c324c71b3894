"""What Compare and Sweep share: a batch that follows the set-up, and results that stream in."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from core.basics.problems import InputError
from core.batch.chunks import Job
from core.batch.results import Result
from core.output.verdicts import Verdict
from gui.background import Background
from gui.compare.run_bar import RunBar
from gui.compare.runner import BatchRunner
from gui.compare.verdict import VerdictBar
from gui.model import Model
from gui.widgets.veil import Veil

Sheet = TypeVar("Sheet")


class BatchView(QFrame, Generic[Sheet]):
    """A sheet is all that the view shows. It is worked out on a thread, since runs can be many."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        self.sheet: Sheet | None = None
        self.stale = False
        self.obstacle = ""
        self.runner = BatchRunner(self)
        self.bar = RunBar(self.runner, lambda: self.request(forced=True))
        self.verdict = VerdictBar(self._raise_runs)
        self.presenter = Background(self)
        self.body = QFrame()
        self.veil = Veil(self.body)
        self._behind = True
        self._present_again = False
        self._force_next = False
        self.runner.changed.connect(self._show_state)
        self.runner.grew.connect(self.present)
        model.opened.connect(self._forget)
        model.settled.connect(self._follow)

    def jobs(self) -> list[Job]:
        """What to run for the model's experiment. An `InputError` says why nothing can."""
        raise NotImplementedError

    def composer(self, results: list[Result]) -> Callable[[], Sheet]:
        """The work of making a sheet. It runs on a thread, so it must not touch widgets."""
        raise NotImplementedError

    def show_sheet(self, sheet: Sheet) -> None:
        raise NotImplementedError

    @property
    def busy(self) -> bool:
        return self.runner.running or self.presenter.busy

    def showEvent(self, event: QShowEvent) -> None:
        if self._behind:
            self._follow()

    def request(self, forced: bool = False) -> None:
        self.obstacle = ""
        try:
            if not (self.model.experiment and self.model.experiment.policies):
                raise InputError("The set-up needs sound arms and at least one policy.")
            jobs = self.jobs()
        except InputError as error:
            self.obstacle, jobs = str(error), []
        if (
            jobs
            and jobs == self.runner.jobs
            and not forced
            and self.runner.estimate is None
            and not self.runner.refusal
        ):
            self.runner.rename(jobs)  # Nothing that matters has changed, so nothing is lost.
            self.present()
        else:
            self.stale = True
            self.presenter.drop()
            if jobs:
                self.runner.request(jobs, forced=forced)
            else:
                self.runner.abandon()
                self.runner.jobs = []
        self._show_state()

    def present(self) -> None:
        self._present_again = self.presenter.busy
        if (
            not self.presenter.busy
            and any(result.runs for result in self.runner.results)
            and not self.obstacle
        ):
            self.presenter.start(self.composer(self.runner.results), self._presented)

    def _raise_runs(self, runs: int) -> None:
        if runs > self.runner.jobs[0].runs:
            self._force_next = True
            self.model.assign(("runs",), runs)
        else:  # The batch was cancelled.
            self.request(forced=True)

    def withheld_verdict(self) -> Verdict | None:
        """A verdict that is watched as the runs come in would be wrong more often than it says."""
        if self.runner.failures:
            return Verdict("No verdict: a policy failed. Put it right, or untick it.")
        return Verdict("The verdict comes when the runs are done.") if self.runner.running else None

    def _presented(self, sheet: Sheet) -> None:
        self.sheet, self.stale = sheet, False
        self.show_sheet(sheet)
        if self._present_again:
            self.present()
        self._show_state()

    def _show_state(self) -> None:
        stale = self.stale and self.sheet is not None and not self.presenter.busy
        self.bar.refresh(self.obstacle, stale)
        self.veil.setVisible(stale and not self.runner.running)
        self.verdict.settle.setEnabled(not self.stale)
        self.body.setVisible(self.sheet is not None)
        self.model.report_failures(self.runner.failures)

    def _follow(self) -> None:
        """A hidden view waits to be shown."""
        self._behind = not self.isVisible()
        self.runner.failures = {}
        if not self._behind:
            self.request(self._force_next)
        self._force_next = False

    def _forget(self) -> None:
        self.runner.abandon()
        self.presenter.drop()
        self.sheet, self.runner.jobs = None, []
        self.body.hide()

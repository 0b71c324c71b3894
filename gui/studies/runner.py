"""Runs a study off the window's thread."""

from time import perf_counter
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from core.studies.study import Expense, Study
from gui.background import Background

REPORT_SECONDS = 0.15

AnyStudy = TypeVar("AnyStudy", bound=Study[Any])


class StudyRunner(QObject, Generic[AnyStudy]):
    """A costly study is not run until it is forced. Till then, `expense` says what it would take.

    `refusal` says why the study could not be run.
    """

    changed = Signal()
    grew = Signal()  # The study may have new findings.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.study: AnyStudy | None = None
        self.expense: Expense | None = None
        self.refusal = ""
        self._latest: AnyStudy | None = None  # Kept even when abandoned, for its finished parts.
        self._reported = 0.0
        self._worker = Background(self)
        self._worker.waited.connect(self._report)
        self._worker.failed.connect(self._refuse)

    @property
    def running(self) -> bool:
        return self._worker.busy

    def adopt(self, study: AnyStudy) -> bool:
        """Whether the study that was started can stand in for this one."""
        if self.study is None or self.expense or self.refusal:
            return False
        return self.study.adopt(study)

    def start(self, study: AnyStudy, *, forced: bool) -> None:
        self.abandon()
        if self._latest:
            study.reuse(self._latest)
        self.study = self._latest = study
        self._reported = perf_counter()
        self._worker.start(lambda: _perform(study, forced), self._finish)

    def cancel(self) -> None:
        """Stop, and keep what is done."""
        if not self.study:
            return
        self.study.cancel()
        if not self.study.streams:  # There is nothing to wait for.
            self._worker.drop()
            self._finish(None)

    def abandon(self) -> None:
        if self.study:
            self.study.cancel()
        self._worker.drop()
        self.study, self.expense, self.refusal = None, None, ""

    def _report(self) -> None:
        if perf_counter() - self._reported > REPORT_SECONDS:
            self._reported = perf_counter()
            self.changed.emit()
            self.grew.emit()

    def _finish(self, expense: Expense | None) -> None:
        self.expense = expense
        if not expense:
            self.grew.emit()
        self.changed.emit()

    def _refuse(self, cause: str) -> None:
        self.refusal = cause
        self.changed.emit()


def _perform(study: Study[Any], forced: bool) -> Expense | None:
    """Run the study; or, if it is costly and nobody asked, give its expense."""
    if not forced and (expense := study.expense()):
        return expense
    study.prepare()
    study.run()
    return None

"""Run or Cancel, with progress and a word on how things stand."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from gui.widgets.controls import Elided, button, described, label, restyle, row

STEPS = 1000


class RunBar(QFrame):
    def __init__(self, tip: str, run_or_cancel: Callable[[], object]) -> None:
        super().__init__()
        self.button = button("Run", tip, run_or_cancel, "primary")
        self.button.setMinimumWidth(76)
        self.done = label("✓ Up to date", "title")
        self.done.setToolTip("An edit to the set-up runs it again")
        self.done.hide()
        self.progress = described(QProgressBar(maximum=STEPS, textVisible=False), "Progress")
        self.progress.setFixedWidth(110)
        self.status = Elided("muted")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setLayout(
            row(self.button, self.done, self.progress, self.status, spacing=8, grow=self.status)
        )

    def sizeHint(self) -> QSize:
        """The same whatever it shows, so that the controls beside it hold still."""
        return QSize(20 * self.fontMetrics().height(), self.button.sizeHint().height())

    def show_running(self, progress: float) -> None:
        self._show_done(False)
        self.button.setText("Cancel")
        self.button.setEnabled(True)
        self.progress.setVisible(progress > 0)
        self.progress.setValue(round(STEPS * progress))

    def show_idle(self, *, can_run: bool, done: bool) -> None:
        self._show_done(done)
        self.button.setText("Run")
        self.button.setEnabled(can_run)
        self.progress.hide()

    def _show_done(self, done: bool) -> None:
        """With nothing left to run, a greyed button would look like a fault."""
        self.button.setVisible(not done)
        self.done.setVisible(done)

    def show_status(self, text: str, *, warning: bool) -> None:
        self.status.show_text(text)
        restyle(self.status, "role", "problem" if warning else "muted")

"""Run or Cancel, with progress and a word on how things stand."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QProgressBar

from gui.widgets.controls import Elided, button, described, restyle, row

STEPS = 1000


class RunBar(QFrame):
    def __init__(self, tip: str, run_or_cancel: Callable[[], object]) -> None:
        super().__init__()
        self.button = button("Run", tip, run_or_cancel, "primary")
        self.button.setFixedWidth(76)
        self.progress = described(QProgressBar(maximum=STEPS, textVisible=False), "Progress")
        self.progress.setFixedWidth(110)
        self.status = Elided("muted")
        self.setLayout(row(self.button, self.progress, self.status, spacing=8, grow=self.status))

    def show_running(self, progress: float) -> None:
        self.button.setText("Cancel")
        self.button.setEnabled(True)
        self.progress.setVisible(progress > 0)
        self.progress.setValue(round(STEPS * progress))

    def show_idle(self, *, can_run: bool) -> None:
        self.button.setText("Run")
        self.button.setEnabled(can_run)
        self.progress.hide()

    def show_status(self, text: str, *, warning: bool) -> None:
        self.status.show_text(text)
        restyle(self.status, "role", "problem" if warning else "muted")

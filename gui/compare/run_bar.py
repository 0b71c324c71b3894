"""Run or Cancel, with progress and a word on how things stand."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QProgressBar

from core.basics.formatting import counted, duration
from gui.compare.runner import BatchRunner
from gui.widgets.controls import Elided, button, described, restyle, row


class RunBar(QFrame):
    def __init__(self, runner: BatchRunner, run: Callable[[], object]) -> None:
        super().__init__()
        self.runner = runner
        self.button = button(
            "Run",
            "Run the experiment, or stop and keep what is done",
            lambda: runner.cancel() if runner.running else run(),
            "primary",
        )
        self.button.setFixedWidth(76)
        self.progress = described(QProgressBar(maximum=1000, textVisible=False), "Progress")
        self.progress.setFixedWidth(110)
        self.status = Elided("muted")
        self.setLayout(row(self.button, self.progress, self.status, spacing=8, grow=self.status))

    def refresh(self, obstacle: str, stale: bool) -> None:
        """`obstacle` says why nothing can run. `stale` results are of an earlier set-up."""
        runner = self.runner
        done = min((result.runs for result in runner.results), default=0)
        wanted = runner.jobs[0].runs if runner.jobs else 0
        if obstacle or runner.refusal:
            text = obstacle or runner.refusal
        elif runner.running:
            text = f"{done:,} of {counted(wanted, 'run')}"
        elif runner.estimate is not None:
            text = f"This takes about {duration(runner.estimate)}. Press Run."
        elif runner.failures:
            text = "A policy failed. Its message is in the set-up."
        else:
            text = (
                counted(done, "run")
                if runner.complete
                else f"Cancelled after {done:,} of {counted(wanted, 'run')}"
            )
        out_of_date = stale and not runner.running
        self.status.show_text(f"Out of date. {text}" if out_of_date else text)
        restyle(self.status, "role", "problem" if out_of_date or runner.refusal else "muted")
        self.button.setText("Cancel" if runner.running else "Run")
        self.button.setEnabled(runner.running or not (obstacle or runner.complete))
        self.progress.setVisible(runner.running and runner.progress > 0)
        self.progress.setValue(round(1000 * runner.progress))

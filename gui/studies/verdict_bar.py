"""A verdict, with a button for the runs that would settle it, and any notes."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame

from core.output.verdicts import Verdict
from gui.widgets.controls import button, column, label, row, show_text, styled


class VerdictBar(QFrame):
    def __init__(self, caption: str, run: Callable[[int], object]) -> None:
        """`caption` is the button's, with a field for the `runs`."""
        super().__init__()
        self._caption = caption
        self._runs = 0
        self._awaited = False
        self.sentence = label(wrap=True)
        self.notes = label(role="muted", wrap=True)
        self.settle = button(
            "Settle it", "Raise the runs to that number, and run", lambda: run(self._runs)
        )
        words = column(self.sentence, self.notes, spacing=2)
        layout = row(words, self.settle, spacing=12, grow=words)
        layout.setContentsMargins(9, 7, 9, 7)
        styled(self, "notice").setLayout(layout)

    def show_verdict(self, verdict: Verdict, notes: Sequence[str] = ()) -> None:
        self._awaited = verdict.awaited
        self.sentence.setText(verdict.sentence)
        show_text(self.notes, " ".join([verdict.remark, *notes]).strip())
        self._runs = verdict.runs_needed or 0
        self.settle.setText(self._caption.format(runs=self._runs))
        self.settle.setVisible(self._runs > 0)

    def stop_waiting(self) -> None:
        """No more runs are coming, so a verdict that was promised will not come either."""
        if self._awaited:
            self.show_verdict(Verdict("No verdict: these runs were not finished."))

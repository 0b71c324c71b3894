"""One axis of a sweep: what to vary, and over which values."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from core.experiment.variations import Target, suggested_values
from gui.widgets.controls import Select, described, frame, label, row

NOTHING = "nothing"
SPACINGS = ("a list", "a linear range", "a log range")


class AxisEditor(QFrame):
    """It reads and writes the text that `--vary` takes."""

    edited = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self._targets: dict[str, Target] = {}
        self.target = Select(f"{title}: what to vary", chosen=self._choose_target)
        self.target.setFixedWidth(250)
        self.spacing = Select(f"{title}: spacing", SPACINGS, self._choose_spacing)
        self.values = described(
            QLineEdit(), f"{title}: values", "The values, with commas between them"
        )
        self.ends = [
            described(QLineEdit(), f"{title}: {part}") for part in ("from", "to", "points")
        ]
        low, high, count = self.ends
        self.range = frame(
            row(
                label("from", "muted"),
                low,
                label("to", "muted"),
                high,
                label("in", "muted"),
                count,
                label("points", "muted"),
                None,
            )
        )
        for edit, width in zip(self.ends, (120, 120, 64), strict=True):
            edit.setMaximumWidth(width)
        for edit in (self.values, *self.ends):
            edit.editingFinished.connect(self.edited)
        caption = label(title, "muted")
        caption.setFixedWidth(34)
        self.rest = frame(row(label("over", "muted"), self.spacing, self.values, self.range))
        self.setLayout(layout := row(caption, self.target, self.rest, grow=self.rest))
        layout.addStretch()

    @property
    def text(self) -> str:
        if self.target.currentIndex() <= 0:
            return ""
        spacing = self.spacing.currentIndex()
        ends = ":".join(edit.text().strip() for edit in self.ends) + ":log" * (spacing == 2)
        return f"{self.target.currentText()}={ends if spacing else self.values.text()}"

    def show_axis(self, text: str, targets: dict[str, Target]) -> None:
        self._targets = targets
        target, _, values = (part.strip() for part in text.rpartition("="))
        self.target.set_options(list(dict.fromkeys([NOTHING, *targets, target or NOTHING])))
        self.target.setCurrentText(target or NOTHING)
        self.rest.setVisible(bool(target))
        self._show_values(values)

    def _show_values(self, values: str) -> None:
        parts = values.split(":")
        self.spacing.setCurrentIndex(
            spacing := 0 if len(parts) < 3 else 1 if len(parts) == 3 else 2
        )
        for edit, text in zip(
            self.ends if spacing else [self.values], parts if spacing else [values], strict=False
        ):
            edit.setText(text)
        self.values.setVisible(not spacing)
        self.range.setVisible(bool(spacing))

    def _choose_target(self) -> None:
        if target := self._targets.get(self.target.currentText()):
            self._show_values(suggested_values(target.parameter))
        self.edited.emit()

    def _choose_spacing(self) -> None:
        listed = [word.strip() for word in self.values.text().split(",")]
        if self.spacing.currentIndex() == 0:
            self.values.setText(", ".join(edit.text() for edit in self.ends[:2]))
        elif not self.range.isVisibleTo(self):
            for edit, text in zip(self.ends, (listed[0], listed[-1], "9"), strict=True):
                edit.setText(text)
        self.edited.emit()

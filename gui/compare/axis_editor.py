"""One axis of a sweep: what to vary, and over which values."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from core.experiment.variations import RangeText, Target, VariationText, suggested_values
from gui.widgets.controls import Select, described, frame, label, row
from gui.widgets.eliding_edit import ElidingEdit

NOTHING = "nothing"
LIST, LINEAR, LOG = "a list", "a linear range", "a log range"
POINTS_AT_FIRST = 9


class AxisEditor(QFrame):
    """It reads and writes the text that `--vary` takes."""

    edited = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self._targets: dict[str, Target] = {}
        self.target = Select(f"{title}: what to vary", chosen=self._choose_target)
        self.target.setMinimumContentsLength(20)
        self.target.setMinimumWidth(120)
        self.spacing = Select(f"{title}: spacing", (LIST, LINEAR, LOG), self._choose_spacing)
        self.values = described(
            ElidingEdit(), f"{title}: values", "The values, with commas between them"
        )
        self.low = self._range_field(f"{title}: from", 52, 120)
        self.high = self._range_field(f"{title}: to", 60, 120)
        self.count = self._range_field(f"{title}: points", 34, 64)
        self.range = frame(
            row(
                label("from", "muted"),
                self.low,
                label("to", "muted"),
                self.high,
                label("in", "muted"),
                self.count,
                label("points", "muted"),
                None,
            )
        )
        self.range.hide()  # Beside the list, it would widen the window before it is ever shown.
        for edit in (self.values, self.low, self.high, self.count):
            edit.editingFinished.connect(self.edited)
        caption = label(title, "muted")
        caption.setMinimumWidth(34)
        self.rest = frame(row(label("over", "muted"), self.spacing, self.values, self.range))
        layout = row(caption, self.target, self.rest, grow=self.rest)
        layout.addStretch()
        self.setLayout(layout)

    @staticmethod
    def _range_field(name: str, narrowest: int, widest: int) -> ElidingEdit:
        edit = described(ElidingEdit(), name)
        edit.setMinimumWidth(narrowest)
        edit.setMaximumWidth(widest)
        return edit

    @property
    def text(self) -> str:
        if self.target.currentIndex() <= 0:
            return ""
        return str(VariationText(self.target.currentText(), self._values_text()))

    def _values_text(self) -> str:
        spacing = self.spacing.currentText()
        if spacing == LIST:
            return self.values.text()
        low, high, count = (edit.text().strip() for edit in (self.low, self.high, self.count))
        return str(RangeText(low, high, count, "log" if spacing == LOG else None))

    def show_axis(self, text: str, targets: dict[str, Target]) -> None:
        self._targets = targets
        written = VariationText.split(text)
        shown = written.target_name or NOTHING
        options = [NOTHING, *targets]
        if shown not in options:  # A file may spell a target in another way, or wrongly.
            options.append(shown)
        self.target.set_options(options)
        self.target.setCurrentText(shown)
        self.rest.setVisible(bool(written.target))
        self._show_values(written.values)

    def _show_values(self, values: str) -> None:
        span = RangeText.split(values)
        if span:
            self.spacing.setCurrentText(LOG if span.log else LINEAR)
            self._show_range(span)
        else:
            self.spacing.setCurrentText(LIST)
            self.values.setText(values)
        self.values.setVisible(span is None)
        self.range.setVisible(span is not None)

    def _show_range(self, span: RangeText) -> None:
        self.low.setText(span.low)
        self.high.setText(span.high)
        self.count.setText(span.count)

    def _choose_target(self) -> None:
        if target := self._targets.get(self.target.currentText()):
            self._show_values(suggested_values(target.parameter))
        self.edited.emit()

    def _choose_spacing(self) -> None:
        """Carry the two ends over from a range to a list, or back."""
        if self.spacing.currentText() == LIST:
            self.values.setText(f"{self.low.text()}, {self.high.text()}")
        elif not self.range.isVisibleTo(self):
            self._show_range(RangeText.spanning(self.values.text(), POINTS_AT_FIRST))
        self.edited.emit()

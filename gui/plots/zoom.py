"""How far a plot is zoomed in. Plots that share one of these move together."""

from PySide6.QtCore import QObject, Signal

from core.charts.chart import Chart, Span
from core.charts.zoom import narrowed

LEAD = 0.2  # When the plot turns a page, the cursor lands this far from the edge that it came by.


class Zoom(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.span: Span | None = None
        self._cursor: float | None = None

    def set_span(self, span: Span | None) -> None:
        """None shows the whole axis."""
        if span != self.span:
            self.span = span
            self.changed.emit()

    def reset(self) -> None:
        self.set_span(None)

    def keep_up(self, chart: Chart) -> None:
        """Follow a cursor that walks out of view, and let go if the whole axis now fits."""
        before, self._cursor = self._cursor, chart.cursor
        if self.span is None:
            return
        shown = narrowed(chart.x, self.span)
        if shown == chart.x:
            self.reset()
        elif before is not None and chart.cursor is not None:
            was_in_view = shown.low <= before <= shown.high
            if was_in_view and not shown.low <= chart.cursor <= shown.high:
                width = shown.high - shown.low
                low = chart.cursor - width * (LEAD if chart.cursor > before else 1 - LEAD)
                self.set_span(Span(low, low + width))

"""A small plot of what an arm's formula does."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from core.basics.arrays import Floats
from core.basics.formatting import number
from core.charts.formula import FormulaPicture
from gui.theme import theme
from gui.widgets.controls import described

LINES_HIGH = 6
MOST_DOTS = 12
GAP = 5
DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
Align = Qt.AlignmentFlag


class FormulaPlot(QWidget):
    """What lies beyond the parameter's `bounds` is shaded."""

    def __init__(self, name: str, bounds: tuple[float, float]) -> None:
        super().__init__()
        described(self, name)
        self.bounds = bounds
        self.picture: FormulaPicture | None = None
        self._low, self._high = 0.0, 1.0
        self._area = QRectF()

    def show_picture(self, picture: FormulaPicture) -> None:
        self.picture = picture
        values = np.concatenate(list(picture.lines.values()))
        values = values[np.abs(values) < 1e100]
        if picture.bars or not len(values):
            values = np.append(values, 0)
        self._low, self._high = float(values.min()), float(values.max())
        has_legend = len(picture.lines) > 1
        self.setFixedHeight(self.fontMetrics().height() * (LINES_HIGH + has_legend))
        self.update()

    def _y(self, value: float) -> float:
        span = self._high - self._low
        share = (value - self._low) / span if span else 0.5
        return self._area.bottom() - self._area.height() * min(max(share, 0), 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (picture := self.picture):
            return
        metrics, line = self.fontMetrics(), self.fontMetrics().height()
        ticks = {value: number(value, 3) for value in (self._low, self._high)}
        left = max(map(metrics.horizontalAdvance, ticks.values())) + GAP
        top = line * (1.5 if len(picture.lines) > 1 else 0.5)
        self._area = QRectF(left, top, self.width() - left - 3, self.height() - top - line - GAP)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._shade_what_is_refused(painter)
            for value, text in ticks.items():
                y = self._y(value)
                painter.setPen(theme.colour("line"))
                painter.drawLine(QPointF(left, y), QPointF(self._area.right(), y))
                box = QRectF(0, y - line / 2, left - GAP, line)
                self._write(painter, box, text, Align.AlignRight)
            if picture.bars:
                self._draw_bars(painter, picture)
            else:
                self._draw_lines(painter, picture)

    def _write(self, painter: QPainter, box: QRectF, text: str, align: Align) -> None:
        fitted = self.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, int(box.width()) + 1
        )
        painter.setPen(theme.colour("muted"))
        painter.drawText(box, align | Align.AlignVCenter, fitted)

    def _below(self, left: float, width: float) -> QRectF:
        return QRectF(left, self._area.bottom() + GAP, width, self.fontMetrics().height())

    def _shade_what_is_refused(self, painter: QPainter) -> None:
        low, high = self.bounds
        above, below = QRectF(self._area), QRectF(self._area)
        above.setBottom(self._y(high))
        below.setTop(self._y(low))
        if self._high > high:
            painter.fillRect(above, theme.colour("danger", 0.14))
        if self._low < low:
            painter.fillRect(below, theme.colour("danger", 0.14))

    def _draw_bars(self, painter: QPainter, picture: FormulaPicture) -> None:
        width = self._area.width() / len(picture.bars)
        [values] = picture.lines.values()
        for index, (name, value) in enumerate(zip(picture.bars, values, strict=True)):
            left = self._area.left() + index * width
            if np.isfinite(value):
                bar = QRectF(left + 0.2 * width, self._y(0), 0.6 * width, 0)
                bar.setTop(self._y(value))
                painter.fillRect(bar.normalized(), theme.colour("accent"))
            self._write(painter, self._below(left, width), name, Align.AlignHCenter)

    def _draw_lines(self, painter: QPainter, picture: FormulaPicture) -> None:
        area, x = self._area, picture.x
        third = area.width() / 3
        labels = {
            Align.AlignLeft: number(x[0], 3),
            Align.AlignHCenter: picture.over,
            Align.AlignRight: number(x[-1], 3),
        }
        for index, (align, text) in enumerate(labels.items()):
            self._write(painter, self._below(area.left() + index * third, third), text, align)
        across = area.left() + area.width() * (x - x[0]) / (np.ptp(x) or 1)
        for index, (name, values) in enumerate(picture.lines.items()):
            colour = theme.colour(("term", 3 - index) if index else "accent")
            pen = QPen(colour, theme.scaled(2), DASHES[index])
            painter.strokePath(self._path(across, values), pen)
            if name:
                width = area.width() / len(picture.lines)
                left, line = area.left() + index * width, self.fontMetrics().height()
                painter.setPen(pen)
                painter.drawLine(QPointF(left, line / 2), QPointF(left + 16, line / 2))
                self._write(painter, QRectF(left + 21, 0, width - 23, line), name, Align.AlignLeft)

    def _path(self, across: Floats, values: Floats) -> QPainterPath:
        """It breaks where the formula is undefined."""
        path, joined = QPainterPath(), False
        for x, value in zip(across, values, strict=True):
            if not np.isfinite(value):
                joined = False
                continue
            point = QPointF(x, self._y(value))
            if joined:
                path.lineTo(point)
            if len(values) <= MOST_DOTS:
                path.addEllipse(point, 1.2, 1.2)
            if not joined or len(values) <= MOST_DOTS:
                path.moveTo(point)
            joined = True
        return path

"""What a plot is drawn with, where pyqtgraph's own items are too slow or do not exist."""

from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from core.charts.chart import Area, Bars, Cells
from gui.theme import theme


class Fill(pg.GraphicsObject):
    """Areas, bars and cells. pyqtgraph's own items for these take too long to update."""

    def __init__(self) -> None:
        super().__init__()
        self.mark: Area | Bars | Cells | None = None
        self._bounds = QRectF()
        self._image = QImage()

    def show_mark(self, mark: Area | Bars | Cells, bounds: QRectF) -> None:
        if bounds != self._bounds:
            self.prepareGeometryChange()
        self.mark, self._bounds = mark, bounds
        if isinstance(mark, Cells):
            pixels = theme.pixels(mark.inks)[mark.grid].tobytes()
            height, width = mark.grid.shape
            self._image = QImage(pixels, width, height, QImage.Format.Format_ARGB32).copy()
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, isinstance(self.mark, Area))
        match self.mark:
            case Area(x, y, ink, opacity):
                painter.setBrush(theme.colour(ink, opacity))
                painter.drawPath(pg.arrayToQPath(np.asarray(x), np.asarray(y)))
            case Bars(boxes, inks, opacity):
                for (left, right, low, high), ink in zip(boxes.tolist(), inks, strict=True):
                    box = QRectF(left, low, right - left, high - low)
                    painter.fillRect(box, theme.colour(ink, opacity))
            case Cells():
                painter.drawImage(self._bounds, self._image)


class Curve(pg.PlotCurveItem):
    """Its bounds are the plot's. Working them out from the data took a tenth of each frame."""

    bounds = QRectF()

    def set_bounds(self, bounds: QRectF) -> None:
        if bounds != self.bounds:
            self.prepareGeometryChange()
            self.bounds = bounds

    def boundingRect(self) -> QRectF:
        return self.bounds


class Name(NamedTuple):
    baseline: QPointF
    text: str
    colour: QColor


class Names(pg.GraphicsObject):
    """The names at the ends of lines, placed in pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.names: list[Name] = []
        self._bounds = QRectF()
        self._font = QFont()

    def show_names(self, names: list[Name], font: QFont, bounds: QRectF) -> None:
        if names == self.names and bounds == self._bounds:
            return
        self.prepareGeometryChange()
        self.names, self._font, self._bounds = names, font, bounds
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(self._font)
        for name in self.names:
            painter.setPen(name.colour)
            painter.drawText(name.baseline, name.text)

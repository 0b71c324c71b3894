"""A pyqtgraph plot that shows whatever chart it is given, reusing its items."""

from collections import defaultdict
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy, QToolTip

from core.charts.chart import Area, Bars, Cells, Chart, Dots, Line, Mark
from gui.theme import theme
from gui.widgets.legend import stroke_pen, swatched_tip

SYMBOLS = {"dot": "o", "diamond": "d", "ring": "o"}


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
            pixels, (height, width) = theme.pixels(mark.inks)[mark.grid].tobytes(), mark.grid.shape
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


class ChartView(pg.GraphicsView):
    """Not a PlotWidget, which builds some sixty hidden widgets for a menu, and never frees them."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._items: dict[type, list[Any]] = defaultdict(list)
        self._frame: object = None
        self.setMinimumSize(120, 50)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.box.disableAutoRange()
        self.box.sigResized.connect(self._draw_frame)
        self.x_axis, self.y_axis = self.axes = [
            pg.AxisItem(side, linkView=self.box) for side in ("bottom", "left")
        ]
        for axis in self.axes:
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickLength=0, tickTextOffset=5, hideOverlappingLabels=40)
            axis.geometryChanged.connect(self._forget_axes)
        layout = self.centralLayout
        layout.setContentsMargins(0, 5, 18, 0)
        layout.setSpacing(0)
        for item, row, column in ((self.y_axis, 0, 0), (self.box, 0, 1), (self.x_axis, 1, 1)):
            layout.addItem(item, row, column)
        self._grid = self._add(pg.PlotCurveItem(connect="pairs"))
        self._grid.setZValue(-1)
        theme.changed.connect(self._retheme)
        self._retheme()

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self._draw_frame()
        used: dict[type, int] = defaultdict(int)
        for depth, mark in enumerate(chart.marks):
            kind = {Line: Curve, Dots: pg.ScatterPlotItem}.get(type(mark), Fill)
            if used[kind] == len(self._items[kind]):
                self._items[kind].append(self._add(kind()))
            item = self._items[kind][used[kind]]
            used[kind] += 1
            self._draw(item, mark, chart)
            item.setZValue(depth)
            item.show()
        for kind, items in self._items.items():
            for item in items[used[kind] :]:
                item.hide()

    def _add(self, item: Any) -> Any:
        self.box.addItem(item, ignoreBounds=True)
        return item

    def _draw(self, item: Any, mark: Mark, chart: Chart) -> None:
        (left, right), (low, high) = chart.x.ends, chart.y.ends
        bounds = QRectF(left, low, right - left, high - low)
        match mark:
            case Line(x, y, ink, stroke):
                # Wide lines are only fast when drawn as separate segments.
                item.setSegmentedLineMode("on" if stroke == "solid" else "off")
                item.set_bounds(self.box.viewRect())
                pen = stroke_pen(ink, stroke)
                item.setData(
                    chart.x.place(x), chart.y.place(y), pen=pen, connect="finite", antialias=True
                )
            case Dots(x, y, ink, symbol, size, opacity):
                colour = theme.colour(ink, opacity)
                look = {"symbol": SYMBOLS[symbol], "size": size, "pen": None, "brush": colour}
                if symbol == "dot" and size >= 7:
                    look["pen"] = pg.mkPen(theme.colour("card"))
                elif symbol != "dot":
                    look |= {"pen": pg.mkPen(colour, width=1.4), "brush": None}
                xs, ys = chart.x.place(x), chart.y.place(y)
                known = np.isfinite(xs + ys)  # pyqtgraph cannot bound dots that have no place.
                item.setData(xs[known], ys[known], antialias=True, **look)
            case Area(x, y, ink, opacity):
                item.show_mark(Area(chart.x.place(x), chart.y.place(y), ink, opacity), bounds)
            case _:
                item.show_mark(mark, bounds)

    def _draw_frame(self) -> None:
        if not self.chart:
            return
        x, y, box = self.chart.x, self.chart.y, self.box
        if self._frame == (frame := (x, y, box.width(), box.height())):
            return
        self._frame = frame
        self._forget_axes()
        x_ticks, y_ticks = x.ticks(max(box.width(), 1)), y.ticks(max(box.height(), 1), upright=True)
        # A little room beyond the ends keeps marks that lie on them whole.
        (left, right), (low, high) = x.ends, y.ends
        spare = 0 if y.names else (high - low) * 4 / max(box.height(), 20)
        filled = any(isinstance(mark, Cells) for mark in self.chart.marks)
        side = 0 if x.names or filled else (right - left) * 4 / max(box.width(), 20)
        box.setRange(
            xRange=(left - side, right + side), yRange=(low - spare, high + spare), padding=0
        )
        heights = [] if y.names else [height for height, _ in y_ticks]
        self._grid.setData(
            np.tile([left, right], len(heights)), np.repeat(heights, 2), connect="pairs"
        )
        self.x_axis.setTicks([x_ticks])
        self.y_axis.setTicks([y_ticks])
        self.y_axis.setLabel(escape(y.label), color=theme.palette.muted)
        widest = max((self.fontMetrics().horizontalAdvance(text) for _, text in y_ticks), default=0)
        line = self.fontMetrics().height()
        self.x_axis.setHeight(line + 5)
        # The width depends on the ticks, and they on the height alone, so this settles at once.
        self.y_axis.setWidth(max(widest, 24) + 10 + (line + 2) * bool(y.label))

    def _forget_axes(self) -> None:
        """Axes are cached as pictures. After a resize Qt would keep parts of the old ones."""
        for axis in self.axes:
            axis.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def _retheme(self) -> None:
        self.setBackground(theme.colour("card"))
        self._grid.setPen(theme.colour("grid"))
        for axis, ink in ((self.y_axis, "card"), (self.x_axis, "line")):
            axis.setPen(theme.colour(ink))
            axis.setTextPen(theme.colour("muted"))
        self._frame = None
        if self.chart:
            self.show_chart(self.chart)

    def position_of(self, x: float, y: float) -> QPointF:
        assert self.chart
        point = QPointF(float(self.chart.x.place(x)), float(self.chart.y.place(y)))
        return QPointF(self.mapFromScene(self.box.mapViewToScene(point)))

    def _values_at(self, chart: Chart, event: QMouseEvent) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        x, y = np.clip(point.x(), *chart.x.ends), np.clip(point.y(), *chart.y.ends)
        return chart.x.value(float(x)), chart.y.value(float(y))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.chart and event.buttons() == Qt.MouseButton.LeftButton:
            choice = self.chart.pick(*self._values_at(self.chart, event))
            if choice is not None:
                self.picked.emit(choice)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if not (self.chart and self.isVisible()):
            return
        text = swatched_tip(self.chart.describe(*self._values_at(self.chart, event)))
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def leaveEvent(self, event: QEvent) -> None:
        QToolTip.hideText()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

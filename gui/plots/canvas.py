"""A pyqtgraph plot that shows whatever chart it is given, reusing its items."""

from collections import defaultdict
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy

from core.charts.chart import Area, Axis, Cells, Chart, Dots, Line, Mark, Tick, Words
from core.charts.line_ends import line_ends, named_lines, short_name, spread
from gui.plots.items import Curve, Fill, Name, Names
from gui.theme import theme
from gui.widgets.legend import stroke_pen

SYMBOLS = {"dot": "o", "diamond": "d", "ring": "o", "plus": "+"}
ITEMS = {Line: Curve, Dots: pg.ScatterPlotItem}
# In pixels, at the usual size of text.
RIGHT_MARGIN, NAME_GAP, SPARE = 18, 9, 4
NAMES_SHARE = 0.28  # The most of its width that a plot gives to the names of lines.
MOST_NAMED_ROWS = 8  # It is never too low to name this many.


class Canvas(pg.GraphicsView):
    """Not a PlotWidget, which builds some sixty hidden widgets for a menu, and never frees them."""

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._items: dict[type, list[Any]] = defaultdict(list)
        self._frame: object = None
        self._named_rows = 0
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.box.disableAutoRange()
        self.box.sigResized.connect(self._fit)
        self.x_axis, self.y_axis = self.axes = [
            pg.AxisItem(side, linkView=self.box) for side in ("bottom", "left")
        ]
        for axis in self.axes:
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickLength=0, tickTextOffset=5, hideOverlappingLabels=40)
            axis.geometryChanged.connect(self._forget_axes)
        layout = self.centralLayout
        layout.setContentsMargins(0, 5, RIGHT_MARGIN, 0)
        layout.setSpacing(0)
        for item, row, column in ((self.y_axis, 0, 0), (self.box, 0, 1), (self.x_axis, 1, 1)):
            layout.addItem(item, row, column)
        self._grid = self._add(pg.PlotCurveItem(connect="pairs"))
        self._grid.setZValue(-1)
        self.names, self.words = Names(), Names()
        for texts in (self.names, self.words):
            texts.setZValue(1)
            self.scene().addItem(texts)
        theme.changed.connect(self._retheme)
        self._retheme()

    def minimumSizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        rows = max(self._named_rows, 2)
        return QSize(120, rows * (line - 1) + line + 12)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def draw(self, chart: Chart) -> None:
        self.chart = chart
        if self._named_rows != (rows := min(len(chart.y.names), MOST_NAMED_ROWS)):
            self._named_rows = rows
            self.updateGeometry()
        self._fit()
        used: dict[type, int] = defaultdict(int)
        for depth, mark in enumerate(chart.marks):
            if isinstance(mark, Words):  # They are placed in pixels, so `_fit` has drawn them.
                continue
            kind = ITEMS.get(type(mark), Fill)
            if used[kind] == len(self._items[kind]):
                self._items[kind].append(self._add(kind()))
            item = self._items[kind][used[kind]]
            used[kind] += 1
            self._draw_mark(item, mark, chart)
            item.setZValue(depth)
            item.show()
        for kind, items in self._items.items():
            for item in items[used[kind] :]:
                item.hide()

    def _add(self, item: Any) -> Any:
        self.box.addItem(item, ignoreBounds=True)
        return item

    def _draw_mark(self, item: Any, mark: Mark, chart: Chart) -> None:
        (left, right), (low, high) = chart.x.ends, chart.y.ends
        bounds = QRectF(left, low, right - left, high - low)
        # Cosmetic pens ignore the plot's scale, and count in the screen's own pixels.
        thickness = theme.zoom * self.devicePixelRatioF()
        match mark:
            case Line(x, y, ink, stroke):
                # Wide lines are only fast when drawn as separate segments.
                item.setSegmentedLineMode("on" if stroke == "solid" else "off")
                item.set_bounds(self.box.viewRect())
                pen = stroke_pen(ink, stroke, thickness)
                pen.setCosmetic(True)
                item.setData(
                    chart.x.place(x), chart.y.place(y), pen=pen, connect="finite", antialias=True
                )
            case Dots(x, y, ink, symbol, size, opacity):
                colour = theme.colour(ink, opacity)
                look = {
                    "symbol": SYMBOLS[symbol],
                    "size": size * theme.zoom,
                    "pen": None,
                    "brush": colour,
                }
                if symbol == "dot" and size >= 7:
                    look["pen"] = pg.mkPen(theme.colour("card"))
                elif symbol != "dot":
                    look |= {"pen": pg.mkPen(colour, width=1.4 * thickness), "brush": None}
                xs, ys = chart.x.place(x), chart.y.place(y)
                known = np.isfinite(xs + ys)  # pyqtgraph cannot bound dots that have no place.
                item.fragmentAtlas.clear()  # Or it keeps a picture of a dot for each brush so far.
                item.setData(xs[known], ys[known], antialias=True, **look)
            case Area(x, y, ink, opacity):
                item.show_mark(Area(chart.x.place(x), chart.y.place(y), ink, opacity), bounds)
            case Cells(span=span) if span:
                item.show_mark(mark, QRectF(span.low, low, span.high - span.low, high - low))
            case _:
                item.show_mark(mark, bounds)

    def _fit(self) -> None:
        """Lay out the axes and the names for the present chart and size."""
        if not self.chart:
            return
        self._draw_frame(self.chart)
        self._draw_names(self.chart)
        self._draw_words(self.chart)

    def _draw_frame(self, chart: Chart) -> None:
        x, y = chart.x, chart.y
        width, height = max(self.box.width(), 20), max(self.box.height(), 20)
        names_room = self._room_for_names(chart)
        frame = (x, y, width, height, names_room)
        if frame == self._frame:
            return
        self._frame = frame
        self._forget_axes()
        line = self.fontMetrics().height()
        x_ticks = x.ticks(width, line, self.fontMetrics().horizontalAdvance)
        y_ticks = y.upright_ticks(height, line)
        # A little room beyond the ends keeps marks that lie on them whole.
        left, right = x.ends
        low, high = y.ends
        filled = any(isinstance(mark, Cells) for mark in chart.marks)
        radii = [mark.size / 2 + 1 for mark in chart.marks if isinstance(mark, Dots)]
        pixels = theme.scaled(max([SPARE, *radii]))
        side = 0 if x.names or filled else (right - left) * pixels / width
        spare = 0 if y.names else (high - low) * pixels / height
        self.box.setRange(
            xRange=(left - side, right + side), yRange=(low - spare, high + spare), padding=0
        )
        rules = [] if y.names else [tick.position for tick in y_ticks]
        self._grid.setData(np.tile([left, right], len(rules)), np.repeat(rules, 2), connect="pairs")
        self.x_axis.setTicks([x_ticks])
        self._label_y_axis(y, y_ticks, height)
        self.x_axis.setHeight(line + 5)
        # The last number along the bottom may be centred on the plot's very edge.
        overhang = 0 if x.names else self._widest(x.end_texts()) // 2 + 2
        right_margin = max(names_room, overhang, theme.scaled(RIGHT_MARGIN))
        self.centralLayout.setContentsMargins(0, theme.scaled(5), right_margin, 0)

    def _label_y_axis(self, y: Axis, ticks: list[Tick], height: float) -> None:
        """Its width depends on the plot's height alone, so the layout settles at once."""
        line = self.fontMetrics().height()
        has_room = y.label and self._widest([y.label]) <= height + line
        self.y_axis.setLabel(escape(y.label) if has_room else None, color=theme.palette.muted)
        self.y_axis.setTicks([ticks])
        widest = max(self._widest([tick.text for tick in ticks]), theme.scaled(24))
        self.y_axis.setWidth(widest + 10 + (line + 2 if has_room else 0))

    def _widest(self, texts: list[str]) -> int:
        return int(max(map(self.fontMetrics().horizontalAdvance, texts), default=0))

    def _room_for_names(self, chart: Chart) -> int:
        """The margin that the names of the lines need, or 0 if the plot cannot spare it."""
        lines = named_lines(chart)
        if not lines or len(lines) * self.fontMetrics().height() > self.box.height():
            return 0
        room = self._widest([short_name(line) for line in lines]) + theme.scaled(NAME_GAP) + 2
        return room if room <= NAMES_SHARE * self.width() else 0

    def _draw_names(self, chart: Chart) -> None:
        ends = line_ends(chart) if self._room_for_names(chart) else []
        metrics, plot = self.fontMetrics(), self.box.geometry()
        line = metrics.height() - 1
        points = [self.position_of(end.x, end.y) for end in ends]
        wanted = [point.y() for point in points]
        heights = spread(wanted, line, plot.top() + line / 4, plot.bottom() - line / 2)
        names = []
        for end, point, height in zip(ends, points, heights, strict=True):
            baseline = QPointF(point.x() + theme.scaled(NAME_GAP), height + metrics.strikeOutPos())
            names.append(Name(baseline, end.name, QColor(theme.palette.lettering(end.ink))))
        left = min((name.baseline.x() for name in names), default=self.width())
        self.names.show_names(
            names, self.font(), QRectF(left, 0, self.width() - left, plot.bottom() + line)
        )

    def _draw_words(self, chart: Chart) -> None:
        metrics, words = self.fontMetrics(), []
        for mark in (mark for mark in chart.marks if isinstance(mark, Words)):
            cell = self.position_of(1, 0) - self.position_of(0, 1)
            room = cell.x() if cell.y() >= metrics.ascent() else 0
            texts = mark.fitting(room, metrics.horizontalAdvance)
            for x, y, text in zip(mark.x, mark.y, texts, strict=False):
                offset = QPointF(-metrics.horizontalAdvance(text) / 2, metrics.strikeOutPos())
                words.append(Name(self.position_of(x, y) + offset, text, theme.colour("text")))
        self.words.show_names(words, self.font(), self.box.geometry() if words else QRectF())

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
            axis.setTickFont(self.font())
            axis.label.setFont(self.font())
        self._frame = None
        self.updateGeometry()
        if self.chart:
            self.draw(self.chart)

    def position_of(self, x: float, y: float) -> QPointF:
        assert self.chart
        point = QPointF(float(self.chart.x.place(x)), float(self.chart.y.place(y)))
        return QPointF(self.mapFromScene(self.box.mapViewToScene(point)))

    def share_across(self, point: QPointF) -> float:
        """How far along the x axis that point is, from 0 to 1."""
        assert self.chart
        low, high = self.chart.x.ends
        place = self.box.mapSceneToView(self.mapToScene(point.toPoint())).x()
        return float(np.clip((place - low) / (high - low), 0, 1))

    def values_at(self, point: QPointF) -> tuple[float, float]:
        assert self.chart
        x, y = self.chart.x, self.chart.y
        place = self.box.mapSceneToView(self.mapToScene(point.toPoint()))
        across, up = np.clip(place.x(), *x.ends), np.clip(place.y(), *y.ends)
        return x.value(float(across)), y.value(float(up))

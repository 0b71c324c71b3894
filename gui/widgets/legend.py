"""Names beside their colours."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.basics.formatting import more, shortened
from core.charts.chart import Key
from core.charts.palette import Ink
from gui.theme import theme

SWATCH, GAP, LINE_HEIGHT = 20, 12, 18
STROKES = {"solid": (2.0, []), "faint": (1.0, []), "dashed": (2.0, [3, 2]), "guide": (1.0, [4, 3])}


def stroke_pen(ink: Ink, stroke: str) -> QPen:
    width, dashes = STROKES[stroke]
    pen = QPen(theme.colour(ink, 0.5 if stroke == "faint" else 1), width)
    pen.setCosmetic(True)
    if dashes:
        pen.setDashPattern(dashes)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen


def paint_swatch(painter: QPainter, key: Key, centre: QPointF) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre)
    if key.look in STROKES:
        pen = stroke_pen(key.ink, key.look)
        pen.setWidthF(3 if key.look == "solid" else pen.widthF())
        painter.setPen(pen)
        painter.drawLine(-6, 0, 6, 0)
    elif key.look in ("diamond", "ring"):
        painter.setPen(QPen(theme.colour(key.ink), 1.3))
        painter.rotate(45)
        if key.look == "diamond":
            painter.drawRect(QRectF(-3, -3, 6, 6))
        else:
            painter.drawEllipse(QPointF(), 4.5, 4.5)
    else:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(key.ink))
        half, corner = (5, 2) if key.look == "box" else (3.5, 3.5)
        painter.drawRoundedRect(QRectF(-half, -half, 2 * half, 2 * half), corner, corner)
    painter.restore()


class Legend(QWidget):
    """Wraps onto at most `lines` lines. Keys that do not fit are counted at the end."""

    clicked = Signal(int)

    def __init__(self, lines: int = 1, ink: Ink = "muted") -> None:
        super().__init__()
        self.setAccessibleName("Legend")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.keys: list[Key] = []
        self._lines, self._ink = lines, ink
        self._places: list[QRectF] = []

    def show_keys(self, keys: Sequence[Key]) -> None:
        if list(keys) != self.keys:
            self.keys = list(keys)
            self.setAccessibleDescription(", ".join(key.name for key in keys))
            self._arrange()

    @property
    def overflow(self) -> str:
        hidden = len(self.keys) - len(self._places)
        return more(hidden) if hidden else ""

    def sizeHint(self) -> QSize:
        return QSize(100, round(self._places[-1].bottom()) if self._places else LINE_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        self._places = []
        x = line = 0
        for key in self.keys:
            width = SWATCH + self.fontMetrics().horizontalAdvance(shortened(key.name, 36)) + 2
            if x > 0 and x + width > self.width():
                x, line = 0, line + 1
            if line == self._lines:
                break
            self._places.append(QRectF(x, line * LINE_HEIGHT, width, LINE_HEIGHT))
            x += width + GAP
        while self.overflow and self._crowds_overflow(self._places[-1]):
            self._places.pop()
        self.updateGeometry()
        self.update()

    def _crowds_overflow(self, place: QRectF) -> bool:
        """The first key of a line stays, however narrow the legend is."""
        needed = GAP + self.fontMetrics().horizontalAdvance(self.overflow)
        return place.left() > 0 and place.right() + needed > self.width()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(theme.colour(self._ink))
            for key, place in zip(self.keys, self._places, strict=False):
                paint_swatch(painter, key, QPointF(place.left() + 8, place.center().y()))
                text = place.adjusted(SWATCH, 0, 0, 0)
                painter.drawText(text, Qt.AlignmentFlag.AlignVCenter, shortened(key.name, 36))
            if self.overflow:
                painter.setPen(theme.colour("muted"))
                last = self._places[-1]
                rest = QRectF(last.right() + GAP, last.top(), self.width(), LINE_HEIGHT)
                painter.drawText(rest, Qt.AlignmentFlag.AlignVCenter, self.overflow)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, place in enumerate(self._places):
            if place.contains(event.position()):
                self.clicked.emit(index)

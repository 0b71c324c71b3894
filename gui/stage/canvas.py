"""The few shapes that the stage is made of."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from core.charts.palette import Ink, blend
from gui.theme import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
GOLD, GOLD_RIM, ON_GOLD = "#F6C445", "#C48A12", "#1C2330"  # The same in both themes.


class Lettering:
    """A font with its measures."""

    def __init__(self, font: QFont, scale: float = 1.0, bold: bool = False) -> None:
        self.font = QFont(font)
        self.font.setPointSizeF(font.pointSizeF() * scale)
        if bold:
            self.font.setWeight(QFont.Weight.DemiBold)
        self.metrics = QFontMetricsF(self.font)

    def width(self, text: str) -> float:
        return self.metrics.horizontalAdvance(text)

    def widest(self, texts: Sequence[str]) -> float:
        return self.width(max(texts, key=len, default=""))

    def fitted(self, text: str, width: float) -> str:
        return self.metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, width)


class Fonts:
    """Every length on the stage is a multiple of `em`, so all of it follows the font."""

    def __init__(self, font: QFont, scale: float = 1.0) -> None:
        self.plain = Lettering(font, scale)
        self.bold = Lettering(font, scale, bold=True)
        self.small = Lettering(font, 0.9 * scale)
        self.em = self.plain.metrics.height()


def colour(ink: Ink, opacity: float = 1.0) -> QColor:
    return theme.colour(ink, opacity)


def edge(ink: Ink, opacity: float = 1.0) -> QColor:
    """A stronger shade, for outlines. Arms' own colours lie close to the ground's."""
    return colour(blend(colour(ink).name(), theme.palette.text, 0.25), opacity)


class Canvas:
    def __init__(self, painter: QPainter, fonts: Fonts) -> None:
        self.painter, self.fonts, self.em = painter, fonts, fonts.em
        self.hairline = max(1, round(self.em / 16))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def use(self, fill: QColor | None, rim: QColor | None = None, weight: float = 1.0) -> None:
        """Choose how the next shapes are filled and outlined."""
        self.painter.setBrush(fill or Qt.BrushStyle.NoBrush)
        self.painter.setPen(QPen(rim, weight * self.hairline) if rim else Qt.PenStyle.NoPen)

    def box(
        self, box: QRectF, fill: QColor | None, corner: float = 0.0, rim: QColor | None = None
    ) -> None:
        if fill and not (corner or rim):
            self.painter.fillRect(box, fill)  # Much quicker than a shape.
            return
        self.use(fill, rim)
        corner = min(corner, box.width() / 2, box.height() / 2)
        self.painter.drawRoundedRect(box, corner, corner)

    def dot(self, centre: QPointF, radius: float, fill: QColor, rim: QColor | None = None) -> None:
        self.use(fill, rim)
        self.painter.drawEllipse(centre, radius, radius)

    def line(self, start: QPointF, end: QPointF, ink: QColor, weight: float = 1.0) -> None:
        pen = QPen(ink, weight * self.hairline)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        self.painter.setPen(pen)
        self.painter.drawLine(start, end)

    def rule(self, left: float, right: float, y: float, ink: QColor) -> None:
        """A level line, on whole pixels so that it is sharp."""
        self.painter.fillRect(round(left), round(y), round(right - left), self.hairline, ink)

    def diamond(self, centre: QPointF, radius: float, opacity: float = 1.0) -> None:
        across, up = QPointF(radius, 0), QPointF(0, radius)
        self.use(colour("card"), colour("text", opacity))
        self.painter.drawConvexPolygon([centre - across, centre - up, centre + across, centre + up])

    def text(
        self,
        box: QRectF,
        text: str,
        ink: QColor,
        lettering: Lettering,
        alignment: Qt.AlignmentFlag = CENTRE,
    ) -> None:
        self.painter.setFont(lettering.font)
        self.painter.setPen(ink)
        self.painter.drawText(box, alignment | Qt.TextFlag.TextDontClip, text)


def around(centre: QPointF, width: float, height: float) -> QRectF:
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)

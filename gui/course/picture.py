"""An example in miniature: how its policies fare, above its row of machines."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from core.charts.common import policy_key
from core.course.gallery import Machine, Picture, Sketch
from gui.theme import theme

HEIGHT, ROW_HEIGHT, WIDEST_MACHINE, MARGIN = 128, 28, 40, 8  # In pixels.
MOST_MACHINES = 12


class PictureView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(theme.scaled(HEIGHT))
        self.picture: Picture | None = None

    def show_picture(self, picture: Picture) -> None:
        self.picture = picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("window"))
            painter.drawRoundedRect(self.rect(), 6, 6)
            if not (picture := self.picture):
                return
            font = self.font()
            font.setPointSizeF(0.85 * font.pointSizeF())
            painter.setFont(font)
            room = QRectF(self.rect()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
            if picture.sketch:
                row_height = theme.scaled(ROW_HEIGHT)
                above = room.adjusted(2, 0, -2, -row_height - MARGIN)
                _paint_sketch(painter, above, picture, picture.sketch)
                room.setTop(room.bottom() - row_height)
            _paint_machines(painter, room, picture.machines[:MOST_MACHINES])


def _paint_sketch(painter: QPainter, box: QRectF, picture: Picture, sketch: Sketch) -> None:
    painter.setPen(theme.colour("muted"))
    painter.drawText(box, Qt.AlignmentFlag.AlignTop, sketch.caption)
    box = box.adjusted(0, painter.fontMetrics().height() + 2, 0, 0)
    painter.setPen(theme.colour("line"))
    painter.drawLine(box.bottomLeft(), box.bottomRight())
    for policy in picture.experiment.policies:
        heights = sketch.lines.get(policy.name, [])
        points = [
            QPointF(
                box.left() + box.width() * step / (len(heights) - 1),
                box.bottom() - box.height() * height,
            )
            for step, height in enumerate(heights)
        ]
        pen = QPen(theme.colour(policy_key(policy).ink), 2 * theme.zoom)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(pen)
        painter.drawPolyline(points)


def _paint_machines(painter: QPainter, box: QRectF, machines: list[Machine]) -> None:
    """Each is filled to the level of its true mean."""
    slot = min(box.width() / len(machines), theme.scaled(WIDEST_MACHINE))
    left = box.center().x() - slot * len(machines) / 2
    widest = max(painter.fontMetrics().horizontalAdvance(each.label) for each in machines)
    for index, machine in enumerate(machines):
        body = QRectF(left + index * slot + 2, box.top(), slot - 4, box.height())
        ink = ("arm", index)
        painter.setPen(QPen(theme.colour(ink), 1.5))
        painter.setBrush(theme.colour(ink, 0.4))
        painter.drawRoundedRect(body, 3, 3)
        filled = body.adjusted(0, body.height() * (1 - machine.level), 0, 0)
        painter.fillRect(filled.adjusted(0.5, 0.5, -0.5, -0.5), theme.colour(ink))
        if widest < body.width():
            painter.setPen(theme.colour("text"))
            painter.drawText(body, Qt.AlignmentFlag.AlignCenter, machine.label)

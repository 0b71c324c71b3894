"""A ring of light around the one thing that a step points at."""

from collections.abc import Callable

from PySide6.QtCore import QMargins, QRect, QRectF, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from gui.theme import theme

FOLLOW_MILLISECONDS = 60
PULSE_MILLISECONDS, PULSES = 900, 2
RADIUS, RING, GLOW, RIPPLE = 8, 2.5, 5, 14  # In pixels.


class Highlight(QWidget):
    """It lies over its parent, and follows its target, which moves as panels come and go."""

    def __init__(self, parent: QWidget, find_badge: Callable[[], QRect]) -> None:
        """`find_badge` gives the place of something that the ring passes behind."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.target, self._badge = QRect(), QRect()
        self._find_badge = find_badge
        self._find: Callable[[], QRect] = QRect
        self._timer = QTimer(self, interval=FOLLOW_MILLISECONDS)
        self._timer.timeout.connect(self.follow)
        self._pulse = QVariantAnimation(self, duration=PULSE_MILLISECONDS)
        self._pulse.setLoopCount(PULSES)
        self._pulse.setKeyValues([(0.0, 0.0), (1.0, 1.0)])
        self._pulse.valueChanged.connect(lambda _: self.update())
        self.hide()

    def point_at(self, find: Callable[[], QRect], *, pulsing: bool) -> None:
        """`find` gives the target's place in the parent, or an empty one for no ring."""
        self._find = find
        self._timer.start()
        self._pulse.stop()
        if pulsing:
            self._pulse.start()
        self.follow()

    def follow(self) -> None:
        target, badge = self._find(), self._find_badge()
        if (target, badge) == (self.target, self._badge):
            return
        self.target, self._badge = target, badge
        self.setGeometry(target + _all_round(RIPPLE))
        # With a hole in it, it need not be painted again for each frame of what it surrounds.
        hole = self.rect() - _all_round(RIPPLE + RADIUS)
        ring = QRegion(self.rect()) - QRegion(hole if hole.isValid() else QRect())
        self.setMask(ring - QRegion(badge.translated(-self.pos())))
        self.setVisible(not target.isEmpty())
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._pulse.state() == QVariantAnimation.State.Running:
                spread = float(self._pulse.currentValue())
                self._ring(painter, spread * (RIPPLE - RING), RING, 0.6 * (1 - spread))
            self._ring(painter, GLOW / 2, GLOW, 0.22)
            self._ring(painter, 0, RING, 1)

    def _ring(self, painter: QPainter, beyond: float, width: float, opacity: float) -> None:
        inset = RIPPLE - beyond
        painter.setPen(QPen(theme.colour("accent", opacity), width))
        box = QRectF(self.rect()).adjusted(inset, inset, -inset, -inset)
        painter.drawRoundedRect(box, RADIUS + beyond, RADIUS + beyond)


def _all_round(pixels: int) -> QMargins:
    return QMargins(pixels, pixels, pixels, pixels)

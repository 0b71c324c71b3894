"""A thumbnail of what an arm pays, in the arm's colour."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.basics.formatting import number
from core.charts.thumbnail import thumbnail
from core.world.arm import Arm
from gui.theme import theme
from gui.widgets.controls import described

BARS_LEFT, BARS_WIDTH = 4, 18
BASELINE, TALLEST_BAR = 17, 14


class ArmPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(26, 20)
        self._arm: Arm | None = None
        self._index = 0
        self.heights: list[float] = []

    def show_arm(self, index: int, arm: Arm | None) -> None:
        arm = arm or self._arm  # While the set-up has a mistake, the last picture stays.
        if self.heights and (index, arm) == (self._index, self._arm):
            return
        self._index, self._arm = index, arm
        if arm:
            pays = arm.typical[0]
            self.heights = thumbnail(pays)
            summary = f"Mean {number(pays.expectation())}, sd {number(pays.deviation())}"
            described(self, f"Distribution of arm {arm.name}", summary)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(("arm", self._index)))
            painter.drawRoundedRect(self.rect(), 4, 4)
            for index, height in enumerate(self.heights):
                width = BARS_WIDTH / len(self.heights)
                gap = 1 if width > 4 else 0
                left = BARS_LEFT + index * width + gap
                bar = QRectF(left, BASELINE, width - 2 * gap, -TALLEST_BAR * height)
                painter.fillRect(bar, theme.colour("text", 0.6))

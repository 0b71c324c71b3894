"""A thumbnail of what an arm pays, in the arm's colour, or of what a feature can be."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.basics.formatting import number
from core.charts.palette import Ink
from core.charts.thumbnail import MeanProfile, thumbnail
from core.output.setup import span_text
from core.world.arm import Arm
from gui.theme import theme
from gui.widgets.controls import described
from gui.widgets.zoomed import fix_height, fix_width

WIDTH, HEIGHT = 26, 20
BARS_LEFT, BARS_WIDTH = 4, 18
BASELINE, TALLEST_BAR = 17, 14


class Thumbnail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        fix_width(self, WIDTH)
        fix_height(self, HEIGHT)
        self.ink: Ink = "line"
        self.heights: list[float] = []

    def show_bars(self, heights: list[float], name: str, tip: str) -> None:
        self.heights = heights
        described(self, name, tip).update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(self.ink))
            painter.scale(theme.zoom, theme.zoom)
            painter.drawRoundedRect(QRectF(0, 0, WIDTH, HEIGHT), 4, 4)
            for index, height in enumerate(self.heights):
                width = BARS_WIDTH / len(self.heights)
                gap = 1 if width > 4 else 0
                left = BARS_LEFT + index * width + gap
                bar = QRectF(left, BASELINE, width - 2 * gap, -TALLEST_BAR * height)
                painter.fillRect(bar, theme.colour("text", 0.6))


class ArmPicture(Thumbnail):
    def __init__(self) -> None:
        super().__init__()
        self._arm: Arm | None = None

    def show_colour(self, index: int) -> None:
        self.ink = ("arm", index)
        self.update()

    def show_rewards(self, arm: Arm) -> None:
        if self.heights and arm == self._arm:
            return
        self._arm, pays = arm, arm.typical[0]
        summary = f"Mean {number(pays.expectation())}, sd {number(pays.deviation())}"
        self.show_bars(thumbnail(pays), f"Distribution of arm {arm.name}", summary)

    def show_means(self, arm: Arm, profile: MeanProfile) -> None:
        self._arm = None
        order = "through the run" if profile.in_time else "from its worst visitors to its best"
        span = span_text(profile.low, profile.high)
        tip = f"Its true mean {order}, if the arms are pulled in turn: {span}"
        self.show_bars(profile.heights, f"Means of arm {arm.name}", tip)

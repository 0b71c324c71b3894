"""A stage whose machines can be pulled."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton

from core.charts.scene import Scene
from gui.stage.layout import Style
from gui.stage.painting import spotlight
from gui.stage.view import StageView
from gui.widgets.controls import button, described, discard

LARGE = Style(machine_share=0.52, tallest_machine=14)
FONT_SCALE = 1.2


class PlayableStage(StageView):
    """A clear button lies over each machine, for the pointer, the keyboard and screen readers."""

    pulled = Signal(int)

    def __init__(self) -> None:
        super().__init__(LARGE, FONT_SCALE)
        self.buttons: list[QPushButton] = []
        self.locked = False

    def set_locked(self, locked: bool) -> None:
        self.locked = locked
        for each in self.buttons:
            each.setEnabled(not locked)

    def show_scene(self, scene: Scene | None) -> None:
        super().show_scene(scene)
        count = len(scene.machines) if scene else 0
        while len(self.buttons) > count:
            discard(self.buttons.pop())
        for place in range(len(self.buttons), count):
            made = button("", "", partial(self.pulled.emit, place), "machine")
            made.setParent(self)
            made.setCursor(Qt.CursorShape.PointingHandCursor)
            made.setEnabled(not self.locked)
            made.show()
            self.buttons.append(made)
        self._place_buttons()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_buttons()

    def _place_buttons(self) -> None:
        if not self.scene:
            return
        layout = self.arrangement(self.scene)
        for place, each in enumerate(self.buttons):
            lane = spotlight(layout, place)
            lane.setBottom(layout.floor.top())  # The pawns there have tooltips of their own.
            each.setGeometry(lane.toRect())
            tip = "\n".join(text for _, text in self.scene.describe(place))
            described(each, f"Pull machine {place + 1}", tip)

"""The stage as a widget: it moves a scene through its round, and names what is pointed at."""

from html import escape
from time import perf_counter

from PySide6.QtCore import QEvent, QPointF, QRect, QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QToolTip, QWidget

from core.basics.formatting import more, percent
from core.charts.scene import Scene
from gui.stage.beats import Beats, between, within
from gui.stage.canvas import Canvas, Fonts, colour
from gui.stage.header import toss_box
from gui.stage.layout import SMALLEST_SIZE, Layout, Style
from gui.stage.machines import reward_box
from gui.stage.markers import marker_places
from gui.stage.painting import paint_scene
from gui.theme import theme

FRAME_MILLISECONDS = 16
REWIND_SECONDS = 0.45
FADE_SHARE = 0.08  # Of a round, in which the last one's picture fades away.
MOST_ZONES_NAMED = 12


class StageView(QWidget):
    """`progress` is how far through its round the scene is, from 0 to 1."""

    marker_clicked = Signal(int)

    def __init__(self, style: Style, font_scale: float = 1.0) -> None:
        super().__init__()
        self.setAccessibleName("Stage")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.scene: Scene | None = None
        self.progress = 1.0
        self._style, self._font_scale = style, font_scale
        self._fonts = Fonts(self.font(), font_scale)
        self._start = self._end = 1.0
        self._began = self._seconds = 0.0
        self._next: Scene | None = None  # What to show once a round has been rewound.
        self._fading: QPixmap | None = None
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        theme.changed.connect(self.update)

    @property
    def moving(self) -> bool:
        return self._timer.isActive()

    def resting_reward(self) -> QRect:
        """Where the reward lies. It is empty if there is none, or it has yet to land."""
        if not (self.scene and self.scene.pull) or Beats.at(self.progress).pay < 1:
            return QRect()
        return reward_box(
            self._fonts, self.arrangement(self.scene), self.scene.pull
        ).toAlignedRect()

    def show_scene(self, scene: Scene | None) -> None:
        """At rest, at the end of its round."""
        self._timer.stop()
        self.scene, self.progress = scene, 1.0
        self._next = self._fading = None
        self.setAccessibleDescription(scene.caption.text if scene else "")
        self.update()

    def play(self, scene: Scene, seconds: float, start: float = 0.0) -> None:
        """Let the scene's round happen, from that point in it."""
        fades = self.scene and not start and not self.size().isEmpty()
        fading = self.picture() if fades else None
        self.show_scene(scene)
        self._fading = fading
        self._move(start, 1.0, seconds)

    def rewind_to(self, scene: Scene) -> None:
        """Undo the round on show, and then show that scene."""
        self._next, self._fading = scene, None
        self._move(self.progress, 0.0, REWIND_SECONDS)

    def hold(self, progress: float) -> None:
        """Stop at that point in the round."""
        self._timer.stop()
        self.progress, self._fading = progress, None
        self.update()

    def _move(self, start: float, end: float, seconds: float) -> None:
        self.progress, self._start, self._end = start, start, end
        self._began, self._seconds = perf_counter(), seconds
        self._timer.start()

    def tick(self) -> None:
        share = within(perf_counter() - self._began, 0, self._seconds)
        self.progress = between(self._start, self._end, share)
        self.update()
        if share == 1:
            self.show_scene(self._next or self.scene)

    def arrangement(self, scene: Scene) -> Layout:
        return Layout(scene, QSizeF(self.size()), self._fonts, self._style)

    def picture(self) -> QPixmap:
        """What is on show, without any controls that lie over it."""
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        with QPainter(picture) as painter:
            self._paint(painter)
        return picture

    def minimumSizeHint(self) -> QSize:
        return (SMALLEST_SIZE * self._fonts.em).toSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter)
            if self._fading and self.progress < FADE_SHARE:
                painter.setOpacity(1 - self.progress / FADE_SHARE)
                painter.drawPixmap(0, 0, self._fading)

    def _paint(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), colour("card"))
        if self.scene:
            canvas = Canvas(painter, self._fonts)
            paint_scene(canvas, self.arrangement(self.scene), self.scene, self.progress)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:
            self._fonts = Fonts(self.font(), self._font_scale)
            self.updateGeometry()
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            lines = self._lines_at(QPointF(event.pos()))
            text = "<br>".join(map(escape, lines))
            QToolTip.showText(event.globalPos(), f"<qt>{text}</qt>" if lines else "", self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if near := self._markers_at(event.position()):
            self.marker_clicked.emit(near[0])
        super().mousePressEvent(event)

    def _markers_at(self, point: QPointF) -> list[int]:
        """The nearest comes first."""
        if not self.scene:
            return []
        layout = self.arrangement(self.scene)
        if not layout.floor.contains(point):
            return []
        places = marker_places(layout, self.scene, Beats.at(self.progress))
        distances = [abs(place.x() - point.x()) for place in places]
        near = [index for index, distance in enumerate(distances) if distance < 0.5 * layout.em]
        return sorted(near, key=lambda index: distances[index])

    def _lines_at(self, point: QPointF) -> list[str]:
        if not (scene := self.scene):
            return []
        layout = self.arrangement(scene)
        if markers := [scene.markers[index] for index in self._markers_at(point)]:
            return [f"{each.name} {each.story}. Total: {each.total.after}" for each in markers]
        if layout.caption.contains(point):
            return [scene.caption.text]
        if (visitor := scene.visitor) and layout.visitor.contains(point):
            lines = [f"{trait.name}: {trait.value}" for trait in visitor.traits]
            unnamed = visitor.features - len(lines)
            return [*lines, more(unnamed)] if unnamed else lines
        if scene.toss and toss_box(layout).contains(point):
            zones = sorted(scene.toss.zones, key=lambda zone: -zone.share)[:MOST_ZONES_NAMED]
            chances = [f"{zone.name}: {percent(zone.share)}" for zone in zones]
            return ["Where the coin lands decides:", *chances]
        if layout.foyer.contains(point):
            signs = {"box": "■", "dot": "●", "diamond": "◇"}
            keys = [f"{signs[key.look]} {key.name}" for key in scene.sky.keys]
            coins = "A coin for each reward: grey if together they come to a loss"
            if scene.piles.after.pays_wins:
                coins = "Gold coins are wins, and grey ones losses"
            if scene.pull and scene.sky.marks is not None:
                keys.append("Dots stay where they were at the choice, as the beliefs move on")
            return [scene.sky.axis.label, *keys, coins]
        machine = layout.machine_at(point)
        return [] if machine is None else [text for _, text in scene.describe(machine)]

"""Films a stretch of a run on the stage, a few milliseconds at a time."""

from time import perf_counter

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from core.basics.problems import InputError
from core.charts.palette import Ink
from core.charts.scene import Scene
from core.live.film import Shot
from core.live.session import Session
from core.live.track import Track
from core.output.gif import Reel
from core.output.stage import live_scene
from gui.stage.canvas import GOLD, GOLD_RIM, ON_GOLD, Canvas, Fonts, colour, edge
from gui.stage.layout import Layout, Style
from gui.stage.painting import paint_scene

SMALLEST, LARGEST = QSize(320, 240), QSize(1600, 900)
ROOM = QSizeF(50, 27)  # In ems. The font is scaled so that a frame has this much.
SMALLEST_EM = 12  # In pixels.


class Film:
    """The session must be its own, since it moves the cursor."""

    def __init__(self, session: Session, track: Track, shots: list[Shot], size: QSize) -> None:
        if size.expandedTo(SMALLEST).boundedTo(LARGEST) != size:
            raise InputError(
                f"An animation can be from {_spelled(SMALLEST)} to {_spelled(LARGEST)} pixels, "
                f"not {_spelled(size)}"
            )
        self._session, self._track, self._shots = session, track, shots
        self._size = size
        em = max(min(size.width() / ROOM.width(), size.height() / ROOM.height()), SMALLEST_EM)
        font = QGuiApplication.font()
        self._fonts = Fonts(font, em / Fonts(font).em)
        self._scene, self._scene_round = live_scene(session, track, in_detail=False), 0
        self.reel = _reel_for(self._scene)

    @property
    def progress(self) -> float:
        return len(self.reel) / len(self._shots)

    @property
    def done(self) -> bool:
        return len(self.reel) == len(self._shots)

    def work(self, seconds: float) -> None:
        deadline = perf_counter() + seconds
        while not self.done and perf_counter() < deadline:
            shot = self._shots[len(self.reel)]
            if self._session.cursor == shot.round:
                self._shoot(shot)
            else:
                self._session.go(shot.round)
                self._session.work(deadline - perf_counter())

    def _shoot(self, shot: Shot) -> None:
        if self._scene_round != shot.round:
            self._scene = live_scene(self._session, self._track, in_detail=shot.in_detail)
            self._scene_round = shot.round
        # With an alpha channel, text is smoothed in greys: a GIF has no colours to spare.
        image = QImage(self._size, QImage.Format.Format_RGBA8888_Premultiplied)
        image.fill(colour("card"))
        layout = Layout(self._scene, QSizeF(self._size), self._fonts, Style(lists_totals=True))
        with QPainter(image) as painter:
            paint_scene(Canvas(painter, self._fonts), layout, self._scene, shot.progress)
        self.reel.add(bytes(image.constBits()), (image.width(), image.height()), shot.milliseconds)


def _reel_for(scene: Scene) -> Reel:
    inks: list[Ink] = ["text", "muted", "accent", "grid", "field", GOLD, GOLD_RIM, ON_GOLD]
    inks += [machine.ink for machine in scene.machines]
    inks += [edge(machine.ink).name() for machine in scene.machines]
    inks += [marker.ink for marker in scene.markers]
    grounds = [colour("card").name(), colour("wash").name()]
    return Reel(grounds, [colour(ink).name() for ink in inks])


def _spelled(size: QSize) -> str:
    return f"{size.width()}x{size.height()}"

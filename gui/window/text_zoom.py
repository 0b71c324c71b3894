"""Larger or smaller text, for the back of a lecture hall."""

from PySide6.QtCore import QEvent, QObject, QSize, QTimer, Signal
from PySide6.QtWidgets import QWidget

from gui.shell.preferences import preferences
from gui.theme import theme

PERCENTS = (80, 90, 100, 110, 125, 140, 160, 180, 200, 250)
USUAL = 100
# The room that every view fits into, with text of the usual size.
ROOM_NEEDED = QSize(960, 540)
ROOM_NEEDED_WITHOUT_SETUP = QSize(800, 540)


class TextZoom(QObject):
    """The text is as large as the user chose, unless the window would then outgrow the screen."""

    changed = Signal()  # The choice, or the room for it.

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._applied = USUAL
        self._room_needed = ROOM_NEEDED
        remembered = str(preferences().value("text_zoom"))
        self._chosen = next((each for each in PERCENTS if str(each) == remembered), USUAL)
        window.installEventFilter(self)

    @property
    def percent(self) -> int:
        return min(self._chosen, self._largest())

    def enlarge(self) -> bool:
        """Whether there was room."""
        larger = [each for each in PERCENTS if self.percent < each <= self._largest()]
        if larger:
            self._choose(larger[0])
        return bool(larger)

    def reduce(self) -> None:
        self._choose(max((each for each in PERCENTS if each < self.percent), default=PERCENTS[0]))

    def reset(self) -> None:
        self._choose(USUAL)

    def allow_for_setup(self, shown: bool) -> None:
        self._room_needed = ROOM_NEEDED if shown else ROOM_NEEDED_WITHOUT_SETUP
        self.apply()
        self.changed.emit()

    def apply(self) -> None:
        if self.percent != self._applied:
            self._applied = self.percent
            theme.set_zoom(self._applied / 100)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            QTimer.singleShot(0, self, self.apply)  # Not in the middle of laying out.
        return False

    def _choose(self, percent: int) -> None:
        self._chosen = percent
        preferences().setValue("text_zoom", percent)
        self.apply()
        self.changed.emit()

    def _largest(self) -> int:
        room = self._window.screen().availableSize().expandedTo(self._window.size())
        needed = self._room_needed
        most = 100 * min(room.width() / needed.width(), room.height() / needed.height())
        return max(each for each in PERCENTS if each <= max(most, USUAL))

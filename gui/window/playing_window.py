"""What the main window and a lesson's window have in common."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMainWindow

from gui.background import Worker
from gui.live.player import Player
from gui.live.view import LiveView
from gui.model import Model
from gui.studies.runner import StudyRunner
from gui.theme import drawing


class PlayingWindow(QMainWindow):
    """A window with an experiment of its own, and the player that runs it."""

    closed = Signal()
    live: LiveView  # Each kind of window builds its own.

    def __init__(self) -> None:
        super().__init__()
        self.setWindowIcon(drawing("banditscope"))
        self.model: Model = Model(self)
        self.player: Player = Player(self, self.model)

    @property
    def busy(self) -> bool:
        """Whether anything is still on its way to the screen."""
        working = any(worker.busy for worker in self.findChildren(Worker))
        return working or self.player.active or self.live.board.map.busy

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def stop_work(self) -> None:
        self.player.pause()
        for runner in self.findChildren(StudyRunner):
            runner.abandon()
        for worker in self.findChildren(Worker):
            worker.drop()

"""A lesson has a window of its own, so that the user's work stays just as it was."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QToolTip, QWidget

from core.course.lessons import Lesson
from gui.course.classroom import Classroom
from gui.theme import theme
from gui.window.keyboard import Keyboard
from gui.window.playing_window import PlayingWindow

# The main window's commands that suit any window.
BORROWED = ("larger", "smaller", "usual_size")


class LessonWindow(PlayingWindow):
    def __init__(self, course: Sequence[Lesson], main_commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self.commands = {
            key: self._own_copy(main_commands[key], move) for key, move in self._moves().items()
        }
        self.classroom: Classroom = Classroom(
            course, self.player, {**main_commands, **self.commands}
        )
        self.live = self.classroom.scene.live
        self.setCentralWidget(self.classroom)
        self.addActions(list(self.commands.values()))
        self.addActions([main_commands[key] for key in BORROWED])
        self.keyboard = Keyboard(self, self._resting_place)
        self.addAction(self._own_copy(main_commands["full_screen"], self.toggle_full_screen))
        self.classroom.stepped.connect(self._follow_step)
        self.classroom.left.connect(self.close)
        self.player.rebuilt.connect(self._enable_playback)
        theme.dress(self)

    def _moves(self) -> dict[str, Callable[[], object]]:
        player = self.player
        steps = {"step": 1, "step_10": 10, "step_100": 100}
        steps |= {"back": -1, "back_10": -10, "back_100": -100}
        return {
            **{key: partial(player.step, rounds) for key, rounds in steps.items()},
            "play": player.toggle,
            "end": player.to_end,
            "start": partial(player.seek, 0),
            "reset": player.reset,
            "next_policy": player.choose_next,
        }

    def _own_copy(self, original: QAction, move: Callable[[], object]) -> QAction:
        action = QAction(original.icon(), original.text(), self)
        action.setShortcuts(original.shortcuts())
        action.setToolTip(original.toolTip())
        action.setIconText(original.iconText())
        action.triggered.connect(lambda: move())
        return action

    def _resting_place(self) -> QWidget:
        scene = self.classroom.scene
        return scene.game if scene.currentWidget() is scene.game else scene

    def _follow_step(self) -> None:
        self.setWindowTitle(f"Lesson: {self.classroom.lesson.title} – Banditscope")
        self._enable_playback()
        self.keyboard.rest()

    def _enable_playback(self) -> None:
        scene = self.classroom.scene
        for action in self.commands.values():
            action.setEnabled(self.player.ready and scene.currentWidget() is scene.live)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif QToolTip.isVisible():  # Such as a term's definition.
            QToolTip.hideText()
        elif isinstance(self.focusWidget(), QLineEdit):
            self.keyboard.rest()
        else:
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.stop_work()
        self.closed.emit()

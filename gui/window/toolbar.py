"""The main window's toolbar: common commands, the views' tabs, and word of compiling."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from gui.widgets.controls import Elided, action_button, described, frame, row, tool
from gui.widgets.zoomed import fix_width
from gui.window.actions import COMMANDS

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

LAYOUT_COMMANDS = ("fold_setup", "fold_why", "full_screen")


class CompilingNotice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._bar = described(QProgressBar(textVisible=False), "Compiling")
        self._bar.setFixedWidth(60)
        words = Elided("muted")
        words.show_text("Compiling, only this once")
        words.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(words, self._bar, grow=words))
        self.hide()

    def show_progress(self, done: int, total: int) -> None:
        self.setVisible(total > 0)
        self._bar.setRange(0, total + 1)
        self._bar.setValue(done + 1)


def add_toolbar(window: MainWindow) -> None:
    bar = window.addToolBar("Toolbar")
    bar.setMovable(False)
    bar.toggleViewAction().setVisible(False)

    buttons = [action_button(window.commands[each.key]) for each in COMMANDS if each.toolbar]
    examples = tool("examples", "Open an example", window.learning.show_gallery)
    examples.setText("Examples")
    examples.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    left = frame(row(*buttons, None, examples, spacing=2))
    fix_width(left, 304)

    compiling = CompilingNotice()
    window.model.compiling.connect(compiling.show_progress)
    # Progress takes only spare room: a toolbar hides all of a widget that does not fit.
    spare = frame(row(compiling))
    spare.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    right = row(*(action_button(window.commands[key]) for key in LAYOUT_COMMANDS), spacing=2)
    contents = frame(row(left, window.views, spare, right, spacing=14, grow=spare))
    contents.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    bar.addWidget(contents)
